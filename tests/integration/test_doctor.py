import json
import secrets
from urllib.parse import urlsplit

import pytest
from aiokafka.admin import NewTopic
from aiokafka.protocol.api import Request

from seasoned.admin.kafka_checks import check_kafka
from seasoned.domain.roster import Roster
from seasoned.kafka import connection, topics
from seasoned.settings import Settings
from seasoned.worker.subscription import Subscription
from tests.support.model import Http, ScriptedModel, default_script
from tests.support.stack import free_port, open_stack, sql

ROSTER = {"manager": {"model": "sound"}, "agents": {"desk": {"model": "locked"}}}


@pytest.fixture
def stack(tmp_path, postgres, kafka):
    with ScriptedModel() as model, open_stack(tmp_path, postgres, kafka, model, ROSTER) as stack:
        yield stack


def examine(stack, **settings):
    done = stack.run("doctor", "--json", check=False, **settings)
    report = json.loads(done.stdout)
    assert done.returncode == (not report["ok"])
    faults = {one["check"]: one for one in report["checks"] if one["state"] == "fault"}
    assert all(one["fix"] for one in faults.values())
    return faults


def test_each_fault_comes_with_a_fix_and_the_fixes_work(stack):
    stack.model.script = lambda call: Http(401) if call.model == "locked" else default_script(call)
    faults = examine(stack, embedder=stack.folder)
    assert faults.keys() == {"migrations", "topics", "model locked", "embedder"}
    assert "OPENAI_API_KEY" in faults["model locked"]["detail"]

    stack.model.script = default_script
    for check in ("migrations", "topics"):
        stack.run(*faults[check]["fix"].strip("`").split()[1:])
    assert examine(stack) == {}


def test_with_only_the_env_file_of_dev_it_checks_the_running_service(stack):
    stack.start("serve")
    in_file = ("DATABASE_URL", "KAFKA_BOOTSTRAP", "URL", "TOKEN")
    stack.env = {
        name: value
        for name, value in stack.env.items()
        if not name.startswith(("SEASONED_", "OPENAI_")) or name[len("SEASONED_") :] in in_file
    }
    stack.model.script = lambda call: Http(401) if call.model == "locked" else default_script(call)
    report = json.loads(stack.run("doctor", "--json", check=False).stdout)
    states = {one["check"]: one["state"] for one in report["checks"]}
    assert states.pop("model locked") == "fault"
    assert {"roster", "database", "topics", "model sound", "embedder"} <= states.keys()
    assert set(states.values()) == {"ok"}


def test_one_fault_hides_no_other(stack):
    stack.roster_file.write_text("agents: {desk: {agent_type: robot}}")
    nowhere = f"127.0.0.1:{free_port()}"
    faults = examine(stack, kafka_bootstrap=nowhere, database_url=f"postgresql://{nowhere}/none")
    assert faults.keys() == {"roster", "database", "kafka"}
    assert "agents.desk.agent_type" in faults["roster"]["detail"]


def test_a_database_user_who_may_not_write_is_found(stack, postgres):
    user = f"reader_{secrets.token_hex(4)}"
    stack.run("migrate")
    sql(postgres.url, f"CREATE ROLE {user} LOGIN PASSWORD 'secret' IN ROLE pg_read_all_data")
    url = urlsplit(stack.database_url)
    url = url._replace(netloc=f"{user}:secret@{url.hostname}:{url.port}").geturl()
    try:
        detail = examine(stack, database_url=url)["database rights"]["detail"]
    finally:
        sql(postgres.url, f"DROP ROLE {user}")
    assert "INSERT" in detail
    assert "SELECT" not in detail


async def test_an_older_clusters_topics_and_each_wrong_source_get_their_advice(kafka_settings):
    settings, theirs = Settings(**dict(kafka_settings)), f"{kafka_settings.kafka_group}.tickets"
    *_, remember, feedback = names = list(topics.event_topics(settings))
    async with connection.admin(settings) as admin:
        await admin.create_topics([NewTopic(remember, 1, 1, None, {"retention.ms": "86400000"})])
    await topics.ensure_topics(settings, [*names[:-1], topics.recall_topic(settings), theirs])
    sources = {
        "sound": {"topic": theirs},
        "absent": {"topic": f"{theirs}s"},
        "ours": {"topic": remember},
        "avro": {"topic": theirs, "format": "avro"},
    }
    roster = Roster(sources={name: one | {"type": "run-result"} for name, one in sources.items()})
    found = {one.check: one for one in await check_kafka(settings, roster) if one.state != "ok"}
    assert {check: one.state for check, one in found.items()} == {
        "feedback": "warning",
        "retention": "warning",
        **{f"source {name}": "fault" for name in ("absent", "ours", "avro")},
    }
    assert f"{feedback} is missing" in found["feedback"].detail
    assert found["retention"].detail.endswith(f"168 hours in {remember}")
    assert "seasoned topics" in found["feedback"].fix


async def test_a_broker_that_tells_neither_rights_nor_configuration_is_no_fault(
    kafka_settings, monkeypatch
):
    """A service that only speaks Kafka's protocol may offer fewer requests, in older versions."""
    metadata, describe_groups, describe_configs, prepare = 3, 15, 32, Request.prepare

    def offer_less(request, versions):
        fewer = {key: span for key, span in versions.items() if key != describe_configs}
        return prepare(request, fewer and fewer | {metadata: (0, 5), describe_groups: (0, 1)})

    monkeypatch.setattr(Request, "prepare", offer_less)
    settings = Settings(**dict(kafka_settings))
    await topics.ensure_topics(settings)
    assert {one.state for one in await check_kafka(settings, Roster())} == {"ok"}
    assert await Subscription(settings, dict).open() == topics.event_topics(settings)
