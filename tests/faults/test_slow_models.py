"""One partition, in which a quick agent's event lies behind those of models that never answer."""

import asyncio
import re
import time
from pathlib import Path

import pytest

from tests.faults import altered, mesh
from tests.faults.workload import Workload, run_result
from tests.support.model import Http, ScriptedModel, default_script
from tests.support.stack import open_stack, until, wait_for

MANY = [f"one-of-many-{number}" for number in range(7)]
AGENTS = ("quick", "deep", "large", "down", "outdated", *MANY)
ROSTER = {"agents": {name: {"model": name} for name in AGENTS}}
STUCK = "This one hangs for good."


class Script:
    """A model in `hanging` answers once it is taken out, and one in `failing` gives a 503."""

    def __init__(self):
        self.hanging, self.failing = set(), set()

    async def __call__(self, call):
        if call.model in self.failing:
            return Http(503)
        while call.model in self.hanging or STUCK in call.event:
            await asyncio.sleep(0.2)
        return default_script(call)


@pytest.fixture(scope="module")
def stack(tmp_path_factory, postgres, kafka):
    """No call times out, so nothing moves on for that reason."""
    folder, settings = tmp_path_factory.mktemp("slow"), {"kafka_partitions": 1}
    with (
        ScriptedModel(Script(), keep_calls=False) as model,
        open_stack(folder, postgres, kafka, model, ROSTER, judge_timeout=3600, **settings) as stack,
    ):
        altered.worker(stack, altered.IMPATIENT).ready()
        publish(stack, *(run_result(f"first-{agent}", agent) for agent in AGENTS))
        until(lambda: counts(stack, "filed", *AGENTS) == {1})
        yield stack


def publish(stack, *events):
    messages = [Workload().add(event, "filed") for event in events]
    wait_for(mesh.send(stack.settings, messages, compression_type="lz4"))


def counts(stack, state, *agents):
    """The different numbers of events that these agents have in this state."""
    time.sleep(0.2)
    query = """SELECT count(e) FROM unnest($2::text[]) name LEFT JOIN agents a USING (name)
               LEFT JOIN events e ON e.agent_id = a.id AND state = $1 GROUP BY name"""
    return {count for (count,) in stack.sql(query, state, agents)}


def overtake(stack, backlog):
    """The quick agent's event is filed while none of the backlog is, and then all of it is."""
    slow = {event["agent"] for event in backlog}
    stack.model.script.hanging |= slow
    before = counts(stack, "filed", "quick")
    publish(stack, *backlog, run_result(f"behind-{min(slow)}", "quick"))
    until(lambda: counts(stack, "filed", "quick") != before, 120)
    assert counts(stack, "filed", *slow) == {1}
    stack.model.script.hanging -= slow
    until(lambda: counts(stack, "filed", *slow) == {1 + len(backlog) // len(slow)}, 120)


def peak_megabytes(stack):
    status = Path(f"/proc/{stack.running[0].process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1000


def test_a_deep_backlog_of_a_slow_model_holds_up_no_other_agent(stack):
    overtake(stack, [run_result(f"deep-{number}", "deep") for number in range(700)])


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads a peak from /proc")
def test_large_events_of_a_slow_model_hold_up_no_other_agent_and_do_not_pile_up_in_memory(stack):
    before, padding = peak_megabytes(stack), "x" * 1_000_000
    overtake(stack, [run_result(f"large-{n}", "large", ignored=padding) for n in range(250)])
    assert peak_megabytes(stack) - before < 125


def test_the_calls_of_many_slow_models_together_hold_up_no_other_agent(stack):
    overtake(stack, [run_result(f"{agent}-{n}", agent) for n in range(60) for agent in MANY])


def test_deferred_events_drain_by_themselves_past_one_that_hangs(stack):
    stack.model.script.failing.add("down")
    publish(stack, run_result("stuck", "down", output=STUCK))
    until(lambda: counts(stack, "deferred", "down") == {1})
    publish(stack, *(run_result(f"down-{number}", "down") for number in range(30)))
    until(lambda: counts(stack, "deferred", "down") == {31})
    stack.model.script.failing.clear()
    until(lambda: counts(stack, "filed", "down") == {31} and stack.model.in_flight == 1)
    assert counts(stack, "deferred", "down") == {1}


def test_a_deferred_event_that_can_no_longer_be_read_fails_and_blocks_no_other(stack):
    stack.model.script.failing.add("outdated")
    publish(stack, *(run_result(f"outdated-{number}", "outdated") for number in range(2)))
    until(lambda: counts(stack, "deferred", "outdated") == {2})
    stack.sql("""UPDATE deferred SET payload = (payload::jsonb - 'masked')::text, retry_at = now()
                 WHERE key = (SELECT key FROM deferred WHERE model = 'outdated' LIMIT 1)""")
    stack.model.script.failing.clear()
    until(lambda: counts(stack, "deferred", "outdated") == {0})
    assert counts(stack, "failed", "outdated") == {1}
    assert counts(stack, "filed", "outdated") == {2}
