"""Who calls, and for which tenant and agent they may."""

from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Depends, Header, HTTPException, Path, Query, Request, Security
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field, TypeAdapter

from seasoned.domain.fields import DEFAULT_TENANT, Name
from seasoned.recall.unknown_agents import Noticed, unknown_agent_notice
from seasoned.service.services import Services
from seasoned.store import agents
from seasoned.store.agents import Identity
from seasoned.store.reports import Page
from seasoned.store.tokens import Token

MAX_PAGE = 500
MAX_BATCH = 1000

_Answer = TypeVar("_Answer", bound=Noticed)
_read_name = TypeAdapter[str](Name).validate_python
# For the OpenAPI document, where a scope is the least role. The middleware checks the token.
_bearer = HTTPBearer(auto_error=False)


@dataclass(frozen=True, slots=True)
class Caller:
    token: Token
    chosen: str | None  # the token's tenant, or the owner's choice
    agent: Identity | None  # of an agent's token

    @property
    def tenant(self) -> str:
        return self.chosen or DEFAULT_TENANT

    @property
    def agent_id(self) -> int | None:
        """What limits an agent's token to its own events; 0 is no one's id."""
        return (self.agent.id or 0) if self.agent else None

    @property
    def agent_name(self) -> str | None:
        return self.agent.name if self.agent else None

    def tenant_for(self, named: str | None) -> str:
        """The tenant that a body names, if this caller may act for it; else the request's."""
        self.check(tenant := named or self.tenant)
        return tenant

    def check(self, tenant: str, agent: str | None = None) -> None:
        if self.chosen not in (None, tenant):
            raise HTTPException(
                403, "this request is for another tenant than its token or X-Tenant"
            )
        if self.agent and agent is not None and agent not in self.agent.names:
            raise HTTPException(403, "this token is for another agent")


def named_tenant(header: str | None) -> str | None:
    """The tenant in an `X-Tenant` header."""
    try:
        return None if header is None else _read_name(header.encode("latin-1").decode())
    except ValueError:
        raise HTTPException(422, "X-Tenant: should be a name of 1 to 200 characters") from None


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Service = Annotated[Services, Depends(_services)]


async def _anyone(
    request: Request,
    services: Service,
    _: Annotated[object, Depends(_bearer)],
    x_tenant: Annotated[str | None, Header(description="The owner's tenant, in UTF-8.")] = None,
) -> Caller:
    token: Token = request.state.token
    named, agent = named_tenant(x_tenant), None
    if token.tenant and token.agent:
        agent = await agents.find(services.pool, token.tenant, token.agent)
    caller = Caller(token, token.tenant or named, agent)
    caller.check(named or caller.tenant)
    return caller


Anyone = Annotated[Caller, Depends(_anyone)]


async def _operator(
    caller: Anyone, _: Annotated[object, Security(_bearer, scopes=["operator"])]
) -> Caller:
    if caller.token.role == "agent":
        raise HTTPException(403, "this needs an operator's or the owner's token")
    return caller


async def _owner(
    caller: Anyone, _: Annotated[object, Security(_bearer, scopes=["owner"])]
) -> Caller:
    if caller.chosen is not None:
        raise HTTPException(403, "this is for all tenants: use the owner's token, with no X-Tenant")
    return caller


async def _named_agent(
    caller: Anyone, services: Service, agent_name: Annotated[Name, Path()]
) -> Identity:
    caller.check(caller.tenant, agent_name)
    return caller.agent or await agents.find(services.pool, caller.tenant, agent_name)


async def with_notice(
    answer: _Answer, caller: Caller, services: Services, agent: Identity | None
) -> _Answer:
    """An agent's token gets none, since it names other agents."""
    if agent and not caller.agent:
        answer.notice = await unknown_agent_notice(services.context, agent)
    return answer


class Paged(BaseModel):
    """A page, for a route whose query parameters are one model."""

    limit: int = Field(50, ge=1, le=MAX_PAGE)
    offset: int = Field(0, ge=0, le=2**31)

    @property
    def page(self) -> Page:
        return self.limit, self.offset


async def _page(
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 50,
    offset: Annotated[int, Query(ge=0, le=2**31)] = 0,
) -> Page:
    return limit, offset


Operator = Annotated[Caller, Depends(_operator)]
Owner = Annotated[Caller, Depends(_owner)]
NamedAgent = Annotated[Identity, Depends(_named_agent)]
Paging = Annotated[Page, Depends(_page)]
