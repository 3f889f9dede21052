"""Escapes untrusted text, so that it cannot pose as part of the prompt."""

import json
import re

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
# What opens one of our tags or a chat template's control token. "< 500" and "<500" stay.
_TAG = re.compile(r"<(?= ?(?:[^\W\d]|[/|｜]))")


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which neither Postgres nor UTF-8 can hold."""
    return _UNSTORABLE.sub(" ", text)


def one_line(value: object) -> str:
    """Text or JSON on one line, so that it cannot start a field or a numbered lesson."""
    if value is None:
        return ""
    if not isinstance(value, str):
        value = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    return " ".join(value.split())


def laid_out(value: object) -> str:
    """Like `one_line`, but a table or code keeps its indents, and its line breaks as `\\n`."""
    if not isinstance(value, str) or _JSON.match(value):
        return one_line(value)
    return "\\n".join(line.rstrip() for line in value.strip().splitlines())


def escape_tags(line: str) -> str:
    return _TAG.sub("‹", storable(line))


def quoted(text: str) -> str:
    """A JSON string on one line. Nothing is lost, so a model can repeat it word for word."""
    literal = json.dumps(storable(text), ensure_ascii=False)
    literal = re.sub("[\x85\u2028\u2029]", r"\\n", literal)
    return _TAG.sub(r"\\u003c", literal)
