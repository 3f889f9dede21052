"""Finds the verdict in a model's answer, and makes it safe to store."""

import re
from contextlib import suppress
from typing import Any

import json_repair
from pydantic import ValidationError

from seasoned.domain.errors import describe
from seasoned.judge.answers import V
from seasoned.judge.completions import JSON_DECODER, Completion
from seasoned.judge.prompts import Prompt
from seasoned.judge.quoting import storable

MAX_ANSWER_CHARS = 200_000

_MAX_OBJECTS = 200
_MAX_REPAIRED_CHARS = 20_000
_OBJECT_OR_THINKING = re.compile(
    r"""\{\s*["']|"\{(?:\s|\\[nrt])*\\"|<(/?)(think|thinking|thought|reasoning)>"""
)
_STRING_OR_BRACE = re.compile(r'"(?>[^"\\]|\\.)*+"?|[{}]', re.DOTALL)
_LIST_FIELDS = ("followed", "blamed", "lessons", "tools", "replaces", "decisions")


class InvalidAnswer(Exception):
    """What is wrong with an answer, in words that quote none of it."""


def read_verdict(completion: Completion, prompt: Prompt[V]) -> V:
    """The answer's only verdict. Two that differ are invalid: one may be quoted from the event."""
    text = completion.text.strip()
    if completion.refused:
        raise InvalidAnswer("the model refused to answer")
    if len(text) > MAX_ANSWER_CHARS:
        raise InvalidAnswer(f"the answer is over the limit of {MAX_ANSWER_CHARS:,} characters")
    verdicts: list[V] = []
    problem = "the answer holds no JSON object" if text else "the answer is empty"
    for found in _whole_object(text) if completion.cut_off else _objects(text):
        try:
            fields = _normalized(_decoded(found.get(prompt.schema, found)))
            verdicts.append(prompt.verdict.model_validate(fields))
        except ValidationError as error:
            problem = describe(error)
        except RecursionError:
            problem = "the answer is nested too deeply"
    if not verdicts:
        raise InvalidAnswer("the answer was cut off" if completion.cut_off else problem)
    if any(verdict != verdicts[0] for verdict in verdicts):
        raise InvalidAnswer("the answer holds several verdicts that differ")
    return verdicts[0]


def _whole_object(text: str) -> list[dict[str, Any]]:
    """An answer that was cut off counts only if it lost nothing but white space."""
    return [found] if text.startswith("{") and isinstance(found := _decoded(text), dict) else []


def _objects(text: str) -> list[dict[str, Any]]:
    """The outermost JSON objects, except those inside the model's thinking."""
    objects: list[Any] = []
    at, repairable = 0, _MAX_REPAIRED_CHARS
    for _ in range(_MAX_OBJECTS):
        if not (match := _OBJECT_OR_THINKING.search(text, at)):
            break
        start, at = match.span()
        closes, tag = match.groups()
        if closes:  # some chat templates write the opening tag themselves
            objects.clear()
        elif tag:
            if (at := text.find(f"</{tag}>", at) + 1) == 0:
                break
        else:
            try:
                found, at = JSON_DECODER.raw_decode(text, start)
                objects.append(_decoded(found))
            except (ValueError, RecursionError):
                # The library would also close an unfinished object, which is a guess.
                if not (end := _closing_brace(text, start, start + repairable)):
                    return []
                at, repairable = end, repairable - (end - start)
                with suppress(ValueError, RecursionError):
                    objects.append(json_repair.loads(text[start:end]))
    else:
        return []
    return [found for found in objects if isinstance(found, dict)]


def _closing_brace(text: str, start: int, limit: int) -> int | None:
    depth = 0
    for token in _STRING_OR_BRACE.finditer(text, start, limit):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth == 0:
            return token.end()
    return None


def _decoded(value: Any) -> Any:
    """The JSON inside a string, for what a model encoded twice. Anything else stays as it is."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            return JSON_DECODER.decode(value)
    return value


def _normalized(value: Any) -> Any:
    """Drops each way of writing "nothing", so that the field takes its default."""
    if isinstance(value, dict):
        fields = {key.lower(): part for key, part in value.items()}
        for key, part in fields.items():
            fields[key] = _normalized(_decoded(part) if key in _LIST_FIELDS else part)
        return {key: part for key, part in fields.items() if part is not None}
    if isinstance(value, list):
        return [part for part in map(_normalized, value) if part is not None]
    if isinstance(value, str):
        text = storable(value).strip()
        return None if text.lower() in ("", "null", "none", "n/a") else text
    if isinstance(value, bool):
        return {} if value else None  # no field takes {}, while `true` would pass for lesson 1
    return value
