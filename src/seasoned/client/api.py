"""The HTTP client for the query service. Both the Python client and the commands use it."""

import os
import re
from typing import Any
from urllib.parse import quote

import httpx

from seasoned.client.transport import ClientSettings, Denied, Refused, Unreachable
from seasoned.domain.errors import NotFound, SeasonedError

_TOKEN = re.compile(r"[!-~]+")
_ERRORS = {403: Denied, 404: NotFound, 429: Unreachable, 503: Unreachable}


def agent_path(agent: str) -> str:
    # A dot is escaped too, or the name `..` would climb the path.
    return f"/api/agents/{quote(agent, safe='').replace('.', '%2E')}"


def experience_path(agent: str) -> str:
    return f"{agent_path(agent)}/experience"


class Api:
    """Sends requests with the token and tenant, and raises a `SeasonedError` for each failure."""

    def __init__(
        self, settings: ClientSettings, tenant: str | None, timeout: float | None = None
    ) -> None:
        token = settings.token.get_secret_value().strip() if settings.token else ""
        if not _TOKEN.fullmatch(token):
            raise SeasonedError(
                "SEASONED_TOKEN should hold a token; `seasoned token create` makes one"
            )
        headers = {
            b"Authorization": f"Bearer {token}".encode(),
            b"Content-Type": b"application/json",
        }
        if tenant:
            headers[b"X-Tenant"] = os.fsencode(tenant)
        try:
            self._http = httpx.AsyncClient(base_url=settings.url, headers=headers, timeout=timeout)
        except httpx.InvalidURL as error:
            raise SeasonedError(f"SEASONED_URL: {error}") from None
        self._url = self._http.base_url.copy_with(username=None, password=None)

    async def request(self, method: str, path: str, **options: Any) -> Any:
        """Return the answer's JSON or Markdown, or None for a 204. `options` are those of httpx."""
        try:
            response = await self._http.request(method, path, **options)
        except (httpx.InvalidURL, UnicodeEncodeError):
            raise Refused("an argument is too long to send, or is not UTF-8") from None
        except httpx.LocalProtocolError:
            raise Refused("the tenant's name cannot be sent in a header") from None
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise Unreachable(f"cannot reach SEASONED_URL {self._url}: {cause}") from None
        return self._read(response)

    async def aclose(self) -> None:
        await self._http.aclose()

    def _read(self, response: httpx.Response) -> Any:
        status, media_type = response.status_code, response.headers.get("Content-Type", "")
        if status == httpx.codes.NO_CONTENT:
            return None
        if status == httpx.codes.UNAUTHORIZED:
            raise Denied(f"the service does not accept SEASONED_TOKEN ({status})")
        if response.is_success and media_type.startswith("text/markdown"):
            return response.text
        try:
            body = response.json()
        except ValueError:
            raise Unreachable(f"SEASONED_URL {self._url} answered {status}, with no JSON") from None
        if response.is_success:
            return body
        if not (media_type.startswith("application/problem+json") and isinstance(body, dict)):
            raise Unreachable(f"SEASONED_URL {self._url} answered {status}, not as Seasoned does")
        error = _ERRORS.get(status, Refused if response.is_client_error else SeasonedError)
        raise error(f"{body.get('detail')} ({status})")
