"""The agent's job at the desk, and the memories that it works with.

An agent is a function of a task and the messages that state it, and gives its answer.
"""

import json
import re
from contextlib import ExitStack, contextmanager

from benchmarks.lift.installation import open_installation
from benchmarks.lift.mem0_server import open_mem0
from tests.support.model import ScriptedModel

INSTRUCTIONS = (
    "You work at a service desk. A house rule says what to do about each sort of request, "
    "and it has an amount. Answer with only the amount that applies to this customer's request: "
    "a number and its unit. If you do not know it, guess."
)


def is_right(task, answer):
    """The first number in the answer is that of the rule in force."""
    return re.findall(r"\d+", answer)[:1] == [_amount(task)]


def simulated_agent(task, messages):
    """As in the learning benchmark: right if it is given the rule, and no outdated version."""
    return _amount(task) if task.solved_with(messages[-1]["content"]) else "I do not know."


def without_memory(task, agent):
    return is_right(task, agent(task, _messages(task)))


@contextmanager
def mem0_desks(folder):
    """Gives a function that opens a desk. mem0's model is scripted, and extracts the rule."""
    extractor = ScriptedModel(keep_calls=False)
    with extractor, open_mem0(folder, extractor) as mem0:

        def open_desk(name, top):
            def attempt(task, agent):
                scope = f"{name}-top-{top}-{task.kind}"
                recalled = mem0.recall(scope, task.request, top)
                if not (right := is_right(task, agent(task, _messages(task, recalled)))):
                    extracted = json.dumps({"memory": [{"id": "0", "text": task.rule}]})
                    extractor.script = lambda _: extracted
                    said = {"role": "assistant", "content": task.rule}
                    mem0.add(scope, [_messages(task)[-1], said])
                return right

            return attempt

        yield open_desk


@contextmanager
def seasoned_desks(judge):
    """Gives a function that opens a desk. With no judge, the agent calls `remember`."""
    with open_installation(judge) as installation, ExitStack() as clients:
        installation.start("serve", *["worker"] * bool(judge))

        def open_desk(name):
            client = clients.enter_context(installation.client(name))

            def attempt(task, agent):
                with client.work(task.kind, task.request) as run:
                    answer = agent(task, run.prepare(messages=_messages(task))["messages"])
                    if right := is_right(task, answer):
                        run.succeed()
                    else:
                        run.fail("The amount was not that of the rule in force.")
                    run.finish(answer, expected=None if right else task.rule)
                installation.require_no_warning()
                if judge:
                    installation.await_verdict(run)
                elif not right:
                    client.remember(task.kind, "failed", task.rule, input=task.request)
                return right

            return attempt

        yield open_desk


def _messages(task, recalled=""):
    return [
        {"role": "system", "content": INSTRUCTIONS},
        {"role": "user", "content": task.request + recalled},
    ]


def _amount(task):
    return re.findall(r"\d+", task.rule)[-1]
