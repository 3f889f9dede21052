"""`token create`, `list` and `revoke`."""

import sys
from typing import Annotated, Literal

import typer

from seasoned.cli import direct, options
from seasoned.cli.output import AsJson, print_json, say, table
from seasoned.domain.errors import SeasonedError
from seasoned.domain.fields import DEFAULT_TENANT

app = typer.Typer(no_args_is_help=True, help="Create, list and revoke bearer tokens.")

TokenName = Annotated[
    str, typer.Argument(parser=options.name, metavar="NAME", help="Its reviews carry this name.")
]


@app.command()
def create(
    name: TokenName,
    role: Annotated[
        Literal["owner", "operator", "agent"] | None,
        typer.Option(help="By default `agent` with --agent, and `operator` without."),
    ] = None,
    tenant: options.OnlyTenant = None,
    agent: options.OnlyAgent = None,
    as_json: AsJson = False,
) -> None:
    """Print a new token. Only its hash is stored, so it cannot be shown again."""
    from seasoned.store import tokens

    role = role or ("agent" if agent else "operator")
    if (role == "agent") != (agent is not None):
        raise SeasonedError("--agent goes with --role agent, and with no other role")
    if role == "owner" and tenant:
        raise SeasonedError("an owner's token is for all tenants; leave out --tenant")
    if name.casefold() == "owner":
        raise SeasonedError("the name 'owner' stands for SEASONED_TOKEN; pick another")
    tenant = None if role == "owner" else tenant or DEFAULT_TENANT
    token = tokens.Token(name=name, role=role, tenant=tenant, agent=agent)
    secret = direct.with_context(lambda context: tokens.create(context.database.pool, token))
    if as_json:
        print_json({"token": secret, **token.model_dump(exclude={"created", "revoked"})})
    else:
        say(secret)
        print("Keep it now: it cannot be shown again.", file=sys.stderr)


@app.command("list")
def list_tokens(as_json: AsJson = False) -> None:
    """List the tokens, revoked ones too."""
    from seasoned.store import tokens

    found = direct.with_context(lambda context: tokens.every(context.database.pool))
    if as_json:
        print_json({"tokens": found})
        return
    if not found:
        say("There is no token but SEASONED_TOKEN; `seasoned token create` makes one.")
        return
    table(
        ["name", "role", "tenant", "agent", "created", "revoked"],
        [
            (
                t.name,
                t.role,
                t.tenant,
                t.agent,
                *(at and at.date() for at in (t.created, t.revoked)),
            )
            for t in found
        ],
    )


@app.command()
def revoke(name: TokenName, as_json: AsJson = False) -> None:
    """Revoke a token, at once and on every replica."""
    from seasoned.store import tokens

    direct.with_context(lambda context: tokens.revoke(context.database.pool, name))
    if as_json:
        print_json({"revoked": name})
    else:
        say(f"Revoked {name}.")
