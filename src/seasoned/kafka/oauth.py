"""Tokens for SASL/OAUTHBEARER: from an OAuth server, from a file, or signed for MSK IAM."""

import asyncio
import os
import re
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import monotonic
from urllib.parse import quote_plus

import httpx
from aiokafka.abc import AbstractTokenProvider
from aiokafka.errors import KafkaConnectionError

from seasoned.domain.errors import SeasonedError
from seasoned.settings import KafkaSettings

_SERVER = "SEASONED_KAFKA_OAUTH_TOKEN_URL"
_REQUEST_SECONDS = 5
_DEFAULT_TOKEN_SECONDS = 300
_MSK_TOKEN_SECONDS = 120  # The credentials behind a token may expire before it does.
_MSK_HOST = re.compile(r"\.kafka(?:-serverless)?\.([a-z0-9-]+)\.amazonaws\.com")

_Token = tuple[str, float]  # With the seconds for which it is good.


class NoToken(KafkaConnectionError):  # type: ignore[misc]
    """aiokafka takes it for a failed connection, and so tries again."""


class TokenRefused(NoToken):
    """Asking again will not help until a setting is changed."""


class TokenProvider(AbstractTokenProvider):  # type: ignore[misc]
    """Reuses a token for half its life. Clients on several threads may share one provider."""

    def __init__(self, fetch: Callable[[], _Token], extensions: str | None) -> None:
        self._fetch = fetch
        pairs = (pair.strip().split("=", 1) for pair in (extensions or "").split(",") if pair)
        self._extensions = dict(pairs)
        self._lock = threading.Lock()
        self._token, self._renew_at = "", 0.0

    async def token(self) -> str:
        return await asyncio.to_thread(self._current)

    def extensions(self) -> dict[str, str]:
        return self._extensions

    def _current(self) -> str:
        with self._lock:
            if monotonic() >= self._renew_at:
                self._token, seconds = self._fetch()
                self._renew_at = monotonic() + seconds / 2
            return self._token


def token_provider(settings: KafkaSettings) -> TokenProvider:
    fetch: Callable[[], _Token]
    if settings.kafka_sasl_mechanism == "AWS_MSK_IAM":
        fetch = partial(_sign_for_msk, _aws_region(settings))
    elif settings.kafka_oauth_token_file:
        fetch = partial(_read_file, settings.kafka_oauth_token_file)
    else:
        fetch = partial(_ask_server, settings)
    key = (
        settings.kafka_password,
        settings.model_dump_json(include=set(KafkaSettings.model_fields)),
    )
    return _providers.setdefault(key, TokenProvider(fetch, settings.kafka_oauth_extensions))


_providers: dict[object, TokenProvider] = {}


def _read_file(path: Path) -> _Token:
    """Read for each connection, since something else renews it."""
    try:
        return path.read_text("utf-8-sig").strip(), 0
    except (OSError, UnicodeDecodeError):
        raise NoToken("SEASONED_KAFKA_OAUTH_TOKEN_FILE cannot be read as text") from None


def _ask_server(settings: KafkaSettings) -> _Token:
    """The client credentials grant. The server may have the brokers' authority, or a public one."""
    from oauthlib.oauth2 import BackendApplicationClient, OAuth2Error

    client = BackendApplicationClient(settings.kafka_username or "")
    secret = settings.kafka_password.get_secret_value() if settings.kafka_password else ""
    trusted = httpx.create_ssl_context()
    try:
        if settings.kafka_ca_file:
            trusted.load_verify_locations(settings.kafka_ca_file)
        answer = httpx.post(
            settings.kafka_oauth_token_url or "",
            content=client.prepare_request_body(scope=settings.kafka_oauth_scope),
            headers={"Content-Type": "application/x-www-form-urlencoded"},
            auth=(quote_plus(client.client_id), quote_plus(secret)),
            timeout=_REQUEST_SECONDS,
            verify=trusted,
        )
    except (httpx.HTTPError, httpx.InvalidURL, OSError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise TokenRefused(f"{_SERVER} is not trusted (check SEASONED_KAFKA_CA_FILE)") from None
        raise NoToken(f"{_SERVER} gives no answer: {type(error).__name__}") from None
    status = f"{_SERVER} answers {answer.status_code}"
    if answer.is_server_error or answer.status_code == httpx.codes.TOO_MANY_REQUESTS:
        raise NoToken(status)
    try:
        grant = client.parse_request_body_response(answer.text)
    except (OAuth2Error, ValueError, TypeError, AttributeError):  # Or JSON of another shape.
        raise TokenRefused(
            f"{status} with no token (check it, SEASONED_KAFKA_USERNAME, "
            "SEASONED_KAFKA_PASSWORD and SEASONED_KAFKA_OAUTH_SCOPE)"
        ) from None
    return grant["access_token"], grant.get("expires_in", _DEFAULT_TOKEN_SECONDS)


def _aws_region(settings: KafkaSettings) -> str:
    in_host = _MSK_HOST.search(settings.kafka_bootstrap)
    region = settings.kafka_aws_region or (in_host[1] if in_host else os.environ.get("AWS_REGION"))
    if not region:
        raise SeasonedError("AWS_MSK_IAM needs SEASONED_KAFKA_AWS_REGION")
    return region


def _sign_for_msk(region: str) -> _Token:
    try:
        from aws_msk_iam_sasl_signer import MSKAuthTokenProvider
    except ImportError:
        raise TokenRefused(
            "AWS_MSK_IAM needs the package aws-msk-iam-sasl-signer-python (the `msk` extra)"
        ) from None
    try:
        token, _ = MSKAuthTokenProvider.generate_auth_token(region)
    except Exception as error:  # With no credentials at all, it is an AttributeError.
        raise NoToken(f"found no AWS credentials to sign with: {type(error).__name__}") from None
    return token, _MSK_TOKEN_SECONDS
