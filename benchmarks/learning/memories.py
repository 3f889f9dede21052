"""The memories that an agent works with: a perfect one, and Seasoned with and without a judge."""

import time
import uuid

from benchmarks.eval_recall import content_words
from tests.support.model import default_script, verdict

_FOLLOWED = "Followed the rule: "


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
        self._given = []

    def recall(self, task):
        asked = {"query": task.request, "kind": task.kind if self._names_kind else None}
        recalled = self._post(f"/api/agents/{self._agent}/experience/recall", asked)
        self._given = [lesson["id"] for lesson in recalled["lessons"]]
        return recalled["prompt"]

    def learn(self, task, solved):
        if not solved:
            memory = {"kind": task.kind, "lesson": task.rule, "input": task.request}
            self._post(f"/api/agents/{self._agent}/experience", memory | {"outcome": "failed"})

    def _post(self, path, body):
        return self._http.post(path, json=body).raise_for_status().json()


class Judged(Unjudged):
    """Every run goes through Kafka to the judge. The next task begins once it is filed."""

    def learn(self, task, solved):
        key = {"type": "run-result", "id": uuid.uuid4().hex}
        run = key | {
            "agent": self._agent,
            "responsibility": task.kind,
            "input": task.request,
            "recalled": self._given,
            "output": _FOLLOWED + task.rule if solved else "Answered without the rule in force.",
            "status": "succeeded" if solved else "failed",
            "expected": None if solved else task.rule,
        }
        self._post("/api/events", [run])
        deadline = time.monotonic() + 120
        while not (state := self._post("/api/events/states", [key])[0]):
            if time.monotonic() > deadline:
                raise TimeoutError("a run was not filed")
            time.sleep(0.04)
        if state["state"] != "filed":
            raise RuntimeError(f"a run was {state['state']}: {state['reason']}")


def judge(call):
    """A scripted judge that makes no mistake, but knows only what its prompt shows.

    For a `situation` it writes the request's content words, without figures or grammar.
    """
    if call.schema != "work_verdict":
        return default_script(call)
    event = dict(line.partition(": ")[::2] for line in call.event.splitlines())
    taught = event.get("expected")
    rule = taught or event["output"].removeprefix(_FOLLOWED)
    shown = dict(enumerate(call.lessons, 1))
    versions = [number for number, text in shown.items() if _letters(text) == _letters(rule)]
    same = [number for number in versions if shown[number] == rule]
    return verdict(
        "failed" if taught else "worked",
        taught,
        same_as=next(iter(same), None),
        replaces=[number for number in versions if number not in same],
        followed=[] if taught else [number for number in same if number in call.given],
        situation=content_words(event["kind"], event["input"]),
    )


def _letters(rule):
    return "".join(filter(str.isalpha, rule))
