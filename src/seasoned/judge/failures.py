"""Decides whether a provider's error defers an event or fails it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from seasoned.judge.answers import BadVerdict, ModelUnavailable, PromptTooLong
from seasoned.judge.completions import dig
from seasoned.judge.endpoints import Endpoint

MAX_RETRY_AFTER = 3600.0
BAD_REQUEST = (400, 413, 422)

_MESSAGE_CHARS = 4000

# Some providers answer 400 to faults that would fail every event alike.
_CREDIT = re.compile(
    r"insufficient.(quota|balance|credit|funds)|credit balance"
    r"|budget.(has been |is |was |limit )?(exceeded|exhausted|reached)|(exceeded|over).?budget"
)
_THINKING_BUDGET = re.compile(r"(thinking|reasoning).{0,8}budget|budget.tokens")
_LIMIT = re.compile(r"quota|usage limit|rate.limit")
_KEY = re.compile(r"api.?key")
_MODEL = re.compile(
    r"(invalid|unknown|unsupported|no such).model|not a valid model"
    r"|model.(not.found|decommissioned)"
    r"|model \S+ (is not found|not found|does not exist)|no models? (is |are )?loaded"
)
_TOO_LONG = re.compile(r"context.(length|size|window)|too (long|large)|too many tokens")
_MODERATED = re.compile(
    r"moderation|flagged|content.(filter|policy|management)|data.inspection.failed|invalid_prompt"
)


class Unexplained(Exception):
    """A rejection that does not say whether the input caused it."""

    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True, slots=True)
class ErrorResponse:
    status: int
    body: Any = field(repr=False)  # it may quote the prompt
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def error(self) -> Any:
        body = self.body[0] if isinstance(self.body, list) and self.body else self.body
        return dig(body, "error") or body

    @property
    def message(self) -> str:
        """The error's words, for matching only. Other fields may hold the model's own output."""
        error = self.error
        words = [dig(error, name) for name in ("param", "code", "type", "message")]
        # OpenRouter passes the upstream provider's error on in `metadata`.
        words += [dig(error, "metadata", name) for name in ("error_type", "raw")]
        words.append(dig(error, "metadata", "flagged_input") and "flagged")
        return (" ".join(map(str, filter(None, words))) or str(error))[:_MESSAGE_CHARS].lower()


def error_within(body: Any) -> ErrorResponse | None:
    """The error in a 200, from a gateway that had sent its status before the model failed."""
    choice = dig(body, "choices", 0)
    error = dig(choice, "error") or (not dig(choice, "message", "content") and dig(body, "error"))
    if not error and dig(choice, "finish_reason") != "error":
        return None
    code = str(dig(error, "code"))
    return ErrorResponse(int(code) if re.fullmatch(r"[45]\d\d", code) else 200, error)


def failure(
    endpoint: Endpoint, response: ErrorResponse
) -> ModelUnavailable | BadVerdict | Unexplained:
    status, message = response.status, response.message
    rejected = status in (*BAD_REQUEST, 403)
    if (rejected or status == 200) and _MODERATED.search(message):
        return BadVerdict(f"no verdict on this input: moderation flagged it (HTTP {status})")
    # Gemini's ordinary rate limit also says to check the billing details.
    no_credit = _CREDIT.search(_THINKING_BUDGET.sub("", message)) or (
        rejected and "billing" in message
    )
    if status == 402 or ((rejected or status == 429) and no_credit):
        cause = "the provider's quota or credit is used up"
    elif status == 429 and "PerDay" in str(dig(response.error, "details")):
        cause = "the provider's daily quota was reached"
    elif status == 429 or (rejected and _LIMIT.search(message)):
        cause = "the provider's rate limit was reached"
    elif status in (401, 403) or (rejected and _KEY.search(message)):
        variable = endpoint.key_variable or "api_key_env for this provider"
        cause = f"the provider denied access: {'check' if endpoint.key else 'set'} {variable}"
        if status == 403 and not _KEY.search(message):  # a firewall may have disliked the text
            return Unexplained(status, cause)
    elif status in (404, 405) or 300 <= status < 400 or (rejected and _MODEL.search(message)):
        cause = f"{endpoint.model} is not served there: check its name and the base URL"
    elif status == 413 or (rejected and _TOO_LONG.search(message)):
        return PromptTooLong(f"the prompt is too long for the model (HTTP {status})")
    elif rejected:
        advice = "check the model's name, its `parameters` and the account"
        return Unexplained(status, f"the provider rejects every request: {advice}")
    else:
        cause = "the provider failed"
    return ModelUnavailable(f"{cause} (HTTP {status})", _retry_after(response))


def _retry_after(response: ErrorResponse) -> float | None:
    headers, details = response.headers, dig(response.error, "details")
    # Gemini sends no header, but a RetryInfo among the error's details.
    delays = [dig(one, "retryDelay") for one in details] if isinstance(details, list) else []
    written = headers.get("retry-after") or str(next(filter(None, delays), "")).removesuffix("s")
    try:
        if "retry-after-ms" in headers:
            seconds = float(headers["retry-after-ms"]) / 1000
        elif written[:1].isalpha():
            seconds = (parsedate_to_datetime(written) - datetime.now(UTC)).total_seconds()
        else:
            seconds = float(written)
    except (ValueError, TypeError, OverflowError):
        return None
    return min(seconds, MAX_RETRY_AFTER) if seconds >= 0 else None
