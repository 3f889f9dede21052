"""Who may call what."""

import re
from types import SimpleNamespace

import pytest
from fastapi import APIRouter
from fastapi.routing import iter_route_contexts

from seasoned.service import console
from seasoned.service.app import build
from tests.integration.service.desk import Desk, experience, ok, problem, unique
from tests.support.stack import OWNER, open_stack

ROLES = ("owner", "owner in a tenant", "operator", "agent", "other agent", "other tenant")
ANYONE = dict.fromkeys(ROLES, 200)
OPERATORS = ANYONE | {"agent": 403, "other agent": 403}
THE_AGENT = ANYONE | {"other agent": 403}
THE_OWNER = dict.fromkeys(ROLES, 403) | {"owner": 200}
# With no X-Tenant the owner is in the tenant `default`.
ABSENT_ELSEWHERE = {"owner": 404, "other tenant": 404}

AGENT = "/api/agents/{agent_name}"
RULES = {
    f"GET {AGENT}/experience": THE_AGENT,
    f"POST {AGENT}/experience": THE_AGENT,
    f"POST {AGENT}/experience/recall": THE_AGENT,
    f"GET {AGENT}/experience/{{episode_id}}": THE_AGENT | ABSENT_ELSEWHERE,
    f"PATCH {AGENT}/experience/{{episode_id}}": OPERATORS | ABSENT_ELSEWHERE,
    f"GET {AGENT}/lessons": THE_AGENT,
    f"GET {AGENT}/lessons/{{lesson_id}}": THE_AGENT | ABSENT_ELSEWHERE,
    f"PATCH {AGENT}/lessons/{{lesson_id}}": OPERATORS | ABSENT_ELSEWHERE,
    f"POST {AGENT}/lessons": OPERATORS,
    f"POST {AGENT}/lessons/preview": OPERATORS,
    f"POST {AGENT}/undo": OPERATORS,
    f"GET {AGENT}/playbook": OPERATORS,
    f"GET {AGENT}/playbook.md": OPERATORS,
    f"GET {AGENT}/skill": OPERATORS,
    "POST /api/mask": OPERATORS,
    f"GET {AGENT}/track-record": OPERATORS,
    "GET /api/agents": OPERATORS,
    "GET /api/review-queue": OPERATORS,
    "GET /api/feed": OPERATORS,
    "GET /api/spend": OPERATORS,
    "GET /api/me": ANYONE,
    "POST /api/events": dict.fromkeys(ROLES, 202) | {"other agent": 403, "other tenant": 403},
    "GET /api/events": ANYONE,
    "GET /api/events/summary": ANYONE,
    "POST /api/events/states": ANYONE | {"other tenant": 403},
    "GET /api/events/{type}/{id}": ANYONE | ABSENT_ELSEWHERE | {"other agent": 404},
    "GET /api/events/reasons": ANYONE,
    "POST /api/events/retry": OPERATORS,
    "POST /api/otlp/v1/traces": ANYONE,
    "GET /api/pauses": OPERATORS,
    "POST /api/pause": OPERATORS | {"other tenant": 403},
    "POST /api/resume": OPERATORS | {"other tenant": 403},
    "POST /api/forget": OPERATORS | {"other tenant": 403},
    "GET /api/tokens": OPERATORS,
    # The owner makes it first, so that the name is taken for those who may ask.
    "POST /api/tokens": dict.fromkeys(ROLES, 403)
    | {"owner": 201, "owner in a tenant": 409, "operator": 409},
    "DELETE /api/tokens/{name}": dict.fromkeys(ROLES, 404)
    | {"owner": 200, "agent": 403, "other agent": 403},
    "POST /api/doctor": THE_OWNER,
    "GET /api/experience/regrade": THE_OWNER,
    "POST /api/experience/regrade": THE_OWNER,
    "GET /api/experience/regrade/{job_id}": THE_OWNER,
    "POST /api/experience/regrade/{job_id}/apply": THE_OWNER,
}
OPEN = {"GET /healthz", "GET /readyz", "GET /metrics", "GET /openapi.json"}
SECRET = "Only the walrus knows this."


@pytest.fixture(scope="module")
def world(stack):
    desk, elsewhere = Desk(stack), Desk(stack)
    elsewhere.remember("refund", "Another tenant has a clerk too.")
    Desk(stack, "default").remember("refund", "The default tenant has one as well.")
    episode = desk.remember("refund", SECRET, id="known")
    stack.publish(desk.run("shipping", "teach Only the walrus ships"))
    ok(stack.http.post("/api/experience/regrade"))
    job = stack.get("/api/experience/regrade")["jobs"][0]
    clients = {
        "owner": stack.http,
        "owner in a tenant": desk.http,
        "operator": desk.token("operator").http,
        "agent": desk.token("agent", "clerk").http,
        "other agent": desk.token("agent", "porter").http,
        "other tenant": elsewhere.token("operator").http,
    }
    nobody, valid = stack.client(""), desk.token("operator").secret
    del nobody.headers["Authorization"]
    strangers = {
        "none": nobody,
        "revoked": desk.token("operator", revoked=True).http,
        "wrong secret": stack.client(valid[:-1] + ("1" if valid[-1] == "0" else "0")),
        "part of the owner's": stack.client(OWNER[:-1]),
        "another scheme": stack.client("", Authorization=f"Basic {OWNER}"),
    }
    names = {"episode_id": episode["id"], "job_id": job["id"], "type": "remember", "id": "known"}
    names["name"] = desk.token("operator").name
    names["lesson_id"] = desk.get(experience("clerk", episode["id"]))["lesson_id"]
    bodies = {
        "POST /api/mask": {"text": "A note."},
        f"POST {AGENT}/lessons": {"text": "Be brief."},
        f"POST {AGENT}/lessons/preview": {"text": "Be brief."},
        f"POST {AGENT}/undo": {"version": "1"},
        "POST /api/events/retry": {"id": "known"},
        "POST /api/otlp/v1/traces": {"resourceSpans": []},
        f"PATCH {AGENT}/lessons/{{lesson_id}}": {"action": "confirm"},
        "POST /api/pause": {"tenant": desk.tenant, "agent": "idler"},
        "POST /api/resume": {"tenant": desk.tenant, "agent": "idler"},
        "POST /api/forget": {"tenant": desk.tenant, "subject": "nobody", "dry_run": True},
        "POST /api/tokens": {"name": unique("made"), "tenant": desk.tenant},
        f"POST {AGENT}/experience": {"kind": "walk", "outcome": "worked"},
        f"POST {AGENT}/experience/recall": {"kind": "refund"},
        f"PATCH {AGENT}/experience/{{episode_id}}": {"action": "confirm"},
        "POST /api/events": [desk.run("walk", origin="playground")],
        "POST /api/events/states": [{"type": "remember", "id": "known", "tenant": desk.tenant}],
    }

    def call(client, route):
        method, path = route.split()
        path = path.format(agent_name="clerk", **names)
        return client.request(method, path, json=bodies.get(route))

    return SimpleNamespace(
        desk=desk, episode=episode, clients=clients, strangers=strangers, call=call
    )


def routes_of(routes):
    return {
        f"{method} {route.path_format}"
        for route in iter_route_contexts(routes)
        for method in route.methods or ["ANY"]
        if method != "HEAD"
    }


def test_every_route_has_a_stated_rule(stack):
    static = routes_of(console.router.routes)
    described = {
        f"{method.upper()} {path}"
        for path, methods in stack.get("/openapi.json")["paths"].items()
        for method in methods
    }
    assert (routes_of(build(APIRouter()).routes) - static) | described == RULES.keys() | OPEN
    assert all(re.match(r"GET /(?!api/)", route) for route in static)


@pytest.mark.parametrize("route", RULES)
def test_each_role_gets_what_the_routes_rule_says(world, route):
    answers = {role: world.call(client, route) for role, client in world.clients.items()}
    assert {role: one.status_code for role, one in answers.items()} == RULES[route]
    for answer in answers.values():
        assert answer.headers["cache-control"] == "no-store"
        assert answer.is_success or problem(answer, answer.status_code)
    assert "walrus" not in answers["other agent"].text + answers["other tenant"].text
    assert world.desk.tenant not in answers["other tenant"].text
    assert "clerk" not in answers["other agent"].text
    for client in world.strangers.values():
        refused = world.call(client, route)
        assert refused.status_code == 401
        assert refused.json()["message"] if "otlp" in route else problem(refused, 401)
        assert refused.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize("route", sorted(OPEN))
def test_the_open_routes_need_no_token_and_name_nobody(world, route):
    answer = world.call(world.strangers["none"], route)
    assert answer.status_code == 200
    assert world.desk.tenant not in answer.text
    assert "clerk" not in answer.text


@pytest.mark.parametrize("method", ["GET", "PATCH"])
def test_a_foreign_id_is_answered_as_one_that_does_not_exist(world, method):
    world.desk.remember("carry", "Lift with the knees.", agent="porter")
    for role, agent in (("operator", "porter"), ("other tenant", "clerk"), ("operator", "nobody")):
        foreign, absent = (
            world.clients[role].request(method, experience(agent, id), json={"action": "retire"})
            for id in (world.episode["id"], "00000000-0000-0000-0000-000000000000")
        )
        assert problem(foreign, 404) == problem(absent, 404)
    assert world.desk.recalled(kind="refund") == ["refund"]


def test_x_tenant_cannot_take_a_token_out_of_its_tenant(world):
    headers = {"X-Tenant": world.desk.tenant}
    assert problem(world.clients["other tenant"].get("/api/feed", headers=headers), 403)
    assert ok(world.clients["operator"].get("/api/feed", headers=headers))["lessons"]


def test_an_agent_counts_and_lists_only_its_own_events(desk):
    desk.remember("refund", "Mine.")
    desk.remember("carry", "Not mine.", agent="porter")
    own, new = desk.token("agent", "clerk").http, desk.token("agent", "newcomer").http
    assert ok(own.get("/api/events/summary"))["filed"] == 1
    assert [one["agent"] for one in ok(own.get("/api/events"))["events"]] == ["clerk"]
    assert ok(new.get("/api/events")) == {"events": [], "total": 0}


def test_an_agents_token_follows_a_rename(desk):
    desk.remember("refund", "Check the receipt.", agent="renamed")
    old = desk.token("agent", "original").http
    for name in ("original", "renamed"):
        assert [one["agent"] for one in ok(old.get(experience(name)))["episodes"]] == ["renamed"]


def test_only_a_person_may_answer_another_agent(desk):
    reply = {"type": "human-reply", "question": "May I?", "reply": "No.", "asked_by": "clerk"}
    for agent, status in (("porter", 403), ("approver", 202)):
        sent = desk.token("agent", agent).http.post("/api/events", json=[reply | {"id": agent}])
        assert sent.status_code == status


def test_a_named_owners_token_has_the_owners_rights(desk):
    desk.remember("refund", "Check the receipt.")
    me = ok(desk.token("owner").http.get("/api/me"))
    assert me["role"] == "owner"
    assert desk.tenant in me["tenants"]


def test_a_token_is_shown_once_stored_hashed_and_revoked_on_every_replica(stack, desk):
    name = unique("dana")
    made = stack.json("token", "create", name, "--tenant", desk.tenant, "--agent", "clerk")
    client = stack.client(made["token"])
    assert ok(client.get("/api/me")) == {
        "name": name,
        "role": "agent",
        "tenant": desk.tenant,
        "agent": "clerk",
        "tenants": [desk.tenant],
    }
    assert "exists" in stack.run("token", "create", name, check=False).stderr
    assert client.get(f"{stack.services[1].url}/api/me").status_code == 200

    stack.run("token", "revoke", name)
    assert [client.get(f"{one.url}/api/me").status_code for one in stack.services] == [401, 401]
    listed = stack.run("token", "list").stdout
    assert re.search(rf"{name} +agent +{desk.tenant} +clerk +[\d-]{{10}} +[\d-]{{10}}", listed)
    secret = made["token"].rpartition("_")[2]
    kept = stack.stored_text() + stack.logs() + listed
    assert secret not in kept
    assert secret.encode().hex() not in kept


def test_the_service_never_starts_open(tmp_path, postgres, kafka):
    with open_stack(tmp_path, postgres, kafka, token=" ") as stack:
        done = stack.run("serve", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("seasoned: SEASONED_TOKEN is not set")
