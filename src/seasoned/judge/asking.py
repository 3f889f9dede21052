"""The judge: asks a model for each sort of verdict, within a deadline."""

import asyncio
from collections.abc import Sequence

from seasoned.domain.events import Feedback, Reply, Work
from seasoned.domain.verdicts import KeptWork, RegradeVerdict, ReplyVerdict, Shown, WorkVerdict
from seasoned.judge import prompts
from seasoned.judge.answers import Answer, BadVerdict, ModelUnavailable, V
from seasoned.judge.connection import Connection
from seasoned.judge.endpoints import Endpoint
from seasoned.judge.exchange import Exchange
from seasoned.judge.prompts import MAX_PROMPT_TOKENS


class Judge:
    """Each method ends within `timeout` seconds: with an answer, ModelUnavailable or BadVerdict.

    Events must be masked already. Lessons are numbered from 1, in the order given.
    """

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._connections: dict[Endpoint, Connection] = {}

    async def work(
        self,
        endpoint: Endpoint,
        event: Work,
        kind: str | None,
        lessons: Sequence[Shown],
        *,
        language: str | None = None,
        situation: bool = False,
        max_prompt_tokens: int = MAX_PROMPT_TOKENS,
    ) -> Answer[WorkVerdict]:
        """`language` is the roster's. With `situation`, the model also describes the case."""
        prompt = prompts.for_work(
            event, kind, lessons, max_prompt_tokens, language=language, situation=situation
        )
        return await self._ask(endpoint, prompt)

    async def feedback(
        self,
        endpoint: Endpoint,
        event: Feedback,
        work: KeptWork,
        lessons: Sequence[Shown],
        *,
        run: Work | None = None,
        language: str | None = None,
        max_prompt_tokens: int = MAX_PROMPT_TOKENS,
    ) -> Answer[WorkVerdict]:
        """`run` is the work itself, masked, and is shown in place of its kept case and steps."""
        prompt = prompts.for_feedback(
            event, work, lessons, max_prompt_tokens, run=run, language=language
        )
        return await self._ask(endpoint, prompt)

    async def reply(
        self,
        endpoint: Endpoint,
        event: Reply,
        kind: str | None,
        kinds: Sequence[str],
        lessons: Sequence[Shown],
        *,
        language: str | None = None,
        max_prompt_tokens: int = MAX_PROMPT_TOKENS,
    ) -> Answer[ReplyVerdict]:
        prompt = prompts.for_reply(
            event, kind, kinds, lessons, max_prompt_tokens, language=language
        )
        return await self._ask(endpoint, prompt)

    async def regrade(self, endpoint: Endpoint, lessons: Sequence[Shown]) -> Answer[RegradeVerdict]:
        return await self._ask(endpoint, prompts.for_regrade(lessons))

    async def tidy(self, endpoint: Endpoint, lessons: Sequence[Shown]) -> Answer[RegradeVerdict]:
        """A regrade that only merges and replaces. A lesson that the model retires is kept."""
        answer = await self._ask(endpoint, prompts.for_tidy(lessons))
        decisions = [
            one.model_copy(update={"action": "keep"}) if one.action == "retire" else one
            for one in answer.verdict.decisions
        ]
        return Answer(RegradeVerdict(decisions=decisions), answer.usage)

    async def check(self, endpoint: Endpoint) -> None:
        """Ask for the smallest verdict there is, in the way that real ones are asked for."""
        await self._ask(endpoint, prompts.CHECK)

    async def aclose(self) -> None:
        while self._connections:
            await self._connections.popitem()[1].aclose()

    async def _ask(self, endpoint: Endpoint, prompt: prompts.Prompt[V]) -> Answer[V]:
        exchange = Exchange(self._connection(endpoint), prompt)
        try:
            async with asyncio.timeout(self._timeout):
                verdict = await exchange.verdict()
        except TimeoutError:
            cause = f"no answer within {self._timeout:g} s (SEASONED_JUDGE_TIMEOUT)"
            raise ModelUnavailable(cause, usage=exchange.usage, timed_out=True) from None
        except (ModelUnavailable, BadVerdict) as error:
            error.usage = exchange.usage
            raise
        return Answer(verdict, exchange.usage)

    def _connection(self, endpoint: Endpoint) -> Connection:
        if endpoint.problem:
            raise ModelUnavailable(endpoint.problem)
        if endpoint not in self._connections:
            self._connections[endpoint] = Connection(endpoint)
        return self._connections[endpoint]
