from hypothesis import given
from hypothesis import strategies as st

from seasoned.worker.acking import Ledger

A, B = ("topic", 0), ("topic", 1)


def ledger_with(*offsets, max_events=100, max_bytes=100):
    ledger = Ledger(max_events, max_bytes)
    for offset in offsets:
        ledger.take(A, offset, 1)
    return ledger


@given(st.sets(st.integers(0, 60), min_size=1).flatmap(lambda s: st.permutations(sorted(s))))
def test_the_offset_is_that_of_the_first_unfinished_event_whatever_the_gaps_and_order(order):
    ledger = ledger_with(*sorted(order))
    for index, offset in enumerate(order):
        assert ledger.offsets() == {A: min(order[index:])}
        ledger.finish(A, offset)
    assert ledger.offsets() == {A: max(order) + 1}


def test_a_marker_after_the_last_event_is_passed_only_once_that_event_is_finished():
    ledger = ledger_with(0)
    ledger.reach({A: 2, B: 7})
    assert ledger.offsets() == {A: 0, B: 7}
    ledger.finish(A, 0)
    assert ledger.offsets() == {A: 2, B: 7}


def test_events_that_finished_behind_a_slow_one_take_no_room():
    ledger = ledger_with(0, 1, max_events=2)
    assert ledger.full
    ledger.finish(A, 1)
    assert not ledger.full


def test_bytes_fill_the_ledger_too():
    ledger = ledger_with()
    ledger.take(A, 0, 100)
    assert ledger.full
    ledger.finish(A, 0)
    assert not ledger.full


def test_nothing_finishes_once_the_ledger_is_closed():
    ledger = ledger_with(0)
    ledger.closed = True
    ledger.finish(A, 0)
    assert ledger.offsets() == {A: 0}
