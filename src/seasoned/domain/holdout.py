"""Whether recall helps: tickets that get no experience, against those that do."""

from math import hypot, sqrt
from statistics import NormalDist
from typing import Literal

from pydantic import BaseModel, Field

_Z = NormalDist().inv_cdf(0.975)


def held_out(ticket_hash: str, share: float) -> bool:
    return int(ticket_hash[:8], 16) < share * 16**8


class Group(BaseModel):
    tickets: int = 0
    succeeded: int = 0
    rate: float | None = None


class Comparison(BaseModel):
    with_recall: Group
    held_out: Group
    difference: float | None = Field(None, description="Success rate with recall, less without.")
    interval: tuple[float, float] | None = Field(None, description="Newcombe's 95% interval.")
    finding: Literal["helps", "hurts", "unclear"] = "unclear"


def compare(with_recall: tuple[int, int], without: tuple[int, int]) -> Comparison:
    """Each group is given as (succeeded, tickets)."""
    one, other = (
        Group(tickets=tickets, succeeded=succeeded, rate=succeeded / tickets if tickets else None)
        for succeeded, tickets in (with_recall, without)
    )
    if one.rate is None or other.rate is None:
        return Comparison(with_recall=one, held_out=other)
    one_low, one_high = _wilson(one.rate, one.tickets)
    other_low, other_high = _wilson(other.rate, other.tickets)
    difference = one.rate - other.rate
    low = difference - hypot(one.rate - one_low, other_high - other.rate)
    high = difference + hypot(one_high - one.rate, other.rate - other_low)
    return Comparison(
        with_recall=one,
        held_out=other,
        difference=difference,
        interval=(low, high),
        finding="helps" if low > 0 else "hurts" if high < 0 else "unclear",
    )


def _wilson(rate: float, count: int) -> tuple[float, float]:
    centre = rate + _Z**2 / (2 * count)
    spread = _Z * sqrt(rate * (1 - rate) / count + _Z**2 / (4 * count**2))
    scale = 1 + _Z**2 / count
    return (centre - spread) / scale, (centre + spread) / scale
