import asyncio

import pytest
from aiokafka.errors import TopicAuthorizationFailedError

from seasoned.domain.errors import SeasonedError
from seasoned.domain.events import Work
from seasoned.kafka import connection, publishing, reading, topics
from seasoned.settings import KafkaSettings
from seasoned.worker.intake import Intake
from tests.support import eventually
from tests.support.secure import MECHANISMS, SecureKafka


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    users = ["seasoned", "acme.ann", "acme.bob", "reader"]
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
    assert await reading.group_lag(service) == 0
