"""One endpoint's pooled client, and the dialect that has worked with it."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import aiohttp
import openai
from pydantic_core import from_json, to_json

from seasoned.judge.answers import ModelUnavailable
from seasoned.judge.completions import Completion, read_body, read_completion
from seasoned.judge.dialect import TOKEN_LIMITS, Dialect, Message
from seasoned.judge.endpoints import Endpoint
from seasoned.judge.failures import BAD_REQUEST, ErrorResponse, Unexplained, error_within, failure


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        url = urlsplit(endpoint.base_url)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        path = url.path.rstrip("/").removesuffix("/chat/completions")  # as Azure's portal gives it
        self._endpoint = endpoint
        self._parameters: dict[str, Any] = from_json(endpoint.parameters)
        self._dialect = Dialect(
            "tool" if endpoint.forced_tool else "json_schema",
            endpoint.caching,
            bounded_lists=endpoint.is_private,
        )
        self._thinks = False
        self._options: openai.RequestOptions = {
            "headers": _headers(endpoint, azure="api-version" in query)
        }
        self._client = openai.AsyncOpenAI(
            base_url=url._replace(path=path, query="", fragment="").geturl(),
            default_query=query,
            api_key=endpoint.key or "none",  # given nothing, the client takes OPENAI_API_KEY
            max_retries=0,
            timeout=None,  # the judge's deadline covers the whole exchange
            http_client=openai.DefaultAioHttpClient(follow_redirects=False),
        )

    async def complete(
        self, messages: Sequence[Message], schema: str, answer_tokens: int, *, doubled: bool = False
    ) -> Completion:
        """Ask once, and again without a parameter that the provider rejected.

        Each call steps down from what it sent itself, so calls that meet one error together take
        one step. A dialect is kept once it has worked: a bad input cannot spoil it for the rest.
        """
        dialect = known = self._dialect
        while True:
            max_tokens = dialect.max_tokens(answer_tokens, thinks=self._thinks)
            request = dialect.request(messages, schema, max_tokens * (2 if doubled else 1))
            answer = await self._post(self._with_parameters(request))
            if isinstance(answer, Completion):
                break
            plainer = dialect.after(answer.message, bad_request=answer.status in BAD_REQUEST)
            if plainer == dialect:
                raise failure(self._endpoint, answer)
            dialect = plainer
        if self._dialect is known:
            self._dialect = dialect
        if answer.cut_off and (answer.thought or not answer.text.strip()):
            self._thinks = True
        return answer

    async def aclose(self) -> None:
        await self._client.close()

    def _with_parameters(self, request: dict[str, Any]) -> dict[str, Any]:
        """The roster's parameters win. Providers reject a request with both token limits."""
        if self._parameters.keys() & TOKEN_LIMITS:
            request = request | dict.fromkeys(TOKEN_LIMITS)
        request = {"model": self._endpoint.model} | request | self._parameters
        return {name: value for name, value in request.items() if value is not None}

    async def _post(self, request: dict[str, Any]) -> Completion | ErrorResponse:
        # `chat.completions.create` would walk the request and build models of the response.
        host = self._endpoint.host
        try:
            raw = await self._client.post(
                "/chat/completions", cast_to=bytes, content=to_json(request), options=self._options
            )
        except openai.APIStatusError as error:
            return ErrorResponse(error.status_code, error.body, error.response.headers)
        except (openai.APIConnectionError, aiohttp.ClientError, OSError):
            raise ModelUnavailable(f"the connection to {host} failed") from None
        if raw.lstrip().startswith(b"<"):
            raise ModelUnavailable(f"{host} answered with a web page: check the base URL")
        body = read_body(raw)
        if answer := error_within(body) or read_completion(body):
            return answer
        raise Unexplained(200, f"the response of {host} is not a chat completion")


def _headers(endpoint: Endpoint, *, azure: bool) -> dict[str, str | openai.Omit]:
    """The client adds headers from `OPENAI_*` variables. Other providers must not get those."""
    headers: dict[str, str | openai.Omit] = {"Content-Type": "application/json"}
    if endpoint.key_variable != "OPENAI_API_KEY":
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        names = [line.partition(":")[0].strip() for line in custom]
        headers |= dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *names], openai.omit)
    headers["Authorization"] = f"Bearer {endpoint.key}" if endpoint.key else openai.omit
    if azure and endpoint.key:
        headers["api-key"] = endpoint.key
    spelling = {name.lower(): name for name in headers}
    return headers | {spelling.get(name.lower(), name): value for name, value in endpoint.headers}
