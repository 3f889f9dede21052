"""JMESPath, checked in full before it meets a message."""

import re
from functools import lru_cache
from typing import Any

import jmespath
from jmespath import exceptions, functions
from jmespath.parser import ParsedResult

from seasoned.domain.errors import Unreadable
from seasoned.domain.strict_json import parsed

_NAIVE_TIME = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?: UTC)?")
_WORDLESS = {"hardBreak": "\n", "media": "[file]", "mediaInline": "[file]"}


class _Functions(functions.Functions):
    """The standard ones, and those that change streams and exports need."""

    @functions.signature({"types": []})
    def _func_from_json(self, value: Any) -> Any:
        return parsed(value)

    @functions.signature({"types": ["string", "null"]})
    def _func_lower(self, text: str | None) -> str | None:
        return text and text.lower()

    @functions.signature({"types": []})
    def _func_utc(self, time: Any) -> Any:
        naive = isinstance(time, str) and _NAIVE_TIME.fullmatch(time)
        return f"{naive[1]}Z" if naive else time

    @functions.signature({"types": []})
    def _func_text(self, value: Any) -> str | None:
        return _text(value).strip() or None

    @functions.signature({"types": ["array", "null"]}, {"types": ["expref"]}, {"types": []})
    def _func_only(self, entries: list[Any] | None, key: Any, value: Any) -> list[Any]:
        return [one for one in entries or [] if _has(one, key, value)]

    @functions.signature({"types": ["array", "null"]}, {"types": ["expref"]}, {"types": []})
    def _func_except(self, entries: list[Any] | None, key: Any, value: Any) -> list[Any]:
        return [one for one in entries or [] if not _has(one, key, value)]


def _has(entry: Any, key: Any, value: Any) -> bool:
    """JMESPath's own filters cannot compare an entry with a value outside the list."""
    return value is not None and str(key.visit(key.expression, entry)) == str(value)


def _text(node: Any) -> str:
    """The words of an Atlassian document, a text, or a list of either."""
    if isinstance(node, list):
        return "\n\n".join(filter(None, (_text(one).strip() for one in node)))
    if not isinstance(node, dict):
        return "" if node is None else str(node)
    if isinstance(children := node.get("content"), list):
        inside = "".join(map(_text, children)).rstrip("\n")
        return f"{inside}\n"
    attributes = node["attrs"] if isinstance(node.get("attrs"), dict) else {}
    words = node.get("text") or attributes.get("text") or attributes.get("url")
    return str(words or _WORDLESS.get(str(node.get("type")), ""))


_OPTIONS = jmespath.Options(custom_functions=_Functions())


@lru_cache(maxsize=4096)
def compiled(expression: str) -> ParsedResult:
    """Raises ValueError, also for a wrong call, which JMESPath itself finds only when it runs."""
    try:
        result = jmespath.compile(expression)
    except exceptions.JMESPathError as error:
        place = getattr(error, "lex_position", 0) + 1
        odd = not expression[place - 1 : place].isascii() or expression[place - 1 : place] == "-"
        hint = '; a key with such a character goes in "double quotes"' * odd
        raise ValueError(f"is not valid JMESPath, at character {place}{hint}") from None
    _check_calls(result.parsed)
    return result


def _check_calls(node: Any) -> None:
    if not isinstance(node, dict):
        return
    if node["type"] == "function_expression":
        name, given = node["value"], len(node["children"])
        if name not in _Functions.FUNCTION_TABLE:
            raise ValueError(f"JMESPath has no function {name}()")
        wanted: Any = _Functions.FUNCTION_TABLE[name]["signature"]
        if given < len(wanted) or (given > len(wanted) and not wanted[-1].get("variadic")):
            raise ValueError(f"{name}() takes {len(wanted)} arguments, not {given}")
    for child in node["children"]:
        _check_calls(child)


def evaluate(expression: str, message: Any) -> Any:
    """JMESPath's own errors quote the value, so they are never passed on."""
    try:
        return compiled(expression).search(message, _OPTIONS)
    except exceptions.JMESPathTypeError as error:
        wanted = " or ".join(error.expected_types)
        raise Unreadable(f"{error.function_name}() needs {wanted} here") from None
    except (TypeError, ValueError, OverflowError):
        raise Unreadable("the expression does not fit the types in this message") from None


def holds(expression: str, message: Any) -> bool:
    """By JMESPath's idea of truth, in which 0 is true."""
    value = evaluate(expression, message)
    return value is not False and value not in (None, "", [], {})
