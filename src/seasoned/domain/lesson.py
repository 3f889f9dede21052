"""A lesson: one piece of advice, with its own words, standing, counts and cases."""

from dataclasses import dataclass, field
from datetime import datetime

from seasoned.domain.conflicts import pattern
from seasoned.domain.fields import Outcome, Review, Source
from seasoned.domain.record import Filing, Pointer, Ruling, Stamp
from seasoned.domain.words import wording

AGREEMENTS_TO_REPEAT = 3
MAX_CASES = 16
MAX_WORDINGS = 8
MAX_BLAMERS = 16


@dataclass(slots=True, kw_only=True)
class Lesson:
    """Its JSON is a storage format: a new field needs a default."""

    id: str
    source: Source
    kinds: list[str]  # its own, then the others that it serves
    episode: str  # where the last work that taught it was counted
    first_seen: datetime
    last_seen: datetime

    text: str | None = None
    stamp: Stamp | None = None  # of the newest work that put it in words
    wordings: list[str] = field(default_factory=list)  # the first one names the meaning
    outcome: Outcome = "worked"  # of that newest work: a decision's is its yes or no
    cases: list[str] = field(default_factory=list)
    tools: tuple[str, ...] = ()
    always: bool = False
    seen: int = 0
    given: dict[Outcome, int] = field(default_factory=dict)

    review: Review = "unconfirmed"
    reviewed: bool = False  # by a person
    retired_by_blame: bool = False  # the one retirement that a replay may undo
    agreements: int = 0
    epoch: int = 0  # rises with each change of meaning or standing
    restarts: int = 0  # rises when it gets another meaning, or comes back after being replaced
    demoted: tuple[str, datetime] | None = None  # which wording, and when
    blamers: list[str] = field(default_factory=list)
    contradictions: int = 0
    disputed: bool = False  # contradicted since a person last confirmed it

    archived: bool = False
    archived_with: str | None = None
    replaced_by: str | None = None
    replaced_at: Stamp | None = None
    merged_into: str | None = None

    format_1_episode: str | None = None  # whose entries in storage format 1 are this lesson's
    entries: int = 0
    revision: int = 0  # `entries` at the last change that a reviewer would want to see

    @property
    def kind(self) -> str:
        return self.kinds[0]

    @property
    def meaning(self) -> str | None:
        return self.wordings[0] if self.wordings else None

    @property
    def frozen(self) -> bool:
        return self.review in ("confirmed", "retired")

    @property
    def vacant(self) -> bool:
        """It has no words, as after a replay withdrew the verdicts that taught it."""
        return not self.text

    @property
    def live(self) -> bool:
        gone = self.review == "retired" or self.merged_into or self.replaced_by
        return not (gone or self.archived or self.vacant)

    @property
    def needs_vectors(self) -> bool:
        """Replaced and archived lessons have no cap, and no recall reads them."""
        return not (self.replaced_by or self.archived)

    @property
    def urgency(self) -> int | None:
        """Its place in the review queue, lowest first, if it needs a person at all."""
        if self.disputed and self.review == "confirmed" and not self.vacant:
            return 0
        if self.live and not self.frozen:
            return 1 if self.review == "repeated" else 2
        return None

    @property
    def under_review(self) -> tuple[object, ...]:
        """What a reviewer decides on. Counts are left out, or a busy lesson would never settle."""
        return self.text, self.review, self.contradictions, self.replaced_by

    def known_wordings(self) -> set[str]:
        return {*self.wordings, wording(self.text)} if self.text else set()

    def agrees_with(self, filing: Filing) -> bool:
        known = self.known_wordings()
        return filing.meaning in known or bool(filing.lesson and wording(filing.lesson) in known)

    def stays_replaced(self, filing: Filing) -> bool:
        """Only newer work that puts it in words teaches a replaced lesson again."""
        return bool(self.replaced_at and not (filing.lesson and filing.stamp > self.replaced_at))

    def pointer(self, kind: str | None = None) -> Pointer:
        kind = kind if kind and kind in self.kinds else self.kind
        return Pointer(kind, self.source, self.meaning or "", epoch=self.epoch, lesson=self.id)

    def lookup_keys(self) -> set[str]:
        """How filing finds this lesson without reading the agent's others."""
        if self.merged_into or not self.text:
            return set()
        known = self.known_wordings()
        if self.review == "retired":
            return {retired_key(self.source, words) for words in known}
        keys = {words_key(self.source, kind, words) for kind in self.kinds for words in known}
        if self.source == "work" and not self.replaced_by:
            keys |= {pattern_key(kind, self.text) for kind in self.kinds}
        return keys

    def learn(self, filing: Filing, agreed: list[str], *, rewords: bool) -> None:
        """Take a verdict that names this lesson. `agreed` lists where its piece of work counts."""
        # A decision is overwritten by a newer one. So was work's lesson in storage format 1.
        overwritable = self.source != "work" or filing.lesson_id is None
        agrees = self.agrees_with(filing) or not (overwritable or self.vacant)
        if filing.lesson and (not self.stamp or filing.stamp >= self.stamp):
            if not (agrees or self.frozen):
                self._start_over(filing, filing.lesson)
                agrees = True
            if agrees:
                self.stamp, self.outcome = filing.stamp, filing.outcome
                self.text = filing.lesson if rewords and not self.frozen else self.text
        if not agrees:
            return
        if self.replaced_by and not self.stays_replaced(filing):
            self.replaced_by = self.replaced_at = None
            self._restart_standing()
        time = filing.stamp[0]
        self.first_seen = min(self.first_seen, time) if self.seen else time
        self.last_seen = max(self.last_seen, time) if self.seen else time
        self.episode, self.archived, self.archived_with = filing.episode, False, None
        if filing.lesson:
            self._add_wordings(wording(filing.lesson))
        if filing.case:
            self.cases = with_cases(self.cases, filing.case)
        if (vote := f"{self.id[:8]}/{self.restarts}") not in agreed:
            agreed.append(vote)
            self.seen += 1
            if not self._predates_demotion(filing):
                self._agree(1)

    def rule(self, ruling: Ruling) -> None:
        if self._overrules(ruling):
            return
        if ruling.run:
            self.blamers = [*self.blamers, ruling.run][-MAX_BLAMERS:]
        match ruling.what:
            case "confirmed" | "retired":
                if not self.frozen:
                    self.text, self.wordings = ruling.lesson, list(ruling.wordings)
                if ruling.what == "confirmed":
                    self.replaced_by = self.replaced_at = None
                self.reviewed |= ruling.role == "person"
                self.retired_by_blame = ruling.role == "judge"
                self.disputed = False
                self._stand(ruling.what)
            case "demoted":
                self.agreements = 0
                self.demoted = (wording(ruling.lesson or ""), ruling.at)
                self._stand("unconfirmed")
            case "contradicted":
                self.contradictions += 1
                self.disputed = True
            case "replaced":
                self.replaced_by, self.replaced_at = ruling.successor, ruling.stamp
            case "archived" | "restored":
                self.archived = ruling.what == "archived"
                self.archived_with = ruling.archived_with

    def absorb(self, other: "Lesson", *, same_meaning: bool) -> None:
        """A merge: counts add up, and this lesson keeps its words and serves the kinds of both."""
        other.merged_into = self.id
        self.kinds = list(dict.fromkeys(self.kinds + other.kinds))
        for outcome, runs in other.given.items():
            count(self.given, outcome, runs)
        if other.text and not (self.text or self.frozen):
            self.text, self.stamp, self.outcome = other.text, other.stamp, other.outcome
            same_meaning = True
        if not (other.text and self.text and same_meaning):
            return
        self.first_seen = min(self.first_seen, other.first_seen) if self.seen else other.first_seen
        self.last_seen = max(self.last_seen, other.last_seen) if self.seen else other.last_seen
        self.seen += other.seen
        if not other.archived:
            self.archived, self.archived_with = False, None
        self.cases = with_cases(self.cases, *other.cases[-MAX_CASES // 2 :])
        self._add_wordings(*other.wordings)
        self._agree(other.agreements)

    def _start_over(self, filing: Filing, text: str) -> None:
        if self.text:
            self.given = {}
        self.text, self.wordings, self.seen = text, [filing.meaning or wording(text)], 0
        if self.source == "work":
            self.cases = []
        self._restart_standing()

    def _restart_standing(self) -> None:
        self.review, self.agreements, self.blamers = "unconfirmed", 0, []
        self.epoch += 1
        self.restarts += 1

    def _stand(self, review: Review) -> None:
        if review != self.review:
            self.review = review
            self.epoch += 1

    def _agree(self, pieces: int) -> None:
        self.agreements += pieces
        if self.agreements >= AGREEMENTS_TO_REPEAT and not self.frozen:
            self._stand("repeated")

    def _add_wordings(self, *wordings: str) -> None:
        meaning, *others = dict.fromkeys([*self.wordings, *wordings])
        self.wordings = [meaning, *others[1 - MAX_WORDINGS :]]

    def _predates_demotion(self, filing: Filing) -> bool:
        """Replaying the work that a demotion discounted does not make it a new agreement."""
        if not (self.demoted and filing.first_at):
            return False
        words, at = self.demoted
        return filing.first_at < at and words in self.known_wordings()

    def _overrules(self, ruling: Ruling) -> bool:
        """An import can bring a ruling that did not know of a review or a retirement here."""
        if not self.frozen:
            return False
        if ruling.what == "retired":
            return ruling.role != "person"
        if ruling.what == "confirmed":
            return self.review == "retired"
        return ruling.what in ("demoted", "replaced")


def with_cases(cases: list[str], *new: str) -> list[str]:
    return [*(case for case in cases if case not in new), *new][-MAX_CASES:]


def count(counts: dict[Outcome, int], outcome: Outcome, change: int) -> None:
    counts[outcome] = counts.get(outcome, 0) + change
    if counts[outcome] <= 0:
        del counts[outcome]


def words_key(source: Source, kind: str, words: str) -> str:
    return f"words:{source}:{words}:{kind}"


def retired_key(source: Source, words: str) -> str:
    """It names no kind, so that kinds which were merged later find it too."""
    return f"retired-words:{source}:{words}"


def pattern_key(kind: str, text: str) -> str:
    return f"pattern:{pattern(text)}:{kind}"
