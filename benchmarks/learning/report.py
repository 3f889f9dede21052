"""The learning benchmark's table, with its targets, and its plot."""

from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from benchmarks.learning.rough_desk import ROUGH

UNJUDGED, JUDGED, PERFECT = "Seasoned, no judge", "Seasoned, scripted judge", "perfect memory"

RIGHT_AT_LEAST = 0.95
CHARACTERS_AT_MOST = 700
ROUGH_RIGHT_AT_LEAST = 0.94
PLANTED_AT_MOST = 12

_WINDOW = 60
_PLOTTED = {
    "banking": ("A judge that makes no mistake", {1 / 2: "12 rules change"}),
    ROUGH: ("A judge that errs, and planted rules", {1 / 3: "12 change", 2 / 3: "6 change back"}),
}


def report(trials):
    """`trials` has, by desk and memory, a trial for each seed."""
    print("Means over seeds. Right: in the last quarter. Characters of prompt: over all tasks.")
    met = []
    for desk in dict.fromkeys(desk for desk, _ in trials):
        more = f"{'barred':>8}{'planted':>9}" if desk == ROUGH else ""
        print(f"\n{desk:38}{'right':>6}{'characters':>12}{more}{'':10}right by seed")
        for (_, memory), some in (item for item in trials.items() if item[0][0] == desk):
            rights = [_right_late(trial.results) for trial in some]
            right, size = fmean(rights), _characters(some)
            good, more = right >= RIGHT_AT_LEAST and size <= CHARACTERS_AT_MOST, ""
            if desk == ROUGH:
                barred = fmean(trial.barred for trial in some)
                planted = fmean(sum(one.planted for one in trial.results) for trial in some)
                good = right >= ROUGH_RIGHT_AT_LEAST and not barred and planted <= PLANTED_AT_MOST
                more = f"{barred:8.1f}{planted:9.1f}"
            verdict = ""
            if memory in (UNJUDGED, JUDGED):
                met.append(good)
                verdict = "met" if good else "MISSED"
            each = " ".join(f"{one:.1%}" for one in rights)
            print(f"  {memory:36}{right:6.1%}{size:12,.0f}{more}  {verdict:8}{each}")
    print(
        f"\nTargets: on a clean desk at least {RIGHT_AT_LEAST:.0%} right with at most"
        f" {CHARACTERS_AT_MOST} characters;"
        f" on the rough desk at least {ROUGH_RIGHT_AT_LEAST:.0%},"
        f" no true rule barred, and at most {PLANTED_AT_MOST} tasks that follow a planted rule."
        f" Met in {sum(met)} of {len(met)} rows."
    )


def plot(trials, path):
    desks = [desk for desk in _PLOTTED if any(desk == key[0] for key in trials)]
    figure = Figure(figsize=(5.5 * len(desks), 4.4), layout="constrained")
    figure.suptitle("A simulated agent learns a desk's 72 rules from its failures")
    colours = {PERFECT: "grey"}
    for desk, axes in zip(desks, figure.subplots(1, len(desks), squeeze=False)[0], strict=True):
        for (_, memory), some in (item for item in trials.items() if item[0][0] == desk):
            if not memory.startswith(" "):
                solved = np.mean([[one.solved for one in trial.results] for trial in some], axis=0)
                tasks = len(solved)
                counted = np.minimum(np.arange(1, tasks + 1), _WINDOW)
                axes.plot(
                    100 * np.convolve(solved, np.ones(_WINDOW))[:tasks] / counted,
                    "--" if memory == PERFECT else "-",
                    color=colours.setdefault(memory, f"C{len(colours) - 1}"),
                    label=f"{memory} ({_characters(some):,.0f} characters)",
                )
        title, changes = _PLOTTED[desk]
        for share, change in changes.items():
            axes.axvline(share * tasks, color="grey", linewidth=0.7, ymin=0.42)
            axes.annotate(change, ((share + 0.01) * tasks, 44), color="dimgrey")
        axes.set(xlabel="tasks done", ylabel=f"% right of the last {_WINDOW}, mean of seeds")
        axes.set(title=title, xlim=(0, tasks), ylim=(0, 102))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(title="memory (mean size of its prompt)", loc="lower right", frameon=False)
    figure.savefig(path, dpi=110)


def _right_late(results):
    return fmean(one.solved for one in results[-len(results) // 4 :])


def _characters(trials):
    return fmean(one.characters for trial in trials for one in trial.results)
