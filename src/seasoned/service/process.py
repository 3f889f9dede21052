"""Wires the query service together."""

from contextlib import aclosing

import structlog

from seasoned.domain.errors import SeasonedError
from seasoned.hosting import web
from seasoned.hosting.lifetime import until_signal
from seasoned.hosting.probes import probes
from seasoned.kafka import connection, topics
from seasoned.learning.context import open_context
from seasoned.learning.judging import Judges
from seasoned.service.answering import Answering
from seasoned.service.app import build
from seasoned.service.gate import Gate
from seasoned.service.parts import Parts
from seasoned.service.replying import open_replies
from seasoned.settings import Settings

_log = structlog.get_logger()


async def run(settings: Settings) -> None:
    if not (settings.token and settings.token.get_secret_value().strip()):
        raise SeasonedError(
            "SEASONED_TOKEN is not set, and the service never starts open; "
            "make one with `openssl rand -hex 32`"
        )
    async with (
        open_context(settings) as context,
        aclosing(Judges(context)) as judges,
        connection.producer(settings) as producer,
        open_replies(settings) as replies,
    ):
        await topics.ensure_topics(settings)
        listener = web.listen(settings.host, settings.port, "SEASONED_PORT")
        parts = Parts(context, judges, producer)
        answering = Answering(parts, replies)

        def states() -> dict[str, str]:
            return {
                "kafka": "ok" if answering.connected else "unreachable",
                "embedder": parts.embedding.state,
                "recall": "hybrid" if parts.embedding.state == "ready" else "lexical",
            }

        app = build(probes(context, lambda: False, states))
        app.state.parts = parts
        app.add_middleware(Gate, context=context)
        _log.info("service_started", host=settings.host, port=listener.getsockname()[1])
        await until_signal(
            web.serve(app, listener),
            answering.run(),
            replies.run(),
            parts.embedding.run(),
            context.watch_roster(),
        )
