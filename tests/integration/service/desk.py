"""One tenant's side of a running stack."""

import re
import secrets
import subprocess
from types import SimpleNamespace

import httpx
from prometheus_client.parser import text_string_to_metric_families

from seasoned.store import tokens
from seasoned.store.database import open_pool
from tests.support.stack import OWNER, wait_for

ROSTER = {
    "manager": {"model": "manager"},
    "agents": {
        "clerk": {"model": "own"},
        "quiet": {"memory": {"experience": False}},
        "approver": {"agent_type": "human", "intent_model": "intent"},
        "renamed": {"formerly": ["original"]},
        "frugal": {"model": "own", "judge_model": "cheap"},
        "stranded": {"model": "broken"},
        "studied": {"holdout": 0.3},
    },
    "prices": {"own": {"input": 2, "output": 10}},
    "budget": {"tenants": {"thrifty": 1, "penniless": 0}},
}


class Desk:
    """The owner, with `X-Tenant`. By default the tenant is new, and the agent is `clerk`."""

    def __init__(self, stack, tenant=None):
        self.stack = stack
        self.tenant = tenant or unique("tenant")
        self.http = stack.client(OWNER, **{"X-Tenant": self.tenant})

    def get(self, path, **params):
        return ok(self.http.get(path, params=params))

    def remember(self, kind, lesson, agent="clerk", outcome="worked", **fields):
        body = {"kind": kind, "lesson": lesson, "outcome": outcome, **fields}
        return ok(self.http.post(experience(agent), json=body))

    def teach(self, text, agent="clerk", **fields):
        return ok(self.http.post(lessons(agent), json={"text": text, **fields}))

    def recall(self, agent="clerk", **query):
        return ok(self.http.post(experience(agent, "recall"), json=query))

    def recalled(self, agent="clerk", **query):
        return [one["kind"] for one in self.recall(agent, **query)["episodes"]]

    def listed(self, agent="clerk", **params):
        return [one["kind"] for one in self.get(experience(agent), **params)["episodes"]]

    def review(self, episode, action, **fields):
        path = experience(episode["agent"], episode["id"])
        return self.http.patch(path, json={"action": action, **fields})

    def run(self, kind, output="Done.", agent="clerk", **fields):
        """A `run-result` event of this tenant, not yet published."""
        own = {"id": unique("run"), "tenant": self.tenant, "agent": agent}
        return {"type": "run-result", "responsibility": kind, "output": output} | own | fields

    def token(self, role, agent=None, revoked=False):
        """A client with a new token for this tenant."""
        tenant = None if role == "owner" else self.tenant
        token = tokens.Token(name=unique(role), role=role, tenant=tenant, agent=agent)

        async def create():
            async with open_pool(self.stack.settings) as pool:
                secret = await tokens.create(pool, token)
                if revoked:
                    await tokens.revoke(pool, token.name)
                return secret

        secret = wait_for(create())
        return SimpleNamespace(name=token.name, secret=secret, http=self.stack.client(secret))


def unique(word):
    return f"{word}-{secrets.token_hex(5)}"


def experience(agent, *more):
    return "/".join([f"/api/agents/{agent}/experience", *more])


def lessons(agent, *more):
    return "/".join([f"/api/agents/{agent}/lessons", *more])


def advised(state):
    """The arguments of the first command in an event's advice, as a shell reads them."""
    command = re.search(r"`seasoned ([^`]+)`", state["advice"])[1]
    words = subprocess.check_output(["bash", "-c", rf"printf '%s\0' {command}"], text=True)
    return words.split("\0")[:-1]


def ok(response):
    assert response.is_success, response.text
    return response.json()


def problem(response, status):
    """The `detail` of a response, which must be an RFC 9457 problem with this status."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    body = response.json()
    assert (body["type"], body["status"]) == ("about:blank", status)
    assert body["title"]
    return body["detail"]


def probe(process, path):
    return httpx.get(process.url + path, trust_env=False, verify=False, timeout=30)


def measured(processes, name, **labels):
    """The sum of a metric's samples that have these labels."""
    return sum(
        sample.value
        for process in processes
        for family in text_string_to_metric_families(probe(process, "/metrics").text)
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )
