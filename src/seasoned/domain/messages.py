"""One message, as any provider or framework writes it, read into common terms."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from seasoned.domain.fields import lower_keys
from seasoned.domain.inserted_text import split_preambles, without_experience, without_reasoning
from seasoned.domain.tool_calls import Call, Result, part_type, read_call, read_result, tool_item

PREAMBLE = "attached to the user's turn"
UNKNOWN_PART = "a part of unknown type"

_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human", "customer", "end-user"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "agent", "bot", "chatbot"), "assistant"),
    **dict.fromkeys(("tool", "function", "toolresult", "tool_result", "tool-response"), "tool"),
}
ROLES = frozenset(_ROLES.values())
_CONTENT_KEYS = ("parts", "content", "contents", "blocks", "items", "text")
_CALL_KEYS = ("tool_calls", "toolCalls", "invalid_tool_calls", "function_call")
_MESSAGE_KEYS = frozenset((*_CONTENT_KEYS, *_CALL_KEYS, "refusal", "audio"))
_TEXT_KEYS = ("text", "content", "refusal", "value")
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
# A model's private reasoning, and the bookkeeping of a provider or a log, say nothing of the work.
_LEFT_OUT = frozenset(
    (
        *("reasoning", "thinking", "redacted_thinking", "redacted-reasoning", "text_reasoning"),
        *("reasoningcontent", "reasoning_content", "thought", "thoughtsignature", "compaction"),
        *("thought_signature", "item_reference", "mcp_list_tools", "step-start", "step-finish"),
        *("cachepoint", "cache-point", "usage", "file-history-snapshot", "session_meta"),
        *("turn_context", "event_msg"),
    )
)
_MEDIA = {
    **dict.fromkeys(("image", "image_url", "image-url", "input_image"), "image"),
    **dict.fromkeys(("audio", "audio-url", "input_audio", "output_audio"), "audio"),
    **dict.fromkeys(("video", "video_url", "video-url"), "video"),
    **dict.fromkeys(("file", "input_file", "document", "document-url", "text-plain"), "file"),
    **dict.fromkeys(("blob", "uri", "binary", "container_upload"), "file"),
    **dict.fromkeys(("inlinedata", "inline_data", "filedata", "file_data"), "file"),
    "computer_screenshot": "image",
}
# Gemini and Bedrock tell a part's type by its key.
_TYPE_KEYS = frozenset((*_LEFT_OUT, *_MEDIA, "text", "json", "guardcontent", "citationscontent"))
_MEDIA_TYPE_KEYS = ("modality", "mimeType", "mime_type", "mediaType", "media_type")


@dataclass(frozen=True, slots=True)
class Text:
    role: str
    text: str


Item = Text | Call | Result


def read_message(entry: Any) -> list[Item] | None:
    """What one entry of a conversation holds, in order. None if it is no message."""
    if isinstance(entry, list) and len(entry) == 2 and _role(entry[0]) in ROLES:
        entry = {"role": entry[0], "content": entry[1]}
    if not isinstance(entry, dict):
        return None
    entry = _message_fields(entry)
    role = _role(entry.get("role")) or _ROLES.get(part_type(entry).removesuffix("messagechunk"))
    if role == "request":
        return list(_pydantic_request(entry))
    if role == "tool" and not entry.keys().isdisjoint(_CONTENT_KEYS[:-1]):
        return _tool_message(entry)
    if role and role != "tool" and not _MESSAGE_KEYS.isdisjoint(entry):
        # The AI SDK 4 lists finished calls beside the answer, and again among any parts.
        finished = [] if entry.get("parts") else _calls(entry, ("toolInvocations",))
        return [*finished, *_content(role, entry), *_calls(entry, _CALL_KEYS)]
    # Claude Code opens its output with the session's settings, and repeats the answer at its end.
    if part_type(entry) in _LEFT_OUT or entry.get("subtype") in ("init", "success"):
        return []
    item = tool_item(entry, flattened)
    return [item] if item else None


def has_role(entry: Any) -> bool:
    """Whether it is somebody's message, as against a tool call or a result by itself."""
    if not isinstance(entry, dict):
        return True
    entry = _message_fields(entry)
    return "role" in entry or ("content" in entry and part_type(entry) in _ROLES)


def flattened(content: Any) -> Any:
    """A tool's answer in content parts as one text. Any other value comes back as it is."""
    parts = content if isinstance(content, list) else [content]
    bare = parts is content and parts and all(map(_is_bare, parts))
    typed = (part for part in parts if isinstance(part, dict) and "type" in part)
    if bare or any(part_type(part) in _TEXT_PARTS or _is_media(part) for part in typed):
        texts = ((_part_text(part), part) for part in parts)
        return "\n".join(_json(part) if text is None else text for text, part in texts).strip("\n")
    return content


def spoken(role: str, text: str) -> list[Text]:
    """A turn's own words, after whatever a harness attached to them."""
    text, preamble = without_experience(text).strip(), ""
    if role == "user":
        text, preamble = split_preambles(text)
    elif role == "assistant":
        text = without_reasoning(text)
    return [one for one in (Text(PREAMBLE, preamble), Text(role, text)) if one.text]


def _role(name: Any) -> str | None:
    name = name.get("value") if isinstance(name, dict) else name
    return _ROLES.get(name.strip().lower(), name) if isinstance(name, str) else None


def _is_bare(part: Any) -> bool:
    """Whether it is a part of a Bedrock tool's answer."""
    if not isinstance(part, dict) or len(part) != 1:
        return False
    ((key, inner),) = part.items()
    is_media = key in _MEDIA and isinstance(inner, dict) and "source" in inner
    return is_media or key in ("text", "json")


def _is_media(part: Any) -> bool:
    """A tool's own `{"type": "file", "path": …}` is data, and no attachment."""
    carriers = ("source", "data", "base64", "url", "uri", "image_url", "file_id", "file_data")
    return part_type(part) in _MEDIA and any(key in part for key in (*carriers, part_type(part)))


def _message_fields(entry: dict[str, Any]) -> dict[str, Any]:
    """The message's own keys, from wherever its framework or its log nests them."""
    if "Role" in entry or "ROLE" in entry:
        return lower_keys(entry)
    if "lc" in entry and isinstance(fields := entry.get("kwargs"), dict):
        path = entry.get("id")
        name = str(path[-1]) if isinstance(path, list) and path else ""
        return fields | {"type": name.removesuffix("Chunk").removesuffix("Message")}
    if isinstance(fields := entry.get("data"), dict) and "content" in fields:
        return fields | {"type": entry.get("type")}
    if entry.get("role") is not None:
        return entry
    if entry.get("type") == "response_item" and isinstance(entry.get("payload"), dict):
        return dict(entry["payload"])
    for key in ("message", "content", "info"):
        if isinstance(fields := entry.get(key), dict) and "role" in fields:
            beside = {"parts": entry["parts"]} if "parts" in entry else {}
            return beside | fields | ({"role": PREAMBLE} if entry.get("isMeta") else {})
    if isinstance(entry.get("parts"), list) and entry.get("kind") in ("request", "response"):
        return entry | {"role": "request" if entry["kind"] == "request" else "assistant"}
    parts = _listed(entry.get("parts")) if entry.keys() <= {"role", "parts"} else []
    if any(isinstance(one, dict) and not isinstance(_part(one), Text) for one in parts):
        return entry | {"role": "user"}  # Gemini takes the user's turn with no role.
    return entry


def _pydantic_request(entry: dict[str, Any]) -> Iterator[Item]:
    """Pydantic AI puts instructions, the user's words and tools' answers into one message."""
    yield from _content("system", {"content": entry.get("instructions")})
    for part in _listed(entry.get("parts")):
        type = part_type(part)
        if type in ("system-prompt", "user-prompt"):
            yield from _content(type.removesuffix("-prompt"), part)
        elif type == "retry-prompt" and not part.get("tool_name"):
            yield Text("validation error", _json(part.get("content")))
        else:
            yield from _content("user", {"content": [part]})


def _tool_message(entry: dict[str, Any]) -> list[Item]:
    """Some have the results in parts. For the others, the message is the result."""
    parts = _listed(next(filter(None, map(entry.get, _CONTENT_KEYS)), None))
    inner = [tool_item(part, flattened) for part in parts if isinstance(part, dict)]
    results: list[Item] = [item for item in inner if isinstance(item, Result)]
    return results or [read_result(entry, flattened)]


def _content(role: str, entry: dict[str, Any]) -> Iterator[Item]:
    content = next((entry[key] for key in (*_CONTENT_KEYS, "refusal") if entry.get(key)), None)
    if content is None and isinstance(audio := entry.get("audio"), dict):
        content = audio.get("transcript") or "[audio]"
    if isinstance(content, dict) and isinstance(content.get("parts"), list):
        content = content["parts"]
    parts = [_part(part) for part in _listed(content)]
    if isinstance(content, dict) and isinstance(parts[0], Text):
        parts = [parts[0].text]  # An object in place of the parts is a structured turn.
    for is_text, run in groupby(filter(None, parts), lambda part: isinstance(part, str)):
        if is_text:
            yield from spoken(role, "\n".join(map(str, run)))
        else:
            yield from (part for part in run if not isinstance(part, str))


def _part(part: Any) -> Item | str:
    if isinstance(part, dict) and (item := tool_item(part, flattened)):
        return item
    text = _part_text(part)
    return Text(UNKNOWN_PART, _json(part)) if text is None else text.strip()


def _part_text(part: Any) -> str | None:
    """None for a part of unknown type."""
    if not isinstance(part, dict):
        return "" if part is None else _json(part)
    type = part_type(part)
    inner: Any = part
    if not type:
        keys = [key for key, one in part.items() if one is not None and key.lower() in _TYPE_KEYS]
        key = min(keys, key=lambda key: key.lower() in _LEFT_OUT, default="")
        type, inner = key.lower(), part.get(key)
    if type in _LEFT_OUT or part.get("thought") is True:
        return ""
    details = inner if isinstance(inner, dict) else {}
    media_type = next((str(details[key]) for key in _MEDIA_TYPE_KEYS if details.get(key)), "")
    if type in _MEDIA or (type == "data" and media_type):
        named = media_type.partition("/")[0]
        return f"[{named if named in ('image', 'audio', 'video') else _MEDIA.get(type, 'file')}]"
    if type == "json" and inner is not part:
        return _json(inner)
    if type in ("guardcontent", "citationscontent"):
        return _json(flattened(_listed(details.get("content") or details)))
    if type in _TEXT_PARTS:
        empty = None if len(part) == 1 else part
        text = next((part[key] for key in _TEXT_KEYS if key in part), empty)
        text = text.get("text", text.get("value", text)) if isinstance(text, dict) else text
        return (text or "") if isinstance(text, str | None) else None
    return None


def _calls(entry: dict[str, Any], keys: tuple[str, ...]) -> list[Call]:
    extra = entry.get("additional_kwargs")
    for holder in (entry, extra if isinstance(extra, dict) else {}):
        calls = [call for key in keys for call in _listed(holder.get(key))]
        if found := [read_call(call, flattened) for call in calls if isinstance(call, dict)]:
            return found
    return []


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _json(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
