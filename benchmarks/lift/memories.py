"""The memories. Each learns from the same runs, and learns nothing while it is scored.

Each is a context manager, which gives a function that plays a task and what the learning cost.
"""

import asyncio
import json
import tempfile
from collections import Counter
from contextlib import contextmanager

from benchmarks.lift.agent import play
from benchmarks.lift.installation import open_installation
from benchmarks.lift.mem0_server import open_mem0
from tests.support.model import ScriptedModel

MEM0_TOP = 5
_AGENT = "assistant"


@contextmanager
def mem0(runs, scored, model, judge, saved):
    """It is searched at each user turn, among the memories of the task's kind."""

    def learn():
        spent = Counter()

        async def relay(call):
            asked = {key: call.body[key] for key in ("messages", "response_format")}
            return (await asyncio.to_thread(judge.answer, spent, **asked))["content"]

        with (
            tempfile.TemporaryDirectory() as folder,
            ScriptedModel(relay, keep_calls=False) as extractor,
            open_mem0(folder, extractor) as memory,
        ):
            for task, run in runs:
                memory.add(task.kind.replace(" ", "-"), _as_chat(task, run))
            found = {
                task.id: [
                    memory.recall(task.kind.replace(" ", "-"), turn, MEM0_TOP)
                    for turn in task.turns
                ]
                for task in scored
            }
        return {"spent": spent, "found": found}

    learned = saved.get("mem0", learn)

    def play_with_mem0(task):
        def prepare(messages, tools):
            found = iter(learned["found"][task.id])
            return {
                "tools": tools,
                "messages": [
                    one | {"content": one["content"] + next(found)}
                    if one["role"] == "user"
                    else one
                    for one in messages
                ],
            }

        return play(task, model, prepare)

    yield play_with_mem0, learned["spent"]


@contextmanager
def seasoned(runs, _scored, model, judge, saved):
    """No worker runs while it is scored, so nothing judges the scored runs."""
    with open_installation(judge.name) as installation:
        stack = installation.stack

        def learn():
            _, worker = installation.start()
            with installation.client(_AGENT) as client:
                for task, run in runs:
                    with client.chat(task.id, kind=task.kind) as chat:
                        if run["right"]:
                            chat.succeed()
                        else:
                            chat.fail(run["fault"])
                        chat.finish(messages=run["messages"], expected=_expected(task, run))
                    installation.await_verdict(chat)
            worker.kill()
            total = stack.get("/api/spend")["total"]
            spent = {"input": total["prompt_tokens"], "output": total["completion_tokens"]}
            return {"spent": spent, "export": stack.run("export", _AGENT).stdout}

        learned = saved.get("Seasoned", learn)
        if not stack.running:
            stack.run("import", _AGENT, "-", input=learned["export"])
            installation.start("serve")
        with installation.client(_AGENT) as client:

            def play_with_seasoned(task):
                with client.chat(task.id, kind=task.kind) as chat:
                    result = play(task, model, chat.prepare)
                installation.require_no_warning()
                return result

            yield play_with_seasoned, learned["spent"]


MEMORIES = {"mem0": mem0, "Seasoned": seasoned}


def _expected(task, run):
    turns = (f"Turn {at}: {'; '.join(calls)}" for at, calls in enumerate(task.gold, 1))
    return None if run["right"] else "\n".join(["The right calls were:", *turns])


def _as_chat(task, run):
    """mem0 reads only what the user and the assistant say, so calls and answers become words."""
    chat = []
    for one in run["messages"]:
        calls = [json.dumps(call["function"]) for call in one.get("tool_calls", ())]
        if one["role"] == "tool":
            chat.append({"role": "assistant", "content": f"The tool answered: {one['content']}"})
        else:
            chat.append({"role": one["role"], "content": "\n".join([one["content"], *calls])})
    failure = f"That failed. {run['fault']}\n{_expected(task, run)}"
    return [*chat, {"role": "user", "content": "That was right." if run["right"] else failure}]
