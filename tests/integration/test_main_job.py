"""Recorded agent runs through the whole product, as an operator would put them."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from seasoned.kafka.deliveries import group_lag
from tests.support.model import LESSON, ScriptedModel, default_script, verdict
from tests.support.stack import open_stack, until, wait_for

ROSTER = {"manager": {"model": "first"}}
BETTER = "Read the whole request back before changing anything."


@pytest.fixture(scope="module")
def learned(tmp_path_factory, postgres, kafka, shared_data):
    folder = tmp_path_factory.mktemp("main-job")
    with ScriptedModel() as model, open_stack(folder, postgres, kafka, model, ROSTER) as stack:
        stack.start()
        stack.report = stack.json("publish", shared_data / "work-events.jsonl", "--wait")
        stack.calls = list(model.calls)
        stack.first = everything(stack)
        yield stack


def better_from_the_second_model(call):
    usual = default_script(call)
    return verdict(usual["outcome"], BETTER) if call.model == "second" else usual


def everything(stack):
    agents = [one["name"] for one in stack.get("/api/agents")["agents"]]
    return {one["id"]: one for agent in agents for one in stack.episodes(agent)}


def test_each_piece_of_work_is_judged_once_and_merged_by_kind(learned):
    counts = {"filed": 990, "skipped": 51, "deferred": 0, "failed": 0}
    assert {state: learned.report[state] for state in counts} == counts
    assert len(learned.first) == 58
    assert sum(one["seen"] for one in learned.first.values()) == 990
    assert len(learned.calls) == 990


def test_publishing_again_changes_nothing_and_calls_no_model(learned, shared_data):
    before, calls = everything(learned), learned.model.count
    learned.run("publish", shared_data / "work-events.jsonl", "--wait")
    until(lambda: wait_for(group_lag(learned.settings)) == 0)
    assert everything(learned) == before
    assert learned.model.count == calls


def test_a_recall_is_answered_over_the_reply_topic(learned):
    recalled = learned.json("recall", "airline_agent", "cancel my reservation")
    assert "cancel" in recalled["episodes"][0]["kind"]
    assert recalled["episodes"][0]["lesson"] in recalled["prompt"]


def test_no_private_value_reaches_a_prompt_a_table_or_a_log(learned, shared_data):
    private = (shared_data / "work-events.private.txt").read_text().splitlines()
    sent = "\n".join({line for call in learned.calls for line in call.text.splitlines()})
    kept = "\n".join([sent, learned.stored_text(), learned.logs()])
    assert len(private) > 100
    assert [value for value in private if value in kept] == []


def test_a_replay_changes_unreviewed_lessons_while_reviews_and_counts_stand(learned):
    confirmed, retired, busy = sorted(learned.first.values(), key=lambda one: -one["seen"])[:3]
    learned.run("confirm", confirmed["agent"], confirmed["id"])
    learned.run("retire", retired["agent"], retired["id"][:8], "--note", "too vague")
    learned.model.script = better_from_the_second_model
    arrived = Counter()

    def run_beside_new_events(*arguments):
        with ThreadPoolExecutor(1) as thread:
            command = thread.submit(learned.json, *arguments)
            while not command.done():
                event = {"type": "run-result", "id": f"new-{arrived['events']}", "output": "Done."}
                old_work = {"time": "2001-01-01T00:00:00Z", "responsibility": busy["kind"]}
                learned.publish(event | old_work | {"agent": busy["agent"]})
                arrived["events"] += 1
        return command.result()

    plan = run_beside_new_events("replay", "--model", "second")
    assert {one["lesson"] for one in everything(learned).values()} == {LESSON}
    assert {one["after"]["lesson"] for one in plan["changes"]} == {BETTER}
    second = sum(call.model == "second" for call in learned.model.calls)
    run_beside_new_events("replay", "--apply", plan["plan"])

    after = everything(learned)
    assert sum(call.model == "second" for call in learned.model.calls) == second
    assert after.keys() == learned.first.keys()
    for id, one in after.items():
        assert one["seen"] == learned.first[id]["seen"] + arrived["events"] * (id == busy["id"])
        assert one["lesson"] == (LESSON if id in (confirmed["id"], retired["id"]) else BETTER)
    assert after[confirmed["id"]]["review"] == "confirmed"
    assert after[retired["id"]]["review"] == "retired"
    assert learned.json("replay", "--apply", plan["plan"])["already_applied"]
    assert everything(learned) == after
