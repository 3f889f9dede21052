"""The memories that an agent works with: a perfect one, and Seasoned with and without a judge."""

import time
import uuid
from itertools import chain, zip_longest

from benchmarks.eval_recall import content_words
from benchmarks.learning.desks import FOLLOWED, NO_RULE, event_of
from tests.support.model import default_script, verdict

_ANSWERS = ("Of course. Am I speaking to the account holder?", "Thank you. What can I do for you?")


class Perfect:
    """Gives the current version of every rule of the kind that it was ever taught."""

    def __init__(self):
        self._kinds = {}

    def recall(self, task):
        return "\n".join(rule for rule, kind in self._kinds.items() if kind == task.kind)

    def learn(self, task, solved):
        if not solved:
            self._kinds.pop(task.outdated, None)
            self._kinds[task.rule] = task.kind


class Unjudged:
    """The agent calls `remember` after a failure, with the rule and the request. No model runs."""

    def __init__(self, http, agent, *, names_kind=True):
        self._http = http
        self._agent = agent
        self._names_kind = names_kind
        self._prompt, self._given = "", []

    def recall(self, task):
        """Once for each of the customer's turns, without the lessons that the run has already."""
        turns, self._prompt, self._given = _turns(task), "", []
        for count in range(1, len(turns) + 1):
            asked = {
                "query": turns[:count] if task.opening else task.request,
                "kind": task.kind if self._names_kind else None,
                "exclude": self._given,
            }
            recalled = _post(self._http, f"/api/agents/{self._agent}/experience/recall", asked)
            self._given += [lesson["id"] for lesson in recalled["lessons"]]
            self._prompt += recalled["prompt"]
        return self._prompt

    def learn(self, task, solved):
        if not solved:
            said = "\n".join([*task.opening, task.request])
            memory = {"kind": task.kind, "lesson": task.rule, "input": said, "outcome": "failed"}
            _post(self._http, f"/api/agents/{self._agent}/experience", memory)


class Outbox:
    """The runs of agents that take turns, which are published and awaited together."""

    def __init__(self, http):
        self._http = http
        self.runs = []

    def flush(self):
        """Return once every run is filed."""
        keys = [{"type": run["type"], "id": run["id"]} for run in self.runs]
        _post(self._http, "/api/events", self.runs)
        self.runs, started = [], time.monotonic()
        while keys:
            if (waited := time.monotonic() - started) > 300:
                raise TimeoutError("a run was not filed")
            time.sleep(max(0.02 + 0.005 * len(keys), waited / 2))  # Asking costs CPU too.
            states = _post(self._http, "/api/events/states", keys)
            for state in states:
                if state and state["state"] != "filed":
                    raise RuntimeError(f"a run was {state['state']}: {state['reason']}")
            keys = [key for key, state in zip(keys, states, strict=True) if not state]


class Judged(Unjudged):
    """Every run goes through Kafka to the judge. The next task begins once it is filed."""

    def __init__(self, http, agent, *, outbox=None, **options):
        super().__init__(http, agent, **options)
        self._outbox = outbox or Outbox(http)

    def recall(self, task):
        if any(run["agent"] == self._agent for run in self._outbox.runs):
            self._outbox.flush()
        return super().recall(task)

    def learn(self, task, solved):
        if solved:
            self.report(task, {"output": FOLLOWED + task.rule, "status": "succeeded"})
        else:
            misled = task.outdated and task.outdated in self._prompt
            output = FOLLOWED + task.outdated if misled else NO_RULE
            self.report(task, {"output": output, "status": "failed", "expected": task.rule})

    def report(self, task, ending):
        """`ending` has the fields of the event that say how the run went."""
        run = {"type": "run-result", "id": uuid.uuid4().hex, "agent": self._agent}
        run |= {"responsibility": task.kind, "recalled": self._given}
        run |= {"messages": _turns(task, _ANSWERS)} if task.opening else {"input": task.request}
        self._outbox.runs.append(run | ending)


def _turns(task, answers=()):
    """The customer's turns as chat messages, with the agent's answers between them."""
    pairs = zip_longest([*task.opening, task.request], answers)
    turns = (zip(("user", "assistant"), pair, strict=True) for pair in pairs)
    return [{"role": role, "content": text} for role, text in chain(*turns) if text]


def _post(http, path, body):
    return http.post(path, json=body).raise_for_status().json()


def judge(call):
    """A scripted judge that makes no mistake, but knows only what its prompt shows.

    For a `situation` it writes the request's content words, without figures or grammar.
    """
    if call.schema != "work_verdict":
        return default_script(call)
    event = event_of(call)
    taught = event.get("expected")
    done = event["output"].removeprefix(FOLLOWED)
    rule = taught or done
    shown = dict(enumerate(call.lessons, 1))
    versions = [number for number, text in shown.items() if _letters(text) == _letters(rule)]
    same = [number for number in versions if shown[number] == rule]
    followed = [number for number in call.given if shown[number] == done]
    return verdict(
        "failed" if taught else "worked",
        taught,
        same_as=next(iter(same), None),
        replaces=[number for number in versions if number not in same],
        blamed=followed if taught else [],
        followed=followed,
        situation=content_words(event["kind"], event["input"]),
    )


def _letters(rule):
    return "".join(filter(str.isalpha, rule))
