"""A run's conversation, gathered from its model requests, and where its lessons stand in it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from seasoned.client import outgoing
from seasoned.domain.conversation import latest_turn_and_error
from seasoned.domain.inserted_text import without_experience
from seasoned.domain.messages import Item, Text, read_message
from seasoned.domain.strict_json import parsed
from seasoned.domain.tool_calls import Call, Result

# What the OpenAI Agents SDK tells a model in place of a tool's exception or timeout.
_HIDDEN_ERRORS = ("An error occurred while", "Tool '")

Key = tuple[tuple[Any, ...], int]
"""What a message says, and how many messages up to it have said the same."""


@dataclass(frozen=True, slots=True)
class Message:
    """One message of any framework. `items` leaves out instructions and recalled lessons."""

    written: str
    json: Any
    items: list[Item]

    @classmethod
    def read(cls, message: Any) -> "Message":
        written = outgoing.json_text(message)
        json = without_experience(parsed(written))
        items = read_message(json)
        if items is None:
            items = [Text("other", written)]
        return cls(written, json, [one for one in items if not _says(one, "system")])

    @property
    def identity(self) -> tuple[Any, ...]:
        """The same however a framework rewrites the message's metadata or trims a tool's answer."""
        if not self.items:
            return self.json.get("role"), self.json.get("name")
        return tuple(
            one if isinstance(one, Text) else (type(one), one.id or one.name) for one in self.items
        )

    @property
    def from_user(self) -> bool:
        return any(_says(one, "user") for one in self.items)

    @property
    def from_model(self) -> bool:
        return any(isinstance(one, Call) or _says(one, "assistant") for one in self.items)

    @property
    def results(self) -> list[Result]:
        return [one for one in self.items if isinstance(one, Result)]


class Transcript:
    """Holds each message once, also after a framework has dropped it from its requests."""

    def __init__(self) -> None:
        self.messages: dict[Key, Message] = {}
        self.ending: int | None = None
        """The `ending_of` the conversation, from the model's answer until the user's next turn."""
        self._request: dict[Key, Message] = {}
        self._counts: Counter[tuple[Any, ...]] = Counter()
        self._anchors: dict[str, list[Key]] = {}

    def see(self, messages: Iterable[Any], *, continued: bool = False) -> None:
        """Take in a request. One that is `continued` holds only what its provider lacks."""
        earlier = self.messages.values() if continued else ()
        self._counts = Counter(one.identity for one in earlier if one.items and not one.results)
        self._request = {}
        self.add(messages, answer=False)

    def add(self, messages: Iterable[Any], *, answer: bool = True) -> None:
        """Take in what followed the latest request: the model's answer or a tool's."""
        for message in map(Message.read, messages):
            self._counts[message.identity] += 1
            key = message.identity, self._counts[message.identity]
            self._request[key] = message
            if key not in self.messages or not message.items:  # The latest instructions hold.
                self.messages[key] = message
        if answer:
            self.ending = ending_of(list(self._request.values()))

    def unanswered(self) -> dict[Key, Message]:
        """The request's messages since the model last spoke."""
        entries = list(self._request.items())
        return dict(entries[_answered(list(self._request.values())) :])

    def failures(self, messages: Iterable[Message]) -> dict[str, str]:
        """The error of each tool that failed in these messages, by the tool's name."""
        items = [item for one in self.messages.values() for item in one.items]
        names = {one.id: one.name for one in items if isinstance(one, Call)}
        return {
            result.name or names.get(result.id, ""): error
            for message in messages
            for result in message.results
            if (error := _error(result))
        }

    def user_turns(self) -> list[str]:
        items = (item for one in self.messages.values() for item in one.items)
        return [one.text for one in items if isinstance(one, Text) and one.role == "user"]

    def add_lessons(self, block: str) -> None:
        if block:
            self._anchors.setdefault(block, [])

    def place_lessons(self, *, continued: bool) -> dict[int, str]:
        """The text to append to each of the request's messages, by its position.

        A block stays with the message that first took it, so each request starts as the one before
        it did, and the provider's cache holds. If that message was dropped, the newest takes it.
        """
        keys = list(self._request)
        takers = [key for key, one in self._request.items() if one.from_user or one.results]
        written = "".join(one.written for one in self._request.values())
        placed: dict[int, str] = {}
        for block, anchors in self._anchors.items():
            if outgoing.json_text(block)[1:-1] in written:
                continue
            if takers and not (anchors and (continued or self._request.keys() & anchors)):
                anchors.append(takers[-1])
            if anchor := next((key for key in anchors if key in self._request), None):
                at = keys.index(anchor)
                placed[at] = f"{placed.get(at, '')}\n\n{block}"
        return placed


def ending_of(messages: Sequence[Message]) -> int | None:
    """Identifies a conversation up to the model's last message. None if it has not spoken."""
    said = tuple(one.identity for one in messages[: _answered(messages)] if one.items)
    return hash(said) if said else None


def _answered(messages: Sequence[Message]) -> int:
    return max((at for at, one in enumerate(messages, 1) if one.from_model), default=0)


def _says(item: Item, role: str) -> bool:
    return isinstance(item, Text) and item.role == role


def _error(result: Result) -> str | None:
    if isinstance(result.value, str) and result.value.startswith(_HIDDEN_ERRORS):
        return result.value
    return latest_turn_and_error([{"role": "tool", "content": result.value}])[1]
