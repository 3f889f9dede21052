"""`forget`, `redact`, `remask`, `erase` and `audit`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from seasoned.cli import direct, options
from seasoned.cli.output import AsJson, complain, counted, print_json, say, table
from seasoned.domain.errors import SeasonedError
from seasoned.domain.fields import DEFAULT_TENANT
from seasoned.settings import Settings, load

if TYPE_CHECKING:
    from seasoned.admin.redaction import Redacted

app = typer.Typer()

_KAFKA_KEEPS = "Kafka holds raw events until its retention ends."
_FROM_INPUT = "`-` reads it from standard input, out of the shell's history."

DryRun = Annotated[bool, typer.Option("--dry-run", help="Only count what would change.")]
OneTenant = Annotated[
    str | None,
    typer.Option("--tenant", parser=options.name, metavar="NAME", help="By default, all tenants."),
]


def _make_sure(question: str, yes: bool) -> None:
    if sys.stdin.isatty() and not yes:
        typer.confirm(f"{question} This cannot be undone.", abort=True, err=True)


def _given(text: str) -> str:
    return sys.stdin.read().strip() if text == "-" else text


@app.command(rich_help_panel="Privacy")
def forget(
    subject: Annotated[str, typer.Argument(help=f"As events name the person. {_FROM_INPUT}")],
    tenant: options.Tenant = DEFAULT_TENANT,
    dry_run: DryRun = False,
    yes: options.Yes = False,
    as_json: AsJson = False,
) -> None:
    """Remove the text of one person's events, and the lessons that only they taught."""
    from seasoned.admin import forgetting

    if not (subject := _given(subject).strip()):
        raise SeasonedError("the subject is blank")
    _make_sure(f"Forget this person in tenant {tenant!r}?", yes or dry_run)
    done = direct.with_context(
        lambda context: forgetting.forget(
            context.database, tenant, subject, direct.user(), dry_run=dry_run
        ),
        read_only=dry_run,
    )
    if as_json:
        print_json(done)
        return
    if done.events or done.deferred or done.planned:
        say(
            f"{'Would remove' if dry_run else 'Removed'} the text of "
            f"{counted(done.events, 'event')} in the experience of "
            f"{counted(done.agents, 'agent')}, {counted(done.lessons, 'lesson')} that only they "
            f"taught, {counted(done.deferred, 'deferred event')} and "
            f"{counted(done.planned, 'event')} in saved plans."
        )
    else:
        say(f"No stored event of tenant {tenant!r} has this `subject`; check it, and --tenant.")
    if not dry_run:
        say(f"What was published about them so far will never be filed. {_KAFKA_KEEPS}")


@app.command(rich_help_panel="Privacy")
def redact(
    text: Annotated[str, typer.Argument(help=_FROM_INPUT)],
    tenant: OneTenant = None,
    dry_run: DryRun = False,
    yes: options.Yes = False,
    as_json: AsJson = False,
) -> None:
    """Mask a text in what is stored and in all that comes later."""
    from seasoned.admin import redaction

    text = _given(text)
    _make_sure(f"Redact this text in {_tenants(tenant)}?", yes or dry_run)
    done = direct.with_context(
        lambda context: redaction.redact(context, text, direct.user(), tenant, dry_run=dry_run),
        read_only=dry_run,
    )
    if as_json:
        print_json(done)
        return
    if done.agents or done.deferred or done.planned:
        say(f"{'Would redact' if dry_run else 'Redacted'} it in {_where(done)}.")
    else:
        say("No stored experience or deferred event holds this text.")
    if not dry_run:
        say(f"It is masked in all that comes later. {_KAFKA_KEEPS}")


@app.command(rich_help_panel="Privacy")
def remask(
    tenant: OneTenant = None,
    dry_run: DryRun = False,
    yes: options.Yes = False,
    as_json: AsJson = False,
) -> None:
    """Mask what is stored again, by today's rules and the roster's."""
    from seasoned.admin import redaction

    if load(Settings).config is None:
        complain("SEASONED_CONFIG is not set: no roster's patterns, exceptions or names apply")
    _make_sure(f"Mask the stored text of {_tenants(tenant)} again?", yes or dry_run)
    done = direct.with_context(
        lambda context: redaction.remask(context, direct.user(), tenant, dry_run=dry_run),
        read_only=dry_run,
    )
    if as_json:
        print_json(done)
    elif done.agents or done.deferred or done.planned:
        changes = counted(done.entries, "history item")
        say(f"{'Would mask' if dry_run else 'Masked'} more of {changes}, in {_where(done)}.")
    else:
        say("Today's rules mask nothing more in what is stored.")


def _tenants(tenant: str | None) -> str:
    return f"tenant {tenant!r}" if tenant else "every tenant"


def _where(done: "Redacted") -> str:
    plans = f", in {counted(done.planned, 'planned verdict')}" if done.planned else ""
    deferred = counted(done.deferred, "deferred event")
    return f"the experience of {counted(done.agents, 'agent')}{plans} and in {deferred}"


@app.command(rich_help_panel="Privacy")
def erase(
    tenant: Annotated[str, typer.Argument(parser=options.name, metavar="TENANT")],
    yes: options.Yes = False,
    as_json: AsJson = False,
) -> None:
    """Remove a tenant: its episodes, record, deferred events, spend and tokens."""
    from seasoned.admin import redaction

    _make_sure(f"Erase the tenant {tenant!r}?", yes)
    removed = direct.with_context(lambda context: redaction.erase(context, tenant, direct.user()))
    if as_json:
        print_json({"tenant": tenant, **removed})
        return
    if any(removed.values()):
        parts = (counted(number, nouns[:-1]) for nouns, number in removed.items())
        say(f"Erased tenant {tenant!r}: {', '.join(parts)}.")
    else:
        say(f"Tenant {tenant!r} had no agent and no event; check the name, whose case matters.")
    say(f"What it has published so far will never be filed. {_KAFKA_KEEPS}")


@app.command(rich_help_panel="Privacy")
def audit(limit: Annotated[int, typer.Option(min=1)] = 50, as_json: AsJson = False) -> None:
    """List who paused, renamed, redacted, forgot, erased, imported, replayed or made a token."""
    from seasoned.store import controls

    rows = direct.read(lambda pool: controls.audited(pool, limit))
    if as_json:
        print_json({"audit": rows})
        return
    if not rows:
        say("The audit trail is empty.")
        return
    table(
        ["when (UTC)", "action", "by", "detail"],
        [
            (
                f"{row['at']:%Y-%m-%d %H:%M}",
                row["action"],
                row["by"],
                ", ".join(f"{name} {value}" for name, value in row["detail"].items() if value),
            )
            for row in rows
        ],
    )
