"""`seasoned recall`."""

import json

from seasoned.kafka.topics import ensure_topics
from tests.support.stack import wait_for

LESSON = "Never send [bold]refunds[/bold] \x1b[2Jtwice."


def test_it_prints_a_table_or_json_and_needs_only_kafka(stack, agent, closed):
    memory = {"kind": "refund", "outcome": "worked", "lesson": LESSON}
    filed = stack.http.post(f"/api/agents/{agent}/experience", json=memory).json()
    only_kafka = {"url": f"http://{closed}", "token": "", "database_url": ""}

    heading, row = stack.run("recall", agent, "a refund", **only_kafka).stdout.splitlines()
    assert heading.split() == ["id", "score", "kind", "seen", "review", "lesson"]
    assert "[bold]refunds[/bold]" in row
    assert "\x1b" not in row

    found = stack.json("recall", agent, "--kind", "Refund", **only_kafka)
    assert [(one["id"], one["score"]) for one in found["episodes"]] == [(filed["id"], 1)]
    assert [one["id"][:8] for one in found["lessons"]] == row.split()[:1]


def test_with_a_tenants_token_it_recalls_from_that_tenant(stack, agent, closed, new_token):
    token = new_token(tenant="acme")
    for tenant in ("acme", "default"):
        memory = {"kind": "refund", "outcome": "worked", "lesson": f"For {tenant}."}
        path = f"/api/agents/{agent}/experience"
        stack.http.post(path, json=memory, headers={"X-Tenant": tenant}).raise_for_status()
    found = stack.json("recall", agent, token=token)
    assert [one["lesson"] for one in found["episodes"]] == ["For acme."]

    done = stack.run("recall", agent, check=False, token=token, url=f"http://{closed}")
    assert done.returncode == 1
    assert "with --tenant, recall needs only Kafka" in done.stderr


def test_it_tells_an_unknown_agent_from_one_that_has_nothing_relevant(stack, agent):
    assert f"no agent named {agent}" in stack.run("recall", agent, "a refund").stderr
    memory = {"kind": "gardening", "outcome": "worked", "lesson": "Water the roses at dawn."}
    stack.http.post(f"/api/agents/{agent}/experience", json=memory).raise_for_status()
    assert stack.run("recall", agent, "a refund").stdout == "No relevant experience.\n"


def test_with_no_service_it_fails_and_says_what_to_start(stack, kafka_settings):
    prefix = kafka_settings.experience_prefix
    wait_for(ensure_topics(kafka_settings, [f"{prefix}.recall"]))
    done = stack.run("recall", "a", "b", "--timeout", 0.5, check=False, experience_prefix=prefix)
    assert (done.returncode, done.stdout) == (1, "")
    assert "is `seasoned serve` running" in done.stderr


def test_a_wrong_option_is_named(stack):
    done = stack.run("recall", "a", "b", "--limit", 0, check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("seasoned: limit: ")


def test_an_unknown_agent_is_named_only_to_those_who_may_list_agents(stack, agent, new_token):
    memory = {"kind": "refund", "outcome": "worked"}
    stack.http.post(f"/api/agents/{agent}/experience", json=memory).raise_for_status()
    typo = agent.upper().replace("-", "_")
    done = stack.run("recall", typo, "--json")
    assert f"no agent named {typo}" in done.stderr
    assert f"did you mean {agent}" in done.stderr
    assert json.loads(done.stdout)["episodes"] == []

    token = new_token(agent=typo)
    done = stack.run("recall", typo, token=token)
    assert (done.stdout, done.stderr) == ("No relevant experience.\n", "")
