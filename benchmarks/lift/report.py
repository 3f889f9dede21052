"""The table that compares memories on the same tasks."""

from collections import Counter
from math import comb

from seasoned.domain.holdout import _wilson

NO_MEMORY = "no memory"
_ROW = "{:<14}{:>10}{:>9}{:>17}{:>8}{:>7}{:>8}{:>15}"


def print_table(results, baseline=NO_MEMORY):
    """`results` has, by memory and then by task, whether it was `right` and what was `spent`."""
    print(
        _ROW.format("", "right", "success", "95% interval", "better", "worse", "p", "tokens a task")
    )
    for memory, done in results.items():
        right = sum(one["right"] for one in done.values())
        low, high = _wilson(right / len(done), len(done))
        tokens = sum(sum(one["spent"].values()) for one in done.values())
        compared = memory != baseline and baseline in results
        print(
            _ROW.format(
                memory,
                f"{right}/{len(done)}",
                f"{right / len(done):.1%}",
                f"{abs(low):.1%} to {high:.1%}",
                *(_changes(done, results[baseline]) if compared else ("", "", "")),
                f"{tokens / len(done):,.0f}",
            )
        )
    if baseline in results and len(results) > 1:
        print(f"Better, worse and p (a sign test) compare each task with its run under {baseline}.")


def _changes(done, baseline):
    changes = Counter(done[task]["right"] - baseline[task]["right"] for task in done)
    better, worse = changes[1], changes[-1]
    tail = sum(comb(better + worse, count) for count in range(min(better, worse) + 1))
    return better, worse, f"{min(1, 2 * tail / 2 ** (better + worse)):.3f}"
