"""The HTTP transport: one agent's calls to the query service."""

from typing import Any

from seasoned.client.api import Api, experience_path
from seasoned.client.outgoing import as_sent
from seasoned.client.transport import ClientSettings
from seasoned.domain.events import Event
from seasoned.domain.recall import Recalled, RecallQuery


class OverHttp:
    def __init__(self, settings: ClientSettings, tenant: str, agent: str) -> None:
        self._api = Api(settings, tenant)
        self._path = experience_path(agent)

    async def connect(self) -> None:
        """Each request connects by itself."""

    async def recall(self, query: RecallQuery, traceparent: str | None) -> Recalled:
        body = query.model_dump_json(exclude_defaults=True).encode()
        answer = await self._post(f"{self._path}/recall", body, traceparent)
        return Recalled.model_validate(answer)

    async def publish(self, event: Event, traceparent: str | None) -> None:
        await self._post("/api/events", b"[%b]" % as_sent(event), traceparent)

    async def remember(self, event: Event) -> Any:
        """This route files the lesson before it answers, so the next recall finds it."""
        return await self._post(self._path, as_sent(event), None)

    async def aclose(self) -> None:
        await self._api.aclose()

    async def _post(self, path: str, body: bytes, traceparent: str | None) -> Any:
        headers = {"traceparent": traceparent} if traceparent else None
        return await self._api.request("POST", path, content=body, headers=headers)
