"""A team's own message as an event, by one of the roster's sources."""

from typing import Any

from seasoned.domain.decoding import invalid, parse_event
from seasoned.domain.errors import Unreadable
from seasoned.domain.events import EVENT_MODELS, Event
from seasoned.domain.expressions import evaluate, holds
from seasoned.domain.sources import EventSource

# What Debezium sends for a large Postgres value that an update did not change.
_UNAVAILABLE = "__debezium_unavailable_value"


def mapped_event(name: str, source: EventSource, message: Any) -> Event | None:
    """None if `when` turns the message down, or `root` finds nothing in it."""
    place = "root"
    try:
        if source.root and (message := evaluate(source.root, message)) is None:
            return None
        place = "when"
        if source.when and not holds(source.when, message):
            return None
    except Unreadable as error:
        raise Unreadable(f"sources.{name}.{place}: {error}") from None
    fields, faults = {}, {}
    for field, expression in source.fields.items():
        try:
            fields[field] = evaluate(expression, message)
        except Unreadable as error:
            faults[field] = str(error)
            continue
        if fields[field] == _UNAVAILABLE or repr(_UNAVAILABLE) in str(fields[field]):
            faults[field] = "Debezium left this column out; give its table REPLICA IDENTITY FULL"
        if fields[field] is None and EVENT_MODELS[source.type].model_fields[field].is_required():
            faults[field] = "the expression found nothing; a constant goes in 'single quotes'"
    for field, cause in faults.items():
        named = {} if "tenant" in faults else fields
        raise invalid(f"sources.{name}.fields.{field}: {cause}", named, source.type)
    try:
        return parse_event(fields if source.fields else message, source.type)
    except Unreadable as error:
        error.args = (f"sources.{name}: {error}",)
        raise
