"""Pauses and tokens, for an operator who has a token and no database URL."""

import json
import re

import pytest

from tests.integration.service.desk import Desk, ok, problem, unique
from tests.support.stack import until


def audited(stack, tenant):
    rows = stack.sql(
        "SELECT action, \"by\" FROM audit WHERE detail ->> 'tenant' = $1 ORDER BY id", tenant
    )
    return [tuple(row) for row in rows]


@pytest.fixture
def operator(desk, monkeypatch, seasoned):
    token = desk.token("operator")
    monkeypatch.setenv("SEASONED_TOKEN", token.secret)
    return token


def test_an_operator_pauses_and_resumes_its_own_tenant(stack, desk, seasoned, operator):
    other = Desk(stack)
    ok(other.http.post("/api/pause", json={}))
    assert "paused all the same" in seasoned("pause", "--agent", "clerk").err
    listed = json.loads(seasoned("pause", "--list", "--json").out)
    assert listed == {"paused": [{"tenant": desk.tenant, "agent": "clerk"}]}
    event = desk.run("refund")
    assert stack.publish(event)[0]["reason"] == "paused"

    assert "(403)" in seasoned("resume", "--tenant", other.tenant).err
    assert f"Resumed tenant '{desk.tenant}'" in seasoned("resume").out
    until(lambda: stack.states(event)[0]["state"] == "filed")
    assert other.get("/api/pauses")["paused"] == [{"tenant": other.tenant, "agent": None}]
    assert audited(stack, desk.tenant) == [("pause", operator.name), ("resume", operator.name)]


def test_the_rename_that_the_processes_carried_out_is_audited_once(stack):
    query = "SELECT \"by\", detail ->> 'name' FROM audit WHERE detail ->> 'former' = 'original'"
    assert [tuple(row) for row in stack.sql(query)] == [("roster", "renamed")]


def test_a_misspelt_field_does_not_pause_the_whole_tenant(desk):
    assert problem(desk.http.post("/api/pause", json={"agnet": "clerk"}), 422).startswith("agnet")
    assert desk.get("/api/pauses") == {"paused": []}


def test_an_operator_manages_the_tokens_of_its_own_tenant(stack, desk, seasoned, operator):
    name, foreign = "../night shift/1", Desk(stack).token("operator")
    made = stack.client(seasoned("token", "create", name, "--agent", "clerk").out.strip())
    me = ok(made.get("/api/me"))
    assert (me["role"], me["tenant"], me["agent"]) == ("agent", desk.tenant, "clerk")
    listed = json.loads(seasoned("token", "list", "--json").out)["tokens"]
    assert [one["name"] for one in listed] == [operator.name, name]

    for more in (["--role", "owner"], ["--tenant", "elsewhere"]):
        assert "(403)" in seasoned("token", "create", unique("wider"), *more).err
    for other in (foreign, desk.token("owner")):
        assert "(404)" in seasoned("token", "revoke", other.name).err
        assert other.http.get("/api/me").status_code == 200

    assert seasoned("token", "revoke", name).code == 0
    assert made.get("/api/me").status_code == 401
    assert audited(stack, desk.tenant) == [
        ("token create", operator.name),
        ("token revoke", operator.name),
    ]


def test_a_name_that_another_tenant_uses_is_free(stack, desk):
    theirs = Desk(stack).token("operator")
    mine = ok(desk.token("operator").http.post("/api/tokens", json={"name": theirs.name}))
    path = f"/api/tokens/{theirs.name}"
    assert "which tenant" in problem(stack.http.delete(path), 409)
    assert ok(desk.http.delete(path))["revoked"]
    assert stack.client(mine["token"]).get("/api/me").status_code == 401
    assert theirs.http.get("/api/me").status_code == 200


@pytest.mark.parametrize("command", [[], ["pause"], ["token", "create"]])
def test_help_shows_a_switch_with_no_value(seasoned, command):
    shown = seasoned(*command, "--help").out
    assert re.search(r"--help +Show", shown)
    assert "bool" not in shown


def test_in_a_pipe_each_row_is_one_line_with_no_padding(seasoned, desk):
    lesson = "Check the receipt, and then the box. " * 8 + "Done."
    desk.remember("refund", lesson)
    desk.remember("return", "Short.")
    lines = seasoned("events", "--tenant", desk.tenant).out.splitlines()
    assert lines[2].endswith(lesson)
    assert lines == [line.rstrip() for line in lines]
