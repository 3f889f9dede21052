"""`/healthz`, `/readyz` and `/metrics`. They need no token, so they name no tenant or agent."""

import asyncio
from collections.abc import Callable, Mapping

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from seasoned.learning.context import Context

_PING_TIMEOUT = 2
_UNREADY = ("unreachable", "loading")


def probes(
    context: Context, stalled: Callable[[], bool], parts: Callable[[], Mapping[str, str]]
) -> APIRouter:
    router = APIRouter(tags=["probes"])

    @router.get("/healthz", responses={503: {"description": "It has stalled."}})
    async def healthz() -> Response:
        """Whether the process moves. If not, restart it."""
        if stalled():
            return JSONResponse({"status": "stalled"}, 503)
        return JSONResponse({"status": "ok"})

    @router.get("/readyz", responses={503: {"description": "Something that it needs is gone."}})
    async def readyz() -> Response:
        """The state of each thing that the process needs."""
        states = {
            "postgres": await _postgres(context),
            "roster": "refused" if context.roster_refused else "ok",
            **parts(),
        }
        ready = not any(state in _UNREADY for state in states.values())
        return JSONResponse({"ready": ready, **states}, 200 if ready else 503)

    @router.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """Prometheus metrics."""
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return router


async def _postgres(context: Context) -> str:
    try:
        async with asyncio.timeout(_PING_TIMEOUT):
            await context.database.pool.execute("SELECT 1")
    except Exception:
        return "unreachable"
    return "ok"
