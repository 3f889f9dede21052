"""Avro schemas from a Schema Registry, fetched once each."""

import asyncio
import re
import ssl
from math import inf
from typing import Any
from urllib.parse import quote

import httpx
from cachetools import TLRUCache

from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.formats import avro
from seasoned.formats.framing import SchemaId
from seasoned.settings import Settings

_TIMEOUT = 10
_RETRY_SECONDS = 1
_UNKNOWN_SECONDS = 30
_MAX_CACHED = 1000
_MAX_REFERENCES = 100
_NOT_FOUND_CODES = (40401, 40402, 40403)
_CONTEXT = re.compile(r":\.[^:]*:")

_Answer = avro.Schema | SeasonedError


class RegistryUnavailable(SeasonedError):
    """No fault of the message, which must be tried again."""


def _expiry(_: object, answer: _Answer, now: float) -> float:
    if isinstance(answer, avro.Schema):
        return inf
    return now + (_UNKNOWN_SECONDS if isinstance(answer, Unreadable) else _RETRY_SECONDS)


class Registry:
    def __init__(self, url: str, settings: Settings) -> None:
        self._url = url
        self._settings = settings
        self._client: httpx.AsyncClient | None = None
        self._answers = TLRUCache[tuple[SchemaId, str], _Answer](_MAX_CACHED, _expiry)
        self._fetching = asyncio.Lock()

    async def schema(self, id: SchemaId, topic: str) -> avro.Schema:
        """An error is kept for a while too, so that a backlog asks once and not once a message."""
        if (answer := self._answers.get((id, topic))) is None:
            async with self._fetching:
                try:
                    answer = self._answers.get((id, topic)) or await self._fetch(id, topic)
                except SeasonedError as error:
                    answer = error
                self._answers.setdefault((id, topic), answer)
        if isinstance(answer, SeasonedError):
            raise type(answer)(*answer.args)
        return answer

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _fetch(self, id: SchemaId, topic: str) -> avro.Schema:
        """Ids count anew in each of a registry's contexts. The topic's subject tells which."""
        path = f"schemas/{'ids' if isinstance(id, int) else 'guids'}/{id}"
        entry = await self._get(f"{path}?subject={topic}-value") or await self._get(path)
        if entry and entry.get("schemaType", "AVRO") != "AVRO":
            raise Unreadable(f"schema {id} is not an Avro schema; see the source's `format`")
        return avro.parse_schema(await self._with_references(entry, id, set()))

    async def _with_references(
        self, entry: dict[str, Any] | None, id: SchemaId, seen: set[str]
    ) -> list[str]:
        """The schema's text, after those of the schemas that it refers to."""
        if entry is None:
            part = "a schema that is referred to by " * bool(seen)
            raise Unreadable(f"the schema registry does not have {part}schema {id}")
        texts, context = [], _CONTEXT.match(str(entry.get("subject")))
        for reference in entry.get("references") or []:
            subject = str(reference["subject"])
            if context and not _CONTEXT.match(subject):
                subject = context[0] + subject
            path = f"subjects/{quote(subject, safe='')}/versions/{int(reference['version'])}"
            if path not in seen:
                seen.add(path)
                if len(seen) > _MAX_REFERENCES:
                    raise Unreadable(
                        f"schema {id} is over the limit of {_MAX_REFERENCES} references"
                    )
                found = await self._get(path) or await self._get(f"{path}?deleted=true")
                texts += await self._with_references(found, id, seen)
        return [*texts, entry["schema"]]

    async def _get(self, path: str) -> dict[str, Any] | None:
        """None if the registry has no such schema."""
        try:
            self._client = self._client or self._connect()
            response = await self._client.get(path)
        except (httpx.HTTPError, OSError) as error:
            tls = "CERTIFICATE_VERIFY_FAILED" in str(error)
            cause = "see SEASONED_SCHEMA_REGISTRY_CA_FILE" if tls else type(error).__name__
            raise RegistryUnavailable(f"the schema registry cannot be reached: {cause}") from None
        try:
            body = response.json()
        except ValueError:
            body = None
        answer: dict[str, Any] = body if isinstance(body, dict) else {}
        if response.is_success and isinstance(answer.get("schema"), str):
            return answer
        # Any other 404 comes from a proxy or a wrong URL, and says nothing of the message.
        if answer.get("error_code") in _NOT_FOUND_CODES:
            return None
        setting = "USERNAME and _PASSWORD" if response.status_code in (401, 403) else "URL"
        raise RegistryUnavailable(
            f"the schema registry answered {response.status_code} with no schema; "
            f"see SEASONED_SCHEMA_REGISTRY_{setting}"
        )

    def _connect(self) -> httpx.AsyncClient:
        settings = self._settings
        tls = ssl.create_default_context(cafile=settings.schema_registry_ca_file)
        if settings.schema_registry_cert_file:
            tls.load_cert_chain(
                settings.schema_registry_cert_file, settings.schema_registry_key_file
            )
        user, password = settings.schema_registry_username, settings.schema_registry_password
        auth = (user, password.get_secret_value() if password else "") if user else None
        return httpx.AsyncClient(base_url=self._url, auth=auth, verify=tls, timeout=_TIMEOUT)
