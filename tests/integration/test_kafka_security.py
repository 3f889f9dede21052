import asyncio
import json
import ssl
from base64 import b64encode, urlsafe_b64decode
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer
from aiokafka.errors import GroupCoordinatorNotAvailableError, TopicAuthorizationFailedError

from seasoned.client import Client
from seasoned.domain.errors import SeasonedError
from seasoned.domain.events import Work
from seasoned.kafka import connection, deliveries, publishing, topics
from seasoned.kafka.oauth import TokenRefused, token_provider
from seasoned.settings import KafkaSettings, load
from seasoned.worker.intake import Intake
from tests.support import eventually
from tests.support.model import LESSON, ScriptedModel
from tests.support.secure import MECHANISMS, SecureKafka, certificate, unsigned_token
from tests.support.stack import open_stack, until, wait_for

ROSTER = {"manager": {"model": "judge"}, "agents": {"ann": {}, "bob": {}}}


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    users = ["seasoned", "acme.ann", "acme.bob", "reader", "runner", "half"]
    with SecureKafka(tmp_path_factory.mktemp("secure"), users) as server:
        yield server


@pytest.mark.parametrize(
    ("protocol", "mechanism"),
    [("SSL", "PLAIN"), ("SASL_PLAINTEXT", "PLAIN"), *(("SASL_SSL", name) for name in MECHANISMS)],
)
async def test_each_way_to_log_in_works(broker, protocol, mechanism):
    settings = KafkaSettings(**broker.login(protocol=protocol, mechanism=mechanism))
    name = f"{protocol}-{mechanism}"
    assert await topics.ensure_topics(settings, [name]) == [name]


@pytest.mark.parametrize(
    ("mechanism", "wrong", "hint"),
    [
        ("PLAIN", {"kafka_password": "wrong"}, "PASSWORD"),
        ("SCRAM-SHA-256", {"kafka_password": "wrong"}, "PASSWORD"),
        ("PLAIN", {"kafka_ca_file": None}, "CA_FILE"),
        ("PLAIN", {"kafka_ca_file": __file__}, "CA_FILE"),
        ("PLAIN", {"kafka_security_protocol": "PLAINTEXT"}, "SECURITY_PROTOCOL"),
        ("PLAIN", {"kafka_security_protocol": "SSL"}, "SECURITY_PROTOCOL"),
    ],
)
async def test_a_refusal_names_the_setting_to_check(broker, mechanism, wrong, hint):
    with pytest.raises(SeasonedError, match=f"SEASONED_KAFKA_{hint}"):
        await topics.missing_topics(KafkaSettings(**broker.login(mechanism=mechanism) | wrong))


async def test_topics_that_exist_need_no_right_to_create_them(broker):
    reader = KafkaSettings(**broker.login("reader"))
    await broker.allow([str(topics.Acl("User:reader", ("Read",), "given", prefixed=True))])
    await topics.ensure_topics(KafkaSettings(**broker.login()), ["given"])
    assert await topics.ensure_topics(reader, ["given"]) == []
    with pytest.raises(SeasonedError, match="may not see or create the topic given-not"):
        await topics.ensure_topics(reader, ["given-not"])


async def test_the_printed_acls_let_the_service_work_and_keep_replies_apart(broker):
    service, ann, bob = (
        KafkaSettings(**broker.login(user)) for user in ("seasoned", "acme.ann", "acme.bob")
    )
    await broker.allow(map(str, topics.acls(service, [("acme", "ann"), ("acme", "bob")])))
    reply = topics.reply_topic(service, "acme", "ann")
    await topics.ensure_topics(service)
    await topics.ensure_topics(ann, [reply])
    async with connection.producer(ann) as producer:
        await producer.send_and_wait(topics.recall_topic(ann), b"question")
    async with connection.producer(service) as producer:
        await producer.send_and_wait(reply, b"answer")
        await (await publishing.send_event(producer, service, Work(id="1", agent="ann")))

    async with connection.consumer(ann, reply, auto_offset_reset="earliest") as consumer:
        assert (await consumer.getone()).value == b"answer"
    with pytest.raises(SeasonedError, match=TopicAuthorizationFailedError.__name__):
        async with connection.consumer(bob, reply):
            pass

    seen = asyncio.Queue()
    running = asyncio.create_task(Intake(service, seen.put, max_unfinished=1).run())
    try:
        await eventually(seen.qsize)
    finally:
        running.cancel()
        await asyncio.wait([running])
    assert await deliveries.group_lag(service) == 0


def test_doctor_names_each_permission_that_is_denied(broker, postgres, tmp_path):
    with open_stack(tmp_path, postgres, broker, **broker.login("half")) as stack:
        settings, group = stack.settings, stack.settings.kafka_group
        wait_for(topics.ensure_topics(settings.model_copy(update=broker.login(protocol="SSL"))))
        closed, run, reply, remember, feedback = topics.event_topics(settings)
        recall = topics.recall_topic(settings)
        granted = [
            topics.Acl("User:half", ("Read",), run),
            topics.Acl("User:half", ("Write",), reply),
            *(topics.Acl("User:half", ("Read", "Write"), name) for name in (remember, recall)),
            topics.Acl("User:half", ("Describe",), group, "group"),
        ]
        wait_for(broker.allow(map(str, granted)))
        # Asking after a group makes a new cluster choose its coordinator.
        until(lambda: wait_for(has_coordinator(broker, group)))
        checks = stack.json("doctor", check=False)["checks"]
    [found] = [one for one in checks if one["check"] == "feedback"]
    assert found["state"] == "warning"
    assert f"lacks Read and Write on {feedback}" in found["detail"]
    assert "seasoned topics --print" in found["fix"]
    [found] = [one for one in checks if one["check"] == "permissions"]
    assert found["state"] == "fault"
    assert set(found["detail"].removeprefix("lacks ").split(", ")) == {
        f"Read and Write on {closed}",
        f"Write on {run}",
        f"Read on {reply}",
        f"Write on {topics.reply_prefix(settings)}*",
        f"Read on the group {group}",
        f"Read on the group {group}.recall",
    }


async def has_coordinator(broker, group):
    async with connection.admin(KafkaSettings(**broker.login())) as admin:
        with suppress(GroupCoordinatorNotAvailableError):
            return await admin.find_coordinator(group)
    return None


@pytest.fixture(scope="module")
def secured(broker, postgres, tmp_path_factory):
    """Running on the printed ACLs, less every right to create a topic, and all on feedback."""
    folder, login = tmp_path_factory.mktemp("secured"), broker.login("runner")
    with (
        ScriptedModel() as model,
        open_stack(folder, postgres, broker, model, ROSTER, **login) as stack,
    ):
        stack.run("topics", "--tenant", "acme", **broker.login(protocol="SSL"))
        printed = stack.run("topics", "--tenant", "acme", "--print").stdout.splitlines()
        commands = [line for line in printed if not line.startswith("#")]
        stack.feedback_acls = [line for line in commands if line.endswith(".feedback")]
        commands = [line for line in commands if line not in stack.feedback_acls]
        wait_for(broker.allow(line.replace(" --operation Create", "") for line in commands))
        worker = stack.spawn("worker", kafka_sasl_mechanism="SCRAM-SHA-256")
        stack.spawn("serve", kafka_sasl_mechanism="PLAIN").ready()
        worker.ready()
        event = {"type": "run-result", "id": "1", "tenant": "acme", "agent": "ann"}
        (folder / "events").write_text(json.dumps(event | {"labels": ["intent:a"], "output": "b"}))
        assert stack.json("publish", "events", "--wait")["filed"] == 1
        yield stack


def test_the_commands_work_behind_a_login_that_may_create_no_topic(secured, broker):
    asked = "recall", "ann", "--kind", "a", "--tenant", "acme"
    with ThreadPoolExecutor() as threads:
        recalled = threads.submit(secured.json, *asked, **broker.login("acme.ann"))
        replayed = threads.submit(secured.json, "replay", "--model", "another")
        examined = threads.submit(secured.json, "doctor")
    assert [one["lesson"] for one in recalled.result()["episodes"]] == [LESSON]
    assert replayed.result()["plan"]
    assert [call.model for call in secured.model.calls].count("another") == 1
    assert examined.result()["ok"]
    [feedback] = [one for one in examined.result()["checks"] if one["check"] == "feedback"]
    assert (feedback["state"], "lacks Read and Write" in feedback["detail"]) == ("warning", True)
    assert "seasoned topics --print" in feedback["fix"]


async def test_a_client_gets_its_own_lessons_and_none_under_another_agents_name(
    secured, broker, caplog
):
    names = secured.settings.model_dump(include={"mesh_prefix", "experience_prefix"})

    def client(login):
        return Client("ann", tenant="acme", timeout=30, **names, **broker.login(login))

    async with client("acme.ann") as ann, client("acme.bob") as bob, client("runner") as runtime:
        assert [one.lesson for one in (await ann.recall(kind="a")).episodes] == [LESSON]
        assert not (await bob.recall(kind="a")).episodes
        assert "may not see or create the topic" in caplog.text
        with pytest.raises(SeasonedError, match="may not see or create the topic"):
            await ann.remember("b", "worked", "Agents publish over HTTP.")
        await runtime.remember("c", "worked", "A trusted runtime may publish.")
        await eventually(lambda: len(secured.episodes("ann", "acme")) == 2)


def test_feedback_that_is_denied_stops_nothing_and_is_read_once_it_is_allowed(secured, broker):
    topic = topics.event_topic(secured.settings, "feedback")
    event = {"type": "feedback", "id": "1", "tenant": "acme", "agent": "ann", "run": "1"}
    event |= {"score": "good"}
    assert topic in next(line for line in secured.logs().splitlines() if "topics_unread" in line)
    refused = secured.http.post("/api/events", json=[event])
    assert refused.status_code == 503
    assert topic in refused.json()["detail"]
    wait_for(broker.allow(secured.feedback_acls))
    until(lambda: secured.http.post("/api/events", json=[event]).is_success)
    assert secured.json("topics", "--tenant", "acme")["created"] == []
    until(lambda: all(secured.states(event)))


@pytest.fixture
async def oauth(broker):
    """Settings for a token endpoint that keeps to RFC 6749, and the requests that it has had."""
    requests, basic = [], "Basic " + b64encode(b"admin:a%2Bsecret").decode()

    async def grant(request):
        requests.append(dict(await request.post()))
        if request.headers["Authorization"] != basic:
            return web.json_response({"error": "invalid_client"}, status=401)
        return web.json_response({"access_token": unsigned_token("admin", 3), "expires_in": 3})

    app = web.Application()
    app.router.add_post("/token", grant)
    async with LoopbackServer(app) as server:
        login = broker.login(mechanism="OAUTHBEARER") | {"kafka_password": "a+secret"}
        url = str(server.make_url("/token"))
        yield login | {"kafka_oauth_token_url": url, "kafka_oauth_scope": "kafka"}, requests


async def test_a_worker_signs_in_with_oauth_and_reads_on_when_its_token_expires(oauth):
    login, requests = oauth
    names = {"mesh_prefix": "oauth", "kafka_group": "oauth", "kafka_partitions": 1}
    settings = KafkaSettings(**login, **names, kafka_oauth_extensions="logicalCluster=lkc-1")
    await topics.ensure_topics(settings, ["oauth.remember"])
    seen = asyncio.Queue()
    running = asyncio.create_task(Intake(settings, seen.put, max_unfinished=1).run())
    try:
        async with connection.producer(settings) as producer:
            await producer.send_and_wait("oauth.remember", b"before")
            await eventually(seen.qsize)
            await asyncio.sleep(3)
            await producer.send_and_wait("oauth.remember", b"after")
        while (await asyncio.wait_for(seen.get(), 60)).value != b"after":
            pass
    finally:
        running.cancel()
        await asyncio.wait([running])
    assert len(requests) > 1
    assert requests[0] == {"grant_type": "client_credentials", "scope": "kafka"}


async def test_a_token_that_is_not_granted_or_not_accepted_says_so(oauth, broker, tmp_path):
    with pytest.raises(SeasonedError, match=r"answers 401 .*SEASONED_KAFKA_PASSWORD"):
        await topics.missing_topics(KafkaSettings(**oauth[0] | {"kafka_password": "wrong"}))
    file = tmp_path / "token"
    file.write_text(unsigned_token("admin", -30))
    settings = KafkaSettings(**broker.login(mechanism="OAUTHBEARER"), kafka_oauth_token_file=file)
    with pytest.raises(SeasonedError, match="the token was not accepted"):
        await topics.missing_topics(settings)
    file.write_text(f"\ufeff{unsigned_token('admin', 60)}\r\n")
    assert await topics.missing_topics(settings, ["absent"]) == ["absent"]


async def test_the_token_server_is_trusted_by_the_ca_file(tmp_path):
    async def grant(request):
        # A server may grant another scope than was asked for, and give the lifetime as text.
        return web.json_response({"access_token": "granted", "scope": "all", "expires_in": "60"})

    cert_file, key_file = certificate(tmp_path)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(cert_file, key_file)
    app = web.Application()
    app.router.add_post("/token", grant)
    server = LoopbackServer(app)
    await server.start_server(ssl=tls)
    async with server:
        login = {
            "kafka_security_protocol": "SASL_SSL",
            "kafka_sasl_mechanism": "OAUTHBEARER",
            "kafka_username": "admin",
            "kafka_password": "secret",
            "kafka_oauth_scope": "kafka",
            "kafka_oauth_token_url": str(server.make_url("/token")),
        }
        with pytest.raises(TokenRefused, match="SEASONED_KAFKA_CA_FILE"):
            await token_provider(KafkaSettings(**login)).token()
        trusting = KafkaSettings(**login, kafka_ca_file=cert_file)
        assert await token_provider(trusting).token() == "granted"


async def test_a_token_for_msk_is_a_signed_request_for_the_brokers_region(monkeypatch, tmp_path):
    """No broker here speaks IAM, so this reads the token and connects to nothing."""
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / "absent"))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "MADEUP")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up")
    settings = KafkaSettings(
        kafka_bootstrap="b-1.demo.abc.c2.kafka.eu-west-1.amazonaws.com:9098",
        kafka_security_protocol="SASL_SSL",
        kafka_sasl_mechanism="aws_msk_iam",
    )
    options = connection.options(settings)
    token = await options["sasl_oauth_token_provider"].token()
    signed = parse_qs(urlsplit(urlsafe_b64decode(token + "==").decode()).query)
    assert options["sasl_mechanism"] == "OAUTHBEARER"
    assert signed["Action"] == ["kafka-cluster:Connect"]
    assert signed["X-Amz-Credential"][0].split("/")[::2] == ["MADEUP", "eu-west-1", "aws4_request"]


@pytest.mark.parametrize(
    ("protocol", "mechanism", "hint"),
    [
        ("SASL_SSL", "OAUTHBEARER", "OAUTH_TOKEN_URL"),
        ("PLAINTEXT", "OAUTHBEARER", "SECURITY_PROTOCOL"),
        ("SASL_PLAINTEXT", "AWS_MSK_IAM", "SECURITY_PROTOCOL"),
    ],
)
def test_a_token_login_that_lacks_a_setting_names_it(protocol, mechanism, hint):
    with pytest.raises(SeasonedError, match=f"SEASONED_KAFKA_{hint}"):
        load(KafkaSettings, kafka_security_protocol=protocol, kafka_sasl_mechanism=mechanism)
