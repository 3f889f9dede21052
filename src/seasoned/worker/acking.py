"""How far each partition may be committed: up to its first unfinished event."""

from collections.abc import Callable, Mapping

Partition = tuple[str, int]
Excused = Callable[[], tuple[int, int]]
"""The events and bytes that are under a limit of their own, and so take none of a ledger's room."""


class Ledger:
    """The events taken under one assignment of partitions.

    It holds only the unfinished ones, so those that finish behind a slow one cost no memory.
    """

    def __init__(self, max_events: int, max_bytes: int, excused: Excused = lambda: (0, 0)) -> None:
        self.closed = False
        self._max_events, self._max_bytes = max_events, max_bytes
        self._excused = excused
        self._unfinished: dict[tuple[Partition, int], int] = {}
        self._bytes = 0
        self._next: dict[Partition, int] = {}

    def __len__(self) -> int:
        return len(self._unfinished)

    @property
    def full(self) -> bool:
        return self.filled >= 1

    @property
    def filled(self) -> float:
        """The share of its room that is taken, by count or by bytes."""
        events, size = self._excused()
        return max((len(self) - events) / self._max_events, (self._bytes - size) / self._max_bytes)

    def unread(self, ends: Mapping[Partition, int]) -> int:
        return sum(max(0, ends.get(p, 0) - offset) for p, offset in self._next.items())

    def take(self, partition: Partition, offset: int, size: int) -> None:
        self._unfinished[partition, offset] = size
        self._bytes += size
        self._next[partition] = offset + 1

    def finish(self, partition: Partition, offset: int) -> None:
        """Once closed it stands still: a handler may return merely because it was cancelled."""
        if not self.closed:
            self._bytes -= self._unfinished.pop((partition, offset), 0)

    def reach(self, positions: Mapping[Partition, int]) -> None:
        """Everything before these was taken, or is no event: a marker, an aborted record."""
        self._next.update(positions)

    def offsets(self) -> dict[Partition, int]:
        """Where a new reader would have to start so as to miss nothing."""
        offsets = dict(self._next)
        for partition, offset in self._unfinished:
            offsets[partition] = min(offsets[partition], offset)
        return offsets
