"""Avro and framing: whose fault each failure is."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from uuid import uuid4

import pytest

from seasoned.domain.decoding import Delivery
from seasoned.domain.errors import Unreadable
from seasoned.domain.roster import Roster
from seasoned.formats.decoder import Decoder, RegistryUnavailable
from seasoned.settings import Settings

EIGHT = datetime(2026, 1, 5, 8, tzinfo=UTC)
ROSTER = Roster(sources={"desk": {"topic": "desk", "type": "run-result", "format": "avro"}})
MONEY = {"type": "bytes", "logicalType": "decimal", "precision": 6, "scale": 2}
PAID = {"type": "record", "name": "Paid", "fields": [{"name": "amount", "type": MONEY}]}
FIELDS = [
    {"name": "id", "type": "long"},
    {"name": "agent", "type": "string"},
    {"name": "time", "type": {"type": "long", "logicalType": "timestamp-millis"}},
]
RUN = {"type": "record", "name": "Run", "fields": [*FIELDS, {"name": "output", "type": PAID}]}
RECORD = {"id": 7, "agent": "clerk", "time": EIGHT, "output": {"amount": Decimal("12.50")}}


async def decoded(settings, *values, topic="desk", headers=None):
    decoder = Decoder(Settings(**settings))
    try:
        for value in values:
            delivery = Delivery("run-result", topic, 0, 0, EIGHT, value, headers or {})
            (event,) = (await decoder.decode(delivery, ROSTER)).events
        return event
    finally:
        await decoder.close()


async def test_logical_types_read_as_json_and_a_schema_is_fetched_once(registry):
    value = registry.framed(101, RUN, RECORD)
    event = await decoded(registry.settings, value, value)
    assert (event.id, event.time, event.output) == ("7", EIGHT, {"amount": 12.5})
    assert sum("/schemas/ids/101" in path for path in registry.asked) == 1


async def test_a_schema_may_refer_to_another_and_be_named_in_a_header(registry):
    guid, schema = uuid4(), RUN | {"fields": [*FIELDS, {"name": "output", "type": "Paid"}]}
    references = [{"name": "Paid", "subject": "shop/paid", "version": 3}]
    registry.entries |= {
        "subjects/shop%2Fpaid/versions/3": {"schema": json.dumps(PAID)},
        f"schemas/guids/{guid}": {"schema": json.dumps(schema), "references": references},
    }
    headers = {"__value_schema_id": b"\1" + guid.bytes}
    event = await decoded(registry.settings, registry.framed(102, RUN, RECORD)[5:], headers=headers)
    assert event.output == {"amount": 12.5}


async def test_a_schema_in_a_context_may_refer_to_a_deleted_one(registry):
    schema = RUN | {"fields": [*FIELDS, {"name": "output", "type": "Paid"}]}
    registry.entries |= {
        "schemas/ids/104": {"schema": '"string"'},
        "schemas/ids/104?subject=desk-value": {
            "subject": ":.shop:desk-value",
            "schema": json.dumps(schema),
            "references": [{"name": "Paid", "subject": "paid", "version": 1}],
        },
        "subjects/%3A.shop%3Apaid/versions/1?deleted=true": {"schema": json.dumps(PAID)},
    }
    event = await decoded(registry.settings, registry.framed(104, RUN, RECORD))
    assert event.output == {"amount": 12.5}


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"schema_registry_password": "wrong"}, "PASSWORD"),
        ({"schema_registry_ca_file": None}, "CA_FILE"),
    ],
)
async def test_a_wrong_setting_is_no_fault_of_the_message(registry, change, named):
    with pytest.raises(RegistryUnavailable, match=named):
        await decoded(registry.settings | change, registry.framed(102, RUN, RECORD))


async def test_a_wrong_path_is_not_taken_for_an_unknown_schema(registry):
    url = registry.settings["schema_registry_url"].removesuffix("/registry")
    with pytest.raises(RegistryUnavailable, match="REGISTRY_URL"):
        await decoded(registry.settings | {"schema_registry_url": url}, b"\0\0\0\0\x09x")


async def test_a_faulty_message_says_what_is_wrong_with_it(registry):
    value = registry.framed(102, RUN, RECORD)
    nulls = registry.framed(103, {"type": "array", "items": "null"}, [])[:5]
    for wrong, cause in [
        (value[:-2], "does not fit"),
        (value + b"x", "longer"),
        (value[:5] + b"\2" + b"\xfe" * 8 + b"\1", "does not fit"),
        (nulls + b"\xfe" * 8 + b"\1", "over the limit"),
        (b"\0\0\0\1\0" + value[5:], "does not have schema 256"),
        (b'{"id": 1}', "zero byte"),
    ]:
        with pytest.raises(Unreadable, match=cause):
            await decoded(registry.settings, wrong)


@pytest.mark.parametrize("topic", ["desk", "mesh.run-result"])
async def test_avro_with_no_registry_says_so(registry, topic):
    with pytest.raises(Unreadable, match="SEASONED_SCHEMA_REGISTRY_URL is not set"):
        await decoded({}, registry.framed(102, RUN, RECORD), topic=topic)


async def test_framed_json_needs_no_registry():
    event = await decoded({}, b'\0\0\0\0\x07{"id": 1, "agent": "a"}', topic="mesh.run-result")
    assert event.id == "1"
