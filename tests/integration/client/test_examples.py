"""The examples, run as a user runs them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.model import LESSON, Http, completion, default_script
from tests.support.stack import until

ROOT = Path(__file__).parents[3]
REQUEST = "My vase came broken."
ANSWER = "Please send a photo of the vase."
GIVEN, LOOKED_UP, KEPT = "Ask for a photo first.", "Wrap glass twice.", "Note the courier."
OWN_CALLS = [("look_up_order", {"item": "vase"})]
TOOL_CALLS = [
    ("recall_experience", {"query": "shipping glass"}),
    ("remember", {"kind": "courier claim", "outcome": "worked", "lesson": KEPT}),
]
# The scripted model has no Responses API, and no trace may leave the machine.
ONLY_CHAT = """
import agents
agents.set_tracing_disabled(True)
agents.set_default_openai_api("chat_completions")
"""


def script(call):
    """The judge as ever, and an agent that uses each tool once before it answers."""
    if call.model != "agent":
        return default_script(call)
    done = sum(message["role"] == "tool" for message in call.body["messages"])
    offered = {tool["function"]["name"] for tool in call.body.get("tools", ())}
    calls = [one for one in (*TOOL_CALLS, *OWN_CALLS) if one[0] in offered]
    if done == len(calls):
        return Http(body=completion(ANSWER))
    name, arguments = calls[done]
    function = {"name": name, "arguments": json.dumps(arguments)}
    used = [{"id": f"call_{done}", "type": "function", "function": function}]
    return Http(body=completion(None, finish_reason="tool_calls", tool_calls=used))


def run(stack, *command, **variables):
    env = {k: v for k, v in stack.env.items() if not k.startswith(("LANGSMITH", "LANGCHAIN"))}
    done = subprocess.run(command, env=env | variables, capture_output=True, text=True, timeout=200)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture
def run_as_agent(stack, agent, new_token, tmp_path):
    """Runs a program as this test's own agent, and returns what it printed."""

    def run_program(source, *arguments):
        (program := tmp_path / "program.py").write_text(source.replace("support_agent", agent))
        stack.model.script = script
        only_http = {"SEASONED_TOKEN": new_token(agent=agent), "SEASONED_KAFKA_BOOTSTRAP": ""}
        return run(stack, sys.executable, program, *arguments, MODEL="agent", **only_http)

    return run_program


@pytest.fixture
def play(stack, agent, run_as_agent):
    """Runs an example. Returns the messages that its model saw last, and the judge's call."""

    def play_example(example):
        for kind, lesson in (("refund request", GIVEN), ("shipping glass", LOOKED_UP)):
            memory = {"kind": kind, "outcome": "worked", "lesson": lesson}
            stack.http.post(f"/api/agents/{agent}/experience", json=memory).raise_for_status()
        assert run_as_agent((ROOT / "examples" / example).read_text(), REQUEST) == f"{ANSWER}\n"
        until(lambda: LESSON in lessons(stack, agent))
        *_, last, judged = stack.model.calls
        assert str(last.body["messages"][:2]).count(GIVEN) == 1
        assert all(part in judged.text for part in ("You handle refunds.", REQUEST, ANSWER))
        return last.body["messages"], judged

    return play_example


def lessons(stack, agent):
    return [one["lesson"] for one in stack.episodes(agent)]


def test_the_first_agent_is_given_its_lesson_and_learns_another(play):
    _, judged = play("first_agent.py")
    assert judged.lessons == [GIVEN]
    assert GIVEN not in judged.event


def test_the_code_in_the_manual_runs(run_as_agent, stack, agent):
    page = (ROOT / "docs/agents.md").read_text().replace("gpt-5.4-mini", "agent")
    shown = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    assert run_as_agent(ONLY_CHAT + shown) == f"{ANSWER}\n" * 5
    until(lambda: [one["seen"] for one in stack.episodes(agent)] == [6])


def test_the_code_in_the_readme_runs(run_as_agent, stack, agent):
    page = (ROOT / "README.md").read_text().replace("gpt-5.4-mini", "agent")
    (shown,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert run_as_agent(ONLY_CHAT + shown) == f"{ANSWER}\n"
    until(lambda: [one["seen"] for one in stack.episodes(agent)] == [1])


@pytest.mark.parametrize("example", ["langgraph_agent.py", "agents_sdk.py", "pydantic_agent.py"])
def test_a_frameworks_messages_give_the_judge_its_tool_calls(play, example):
    _, judged = play(example)
    assert "look_up_order" in judged.event
    assert "One vase, delivered, 40 EUR." in judged.event
    assert GIVEN in judged.lessons


def test_an_agent_with_tools_recalls_remembers_and_reports(play, stack, agent):
    messages, judged = play("openai_loop.py")
    found, kept = (one["content"] for one in messages if one["role"] == "tool")
    assert LOOKED_UP in found
    assert kept == "Remembered."
    assert {GIVEN, LOOKED_UP} <= set(judged.lessons)
    assert KEPT in lessons(stack, agent)


@pytest.mark.skipif(not all(map(shutil.which, ("kcat", "curl", "jq"))), reason="needs kcat and jq")
def test_kcat_and_curl_do_the_whole_job(stack):
    stack.run("topics", "--agent", "billing")
    _, published, remembered, over_http, over_kafka = run(
        stack, ROOT / "examples/kcat_and_curl.sh"
    ).split("== ")
    assert published.endswith("\nfiled\n")
    assert "Send invoices as PDF." in remembered
    assert LESSON in over_http
    assert "Send invoices as PDF." in over_kafka
