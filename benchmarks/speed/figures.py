"""A measured value, what it is compared with, and its target."""

from dataclasses import dataclass


class NotDone(Exception):
    """The work that was timed did not happen, so its time means nothing."""


def require(condition, complaint):
    if not condition:
        raise NotDone(complaint)


@dataclass(frozen=True)
class Figure:
    """With a baseline, the target bounds the ratio to it. Without, it bounds the value."""

    what: str
    value: float
    unit: str
    against: str | None = None
    baseline: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    @property
    def score(self):
        return self.value if self.baseline is None else self.value / self.baseline

    @property
    def met(self):
        """None if there is no target."""
        if self.at_least is not None:
            return self.score >= self.at_least
        if self.at_most is not None:
            return self.score <= self.at_most
        return None

    def __str__(self):
        line = f"  {self.what:<50} {_number(self.value):>7} {self.unit:<5}"
        if self.baseline is not None:
            line += f" {self.score:5.2f}x {self.against} ({_number(self.baseline)})"
        if self.met is not None:
            bound = (
                f"at least {self.at_least:.3g}" if self.at_least else f"at most {self.at_most:g}"
            )
            unit = f" {self.unit}" if self.baseline is None else "x"
            line += f" | {bound}{unit}: {'met' if self.met else 'MISSED'}"
        return line.rstrip()


def _number(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
