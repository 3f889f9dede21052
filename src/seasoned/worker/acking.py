"""How far each partition may be committed: up to its first unfinished event."""

from collections.abc import Mapping

Partition = tuple[str, int]


class Ledger:
    """The events taken under one assignment of partitions.

    It holds only the unfinished ones, so those that finish behind a slow one cost no memory.
    """

    def __init__(self, max_events: int, max_bytes: int) -> None:
        self.closed = False
        self._max_events, self._max_bytes = max_events, max_bytes
        self._unfinished: dict[tuple[Partition, int], int] = {}
        self._bytes = 0
        self._next: dict[Partition, int] = {}

    def __len__(self) -> int:
        return len(self._unfinished)

    @property
    def full(self) -> bool:
        return len(self._unfinished) >= self._max_events or self._bytes >= self._max_bytes

    def take(self, partition: Partition, offset: int, size: int) -> None:
        self._unfinished[partition, offset] = size
        self._bytes += size
        self._next[partition] = offset + 1

    def finish(self, partition: Partition, offset: int) -> None:
        """Once closed it stands still: a handler may return merely because it was cancelled."""
        if not self.closed:
            self._bytes -= self._unfinished.pop((partition, offset))

    def reach(self, positions: Mapping[Partition, int]) -> None:
        """Everything before these was taken, or is no event: a marker, an aborted record."""
        self._next.update(positions)

    def offsets(self) -> dict[Partition, int]:
        """Where a new reader would have to start so as to miss nothing."""
        offsets = dict(self._next)
        for partition, offset in self._unfinished:
            offsets[partition] = min(offsets[partition], offset)
        return offsets
