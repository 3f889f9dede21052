"""Episodes: each kind with the lesson that it shows."""

from collections.abc import Sequence

from seasoned.domain.experience import Experience
from seasoned.domain.fields import Outcome, Review
from seasoned.domain.kind import Kind, id_key
from seasoned.domain.lesson import Lesson
from seasoned.domain.views import newest
from seasoned.store import experiences
from seasoned.store.experiences import Task, read_kind, read_lesson
from seasoned.store.queries import Reader, queries
from seasoned.store.reports import Page

_SQL = queries("episodes")

Shown = tuple[Kind, Lesson | None]


async def find(reader: Reader, agent_id: int | None, id: str) -> Shown | None:
    """An id that an earlier storage format gave out may name one lesson of the kind."""

    def named(experience: Experience) -> tuple[Kind | None, Lesson | None]:
        kind = experience.get_kind(id)
        return kind, experience.lesson(kind.aliases.get(id)) if kind else None

    kind, lesson = await experiences.read(reader, agent_id, Task(named, [id_key(id)]))
    if kind is None:
        return None
    if lesson and not lesson.empty:
        return kind, lesson
    row = await reader.fetchrow(_SQL["episodes"] + _SQL["by_id"], agent_id, None, kind.id)
    return _shown(row["state"], row["lessons"]) if row else None


async def page(
    reader: Reader, agent_id: int, outcome: Outcome | None, review: Review | None, page: Page
) -> tuple[list[Shown], int]:
    """With a `review`, the episodes that hold such a lesson, each showing its newest such."""
    rows = await reader.fetch(_SQL["episodes"] + _SQL["page"], agent_id, review, outcome, *page)
    return [_shown(state, lessons) for state, lessons, _ in rows if state], rows[0]["total"]


def _shown(state: str, lessons: Sequence[str]) -> Shown:
    return read_kind(state), newest(map(read_lesson, lessons))
