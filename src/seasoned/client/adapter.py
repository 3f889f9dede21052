"""What the frameworks' adapters have in common: finding the chat that a call belongs to."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Unpack

from seasoned.client.agent import Client
from seasoned.client.run import ChatOptions, Run, given_options
from seasoned.client.sync import SyncClient
from seasoned.client.transcript import Message, ending_of
from seasoned.domain.errors import Unreadable


class Adapter:
    def __init__(
        self, client: Client | SyncClient, kind: str, **options: Unpack[ChatOptions]
    ) -> None:
        """`kind` and `options` hold for each chat, unless `client.chat` gives it others."""
        self._client = client._async if isinstance(client, SyncClient) else client
        self._defaults = given_options(options, ChatOptions) | {"kind": kind}

    def _chat(self, id: object, messages: Sequence[Any] = ()) -> Run:
        """The chat with this id. With no id, the one that the messages continue, or a new one."""
        if id is None:
            with suppress(Unreadable):
                if run := self._continued(list(map(Message.read, messages))):
                    return run
        return self._client._chat(id, {}, self._defaults)

    def _continued(self, messages: list[Message]) -> Run | None:
        def fits(run: Run) -> bool:
            same_kind = run._kind == self._defaults["kind"]
            return not run._named and same_kind and run._transcript.ending == ending

        ending, chats = ending_of(messages), self._client._sessions.chats()
        with chats.lock:
            run = None if ending is None else chats.find(fits)
            if run and messages[-1].from_user:
                run._transcript.ending = None  # Another user's chat may have begun the same way.
            return run
