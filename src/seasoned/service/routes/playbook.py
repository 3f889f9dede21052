"""An agent's lessons kind by kind: to review, and to take along."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from seasoned.domain.fields import Name
from seasoned.review.markdown import Skill, live_lessons, markdown, skill
from seasoned.review.playbook import Playbook, playbook
from seasoned.service.access import NamedAgent, Operator, Paging, Service, with_notice

router = APIRouter(prefix="/api/agents/{agent_name:path}", tags=["lessons"])


class MarkdownResponse(PlainTextResponse):
    media_type = "text/markdown"


@router.get("/playbook")
async def read_playbook(
    caller: Operator, agent: NamedAgent, services: Service, page: Paging
) -> Playbook:
    """An agent's kinds of work, and its lessons kind by kind, those out of recall too."""
    return await with_notice(await playbook(services.pool, agent, page), caller, services, agent)


@router.get("/playbook.md", response_class=MarkdownResponse)
async def read_markdown(caller: Operator, agent: NamedAgent, services: Service) -> str:
    """The live lessons by kind, as Markdown. It holds no case and no held lesson."""
    return markdown(agent.name, await live_lessons(services.context, agent))


@router.get("/skill")
async def read_skill(
    caller: Operator,
    agent: NamedAgent,
    services: Service,
    name: Annotated[Name | None, Query(description="Used if it is a valid skill name.")] = None,
) -> Skill:
    """The same lessons as the files of an Agent Skill."""
    return skill(agent.name, await live_lessons(services.context, agent), name)
