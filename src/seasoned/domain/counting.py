"""How graded work is counted: once on its kind, and once on each lesson that it was given."""

from collections.abc import Iterable
from dataclasses import replace

from seasoned.domain.experience import Experience
from seasoned.domain.fields import Outcome
from seasoned.domain.kind import Kind, Vote, WorkItem, count, precedence, week_of, with_cases
from seasoned.domain.lesson import Lesson
from seasoned.domain.record import WorkGraded
from seasoned.domain.words import digest


def item_without_kind(work: WorkGraded) -> str:
    """The piece of work that the event is counted as if it has no ticket or no kind."""
    return digest(work.by.event or "", work.source)


def count_work(experience: Experience, work: WorkGraded, kind: Kind | None) -> None:
    item = experience.edit_item(work.item)
    _tally(experience, item, -1)
    if kind:
        _take_over(experience, work, item)
    if decides := item.decided is None or precedence(work) >= item.decided:
        item.outcome, item.done, item.decided = work.outcome, work.done, precedence(work)
    if kind and (decides or not item.episode):
        item.episode, item.kind = kind.id, work.kind
    if work.by.version and (not item.version or (decides and work.type != "feedback")):
        item.version = work.by.version
    if kind:
        _describe(kind, work, item, decides)
    _tally(experience, item, 1)

    outcome = item.outcome if item.outcome and item.has_feedback else work.outcome
    final = decides and work.type in ("ticket-closed", "feedback")
    for name, listed in ("given", work.given or ()), ("followed", work.followed):
        counted: dict[str, Outcome] = getattr(item, name)
        ids = {one.id for id in listed if (one := experience.lesson(id))}
        ids = ids | counted.keys() if final else ids if decides else ids - counted.keys()
        _count_runs(experience, item, name, ids, outcome)
        experience.link(work.item, ids)
    if kind and work.case and work.outcome == "worked":  # Recall finds a lesson by its cases.
        for followed in filter(None, map(experience.lesson, work.followed)):
            experience.edit(followed).cases = with_cases(followed.cases, work.case)
    if item.outcome != "worked":
        for id, vote in item.votes.items():
            if vote.agreed == "followed" and (lesson := experience.lesson(id)):
                experience.edit(lesson).withdraw_agreement(vote)


def _describe(kind: Kind, work: WorkGraded, item: WorkItem, decides: bool) -> None:
    """Give the kind the work's time, case, outcome and steps."""
    kind.see(work.done.time)
    if work.case:
        kind.cases = with_cases(kind.cases, work.case)
    of = work.done, work.item
    if item.outcome and (decides or item.has_feedback):
        kind.offer_outcome(item.outcome, of)
    final = decides and work.type in ("ticket-closed", "feedback")
    if final and kind.steps_of and kind.steps_of[1] == work.item and work.outcome != "worked":
        kind.steps_worked = False
    kind.offer_steps(work.steps, work.outcome == item.outcome == "worked", of)


def _tally(experience: Experience, item: WorkItem, change: int) -> None:
    if item.outcome and item.done and (kind := experience.kind(item.episode)):
        count(experience.edit(kind).outcomes, item.outcome, change)
        if kind.source != "refusal":  # That is another's word, and no work of this agent's.
            week = week_of(item.done.time)
            experience.weekly[week, item.kind, item.version, item.outcome] += change


def _take_over(experience: Experience, work: WorkGraded, item: WorkItem) -> None:
    """When a run is resent with a kind, move its counts and feedback from the item without one."""
    key = item_without_kind(work)
    earlier = experience.get_item(key) if key != work.item and not work.about else None
    if earlier is None or earlier.episode:
        return
    experience.edit_item(key)
    for name in ("given", "followed"):
        _count_runs(experience, earlier, name, list(getattr(earlier, name)), None)
    if earlier.has_feedback and not item.has_feedback:
        item.outcome, item.done, item.decided = earlier.outcome, earlier.done, earlier.decided


def _count_runs(
    experience: Experience, item: WorkItem, name: str, ids: Iterable[str], outcome: Outcome | None
) -> None:
    """Move the item to this outcome in each lesson's `given` or `followed`. None takes it out."""
    counted: dict[str, Outcome] = getattr(item, name)
    for id in sorted(ids):
        if counted.get(id) != outcome and (lesson := experience.lesson(id)):
            counts = getattr(experience.edit(lesson), name)
            if earlier := counted.pop(id, None):
                count(counts, earlier, -1)
            if outcome:
                count(counts, outcome, 1)
                counted[id] = outcome


def vote_of(experience: Experience, voter: str, lesson: Lesson) -> Vote:
    experience.link(voter, [lesson.id])
    return experience.edit_item(voter).votes.setdefault(lesson.id, Vote(lesson.restarts))


def move_counts(experience: Experience, merged: Lesson, into: Lesson) -> None:
    """After their counts were added up, count each piece of work that both had once."""
    for key in experience.items_of(merged):
        item = experience.edit_item(key)
        experience.link(key, [into.id])
        for counted, counts in (item.given, into.given), (item.followed, into.followed):
            if outcome := counted.pop(merged.id, None):
                if into.id in counted:
                    count(counts, outcome, -1)
                counted.setdefault(into.id, outcome)
        vote = item.votes.pop(merged.id, None)
        if not (vote and vote.restarts == merged.restarts):
            continue
        epoch = into.epoch if vote.epoch == merged.epoch else -1
        vote = replace(vote, restarts=into.restarts, epoch=epoch)
        if (own := item.votes.get(into.id)) and own.restarts == into.restarts:
            into.seen -= own.seen and vote.seen
            vote.seen |= own.seen
            if own.agreed and own.epoch == into.epoch:
                into.withdraw_agreement(vote)
                vote.agreed, vote.epoch = own.agreed, own.epoch
        item.votes[into.id] = vote
