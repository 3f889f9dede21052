"""`replay`."""

import asyncio
import signal
from collections.abc import Mapping
from contextlib import aclosing
from typing import TYPE_CHECKING, Annotated

import typer

from seasoned.cli import direct, options
from seasoned.cli.output import AsJson, complain, counted, print_json, progress, say, table
from seasoned.domain import reasons
from seasoned.domain.errors import SeasonedError
from seasoned.settings import Settings, load

if TYPE_CHECKING:
    from seasoned.context import Context
    from seasoned.domain.differences import Differences, LessonState
    from seasoned.replay.planning import Planned
    from seasoned.replay.scanning import Scope

app = typer.Typer()


@app.command(rich_help_panel="Operate")
def replay(
    since: options.Since = None,
    until: options.Until = None,
    tenant: options.OnlyTenant = None,
    agent: options.OnlyAgent = None,
    model: Annotated[str | None, typer.Option(help="In place of the roster's models.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="At most this many events.")] = None,
    estimate: Annotated[bool, typer.Option("--estimate", help="Only count the cost.")] = False,
    apply: Annotated[str | None, typer.Option(metavar="PLAN", help="Apply a saved plan.")] = None,
    undo_blame: Annotated[
        bool,
        typer.Option("--undo-blame", help="Let the new verdicts decide the judge's retirements."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Judge the events on Kafka again into a plan, which changes nothing until it is applied."""
    from seasoned.replay.scanning import Scope

    scope = Scope(since=since, until=until, tenant=tenant, agent=agent, model=model, limit=limit)
    if since and until and since >= until:
        raise SeasonedError("--since should be before --until")
    if load(Settings).config is None:
        complain("SEASONED_CONFIG is not set: no roster's models, opt-outs or masking rules apply")
    if apply is not None:
        if estimate or scope != Scope():
            raise SeasonedError("--apply takes a whole plan; choose the events when you make it")
        _apply(apply, undo_blame, as_json)
    elif estimate:
        _estimate(scope, as_json)
    else:
        _plan(scope, undo_blame, as_json)


def _estimate(scope: "Scope", as_json: bool) -> None:
    from seasoned.replay import planning

    with progress("messages read") as tell:
        found = direct.with_context(
            lambda context: planning.estimate(context, scope, tell), read_only=True
        )
    if as_json:
        print_json(found)
        return
    calls = counted(found.model_calls, "model call")
    say(f"{counted(found.events, 'event')} to replay: {calls}, about {found.tokens:,} tokens.")
    say(f"Past Kafka's retention, and so left unchanged: {counted(found.past_retention, 'event')}.")
    _say_left(found.left)


def _plan(scope: "Scope", undo_blame: bool, as_json: bool) -> None:
    from seasoned.domain.differences import Differences
    from seasoned.ingest.judges import Judges
    from seasoned.replay.applying import preview
    from seasoned.replay.planning import Planner

    async def work(context: "Context") -> tuple["Planned", Differences]:
        async with aclosing(Judges(context)) as judges:
            planner = Planner(context, judges, scope, undo_blame=undo_blame)
            _stop_gently(planner.stop)
            with progress("messages read") as tell:
                planned = await planner.run(tell)
        return planned, await preview(context, planned.plan) if planned.complete else Differences()

    planned, changes = direct.with_context(work)
    if as_json:
        print_json(dict(planned) | dict(changes))
    else:
        if planned.complete:
            _show_differences(changes)
        if planned.resumed:
            say(f"Went on after {counted(planned.resumed, 'event')} judged in an earlier run.")
        cost = f"{counted(planned.model_calls, 'model call')} and {planned.tokens:,} tokens"
        say(f"Plan {planned.plan} holds {counted(planned.events, 'event')}; this run took {cost}.")
        _say_left(planned.left)
        if planned.complete and planned.events:
            say(f"Nothing has changed yet. To apply it: seasoned replay --apply {planned.plan}")
        elif planned.complete and not planned.left:
            say("Kafka holds no event that matches; check the filters and SEASONED_MESH_PREFIX.")
    for cause, events in planned.unavailable.items():
        complain(f"{counted(events, 'event')} not judged: {cause}")
    if not planned.complete:
        raise SeasonedError("the plan is not complete; the same command goes on from here")


def _stop_gently(stop: asyncio.Event) -> None:
    """The first signal saves the verdicts that are being paid for; the second ends at once."""
    loop, signals = asyncio.get_running_loop(), (signal.SIGINT, signal.SIGTERM)

    def first() -> None:
        complain("saving the verdicts under way; interrupt again to drop them")
        stop.set()
        for number in signals:
            loop.remove_signal_handler(number)

    for number in signals:
        loop.add_signal_handler(number, first)


def _apply(plan: str, undo_blame: bool, as_json: bool) -> None:
    from seasoned.replay.applying import apply

    applied = direct.with_context(
        lambda context: apply(context, plan, direct.user(), undo_blame=undo_blame)
    )
    if as_json:
        print_json(applied)
    elif applied.already_applied:
        say(f"Plan {plan} was applied before; nothing changed.")
    else:
        _show_differences(applied)
        say(f"Applied plan {plan} to {counted(applied.events, 'event')}.")


def _show_differences(differences: "Differences") -> None:
    def told(one: "LessonState | None") -> str:
        held = f", held as {one.held}" if one and one.held else ""
        return f"{one.text} [{one.review}{held}, seen {one.seen:,}]" if one else "(none)"

    if lessons := differences.lessons:
        rows = [(c.tenant, c.agent, c.kind, told(c.before), told(c.after)) for c in lessons]
        table(["tenant", "agent", "kind", "before", "after"], rows)
    episodes = counted(len(differences.changes), "episode")
    say(f"{counted(len(lessons), 'lesson')} and {episodes} with a change.")


def _say_left(left: Mapping[str, int]) -> None:
    for why, events in left.items():
        say(f"Left unchanged: {counted(events, 'event')}. {reasons.meaning(why)}")
