"""Errors whose message is one line for a person, and never holds an event's text."""

from pydantic import ValidationError

_SHOWN_PROBLEMS = 3


class SeasonedError(Exception):
    """Something that a user can put right. Commands print it and exit."""


class Unreadable(SeasonedError):
    """A message or a line that is not a valid event."""


class NotFound(SeasonedError):
    """No such thing, as far as this caller may know."""


class Conflict(SeasonedError):
    """The request does not fit what is stored now."""


def describe(error: ValidationError) -> str:
    """Name each wrong field and what is wrong with it, without quoting its value."""
    problems = [
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}"
        for problem in error.errors(include_input=False)[:_SHOWN_PROBLEMS]
    ]
    return "; ".join(problem.removeprefix(": ") for problem in problems)
