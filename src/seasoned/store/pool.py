"""The pool of connections, which follows the primary through a failover."""

import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import monotonic
from typing import TYPE_CHECKING, Any

import asyncpg
from pydantic_core import from_json, to_json

from seasoned.domain.errors import SeasonedError
from seasoned.settings import Settings
from seasoned.store.queries import Pool
from seasoned.store.urls import BadUrl, Servers, read_url

if TYPE_CHECKING:
    _Base = asyncpg.Connection[asyncpg.Record]
else:
    _Base = asyncpg.Connection

_QUICK_TIMEOUT = 30
_READ_ONLY_SECONDS = 2
_JIT_OFF = """
    SELECT format('ALTER ROLE SESSION_USER IN DATABASE %I SET jit = off', current_database())
    WHERE current_setting('jit')::bool
"""
_AWAY = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.TargetServerAttributeNotMatched,
)


class PostgresUnreachable(SeasonedError):
    """No server takes the connection, which may pass with no change of settings."""


class _Connection(_Base):
    opened_at: float


class _Connector:
    """Tries the URL's hosts in turn, starting with the one that last served."""

    def __init__(self, servers: Servers) -> None:
        self._urls, self._timeout = servers.urls, servers.timeout

    async def __call__(self, *_: object, **options: Any) -> _Connection:
        failures = []
        for url in self._urls:
            try:
                connection: _Connection = await asyncpg.connect(
                    url, timeout=self._timeout, **options
                )
            except _AWAY as error:
                failures.append(error)
            else:
                self._urls = sorted(self._urls, key=lambda other: other != url)
                connection.opened_at = monotonic()
                return connection
        raise failures[0]


async def _set_up(connection: _Base) -> None:
    # asyncpg would set `jit` as it looks up a type, which pins the session in RDS Proxy.
    driver: Any = connection
    driver._server_caps = driver._server_caps._replace(jit=False)
    # Batches travel as one `json` parameter. `jsonb` comes back as text, for pydantic to parse.
    await connection.set_type_codec(
        "json", schema="pg_catalog", encoder=to_json, decoder=from_json, format="binary"
    )


async def _turn_jit_off(pool: Pool) -> None:
    """The planner overrates the look-ups of a large batch, and would compile them each time.

    It becomes this role's default in this database: a pooler loses a `SET`, or pins the session.
    """
    if statement := await pool.fetchval(_JIT_OFF):
        # A standby refuses, and so does a server on which another process is just doing the same.
        with suppress(asyncpg.PostgresError):
            await pool.execute(statement)
        await pool.expire_connections()


async def _release(connection: Any) -> None:
    """Soon drops a connection to a read-only node, so that the next one can find the primary.

    It costs no round trip: the server reports both settings by itself, and no use of a connection
    leaves session state to reset.
    """
    reported = connection.get_settings()
    names = "in_hot_standby", "default_transaction_read_only"
    read_only = any(getattr(reported, name, None) == "on" for name in names)
    if read_only and monotonic() - connection.opened_at > _READ_ONLY_SECONDS:
        connection.terminate()


@asynccontextmanager
async def open_pool(settings: Settings, *, tune: bool = True) -> AsyncIterator[Pool]:
    """Connect. Without `tune`, no default of the role is changed."""
    if settings.database_url is None:
        raise SeasonedError(
            "SEASONED_DATABASE_URL is not set; `seasoned dev` starts a database and prints it"
        )
    try:
        pool = await asyncpg.create_pool(
            connect=_Connector(read_url(settings.database_url.get_secret_value())),
            connection_class=_Connection,
            min_size=1,
            max_size=settings.database_pool,
            statement_cache_size=settings.database_statement_cache,
            command_timeout=_QUICK_TIMEOUT,
            init=_set_up,
            reset=_release,
        )
    except (
        *_AWAY,
        ValueError,
        OverflowError,
        asyncpg.PostgresError,
        asyncpg.InterfaceError,
    ) as error:
        raise _explained(error) from None
    try:
        if tune:
            await _turn_jit_off(pool)
        yield pool
    finally:
        pool.terminate()


def _explained(error: Exception) -> SeasonedError:
    failed, cause = "cannot reach Postgres at SEASONED_DATABASE_URL", str(error).partition("\n")[0]
    if isinstance(error, ssl.SSLCertVerificationError):
        return SeasonedError(
            f"{failed}: its certificate is not trusted: {error.verify_message.rstrip('.')} "
            "(check the host's name, and name the authority's file in sslrootcert)"
        )
    if isinstance(error, ssl.SSLError):
        return SeasonedError(f"{failed}: TLS: {cause} (check sslrootcert, sslcert and sslkey)")
    if "rejected SSL upgrade" in cause:
        return SeasonedError(f"{failed}: the URL asks for TLS, which the server does not offer")
    if isinstance(error, asyncpg.ClientConfigurationError):
        return BadUrl(cause)
    if isinstance(error, ValueError | OverflowError):  # Its message may quote part of a password.
        return BadUrl()
    if isinstance(error, asyncpg.TargetServerAttributeNotMatched):
        cause = "no host takes writes, or is what target_session_attrs asks for"
    failure = PostgresUnreachable if isinstance(error, _AWAY) else SeasonedError
    return failure(f"{failed}: {cause or 'no answer in time'}")
