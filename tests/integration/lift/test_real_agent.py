"""The desk with a model as its agent, and as its judge. Both are scripted here."""

import re

import pytest

from benchmarks.learning.desks import tasks_of
from benchmarks.learning.memories import event_of
from benchmarks.real_agent.__main__ import main
from benchmarks.real_agent.desk import is_right, seasoned_desks, simulated_agent
from tests.support.model import verdict

pytestmark = pytest.mark.usefixtures("servers")
TASKS = tasks_of("mixed trades", 0)


def test_the_model_gets_only_the_scored_tasks_and_is_right_where_a_memory_has_the_rule(
    model, capsys
):
    def script(call):
        task = next(one for one in TASKS if one.request in call.text)
        return simulated_agent(task, call.body["messages"])

    model.script = script
    sizes = ["--tasks", "40", "--simulated", "25", "--top", "5"]
    main(["--model", "agent", "--desk", "mixed trades", *sizes])

    rules = [task.rule for task in TASKS[:40]]
    known = sum(rules.index(rules[at]) < at for at in range(25, 40))
    right = dict(re.findall(r"^(\S.*?) +(\d+)/15 ", capsys.readouterr().out, re.MULTILINE))
    assert model.count == 3 * 15
    assert right["no memory"] == "0"
    assert 0 < int(right["mem0, top 5"]) <= known
    assert 0 < int(right["Seasoned"]) <= known


def test_a_judge_teaches_the_rule_that_the_agent_missed(model):
    def judge(call):
        taught = event_of(call).get("expected")
        return verdict("failed" if taught else "worked", taught)

    model.script = judge
    with seasoned_desks("judge") as open_desk:
        attempt = open_desk("clerk")
        assert [attempt(TASKS[0], simulated_agent) for _ in range(2)] == [False, True]
    assert [call.model for call in model.calls] == ["judge", "judge"]


def test_an_answer_is_right_only_if_its_first_number_is_the_rules():
    amount = re.findall(r"\d+", TASKS[0].rule)[-1]
    answers = f"{amount} days", f"1{amount} days", f"1 or {amount}", "No idea."
    assert [is_right(TASKS[0], answer) for answer in answers] == [True, False, False, False]
