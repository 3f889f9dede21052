"""Avro messages that would cost far more than their size."""

import json
from datetime import date
from decimal import Decimal
from io import BytesIO

import fastavro
import pytest

from seasoned.domain.errors import Unreadable
from seasoned.formats.avro import parse_schema, read_avro

REPLY = {"name": "reply", "type": ["null", "Comment"]}
THREAD = {"type": "record", "name": "Comment", "fields": [REPLY]}
WRAPPED = THREAD | {
    "fields": [{"name": "in", "type": {"type": "record", "name": "Inner", "fields": [REPLY]}}]
}


def test_a_schema_may_refer_to_itself():
    assert read_avro(b"\2\0", parse_schema([json.dumps(THREAD)])) == {"reply": {"reply": None}}


@pytest.mark.parametrize("schema", [THREAD, WRAPPED])
@pytest.mark.parametrize("depth", [70, 280, 250_000])
def test_a_message_that_is_nested_too_deeply_is_refused(schema, depth):
    with pytest.raises(Unreadable, match="nested deeper than the limit of 64"):
        read_avro(b"\2" * depth + b"\0", parse_schema([json.dumps(schema)]))


def test_a_message_with_too_many_values_is_refused():
    schema, message = {"type": "array", "items": "boolean"}, BytesIO()
    fastavro.schemaless_writer(message, schema, [True] * 300_001)
    with pytest.raises(Unreadable, match="over the limit of 300,000 values"):
        read_avro(message.getvalue(), parse_schema([json.dumps(schema)]))


def record(name, **fields):
    listed = [{"name": key, "type": type} for key, type in fields.items()]
    return {"type": "record", "name": name, "fields": listed}


def written(schema, value):
    message = BytesIO()
    fastavro.schemaless_writer(message, schema, value)
    return message.getvalue()


def read(schema, message):
    return read_avro(message, parse_schema([json.dumps(schema)]))


MONEY = {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
DAY = {"type": "int", "logicalType": "date"}
NULLS = record("Nulls", set="boolean", **{f"n{at}": "null" for at in range(200)})
DOUBLING = record("R0")
for level in range(1, 40):
    DOUBLING = record(f"R{level}", a=DOUBLING, b=f"R{level - 1}")


@pytest.mark.parametrize(
    ("schema", "message", "cause"),
    [
        (MONEY, written("bytes", b"\x7f" * 250_000), "decimal is over the limit"),
        ({"type": "array", "items": NULLS}, written("bytes", bytes(290_000)) + b"\0", "values"),
        ({"type": "array", "items": "null"}, written("long", 2**60), "values"),
        (DOUBLING, b"", "values"),
        (
            {"type": "array", "items": record("Wordy", **{"x" * 9999: "null"})},
            written("long", 100_000) + b"\0",
            "bytes as JSON",
        ),
        ("long", b"\xff" * 1_000_000, "does not fit"),
        (["null", "int"], b"\1\2", "does not fit"),
    ],
    ids=["decimal", "null fields", "nulls", "doubling", "long names", "long number", "union"],
)
def test_a_message_that_would_cost_far_more_than_its_size_is_refused(schema, message, cause):
    with pytest.raises(Unreadable, match=cause):
        read(schema, message)


def test_each_type_reads_as_json():
    rows = {"type": "map", "values": {"type": "array", "items": ["null", "string", "double"]}}
    mood = {"type": "enum", "name": "Mood", "symbols": ["SAD", "GLAD"]}
    pair = {"type": "fixed", "name": "Pair", "size": 2}
    schema = record("All", rows=rows, a=mood, b="Mood", pair=pair, f="float", paid=MONEY, day=DAY)
    plain = {"rows": {"x": [None, "é", 1.5], "y": []}, "a": "GLAD", "b": "SAD", "f": 0.5}
    value = plain | {"pair": b"ab", "paid": Decimal("-12.50"), "day": date(2026, 1, 5)}
    expected = plain | {"pair": "[binary]", "paid": -12.5, "day": "2026-01-05"}
    assert read(schema, written(schema, value)) == expected


def test_a_date_out_of_range_stays_a_number():
    assert read(record("Row", until=DAY), written("int", 2**31 - 1)) == {"until": 2**31 - 1}


def test_a_default_of_the_wrong_type_does_not_matter():
    schema = record("Row") | {"fields": [{"name": "n", "type": "int", "default": None}]}
    assert read(schema, b"\2") == {"n": 1}


def test_a_union_of_references_may_be_the_whole_schema():
    texts = map(json.dumps, [record("shop.A", n="int"), record("shop.B"), ["shop.B", "shop.A"]])
    assert read_avro(b"\2\4", parse_schema(list(texts))) == {"n": 2}
