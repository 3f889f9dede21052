"""The parameters that providers disagree on, and what to send when one is rejected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from seasoned.domain.providers import Caching
from seasoned.judge.caching import cache_fields
from seasoned.judge.schemas import SCHEMAS, with_bounded_lists

Message = dict[str, str]

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")

_REASONING_TOKENS = 8192

_Limit = Literal["max_tokens", "max_completion_tokens"] | None
_Format = Literal["tool", "json_schema", "json_object"] | None

_NAMES_FORMAT = re.compile(r"response.format|json.(schema|object|mode)|structured.output")
_NAMES_TOOL = re.compile(r"tool")
_NAMES_SYSTEM_ROLE = re.compile(
    r"system.(role|messages?|prompts?|instructions?)\b.{0,30}(not|unsupported)"
    r"|(not support|unsupported).{0,30}\bsystem\b|developer instruction|roles must alternate"
    r"|only user and assistant roles"
)


@dataclass(frozen=True, slots=True)
class Dialect:
    format: _Format = "json_schema"
    caching: Caching = "automatic"
    bounded_lists: bool = False
    limit: _Limit = "max_tokens"
    temperature: bool = True
    system_role: bool = True

    def max_tokens(self, answer_tokens: int, *, thinks: bool) -> int:
        """Reasoning counts against the limit. Models that want `max_completion_tokens` reason."""
        reasons = thinks or self.limit == "max_completion_tokens"
        return answer_tokens + (_REASONING_TOKENS if reasons else 0)

    def request(self, messages: Sequence[Message], schema: str, max_tokens: int) -> dict[str, Any]:
        if not self.system_role:
            system, user, *rest = messages
            messages = [user | {"content": f"{system['content']}\n\n{user['content']}"}, *rest]
        sent = cache_fields(self.caching, messages)
        if self.temperature:
            sent["temperature"] = 0
        if self.limit:
            sent[self.limit] = max_tokens
        if self.format == "tool":
            function = {"name": schema, "parameters": SCHEMAS[schema]}
            sent["tools"] = [{"type": "function", "function": function}]
            sent["tool_choice"] = {"type": "function", "function": {"name": schema}}
        elif self.format == "json_schema":
            fields = with_bounded_lists(SCHEMAS[schema]) if self.bounded_lists else SCHEMAS[schema]
            named = {"name": schema, "strict": True, "schema": fields}
            sent["response_format"] = {"type": "json_schema", "json_schema": named}
        elif self.format == "json_object":
            sent["response_format"] = {"type": "json_object"}
        return sent

    def after(self, error: str, *, bad_request: bool) -> "Dialect":
        """This dialect, with a plainer form of each parameter that the error names."""
        plainer = self
        if _NAMES_SYSTEM_ROLE.search(error):  # llama.cpp says so in a 500
            plainer = replace(plainer, system_role=False)
        if not bad_request:
            return plainer
        if "prompt_cache" in error or "cache_control" in error:
            plainer = replace(plainer, caching="automatic")
        if "temperature" in error:
            plainer = replace(plainer, temperature=False)
        if self.limit and self.limit in error:
            renamed = self.limit == "max_tokens"
            plainer = replace(plainer, limit="max_completion_tokens" if renamed else None)
        if self.bounded_lists and "maxitems" in error:
            plainer = replace(plainer, bounded_lists=False)
        elif (_NAMES_TOOL if self.format == "tool" else _NAMES_FORMAT).search(error):
            loose = self.format == "json_schema"
            plainer = replace(plainer, format="json_object" if loose else None)
        return plainer
