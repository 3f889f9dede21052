"""An old record as today's entries, under which each lesson stands as it stood.

An old entry held a verdict, and reading it decided its effect. So the translation decides as the
old release did, and applies each entry that it writes to see where today's rules would differ.
"""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace

from seasoned.domain import record
from seasoned.domain.effects import apply
from seasoned.domain.experience import Experience
from seasoned.domain.fields import Outcome
from seasoned.domain.lesson import Lesson, words_key
from seasoned.domain.privacy import without_note, without_text
from seasoned.domain.rebuilding import derive, twin
from seasoned.domain.record import Entry, EventOrder, LessonTaught, Provenance
from seasoned.domain.standing import about, successors
from seasoned.domain.words import digest, wording
from seasoned.store.upgrade.old_episodes import OldEpisodes
from seasoned.store.upgrade.old_record import (
    Filing,
    OldEntry,
    Ruling,
    derived_id,
    old_wording,
    withdrawn_places,
)

_VERDICT: tuple[record.Part, ...] = ("work", "teaching")
_OVERWRITTEN = "overwritten by a newer lesson when a kind held only one"

Origins = Mapping[str, tuple[str | None, str | None]]
"""By an event's key, its ticket and its topic."""


def translate(
    entries: Sequence[OldEntry],
    words: Mapping[str, str | None],
    origins: Origins | None = None,
    forgotten: Container[str] = (),
) -> list[Entry]:
    """`words` are those that each lesson had at the end. `forgotten` are keys of events."""
    return _Translation(entries, words, origins or {}, forgotten).run()


@dataclass(slots=True)
class _OldLesson:
    """What the old release knew of a lesson's words."""

    opener: LessonTaught  # with no words, and counting no work
    text: str | None = None
    order: EventOrder | None = None  # of the newest work that put it in words
    outcome: Outcome = "worked"  # of that work: a decision's is its yes or no
    wordings: list[str] = field(default_factory=list)
    demoted: str | None = None  # its wording when it was last demoted
    teachings: list[int] = field(default_factory=list)  # the places of those of its present advice

    def knows(self, *wordings: str | None) -> bool:
        known = {*self.wordings, old_wording(self.text)} if self.text else set()
        return not known.isdisjoint(wordings)

    def add_wordings(self, *wordings: str) -> None:
        known = list(dict.fromkeys([*self.wordings, *wordings]))
        self.wordings = known[:1] + known[1:][-7:]


class _Translation:
    def __init__(
        self,
        entries: Sequence[OldEntry],
        words: Mapping[str, str | None],
        origins: Origins,
        forgotten: Container[str],
    ) -> None:
        self._entries, self._words = entries, words
        self._origins, self._forgotten = origins, forgotten
        self._void = withdrawn_places(entries)
        self._episodes = OldEpisodes(entries, self._void)
        filings = [one for one in entries if isinstance(one, Filing)]
        self._filings = {one.event: one for one in filings}
        self._teachers = {one.lesson: one.event for one in filings if one.event not in forgotten}
        merges = (one for one in entries if isinstance(one, Ruling) and one.what == "merged")
        self._merging = {id for one in merges for id in (one.target, one.successor_id)}

        self._new, self._out = Experience(), list[Entry]()
        self._old: dict[str, _OldLesson] = {}
        self._first_votes: dict[str, str] = {}
        self._overwritten: list[LessonTaught] = []
        self._overwritten_places: set[int] = set()

    def run(self) -> list[Entry]:
        for place, entry in enumerate(self._entries):
            if isinstance(entry, Filing):
                self._file(entry, withdrawn=place in self._void)
            else:
                self._rule(entry, withdrawn=place in self._void)
            if place in self._episodes.archivings:
                by = Provenance(entry.at, "system")
                self._write(record.KindArchived(by=by, episode=self._episodes.id_for(entry)))
        self._out += self._episodes.aliases(self._new)
        return _as_they_stand(self._with_overwritten())

    def _write(self, entry: Entry, *, withdrawn: bool = False) -> None:
        self._out.append(without_text(entry) if entry.by.event in self._forgotten else entry)
        apply(self._new, self._out[-1], withdrawn=withdrawn)

    def _file(self, filing: Filing, *, withdrawn: bool) -> None:
        episode = self._episodes.id_for(filing)
        work = filing.graded(episode, *self._origins.get(filing.event, (None, None)))
        self._write(work, withdrawn=withdrawn)
        if not (work.episode and filing.target):
            return
        lesson = self._new.lesson(filing.target)
        id = lesson.id if lesson else filing.target
        blank = LessonTaught(
            by=replace(work.by, part="teaching"),
            episode=episode,
            lesson_id=id,
            order=filing.stamp,
            source=filing.source,
            kind=filing.kind,
            basis=filing.basis,
            outcome=filing.outcome,
        )
        old = self._old.setdefault(id, _OldLesson(blank))
        taught = replace(blank, text=filing.lesson, case=filing.case, voter=filing.piece)
        if not withdrawn:
            self._teach(filing, taught, old, lesson)
            return
        if not lesson and filing.lesson and filing.lesson != self._words.get(id):
            # A replay gave this id other words, and the first entry must not give it these.
            self._write(blank, withdrawn=True)
            taught = replace(taught, lesson_id=derived_id(id, "withdrawn", wording(filing.lesson)))
        self._write(taught, withdrawn=True)

    def _teach(
        self, filing: Filing, taught: LessonTaught, old: _OldLesson, lesson: Lesson | None
    ) -> None:
        id, text, settled = taught.lesson_id, filing.lesson, bool(lesson and lesson.settled)
        own = old_wording(text) if text else None
        overwrites = filing.source != "work" or filing.lesson_id is None
        agrees = old.knows(filing.meaning, own) or bool(old.text and not overwrites)
        if own and filing.stamp >= (old.order or filing.stamp) and (agrees or not settled):
            if not agrees:
                taught = replace(taught, restarts=bool(old.text))
                self._overwrite(old)
                old.text, old.wordings = text, [filing.meaning or own]
            elif text == self._words.get(id) and not settled:
                old.text = text
            agrees, old.order, old.outcome = True, filing.stamp, filing.outcome
        if not agrees:
            if text and filing.source == "work":
                self._overwritten.append(taught)
            if lesson and lesson.archived and filing.lesson_id is None:
                self._write(record.LessonRestored(**about(lesson, taught.by)))
            return
        old.add_wordings(*filter(None, [own]))
        if id in self._merging and self._first_votes.setdefault(filing.piece, id) != id:
            # A piece of work that taught two lessons counted twice after their merge.
            taught = replace(taught, voter=digest(filing.piece, id))
        if lesson:
            rewords = bool(text and text == old.text and lesson.text not in (None, text))
            taught = replace(taught, rewords=rewords and not taught.restarts)
            if lesson.replaced_at and not text:  # Only words taught a replaced lesson again.
                taught = replace(taught, order=min(taught.order, lesson.replaced_at))
            demoted = lesson.demoted_at
            if demoted and not (filing.first_at and old.knows(old.demoted)):
                taught = replace(taught, by=replace(taught.by, at=max(taught.by.at, demoted)))
        old.teachings.append(len(self._out))
        self._write(taught)
        self._pin_words(old, taught.by)

    def _overwrite(self, old: _OldLesson) -> None:
        if old.opener.source == "work":
            taught = (self._out[place] for place in old.teachings)
            self._overwritten += [one for one in taught if isinstance(one, LessonTaught)]
            if old.opener.lesson_id not in self._merging:  # A merge needs the lesson to be open.
                self._overwritten_places.update(old.teachings)
        old.teachings = []

    def _pin_words(self, old: _OldLesson, by: Provenance) -> None:
        """Give the lesson the words that it had, if its teachings leave it with others.

        The entry names the event that they came from, so that a forget reaches them. It is no part
        of that event's verdict, so no replay withdraws it.
        """
        lesson = self._new.lessons.get(old.opener.lesson_id)
        teacher = self._teachers.get(old.text) if old.text else None
        if lesson:
            answer = lesson.source != "decision" or lesson.outcome == old.outcome or not old.text
            fits = answer and (lesson.settled or lesson.text == old.text)
            if fits or (old.text and not teacher):
                return
        pin = replace(
            old.opener,
            by=Provenance(by.at, "system", event=teacher),
            order=(lesson and lesson.order) or old.opener.order,
            outcome=old.outcome,
            text=old.text if teacher else None,
            proposed=bool(lesson and lesson.replaced_by),  # so that it stays replaced
            rewords=True,
            restarts=not old.text,
        )
        old.teachings.append(len(self._out))
        self._write(pin)

    def _rule(self, ruling: Ruling, *, withdrawn: bool) -> None:
        part: record.Part = "teaching" if ruling.what == "replaced" else "blame"
        topic = self._origins.get(ruling.event or "", (None, None))[1]
        by = Provenance(ruling.at, ruling.role, ruling.by)
        if ruling.what == "superseded" and ruling.event:
            episode, parts = self._episodes.id_for(ruling), _VERDICT
            self._write(record.Withdrawn(by=by, episode=episode, event=ruling.event, parts=parts))
            return
        if ruling.event:
            by = replace(by, event=ruling.event, part=part, topic=topic)
        old, lesson = self._old.get(ruling.target), self._new.lessons.get(ruling.target)
        if old is None or ruling.what == "pardoned" or (lesson and lesson.merged_into):
            return
        archived = bool(lesson and lesson.archived), bool(lesson and lesson.with_kind)
        if ruling.what == "merged":
            self._merge(ruling, old, by)
            return
        settles = ruling.what in ("confirmed", "retired") and not withdrawn
        if settles and not (lesson and lesson.settled):
            if not ruling.lesson:
                self._overwrite(old)
            old.text, old.wordings = ruling.lesson, list(ruling.wordings)
            self._pin_words(old, by)
        if lesson := self._new.lessons.get(ruling.target):
            if ruling.what == "demoted" and not withdrawn:
                old.demoted = old_wording(ruling.lesson or "")
            if entry := self._entry_for(ruling, lesson, by, withdrawn):
                self._write(entry, withdrawn=withdrawn)
            if settles and archived[0] and not lesson.archived:  # A review left it archived.
                named = about(lesson, Provenance(by.at, "system"))
                self._write(record.LessonArchived(**named, with_kind=archived[1]))

    def _entry_for(
        self, ruling: Ruling, lesson: Lesson, by: Provenance, withdrawn: bool
    ) -> Entry | None:
        # The note of a blame quoted what the run taught, and outlived an order to forget.
        named, note = about(lesson, by), None if ruling.event else ruling.note
        match ruling.what:
            case "confirmed":
                return record.LessonConfirmed(**named, note=note)
            case "retired" if ruling.role != "judge":
                return record.LessonRetired(**named, note=note)
            case "retired" | "demoted" | "contradicted" | "blamed":
                effect = None if withdrawn or ruling.what == "blamed" else ruling.what
                voter = run.piece if (run := self._filings.get(ruling.event or "")) else None
                return record.LessonBlamed(**named, note=note, effect=effect, voter=voter)
            case "replaced" if ruling.stamp and ruling.successor and not lesson.settled:
                return record.LessonReplaced(
                    **named, note=note, successor=ruling.successor, order=ruling.stamp
                )
            case "archived":
                with_kind = bool(ruling.archived_with) or ruling.lesson_id is None
                return record.LessonArchived(**named, note=note, with_kind=with_kind)
            case "restored":
                return record.LessonRestored(**named)
        return None

    def _merge(self, ruling: Ruling, old: _OldLesson, by: Provenance) -> None:
        survivor = self._new.lesson(ruling.successor_id)
        kept = self._old.get(survivor.id if survivor else ruling.successor_id)
        if kept is None or kept is old:
            return
        for one in (old, kept):
            if one.opener.lesson_id not in self._new.lessons:
                self._pin_words(one, by)
        lesson, into = (self._new.lessons[one.opener.lesson_id] for one in (old, kept))
        if lesson.settled:
            return
        if old.text and kept.text and not ruling.same_meaning:  # Its advice was overwritten.
            self._write(record.LessonArchived(**about(lesson, by), note=_OVERWRITTEN))
            return
        if old.text and not (kept.text or into.settled):
            kept.text, kept.order, kept.outcome = old.text, old.order, old.outcome
        kept.add_wordings(*old.wordings)
        replaced = into.replaced_by, into.replaced_at
        self._write(record.LessonMerged(**about(lesson, by), successor=into.id, note=ruling.note))
        if kept.text:
            self._pin_words(kept, by)
        if replaced[0] and replaced[1] and not into.replaced_by:
            named = about(into, by)
            self._write(record.LessonReplaced(**named, successor=replaced[0], order=replaced[1]))

    def _with_overwritten(self) -> list[Entry]:
        """Advice that format 1 overwrote moves to archived lessons, unless a lesson has it."""
        groups: defaultdict[tuple[str, str], list[LessonTaught]] = defaultdict(list)
        for one in self._overwritten:
            if one.voter and one.by.event and one.by.event not in self._forgotten:
                groups[one.kind, self._filings[one.by.event].meaning or ""].append(one)
        for (kind, meaning), group in list(groups.items()):
            keys = [words_key("work", kind, wording(one.text)) for one in group if one.text]
            if not (keys and all(one.empty for key in keys for one in self._new.find(key))):
                del groups[kind, meaning]
        moved = {one.by.event for group in groups.values() for one in group}
        entries = [
            one
            for place, one in enumerate(self._out)
            if not (place in self._overwritten_places and one.by.event in moved)
        ]
        for (kind, meaning), group in groups.items():
            first = group[0]
            id = derived_id(first.lesson_id, "overwritten", kind, meaning)
            entries += [replace(one, lesson_id=id, rewords=False, restarts=False) for one in group]
            by = Provenance(first.by.at, "system")
            entries.append(
                record.LessonArchived(by=by, episode=first.episode, lesson_id=id, note=_OVERWRITTEN)
            )
        return entries


def _as_they_stand(entries: list[Entry]) -> list[Entry]:
    """Marks the entries of lessons that a rebuild would otherwise merge, reinstate or restore."""
    experience = derive(entries)
    lessons = experience.lessons
    last = {(one.what, getattr(one, "lesson_id", "")): one for one in entries}

    def marked(entry: Entry) -> Entry:
        if (lesson := lessons.get(getattr(entry, "lesson_id", ""))) is None:
            return entry
        is_last = last[entry.what, lesson.id] is entry
        match entry:
            case LessonTaught() if twin(experience, lesson):
                entry = replace(entry, apart=True)
            case record.LessonReplaced() if is_last and lesson.replaced_by:
                ended = all(one and one.ended for one in successors(experience, lesson))
                entry = replace(entry, lasting=ended)
            case record.LessonArchived() if is_last and lesson.with_kind:
                entry = replace(entry, with_kind=experience.kinds[lesson.episode].archived)
        return without_note(entry, lesson) if lesson.empty else entry

    return list(map(marked, entries))
