"""Has failed and deferred events judged again. Failed ones are read from Kafka once more."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing

from pydantic import BaseModel, Field

from seasoned.context import Context
from seasoned.domain.decoding import Delivery, InvalidEvent
from seasoned.domain.errors import Unreadable
from seasoned.ingest.failures import unreadable_key
from seasoned.ingest.judges import Judges
from seasoned.ingest.live import LiveStore
from seasoned.ingest.pipeline import Pipeline
from seasoned.ingest.rereading import read_again
from seasoned.ingest.scheduler import Scheduler
from seasoned.ingest.values import Ending, Identified, Received
from seasoned.store import events
from seasoned.store.events import Position


class Retried(BaseModel):
    queued: int = Field(0, description="Events that a worker will judge again at once.")
    left: dict[str, int] = Field({}, description="Events that it will not, by the reason.")


class _Requeue(LiveStore):
    """Defers each event, so that a worker judges it, within the worker's limits."""

    def _is_open(self, one: Identified) -> bool:
        return super()._is_open(one) or one.stored.state == "failed"

    async def hold(self, one: Identified) -> Ending:
        return Ending("deferred", "model_busy")


async def retry(context: Context, keys: Sequence[str]) -> Retried:
    """It makes no model call itself, and is safe to run again."""
    pool = context.database.pool
    failed = await events.positions(pool, keys, "failed")
    ends = Counter(queued=await events.hasten(pool, keys))
    ends["settled"] = len(set(keys)) - len(failed) - ends["queued"]
    wanted: dict[Position, set[str]] = {}
    for key, position in failed.items():
        if position:
            wanted.setdefault(position, set()).add(key)
        else:
            ends["not_from_kafka"] += 1
    async with aclosing(Judges(context)) as judges:
        pipeline = Pipeline(context, judges, Scheduler(None), _Requeue(context, patient=False))
        async for batch in read_again(context, sorted(wanted)):
            work = [
                _requeue(context, pipeline, one, wanted.pop((one.topic, one.partition, one.offset)))
                for one in batch
            ]
            ends.update(end for some in await asyncio.gather(*work) for end in some)
    ends["gone"] += sum(map(len, wanted.values()))
    return Retried(queued=ends.pop("queued"), left=dict(+ends))


async def _requeue(
    context: Context, pipeline: Pipeline, delivery: Delivery, keys: set[str]
) -> list[str]:
    """How each key ended. A topic that was made again holds other messages at the same offsets."""
    database = context.database
    unreadable = unreadable_key(database, delivery)
    try:
        decoded = await context.decoder.decode(delivery, context.roster)
    except Unreadable as error:
        named = isinstance(error, InvalidEvent)
        return ["unreadable" if named or key == unreadable else "gone" for key in keys]
    ends = dict.fromkeys(keys, "unreadable" if decoded.invalid else "gone")
    if unreadable in keys:
        ends[unreadable] = "turned_down"
    for event in decoded.events:
        received = Received.of(database, event, delivery)
        own = events.own_keys(database, event.tenant, event.id, [event.agent])
        for key in keys & {received.row.key, unreadable, *own}:
            result = await pipeline.process(received)
            end = result and (
                "queued" if result.ending.state == "deferred" else result.ending.reason
            )
            ends[key] = end or "settled"
    if unreadable in keys and decoded.fault:
        ends[unreadable] = "unreadable"
    elif unreadable in keys:
        await events.drop_unreadable(database.pool, unreadable)
    return list(ends.values())
