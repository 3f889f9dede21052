"""The query service's routes, for commands."""

from itertools import count
from typing import Any

from seasoned.client import background
from seasoned.client.api import Api, agent_path, experience_path
from seasoned.client.transport import ClientSettings, Unreachable
from seasoned.domain.errors import SeasonedError
from seasoned.settings import load

__all__ = ["Remote", "Unreachable", "agent_path", "experience_path"]

_TIMEOUT_SECONDS = 60
_PAGE = 500


class Remote:
    """`Api` with the environment's settings, as a blocking call."""

    def __init__(self, tenant: str | None = None) -> None:
        settings = load(ClientSettings)
        if settings.token is None:
            raise SeasonedError("SEASONED_TOKEN is not set; `seasoned dev` writes one to its env")
        self._request = background.blocking(Api(settings, tenant, _TIMEOUT_SECONDS).request)

    def __call__(self, method: str, path: str, **options: Any) -> Any:
        return self._request(method, path, **options)

    def ids(self, path: str, name: str, start: str) -> list[str]:
        """The ids that start so, of all that a route lists under `name`."""
        ids: list[str] = []
        for offset in count(0, _PAGE):
            page = self("GET", path, params={"limit": _PAGE, "offset": offset})[name]
            ids += [one["id"] for one in page if one["id"].startswith(start.strip().lower())]
            if len(page) < _PAGE:
                break
        return list(dict.fromkeys(ids))
