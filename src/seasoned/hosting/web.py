"""Uvicorn as one part of a process among others."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from seasoned.domain.errors import SeasonedError

_GRACE = 8
_MAX_HEAD_BYTES = 128 * 1024


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The process has its own handlers.


def listen(host: str, port: int, variable: str) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or "").partition(" (while")[0]
        raise SeasonedError(f"cannot listen on {host}:{port}: {cause}; set {variable}") from None


async def serve(app: ASGIApp, listener: socket.socket) -> None:
    """Serves until cancelled, and then lets the requests under way finish."""
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,  # A URL can hold a query or an event's id.
        lifespan="off",
        http="h11",  # With httptools, uvicorn holds headers of any size in memory.
        h11_max_incomplete_event_size=_MAX_HEAD_BYTES,
        server_header=False,
        timeout_graceful_shutdown=_GRACE,
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await serving
