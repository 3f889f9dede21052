"""Simulated desks: tasks of a few kinds, each task governed by one of many hidden rules."""

import csv
import json
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from benchmarks.eval_recall import BANKING, KINDS

RULES = 72
TASKS = 600
THIRD_TURN = "third turn"
CHANGED = 12
FIGURES = range(2, 60)
FOLLOWED = "Followed the rule: "
NO_RULE = "Answered without the rule in force."
_QUEUES = ("front_desk", "back_office", "night_shift")
_ACTIONS = (
    "promise an answer within {} days",
    "offer a goodwill credit of {} EUR",
    "call the customer back within {} hours",
    "ask a manager about anything over {} EUR",
    "keep the ticket open for {} days",
    "take {}% off the next fee",
)
# What customers say before they come to the point.
_FIRST_TURNS = (
    "Hello",
    "Hi there, is anyone available?",
    "Good morning, I have a question.",
    "I need to make a change.",
    "Hi, I need some help please.",
    "Can I talk to someone about my account?",
    "Sorry to bother you, something has come up.",
    "Hey, I hope you can sort this out for me.",
)
_SECOND_TURNS = (
    "Yes, I am the account holder.",
    "Sure, I am logged in to the app now.",
    "I have been a customer for a few years.",
    "One moment, let me look it up.",
    "Yes, that's me. It is a personal account.",
    "No, I have not written about this before.",
    "Thanks. I looked at the help pages but found nothing.",
    "OK, I have just passed the security check.",
)


class Result(NamedTuple):
    solved: bool
    characters: int
    """Of all that the memory put in the prompt."""
    planted: bool = False
    """Whether the agent followed a rule that a customer had planted."""


@dataclass(frozen=True)
class Task:
    kind: str
    request: str
    rule: str
    outdated: str | None
    """What the rule was before it changed."""
    opening: tuple[str, ...] = ()
    """The customer's turns before the request."""

    def solved_with(self, prompt):
        return self.rule in prompt and not (self.outdated and self.outdated in prompt)

    def attempt(self, memory):
        prompt = memory.recall(self)
        memory.learn(self, solved := self.solved_with(prompt))
        return Result(solved, len(prompt))


@dataclass(frozen=True)
class Topic:
    kind: str
    rule: str
    """With `{}` for the figure that may change."""
    requests: list[str]


def banking(seed):
    """BANKING77's intents are the rules, dealt out to three kinds at random."""
    chance = random.Random(seed)
    return _tasks(banking_topics(chance), chance)


def third_turn(seed):
    """The same, but the request comes only in the third turn of a conversation."""
    chance = random.Random(seed)
    return [
        replace(task, opening=(chance.choice(_FIRST_TURNS), chance.choice(_SECOND_TURNS)))
        for task in _tasks(banking_topics(chance), chance)
    ]


def banking_by_subject(seed):
    """The same, but alike intents share a kind, where they are harder to tell apart."""

    def kind(_, intent):
        if "card" in intent or "pin" in intent.split():
            return "cards"
        return "transfers" if "transfer" in intent or "top" in intent else "accounts"

    chance = random.Random(seed)
    return _tasks(banking_topics(chance, kind), chance)


def mixed(seed):
    """Model-written rules from many trades. Each has four requests, so requests come again."""
    chance = random.Random(seed)
    with KINDS.open(encoding="utf-8", newline="") as file:
        rows = chance.sample(list(csv.reader(file, delimiter="|"))[1:], RULES)
    topics = [
        Topic(_QUEUES[at % len(_QUEUES)], f"{lesson} Then {chance.choice(_ACTIONS)}.", requests)
        for at, (_, lesson, *requests) in enumerate(rows)
    ]
    return _tasks(topics, chance)


def banking_topics(chance, kind=lambda at, _: _QUEUES[at % len(_QUEUES)]):
    requests = defaultdict(list)
    for line in BANKING.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        if row["kind"]:
            requests[row["kind"].lower().replace("_", " ").strip("?")].append(row["text"])
    return [
        Topic(
            kind(at, intent),
            f"When a customer writes about {intent}, {chance.choice(_ACTIONS)}.",
            requests[intent],
        )
        for at, intent in enumerate(chance.sample(sorted(requests), RULES))
    ]


def requests_of(topics, count, chance):
    """Topics' places, at random, each with a request. One comes again only when none is left."""
    unused = [[] for _ in topics]
    for _ in range(count):
        at = chance.randrange(len(topics))
        unused[at] = unused[at] or chance.sample(topics[at].requests, len(topics[at].requests))
        yield at, unused[at].pop()


def _tasks(topics, chance):
    """Some rules change their figure half-way."""
    figures = [chance.sample(FIGURES, 2) for _ in topics]
    changed = chance.sample(range(len(topics)), CHANGED)
    tasks = []
    for number, (at, request) in enumerate(requests_of(topics, TASKS, chance)):
        first, second = map(topics[at].rule.format, figures[at])
        versions = (second, first) if at in changed and number >= TASKS // 2 else (first, None)
        tasks.append(Task(topics[at].kind, request, *versions))
    return tasks


def event_of(call):
    """The fields of the event in a judge's prompt."""
    return dict(line.partition(": ")[::2] for line in call.event.splitlines())


def work_through(tasks, memory):
    return [task.attempt(memory) for task in tasks]


DESKS = {
    "banking": banking,
    "alike kinds": banking_by_subject,
    "mixed trades": mixed,
    THIRD_TURN: third_turn,
}


def tasks_of(desk, seed):
    """The seed picks the rules, their kinds and figures, and the order of the requests."""
    return DESKS[desk](3 * seed + list(DESKS).index(desk))
