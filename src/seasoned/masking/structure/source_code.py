"""Finds the lines of a program. There, only strings, comments and numbers can be private."""

import re
from bisect import bisect_left

from seasoned.masking.structure.keys import KEPT
from seasoned.masking.view import Span
from seasoned.masking.vocabulary import listed

_NEAR = 1500
# A viewer's line number, or a diff's sign.
_MARGIN = r"(?: {0,6}[0-9]{1,6}[:\t→|]|[+-](?=[ \t]{2}))?"
_STATEMENT = re.compile(
    rf"^{_MARGIN}[ \t]*+(?:(?:async |export |pub )?(?:def|function|func|fn) [\w(]\w*+[ (<]"
    r"|class \w++[(:]|from [\w.]++ import |import [\w{*(\"'][^\n]{0,99}[;\"'(]$|import [a-z_.]++$"
    r"|(?:const|let|var|val) (?:mut )?\w++(?: = |: )|(?:else|try|finally):$|raise [\w.]++\("
    r"|(?:if|elif|for|while|with|except) (?=[^\n]{1,200}+(?<=[:{])$)[^\n]{0,150}?"
    r"(?>[=(\[_]|\w\.\w| is (?:not )?None)[^\n]{0,150}[:{]$"
    r"|(?:public|private|protected) [^\n]{1,150}[;{]$|return [\w.]++(?:[(\[;]|$)|self\.\w++ = )",
    re.MULTILINE,
)
_LINE = re.compile(rf"^{_MARGIN}(?P<indent>[ \t]*+)(?P<rest>[^\n]{{1,400}}+)$", re.MULTILINE)
_LITERAL = re.compile(r"""(["'`])(?>\\.|(?!\1).)*+\1?|(?:#|//|/\*).*""")
_KEYWORD = re.compile(rf"\b(?:{'|'.join(listed('code', 'syntax'))})\b")
_INDENTED_LIST = re.compile(rf"^{_MARGIN}[ \t]{{2}}[^\n,|]*+, [^\n|]*+$", re.MULTILINE)
_TWO_WORDS = re.compile(r"\w \w")
_SYNTAX = re.compile(r" [-+|:=!]?= |\w[(\[]|: [\w.]++ \||[,:;{()]$")


class SourceCode:
    """The code of a text that has statements, without its strings and comments."""

    def __init__(self, text: str) -> None:
        self._text = text
        has_lines = text.count("\n") > 1
        self._statements = [line.start() for line in _STATEMENT.finditer(text)] if has_lines else []
        self._lines: dict[int, str] = {}

    def without_indented_lists(self) -> str:
        """The text, in which a call's arguments cannot be taken for the rows of a table."""
        if len(self._statements) < 2:
            return self._text
        return _INDENTED_LIST.sub(lambda line: "\n" * len(line[0]), self._text)

    def is_identifier(self, span: Span) -> bool:
        """Whether what was taken for a value starts with a name in the code."""
        start, _, label = span
        if (
            len(self._statements) < 2
            or label in ("email", *KEPT)
            or not self._text[start].isidentifier()
        ):
            return False
        first = self._text.rfind("\n", max(0, start - 400), start) + 1
        if first not in self._lines:
            self._lines[first] = self._code(first)
        return self._lines[first][start - first : start - first + 1].isidentifier()

    def _code(self, first: int) -> str:
        """The line with quotes over its strings and its comment; nothing if it is no code."""
        at = bisect_left(self._statements, first)
        line = _LINE.match(self._text, first)
        if not line or all(
            abs(one - first) > _NEAR for one in self._statements[max(0, at - 1) : at + 1]
        ):
            return ""
        code = _LITERAL.sub(lambda literal: '"' * len(literal[0]), line["rest"])
        if self._statements[at : at + 1] != [first]:
            is_prose = _TWO_WORDS.search(_KEYWORD.sub("+", code)) and code[-1] not in ";{"
            if is_prose or not line["indent"] or not _SYNTAX.search(code.rstrip()):
                return ""
        return " " * (line.start("rest") - first) + code
