"""One piece of work: what it was given, what it did, and how it ended."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from traceback import format_exception_only
from typing import TYPE_CHECKING, Any, Self, TypedDict
from uuid import uuid4

from seasoned.client import outgoing
from seasoned.client.model_request import Additions, described, tool_note, with_text
from seasoned.client.transcript import Key, Transcript
from seasoned.client.transport import cause
from seasoned.domain.events import MAX_RECALLED
from seasoned.domain.recall import MAX_EXCLUDED, MAX_TOOLS, Episode, Lesson, Recalled, Standing

if TYPE_CHECKING:
    from seasoned.client.agent import Client

_log = logging.getLogger("seasoned.client")
_MAX_REASON_CHARS = 1000
_IDLE_SECONDS = 600


class RunOptions(TypedDict, total=False):
    """`subject` names the person that the work is about, and `version` the agent's own release.

    The judge reads `context`, the policy in force, and `expected`, the right result.
    """

    ticket: str | None
    subject: str | None
    version: str | None
    context: Any
    expected: Any
    limit: int | None
    max_lessons: int | None
    max_chars: int | None
    min_review: Standing | None
    traceparent: str | None


class ChatOptions(RunOptions, total=False):
    """A chat is reported once nothing has happened in it for `idle` seconds."""

    idle: float | None


def given_options(options: Mapping[str, Any], known: type) -> dict[str, Any]:
    """The options that are not None. Raise `TypeError` for one that is not `known`."""
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return {name: value for name, value in options.items() if value is not None}


class Run:
    """What `Client.work` and `Client.chat` give. Used in a `with`, it closes as the block ends."""

    def __init__(self, client: "Client", options: dict[str, Any], chat: str | None = None) -> None:
        self.id: str = options.pop("id", uuid4().hex)
        self.prompt = ""
        self.lessons: list[Lesson] = []
        self.episodes: list[Episode] = []
        self.output: Any = None
        self._client, self._options, self._chat = client, options, chat
        self._named = False
        self._transcript = Transcript()
        self._messages: Any = None
        self._steps: list[dict[str, Any]] = []
        self._status: dict[str, Any] = {}
        self._error: str | None = None
        self._has_recalled = self._reported = False
        self._recalled_for: set[Key] = set()
        self._tool_notes: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        self._close(error)

    async def prepare(self, **request: Any) -> dict[str, Any]:
        """The arguments of a call to an OpenAI or Anthropic model, with the lessons added.

        Use it for every call. It changes none of its arguments, and never raises for Seasoned.
        """
        key, part_type = ("input", "input_text") if "input" in request else ("messages", "text")
        messages = request.get(key, [])
        if isinstance(messages, str):
            messages = [{"role": "user", "content": messages}]
        messages, tools = messages if isinstance(messages, list) else list(messages), []
        if isinstance(request.get("tools"), Iterable):
            tools = request["tools"] = list(request["tools"])
        additions = await self._additions(
            messages,
            dict(map(described, tools)),
            request.get("instructions") or request.get("system"),
            continued=bool(request.get("previous_response_id") or request.get("conversation")),
        )
        if self._chat is None:
            self._messages = messages  # By the block's end, the caller has added the answer.
        request[key] = additions.to_messages(messages, partial(with_text, part_type=part_type))
        return request | ({"tools": list(map(additions.to_tool, tools))} if tools else {})

    async def recall(
        self,
        query: Any = None,
        *,
        kind: str | None = None,
        limit: int | None = None,
        max_lessons: int | None = None,
        max_chars: int | None = None,
        tools: Sequence[str] = (),
    ) -> Recalled:
        """Recall more, under this run's ticket and `min_review`. It counts as given to the run."""
        self._touch()
        asked = {"limit": limit, "max_lessons": max_lessons, "max_chars": max_chars}
        found = await self._client.recall(
            query,
            kind=kind,
            tools=tools,
            **self._recall_options() | given_options(asked, RunOptions),
        )
        self._give(found.lessons, found.episodes)
        return found

    def step(self, action: str, input: Any = None, result: Any = None) -> None:
        """Note one thing that the agent did."""
        self._touch()
        self._steps.append({"action": action, "input": input, "result": result})

    def succeed(self) -> None:
        """Report that the work succeeded. With neither this nor `fail`, the judge decides."""
        self._touch()
        self._status = {"status": "succeeded"}

    def fail(self, reason: str) -> None:
        """Report that the work failed for a business reason."""
        self._touch()
        self._status = _failed("business", reason)

    def finish(
        self,
        output: Any = None,
        *,
        messages: Sequence[Any] | None = None,
        context: Any = None,
        expected: Any = None,
    ) -> None:
        """Say how the work, or a chat's turn, ended. The result is published when the run closes.

        `messages` is the conversation. It supplies the steps, output and context that are not
        given otherwise.
        """
        self._touch()
        if output is not None:
            self.output = output
        self._options |= given_options({"context": context, "expected": expected}, RunOptions)
        if messages is not None:
            self._messages = messages
            if self._chat is not None:
                self._read_messages()

    def close(self) -> None:
        """Publish the result in the background. A chat that goes on afterwards opens again."""
        self._close()

    async def _additions(
        self,
        messages: Sequence[Any],
        tools: Mapping[str, str],
        instructions: Any,
        *,
        agent: str | None = None,
        continued: bool = False,
    ) -> Additions:
        """Take in a model request, recall for what is new in it, and return the lessons to add.

        `tools` has each tool's description by its name. `agent` says whose instructions they are.
        """
        self._touch()
        self._messages = None
        with self._guarded():
            system = [{"role": "system", "name": agent or "", "content": instructions or ""}]
            self._transcript.see([*system, *messages], continued=continued)
            await self._recall_for_tools(tools)
            await self._recall_for_turn()
            placed = self._transcript.place_lessons(continued=continued)
            return Additions({at - 1: text for at, text in placed.items()}, self._tool_notes)
        return Additions()

    async def _recall_for_tools(self, tools: Mapping[str, str]) -> None:
        """A description is settled when its tool is first offered, since providers cache it."""
        if names := [name for name in tools if name and name not in self._tool_notes]:
            self._tool_notes |= dict.fromkeys(names, "")
            found = await self._recall_unseen(tools=names[:MAX_TOOLS]) or Recalled()
            for name in names:
                own = (one for one in found.lessons if name.lower() in map(str.lower, one.tools))
                self._tool_notes[name], fitting = tool_note(tools[name], own)
                self._give(fitting)

    async def _recall_for_turn(self) -> None:
        """Recall once for each user turn and tool error. If that fails, the next call tries."""
        transcript = self._transcript
        new = {k: one for k, one in transcript.unanswered().items() if k not in self._recalled_for}
        failures, turns = transcript.failures(new.values()), transcript.user_turns()
        # `work` has recalled for its input already.
        is_input = turns == [outgoing.words(self._options.get("input"))]
        if failures or (not is_input and any(one.from_user for one in new.values())):
            query = [{"role": "user", "content": turn} for turn in turns]
            query += [{"role": "tool", "content": f"Error: {one}"} for one in failures.values()]
            tools = [name for name in failures if name]
            found = await self._recall_unseen(query=query, kind=self._kind, tools=tools)
            if found is not None:
                self._recalled_for.update(new)
                self._give(found.lessons, found.episodes)
                transcript.add_lessons(found.prompt)

    async def _recall_unseen(self, **asked: Any) -> Recalled | None:
        self._has_recalled = True
        asked["exclude"] = [one.id for one in self.lessons][:MAX_EXCLUDED]
        return await self._client._recall_promptly(self._recall_options() | asked)

    def _recall_options(self) -> dict[str, Any]:
        names = ("min_review", "traceparent", "limit", "max_lessons", "max_chars")
        given = {name: self._options[name] for name in names if name in self._options}
        return given | {"ticket": self._ticket}

    def _give(self, lessons: Iterable[Lesson], episodes: Iterable[Episode] = ()) -> None:
        self._has_recalled = True
        had = {one.id for one in self.lessons} | {one.id for one in self.episodes}
        self.lessons += [one for one in lessons if one.id not in had]
        self.episodes += [one for one in episodes if one.id not in had]

    @property
    def _kind(self) -> str | None:
        return self._options.get("kind")

    @property
    def _ticket(self) -> str | None:
        return self._options.get("ticket") or self._chat

    def _add(self, messages: Iterable[Any]) -> None:
        """Take in a model's or a tool's answer. The work goes on, so no earlier error ended it."""
        self._touch()
        with self._guarded():
            self._transcript.add(messages)
            if not self._transcript.unanswered():
                self._error = None

    @contextmanager
    def _noting_errors(self, *pauses: type[BaseException]) -> Iterator[None]:
        """An exception in the block is a technical failure, unless it is one of the `pauses`."""
        try:
            yield
        except BaseException as error:
            if not isinstance(error, (GeneratorExit, *pauses)):
                self._touch()
                self._error = _reason(error)
            raise

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            _log.warning("Seasoned could not read a conversation: %s", cause(error))

    def _read_messages(self) -> None:
        """Join the caller's list to the transcript. With no transcript, it is sent as it is."""
        if isinstance(self._messages, list) and (self._transcript.messages or self._chat):
            with self._guarded():
                self._transcript.see(self._messages)
                self._messages = None

    def _touch(self) -> None:
        """Keep a chat open. One that was reported is reported again, and its ticket counts once."""
        if self._chat is not None:
            self._client._sessions.chats().keep(self, self._options.get("idle", _IDLE_SECONDS))
            if self._reported:
                self.id, self._reported = uuid4().hex, False

    def _close(self, error: BaseException | None = None) -> Future[None] | None:
        chats = self._client._sessions.chats()
        with chats.lock:
            chats.discard(self)
            if self._reported:
                return None
            self._reported = True
        self._error = _reason(error) if error else self._error
        self._read_messages()
        return self._client._report(self._result(), self._options.get("traceparent"))

    def _result(self) -> dict[str, Any]:
        names = ("input", "subject", "version", "context", "expected")
        crashed = self._error and "failure" not in self._status
        messages = [one.json for one in list(self._transcript.messages.values())]
        recalled = [one.id for one in self.lessons][:MAX_RECALLED]
        return {
            **{name: self._options.get(name) for name in names},
            **(_failed("technical", self._error) if crashed else self._status),
            "id": self.id,
            "time": datetime.now(UTC),
            "ticket": self._ticket,
            "responsibility": self._kind,
            "messages": self._messages or messages or None,
            "steps": self._steps or None,
            "output": self.output,
            "recalled": recalled if self._has_recalled else None,
        }


def _failed(kind: str, reason: str | None) -> dict[str, Any]:
    return {"status": "failed", "failure": {"kind": kind, "reason": reason}}


def _reason(error: BaseException) -> str:
    return "".join(format_exception_only(error)).strip()[:_MAX_REASON_CHARS]
