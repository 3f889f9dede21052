"""One agent's calls to the query service's routes."""

import re
from urllib.parse import quote

import httpx
from pydantic_core import PydanticSerializationError

from seasoned.client.transport import ClientSettings, Refused
from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.domain.events import Event, Remember
from seasoned.domain.recalling import Recalled, RecallQuery

_TOKEN = re.compile(r"[!-~]+")


class Service:
    """Requests with the settings' token. A failure is one line."""

    def __init__(self, settings: ClientSettings, tenant: str | None = None) -> None:
        token = settings.token.get_secret_value().strip() if settings.token else ""
        if not _TOKEN.fullmatch(token):
            raise SeasonedError(
                "SEASONED_TOKEN should hold a token; `seasoned token create` makes one"
            )
        headers = {b"Authorization": f"Bearer {token}".encode()}
        headers[b"Content-Type"] = b"application/json"
        if tenant:
            headers[b"X-Tenant"] = tenant.encode()
        self._url = settings.url
        self._http = httpx.AsyncClient(base_url=settings.url, headers=headers, timeout=None)

    async def call(
        self, method: str, path: str, body: bytes | None = None, traceparent: str | None = None
    ) -> bytes:
        headers = {"traceparent": traceparent} if traceparent else None
        try:
            response = await self._http.request(method, path, content=body, headers=headers)
        except httpx.LocalProtocolError:
            raise Refused("the tenant's name cannot be sent in a header") from None
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise SeasonedError(f"cannot reach SEASONED_URL {self._url}: {cause}") from None
        if response.is_success:
            return response.content
        status = response.status_code
        if status == httpx.codes.UNAUTHORIZED:
            raise Refused("the service does not accept SEASONED_TOKEN")
        if not response.headers.get("Content-Type", "").startswith("application/problem+json"):
            raise SeasonedError(f"SEASONED_URL {self._url} answered {status}")
        final = response.is_client_error and status != httpx.codes.TOO_MANY_REQUESTS
        raise (Refused if final else SeasonedError)(f"{response.json().get('detail')} ({status})")

    async def aclose(self) -> None:
        await self._http.aclose()


class OverHttp(Service):
    def __init__(self, settings: ClientSettings, tenant: str, agent: str) -> None:
        super().__init__(settings, tenant)
        # A dot is escaped too, or the name `..` would climb the path.
        self._path = f"/api/agents/{quote(agent, safe='').replace('.', '%2E')}/experience"

    async def recall(self, query: RecallQuery, traceparent: str | None) -> Recalled:
        body = query.model_dump_json(exclude_none=True).encode()
        answer = await self.call("POST", f"{self._path}/recall", body, traceparent)
        return Recalled.model_validate_json(answer)

    async def publish(self, event: Event, traceparent: str | None) -> None:
        try:
            body = event.model_dump_json(exclude_none=True).encode()
        except PydanticSerializationError:
            raise Unreadable("the event holds a value that JSON in UTF-8 cannot express") from None
        if isinstance(event, Remember):  # This route files it before it answers.
            await self.call("POST", self._path, body, traceparent)
        else:
            await self.call("POST", "/api/events", b"[%b]" % body, traceparent)
