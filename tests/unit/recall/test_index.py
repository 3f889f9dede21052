"""The index's bookkeeping, with made-up vectors."""

import tracemalloc
import zlib
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seasoned.recall.document import Document, Search, unit
from seasoned.recall.index import Index
from seasoned.recall.ranking import FOR_EPISODES

WORDS = ["refund", "invoice", "parcel", "password", "contract", "退款"]


def vector_of(text, width=64):
    """Texts that share words get near vectors."""
    seeds = [zlib.crc32(word.encode()) for word in text.split()]
    return unit(sum(np.random.default_rng(seed).normal(size=width) for seed in seeds))


def vectors_of(document, width=64):
    return {text: vector_of(text, width).astype(np.float16) for text in document.texts}


def document(id, kind, lesson=None, *cases):
    seen = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=int(id))
    return Document(id, (kind,), lesson, cases, seen)


def index_of(*documents):
    index = Index()
    for each in documents:
        index.put(each, vectors_of(each))
    return index


def ids(index, query, among=None):
    return [id for id, _ in index.search(Search(query, vector_of(query)), among)]


def test_a_document_needs_one_vector_for_each_distinct_text():
    merged = Document(
        "1", ("late_parcel", "a+b"), "Wait.", ("Wait.", "", "x", "x"), datetime.now(UTC)
    )
    assert merged.texts == ("late parcel", "a b", "Wait.", "x")


def test_a_replaced_document_is_found_by_its_new_words_alone():
    index = index_of(document("1", "desk", "refund"), document("1", "desk", "invoice"))
    assert (len(index), ids(index, "refund"), ids(index, "invoice")) == (1, [], ["1"])


def test_an_anticipated_search_answers_alike_whatever_came_in_between():
    documents = document("1", "desk", "refund"), document("2", "desk", "invoice refund")
    index, vector = index_of(*documents), vector_of("refund")
    expected = index.search(Search("refund", vector))
    for anticipated in ("refund", "invoice"):
        index.anticipate(anticipated, FOR_EPISODES)
        assert index.search(Search("refund", vector)) == expected
    index.anticipate("refund", FOR_EPISODES)
    index.remove("1")
    assert index.search(Search("refund", vector)) == index_of(documents[1]).search(
        Search("refund", vector)
    )


def test_a_removed_document_is_never_found():
    index = index_of(document("1", "refund"), document("2", "invoice"))
    index.remove("1")
    index.remove("1")
    assert (len(index), ids(index, "refund"), ids(index, "invoice")) == (1, [], ["2"])
    index.remove("2")
    assert ids(index, "invoice") == []


def test_only_the_documents_asked_for_are_found_however_many_others_are_closer():
    index = index_of(*(document(str(n), "refund") for n in range(1, 40)))
    index.put(far := document("0", "desk", "refund invoice"), vectors_of(far))
    assert ids(index, "refund", among={"0"}) == ["0"]
    assert ids(index, "refund", among=set()) == []


def test_a_query_that_is_a_kind_scores_highest():
    index = index_of(document("1", "late_parcel", "apologise"), document("2", "x", "Late Parcel"))
    (first, top), (second, score) = index.search(Search("Late Parcel", vector_of("Late Parcel")))
    assert (first, top, second) == ("1", 1.0, "2")
    assert score < 1


@pytest.mark.parametrize("vector", [None, np.zeros(64, np.float32), vector_of("invoice", 8)])
def test_a_query_with_no_usable_vector_is_matched_by_its_terms(vector):
    index = index_of(document("1", "desk", "refund"), document("2", "desk", "invoice"))
    assert [id for id, _ in index.search(Search("refunds", vector))] == ["1"]


def test_vectors_of_another_length_are_refused_and_change_nothing():
    index = index_of(document("1", "refund"))
    other = document("1", "invoice")
    with pytest.raises(ValueError, match="length 8"):
        index.put(other, vectors_of(other, 8))
    assert ids(index, "refund") == ["1"]


def test_a_document_with_no_text_is_held_but_not_found():
    index = index_of(document("1", ""))
    assert (len(index), ids(index, "refund"), index.search(Search("", None))) == (1, [], [])


@given(st.text(st.characters(), max_size=60), st.text(st.characters(), max_size=60))
@settings(deadline=None, derandomize=True)
def test_any_text_can_be_indexed_and_asked(lesson, query):
    index = Index()
    index.put(document("1", "desk", lesson), {})
    assert all(0 < score <= 1 for _, score in index.search(Search(query + lesson, None)))


phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=3).map(" ".join)
keys = st.integers(0, 5).map(str)
puts = st.tuples(
    st.builds(document, keys, st.sampled_from(WORDS), st.none() | phrases, phrases),
    st.integers(0, 3),
)


@given(st.lists(puts | keys, max_size=20), phrases)
@settings(deadline=None, derandomize=True)
def test_an_index_that_was_edited_answers_as_one_built_afresh(changes, query):
    edited, fresh, live = Index(), Index(), {}
    for change in changes:
        if isinstance(change, str):
            edited.remove(change)
            live.pop(change, None)
        else:
            each, embedded = change
            live[each.id] = each, dict(list(vectors_of(each).items())[:embedded])
            edited.put(*live[each.id])
    for id in sorted(live):
        fresh.put(*live[id])

    found = edited.search(Search(query, vector_of(query)))
    assert dict(found) == pytest.approx(
        dict(fresh.search(Search(query, vector_of(query)))), abs=0.002
    )
    scores = [score for _, score in found]
    assert scores == sorted(scores, reverse=True)
    assert all(0 < score <= 1 for score in scores)


@pytest.mark.parametrize("episodes", [3, 100])
def test_nbytes_is_near_the_memory_that_an_index_takes(episodes):
    def build():
        index, row = Index(), unit(np.ones(384, np.float32))
        for n in range(episodes):
            cases = (f"case{n} number{at} of the usual length for one" for at in range(8))
            each = document(str(n), f"kind{n}", f"lesson {n}", *cases)
            index.put(each, dict.fromkeys(each.texts, row))
        return index

    _warm = build()  # The process's table of interned strings grows in steps.
    tracemalloc.start()
    index = build()
    taken = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.8 * taken < index.nbytes < 2 * taken
