"""The backup and the restore of docs/operations.md, run as written, under running processes."""

import os
import re
import shlex
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from seasoned.kafka.deliveries import group_lag
from seasoned.local.postgres import find_programs
from tests.faults.workload import lesson_for, run_result
from tests.support.model import ScriptedModel, verdict
from tests.support.stack import SEASONED, open_stack, sql, until, wait_for

MANUAL = Path(__file__).parents[2] / "docs" / "operations.md"


def script(call):
    return verdict("worked", lesson_for(call.event))


@pytest.fixture
def stack(tmp_path, postgres, kafka):
    roster = {"manager": {"model": "judge"}}
    with (
        ScriptedModel(script) as model,
        open_stack(tmp_path, postgres, kafka, model, roster) as stack,
    ):
        yield stack
        for suffix in ("restored", "damaged"):
            name = f"{urlsplit(stack.database_url).path[1:]}_{suffix}"
            sql(postgres.url, f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


def follow_the_manual(stack, word):
    """Run the block of commands that starts with this word."""
    [block] = re.findall(rf"```sh\n({word} .*?)```", MANUAL.read_text(), re.DOTALL)
    url = urlsplit(stack.database_url)
    login = {"PGHOST": url.hostname, "PGPORT": str(url.port), "PGUSER": url.username}
    login |= {"PGPASSWORD": url.password, "PATH": f"{find_programs()}:{os.environ['PATH']}"}
    block = block.replace("seasoned ", f"{shlex.join(SEASONED)} ").replace(
        "experience", url.path[1:]
    )
    done = subprocess.run(
        ["bash", "-ec", block], env=stack.env | login, cwd=stack.folder, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


def work(topic, agent="clerk"):
    return run_result(topic, agent, input=f"A customer asks about the {topic}.")


def remember(stack, agent, lesson):
    memory = {"kind": "refund", "outcome": "worked", "lesson": lesson}
    return stack.http.post(f"/api/agents/{agent}/experience", json=memory).raise_for_status().json()


def recalled(stack, agent):
    answer = stack.http.post(f"/api/agents/{agent}/experience/recall", json={"kind": "refund"})
    return {one["text"]: one["seen"] for one in answer.raise_for_status().json()["lessons"]}


def read_to_the_end(stack):
    until(lambda: wait_for(group_lag(stack.settings)) == 0, what="the lag to be zero")


def test_a_restore_and_a_rewind_bring_everything_back_once_with_no_restart(stack):
    processes = stack.start("serve", "worker", "worker")
    stack.publish(work("late parcel"))
    remember(stack, "clerk", "Greet before the backup.")
    follow_the_manual(stack, "pg_dump")

    stack.publish(work("torn label"), work("lost cable", "newcomer"))
    remember(stack, "clerk", "Greet after the backup.")
    mistake = remember(stack, "auditor", "This one is retired by mistake.")
    before = {agent: recalled(stack, agent) for agent in ("clerk", "newcomer", "auditor")}
    assert [len(lessons) for lessons in before.values()] == [4, 1, 1]
    path = f"/api/agents/auditor/experience/{mistake['id']}"
    stack.http.patch(path, json={"action": "retire"}).raise_for_status()
    assert recalled(stack, "auditor") == {}
    read_to_the_end(stack)

    assert "6 messages" in follow_the_manual(stack, "createdb")
    read_to_the_end(stack)
    assert {agent: recalled(stack, agent) for agent in before} == before
    assert stack.model.count == 3 + 2
    assert stack.get("/api/events/summary")["filed"] == 6

    since = datetime.now(UTC).isoformat()
    stack.publish(work("spare lid"))
    read_to_the_end(stack)
    assert stack.json("rewind", "--since", since)["messages"] == 1
    read_to_the_end(stack)
    assert recalled(stack, "clerk") == before["clerk"] | {"Look at the spare lid first.": 1}
    assert stack.model.count == 6
    assert all(one.ready() for one in processes)
