"""Arguments that several commands take."""

from typing import Annotated

import typer
from pydantic import TypeAdapter

from seasoned.domain.fields import Name

_read_name = TypeAdapter[str](Name).validate_python


def name(value: str) -> str:
    try:
        return _read_name(value)
    except ValueError:
        raise typer.BadParameter("should be a name of 1 to 200 characters") from None


Agent = Annotated[str, typer.Argument(parser=name, metavar="AGENT", help="The agent's name.")]
Tenant = Annotated[str, typer.Option(parser=name, metavar="NAME", help="The tenant.")]
OnlyTenant = Annotated[
    str | None, typer.Option("--tenant", parser=name, metavar="NAME", help="The tenant.")
]
OnlyAgent = Annotated[
    str | None, typer.Option("--agent", parser=name, metavar="NAME", help="Only this agent.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
