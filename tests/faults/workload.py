"""Seeded events, and what must have become of them."""

import json
import random
from collections import Counter
from dataclasses import dataclass, field

PRIVATE = "ida.private@example.com"
GARBLED = "garbled"
LOCKED_MODEL = "locked"
HOLD = "Not without a receipt."

TENANTS = ("north", "south")
AGENTS = [f"agent-{number}" for number in range(6)]
PEOPLE = ("approver", "auditor")
KINDS = ("refund", "exchange", "invoice", "delivery", "warranty")
ROSTER = {
    "manager": {"model": "first"},
    "agents": {
        **{name: {"model": ("first", "second")[n % 2]} for n, name in enumerate(AGENTS)},
        **{name: {"agent_type": "human", "intent_model": "second"} for name in PEOPLE},
        "locked-out": {"model": LOCKED_MODEL},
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


@dataclass(frozen=True)
class Message:
    type: str
    key: bytes | None
    value: bytes | None
    poison: bool = False


@dataclass
class Workload:
    messages: list[Message] = field(default_factory=list)
    states: dict[tuple[str, str, str], str] = field(default_factory=dict)  # by tenant, type and id
    pieces: set[tuple[str, str, str, str, str]] = field(default_factory=set)

    def add(self, event, state):
        """An event with no state is one that no reader should ever see."""
        message = Message(event["type"], event["agent"].encode(), json.dumps(event).encode())
        if state:
            self.messages.append(message)
            self.states[event["tenant"], event["type"], event["id"]] = state
        if state == "filed":
            source = "decision" if event["type"] == "human-reply" else "work"
            piece = event.get("ticket") or event["id"]
            kind = event.get("kind") or event["responsibility"]
            self.pieces.add((event["tenant"], event["agent"], source, kind, piece))
            if event.get("reply") == HOLD:
                self.pieces.add((event["tenant"], event["asked_by"], "refusal", kind, piece))
        return message

    def seen(self):
        """The pieces of work by tenant, agent, source and kind."""
        return Counter(piece[:4] for piece in self.pieces)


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


def mixed(count, seed):
    """`count` distinct events of every type and fate, with repeats and poison between them."""
    pick, load = random.Random(seed), Workload()
    while (number := len(load.states)) < count:
        kind, tenant = pick.choice(KINDS), pick.choice(TENANTS)
        work = run_result(f"event-{number}", pick.choice(AGENTS), kind, tenant)
        shares = {"run": 50, "ticket": 12, "remember": 20, "reply": 6, "notice": 4}
        shares |= {"locked": 4, "garbled": 1, "repeat": 5}
        match pick.choices(list(shares), list(shares.values()))[0]:
            case "run":
                load.add(work | {"status": pick.choice(["succeeded", "failed"])}, "filed")
            case "ticket" if number + 2 <= count:
                for type in ("run-result", "ticket-closed"):
                    load.add(work | {"type": type, "ticket": f"ticket-{number}"}, "filed")
            case "remember":
                memory = {"type": "remember", "kind": kind, "outcome": "worked"}
                load.add(work | memory | {"lesson": f"Confirm a {kind} in writing."}, "filed")
            case "reply":
                asked = {"type": "human-reply", "asked_by": work["agent"], "question": "May I?"}
                answered = {"agent": pick.choice(PEOPLE), "reply": pick.choice(["Yes.", HOLD])}
                load.add(work | asked | answered, "filed")
            case "notice":
                load.add(work | {"origin": "notice"}, "skipped")
            case "locked":
                load.add(work | {"agent": "locked-out"}, "deferred")
            case "garbled":
                load.add(work | {"output": GARBLED}, "failed")
            case "repeat" if load.messages:
                again = pick.choice(load.messages[-200:])
                load.messages.append(Message(again.type, None, again.value))  # To any partition.
    for value in POISON * (1 + count // 2000):
        type = pick.choice(["run-result", "ticket-closed", "human-reply", "remember"])
        message = Message(type, pick.choice(AGENTS).encode(), value, poison=True)
        load.messages.insert(pick.randrange(len(load.messages) + 1), message)
    return load
