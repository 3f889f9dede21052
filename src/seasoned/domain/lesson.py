"""A lesson: one piece of advice, with its own words, standing, counts and cases."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, get_args

from seasoned.domain.conflicts import patterns
from seasoned.domain.fields import Basis, Held, Outcome, Review, Source
from seasoned.domain.kind import MAX_CASES, Counts, Vote, count, with_cases
from seasoned.domain.record import EventOrder, LessonTaught, Role
from seasoned.domain.words import wording

AGREEMENTS_TO_REPEAT = 3
MAX_TOOLS = 16
_MAX_WORDINGS = 8
_REVIEWS: tuple[Review, ...] = get_args(Review)


@dataclass(frozen=True, slots=True)
class LessonRef:
    """The lesson that a number in a verdict meant, as it stood when the judge saw it."""

    id: str
    source: Source = "work"
    kind: str = ""
    wording: str = ""  # finds it where a replay's plan gave it an id that it did not get
    review: Review = "unconfirmed"
    epoch: int = 0


@dataclass(slots=True, kw_only=True)
class Lesson:
    id: str
    source: Source
    kinds: list[str]  # its own, then the others that it serves
    episode: str  # of its own kind
    first_seen: datetime
    last_seen: datetime

    text: str | None = None
    taught: bool = False  # by someone who is still known, in a verdict that stands
    reworded: bool = False
    wordings: list[str] = field(default_factory=list)  # of those who taught it in other words
    order: EventOrder | None = None  # of the newest teaching
    outcome: Outcome = "worked"  # of that teaching: a decision's is its yes or no
    basis: Basis = "observed"
    tools: tuple[str, ...] = ()
    always: bool = False
    cases: list[str] = field(default_factory=list)
    seen: int = 0
    given: Counts = field(default_factory=dict)
    followed: Counts = field(default_factory=dict)
    given_when_confirmed: Counts = field(default_factory=dict)

    agreements: int = 0
    settled: Literal["confirmed", "retired"] | None = None
    reviewed: bool = False  # by a person
    retired: tuple[Role, datetime] | None = None  # by whom, and when
    demoted_at: datetime | None = None
    epoch: int = 0  # rises whenever its agreements start again
    restarts: int = 0  # rises when it gets another meaning, or is taught again after being replaced
    blamers: list[str] = field(default_factory=list)
    contradictions: int = 0
    disputes: list[str] = field(default_factory=list)  # open ones: a challenger, or "" for blame

    holds: list[Held] = field(default_factory=list)
    returns: str | None = None  # the lesson with this advice that blame retired
    challenges: list[str] = field(default_factory=list)  # the lessons that it waits to replace
    challengers: dict[str, str] = field(default_factory=dict)  # by the piece of work that said so
    keeps: list[str] = field(default_factory=list)  # a person found that both hold

    archived: bool = False
    with_kind: bool = False  # it was archived with its kind, and comes back with it
    replaced_by: str | None = None
    replaced_at: EventOrder | None = None
    stays_replaced: bool = False  # even though its successors have ended
    merged_into: str | None = None
    apart: bool = False  # from lessons with the same words
    has_absorbed: bool = False
    revision: int = 0  # the record's length at the last change that a reviewer would want to see

    @property
    def kind(self) -> str:
        return self.kinds[0]

    @property
    def review(self) -> Review:
        if self.settled:
            return self.settled
        return "repeated" if self.agreements >= AGREEMENTS_TO_REPEAT else "unconfirmed"

    @property
    def held(self) -> Held | None:
        return min(self.holds, key=get_args(Held).index) if self.holds else None

    @property
    def empty(self) -> bool:
        """All who taught it are forgotten, or their verdicts withdrawn."""
        return not (self.text and (self.taught or self.settled))

    @property
    def ended(self) -> bool:
        """Retired, forgotten or undone, so that it keeps no other lesson replaced."""
        return self.settled == "retired" or self.empty

    @property
    def current(self) -> bool:
        """It is live or held."""
        return not (self.ended or self.merged_into or self.replaced_by or self.archived)

    @property
    def live(self) -> bool:
        return not self.holds and self.current

    @property
    def barred(self) -> bool:
        """Only a person may teach its advice anew."""
        return self.retired is not None and self.retired[0] != "judge"

    @property
    def contradicted(self) -> bool:
        """Something speaks against it that no person has answered."""
        return bool(self.disputes) and self.current

    @property
    def unreviewed_runs(self) -> Counts:
        """Those that it was given to since a person last confirmed it."""
        return dict(Counter(self.given) - Counter(self.given_when_confirmed))

    @property
    def needs_vectors(self) -> bool:
        """Replaced and archived lessons have no cap, and no recall reads them."""
        return not (self.replaced_by or self.archived or self.empty)

    @property
    def rank(self) -> tuple[int, int, datetime, str]:
        """The lowest is archived first. Of held lessons the newest stay."""
        if self.holds:
            return 0, 0, self.last_seen, self.id
        return _REVIEWS.index(self.review), sum(self.followed.values()), self.last_seen, self.id

    @property
    def under_review(self) -> tuple[object, ...]:
        """What a reviewer decides on. Counts are left out, or a busy lesson would never settle."""
        return self.text, self.review, self.held, self.contradictions, self.replaced_by

    def ref(self, kind: str | None = None) -> LessonRef:
        kind = kind if kind and kind in self.kinds else self.kind
        words = wording(self.text or "")
        return LessonRef(self.id, self.source, kind, words, self.review, self.epoch)

    def known_wordings(self) -> set[str]:
        return {*self.wordings, wording(self.text)} if self.text else set()

    def lookup_keys(self) -> set[str]:
        """How filing finds it without reading the agent's other lessons."""
        if self.merged_into:
            return set()
        known = self.known_wordings()
        keys = {words_key(self.source, kind, words) for kind in self.kinds for words in known}
        if self.returns:
            keys.add(returns_key(self.returns))
        if self.replaced_by:
            keys.add(replaced_key(self.replaced_by))
        elif self.source == "work" and not self.ended:
            keys.update(key for kind in self.kinds for key in pattern_keys(kind, self.text or ""))
        return keys

    def group_keys(self) -> set[str]:
        keys = {lessons_key(self.episode)}
        if self.current:
            keys.add(capped_key(self.episode, held=bool(self.holds)))
        return keys | {LIVE_LESSONS} if self.live else keys

    def learn(self, entry: LessonTaught, vote: Vote | None) -> None:
        """Take a teaching. `vote` is what its piece of work counts for here so far."""
        if entry.restarts and not self.settled:
            self.text, self.taught, self.reworded, self.wordings = None, False, True, []
            self.seen, self.given, self.followed = 0, {}, {}
            self._restart()
        claimed = entry.basis == "claimed"
        if self.order is None:
            self.first_seen = self.last_seen = entry.order.time
            self.basis = entry.basis
            self.holds = [] if self.settled else _first_holds(entry)
        self.basis = _strongest(self.basis, entry.basis)
        if entry.basis in ("staff", "observed"):
            self.release("claimed")
        if not claimed or self.order is None or "claimed" in self.holds:
            self._take(entry)
        if vote:
            self.count_vote(vote, entry.by.at, taught=True, agrees=not claimed)

    def _take(self, entry: LessonTaught) -> None:
        newest = self.order is None or entry.order >= self.order
        if entry.text:
            if not self.text or (entry.rewords and newest and not self.settled):
                self.text, self.reworded = entry.text, self.reworded or entry.rewords
            self.taught = True
            self._add_wordings(wording(entry.text))
        if newest:
            self.order, self.outcome = entry.order, entry.outcome
        self.first_seen = min(self.first_seen, entry.order.time)
        self.last_seen = max(self.last_seen, entry.order.time)
        self.cases = with_cases(self.cases, entry.case) if entry.case else self.cases
        self.tools = tuple(dict.fromkeys(self.tools + entry.tools))[:MAX_TOOLS]
        self.always |= entry.always
        self.apart |= entry.apart
        self.returns = self.returns or entry.returns
        self.archived = self.with_kind = False
        if self.is_revived_by(entry):
            self.reinstate()
            self._restart()

    def is_revived_by(self, entry: LessonTaught) -> bool:
        """Newer teaching brings a replaced lesson back, unless that lesson was confirmed."""
        trusted = entry.basis != "claimed" and not (entry.proposed or self.settled)
        return bool(trusted and self.replaced_at and entry.order > self.replaced_at)

    def count_vote(self, vote: Vote, at: datetime, *, taught: bool, agrees: bool = True) -> None:
        """Count a piece of work once. Work from before a demotion is no new agreement."""
        if vote.restarts != self.restarts:
            vote.restarts, vote.seen, vote.agreed = self.restarts, False, None
        if taught and not vote.seen:
            vote.seen = True
            self.seen += 1
        if agrees and not vote.agreed:
            counts = not (self.demoted_at and at < self.demoted_at)
            vote.agreed, vote.epoch = "followed", self.epoch if counts else -1
            self._agree(counts)
        if agrees and taught:
            vote.agreed = "taught"

    def withdraw_agreement(self, vote: Vote) -> None:
        if vote.agreed and vote.epoch == self.epoch:
            self.agreements -= 1
        vote.agreed = None

    def demote(self, at: datetime) -> None:
        self.agreements, self.demoted_at = 0, at
        self.epoch += 1

    def retire(self, role: Role, at: datetime) -> None:
        """An import can bring a retirement that did not know of a review here."""
        if role == "person" or not self.settled:
            self.settled, self.retired = "retired", (role, at)
            self.reviewed |= role == "person"

    def confirm(self) -> None:
        if self.settled != "retired":
            self.settled, self.reviewed = "confirmed", True
            self.given_when_confirmed = dict(self.given)
            self.holds, self.disputes, self.challenges = [], [], []
            self.archived = self.with_kind = False
            self.replaced_by = self.replaced_at = None

    def contradict(self, by: str) -> None:
        self.contradictions += 1
        self.disputes = list(dict.fromkeys([*self.disputes, by]))

    def release(self, reason: Held) -> None:
        self.holds = [one for one in self.holds if one != reason]

    def reinstate(self) -> None:
        self.replaced_by = self.replaced_at = None
        self.challengers = {}

    def absorb(self, other: "Lesson") -> None:
        """A merge: counts add up, and this lesson keeps its words and serves the kinds of both."""
        other.merged_into, self.has_absorbed = self.id, True
        self.kinds = list(dict.fromkeys(self.kinds + other.kinds))
        for own, theirs in (self.given, other.given), (self.followed, other.followed):
            for outcome, runs in theirs.items():
                count(own, outcome, runs)
        self.text = self.text or other.text
        if other.order is None:
            return
        if self.order is None:
            self.first_seen, self.last_seen = other.first_seen, other.last_seen
        self.order = max(self.order or other.order, other.order)
        self.first_seen = min(self.first_seen, other.first_seen)
        self.last_seen = max(self.last_seen, other.last_seen)
        self.taught |= other.taught
        self.seen += other.seen
        self.basis = _strongest(self.basis, other.basis)
        self.tools = tuple(dict.fromkeys(self.tools + other.tools))[:MAX_TOOLS]
        self.cases = with_cases(self.cases, *other.cases[-MAX_CASES // 2 :])
        if not other.archived:
            self.archived = self.with_kind = False
        self._add_wordings(*sorted(other.known_wordings()))
        self._agree(other.agreements)

    def _restart(self) -> None:
        self.agreements, self.blamers = 0, []
        self.epoch += 1
        self.restarts += 1

    def _agree(self, pieces: int) -> None:
        self.agreements += pieces
        if self.holds and self.review == "repeated":
            self.release("returning")

    def _add_wordings(self, *wordings: str) -> None:
        self.wordings = list(dict.fromkeys([*self.wordings, *wordings]))[-_MAX_WORDINGS:]


def _first_holds(entry: LessonTaught) -> list[Held]:
    holds: list[Held] = ["claimed"] if entry.basis == "claimed" else []
    return [*holds, "returning"] if entry.returns else holds


def _strongest(*bases: Basis) -> Basis:
    return min(bases, key=get_args(Basis).index)


LIVE_LESSONS = "lowest:lessons:"


def capped_key(episode: str, *, held: bool) -> str:
    """A kind's live lessons, or its held ones."""
    return f"lowest:{'held' if held else 'live'}:{episode}"


def lessons_key(episode: str) -> str:
    return f"lessons-of:{episode}"


def words_key(source: Source, kind: str, words: str) -> str:
    return f"words:{source}:{words}:{kind}"


def pattern_keys(kind: str, text: str) -> list[str]:
    return [f"pattern:{pattern}:{kind}" for pattern in patterns(text)]


def returns_key(id: str) -> str:
    return f"returns:{id}"


def replaced_key(id: str) -> str:
    return f"replaced-by:{id}"
