"""The verdicts as JSON schemas, in the plain subset that every strict mode takes.

They never vary with the event: a provider compiles each new schema, which is slow.
"""

from typing import Any, get_args

from seasoned.domain.fields import Outcome
from seasoned.domain.verdicts import MAX_VERDICT_LESSONS

_TEXT = {"type": ["string", "null"]}
_NUMBER = {"type": ["integer", "null"]}
_NUMBERS = {"type": "array", "items": {"type": "integer"}}
_MAX_ITEMS = {
    "followed": 12,
    "blamed": 6,
    "lessons": MAX_VERDICT_LESSONS,
    "tools": 6,
    "replaces": 6,
}


def _object(**fields: object) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _one_of(*words: str) -> dict[str, Any]:
    return {"type": "string", "enum": list(words)}


SCHEMAS = {
    "work_verdict": _object(
        cause=_TEXT,
        outcome=_one_of(*get_args(Outcome)),
        followed=_NUMBERS,
        blamed=_NUMBERS,
        situation=_TEXT,
        lessons={
            "type": "array",
            "items": _object(
                text={"type": "string"},
                tools={"type": "array", "items": {"type": "string"}},
                basis=_one_of("observed", "claimed"),
                same_as=_NUMBER,
                replaces=_NUMBERS,
            ),
        },
    ),
    "reply_verdict": _object(
        meaning=_one_of("go_ahead", "hold", "information"),
        kind=_TEXT,
        decision=_TEXT,
        reason=_TEXT,
        same_as=_NUMBER,
        terms={"anyOf": [_one_of("same", "changed"), {"type": "null"}]},
    ),
    "regrade_verdict": _object(
        decisions={
            "type": "array",
            "items": _object(
                lesson={"type": "integer"},
                action=_one_of("keep", "merge", "retire", "replace"),
                into=_NUMBER,
                reason={"type": "string"},
            ),
        }
    ),
}


def with_bounded_lists(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema with `maxItems`, which hosted providers may reject.

    Without it, a small model can go on with one list until its tokens run out.
    """
    bounded = {}
    for key, part in schema.items():
        bounded[key] = with_bounded_lists(part) if isinstance(part, dict) else part
        if key in _MAX_ITEMS:
            bounded[key]["maxItems"] = _MAX_ITEMS[key]
    return bounded
