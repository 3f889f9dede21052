"""An event with a wrong field can still be looked up, if it says which it is and whose."""

import pytest

from seasoned.domain.decoding import EventName, InvalidEvent, parse_event
from seasoned.domain.errors import Unreadable
from seasoned.domain.sources import EventSource
from seasoned.formats.mapping import mapped_event

WRONG = {"ID": 7, "agent": "clerk", "tenant": "acme", "status": "so-so"}
NAME = EventName(type="run-result", id="7", agent="clerk", tenant="acme")


def mapped(**fields):
    fields = {"id": "ID", "agent": "agent", "tenant": "tenant"} | fields
    return mapped_event("desk", EventSource(type="run-result", fields=fields), WRONG)


@pytest.mark.parametrize(
    ("read", "cause"),
    [
        (lambda: parse_event(WRONG, "run-result"), "^status: "),
        (lambda: mapped(status="status"), "^sources.desk: status: "),
        (lambda: mapped(input="lower(ID)"), "^sources.desk.fields.input: "),
    ],
)
def test_the_error_names_the_event(read, cause):
    with pytest.raises(InvalidEvent, match=cause) as raised:
        read()
    assert raised.value.event == NAME


@pytest.mark.parametrize(
    "read",
    [lambda: parse_event(WRONG | {"tenant": []}, "run-result"), lambda: mapped(tenant="lower(ID)")],
)
def test_an_event_whose_tenant_is_unreadable_is_not_given_to_the_default_one(read):
    with pytest.raises(Unreadable) as raised:
        read()
    assert not isinstance(raised.value, InvalidEvent)
