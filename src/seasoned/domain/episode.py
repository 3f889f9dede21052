"""An episode: what an agent knows about one kind of work, or one decision or refusal."""

from dataclasses import dataclass, field
from datetime import datetime

from seasoned.domain.fields import Outcome, Review, Source
from seasoned.domain.record import Filing, Pointer, Stamp
from seasoned.domain.words import wording

AGREEMENTS_TO_REPEAT = 3
MAX_CASES = 16
MAX_WORDINGS = 8
MAX_BLAMERS = 16


@dataclass(slots=True)
class Piece:
    """A piece of work, counted once, on the episode and with the outcome of its deciding event."""

    episode: str
    source: Source
    kind: str
    outcome: Outcome
    closed: bool
    stamp: Stamp
    agreed: str | None = None  # the meaning that it has already counted towards


@dataclass(slots=True, kw_only=True)
class Episode:
    """Its JSON is a storage format: a new field needs a default."""

    id: str
    source: Source
    kinds: list[str]  # its own, then those of episodes merged into it
    first_seen: datetime
    last_seen: datetime
    outcome: Outcome
    outcome_stamp: Stamp | None = None
    outcome_piece: str | None = None
    outcomes: dict[Outcome, int] = field(default_factory=dict)

    lesson: str | None = None
    lesson_stamp: Stamp | None = None
    wordings: list[str] = field(default_factory=list)  # the first one names the meaning
    steps: tuple[str, ...] = ()
    steps_worked: bool = False
    steps_stamp: Stamp | None = None
    steps_piece: str | None = None
    cases: list[str] = field(default_factory=list)

    review: Review = "unconfirmed"
    reviewed: bool = False  # by a person
    retired_by_blame: bool = False  # the one retirement that a replay may undo
    agreements: int = 0
    epoch: int = 0  # rises with each change of meaning or standing
    demoted: tuple[str, datetime] | None = None  # which wording, and when
    blamers: list[str] = field(default_factory=list)
    contradictions: int = 0
    disputed: bool = False  # contradicted since a person last confirmed it
    archived: bool = False
    merged_into: str | None = None

    filings: int = 0
    entries: int = 0
    revision: int = 0  # `entries` at the last change that a reviewer would want to see

    @property
    def kind(self) -> str:
        return self.kinds[0]

    @property
    def seen(self) -> int:
        return sum(self.outcomes.values())

    @property
    def meaning(self) -> str | None:
        return self.wordings[0] if self.wordings else None

    @property
    def frozen(self) -> bool:
        return self.review in ("confirmed", "retired")

    @property
    def vacant(self) -> bool:
        """A replay withdrew all that it held. It keeps its id for the work that comes next."""
        return not (self.filings or self.frozen or self.merged_into)

    @property
    def live(self) -> bool:
        return not (self.review == "retired" or self.merged_into or self.archived or self.vacant)

    @property
    def urgency(self) -> int | None:
        """Its place in the review queue, lowest first, if it needs a person at all."""
        if self.disputed and self.review == "confirmed":
            return 0
        if self.live and self.lesson and not self.frozen:
            return 1 if self.review == "repeated" else 2
        return None

    def known_wordings(self) -> set[str]:
        return {*self.wordings, wording(self.lesson)} if self.lesson else set()

    def agrees_with(self, filing: Filing) -> bool:
        known = self.known_wordings()
        return filing.meaning in known or bool(filing.lesson and wording(filing.lesson) in known)

    def pointer(self) -> Pointer:
        return Pointer(self.kind, self.source, self.meaning or "", self.id, self.epoch)

    def lookup_keys(self) -> set[str]:
        """How filing finds this episode without reading the agent's others."""
        if self.merged_into:
            return set()
        keys = set()
        if self.source == "work":
            keys = {kind_key(self.review if self.frozen else "open", kind) for kind in self.kinds}
        if self.source != "work" or self.frozen:
            known = self.known_wordings()
            keys |= {words_key(self.source, kind, one) for kind in self.kinds for one in known}
        return keys

    def stand(self, review: Review) -> None:
        if review != self.review:
            self.review = review
            self.epoch += 1

    def count(self, outcome: Outcome, pieces: int) -> None:
        self.outcomes[outcome] = self.outcomes.get(outcome, 0) + pieces
        if not self.outcomes[outcome]:
            del self.outcomes[outcome]

    def agree(self, pieces: int) -> None:
        self.agreements += pieces
        if self.agreements >= AGREEMENTS_TO_REPEAT and not self.frozen:
            self.stand("repeated")

    def add_wordings(self, *wordings: str) -> None:
        meaning, *others = dict.fromkeys([*self.wordings, *wordings])
        self.wordings = [meaning, *others[1 - MAX_WORDINGS :]]

    def add_cases(self, *cases: str) -> None:
        self.cases = [*(case for case in self.cases if case not in cases), *cases][-MAX_CASES:]

    def offer_steps(self, steps: tuple[str, ...], worked: bool, stamp: Stamp, piece: str) -> None:
        """Steps that worked beat those that did not; among equals the newest win."""
        if not steps or self.frozen:
            return
        if not self.steps_stamp or (worked, stamp) >= (self.steps_worked, self.steps_stamp):
            self.steps, self.steps_worked = steps, worked
            self.steps_stamp, self.steps_piece = stamp, piece

    def offer_outcome(self, outcome: Outcome, stamp: Stamp, piece: str) -> None:
        if not self.outcome_stamp or stamp >= self.outcome_stamp or piece == self.outcome_piece:
            self.outcome, self.outcome_stamp, self.outcome_piece = outcome, stamp, piece


def kind_key(standing: str, kind: str) -> str:
    return f"{standing}:{kind}"


def words_key(source: Source, kind: str, words: str) -> str:
    return f"words:{source}:{words}:{kind}"
