"""Spend over a range of days, in tokens and in money."""

import pytest

from tests.integration.service.desk import Desk, problem

JANUARY = {"since": "2026-01-01", "until": "2026-01-31"}


@pytest.fixture(scope="module")
def spender(stack):
    """The roster prices `own` at 2 and 10 dollars a million tokens, and nothing prices `cheap`."""
    desk = Desk(stack)
    stack.sql(
        "INSERT INTO spend SELECT $1, day::date, agent, model, 1, 1000000, 100000 FROM (VALUES"
        " ('2026-01-01', 'clerk', 'own'), ('2026-01-31', 'original', 'own'),"
        " ('2026-01-31', 'clerk', 'cheap'), ('2026-02-01', 'clerk', 'own')) v(day, agent, model)",
        desk.tenant,
    )
    return desk


@pytest.mark.parametrize(
    ("wanted", "calls", "cost", "unpriced"),
    [
        (JANUARY, 3, 6, ["cheap"]),
        ({"until": "2026-02-01", "days": 2}, 3, 6, ["cheap"]),
        (JANUARY | {"model": "own"}, 2, 6, []),
        (JANUARY | {"model": "cheap"}, 1, None, ["cheap"]),
        (JANUARY | {"agent": "renamed"}, 1, 3, []),
        (JANUARY | {"agent": "original"}, 1, 3, []),
        ({"until": "0001-01-01"}, 0, 0, []),
    ],
)
def test_the_total_is_of_what_fits(spender, wanted, calls, cost, unpriced):
    assert spender.get("/api/spend", **wanted)["total"] == {
        "calls": calls,
        "prompt_tokens": calls * 1_000_000,
        "completion_tokens": calls * 100_000,
        "cached_tokens": 0,
        "cost": cost,
        "unpriced": unpriced,
    }


def test_a_range_that_ends_before_it_starts_is_refused(spender):
    backwards = {"since": "2026-02-01", "until": "2026-01-01"}
    assert problem(spender.http.get("/api/spend", params=backwards), 422).startswith("since: ")


def test_the_command_gives_the_total_and_says_what_has_no_price(spender, seasoned):
    shown = seasoned("spend", "--tenant", spender.tenant, "--since", "2026-01-01").out
    assert "4,400,000 tokens, $9.00." in shown
    assert "Not priced: cheap." in shown
