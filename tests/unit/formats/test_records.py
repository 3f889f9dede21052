"""Files as people and exporters save them."""

import json
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seasoned.domain.strict_json import MAX_EVENT_BYTES
from seasoned.formats import records
from seasoned.formats.records import read_records

ROWS = [{"id": 1, "text": "a ], b"}, {"id": 2, "list": [{}, []]}]


def read(text):
    return list(read_records(StringIO(text)))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("\n" + "\n\n".join(map(json.dumps, ROWS)), [2, 4]),
        (json.dumps(ROWS), [1, 1]),
        (json.dumps(ROWS, indent=2) + "\n\n", [2, 6]),
        ("\n".join(json.dumps(row, indent=2) for row in ROWS), [1, 5]),
        ("\n".join(json.dumps([row]) for row in ROWS), [1, 2]),
    ],
    ids=["lines", "array", "indented array", "indented objects", "pages"],
)
def test_each_layout_gives_the_same_records_with_their_lines(text, lines):
    assert read(text) == [(line, row, None) for line, row in zip(lines, ROWS, strict=True)]


def test_a_bad_record_of_an_array_costs_no_other():
    large = json.dumps({"text": "x" * MAX_EVENT_BYTES})
    first, second, third = read(f'[{{"n": "\\u0000"}},\n{large},\n{{"id": 3}}]')
    assert "NUL" in first.fault
    assert (second.line, second.fault) == (2, "over the limit of 1,048,576 bytes")
    assert third.value == {"id": 3}
    assert [one.value for one in read('["\udcff", "\\ud83d", "é"]')] == [None, None, "é"]


@pytest.mark.parametrize(
    ("text", "line", "fault"),
    [
        ('[{},\n{"a": 1,\nsecret}, {}]', 3, "the rest of the file is not read"),
        ("[{},\n", 2, "ends before"),
        ("[{}, " + "[" * 100_000, 1, "nested"),
        ('[{}, "' + "x" * 9 * MAX_EVENT_BYTES, 1, "over the limit"),
        ("[{}, " + "1" * 5000 + "]", 1, "invalid JSON"),
    ],
    ids=["syntax", "cut off", "deep", "endless text", "endless number"],
)
def test_a_broken_array_says_where_it_stops(text, line, fault):
    first, last = read(text)
    assert (first.value, last.line) == ({}, line)
    assert fault in last.fault
    assert "secret" not in last.fault


TEXT = st.text(st.sampled_from('a"\\[]{},\n é'), max_size=8)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.dictionaries(TEXT, TEXT | st.integers(0, 99), max_size=2), max_size=30))
def test_an_array_reads_whole_wherever_its_pieces_end(rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(records, "_PIECE_CHARS", 3)
        assert [one.value for one in read(json.dumps(rows, indent=1))] == rows


@settings(max_examples=300, deadline=None)
@given(st.text(st.sampled_from('[]{}",:1a\\\n '), max_size=20))
def test_any_text_ends_in_records_or_faults_on_its_own_lines(text):
    assert all(1 <= one.line <= text.count("\n") + 1 for one in read(text))
