"""Bearer tokens. Only a hash of each is stored."""

import re
import secrets
from datetime import datetime
from hashlib import sha256
from typing import Literal

from pydantic import BaseModel

from seasoned.domain.errors import Conflict, NotFound
from seasoned.store.database import Reader, queries

_SQL = queries("tokens")
_SHAPE = re.compile(r"sea_([0-9a-f]{12})_[0-9a-f]{48}")

Role = Literal["owner", "operator", "agent"]


class Token(BaseModel):
    name: str
    role: Role
    tenant: str | None = None
    agent: str | None = None
    created: datetime | None = None
    revoked: datetime | None = None


def _digest(secret: str) -> bytes:
    return sha256(secret.encode()).digest()


def same_secret(one: str, other: str) -> bool:
    return secrets.compare_digest(_digest(one), _digest(other))


async def create(writer: Reader, token: Token) -> str:
    """Returns the secret, which cannot be read again."""
    id = secrets.token_hex(6)
    secret = f"sea_{id}_{secrets.token_hex(24)}"
    row = id, token.name, token.role, token.tenant, token.agent, _digest(secret)
    if not await writer.fetchval(_SQL["create"], *row):
        raise Conflict(f"a token named {token.name!r} exists; revoke it or pick another name")
    return secret


async def verify(reader: Reader, secret: str) -> Token | None:
    shape = _SHAPE.fullmatch(secret)
    row = await reader.fetchrow(_SQL["find"], shape[1]) if shape else None
    if row and secrets.compare_digest(row["digest"], _digest(secret)):
        return Token.model_validate(dict(row))
    return None


async def every(reader: Reader) -> list[Token]:
    return [Token.model_validate(dict(row)) for row in await reader.fetch(_SQL["every"])]


async def revoke(writer: Reader, name: str) -> None:
    if not await writer.fetchval(_SQL["revoke"], name):
        raise NotFound(f"no token in use is named {name!r}")
