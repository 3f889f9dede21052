"""Spans that wait, in memory, for the agent's span above them: a parent ends after its children."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from time import monotonic
from typing import NamedTuple

from cachetools import TTLCache

from seasoned.formats.spans import (
    CHAIN,
    EXECUTE_TOOL,
    INPUT,
    INVOKE_AGENT,
    MODEL_CALLS,
    OUTPUT,
    Span,
)

WAIT_SECONDS = 900
MAX_WAITING_BYTES = 64 * 1024 * 1024

_BYTES_A_SPAN = 1000
_MAX_HOPS = 16  # between a client's span and the server's
_WORK = (EXECUTE_TOOL, *MODEL_CALLS)


class Sender(NamedTuple):
    tenant: str
    token: Hashable


class Run(NamedTuple):
    span: Span
    inner: list[Span]
    """The GenAI spans of the agent's own work, in order of start."""


@dataclass(slots=True)
class _Trace:
    size: int = 0
    spans: dict[str, Span] = field(default_factory=dict)
    children: defaultdict[str, list[Span]] = field(default_factory=lambda: defaultdict(list))
    has_run: bool = False
    client_runs: set[str] = field(default_factory=set)
    """Runs made from a client's span alone. The server's span may follow, and takes their id."""

    def add(self, span: Span) -> None:
        if span.id not in self.spans:
            self.spans[span.id] = span
            self.children[span.parent].append(span)
            self.size += span.size + _BYTES_A_SPAN

    def runs(self, arrived: Sequence[Span]) -> list[Run]:
        """The runs that these spans end, with one for each call of an agent."""
        inner_of: dict[str, list[Span]] = {}

        def inner(span: Span) -> list[Span]:
            if span.id not in inner_of:
                below = self._below(span.id, lambda one: one in (EXECUTE_TOOL, INVOKE_AGENT))
                inner_of[span.id] = sorted(below, key=lambda one: one.start)
            return inner_of[span.id]

        ended = [self.spans[one.id] for one in arrived if one.operation == INVOKE_AGENT]
        if any(not one.parent for one in arrived):
            # Only at the root is it known which of OpenInference's chains is the outermost.
            chains = (one for one in self._below("", bool) if one.operation == CHAIN)
            ended += [one for one in chains if _works(inner(one))]
        runs = []
        for span in {one.id: one for one in ended}.values():
            if _only_wraps(span, inner(span)):
                continue
            own, outer = inner(span), self._caller(span)
            if outer and len(inner(outer)) == 1 and _same_agent(outer, span):
                id = outer.id if outer.id in self.client_runs else span.id
                attributes, error = outer.attributes | span.attributes, span.error or outer.error
                runs.append(Run(replace(span, id=id, attributes=attributes, error=error), own))
            else:
                if span.is_client and not own:
                    self.client_runs.add(span.id)
                runs.append(Run(span, own))
        self.has_run |= bool(runs)
        return runs

    def _below(self, id: str, stops: Callable[[object], bool]) -> list[Span]:
        """The GenAI spans under this one, but none under an operation that `stops` the search."""
        found, parents = [], [id]
        while parents:
            for span in self.children.get(parents.pop(), ()):
                if span.id != id:
                    found += [span] if span.operation else []
                    parents += [] if stops(span.operation) else [span.id]
        return found

    def _caller(self, span: Span) -> Span | None:
        """The agent's span right above this one, if it has come."""
        above: Span | None = span
        for _ in range(_MAX_HOPS):
            above = above and self.spans.get(above.parent)
            if above and above.operation:
                return above if above.operation == INVOKE_AGENT else None
        return None


def _works(inner: Iterable[Span]) -> bool:
    return any(one.operation in _WORK for one in inner)


def _only_wraps(span: Span, inner: Sequence[Span]) -> bool:
    """Whether it is a workflow around agents, or a second span for one call of an agent."""
    agents = [one for one in inner if one.operation == INVOKE_AGENT]
    if not agents or _works(inner):
        return False
    has_words = span.get(INPUT, OUTPUT, "input.value", "output.value")
    return not has_words or all(_same_agent(span, one) for one in agents)


def _same_agent(outer: Span, span: Span) -> bool:
    return outer.agent is None or span.agent in (outer.agent, None)


class OpenTraces:
    """Each sender's traces are apart, so that nobody can add a step to another's run."""

    def __init__(self, timer: Callable[[], float] = monotonic) -> None:
        self._senders: defaultdict[Sender, TTLCache[str, _Trace]] = defaultdict(
            lambda: TTLCache(inf, WAIT_SECONDS, timer, getsizeof=lambda trace: trace.size)
        )

    def add(self, sender: Sender, spans: Sequence[Span]) -> tuple[list[Run], list[str]]:
        """The runs that these spans end, and the ids of the traces that they end with no run."""
        arrived = defaultdict(list)
        for span in spans:
            arrived[span.trace].append(span)
        traces, runs, fruitless = self._senders[sender], [], []
        for id, own in arrived.items():
            trace = traces.pop(id, None) or _Trace()
            for span in own:
                trace.add(span)
            traces[id] = trace
            runs += trace.runs(own)
            # Beside the agents' traces, a service may send those that involve no model.
            if not trace.has_run and any(not one.parent for one in own):
                fruitless.append((id, _works(trace.spans.values())))
        self._make_room()
        return runs, [id for id, works in fruitless if works or not runs]

    def finish(self, sender: Sender, spans: Iterable[Span]) -> None:
        """Forget the traces that these spans end. Only once their runs are safe: senders retry."""
        traces = self._senders[sender]
        for span in spans:
            if not span.parent and (trace := traces.get(span.trace)) and not trace.client_runs:
                traces.pop(span.trace, None)

    def _make_room(self) -> None:
        """The tenant that holds the most gives way, and within it the token that does."""
        held: Counter[str] = Counter()
        for sender, traces in list(self._senders.items()):
            if not traces:
                del self._senders[sender]
            held[sender.tenant] += int(traces.currsize)
        while held.total() > MAX_WAITING_BYTES:
            tenant = max(held, key=held.__getitem__)
            own = (one for sender, one in self._senders.items() if sender.tenant == tenant)
            traces = max(own, key=lambda one: one.currsize)
            if not traces:
                break
            held[tenant] -= traces.popitem()[1].size
