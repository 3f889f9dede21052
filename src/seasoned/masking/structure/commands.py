"""Shell commands: the values of flags and settings, and the passwords that programs take."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from seasoned.masking.structure import keys
from seasoned.masking.view import Span
from seasoned.masking.vocabulary import listed

_PASSWORD_FLAGS = {tuple(entry.split(":")) for entry in listed("commands", "password_flags")}
_ATTACHED = frozenset(listed("commands", "attached"))
_OTHER_P = frozenset(listed("commands", "other_p")) | _ATTACHED
_USER_FLAGS = frozenset(listed("commands", "user_flags"))
_SETTERS = frozenset(listed("commands", "setters"))
_PROGRAMS = frozenset(program for program, _ in _PASSWORD_FLAGS) | _OTHER_P

_WORDING = frozenset({"to", "is", "and", "or", "in", "for", "flag", "option"})

_HINT = re.compile(r"""[ "']--?[A-Za-z]|\b(?:set|setx|setenv|ENV|config|SET) \S{1,60}+ \S""")
_ARGUMENT = re.compile(
    r"""(?P<end>[;|&]++|(?<!\\)(?<!\\\r)\n)"""
    r"""|(?<![\w:])(?P<flag>-[a-zA-Z])?\\*+(?P<quote>["'])(?P<quoted>(?>(?!\\*+(?P=quote)|\s-|\n).){1,200}+)"""
    r"""\\*+(?P=quote)(?!\w)|(?P<bare>[^\s;|&"'`\\]++)"""
)
_NO_PASSWORD = re.compile(r"[-$<{/~.\0].*|[0-9]{1,5}(?::[0-9]+)*(?:/\w+)?|[0-9.]+:[0-9:]+|\*+")


class _Argument(NamedTuple):
    start: int
    text: str
    is_quoted: bool = False


def find(text: str) -> Iterator[Span]:
    if not _HINT.search(text):
        return
    command: list[_Argument] = []
    for match in _ARGUMENT.finditer(text):
        if match["end"]:
            yield from _private(command)
            command = []
        elif match["bare"]:
            if match[0] not in (",", "]", "["):  # A command may be written as a list.
                command.append(_Argument(match.start(), match[0]))
        else:
            if match["flag"]:
                command.append(_Argument(match.start(), match["flag"]))
            command.append(_Argument(match.start("quoted"), match["quoted"], True))
    yield from _private(command)


def in_arguments(arguments: Sequence[str]) -> dict[int, str]:
    """For a command that is written as a list, the label of each private argument by its place."""
    starts = accumulate((len(one) + 1 for one in arguments), initial=0)
    command = [_Argument(*one) for one in zip(starts, arguments, strict=False) if one[1]]
    labels = {end: label for _, end, label in _private(command)}
    ends = accumulate(len(one) + 1 for one in arguments)
    return {at: labels[end - 1] for at, end in enumerate(ends) if end - 1 in labels}


def _private(command: list[_Argument]) -> Iterator[Span]:
    if not any(word[0] == "-" or word.lower() in _SETTERS for _, word, _ in command):
        return
    has_user = any(argument.text.partition("=")[0] in _USER_FLAGS for argument in command)
    program = ""
    for at, (start, word, _) in enumerate(command):
        before = command[at - 1].text if at else ""
        if before.startswith("--") and at > 1 and command[at - 2].text in _SETTERS:
            before = command[at - 2].text
        if (name := word.rpartition("/")[2]) in _PROGRAMS and not before.startswith("-p"):
            program = name
        if program in _ATTACHED and word.startswith("-p") and len(word) > 2:
            if not word[2:].startswith(("$", "\0")):
                yield start + 2, start + len(word), "credential"
        elif at + 1 < len(command):
            value = command[at + 1]
            if _takes_password(program, word, value, has_user):
                label = "credential"
            else:
                label = _label_of_setting(before, word, value)
            if label and not value.text.startswith(("-", "$", "<", "\0")):
                yield value.start, value.start + len(value.text), label


def _takes_password(program: str, flag: str, value: _Argument, has_user: bool) -> bool:
    if (program, flag) in _PASSWORD_FLAGS:
        return True
    if program in _ATTACHED:
        return flag == "-p" and value.is_quoted
    is_likely = has_user and flag in ("-p", "-P", "-pw") and program not in _OTHER_P
    return is_likely and not _NO_PASSWORD.fullmatch(value.text)


def _label_of_setting(before: str, name: str, value: _Argument) -> str:
    """The label of the value in `--api-key VALUE` or `config set api_key VALUE`."""
    is_flag = name.startswith("-") and len(name) > 3
    is_identifier = not name.isalpha() or name.isupper() or name.lower().endswith("pass")
    is_setting = before.lower() in _SETTERS and is_identifier
    if not (is_flag or is_setting) or "=" in name or name.startswith(("--no-", "--ask-")):
        return ""
    if not value.is_quoted and value.text.lower() in _WORDING:
        return ""
    label = keys.label(name[-keys.LONGEST_KEY :].lstrip("-"), "", value.text, list)
    if label in ("name", "address", "reference") and name.endswith(("username", "address", "ref")):
        return label if " " in value.text else ""
    return "" if label in keys.KEPT else label
