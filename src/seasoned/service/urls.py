"""How every route under /api reads its URL: names stay whole, and no parameter is ignored."""

from urllib.parse import unquote

from fastapi import Request
from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Param, Query
from starlette.types import ASGIApp, Receive, Scope, Send

from seasoned.domain.errors import Unreadable

_MAX_NAME_CHARS = 100


class RouteOnRawPath:
    """Leaves the path percent-encoded, so that a `%2F` in a name is not taken for a separator."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            scope["path"] = scope["raw_path"].decode("latin-1")
        await self._app(scope, receive, send)


async def read_url(request: Request) -> None:
    """Decode the path's values, and refuse a query parameter that the route does not have."""
    request.path_params.update({name: unquote(raw) for name, raw in request.path_params.items()})
    if request.scope["query_string"] and request.scope["path"].startswith("/api/"):
        fields = get_flat_params(request.scope["route"].dependant)
        known = {one.alias for one in fields if _is_in_query(one.field_info)}
        if unknown := [name for name in request.query_params if name not in known]:
            taken = ", ".join(sorted(known)) or "none"
            name = unknown[0][:_MAX_NAME_CHARS]
            raise Unreadable(f"{name}: is no query parameter of this route, which takes {taken}")


def _is_in_query(info: object) -> bool:
    """A field of a model of query parameters is no `Param` at all."""
    return isinstance(info, Query) or not isinstance(info, Param)
