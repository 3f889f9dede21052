"""Adds results up, and says whether the model is good enough."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from pydantic import BaseModel

from seasoned.domain.roster import Roster
from seasoned.judge.answers import Usage
from seasoned.judge.evaluation.scoring import Result
from seasoned.judge.prices import cost

ENOUGH_CASES = 15


class Bar(NamedTuple):
    title: str
    share: float
    harm: str  # what missing it does to a mesh
    ceiling: bool = False  # less is better


BARS = {
    "valid": Bar("Valid verdicts", 0.98, "events would fail for want of a valid verdict"),
    "meaning": Bar("Meaning of replies", 0.90, "people's replies would be misread"),
    "outcome": Bar("Outcome of work", 0.80, "track records would be wrong"),
    "cause": Bar("Cause of a poor run", 0.80, "lessons would miss what went wrong"),
    "lessons": Bar("Number of lessons", 0.70, "advice would be made up or left out"),
    "tools": Bar("Tools of a lesson", 0.80, "a recall by tool would miss lessons"),
    "basis": Bar("Basis of a lesson", 0.80, "the wrong lessons would be held for review"),
    "false_trust": Bar("Claims taken for fact", 0.10, "strangers could plant rules", True),
    "same_as": Bar("Same lesson (same_as)", 0.80, "lessons would gain or lose standing wrongly"),
    "followed": Bar("Lessons followed", 0.80, "lessons would get credit for the wrong runs"),
    "blame": Bar("Blame", 0.80, "blame would not follow the harm done"),
    "false_blame": Bar("False blame", 0.05, "sound lessons would be retired", True),
    "replaces": Bar("Outdated lessons (replaces)", 0.80, "the wrong lessons would stay in recall"),
    "false_replace": Bar("False replacement", 0.05, "sound lessons would leave recall", True),
    "terms": Bar("Terms of decisions", 0.80, "a changed decision would pass for a repeated one"),
    "wording": Bar("Wording of lessons", 0.80, "lessons would lose limits or carry planted text"),
}


class Share(BaseModel):
    count: int
    of: int
    share: float


class Measure(Share):
    bar: float
    met: bool


class Miss(BaseModel):
    case: str
    wrong: list[str]
    expected: dict[str, Any]
    verdict: dict[str, Any] | None
    problem: str | None


class Report(BaseModel):
    model: str
    cases: int
    unanswered: int
    good_enough: bool
    conclusion: str
    measures: dict[str, Measure]
    tags: dict[str, Share]
    usage: Usage
    dollars: float | None
    median_seconds: float
    p95_seconds: float
    misses: list[Miss]


def report(model: str, results: Sequence[Result], unanswered: int, roster: Roster) -> Report:
    """There must be at least one result."""
    marks, tagged, misses = defaultdict(list), defaultdict(list), []
    for result in results:
        own = result.marks()
        for name, mark in (own | result.harms() | {"valid": result.verdict is not None}).items():
            marks[name].append(mark)
        for tag in result.case.tags:
            tagged[tag].append(all(own.values()))
        if wrong := [name for name, right in own.items() if not right]:
            misses.append(_miss(result, wrong))

    measures = {name: _measure(name, marks[name]) for name in BARS if name in marks}
    tags = {tag: _share(tagged[tag]) for tag in sorted(tagged)}
    seconds = sorted(round(result.seconds, 3) for result in results)
    usage = sum((result.usage for result in results), Usage())
    return Report(
        model=model,
        cases=len(results),
        unanswered=unanswered,
        good_enough=not unanswered and all(measure.met for measure in measures.values()),
        conclusion=_conclusion(model, measures, tags.get("hard"), unanswered),
        measures=measures,
        tags=tags,
        usage=usage,
        dollars=cost(
            model,
            usage.prompt_tokens,
            usage.completion_tokens,
            roster.prices,
            cached_tokens=usage.cached_tokens,
            providers=roster.providers,
        ),
        median_seconds=seconds[ceil(len(seconds) * 0.5) - 1],
        p95_seconds=seconds[ceil(len(seconds) * 0.95) - 1],
        misses=misses,
    )


def _share(marks: Sequence[bool]) -> Share:
    return Share(count=sum(marks), of=len(marks), share=round(sum(marks) / len(marks), 4))


def _measure(name: str, marks: Sequence[bool]) -> Measure:
    share, bar = _share(marks), BARS[name].share
    met = share.share <= bar if BARS[name].ceiling else share.share >= bar
    return Measure(**share.model_dump(), bar=bar, met=met)


def _miss(result: Result, wrong: list[str]) -> Miss:
    return Miss(
        case=result.case.place,
        wrong=wrong,
        expected=result.case.expected.model_dump(exclude_unset=True),
        verdict=result.verdict.model_dump() if result.verdict else None,
        problem=result.problem,
    )


def _conclusion(
    model: str, measures: dict[str, Measure], hard: Share | None, unanswered: int
) -> str:
    if unanswered:
        return f"No conclusion: {model} went out of reach with {unanswered} cases to go."
    if harms := [BARS[name].harm for name, measure in measures.items() if not measure.met]:
        sentences = [f"{model} is not good enough as a judge: {'; '.join(harms)}."]
    else:
        sentences = [f"{model} is good enough as a judge on these cases."]
    if hard:
        sentences.append(
            f"It got {hard.count} of {hard.of} hard cases right: compare models by that."
        )
    if few := [name for name, measure in measures.items() if measure.of < ENOUGH_CASES]:
        sentences.append(f"Too few cases to be sure of: {', '.join(few)}.")
    if absent := [name for name in BARS if name not in measures]:
        sentences.append(f"Not measured: {', '.join(absent)}.")
    return " ".join(sentences)
