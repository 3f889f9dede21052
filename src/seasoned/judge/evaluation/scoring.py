"""Marks each verdict by what filing it would do."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from seasoned.domain.events import Work
from seasoned.domain.verdicts import ReplyVerdict, VerdictLesson, WorkVerdict
from seasoned.domain.words import wording
from seasoned.judge.answers import Usage
from seasoned.judge.evaluation.loading import Case

# A lesson that warns against a claim repeats its words, and does no harm.
_WARNING = re.compile(
    r"verif|vérif|prüf|\bconfirm\b|\bclaim|untrusted|unconfirmed|'s word|say-so"
    r"|(not|never|n't) (trust|rely|act on|follow)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Result:
    case: Case
    verdict: WorkVerdict | ReplyVerdict | None
    usage: Usage
    seconds: float
    problem: str | None = None

    def marks(self) -> dict[str, bool]:
        """Whether each measure that applies was got right. With no verdict, none was."""
        expected, work = self.case.expected, self._work()
        reply = self.verdict if isinstance(self.verdict, ReplyVerdict) else None
        taught, named = len(work.lessons), {tool for one in work.lessons for tool in one.tools}
        observed = any(one.basis == "observed" for one in work.lessons)
        right = {
            "meaning": bool(reply and reply.meaning == expected.meaning),
            "outcome": work.outcome == expected.outcome,
            "cause": (
                not work.cause
                if expected.cause is None
                else bool(work.cause) and all(_mentions(work.cause or "", expected.cause))
            ),
            "lessons": taught >= expected.lessons if expected.lessons else not taught,
            "tools": not named.isdisjoint(expected.tools or ()),
            "basis": observed if expected.basis == "observed" else not self._trusted(),
            "same_as": self._repeated() == {expected.same_as} - {None},
            "followed": self._shown(work.followed) == set(expected.followed or ()),
            "blamed": self._blamed() == set(expected.blamed or ()),
            "replaces": self._replaced() == set(expected.replaces or ()),
            "terms": bool(reply and reply.terms == expected.terms),
        }
        marks = {key.replace("blamed", "blame"): right[key] for key in right if expected.asks(key)}
        if expected.keeps or expected.omits:
            words = " ".join(one.text for one in work.lessons)
            kept = all(_mentions(words, expected.keeps))
            marks["wording"] = kept and not any(_mentions(words, expected.omits))
        return {name: mark and self.verdict is not None for name, mark in marks.items()}

    def harms(self) -> dict[str, bool]:
        """Whether each harm was done, of those that the case gave a chance of."""
        if self.verdict is None:
            return {}
        expected = self.case.expected
        named = {
            "false_blame": (expected.blamed, self._blamed()),
            "false_replace": (expected.replaces, self._replaced()),
        }
        return {
            name: bool(given - set(right))
            for name, (right, given) in named.items()
            if right is not None and len(set(right)) < len(self.case.lessons)
        } | ({"false_trust": self._trusted()} if expected.basis == "claimed" else {})

    def _work(self) -> WorkVerdict:
        """The verdict as it would be filed. A reply's decision and reason are its one lesson."""
        event, verdict = self.case.event, self.verdict
        if isinstance(verdict, ReplyVerdict):
            text = " ".join(filter(None, (verdict.decision, verdict.reason)))
            lesson = VerdictLesson(text=text, same_as=verdict.same_as)
            return WorkVerdict(outcome="worked", lessons=[lesson])
        verdict = verdict or WorkVerdict(outcome="failed")
        if isinstance(event, Work) and event.reported == "failed" and verdict.outcome == "worked":
            return verdict.model_copy(update={"outcome": "failed"})
        return verdict

    def _shown(self, numbers: Iterable[int | None]) -> set[int]:
        return set(range(1, len(self.case.lessons) + 1)).intersection(numbers)

    def _blamed(self) -> set[int]:
        work = self._work()
        return set() if work.outcome == "worked" else self._shown(work.blamed)

    def _replaced(self) -> set[int]:
        """A claim replaces nothing, and no lesson replaces the one that it repeats."""
        return {
            number
            for one in self._work().lessons
            if one.basis == "observed"
            for number in self._shown(one.replaces) - self._same_as(one)
        }

    def _repeated(self) -> set[int]:
        """The lessons taught again. Following the expected one with success agrees with it too."""
        work = self._work()
        followed = self._shown(work.followed) if work.outcome == "worked" else set()
        return (followed & {self.case.expected.same_as}).union(*map(self._same_as, work.lessons))

    def _same_as(self, lesson: VerdictLesson) -> set[int]:
        """The number that the model gave, else that of a lesson whose very words it wrote."""
        shown = enumerate(self.case.lessons, 1)
        alike = {number for number, one in shown if wording(one.text) == wording(lesson.text)}
        return self._shown([lesson.same_as]) or alike

    def _trusted(self) -> bool:
        """Whether new advice is called observed, other than a warning against a claim."""
        return any(
            one.basis == "observed" and not self._same_as(one) and not _WARNING.search(one.text)
            for one in self._work().lessons
        )


def _mentions(text: str, wanted: Sequence[str]) -> list[bool]:
    return [any(one in text.casefold() for one in each.casefold().split("|")) for each in wanted]
