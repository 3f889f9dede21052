"""The calls that one verdict takes: usually one, and more only when that goes wrong."""

from collections.abc import Sequence
from typing import Generic

from seasoned.judge.answers import BadVerdict, ModelUnavailable, PromptTooLong, Usage, V
from seasoned.judge.completions import Completion
from seasoned.judge.connection import Connection
from seasoned.judge.dialect import Message
from seasoned.judge.failures import Unexplained
from seasoned.judge.parsing import InvalidAnswer, read_verdict
from seasoned.judge.prompts import PROBE, Prompt
from seasoned.judge.quoting import escape_tags
from seasoned.judge.shortening import cut, tokens_in

_ECHOED_CHARS = 1500
_CUT_BY_SERVER = (
    "the prompt is too long for the model, and the server cut it: give the model a context of "
    "32,768 tokens (OLLAMA_CONTEXT_LENGTH)"
)


class Exchange(Generic[V]):
    """`usage` is always up to date: it holds an estimate for a call that is still in flight."""

    def __init__(self, connection: Connection, prompt: Prompt[V]) -> None:
        self._connection = connection
        self._prompt = prompt
        self.usage = Usage()

    async def verdict(self) -> V:
        """A prompt that does not fit the model's context is halved until it does, or cannot be."""
        while True:
            try:
                return await self._ask_and_repair()
            except PromptTooLong:
                if (halved := self._prompt.halved()) is None:
                    raise
                self._prompt = halved

    async def _ask_and_repair(self) -> V:
        messages = _messages(self._prompt.instructions, self._prompt.data)
        completion = await self._ask(messages)
        try:
            return read_verdict(completion, self._prompt)
        except InvalidAnswer as invalid:
            messages += _repair(completion, self._prompt.schema, str(invalid))
        try:
            return read_verdict(await self._ask(messages, doubled=completion.cut_off), self._prompt)
        except InvalidAnswer as invalid:
            raise BadVerdict(f"no valid verdict after one repair: {invalid}") from None

    async def _ask(self, messages: Sequence[Message], *, doubled: bool = False) -> Completion:
        """An unexplained rejection is the input's fault only if a harmless input is accepted."""
        try:
            return await self._call(messages, doubled=doubled)
        except Unexplained:
            pass
        try:
            await self._call(_messages(self._prompt.instructions, PROBE), doubled=doubled)
        except Unexplained as error:
            raise ModelUnavailable(f"{error} (HTTP {error.status})") from None
        except BadVerdict:
            raise ModelUnavailable("the provider rejects every request") from None
        try:  # the provider may have recovered just before the probe
            return await self._call(messages, doubled=doubled)
        except Unexplained as error:
            cause = f"no verdict on this input: the provider rejects it (HTTP {error.status})"
            raise BadVerdict(cause) from None

    async def _call(self, messages: Sequence[Message], *, doubled: bool) -> Completion:
        """Where a provider reports no usage it is estimated, so that budgets still hold."""
        prompt, before = self._prompt, self.usage
        estimate = sum(tokens_in(message["content"]) for message in messages)
        self.usage += Usage(1, estimate)
        try:
            completion = await self._connection.complete(
                messages, prompt.schema, prompt.answer_tokens, doubled=doubled
            )
        except (ModelUnavailable, BadVerdict, Unexplained):
            self.usage = before
            raise
        read, written = completion.prompt_tokens, completion.completion_tokens
        self.usage = before + Usage(
            1,
            estimate if read is None else read,
            tokens_in(completion.text) if written is None else written,
            completion.cached_tokens,
        )
        if completion.prompt_was_cut(estimate):
            raise PromptTooLong(_CUT_BY_SERVER)
        return completion


def _messages(instructions: str, data: str) -> list[Message]:
    return [{"role": "system", "content": instructions}, {"role": "user", "content": data}]


def _repair(completion: Completion, schema: str, problem: str) -> list[Message]:
    said = escape_tags(cut(completion.text.strip(), _ECHOED_CHARS))
    again = f"That cannot be used: {problem}. Answer with the {schema} alone, as brief JSON."
    return [
        {"role": "assistant", "content": said.strip() or "(nothing)"},
        {"role": "user", "content": again},
    ]
