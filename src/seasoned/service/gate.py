"""In front of every route under /api: the token, the rate, and the limits on the body."""

from codecs import BOM_UTF8

from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from seasoned.domain.decoding import read_json
from seasoned.learning.context import Context
from seasoned.service import problems
from seasoned.store import tokens
from seasoned.store.tokens import Token
from seasoned.telemetry import metrics, tracing

MAX_BODY_BYTES = 4 * 1024 * 1024

_OWNER = Token(name="owner", role="owner")


class Gate:
    def __init__(self, app: ASGIApp, context: Context) -> None:
        self._app = app
        self._context = context
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/api/"):
            await self._app(scope, receive, send)
            return

        async def counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Cache-Control"] = "no-store"
                route = getattr(scope.get("route"), "name", "none")
                metrics.HTTP_REQUESTS.labels(route, message["status"]).inc()
                span.set_attributes({"http.route": route, "http.status_code": message["status"]})
            await send(message)

        request = Request(scope, receive)
        with tracing.span(scope["method"], request.headers.get("traceparent")) as span:
            try:
                request.state.token = await self._admit(request)
                await self._app(scope, await _checked_body(request), counted)
            except ClientDisconnect:
                pass
            except Exception as error:
                await problems.answer(error)(scope, receive, counted)

    async def _admit(self, request: Request) -> Token:
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        settings, secret = self._context.settings, secret.strip()
        token: Token | None = None
        if scheme.lower() == "bearer" and secret and settings.token:
            if tokens.same_secret(secret, settings.token.get_secret_value().strip()):
                token = _OWNER
            else:
                token = await tokens.verify(self._context.database.pool, secret)
        if token is None:
            raise HTTPException(401, "send a valid bearer token", {"WWW-Authenticate": "Bearer"})
        if not self._limiter.hit(RateLimitItemPerSecond(settings.rate_limit), token.name):
            detail = f"over the limit of {settings.rate_limit} requests a second for this token"
            raise HTTPException(429, detail, {"Retry-After": "1"})
        return token


async def _checked_body(request: Request) -> Receive:
    """Every body is JSON, whatever its content type says, and is held to the rules for events."""
    too_large = HTTPException(413, f"the body is over the limit of {MAX_BODY_BYTES:,} bytes")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    checked = bytes(body).removeprefix(BOM_UTF8)
    if checked:
        read_json(checked, MAX_BODY_BYTES)
        MutableHeaders(scope=request.scope)["content-type"] = "application/json"
    request.state.body_size = len(checked)
    unread: list[Message] = [{"type": "http.request", "body": checked}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    return receive
