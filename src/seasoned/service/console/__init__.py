"""The review console and the API reference: static files that hold no data and need no token."""

from collections.abc import Callable, Coroutine
from hashlib import sha256
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request, Response

_STATIC = Path(__file__).parent / "static"
_PAGES = {"index.html": "/", "reference.html": "/docs"}
# Not `mimetypes`: it reads the host's tables, and a browser refuses a module of the wrong type.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy to make one, the browser refuses every string that would be parsed as markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def _serving(file: Path) -> Callable[[Request], Coroutine[Any, Any, Response]]:
    body = file.read_bytes()
    tag = f'"{sha256(body).hexdigest()[:16]}"'
    headers = _HEADERS | {"ETag": tag}

    async def console_file(request: Request) -> Response:
        if tag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(body, headers=headers, media_type=_MEDIA_TYPES[file.suffix])

    return console_file


def _router() -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    for file in sorted(_STATIC.rglob("*")):
        if file.suffix in _MEDIA_TYPES:
            name = file.relative_to(_STATIC).as_posix()
            path = _PAGES.get(name, f"/console/{name}")
            routes.add_route(path, _serving(file), ["GET"], include_in_schema=False)
    return routes


router = _router()
