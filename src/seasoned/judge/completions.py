"""Reads a provider's response: the answer's text, why it ended, and its tokens."""

import json
from dataclasses import dataclass
from typing import Any

JSON_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)

_MAX_TOKENS = 10_000_000


@dataclass(frozen=True, slots=True)
class Completion:
    text: str = ""
    cut_off: bool = False
    refused: bool = False
    thought: bool = False  # the model spent tokens on reasoning
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int = 0
    from_ollama: bool = False

    def prompt_was_cut(self, sent: int) -> bool:
        """Ollama cuts a prompt to its context with no error. Only the token count shows it.

        `sent` is an estimate, so the count must be far below it, or be the size of a context.
        """
        if not (self.from_ollama and (read := self.prompt_tokens)):
            return False
        at_a_limit = any(abs(read - 2**power) <= 2 for power in range(10, 18))
        return read < sent * (1.15 if at_a_limit else 0.45)


def read_body(raw: bytes) -> Any:
    try:
        return JSON_DECODER.decode(raw.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        return None


def read_completion(body: Any) -> Completion | None:
    """None if the body is not a chat completion."""
    message = dig(body, "choices", 0, "message")
    if not isinstance(message, dict):
        return None
    finish = dig(body, "choices", 0, "finish_reason")
    cut_off = finish in ("length", "max_tokens", "model_length")
    text = _text(dig(message, "tool_calls", 0, "function", "arguments") or message.get("content"))
    reasoning = _text(message.get("reasoning_content") or message.get("reasoning")).strip()
    # vLLM and LM Studio can put the whole answer there. JSON that more thought follows is a draft.
    if not text.strip() and not cut_off and reasoning.endswith(("}", '}"', "```")):
        text = reasoning

    read, written = _count(body, "prompt_tokens"), _count(body, "completion_tokens")
    # Gemini counts its thinking in the total alone, and bills it as output.
    total = _count(body, "total_tokens")
    unlisted = max(total - read - (written or 0), 0) if total and read is not None else 0
    listed = _count(body, "completion_tokens_details", "reasoning_tokens")
    # DeepSeek has a name of its own for the tokens that it read from its cache.
    cached = _count(body, "prompt_tokens_details", "cached_tokens") or _count(
        body, "prompt_cache_hit_tokens"
    )
    return Completion(
        text=text,
        cut_off=cut_off,
        refused=bool(message.get("refusal")) or finish in ("content_filter", "refusal"),
        thought=bool(reasoning or unlisted or listed) or "<think" in text,
        prompt_tokens=read,
        completion_tokens=(written or 0) + unlisted if unlisted else written,
        cached_tokens=min(cached or 0, read or 0),
        from_ollama=dig(body, "system_fingerprint") == "fp_ollama",
    )


def dig(value: Any, *path: str | int) -> Any:
    """The value at a path in JSON of any shape, or None."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part for one in content if isinstance(part := dig(one, "text"), str))
    return json.dumps(content) if isinstance(content, dict) else str(content or "")


def _count(body: Any, *path: str) -> int | None:
    count = dig(body, "usage", *path)
    return count if type(count) is int and 0 <= count <= _MAX_TOKENS else None
