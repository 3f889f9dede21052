"""The parameters that providers disagree on, and what to send when one is turned down."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from seasoned.judge.schemas import SCHEMAS

# `max_completion_tokens` is asked for by models that count their reasoning against it.
_REASONING_TOKENS = 8192

_Limit = Literal["max_tokens", "max_completion_tokens"] | None
_Format = Literal["tool", "json_schema", "json_object"] | None

_NAMES_FORMAT = re.compile(r"response.format|json.(schema|object|mode)|structured.output")
_NAMES_TOOL = re.compile(r"tool")


@dataclass(frozen=True, slots=True)
class Dialect:
    format: _Format = "json_schema"
    limit: _Limit = "max_tokens"
    temperature: bool = True

    def parameters(self, schema: str, answer_tokens: int) -> dict[str, Any]:
        sent: dict[str, Any] = {"temperature": 0} if self.temperature else {}
        if self.limit:
            reasons = self.limit == "max_completion_tokens"
            sent[self.limit] = answer_tokens + (_REASONING_TOKENS if reasons else 0)
        if self.format == "tool":
            function = {"name": schema, "parameters": SCHEMAS[schema]}
            sent["tools"] = [{"type": "function", "function": function}]
            sent["tool_choice"] = {"type": "function", "function": {"name": schema}}
        elif self.format == "json_schema":
            named = {"name": schema, "strict": True, "schema": SCHEMAS[schema]}
            sent["response_format"] = {"type": "json_schema", "json_schema": named}
        elif self.format == "json_object":
            sent["response_format"] = {"type": "json_object"}
        return sent

    def after(self, complaint: str) -> "Dialect":
        """Step down from each parameter that a complaint names. No step leads back up."""
        plainer = self
        if "temperature" in complaint:
            plainer = replace(plainer, temperature=False)
        if self.limit and self.limit in complaint:
            renamed = self.limit == "max_tokens"
            plainer = replace(plainer, limit="max_completion_tokens" if renamed else None)
        if (_NAMES_TOOL if self.format == "tool" else _NAMES_FORMAT).search(complaint):
            loose = self.format == "json_schema"
            plainer = replace(plainer, format="json_object" if loose else None)
        return plainer
