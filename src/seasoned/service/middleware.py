"""In front of every route under /api: the token, its allowance, the body's limits, the turn."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seasoned.context import Context
from seasoned.domain.fields import DEFAULT_TENANT
from seasoned.service import access, bodies, otlp_status, problems
from seasoned.service.turns import Turns
from seasoned.store import tokens
from seasoned.store.tokens import Token
from seasoned.telemetry import metrics, tracing

MAX_BYTES_UNDER_WAY = 32 * 1024 * 1024

_OWNER = Token(name="owner", role="owner")
_RETRY = {"Retry-After": "1"}


class ApiMiddleware:
    def __init__(self, app: ASGIApp, context: Context, turns: Turns) -> None:
        self._app = app
        self._context = context
        self._turns = turns
        self._limiter = FixedWindowRateLimiter(MemoryStorage())
        self._under_way = Counter[str]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/api/"):
            await self._app(scope, receive, send)
            return
        started, request = time.monotonic(), Request(scope, receive)

        async def observed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
                # The route, never the path: that holds an agent's name or an event's id.
                route, status = scope.get("route"), message["status"]
                name = getattr(route, "name", "none")
                metrics.HTTP_REQUESTS.labels(name, status).inc()
                metrics.HTTP_SECONDS.labels(name).observe(time.monotonic() - started)
                tracing.served(span, scope["method"], getattr(route, "path_format", None), status)
            await send(message)

        with tracing.span("HTTP", request.headers.get("traceparent"), serving=True) as span:
            try:
                await self._pass(request, observed)
            except ClientDisconnect:
                pass
            except Exception as error:
                await otlp_status.if_otlp(request, problems.answer(error))(scope, receive, observed)

    async def _pass(self, request: Request, send: Send) -> None:
        token = request.state.token = await self._identify(request)
        size = bodies.promised_size(request)
        with self._allowance(token, size):
            body = await bodies.read(request, size)
            if request.scope["path"] != bodies.TRACES_PATH:
                # Every other body is JSON, whatever its content type says.
                body = bodies.checked_json(body)
                MutableHeaders(scope=request.scope)["content-type"] = "application/json"
            request.state.body_size = len(body)
            unread: list[Message] = [{"type": "http.request", "body": body}]

            async def receive() -> Message:
                return unread.pop() if unread else await request.receive()

            answer = partial(self._app, request.scope, receive, send)
            tenant = token.tenant or access.named_tenant(request.headers.get("x-tenant"))
            if request.method in ("GET", "HEAD"):
                await self._turns.take(tenant or DEFAULT_TENANT, "reads", answer)
            elif request.scope["path"].endswith("/recall"):
                await self._turns.take(tenant or DEFAULT_TENANT, "recalls", answer)
            else:
                await answer()

    async def _identify(self, request: Request) -> Token:
        header = request.headers.get("authorization", "").encode("latin-1")
        scheme, _, secret = header.decode(errors="replace").partition(" ")
        owners, secret = self._context.settings.token, secret.strip()
        if scheme.lower() == "bearer" and secret and owners:
            if tokens.same_secret(secret, owners.get_secret_value().strip()):
                return _OWNER
            if token := await tokens.verify(self._context.database.pool, secret):
                return token
        raise HTTPException(401, "send a valid bearer token", {"WWW-Authenticate": "Bearer"})

    @contextmanager
    def _allowance(self, token: Token, size: int) -> Iterator[None]:
        """Each token has its own, so that one caller cannot use up another's."""
        rate = self._context.settings.rate_limit
        key = f"{token.tenant}\0{token.name}"
        if not self._limiter.hit(RateLimitItemPerSecond(rate), key):
            detail = f"over the limit of {rate} requests a second for this token"
            raise HTTPException(429, detail, _RETRY)
        if self._under_way[key] + size > MAX_BYTES_UNDER_WAY:
            detail = f"over the limit of {MAX_BYTES_UNDER_WAY:,} bytes under way for this token"
            raise HTTPException(429, detail, _RETRY)
        self._under_way[key] += size
        try:
            yield
        finally:
            self._under_way[key] -= size
