"""Turns a URL as libpq reads it into what asyncpg can connect with.

asyncpg sends each parameter that it does not know to the server as a setting, which refuses it.
"""

import os
import ssl
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO
from urllib.parse import parse_qsl, urlencode, urlsplit

from seasoned.domain.errors import SeasonedError

_CONNECT_SECONDS = 10
# Hints that change neither where it connects nor whom it trusts.
_IGNORED = (
    "client_encoding",
    "gssdelegation",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "max_protocol_version",
    "min_protocol_version",
    "sslcertmode",
    "sslcompression",
    "sslsni",
    "tcp_user_timeout",
)
_UNSUPPORTED = ("hostaddr", "replication", "require_auth", "requirepeer", "sslcrldir")
_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")


class BadUrl(SeasonedError):
    def __init__(self, cause: str = "should be a postgresql:// URL") -> None:
        super().__init__(f"SEASONED_DATABASE_URL: {cause}")


@dataclass(frozen=True, slots=True)
class Servers:
    urls: list[str]
    timeout: float  # For each, so that a silent one does not hide the next.


def read_url(url: str) -> Servers:
    try:
        parts = urlsplit(url.strip())
        given = dict(parse_qsl(parts.query, strict_parsing=True))
    except ValueError:
        raise BadUrl from None
    if parts.scheme not in ("postgresql", "postgres"):
        raise BadUrl
    seconds = given.pop("connect_timeout", "0")
    if not seconds.isdecimal():
        raise BadUrl("connect_timeout should be a whole number of seconds")
    if given.pop("gssencmode", None) == "require":
        raise BadUrl("gssencmode=require is not supported; use sslmode=verify-full")
    if refused := [name for name in _UNSUPPORTED if name in given]:
        raise BadUrl(f"the parameter {refused[0]} is not supported")
    given.setdefault("application_name", given.pop("fallback_application_name", "seasoned"))
    _settle_tls(given)

    login, at, hosts = parts.netloc.rpartition("@")
    if "," in hosts + given.get("host", "") and "PGTARGETSESSIONATTRS" not in os.environ:
        given.setdefault("target_session_attrs", "read-write")
    query = urlencode({name: value for name, value in given.items() if name not in _IGNORED})
    # Only asyncpg, with all the hosts before it, can prefer one and settle for another.
    together = given.get("target_session_attrs") == "prefer-standby"
    urls = [
        f"{parts.scheme}://{login}{at}{host}{parts.path}?{query}"
        for host in ([hosts] if together else hosts.split(","))
    ]
    return Servers(urls, int(seconds) or _CONNECT_SECONDS)


def _settle_tls(given: dict[str, str]) -> None:
    if given.pop("ssl", None) == "true":
        given.setdefault("sslmode", "require")
    root = given.get("sslrootcert") or os.environ.get("PGSSLROOTCERT")
    # asyncpg has no channel binding. A checked certificate keeps out the same go-between.
    if given.pop("channel_binding", None) == "require" or root == "system":
        given["sslmode"] = "verify-full"
    mode = given.get("sslmode") or os.environ.get("PGSSLMODE")
    has_own = root or os.path.exists(os.path.expanduser("~/.postgresql/root.crt"))
    if root == "system" or (mode == "verify-full" and not has_own):
        machines = ssl.get_default_verify_paths()
        given["sslrootcert"] = machines.cafile or _bundle(machines.capath).name
    for name in _FILES:
        if name in given and not (os.access(given[name], os.R_OK) and Path(given[name]).is_file()):
            raise BadUrl(f"the file that {name} names cannot be read")


@cache
def _bundle(folder: str | None) -> IO[bytes]:
    """A folder's certificates as one file, since asyncpg takes no folder."""
    hashed = [one for one in Path(folder).glob("*.[0-9]") if one.is_file()] if folder else []
    if not hashed:
        raise BadUrl("this machine has no root certificates; name a file in sslrootcert")
    file = NamedTemporaryFile(suffix=".pem", buffering=0)  # noqa: SIM115
    file.write(b"\n".join(one.read_bytes() for one in hashed))
    return file
