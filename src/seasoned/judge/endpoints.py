"""Where a model is served, and with which key."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from pydantic_core import to_json

from seasoned.domain.providers import Caching, Provider
from seasoned.judge.caching import caching_for

OPENAI_URL = "https://api.openai.com/v1"
ANTHROPIC_URL = "https://api.anthropic.com/v1"

_OPENAI_HOST = "api.openai.com"
_ANTHROPIC_HOST = "api.anthropic.com"
_PRIVATE_DOMAINS = (
    "localhost",
    "local",
    "localdomain",
    "internal",
    "lan",
    "home",
    "corp",
    "arpa",
    "svc",
)


@dataclass(frozen=True, slots=True)
class Endpoint:
    model: str
    base_url: str = field(repr=False)  # it may hold a password
    key: str | None = field(default=None, repr=False)
    key_variable: str | None = None
    forced_tool: bool = False  # Anthropic ignores `response_format`
    problem: str | None = None  # why no call can be made
    parameters: bytes = field(default=b"{}", repr=False)  # as JSON, which can be hashed
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    caching: Caching = "automatic"

    @property
    def host(self) -> str | None:
        return _host(self.base_url)

    @property
    def is_private(self) -> bool:
        """Whether the server's address or name is one that the internet does not reach."""
        host = (self.host or "").rstrip(".")
        try:
            return not ip_address(host).is_global
        except ValueError:
            return "." not in host or host.rpartition(".")[2] in _PRIVATE_DOMAINS


def endpoint_for(model: str, providers: Sequence[Provider]) -> Endpoint:
    """The first provider that matches, else Anthropic for `claude-*`, else `OPENAI_BASE_URL`."""
    name = model.lower()
    for provider in providers:
        if fnmatchcase(name, provider.models.lower()):
            return _provided(model, provider)
    url = _variable("OPENAI_BASE_URL") or OPENAI_URL
    # With no key of Anthropic's, a gateway may serve Claude. OpenAI itself never does.
    if name.startswith("claude-") and (
        _variable("ANTHROPIC_API_KEY") or _host(url) == _OPENAI_HOST
    ):
        return _endpoint(model, ANTHROPIC_URL, "ANTHROPIC_API_KEY")
    return _endpoint(model, url, "OPENAI_API_KEY")


def _provided(model: str, provider: Provider) -> Endpoint:
    variable = provider.api_key_env
    endpoint = _endpoint(model, provider.base_url, variable, needs_key=bool(variable))
    headers, problem = dict(provider.headers), endpoint.problem
    for header, name in provider.headers_env.items():
        headers[header] = value = _variable(name) or ""
        if not (value and value.isascii() and value.isprintable()):
            problem = problem or f"no {header} header for {model}: set {name} to ASCII text"
    parameters = to_json(provider.parameters, inf_nan_mode="null")
    return replace(
        endpoint,
        problem=problem,
        parameters=parameters,
        headers=tuple(headers.items()),
        caching=provider.caching or endpoint.caching,
    )


def _endpoint(model: str, url: str, variable: str | None, *, needs_key: bool = False) -> Endpoint:
    key, host = _variable(variable) if variable else None, _host(url)
    problem = None
    if host is None:
        problem = f"no address for {model}: OPENAI_BASE_URL or its base_url is not an http(s) URL"
    elif not key and (needs_key or host in (_OPENAI_HOST, _ANTHROPIC_HOST)):
        problem = f"no key for {model}: set {variable or 'api_key_env for its provider'}"
    elif key and not (key.isascii() and key.isprintable()):
        problem = f"{variable} holds characters that no key has"
    return Endpoint(
        model,
        url,
        key,
        variable,
        host == _ANTHROPIC_HOST,
        problem,
        caching=caching_for(host, model),
    )


def _variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


@lru_cache(maxsize=256)
def _host(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.port != 0 and url.isprintable()
    except ValueError:
        return None
    return parts.hostname if valid else None
