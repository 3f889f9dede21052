"""A faust app whose consumer commits by a `Ledger`.

Faust's own consumer reads aborted records, commits past unfinished events, stops short of a
transaction's marker, and misses aiokafka's errors. These subclasses replace its fetch loop and its
commit. They lean on the insides of faust and aiokafka, whose versions are pinned for that reason.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar

import faust
import structlog
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError, KafkaError
from faust.app.base import BootStrategy as StockBootStrategy
from faust.tables import TableManager
from faust.transport.drivers import aiokafka as stock
from faust.types import TP
from mode.threads import WorkerThread

from seasoned.worker.acking import Ledger, Partition

log = structlog.get_logger()
T = TypeVar("T")

# It warns of each timer that is late, which says only that the worker is busy or Kafka is away.
logging.getLogger("mode.timers").setLevel(logging.ERROR)

# A partition gives records in these steps, until it has given this many bytes or all its steps.
_TURN, _TURN_BYTES = (2, 8, 16, 32), 256 * 1024
_ASK_SECONDS = 2
_LOOK_FOR_ROOM_EVERY = 0.5
_CONSUMER = {
    "enable_auto_commit": False,
    "auto_offset_reset": "earliest",
    "isolation_level": "read_committed",
    "session_timeout_ms": 10_000,
    "heartbeat_interval_ms": 1_000,
    "rebalance_timeout_ms": 30_000,
    # A full ledger stops the polling for as long as it takes, and that is no reason to leave.
    "max_poll_interval_ms": 2**31 - 1,
    "metadata_max_age_ms": 30_000,
    "fetch_max_wait_ms": 200,
    # Per partition. A broker still sends a larger message whole, alone at the head of an answer.
    "max_partition_fetch_bytes": 1024 * 1024,
}


class _Daemon(WorkerThread):
    def start(self) -> None:
        self.daemon = True
        super().start()


class _Thread(stock.AIOKafkaConsumerThread):
    """Holds the aiokafka consumer, so that heartbeats go on while the main loop is busy."""

    Worker = _Daemon
    app: "App"
    consumer: "Consumer"

    def _create_worker_consumer(self, transport: object) -> AIOKafkaConsumer:
        return AIOKafkaConsumer(group_id=self.app.conf.id, **self.app.connection, **_CONSUMER)

    async def on_thread_stop(self) -> None:
        with suppress(TimeoutError, KafkaError, asyncio.CancelledError):
            await asyncio.wait_for(super().on_thread_stop(), _ASK_SECONDS)

    async def fetch(self) -> tuple[Ledger, dict[TP, list[Any]], dict[Partition, int]]:
        """Records, the positions after them, and the ledger of the assignment that gave them."""
        kafka = self._ensure_consumer()
        records = await kafka.getmany(timeout_ms=500, max_records=1)
        # Nothing below suspends, so no rebalance can begin in between.
        if kafka._subscription.reassignment_in_progress:
            return self.consumer.ledger, {}, {}
        for partition in kafka.assignment() if records else ():
            if more := await _turn_of(kafka, partition):
                records[partition] = [*records.get(partition, ()), *more]
        consumed = kafka._subscription.subscription.assignment.all_consumed_offsets()
        return self.consumer.ledger, records, {tp: at.offset for tp, at in consumed.items()}

    async def store(self, offsets: dict[Partition, int]) -> None:
        await self._ensure_consumer().commit({TopicPartition(*p): n for p, n in offsets.items()})

    async def ends(self) -> dict[Partition, int]:
        kafka = self._ensure_consumer()
        if partitions := kafka.assignment():
            return dict(await kafka.end_offsets(list(partitions)))
        await kafka.topics()  # With no partition to ask about, still see that Kafka answers.
        return {}


async def _turn_of(kafka: AIOKafkaConsumer, partition: TopicPartition) -> list[ConsumerRecord]:
    """Records are unpacked as they are asked for, and a small batch can hold many large ones."""
    records: list[ConsumerRecord] = []
    for step in _TURN:
        more = (await kafka.getmany(partition, max_records=step)).get(partition, ())
        records += more
        if len(more) < step or sum(map(_size, records)) > _TURN_BYTES:
            break
    return records


def _size(record: ConsumerRecord) -> int:
    return len(record.value or b"") + sum(len(value or b"") for _, value in record.headers)


class Consumer(stock.Consumer):
    """Hands records to the stream processors while the ledger has room."""

    app: "App"
    _thread: _Thread

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.ledger = self.app.new_ledger()
        self.taking = True
        self.room = asyncio.Event()
        self.fetched_at = monotonic()
        self._stored: dict[Partition, int] = {}

    def _new_consumer_thread(self) -> _Thread:
        return _Thread(self, loop=self.loop, beacon=self.beacon)

    async def _drain_messages(self, fetcher: object) -> None:
        while self.taking:
            ledger, records, positions = await self._in_thread(self._thread.fetch())
            self.fetched_at = monotonic()
            for partition, record in self.scheduler.iterate(records):
                if not await self._has_room(ledger):
                    break
                ledger.take(partition, record.offset, _size(record))
                await self.callback(self._to_message(partition, record))
            else:
                ledger.reach(positions)

    async def _has_room(self, ledger: Ledger) -> bool:
        """Wait until the ledger may take an event. False if it never will."""
        while self.taking and not ledger.closed:
            if not self.flow_active:
                await self.can_resume_flow.wait()
            elif ledger.full:
                self.room.clear()
                with suppress(TimeoutError):  # Room also comes when an event is excused.
                    async with asyncio.timeout(_LOOK_FOR_ROOM_EVERY):
                        await self.room.wait()
            else:
                return True
        return False

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        await super().on_partitions_revoked(revoked)
        await self.settle()
        self.ledger = self.app.new_ledger()
        self._stored = {}

    async def settle(self) -> None:
        """Close the ledger, cancel what is unfinished, and commit what is not."""
        self.ledger.closed = True
        self.room.set()
        await self.app.cancel_unfinished()
        await self.maybe_wait_for_commit_to_finish()
        await self.commit()

    async def force_commit(self, *args: Any, **kwargs: Any) -> bool:
        offsets, stored = self.ledger.offsets(), self._stored
        if not (moved := {p: n for p, n in offsets.items() if stored.get(p) != n}):
            return False
        try:
            await self._in_thread(self._thread.store(moved), _ASK_SECONDS)
        except (CommitFailedError, IllegalStateError):
            return False  # The group has moved on, and these events will be read again.
        except (KafkaError, TimeoutError) as error:
            log.warning("intake.commit_failed", cause=type(error).__name__)
            return False
        stored.update(moved)
        return True

    async def ends(self) -> dict[Partition, int] | None:
        """Where this member's partitions end, or None if Kafka does not answer."""
        try:
            return await self._in_thread(self._thread.ends(), _ASK_SECONDS)
        except (KafkaError, TimeoutError):
            return None

    async def on_stop(self) -> None:
        """Nothing is left to commit after `settle`."""

    async def perform_seek(self) -> None:
        """Each assignment starts at the committed offsets, and none of its records is dropped."""

    async def verify_all_partitions_active(self) -> None:
        """Faust goes by acks, which it never gets here. The intake watches for stalls."""

    async def _in_thread(self, call: Coroutine[Any, Any, T], timeout: float | None = None) -> T:
        if self._thread.thread_loop.is_closed():
            call.close()
            raise KafkaError("the consumer has stopped")
        answer = asyncio.wrap_future(
            asyncio.run_coroutine_threadsafe(call, self._thread.thread_loop)
        )
        try:
            async with asyncio.timeout(timeout):
                await asyncio.wait([answer])
            if answer.cancelled():  # By the thread as it ends, and not by our caller.
                raise KafkaError("the consumer has stopped")
            return answer.result()
        finally:
            answer.cancel()


class _NoTables(TableManager):
    async def on_start(self) -> None:
        """As faust's, less the second that it waits for tables to be declared."""
        await self._update_channels()
        await self.recovery.start()


class App(faust.App):
    """Embedded in the caller's loop: no web server, no producer, nothing from the environment."""

    consumer: Consumer

    class BootStrategy(StockBootStrategy):
        enable_kafka_producer = False

    def __init__(
        self,
        group: str,
        connection: dict[str, Any],
        new_ledger: Callable[[], Ledger],
        cancel_unfinished: Callable[[], Awaitable[None]],
    ) -> None:
        self.connection = connection
        self.new_ledger = new_ledger
        self.cancel_unfinished = cancel_unfinished
        super().__init__(
            group,
            loop=asyncio.get_running_loop(),
            env={},
            TableManager=_NoTables,
            web_enabled=False,
            key_serializer="raw",
            value_serializer="raw",
            topic_allow_declare=False,
            topic_disable_leader=True,
            broker_commit_interval=1,
            stream_wait_empty=False,
            stream_recovery_delay=0,
            stream_buffer_maxsize=2**20,  # The ledger fills up first.
        )

    @property
    def joined(self) -> bool:
        return self.rebalancing_count > 0 and not self.rebalancing

    def _new_consumer(self) -> Consumer:
        self.transport.Consumer = Consumer  # type: ignore[misc]
        return super()._new_consumer()  # type: ignore[return-value]

    def _create_directories(self) -> None:
        """With no tables there is nothing to keep on disk."""
