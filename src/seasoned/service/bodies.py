"""The limits on a request's body. Each is checked before the work that it would save."""

import re
from codecs import BOM_UTF8

from starlette.exceptions import HTTPException
from starlette.requests import Request

from seasoned.domain.decoding import MAX_EVENT_BYTES, read_json

MAX_BATCH_BYTES = 4 * 1024 * 1024
MAX_REQUEST_BYTES = 128 * 1024
MAX_VALUES = 150_000

_STRING = re.compile(rb'"(?>[^"\\]++|\\.)*+"?', re.DOTALL)


def size_limit(path: str) -> int:
    if path.startswith("/api/events"):
        return MAX_BATCH_BYTES
    return MAX_EVENT_BYTES if path.endswith("/experience") else MAX_REQUEST_BYTES


def promised_size(request: Request) -> int:
    """The most that reading this body can take. One that is known to be too large is refused."""
    limit = size_limit(request.scope["path"])
    if "transfer-encoding" in request.headers:
        return limit
    size = int(request.headers.get("content-length", 0))
    if size > limit:
        raise _too_large(limit)
    return size


async def read(request: Request, limit: int) -> bytes:
    """Every body is JSON, whatever its content type says, and is held to the rules for events."""
    received = bytearray()
    async for chunk in request.stream():
        received += chunk
        if len(received) > limit:
            raise _too_large(limit)
    body = bytes(received).removeprefix(BOM_UTF8)
    # A value of three bytes takes hundreds once it is parsed and validated.
    if _values(body) > MAX_VALUES and _values(_STRING.sub(b"", body)) > MAX_VALUES:
        raise HTTPException(413, f"the body is over the limit of {MAX_VALUES:,} JSON values")
    if body:
        read_json(body, limit)
    return body


def _values(body: bytes) -> int:
    return body.count(b",") + body.count(b"[") + body.count(b"{")


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"the body is over this route's limit of {limit:,} bytes")
