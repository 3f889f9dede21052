"""Wires the worker together."""

import asyncio
import gc
import sys
from contextlib import suppress

import structlog
from fastapi import FastAPI

from seasoned.admin.forgetting import finish_orders
from seasoned.bootstrap import open_ingest
from seasoned.context import Context, open_context
from seasoned.domain.sources import source_topics
from seasoned.hosting import web
from seasoned.hosting.lifetime import until_signal
from seasoned.hosting.probes import probes
from seasoned.hosting.startup import once_postgres_answers
from seasoned.review.tidy import keep_tidy
from seasoned.settings import Settings
from seasoned.store import events
from seasoned.telemetry import metrics
from seasoned.worker.intake import Intake
from seasoned.worker.rewinding import RewindWatcher

_log = structlog.get_logger()
_MEASURE_EVERY = 5


async def run(settings: Settings) -> None:
    # The event loop waits this long each time that it needs the interpreter back from a thread.
    sys.setswitchinterval(0.001)
    # Events are short-lived, and collecting after every 700 objects took a tenth of the CPU.
    gc.set_threshold(20_000)
    port = settings.worker_port
    listener = None if port is None else web.listen(settings.host, port, "SEASONED_WORKER_PORT")
    async with (
        once_postgres_answers(lambda: open_context(settings), listener) as context,
        open_ingest(context, patient=True) as ingest,
    ):
        rewinds = RewindWatcher(context.database.pool)
        intake = Intake(
            settings,
            ingest.pipeline.take,
            max_unfinished=max(384, 4 * settings.judge_concurrency),
            excused=ingest.under_own_limits,
            longest_step=settings.judge_timeout,
            sources=lambda: source_topics(context.roster.sources),
            suspended=rewinds.under_way,
        )
        metrics.LAG.set_function(intake.lag)
        metrics.KAFKA_DOWN.set_function(lambda: not intake.connected())

        parts = [
            rewinds.run(),
            intake.run(),
            ingest.drainer.run(),
            keep_tidy(context, ingest.judges),
            finish_orders(context.database),
            context.watch_roster(),
            _measure_backlog(context),
        ]
        if listener:
            app = FastAPI(
                openapi_url=None,
                telemetry={
                    "tracing": False,
                    "metrics": False,
                    "logs": False,
                    "auto_configure": False,
                },
            )
            app.include_router(probes(context, intake.stalled, lambda: _kafka(intake)))
            parts.append(web.serve(app, listener))
        _log.info("worker_started", group=settings.kafka_group, port=port)
        await until_signal(*parts)


def _kafka(intake: Intake) -> dict[str, str]:
    return {"kafka": "ok" if intake.connected() else "unreachable"}


async def _measure_backlog(context: Context) -> None:
    while True:
        with suppress(Exception):  # The last figures stand through an outage.
            waiting, age = await events.backlog(context.database.pool)
            metrics.DEFERRED.set(waiting)
            metrics.OLDEST_DEFERRED.set(age)
        await asyncio.sleep(_MEASURE_EVERY)
