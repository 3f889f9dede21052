"""`make lift`, with scripted models and BFCL's own tasks and checker."""

import ast
import json
import re

import pytest

from benchmarks.lift.__main__ import main
from benchmarks.lift.bfcl import Attempt, load_tasks
from benchmarks.lift.report import print_table
from tests.support.model import Http, completion, verdict

LESSON = "Change into the folder before you move, copy or search its files."


@pytest.fixture(scope="module")
def tasks():
    return load_tasks()


def gold_answer(tasks, call, leave_out=0):
    """The right calls of the turn, without the last few, and then a word."""
    messages = call.body["messages"]
    turns = [one["content"] for one in messages if one["role"] == "user"]
    task = next(one for one in tasks if all(map(str.startswith, turns, one.turns)))
    gold = task.gold[len(turns) - 1]
    calls = [
        {"id": f"call_{len(turns)}_{at}", "type": "function", "function": as_function(task, source)}
        for at, source in enumerate(gold[: len(gold) - leave_out])
    ]
    if messages[-1]["role"] == "tool" or not calls:
        return Http(body=completion("Done.", usage=(100, 10)))
    return Http(body=completion(None, usage=(100, 10), tool_calls=calls))


def as_function(task, source):
    call = ast.parse(source, mode="eval").body
    tool = next(one["function"] for one in task.tools if one["function"]["name"] == call.func.id)
    given = dict(zip(tool["parameters"]["properties"], call.args, strict=False))
    given |= {one.arg: one.value for one in call.keywords}
    arguments = {name: ast.literal_eval(value) for name, value in given.items()}
    return {"name": call.func.id, "arguments": json.dumps(arguments)}


@pytest.fixture
def lift(model, tmp_path, capsys):
    def run(*arguments):
        main(["--model", "agent", "--folder", str(tmp_path / "lift"), "--yes", *arguments])
        return capsys.readouterr().out

    return run


def row(printed, memory):
    return re.search(rf"^{memory} +(.*)", printed, re.MULTILINE)[1].split()


@pytest.mark.parametrize(("leave_out", "right"), [(0, "6/6"), (1, "0/6")])
def test_only_the_gold_answers_pass_the_checker(lift, model, tasks, leave_out, right):
    model.script = lambda call: gold_answer(tasks, call, leave_out)
    printed = lift("--tasks", "8", "--memories")
    assert row(printed, "no memory")[0] == right
    assert printed.index("Likely cost") < printed.index("success")


@pytest.mark.usefixtures("servers")
def test_memories_learn_from_other_tasks_and_a_stopped_run_pays_for_nothing_twice(
    lift, model, tasks
):
    refused = tasks[3].turns[0]

    def script(call):
        if call.model == "judge":
            if call.schema == "work_verdict":
                return verdict("failed", LESSON)
            return {"memory": [{"id": "0", "text": LESSON}]}
        request = json.dumps(call.body)
        if refused and "<experience>" in request and call.text.startswith(refused):
            return Http(401, body={"error": {"message": "The key was revoked."}})
        return gold_answer(tasks, call, leave_out=LESSON not in request)

    model.script = script
    arguments = "--tasks", "4", "--judge", "judge", "--jobs", "1"
    with pytest.raises(SystemExit, match="key was revoked"):
        lift(*arguments)
    taught = [call.text for call in model.calls if call.model == "judge"]
    assert len(taught) == 2
    assert all("budget analysis" in one and "The right calls were" in one for one in taught)

    refused = None
    model.calls.clear()
    printed = lift(*arguments)
    assert all(call.text.startswith(tasks[3].turns[0]) for call in model.calls)
    assert row(printed, "no memory")[0] == "0/3"
    for memory in ("mem0", "Seasoned"):
        assert row(printed, memory)[:7] == ["3/3", "100.0%", "43.9%", "to", "100.0%", "3", "0"]
        assert re.search(rf"Learning cost {memory} [1-9]", printed)

    with pytest.raises(SystemExit, match="holds a run with"):
        lift("--tasks", "4", "--judge", "another")


def test_the_table_counts_tasks_made_worse_and_tokens(capsys):
    def done(marks):
        spent = {"input": 1000, "output": 200}
        return {at: {"right": mark == "+", "spent": spent} for at, mark in enumerate(marks)}

    print_table({"no memory": done("++--------"), "notes": done("-++++++++-")})
    assert " ".join(row(capsys.readouterr().out, "notes")) == (
        "8/10 80.0% 49.0% to 94.3% 7 1 0.070 1,200"
    )


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("print", "{}"), ("ls", '{"a=print(1),b": 1}'), ("ls", "[1]"), ("ls", '{"a": ')],
)
def test_a_call_that_is_no_tools_is_answered_and_not_evaluated(tasks, name, arguments, capsys):
    attempt = Attempt(tasks[0])
    attempt.begin_turn()
    assert attempt.call(name, arguments).startswith("Error: ")
    assert not capsys.readouterr().out
