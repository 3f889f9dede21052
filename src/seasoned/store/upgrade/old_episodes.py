"""A kind of work had a new episode after each review. Now it has one, and the others name it."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from seasoned.domain.experience import Experience
from seasoned.domain.record import EpisodeAliased, Provenance
from seasoned.store.upgrade.old_record import Filing, OldEntry, Ruling, derived_id


class OldEpisodes:
    def __init__(self, entries: Sequence[OldEntry], withdrawn: Container[int]) -> None:
        self._opened: dict[str, Filing] = {}
        self._reviewed: dict[str, str] = {}  # an episode, to the lesson that it went on showing
        self._merged: dict[str, str] = {}
        self.archivings: set[int] = set()  # the places of rulings that archived a kind's last
        live: defaultdict[str, set[str]] = defaultdict(set)
        for place, entry in enumerate(entries):
            if isinstance(entry, Filing) and entry.episode:
                self._opened.setdefault(entry.episode, entry)
            if place in withdrawn or entry.episode not in self._opened:
                continue
            episodes = live[self._kind(entry.episode)]
            if isinstance(entry, Filing):
                episodes.add(entry.episode)
            elif entry.what in ("confirmed", "retired"):
                self._reviewed.setdefault(entry.episode, entry.target)
            elif entry.into:
                self._merged[entry.episode] = entry.into
                episodes.discard(entry.episode)
            elif entry.what == "archived" and not entry.lesson_id:
                episodes.discard(entry.episode)
                self.archivings |= set() if episodes else {place}
        by_rank = sorted(self._opened, key=lambda id: (self._is_open(id), id not in self._merged))
        self._ids = {self._kind(id): id for id in by_rank}

    def id_for(self, entry: OldEntry) -> str:
        """Today's id of the episode that the entry belongs to."""
        if isinstance(entry, Ruling):
            return self._ids[self._kind(entry.episode)] if entry.episode in self._opened else ""
        if entry.source != "work":
            return entry.episode
        return self._ids.get(f"work:{entry.kind}") or derived_id(entry.episode, entry.kind)

    def aliases(self, experience: Experience) -> Iterator[EpisodeAliased]:
        for id, first in self._opened.items():
            if (episode := self.id_for(first)) != id:
                lesson = experience.lesson(self._reviewed.get(id))
                named = lesson.id if lesson and not lesson.empty else None
                by = Provenance(first.at, "system")
                yield EpisodeAliased(by=by, episode=episode, alias=id, lesson_id=named)

    def _kind(self, id: str) -> str:
        first = self._opened[id]
        return f"work:{first.kind}" if first.source == "work" else id

    def _is_open(self, id: str) -> bool:
        return id not in self._reviewed and id not in self._merged
