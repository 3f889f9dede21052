"""Wires the query service together."""

import structlog

from seasoned.bootstrap import open_ingest
from seasoned.context import open_context
from seasoned.domain.errors import SeasonedError
from seasoned.hosting import web
from seasoned.hosting.lifetime import until_signal
from seasoned.hosting.probes import probes
from seasoned.hosting.startup import once_postgres_answers
from seasoned.service.answering import Answering
from seasoned.service.app import build
from seasoned.service.middleware import ApiMiddleware
from seasoned.service.publisher import Publisher
from seasoned.service.services import Services
from seasoned.service.turns import Turns
from seasoned.settings import Settings
from seasoned.telemetry import metrics

_log = structlog.get_logger()


async def run(settings: Settings) -> None:
    if not (settings.token and settings.token.get_secret_value().strip()):
        raise SeasonedError(
            "SEASONED_TOKEN is not set, and the service never starts open; "
            "make one with `openssl rand -hex 32`"
        )
    listener = web.listen(settings.host, settings.port, "SEASONED_PORT")
    async with (
        once_postgres_answers(lambda: open_context(settings), listener) as context,
        open_ingest(context) as ingest,
    ):
        publisher = Publisher(settings)
        services = Services(context, ingest, publisher)
        turns = Turns(remote_embedder=bool(settings.embedder_url))
        answering = Answering(services, turns)

        def kafka() -> str:
            if answering.connected is None or not publisher.tried:
                return "loading"
            return "ok" if answering.connected and publisher.connected else "unreachable"

        def states() -> dict[str, str]:
            return {
                "kafka": kafka(),
                "embedder": services.embedding.state,
                "recall": "hybrid" if services.embedding.state == "ready" else "lexical",
            }

        metrics.drop_lag()
        metrics.KAFKA_DOWN.set_function(lambda: kafka() == "unreachable")
        # Recall and remember over HTTP need no Kafka, so its absence takes no replica out.
        app = build(probes(context, lambda: False, states, optional=["kafka"]))
        app.state.services = services
        app.add_middleware(ApiMiddleware, context=context, turns=turns)
        _log.info("service_started", host=settings.host, port=listener.getsockname()[1])
        await until_signal(
            web.serve(app, listener),
            answering.run(),
            publisher.run(),
            services.embedding.run(),
            context.watch_roster(),
        )
