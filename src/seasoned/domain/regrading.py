"""What a regrade or a tidying may do to lessons: keep, merge, replace or retire them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from seasoned.domain.effects import write
from seasoned.domain.experience import Experience
from seasoned.domain.lesson import Lesson, words_key
from seasoned.domain.record import LessonMerged, Provenance
from seasoned.domain.reviewing import retire
from seasoned.domain.standing import about, replace_lesson
from seasoned.domain.verdicts import RegradeDecision

Action = Literal["keep", "merge", "retire", "replace"]
_ONLY_BY_REPEATED = "only a repeated lesson replaces one that is repeated"


@dataclass(frozen=True, slots=True)
class Regrading:
    """What to do with one lesson, which was at `revision` when the model saw it."""

    lesson_id: str
    revision: int
    action: Action
    reason: str
    into: str | None = None

    def kept(self, reason: str) -> "Regrading":
        return replace(self, action="keep", into=None, reason=reason)


def read_regrade(shown: Sequence[Lesson], decisions: Sequence[RegradeDecision]) -> list[Regrading]:
    """One regrading for each lesson shown. A lesson with no sound answer is kept."""
    answers: dict[int, RegradeDecision] = {}
    for decision in decisions:
        first = answers.setdefault(decision.lesson, decision)
        if (first.action, first.into) != (decision.action, decision.into):
            reason = "the model gave conflicting answers"
            answers[decision.lesson] = RegradeDecision(lesson=0, action="keep", reason=reason)
    answers = {number: one for number, one in answers.items() if 1 <= number <= len(shown)}

    regradings = []
    for number, lesson in enumerate(shown, 1):
        answer = answers.get(number) or RegradeDecision(
            lesson=number, action="keep", reason="the model gave no answer for it"
        )
        regrading = Regrading(lesson.id, lesson.revision, answer.action, answer.reason)
        if answer.action in ("merge", "replace"):
            survivor = shown[_survivor(number, answers, len(shown)) - 1]
            if survivor is lesson or survivor.source != lesson.source:
                regrading = regrading.kept("there is no other lesson that stays in its place")
            elif answer.action == "replace" and survivor.last_seen < lesson.last_seen:
                regrading = regrading.kept("only a newer lesson replaces another")
            elif answer.action == "replace" and not {*lesson.kinds} <= {*survivor.kinds}:
                regrading = regrading.kept("only a lesson of the same kind replaces another")
            elif answer.action == "replace" and not _may_replace(survivor, lesson):
                regrading = regrading.kept(_ONLY_BY_REPEATED)
            else:
                regrading = replace(regrading, into=survivor.id)
        regradings.append(regrading)
    return regradings


def _survivor(number: int, answers: Mapping[int, RegradeDecision], shown: int) -> int:
    """Follow a chain of merges to a lesson that stays. In a cycle, the first shown stays."""
    path = [number]
    while (answer := answers.get(path[-1])) and (
        answer.action == "merge" or (answer.action == "replace" and len(path) == 1)
    ):
        if answer.into in path:
            return min(path[path.index(answer.into) :])
        target = answers.get(answer.into or 0)
        if not (answer.into and 1 <= answer.into <= shown) or (
            target and target.action == "retire"
        ):
            break
        path.append(answer.into)
    return path[-1]


def _may_replace(newer: Lesson, older: Lesson) -> bool:
    return older.review != "repeated" or newer.review == "repeated"


def regrade(
    experience: Experience, regradings: Sequence[Regrading], by: Provenance
) -> list[Regrading]:
    """Carry out the regradings whose lessons have not changed, and say what was done."""
    named = {id for one in regradings if one.action != "keep" for id in (one.lesson_id, one.into)}
    unchanged = {
        one.lesson_id: lesson
        for one in regradings
        if one.lesson_id in named
        and (lesson := experience.get_lesson(one.lesson_id))
        and lesson.revision == one.revision
        and lesson.live
        and not lesson.settled
    }
    done = {}
    # Merges come first, so that a replacement covers what was merged into its lesson.
    for one in sorted(regradings, key=lambda one: one.action != "merge"):
        refused = one.action != "keep" and _carry_out(experience, one, unchanged, by)
        done[one.lesson_id] = one.kept(refused) if refused else one
    return [done[one.lesson_id] for one in regradings]


def _carry_out(
    experience: Experience, one: Regrading, unchanged: Mapping[str, Lesson], by: Provenance
) -> str | None:
    """Returns why the lesson is kept after all, if it is."""
    lesson, into = unchanged.get(one.lesson_id), unchanged.get(one.into or one.lesson_id)
    if not (lesson and into):
        return "it changed while it was being regraded"
    if one.action == "retire":
        retire(experience, lesson, by, one.reason)
    elif one.action == "replace":
        if into.replaced_by == lesson.id:
            return "two lessons cannot replace each other"
        if not _may_replace(into, lesson):
            return _ONLY_BY_REPEATED
        replace_lesson(experience, lesson, into, by, one.reason)
    elif _is_barred(experience, into, lesson.kinds):
        return "the words that would stay are retired for its kind"
    else:
        write(experience, LessonMerged(**about(lesson, by), successor=into.id, note=one.reason))
    return None


def _is_barred(experience: Experience, lesson: Lesson, kinds: Sequence[str]) -> bool:
    keys = [words_key(lesson.source, k, words) for k in kinds for words in lesson.known_wordings()]
    return any(one.barred for key in keys for one in experience.find(key))
