"""An episode as recall sees it."""

from dataclasses import dataclass
from datetime import datetime

_TO_SPACES = str.maketrans("_+", "  ")


@dataclass(frozen=True)
class Document:
    """What recall knows of an episode. All of its text is masked."""

    id: str
    kinds: tuple[str, ...]
    lesson: str | None
    cases: tuple[str, ...]
    last_seen: datetime

    @property
    def subjects(self) -> tuple[str, ...]:
        """The texts that say what the episode is about: its kinds as words, and its lesson."""
        kinds = (kind.translate(_TO_SPACES) for kind in self.kinds)
        return tuple(dict.fromkeys(filter(None, (*kinds, self.lesson))))

    @property
    def texts(self) -> tuple[str, ...]:
        """The distinct texts that need a vector: the subjects, then the cases."""
        return tuple(dict.fromkeys(filter(None, (*self.subjects, *self.cases))))
