"""What each provider needs in a request to cache the instructions and the context."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

from seasoned.domain.providers import Caching
from seasoned.judge.prompts import CONTEXT_END

_OPENAI = r"(\w+\.)?api\.openai\.com"
_WITH_BREAKPOINTS = r"gpt\W(5\.([6-9]|\d\d)|[6-9])"  # versions from 5.6 on

# By host and model; the first match wins. Any other endpoint is sent nothing extra: Gemini,
# DeepSeek, Azure, vLLM and Ollama cache a prefix by themselves, and Anthropic's OpenAI-compatible
# endpoint has no caching.
_PROVIDERS: list[tuple[str, str, Caching]] = [
    (_OPENAI, _WITH_BREAKPOINTS, "breakpoint"),
    (_OPENAI, "", "key"),
    (r"(\w+\.)?openrouter\.ai", rf"~?(anthropic/|openai/{_WITH_BREAKPOINTS})", "cache_control"),
]
_MARKS = {
    "breakpoint": {"prompt_cache_breakpoint": {"mode": "explicit"}},
    "cache_control": {"cache_control": {"type": "ephemeral"}},
}


def caching_for(host: str | None, model: str) -> Caching:
    for hosts, models, caching in _PROVIDERS:
        if re.fullmatch(hosts, host or "") and re.match(models, model.lower()):
            return caching
    return "automatic"


def cache_fields(caching: Caching, messages: Sequence[Mapping[str, str]]) -> dict[str, Any]:
    """A request's `messages`, with the end of the shared prefix marked, and what goes with them."""
    fields: dict[str, Any] = {"messages": list(messages)}
    if caching == "automatic":
        return fields
    # The prefix ends with the context, or else with the first message, which has the instructions.
    at = next((at for at, one in enumerate(messages[:2]) if CONTEXT_END in one["content"]), 0)
    head, end, rest = messages[at]["content"].partition(CONTEXT_END)
    if caching != "cache_control":
        fields["prompt_cache_key"] = sha256(head.encode()).hexdigest()[:32]
    if caching == "breakpoint":  # or each whole prompt would be written to the cache, at a price
        fields["prompt_cache_options"] = {"mode": "explicit"}
    if mark := _MARKS.get(caching):
        parts = [{"type": "text", "text": head + end, **mark}, {"type": "text", "text": rest}]
        fields["messages"][at] = {**messages[at], "content": parts if rest else parts[:1]}
    return fields
