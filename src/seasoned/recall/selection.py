"""Which lessons a recall gives, and in what order."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Protocol, TypeVar, get_args

from seasoned.domain.recall import DEFAULT_MAX_LESSONS, RecallQuery, Standing
from seasoned.recall.duplicates import gist

_STANDING = {review: rank for rank, review in enumerate(get_args(Standing))}


class Candidate(Protocol):
    """What choosing and quoting need to know of a live lesson."""

    @property
    def id(self) -> str: ...
    @property
    def text(self) -> str | None: ...
    @property
    def kinds(self) -> Sequence[str]: ...
    @property
    def source(self) -> str: ...
    @property
    def review(self) -> str: ...
    @property
    def tools(self) -> Sequence[str]: ...
    @property
    def always(self) -> bool: ...
    @property
    def last_seen(self) -> datetime: ...


AnyLesson = TypeVar("AnyLesson", bound=Candidate)


def most_lessons(query: RecallQuery) -> int | None:
    """None if only `max_chars` limits them."""
    return query.max_lessons or (None if query.max_chars else DEFAULT_MAX_LESSONS)


def by_standing(lessons: Iterable[AnyLesson]) -> list[AnyLesson]:
    """The highest standing first, and then the newest."""
    return sorted(
        lessons, key=lambda one: (_STANDING[one.review], one.last_seen, one.id), reverse=True
    )


def select(
    query: RecallQuery, live: Mapping[str, AnyLesson], matches: Sequence[str]
) -> list[AnyLesson]:
    """The `always` lessons, then those about the query's tools, then `matches` in their order."""
    tools = {tool.casefold() for tool in query.tools}
    marked = by_standing(
        one
        for one in live.values()
        if (one.always or (tools and tools & _tools_of(one))) and query.admits(one.review)
    )
    matched = [live[id] for id in matches]
    about_tools = [one for one in matched if tools & _tools_of(one)] + _in_turns(marked, tools)

    seen = {gist(live[id].text or "") for id in query.exclude if id in live}
    most = most_lessons(query)
    always = _distinct([one for one in marked if one.always], seen, None)
    first = _distinct(about_tools, seen, most)
    rest = _distinct([one for one in matched if not tools & _tools_of(one)], seen, most)
    if most and not query.sets_size:  # A tool with many lessons leaves room for the best matches.
        first = first[: max(most - len(rest), most // 2)]
    return always + (first + rest)[:most]


def _tools_of(lesson: Candidate) -> set[str]:
    return {tool.casefold() for tool in lesson.tools}


def _in_turns(lessons: Iterable[AnyLesson], tools: set[str]) -> list[AnyLesson]:
    """Those about these tools: each tool's first, then each tool's second, and so on."""
    counts: Counter[str] = Counter()
    turns = []
    for lesson in lessons:
        if not lesson.always and (own := tools & _tools_of(lesson)):
            turns.append((min(counts[tool] for tool in own), lesson))
            counts.update(own)
    return [lesson for _, lesson in sorted(turns, key=lambda turn: turn[0])]


def _distinct(lessons: Iterable[AnyLesson], seen: set[str], most: int | None) -> list[AnyLesson]:
    """Near-duplicates once: in the place of the first, and in a kind that of highest standing.

    Those whose gist is in `seen` are left out, and the gists of the others are added to it.
    """
    kept: dict[str, AnyLesson] = {}
    for lesson in lessons:
        if most and len(kept) > 2 * most:
            break
        if (key := gist(lesson.text or "")) not in seen:
            first = kept.setdefault(key, lesson)
            higher = _STANDING[lesson.review] > _STANDING[first.review]
            if higher and lesson.kinds[0] == first.kinds[0]:
                kept[key] = lesson
    seen.update(kept)
    return list(kept.values())
