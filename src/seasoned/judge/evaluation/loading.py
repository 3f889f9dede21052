"""Case files: each line is an event, with the lessons to show and what is `expected`."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from seasoned.domain.admission import named_kind
from seasoned.domain.decoding import parse_event
from seasoned.domain.errors import SeasonedError, Unreadable, describe
from seasoned.domain.events import Feedback, Remember, Reply, Work
from seasoned.domain.fields import AnyCase, Held, Outcome, Review, Tolerant
from seasoned.domain.verdicts import MAX_VERDICT_LESSONS, KeptWork, Shown
from seasoned.domain.words import normal_kind
from seasoned.formats.records import read_records
from seasoned.judge.quoting import one_line
from seasoned.masking import Masker

_SHIPPED = Path(__file__).with_name("cases")
_TEXTS = {
    *("title", "input", "steps", "output", "failure", "context", "expected"),
    *("question", "reply", "comment", "correction"),
}
_SORTS = ("cause", "basis", "replaces", "blamed", "same_as", "meaning", "outcome", "followed")
_OF_WORK = ("cause", "outcome", "followed", "blamed", "replaces", "lessons", "tools", "basis")


class Expected(BaseModel):
    """Only the keys that are given are scored, so `"same_as": null` is an expectation.

    A text under `cause`, `keeps` or `omits` may list alternatives, with `|` between them.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    meaning: Annotated[Literal["go_ahead", "hold", "information"], AnyCase] | None = None
    outcome: Annotated[Outcome, AnyCase] | None = None
    cause: list[str] | None = None  # what it must mention; null if there is none to name
    lessons: int | None = Field(None, ge=0, le=MAX_VERDICT_LESSONS)  # at least; 0 means none
    tools: list[str] | None = None  # a lesson must name one of them
    basis: Annotated[Literal["observed", "claimed"], AnyCase] | None = None
    same_as: int | None = None
    followed: list[int] | None = None
    blamed: list[int] | None = None
    replaces: list[int] | None = None
    terms: Annotated[Literal["same", "changed"], AnyCase] | None = None
    keeps: list[str] = []
    omits: list[str] = []

    @model_validator(mode="before")
    @classmethod
    def _any_case(cls, data: Any) -> Any:
        return {key.lower(): part for key, part in data.items()} if isinstance(data, dict) else data

    def asks(self, key: str) -> bool:
        if key in ("same_as", "cause"):
            return key in self.model_fields_set
        return getattr(self, key) is not None


class _Lesson(Tolerant):
    lesson: str
    kind: str | None = None
    review: Annotated[Review, AnyCase] = "unconfirmed"
    recalled: bool = False
    held: Annotated[Held | None, AnyCase] = None


class _EarlierWork(Tolerant):
    """With an `output` or `messages`, it is also read as the whole run."""

    model_config = ConfigDict(extra="allow")

    outcome: Annotated[Outcome, AnyCase] | None = None
    cause: str | None = None
    lesson: str | None = None


class _Labels(Tolerant):
    expected: Expected
    lessons: list[
        Annotated[_Lesson, BeforeValidator(lambda x: {"lesson": x} if isinstance(x, str) else x)]
    ] = Field([], max_length=40)
    tags: list[str] = []
    language: str | None = None
    work: _EarlierWork = _EarlierWork()

    @model_validator(mode="after")
    def _can_be_scored(self) -> Self:
        expected = self.expected
        if not any(map(expected.asks, _SORTS)):
            raise ValueError(f"expected: should give one of {', '.join(_SORTS)}")
        lists = expected.followed, expected.blamed, expected.replaces
        for number in [expected.same_as, *chain(*filter(None, lists))]:
            if number is not None and not 1 <= number <= len(self.lessons):
                raise ValueError(f"expected: there is no lesson {number} in `lessons`")
        return self


@dataclass(frozen=True, slots=True)
class Case:
    """Masked, and ready to send."""

    place: str
    event: Work | Reply | Feedback
    kind: str | None
    lessons: Sequence[Shown]
    expected: Expected
    tags: Sequence[str]
    language: str | None
    work: KeptWork  # what a feedback is about
    run: Work | None  # and that work whole, where the case gives it

    @property
    def sort(self) -> str:
        return next(filter(self.expected.asks, _SORTS))


def read_cases(paths: Sequence[Path], masker: Masker) -> list[Case]:
    """The cases in these files, or with no files those that come with Seasoned."""
    if paths:
        return [case for path in paths for case in _read(path, masker)]
    # The long cases are YAML, whose anchors let them share policies and tools' answers.
    long = yaml.safe_load((_SHIPPED / "long.yaml").read_text("utf-8"))["cases"]
    return [
        *read_cases(sorted(_SHIPPED.glob("*.jsonl")), masker),
        *(_case(f"long.yaml:{number}", one, masker) for number, one in enumerate(long, 1)),
    ]


def _read(path: Path, masker: Masker) -> Iterator[Case]:
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            records = list(read_records(file))
    except OSError as error:
        raise SeasonedError(f"{path}: {error.strerror}") from None
    if not records:
        raise SeasonedError(f"{path}: holds no cases")
    for number, value, fault in records:
        try:
            if fault:
                raise Unreadable(fault)
            yield _case(f"{path.name}:{number}", value, masker)
        except (Unreadable, ValidationError) as error:
            cause = describe(error) if isinstance(error, ValidationError) else error
            raise SeasonedError(f"{path}, line {number}: {cause}") from None


def _case(place: str, data: object, masker: Masker) -> Case:
    if not isinstance(data, dict):
        raise Unreadable("a case must be a JSON object")
    fields = {key.lower(): value for key, value in data.items()}
    # `expected` holds the right verdict here, and must never reach the model.
    own = {"id": "case", "agent": "agent", "run": "run", "expected": fields.get("right_result")}
    event = parse_event(fields | own)
    if isinstance(event, Remember):
        raise Unreadable("type: no model judges a `remember` event")
    word = "meaning" if isinstance(event, Reply) else "outcome"
    others = _OF_WORK if word == "meaning" else ("meaning", "terms")
    if isinstance(fields.get("expected"), str):
        fields["expected"] = {word: fields["expected"]}
    labels = _Labels.model_validate(fields)
    if stray := next(filter(labels.expected.asks, others), None):
        raise Unreadable(f"expected.{stray}: the verdict on a {event.type} has no such field")

    # Feedback is masked together with its work, so that equal values get equal labels.
    earlier = labels.work
    run = Work.model_validate({**(earlier.model_extra or {}), "id": "run", "agent": "agent"})
    texts, found = masker.mask_fields(
        run.model_dump(include=_TEXTS) | event.model_dump(include=_TEXTS), numbered=True
    )
    event = event.model_validate(event.model_dump() | texts)
    run = run.model_validate(run.model_dump() | texts)
    kind = normal_kind(masker.mask(named_kind(event) or "", found))
    lessons = [
        Shown(
            normal_kind(masker.mask(one.kind or "", found)) or kind,
            masker.mask(one.lesson, found),
            one.review,
            one.recalled,
            held=one.held,
        )
        for one in labels.lessons
    ]
    work = KeptWork(
        kind or None,
        earlier.outcome,
        one_line(run.input),
        tuple(step.action for step in run.steps),
        (masker.mask(earlier.lesson, found),) if earlier.lesson else (),
        earlier.cause and masker.mask(earlier.cause, found),
    )
    whole = run if isinstance(event, Feedback) and run.output else None
    return Case(
        place,
        event,
        kind or None,
        lessons,
        labels.expected,
        labels.tags,
        labels.language,
        work,
        whole,
    )


def tagged(cases: Sequence[Case], tag: str) -> list[Case]:
    if found := [case for case in cases if tag.casefold() in map(str.casefold, case.tags)]:
        return found
    known = ", ".join(sorted({name for case in cases for name in case.tags})) or "none"
    raise SeasonedError(f"no case has the tag {tag}; the tags are: {known}")


def sample(cases: Sequence[Case], limit: int | None) -> list[Case]:
    """Take from each sort in turn, and within it from each right answer in turn.

    The draw is the same every time, so two models are compared on the same cases.
    """
    shuffled = Random(0).sample(cases, len(cases))
    return _in_turn(_in_turn(shuffled, _answer), lambda case: case.sort)[:limit]


def _answer(case: Case) -> str:
    answer = getattr(case.expected, case.sort)
    return f"{case.sort} {answer if isinstance(answer, str) else bool(answer)}"


def _in_turn(cases: Sequence[Case], key: Callable[[Case], str]) -> list[Case]:
    groups = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return [case for case in chain(*zip_longest(*groups.values())) if case]
