"""One agent's experience, fed as the pipeline feeds it, with no database and no model."""

from datetime import UTC, datetime, timedelta
from itertools import count

from seasoned.domain import privacy, regrading, reviewing, views, withdrawal
from seasoned.domain.admission import Admitted
from seasoned.domain.events import Feedback, Remember, Reply, Work
from seasoned.domain.experience import Experience
from seasoned.domain.filing import file
from seasoned.domain.rebuilding import derive, lacking, mend
from seasoned.domain.record import EventOrder, Provenance, WorkGraded
from seasoned.domain.teaching import Citation, Cited, EarlierWork, MaskedEvent, teach
from seasoned.domain.verdicts import RegradeDecision, ReplyVerdict, VerdictLesson, WorkVerdict
from seasoned.domain.words import digest
from tests.support.derived import comparable

A = "Refund opened boxes."
B = "Never refund opened boxes."
C = "Ask for a photo first."

_numbers = count(1)


def minute(number):
    return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=number)


def now():
    """Later with every call, and after any small `minute`."""
    return minute(10_000 + next(_numbers))


def masked(event=None, kind="refund", ticket=None, time=None, subject=None, token=None, **fields):
    number = next(_numbers)
    event = event or Work(id="masked", agent="clerk", output="Done.", **fields)
    order = EventOrder(now() if time is None else minute(time), number)
    ticket, subject = (name and digest(name) for name in (ticket, subject))
    return MaskedEvent(digest(str(number)), ticket, order, kind, event, None, subject, token)


def reply(kind="refund", time=None, question="May I?", **more):
    return masked(
        Reply(id="masked", agent="boss", question=question, reply="…"), kind, time=time, **more
    )


def cite(one, kind=None, recalled=False):
    """A lesson as the judge is shown it now."""
    return one if isinstance(one, Cited) else Cited.of(one, kind, recalled=recalled)


def taught(of, verdict=None, cited=(), cases="excerpt", **citation):
    admitted = Admitted(verdict and "judge", asker_learns=True)
    return teach(of, Citation(cited, **citation), verdict, admitted, cases, now())


def judged(
    of,
    text=None,
    outcome="worked",
    same_as=None,
    blames=(),
    replaces=(),
    follows=(),
    basis="observed",
    more=(),
    cause=None,
    **citation,
):
    """The lessons that the verdict names are shown as they stand now, unless cited earlier."""
    work = citation.get("work")
    given = (work.graded.given if work else getattr(of.event, "recalled", None)) or ()
    cited = []

    def numbers(lessons):
        cited.extend(cite(one, of.kind, getattr(one, "id", None) in given) for one in lessons)
        return list(range(len(cited) - len(lessons) + 1, len(cited) + 1))

    same = numbers([same_as])[0] if same_as else None
    first = VerdictLesson(text=text or "", basis=basis, same_as=same, replaces=numbers(replaces))
    lessons = [first] * bool(text or same) + [VerdictLesson(text=one) for one in more]
    told = {"blamed": numbers(blames), "followed": numbers(follows), "cause": cause}
    return taught(of, WorkVerdict(outcome=outcome, lessons=lessons, **told), cited, **citation)


def read(of, decision, meaning="go_ahead", reason=None, same_as=None, kind=None, terms=None):
    told = {"meaning": meaning, "kind": kind, "decision": decision, "reason": reason}
    verdict = ReplyVerdict(**told, same_as=same_as and 1, terms=terms)
    return taught(of, verdict, [cite(same_as, of.kind)] if same_as else [])


def person():
    return Provenance(now(), "person", "reviewer")


_OF_THE_VERDICT = "same_as", "blames", "replaces", "follows", "basis", "more", "cause"


class Desk:
    """After a rebuild, the kinds and lessons held from before are stale: `desk[one]` is not."""

    def __init__(self):
        self.experience = Experience()

    @property
    def record(self):
        return self.experience.written

    @property
    def episodes(self):
        """Those that a list shows."""
        shown = views.episodes(self.experience)
        return [views.episode_view(*one, "clerk") for one in shown if one[0].outcomes]

    @property
    def episode(self):
        (only,) = self.episodes
        return only

    @property
    def listed(self):
        return [
            one for one in self.experience.lessons.values() if not (one.merged_into or one.empty)
        ]

    @property
    def lessons(self):
        """Those that a list shows, by their words. Of two with the same, the newer."""
        return {one.text: one for one in self.listed}

    @property
    def live(self):
        return {one.text for one in self.listed if one.live}

    def __getitem__(self, one):
        return self.experience.lessons.get(one.id) or self.experience.kinds[one.id]

    def check(self):
        fresh, own = derive(self.record), self.experience
        assert comparable(fresh.kinds, self.record) == comparable(own.kinds, self.record)
        assert comparable(fresh.lessons, self.record) == comparable(own.lessons, self.record)
        assert (fresh.items, +fresh.weekly) == (own.items, +own.weekly)

    def file(self, learning):
        """Returns the first lesson that it taught, if any."""
        start = len(self.record)
        file(self.experience, learning)
        ids = [one.lesson_id for one in self.record[start:] if one.what == "taught"]
        return self.experience.lessons[ids[0]] if ids else None

    def take(self, taught):
        return self.file(taught.own) if taught.own else None

    def work(self, text=None, outcome="worked", **fields):
        told = {name: fields.pop(name) for name in _OF_THE_VERDICT if name in fields}
        return self.take(judged(masked(**fields), text, outcome, **told))

    def repeated(self, text, **event):
        return [self.work(text, **event) for _ in range(3)][-1]

    def confirmed(self, text, **event):
        return self.review(self.work(text, **event), "confirm")

    def remember(self, text, replaces=None, proposed=False, **event):
        told = {"lesson": text, "replaces": replaces and replaces.id, "proposed": proposed}
        memory = Remember(id="masked", agent="clerk", kind="refund", outcome="worked", **told)
        return self.take(taught(masked(memory, **event)))

    def earlier(self, of):
        """What was kept of an event's work."""
        graded = (one for one in reversed(self.record) if isinstance(one, WorkGraded))
        return EarlierWork(next(one for one in graded if one.by.event == of.key))

    def feedback(self, on, text=None, *, judge=True, score="bad", correction=None, **told):
        said = {"score": score, "comment": told.pop("comment", "Bad."), "correction": correction}
        of = masked(Feedback(id="masked", agent="clerk", run="masked", **said), None)
        outcome = "failed" if score == "bad" else "worked"
        work = self.earlier(on)
        return self.take(
            judged(of, text, outcome, work=work, **told) if judge else taught(of, work=work)
        )

    def decide(self, decision, *, kind="refund", time=None, **verdict):
        return self.take(read(reply(kind, time), decision, **verdict))

    def review(self, lesson, action, **options):
        reviewing.review(self.experience, lesson, action, person(), **options)
        return lesson

    def teach(self, text, kind="refund", **options):
        return reviewing.teach(
            self.experience, text, kind, person(), reviewing.new_ids(), **options
        )

    def regrading(self, shown, *answers):
        """Each answer is (lesson, action) or (lesson, "merge", into)."""
        decisions = [
            RegradeDecision(lesson=number, action=action, into=next(iter(into), None))
            for number, action, *into in answers
        ]
        return regrading.read_regrade(shown, decisions)

    def regrade(self, shown, *answers):
        return self.carry_out(self.regrading(shown, *answers))

    def carry_out(self, regradings):
        by = Provenance(now(), "regrade", "boss")
        return [one.action for one in regrading.regrade(self.experience, regradings, by)]

    def rebuild(self, change=derive, edit=list):
        entries = edit(self.record)
        self.experience = mend(change(entries), now())
        self.experience.written[:0] = entries

    def replay(self, *verdicts, undo_blame=False):
        """Each is a masked event with what it teaches now."""

        def change(entries):
            replay = withdrawal.Replay(entries, undo_blame=undo_blame)
            replay.withdraw([of.key for of, _ in verdicts], now())
            replay.file_all(one.own for _, one in verdicts if one.own)
            return replay.experience

        self.rebuild(change)

    def undo(self, chosen):
        self.rebuild(lambda entries: withdrawal.undo(entries, chosen, person()))

    def join(self, other):
        """An import of another desk's record, or a rename to this one's name."""
        self.rebuild(lambda entries: derive(entries, lacking(entries, other.record)))

    def forget(self, subject):
        """Returns the keys that the order covers."""
        work = [one for one in self.record if isinstance(one, WorkGraded)]
        keys = privacy.related_keys(work, [digest(subject)])
        theirs = [one for one in self.record if one.by.event in keys]
        self.record[:] = privacy.forgotten_record(self.record, keys)
        privacy.forget(self.experience, theirs, derive(self.record), Provenance(now(), "system"))
        return keys
