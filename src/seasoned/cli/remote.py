"""The query service's routes, for commands."""

import os
from typing import Any
from urllib.parse import quote

import httpx

from seasoned.domain.errors import NotFound, SeasonedError
from seasoned.settings import Settings, load


class Unreachable(SeasonedError):
    """The service may answer if it is asked again."""


def experience_path(agent: str) -> str:
    # A dot is escaped too, or the name `..` would climb the path.
    return f"/api/agents/{quote(agent, safe='').replace('.', '%2E')}/experience"


class Remote:
    def __init__(self, tenant: str | None = None) -> None:
        settings = load(Settings)
        if settings.token is None:
            raise SeasonedError("SEASONED_TOKEN is not set; `seasoned dev` writes one to its env")
        headers = {"Authorization": f"Bearer {settings.token.get_secret_value().strip()}"}
        if tenant:
            headers["X-Tenant"] = tenant
        self._url = settings.url
        sent = [(name.encode(), os.fsencode(value)) for name, value in headers.items()]
        try:
            self._client = httpx.Client(base_url=settings.url, headers=sent, timeout=60)
        except httpx.InvalidURL as error:
            raise SeasonedError(f"SEASONED_URL: {error}") from None

    def __call__(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self._client.request(method, path, **options)
            body = response.json()
        except (httpx.InvalidURL, UnicodeEncodeError):
            raise SeasonedError("an argument is too long to send, or is not UTF-8") from None
        except httpx.LocalProtocolError:
            raise SeasonedError("the token or the tenant cannot be sent in a header") from None
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise Unreachable(f"cannot reach SEASONED_URL {self._url}: {cause}") from None
        except ValueError:
            status = response.status_code
            raise Unreachable(f"SEASONED_URL {self._url} answered {status}, with no JSON") from None
        if response.is_success:
            return body
        detail = body.get("detail") if isinstance(body, dict) else None
        if response.status_code == httpx.codes.UNAUTHORIZED:
            detail = "the service does not accept SEASONED_TOKEN"
        kinds = {404: NotFound, 429: Unreachable, 503: Unreachable}
        raise kinds.get(response.status_code, SeasonedError)(f"{detail} ({response.status_code})")
