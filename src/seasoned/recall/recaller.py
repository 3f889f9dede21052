"""Finds the lessons and episodes that bear on a piece of work.

It calls no chat model and stores nothing.
"""

import asyncio
import heapq
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from seasoned.context import Context
from seasoned.domain.fields import Outcome, Review
from seasoned.domain.holdout import held_out
from seasoned.domain.lesson import Lesson
from seasoned.domain.recall import Recalled, RecallQuery
from seasoned.domain.views import episode_view, lesson_view
from seasoned.domain.words import kind_to_mask, normal_kind
from seasoned.masking import Masker
from seasoned.recall.cache import AgentIndex, IndexCache, Item, Searchable
from seasoned.recall.document import Episode, Search
from seasoned.recall.embedding import Embedding
from seasoned.recall.prompt import write_prompt
from seasoned.recall.ranking import FOR_EPISODES, FOR_LESSONS
from seasoned.recall.selection import by_standing, most_lessons, select
from seasoned.recall.shortening import masked_queries
from seasoned.recall.unknown_agents import unknown_agent_notice
from seasoned.store import agents
from seasoned.store.agents import Identity
from seasoned.telemetry import metrics

Scored = list[tuple[Episode, float | None]]
ScoredLessons = list[tuple[Lesson, float | None]]
_LessonScores = Mapping[str, float | None]  # by id, the best first

_EMBED_TIMEOUT = 2


@dataclass(frozen=True, slots=True)
class _MaskedQuery:
    masker: Masker
    texts: list[str]
    searches: list[asyncio.Task[Search]]


class Recaller:
    def __init__(self, context: Context, embedding: Embedding) -> None:
        self._context = context
        self._embedding = embedding
        self._cache = IndexCache(context.database.pool, embedding)

    async def recall(self, tenant: str, name: str, query: RecallQuery) -> Recalled:
        early = None
        # Only a local model may start before Postgres has told of the newest redactions.
        if query.texts and not self._context.settings.embedder_url:
            masker = await self._context.masker(redactions=0, tenant=tenant)
            early = await self._start(masker, query.texts)
        agent = await agents.find(self._context.database.pool, tenant, name)
        return await self.recall_for(agent, query, early)

    async def recall_for(
        self, agent: Identity, query: RecallQuery, early: _MaskedQuery | None = None
    ) -> Recalled:
        """`agent` was read for this recall, so its version covers every retirement before it."""
        started, result = time.monotonic(), "error"
        try:
            if self._held_out(agent, query.ticket):
                result = "held_out"
                return Recalled()
            recalled = await self._find(agent, query, early)
            result = "found" if recalled.episodes or recalled.lessons else "empty"
            return recalled
        finally:
            metrics.RECALLS.labels(result).inc()
            metrics.RECALL_SECONDS.observe(time.monotonic() - started)

    async def why_empty(self, agent: Identity, query: RecallQuery) -> str | None:
        """Why a recall gave no lesson, unless none is relevant. It is for operators."""
        if not self._context.roster.agent(agent.names).learns:
            return "the roster turns experience off for this agent"
        if self._held_out(agent, query.ticket):
            return "this ticket is in the holdout, which gets no lessons"
        if query.min_review != "unconfirmed":
            unfiltered = query.model_copy(update={"min_review": "unconfirmed"})
            found = await self._find(agent, unfiltered, None)
            if not all(query.admits(one.review) for one in found.lessons):
                return (
                    f"there are relevant lessons, but all are below min_review {query.min_review}"
                )
        return await unknown_agent_notice(self._context, agent)

    async def search(
        self, agent: Identity, text: str, outcome: Outcome | None, review: Review | None
    ) -> Scored:
        """The same ranking for a reviewer, who sees retired and archived episodes too."""
        async with self._searching(agent, text) as (index, search):
            fitting = {
                id: one
                for id, one in _showing(index, lambda one: review in (None, one), review).items()
                if one.kind.outcomes and outcome in (None, one.kind.outcome)
            }
            return [(fitting[id], s) for id, s in index.episodes.index.look_up(search, {*fitting})]

    async def search_lessons(
        self, agent: Identity, text: str, fits: Callable[[Lesson], bool] = bool
    ) -> ScoredLessons:
        """For a reviewer: each lesson that is itself relevant, live or not."""
        async with self._searching(agent, text) as (index, search):
            lessons = index.lessons
            among = {id for id, one in lessons.by_id.items() if fits(one)}
            return [(lessons.by_id[id], s) for id, s in lessons.index.look_up(search, among)]

    @asynccontextmanager
    async def _searching(
        self, agent: Identity, text: str
    ) -> AsyncIterator[tuple[AgentIndex, Search]]:
        with self._cache.using(agent, listed=True) as index:
            await index.refresh(agent.version)
            (search,) = await self._prepare(index, agent, [text])
            yield index, search

    def _held_out(self, agent: Identity, ticket: str | None) -> bool:
        roster = self._context.roster
        share = roster.holdout_share(roster.agent(agent.names))
        if not (ticket and share):
            return False
        return held_out(self._context.database.ticket_key(agent.tenant, ticket), share)

    async def _find(
        self, agent: Identity, query: RecallQuery, early: _MaskedQuery | None
    ) -> Recalled:
        if agent.id is None or not self._context.roster.agent(agent.names).learns:
            return Recalled()
        with self._cache.using(agent) as index:
            await index.refresh(agent.version)
            if not (index.episodes.by_id or index.lessons.by_id):
                return Recalled()
            kind = await self._kind(index, agent, query.kind)
            searches = await self._prepare(index, agent, query.texts, early) if query.texts else []
            admitted = _showing(index, query.admits, query.min_review != "unconfirmed")
            if searches:
                episodes, scores = _by_query(index, admitted, query, kind, searches)
            else:
                episodes, scores = _without_query(index, admitted, query, kind)
            episodes = [(one, score) for one, score in episodes if one.kind.live]

            # A run that has lessons already has been told how these kinds' work went.
            bare = [] if query.exclude else [one for one, _ in episodes if not one.lesson]
            selected = select(query, index.lessons.by_id, list(scores))
            matched = {one.id for one in selected if searches and not one.always}
            prompt, given = write_prompt(
                selected,
                [one.kind.name for one in bare],
                lambda of: index.summary(of, admitted),
                kind,
                query.max_chars,
                best=next((id for id in scores if id in matched), None),
            )
            return Recalled(
                episodes=[episode_view(e.kind, e.lesson, agent.name, s) for e, s in episodes],
                lessons=[lesson_view(one, scores.get(one.id)) for one in given],
                prompt=prompt,
            )

    async def _kind(self, index: AgentIndex, agent: Identity, written: str | None) -> str:
        """A kind is masked before it is filed, so it is looked for that way too."""
        kind = normal_kind(written or "")
        if not (written and kind) or index.has_kind(kind):
            return kind
        masker = await self._context.masker(agent.redactions, tenant=agent.tenant)
        return normal_kind(masker.mask(kind_to_mask(written)))

    async def _prepare(
        self,
        index: AgentIndex,
        agent: Identity,
        texts: Sequence[str],
        early: _MaskedQuery | None = None,
    ) -> list[Search]:
        """Each text masked, with its vector. The indexes are complete until the next `await`."""
        masker = await self._context.masker(agent.redactions, tenant=agent.tenant)
        query = early if early and early.masker is masker else await self._start(masker, texts)
        await index.build_indexes()
        if not query.searches[0].done():
            index.episodes.index.anticipate(query.texts[0], FOR_EPISODES)
            index.lessons.index.anticipate(query.texts[0], FOR_LESSONS)
        searches = [await search for search in query.searches]
        await index.build_indexes()  # Another recall may have refreshed the agent meanwhile.
        return searches

    async def _start(self, masker: Masker, texts: Sequence[str]) -> _MaskedQuery:
        masked = masked_queries(texts, masker.mask)
        embed = self._embedding.embed_query
        searches = [asyncio.create_task(embed(text, _EMBED_TIMEOUT)) for text in masked]
        await asyncio.sleep(0)  # The embedding takes longest, so it gets under way first.
        return _MaskedQuery(masker, masked, searches)


def _showing(
    index: AgentIndex, admits: Callable[[Review], bool], filters: object
) -> Mapping[str, Episode]:
    """The episodes that hold a lesson of such a standing, each showing its newest such."""
    if not filters:
        return index.episodes.by_id
    found = {}
    for id, one in index.episodes.by_id.items():
        lesson = index.shown_by(one.kind, lambda each: admits(each.review))
        if lesson or (admits("unconfirmed") and not one.lesson):
            found[id] = Episode(one.kind, lesson)
    return found


def _by_query(
    index: AgentIndex,
    admitted: Mapping[str, Episode],
    query: RecallQuery,
    kind: str,
    searches: Sequence[Search],
) -> tuple[Scored, _LessonScores]:
    """The exact kind's come first, however low they score, and then whatever is relevant."""
    episodes, lessons = index.episodes, index.lessons
    every = query.min_review == "unconfirmed"
    limit = None if kind else query.limit
    scores = episodes.index.search_any(searches, None if every else set(admitted), limit)
    exact = episodes.by_kind.get(kind, {})
    first = [admitted[id] for id in exact if id in admitted]
    first.sort(key=lambda one: (scores.get(one.id, 0), one.last_seen, one.id), reverse=True)
    found: Scored = [(one, 1.0) for one in first]
    found += [(admitted[id], score) for id, score in scores.items() if id not in exact]
    found = found[: query.limit]

    kinds = {of: score or 0 for one, score in reversed(found) for of in one.kinds}
    among = None if every else {id for id, one in lessons.by_id.items() if query.admits(one.review)}
    most = most_lessons(query)
    limit = most and most + len(query.exclude)
    return found, lessons.index.search_by_kind(
        searches,
        among,
        limit,
        kind,
        kinds,
        leading_only=not query.sets_size,
        chat=bool(query.latest),
    )


def _without_query(
    index: AgentIndex, admitted: Mapping[str, Episode], query: RecallQuery, kind: str
) -> tuple[Scored, _LessonScores]:
    """Those of the kind, or of all kinds: episodes by age, lessons by standing and then age."""
    names_kind = bool((query.kind or "").strip())
    if query.tools and not names_kind:
        return [], {}

    def named(items: Searchable[Item]) -> Mapping[str, Item]:
        return items.by_kind.get(kind, {}) if names_kind else items.by_id

    fitting = (admitted[id] for id in named(index.episodes) if id in admitted)
    episodes = heapq.nlargest(query.limit, fitting, lambda one: (one.last_seen, one.id))
    lessons = by_standing(
        [one for one in named(index.lessons).values() if query.admits(one.review)]
    )
    score = 1.0 if kind else None
    return [(one, score) for one in episodes], {one.id: score for one in lessons}
