"""The commands `recall` and `mcp`, which act as an agent does."""

import asyncio
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING, Annotated

import typer

from seasoned.cli import options
from seasoned.cli.output import SHORT_ID, AsJson, print_json, say, table, tell_notice
from seasoned.domain.errors import SeasonedError, describe
from seasoned.domain.fields import DEFAULT_TENANT

if TYPE_CHECKING:
    from seasoned.domain.recall import Recalled, RecallQuery

app = typer.Typer()

_PANEL = "For agents"
_MCP_TIMEOUT = 10
_LOOKUP_TIMEOUT = 3


@app.command(rich_help_panel=_PANEL)
def recall(
    agent: options.Agent,
    query: Annotated[
        str | None, typer.Argument(metavar="[QUERY]", help="The work at hand, in words.")
    ] = None,
    kind: Annotated[str | None, typer.Option(help="This kind of work comes first.")] = None,
    limit: Annotated[
        int | None, typer.Option(help="The most episodes (5), and lessons unless --max-lessons.")
    ] = None,
    max_lessons: Annotated[int | None, typer.Option(help="Give up to this many lessons.")] = None,
    max_chars: Annotated[int | None, typer.Option(help="Fill the block up to this size.")] = None,
    tools: Annotated[
        list[str] | None, typer.Option("--tool", help="Lessons about this tool come first.")
    ] = None,
    min_review: Annotated[
        str, typer.Option(help="unconfirmed, repeated, confirmed")
    ] = "unconfirmed",
    tenant: options.OnlyTenant = None,
    ticket: Annotated[str | None, typer.Option(help="For the holdout.")] = None,
    timeout: Annotated[float, typer.Option(min=0.1, max=300, help="Seconds.")] = 15,
    prompt: Annotated[
        bool, typer.Option("--prompt", help="Print the block for an agent's context.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Recall over Kafka, as the agent would. With no query or kind, its latest lessons."""
    from pydantic import ValidationError

    from seasoned.cli.remote import Remote, experience_path
    from seasoned.domain.recall import RecallQuery

    given = {"query": query, "kind": kind, "limit": limit, "ticket": ticket, "tools": tools}
    given["max_chars"] = max_chars
    given["max_lessons"] = limit if max_lessons is None else max_lessons
    try:
        asked = RecallQuery.model_validate(given | {"min_review": min_review})
    except ValidationError as error:
        raise SeasonedError(describe(error)) from None
    tenant = tenant or _own_tenant()
    found = asyncio.run(_ask(tenant, agent, asked, timeout))
    answer = {}
    if all(one.always for one in found.lessons):
        with suppress(SeasonedError):  # Only the route says why, and only to an operator.
            path, body = f"{experience_path(agent)}/recall", asked.model_dump(mode="json")
            tell_notice(answer := Remote(tenant)("POST", path, json=body, timeout=_LOOKUP_TIMEOUT))
    if as_json:
        print_json(found)
    elif prompt:
        for line in found.prompt.splitlines():
            say(line)
    elif found.lessons:
        table(
            ["id", "score", "kind", "seen", "review", "lesson"],
            [
                (one.id[:SHORT_ID], _score(one.score), one.kind, one.seen, one.review, one.text)
                for one in found.lessons
            ],
        )
    elif found.episodes:
        table(
            ["id", "score", "kind", "outcome", "seen", "review", "lesson"],
            [
                (
                    one.id[:SHORT_ID],
                    _score(one.score),
                    *(one.kind, one.outcome, one.seen, one.review, one.lesson),
                )
                for one in found.episodes
            ],
        )
    else:
        say("Nothing was recalled." if answer.get("notice") else "No relevant experience.")


@app.command(rich_help_panel=_PANEL)
def mcp() -> None:
    """Serve `remember` and `recall_experience` over MCP on stdio, for SEASONED_TOKEN's agent."""
    from seasoned.cli.remote import Remote

    me = Remote()("GET", "/api/me")
    if me["agent"] is None:
        raise SeasonedError(
            "SEASONED_TOKEN should be one agent's token, since it says whose experience this is; "
            "`seasoned token create NAME --agent AGENT` makes one"
        )
    from seasoned.client import Client
    from seasoned.client.mcp import serve

    client = Client(me["agent"], tenant=me["tenant"], transport="http", timeout=_MCP_TIMEOUT)
    asyncio.run(serve(client))


def _score(score: float | None) -> str | None:
    return None if score is None else f"{score:.2f}"


def _own_tenant() -> str:
    """The tenant that `list` would show. Only a token from `token create` can have its own."""
    from seasoned.settings import Settings, load

    token = load(Settings).token
    if not (token and token.get_secret_value().strip().startswith("sea_")):
        return DEFAULT_TENANT
    from seasoned.cli.remote import Remote

    try:
        return str(Remote()("GET", "/api/me")["tenant"])
    except SeasonedError as error:
        raise SeasonedError(f"{error}; with --tenant, recall needs only Kafka") from None


async def _ask(tenant: str, agent: str, query: "RecallQuery", timeout: float) -> "Recalled":
    from seasoned.client.over_kafka import OverKafka
    from seasoned.settings import KafkaSettings, load

    settings = load(KafkaSettings)
    try:
        async with aclosing(OverKafka(settings, tenant, agent)) as kafka, asyncio.timeout(timeout):
            return await kafka.recall(query, None)
    except TimeoutError:
        raise SeasonedError(
            f"no reply within {timeout:g} s; is `seasoned serve` running "
            f"on the Kafka at {settings.kafka_bootstrap}?"
        ) from None
