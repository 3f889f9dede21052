"""Seeded events, and what must have become of them."""

import itertools
import json
import random
import re
from collections import Counter, deque
from dataclasses import dataclass

from tests.support.model import LESSON

PRIVATE = "ida.private@example.com"
GARBLED = "garbled"
LOCKED_MODEL = "locked"
HOLD = "Not without a receipt."

TENANTS = ("north", "south")
# As keys, two of these fall on each of four partitions, so that both workers have work.
AGENTS = [f"agent-{number}" for number in (0, 1, 3, 4, 6, 11, 7, 8)]
PEOPLE = [f"approver-{number}" for number in range(8)]
KINDS = ("refund", "exchange", "invoice", "delivery", "warranty")
ROSTER = {
    "manager": {"model": "first"},
    "agents": {
        **{name: {"model": ("first", "second")[n % 2]} for n, name in enumerate(AGENTS)},
        **{name: {"agent_type": "human", "intent_model": "second"} for name in PEOPLE},
        "locked-out": {"model": LOCKED_MODEL},
    },
}
HELPDESK = "helpdesk"
SOURCE = {
    "type": "ticket-closed",
    "when": "status == 'solved'",
    "fields": {
        "id": "number",
        "tenant": "brand",
        "agent": "assignee.login",
        "responsibility": "tags[0]",
        "input": "description",
        "output": "answer",
    },
}
POISON = [
    None,
    b"",
    b'{"id": "cut", "agent": "agent-0", "input": "' + PRIVATE.encode(),
    b"\xff\xfe\x00",
    b"[]",
    b'{"id": {}, "agent": "agent-0"}',
    b'{"id": "nul", "agent": "agent-0", "output": "paid\\u0000twice"}',
    b'{"id": "half", "agent": "agent-0", "output": "\\ud83d"}',
    b'{"id": "nan", "agent": "agent-0", "output": NaN}',
    b"[" * 50_000,
    b'{"id": "large", "agent": "agent-0", "output": "' + b"x" * 2**20 + b'"}',
]

# Each topic has a lesson of its own in every kind. Some come often, and most seldom.
_TOPICS = [
    f"{state} {thing}"
    for state in ("late", "lost", "torn", "wrong", "unpaid", "spare", "damp", "heavy")
    for thing in ("parcel", "voucher", "label", "manual", "cable", "crate", "lid", "strap")
]
_TOPIC_SHARES = list(itertools.accumulate(1 / rank**1.5 for rank in range(1, len(_TOPICS) + 1)))
_ASKED, _COMPLAINT = (re.compile(rf"{verb} about the (\w+ \w+)") for verb in ("asks", "complains"))
_FOR_A_MODEL = {"run": 52, "ticket": 8, "helpdesk": 12, "reply": 6, "feedback": 12}
_FOR_A_MODEL |= {"locked": 4, "garbled": 1}
_FOR_NO_MODEL = {"remember": 85, "notice": 12, "wrong field": 3}
_REPEATS = 0.05


@dataclass(frozen=True, slots=True)
class Message:
    type: str  # or HELPDESK
    key: bytes | None
    value: bytes | None
    poison: bool = False


class Workload:
    """Holds counts, and no event. `states` gives each event's tenant, type, id and state."""

    def __init__(self):
        self.messages = []  # that are not sent yet
        self.counts = Counter()
        self.outcomes = Counter()  # pieces of work by tenant, agent, source, kind and outcome
        self.lessons = Counter()  # pieces of work by tenant, agent, kind and the lesson taught
        self._states = []

    def add(self, event, state, message=None):
        """An event with no state is one that no reader should ever see."""
        message = message or _message(event["type"], event["agent"], event)
        if state:
            self.messages.append(message)
            self.counts["events"] += 1
            self._note(event["tenant"], event["type"], event["id"], state)
        closes_a_run = event["type"] == "ticket-closed" and "ticket" in event
        if state == "filed" and event["type"] != "feedback" and not closes_a_run:
            self._count(event)
        return message

    def states(self):
        return self._states

    def _note(self, *state):
        self._states.append(state)

    def _count(self, event):
        tenant, agent, kind = event["tenant"], event["agent"], event["responsibility"]
        if event["type"] != "human-reply":
            self.outcomes[tenant, agent, "work", kind, _outcome(event)] += 1
            self.lessons[tenant, agent, kind, lesson_for(event["input"])] += 1
        elif event["reply"] == HOLD:
            self.outcomes[tenant, agent, "decision", kind, "corrected"] += 1
            self.outcomes[tenant, event["asked_by"], "refusal", kind, "corrected"] += 1
        else:
            self.outcomes[tenant, agent, "decision", kind, "worked"] += 1


class Mixed(Workload):
    """Events of every type and state, with repeats and poison between them.

    `judged` is the share that is work for a model. The states are kept in the file `ledger`.
    """

    def __init__(self, events, seed, judged, ledger):
        super().__init__()
        self._events, self._pick, self._ledger = events, random.Random(seed), ledger
        self._lines = []
        shares = {n: share * judged / 95 for n, share in _FOR_A_MODEL.items()}
        shares |= {n: share * (1 - judged) / 100 for n, share in _FOR_NO_MODEL.items()}
        self._sorts, self._shares = list(shares), list(itertools.accumulate(shares.values()))
        self._runs = deque(maxlen=2000)  # that have had no feedback
        self._poison_at = 0
        ledger.write_text("")

    def take(self, upto):
        """The messages that bring the number of events to `upto`."""
        pick, messages = self._pick, self.messages
        while self.counts["events"] < upto:
            self._make(*pick.choices(self._sorts, cum_weights=self._shares), upto)
            if messages and pick.random() < _REPEATS:
                again = pick.choice(messages[-200:])
                messages.append(Message(again.type, None, again.value))  # To any partition.
                self.counts["repeats"] += 1
        if upto > self._poison_at:
            self._poison_at += max(2000, self._events // 20)
            for value in POISON:
                type = pick.choice(["run-result", "human-reply", "remember", "feedback"])
                message = Message(type, pick.choice(AGENTS).encode(), value, poison=True)
                messages.insert(pick.randrange(len(messages) + 1), message)
            self.counts["poison messages"] += len(POISON)
        with self._ledger.open("a") as file:
            file.writelines(self._lines)
        self.messages, self._lines = [], []
        return messages

    def states(self):
        with self._ledger.open() as file:
            yield from (tuple(line.split()) for line in file)

    def _note(self, *state):
        self._lines.append(" ".join(state) + "\n")

    def _make(self, sort, upto):
        pick, number = self._pick, self.counts["events"]
        kind, [topic] = pick.choice(KINDS), pick.choices(_TOPICS, cum_weights=_TOPIC_SHARES)
        work = run_result(f"event-{number}", pick.choice(AGENTS), kind, pick.choice(TENANTS))
        work["input"] = f"{PRIVATE} asks about the {topic}."
        match sort:
            case "run":
                self._runs.append(work | {"status": pick.choice(["succeeded", "failed"])})
                self.add(self._runs[-1], "filed")
            case "ticket" if number + 2 <= upto:
                for type in ("run-result", "ticket-closed"):
                    self.add(work | {"type": type, "ticket": f"ticket-{number}"}, "filed")
            case "helpdesk":
                self._helpdesk(work)
            case "feedback" if self._runs:
                run = self._runs.pop() if pick.random() < 0.3 else self._runs.popleft()
                self._feedback(work["id"], run, topic)
            case "remember":
                memory = {"type": "remember", "kind": kind, "outcome": "worked", "steps": []}
                self.add(work | memory | {"lesson": lesson_for(work["input"])}, "filed")
            case "reply":
                asked = {"type": "human-reply", "asked_by": work["agent"], "question": "May I?"}
                answered = {"agent": pick.choice(PEOPLE), "reply": pick.choice(["Yes.", HOLD])}
                self.add(work | asked | answered, "filed")
            case "notice":
                self.add(work | {"origin": "notice"}, "skipped")
            case "wrong field":
                self.add(work | {"status": PRIVATE}, "failed")
            case "locked":
                self.add(work | {"agent": "locked-out"}, "deferred")
            case "garbled":
                self.add(work | {"output": GARBLED}, "failed")

    def _helpdesk(self, work):
        """A ticket in the team's own format, which is published open and then solved."""
        ticket = {
            "number": work["id"],
            "brand": work["tenant"],
            "assignee": {"login": work["agent"]},
            "tags": [work["responsibility"]],
            "description": work["input"],
        }
        self.messages.append(_message(HELPDESK, work["id"], ticket | {"status": "open"}))
        solved = _message(HELPDESK, work["id"], ticket | {"status": "solved", "answer": "Done."})
        self.add(work | {"type": "ticket-closed"}, "filed", solved)
        self.counts["of a team's own topic"] += 1

    def _feedback(self, id, run, topic):
        """It is on another topic than its run, and so is often read first."""
        tenant, agent, kind = run["tenant"], run["agent"], run["responsibility"]
        score = self._pick.choice(["good", "bad", "bad"])
        event = {"type": "feedback", "id": id, "tenant": tenant, "agent": agent}
        event |= {"run": run["id"], "score": score}
        if score == "bad" and self._pick.random() < 0.5:
            event["comment"] = f"{PRIVATE} complains about the {topic}."
            self.lessons[tenant, agent, kind, lesson_for(event["comment"])] += 1
        self.outcomes[tenant, agent, "work", kind, _outcome(run)] -= 1
        self.outcomes[tenant, agent, "work", kind, "failed" if score == "bad" else "worked"] += 1
        self.add(event, "filed")
        self.counts["feedback"] += 1


def lesson_for(text):
    """What the judge learns from an event, or an agent by itself."""
    if found := _COMPLAINT.search(text):
        return f"Apologise in writing for the {found[1]}."
    return f"Look at the {found[1]} first." if (found := _ASKED.search(text)) else LESSON


def run_result(id, agent, kind="refund", tenant="default", **more):
    return {
        "type": "run-result",
        "id": id,
        "tenant": tenant,
        "agent": agent,
        "responsibility": kind,
        "input": f"{PRIVATE} asks about a {kind}.",
        "steps": ["look up the order", f"settle the {kind}"],
        "output": "Done.",
    } | more


def _message(type, key, value):
    return Message(type, key.encode(), json.dumps(value).encode())


def _outcome(work):
    return "failed" if work.get("status") == "failed" else "worked"
