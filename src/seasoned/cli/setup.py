"""`migrate`, `topics`, `doctor` and `rewind`."""

import asyncio
from datetime import datetime
from typing import Annotated

import typer

from seasoned.admin.findings import Finding
from seasoned.cli import direct, options
from seasoned.cli.output import AsJson, counted, print_json, say, table
from seasoned.config import read_roster
from seasoned.domain.errors import SeasonedError
from seasoned.domain.fields import DEFAULT_TENANT
from seasoned.domain.sources import source_topics
from seasoned.settings import Settings, load

app = typer.Typer()


@app.command(rich_help_panel="Set up")
def migrate(as_json: AsJson = False) -> None:
    """Bring the database's schema up to date. The worker and the service also do, at start."""
    from seasoned.store import migrating
    from seasoned.store.database import open_pool

    async def work(settings: Settings) -> list[str]:
        async with open_pool(settings) as pool:
            return await migrating.migrate(pool)

    applied = direct.run(work)
    if as_json:
        print_json({"applied": applied})
    else:
        say(f"Applied {', '.join(applied)}." if applied else "The schema is up to date.")


@app.command(rich_help_panel="Set up")
def topics(
    tenant: Annotated[
        list[str] | None,
        typer.Option(parser=options.name, metavar="NAME", help="Reply topics for these tenants."),
    ] = None,
    agent: Annotated[
        list[str] | None,
        typer.Option(parser=options.name, metavar="NAME", help="In place of the roster's agents."),
    ] = None,
    only_print: Annotated[
        bool, typer.Option("--print", help="Create nothing: print the topics and their ACLs.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Create the event topics, the recall topic, and each agent's reply topic."""
    from seasoned.kafka import topics

    settings = load(Settings)
    roster = read_roster(settings.config)
    names = agent or list(roster.agents)
    agents = [(one, name) for one in tenant or [DEFAULT_TENANT] for name in names]
    wanted = [*topics.event_topics(settings), topics.recall_topic(settings), *settings.reply_topics]
    wanted += [topics.reply_topic(settings, *named) for named in agents]
    if only_print:
        acls = topics.acls(settings, agents, sorted(source_topics(roster.sources)))
        if as_json:
            print_json({"topics": wanted, "acls": acls})
            return
        for name in wanted:
            say(f"# topic {name}")
        for acl in acls:
            say(acl.command(settings.kafka_bootstrap))
        return
    created = direct.run(lambda settings: topics.ensure_topics(settings, wanted))
    if as_json:
        print_json({"topics": wanted, "created": created})
    else:
        table(
            ["topic", ""], [(name, "created" if name in created else "exists") for name in wanted]
        )


@app.command(rich_help_panel="Set up")
def doctor(as_json: AsJson = False) -> None:
    """Check the roster, Postgres, Kafka, each model and the embedder. A fault exits with 1.

    With the owner's token and no SEASONED_CONFIG, the running service makes the checks but for
    Postgres, with its own roster and keys.
    """
    findings = direct.run(_examine)
    sound = all(one.state != "fault" for one in findings)
    if as_json:
        print_json({"ok": sound, "checks": findings})
    else:
        rows = [(one.check, one.state, one.detail, one.fix) for one in findings]
        table(["check", "state", "detail", "what to do"], rows)
    if not sound:
        raise typer.Exit(1)


async def _examine(settings: Settings) -> list[Finding]:
    from seasoned.admin.doctor import check_postgres, check_setup

    database, (service, setup) = await asyncio.gather(
        check_postgres(settings), asyncio.to_thread(_ask_service, settings)
    )
    return [*database, *(setup or await check_setup(settings)), service]


def _ask_service(settings: Settings) -> tuple[Finding, list[Finding]]:
    """Return whether the service answers, and its own checks if they stand in for ours."""
    from seasoned.cli.remote import Remote

    try:
        remote = Remote()
        role = remote("GET", "/api/me", timeout=5)["role"]
        asks = role == "owner" and settings.config is None
        checks = remote("POST", "/api/doctor", timeout=300)["checks"] if asks else []
    except SeasonedError as error:
        # Only a warning: `doctor` is also run before anything is started.
        fix = "Start `seasoned serve`, and set SEASONED_URL and SEASONED_TOKEN."
        return Finding("service", "warning", str(error), fix), []
    detail = f"{settings.url} takes this {role}'s token" + ", and checked its own set-up" * asks
    return Finding("service", "ok", detail), [Finding(**one) for one in checks]


@app.command(rich_help_panel="Set up")
def rewind(
    since: Annotated[
        datetime | None,
        typer.Option(
            parser=options.time, metavar="TIME", help="Well before the backup. Else all of Kafka."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """After restoring Postgres: have the running workers read Kafka again, and drop all caches."""
    from seasoned.admin import rewind

    done = direct.with_context(lambda context: rewind.rewind(context, since, direct.user()))
    if as_json:
        print_json(done)
        return
    say(f"The workers read {counted(done.messages, 'message')} again; none is counted twice.")
    say(
        "Kafka does not hold what people ordered after the backup. Repeat each erase, forget, "
        "redact, revoked token and review."
    )
