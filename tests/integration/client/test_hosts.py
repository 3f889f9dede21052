"""One client in scripts, notebooks, threads and forked workers."""

import asyncio
import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from seasoned.client import Client, Run, SeasonedError, SyncClient, call_tool_sync
from tests.support.stack import until

LESSON = "Ask for a photo."
FORKING = """
import asyncio, os, sys
from seasoned.client import Client

client = Client(sys.argv[1], transport=sys.argv[2], timeout=30)

async def work():
    async with client.work("refund", "a vase") as run:
        assert run.prompt
        run.output = "Done."

asyncio.run(work())
for _ in range(2):
    if not os.fork():
        asyncio.run(work())
        sys.exit()
assert [os.wait()[1], os.wait()[1]] == [0, 0]
asyncio.run(work())
"""
ENDING = """
import multiprocessing, sys, threading
from seasoned.client import SyncClient

client = SyncClient(sys.argv[1], transport="kafka", timeout=0.0001)

def work():
    with client.work("refund", "a vase") as run:
        run.output = "Done."

child = multiprocessing.get_context("fork").Process(target=work)
child.start()
child.join()
threading.Thread(target=lambda: (threading.main_thread().join(), work())).start()
"""

both_transports = pytest.mark.parametrize("transport", ["http", "kafka"])


@pytest.fixture
def taught(stack, agent):
    memory = {"kind": "refund", "outcome": "worked", "lesson": LESSON}
    stack.http.post(f"/api/agents/{agent}/experience", json=memory).raise_for_status()


@both_transports
@pytest.mark.usefixtures("taught")
def test_one_async_client_serves_many_loops_and_threads(connect, transport):
    async def bare():
        return (await client.recall(kind="refund")).prompt

    async def in_a_block():
        async with client:
            return await bare()

    client = connect(transport)
    prompts = [asyncio.run(ask()) for ask in (bare, bare, in_a_block, in_a_block)]
    with ThreadPoolExecutor(4) as threads:
        prompts += threads.map(lambda _: asyncio.run(in_a_block()), range(8))
    assert all(LESSON in prompt for prompt in prompts)


@both_transports
@pytest.mark.usefixtures("taught")
def test_a_client_that_is_never_closed_works_on_both_sides_of_a_fork(stack, agent, transport):
    command = sys.executable, "-W", "ignore::DeprecationWarning", "-c", FORKING, agent, transport
    done = subprocess.run(command, env=stack.env, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    until(lambda: sum(one["seen"] for one in stack.episodes(agent)) == 5)


def test_a_result_is_sent_as_a_worker_or_the_interpreter_ends(stack, agent):
    by_name = stack.settings.kafka_bootstrap.replace("127.0.0.1", "localhost")
    env = stack.env | {"SEASONED_KAFKA_BOOTSTRAP": by_name}
    command = sys.executable, "-c", ENDING, agent
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
    assert done.stderr == f"Seasoned recalled nothing for {agent}: no answer within 0.0001 s\n" * 2
    until(lambda: [one["seen"] for one in stack.episodes(agent)] == [2])


@both_transports
@pytest.mark.usefixtures("taught")
async def test_the_sync_client_works_inside_a_running_loop(connect, stack, transport):
    with connect(transport, cls=SyncClient) as client, client.work("refund", "a vase") as run:
        assert LESSON in run.prompt
        assert LESSON in run.recall(kind="refund").prompt
        assert LESSON in call_tool_sync(run, "recall_experience", {"query": "refund"})
        run.step("ask_for_photo")
        run.output = "I asked for one."
    until(lambda: stack.states({"type": "run-result", "id": run.id})[0])
    assert all(part in stack.model.calls[-1].event for part in ("ask_for_photo", "I asked for"))
    with pytest.raises(SeasonedError, match="closed"):
        client.publish({})


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt, StopIteration])
def test_a_sync_blocks_exception_comes_out_and_is_reported(connect, stack, agent, error):
    with (
        pytest.raises(error),
        connect(cls=SyncClient) as client,
        client.work("refund", "a vase", id=agent),
    ):
        raise error
    state = until(lambda: stack.states({"type": "run-result", "id": agent})[0])
    assert state["reason"] == "no_output"


def test_the_sync_client_has_all_that_the_async_one_has(connect):
    def public(value):
        return {name for name in dir(value) if not name.startswith("_")}

    assert public(SyncClient) - {"close"} == public(Client) - {"aclose"}
    for name in {"__init__", *public(Client)} - {"aclose"}:
        ours, theirs = (inspect.signature(getattr(cls, name)) for cls in (SyncClient, Client))
        assert ours.parameters == theirs.parameters
    with connect(cls=SyncClient) as client, client.work("refund", "a vase") as run:
        assert public(run) == public(Run(None, {}))
