"""Puts cases to a model, a few at a time."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import aclosing

from rich.console import Console
from rich.progress import Progress

from seasoned.domain.events import Feedback, Work
from seasoned.domain.roster import Roster
from seasoned.domain.verdicts import ReplyVerdict, WorkVerdict
from seasoned.judge.answers import Answer, BadVerdict, ModelUnavailable
from seasoned.judge.asking import Judge
from seasoned.judge.endpoints import Endpoint, endpoint_for
from seasoned.judge.evaluation.loading import Case
from seasoned.judge.evaluation.report import Report, report
from seasoned.judge.evaluation.scoring import Result

_AT_ONCE = 4  # few enough that a local model's queue does not outlast the timeout
_PAUSES = (1, 5, 20)
_LONGEST_PAUSE = 60


def evaluate(
    model: str,
    cases: Sequence[Case],
    roster: Roster,
    show: Callable[[Report], None],
    *,
    timeout: float,
    concurrency: int,
) -> None:
    """Score the model. What was paid for goes to `show`, even if the run ends in an error."""
    endpoint, at_once = endpoint_for(model, roster.providers), min(concurrency, _AT_ONCE)
    results: list[Result] = []
    console = Console(stderr=True)
    progress = Progress(console=console, transient=True, disable=not console.is_terminal)
    task = progress.add_task("Judging", total=len(cases))

    def done(result: Result) -> None:
        results.append(result)
        progress.advance(task)

    async def run() -> None:
        async with aclosing(Judge(timeout)) as judge:
            await _ask_all(judge, endpoint, cases, at_once, done, roster.max_prompt_tokens)

    try:
        with progress:
            asyncio.run(run())
    except ModelUnavailable as error:
        raise ModelUnavailable(f"{model} is out of reach: {error.cause}") from None
    finally:
        if results:
            show(report(model, results, len(cases) - len(results), roster))


async def _ask_all(
    judge: Judge,
    endpoint: Endpoint,
    cases: Sequence[Case],
    at_once: int,
    done: Callable[[Result], None],
    max_prompt_tokens: int,
) -> None:
    """Hand each result to `done`. Raises ModelUnavailable if the model stays out of reach."""
    waiting, answered = iter(cases), False

    async def with_retries(case: Case) -> Result:
        for pause in _PAUSES:
            try:
                return await _result(judge, endpoint, case, max_prompt_tokens)
            except ModelUnavailable as error:
                if not answered and error.retry_after is None:
                    raise  # more likely a wrong key or address than a passing fault
                await asyncio.sleep(min(error.retry_after or pause, _LONGEST_PAUSE))
        return await _result(judge, endpoint, case, max_prompt_tokens)

    async def take_cases() -> None:
        nonlocal answered
        for case in waiting:
            done(await with_retries(case))
            answered = True

    try:
        async with asyncio.TaskGroup() as group:
            for _ in range(at_once):
                group.create_task(take_cases())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


async def _result(judge: Judge, endpoint: Endpoint, case: Case, bound: int) -> Result:
    started = time.perf_counter()
    answer: Answer[WorkVerdict] | Answer[ReplyVerdict]
    event, lessons, language = case.event, case.lessons, case.language
    try:
        if isinstance(event, Work):
            answer = await judge.work(
                endpoint, event, case.kind, lessons, language=language, max_prompt_tokens=bound
            )
        elif isinstance(event, Feedback):
            answer = await judge.feedback(
                endpoint,
                event,
                case.work,
                lessons,
                run=case.run,
                language=language,
                max_prompt_tokens=bound,
            )
        else:
            kinds = list(dict.fromkeys(one.kind for one in lessons if one.kind))
            answer = await judge.reply(
                endpoint,
                event,
                case.kind,
                kinds,
                lessons,
                language=language,
                max_prompt_tokens=bound,
            )
    except BadVerdict as error:
        return Result(case, None, error.usage, time.perf_counter() - started, str(error))
    return Result(case, answer.verdict, answer.usage, time.perf_counter() - started)
