"""What was waiting at the upgrade: deferred events, and the verdicts of saved plans."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from seasoned.domain.fields import Source
from seasoned.domain.learning import Blame, Learning, Teaching, new_id
from seasoned.domain.lesson import LessonRef
from seasoned.domain.record import Entry, EventOrder, LessonTaught
from seasoned.domain.standing import referred_to
from seasoned.domain.withdrawal import Replay
from seasoned.domain.words import wording
from seasoned.store.upgrade.old_record import Filing, Pointer, first_lesson_id, old_wording

Json = dict[str, Any]


def deferred_event(old: Json) -> Json:
    masked, row = old.pop("case"), old.pop("fate")
    masked["order"] = masked.pop("stamp")
    if masked["event"].get("recalled") == []:  # It meant that they were not known.
        del masked["event"]["recalled"]
    return old | {"masked": masked, "row": row | {"subject": masked.get("subject")}}


@dataclass(frozen=True, slots=True)
class OldBlame:
    lessons: tuple[Pointer, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class OldItem:
    fate: Json
    agent: str
    source: Source
    filing: Filing | None = None
    blame: OldBlame | None = None
    teaches: bool = True
    kept: str | None = None


def plan_items(
    items: Sequence[OldItem], record: Sequence[Entry], *, undo_blame: bool
) -> Iterator[Json]:
    """One agent's items of a plan, in filing order.

    The plan is tried out on the converted record, as a blame names the standing that it met.
    """
    replay = Replay(record, undo_blame=undo_blame)
    filed = {one.fate["key"] for one in items if one.teaches and not one.kept}
    replay.withdraw(filed, datetime.now(UTC))
    texts = [one.text for one in record if isinstance(one, LessonTaught)]
    texts += [one.filing.lesson for one in items if one.filing]
    wordings = {old_wording(text): wording(text) for text in texts if text}

    def ref(pointer: Pointer) -> LessonRef:
        id = pointer.lesson or (first_lesson_id(pointer.episode) if pointer.episode else "")
        named = LessonRef(id, pointer.source, pointer.kind, wordings.get(pointer.meaning, ""))
        lesson = referred_to(replay.experience, named)
        return replace(lesson.ref(pointer.kind), wording=named.wording) if lesson else named

    for item in _in_filing_order(items):
        row, learning = item.fate, None
        if filing := item.filing:
            row = row | {"subject": next(iter(filing.subjects), None)}
            same = filing.same_as
            changed = [same] if same and same.meaning != filing.meaning else []
            teaching = Teaching(
                text=filing.lesson,
                basis=filing.basis,
                same_as=ref(same) if same else None,
                replaces=tuple(map(ref, filing.replaces or changed)),
                decisive=filing.basis == "staff" or not filing.model,
            )
            blamed = item.blame.lessons if item.blame else ()
            learning = Learning(
                work=filing.graded(new_id(), row.get("ticket"), row.get("topic")),
                voter=filing.piece,
                teachings=(teaching,) if filing.lesson or same else (),
                blames=tuple(Blame(ref(one), counts=one.epoch != -1) for one in blamed),
            )
            if row["key"] in filed:
                replay.file(learning)
        told = {"agent": item.agent, "source": item.source, "teaches": item.teaches}
        yield told | {"row": row, "learning": learning, "kept": item.kept}


def _in_filing_order(items: Sequence[OldItem]) -> list[OldItem]:
    """By event time, but a decision that came late follows the newer one that it points at."""
    filings = sorted((one.filing for one in items if one.filing), key=lambda one: one.stamp)
    first = {(one.kind, one.meaning): one for one in reversed(filings) if one.source == "decision"}

    def turn(filing: Filing | None, depth: int = 0) -> tuple[EventOrder, ...]:
        if filing is None:
            return ()
        same = filing.same_as if filing.source == "decision" and depth < 50 else None
        awaited = first.get((same.kind, same.meaning)) if same and same.epoch is None else None
        before = turn(awaited, depth + 1) if awaited is not filing else ()
        return max((filing.stamp,), (*before, filing.stamp))

    return sorted(items, key=lambda one: turn(one.filing))
