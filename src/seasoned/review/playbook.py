"""An agent's lessons, kind by kind."""

from pydantic import Field

from seasoned.recall.unknown_agents import Noticed
from seasoned.review.history import ListedLesson
from seasoned.review.track_record import Tally
from seasoned.store import reports
from seasoned.store.agents import Identity
from seasoned.store.queries import Reader
from seasoned.store.reports import Page


class PlaybookKind(Tally):
    """A kind of work, and how that work has gone."""

    kind: str
    lessons: int = Field(description="Live ones.")


class Playbook(Noticed):
    kinds: list[PlaybookKind] = Field(description="All of them, by name.")
    lessons: list[ListedLesson] = Field(description="One page: by kind, live ones first.")
    total: int


async def playbook(reader: Reader, agent: Identity, page: Page) -> Playbook:
    kinds: dict[str, PlaybookKind] = {}
    for name, live, outcome, pieces in await reports.kinds(reader, agent.id or 0):
        kind = kinds.setdefault(name, PlaybookKind(kind=name, lessons=live))
        if outcome:
            kind.add(outcome, pieces)
    lessons, total = await reports.lessons_by_kind(reader, agent.id or 0, page)
    return Playbook(
        kinds=list(kinds.values()),
        lessons=[ListedLesson.of(one, agent.name) for one in lessons],
        total=total,
    )
