"""What the topics are called, how they are created, and who may use them."""

import asyncio
import hashlib
import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import TopicAlreadyExistsError, TopicAuthorizationFailedError, for_code
from aiokafka.protocol.metadata import MetadataRequest

from seasoned.domain.errors import SeasonedError
from seasoned.domain.events import EVENT_MODELS, EventType
from seasoned.kafka import connection
from seasoned.settings import KafkaSettings, Settings

# Only a closed segment is deleted, so the segments are as short as the retention.
_SHORT_LIVED = {"retention.ms": "600000", "segment.ms": "600000"}


def event_topic(settings: KafkaSettings, type: EventType) -> str:
    return f"{settings.mesh_prefix}.{type}"


def event_topics(settings: KafkaSettings) -> dict[str, EventType]:
    return {event_topic(settings, type): type for type in EVENT_MODELS}


def recall_topic(settings: KafkaSettings) -> str:
    return f"{settings.experience_prefix}.recall"


def reply_topic(settings: KafkaSettings, tenant: str, agent: str) -> str:
    """The hash keeps apart names that read the same once they are fit for Kafka."""
    names = [re.sub(r"[^A-Za-z0-9-]", "-", name)[:60] for name in (tenant, agent)]
    digest = hashlib.sha256(f"{tenant}\0{agent}".encode()).hexdigest()[:16]
    return reply_prefix(settings) + ".".join([*names, digest])


async def missing_topics(settings: KafkaSettings, names: Iterable[str] | None = None) -> list[str]:
    """Those that do not exist, or that this login may not see."""
    async with connection.admin(settings) as admin, connection.answering(settings):
        return await _missing(admin, _wanted(settings, names))


async def ensure_topics(settings: KafkaSettings, names: Iterable[str] | None = None) -> list[str]:
    """Create the missing ones, by default of the event and recall topics. Return those created."""
    async with connection.admin(settings) as admin, connection.answering(settings):
        if not (missing := await _missing(admin, _wanted(settings, names))):
            return []
        answer = await admin.create_topics([_new_topic(settings, name) for name in missing])
        for name, code, reason in answer.topic_errors:
            if code == TopicAuthorizationFailedError.errno:
                raise SeasonedError(
                    f"This Kafka login may not see or create the topic {name}: "
                    "`seasoned topics --print` lists what it needs"
                )
            if code and code != TopicAlreadyExistsError.errno:
                raise SeasonedError(f"Cannot create the topic {name}: {reason or for_code(code)()}")
        # Brokers hear of a new topic a moment after the controller has answered.
        while await _missing(admin, missing):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        created = {name for name, code, _ in answer.topic_errors if not code}
        return [name for name in missing if name in created]


async def partitions(admin: AIOKafkaAdminClient, names: Iterable[str]) -> dict[str, list[int]]:
    """The partitions of each of these topics that exists."""
    # `describe_topics` would let a broker create them, with its own defaults.
    request = MetadataRequest(list(names), allow_auto_topic_creation=False)
    return {
        topic["topic"]: [partition["partition"] for partition in topic["partitions"]]
        for topic in (await admin._send_request(request)).to_object()["topics"]
        if not topic["error_code"]
    }


@dataclass(frozen=True, slots=True)
class Acl:
    """What a principal is allowed. `str()` gives the command that allows it."""

    principal: str
    operations: tuple[str, ...]
    name: str
    resource: Literal["topic", "group"] = "topic"
    prefixed: bool = False

    def command(self, bootstrap: str = "localhost:9092") -> str:
        words = ["kafka-acls.sh", "--bootstrap-server", bootstrap, "--add"]
        words += ["--allow-principal", self.principal]
        for operation in self.operations:
            words += ["--operation", operation]
        words += [f"--{self.resource}", self.name]
        if self.prefixed:
            words += ["--resource-pattern-type", "prefixed"]
        return shlex.join(words)

    def __str__(self) -> str:
        return self.command()


def acls(settings: KafkaSettings, agents: Iterable[tuple[str, str]]) -> list[Acl]:
    """What the service's login needs, then what each (tenant, agent) needs in order to recall.

    No agent may write to the event topics: whoever can is trusted for every tenant.
    """
    service = f"User:{settings.kafka_username or 'seasoned'}"
    everything = ("Create", "Read", "Write")
    listed = settings.reply_topics if isinstance(settings, Settings) else {}
    allowed = [
        *(Acl(service, everything, name) for name in (*_wanted(settings, None), *listed)),
        Acl(service, everything, reply_prefix(settings), prefixed=True),
        Acl(service, ("Read",), settings.kafka_group, "group", prefixed=True),
    ]
    for tenant, agent in dict.fromkeys(agents):
        principal = f"User:{agent_login(tenant, agent)}"
        allowed.append(Acl(principal, ("Write",), recall_topic(settings)))
        allowed.append(Acl(principal, ("Create", "Read"), reply_topic(settings, tenant, agent)))
    return allowed


def agent_login(tenant: str, agent: str) -> str:
    """`tenant.agent`, escaped so that no two agents share a login and none is a wildcard."""
    return ".".join(quote(name, safe="").replace(".", "%2E") for name in (tenant, agent))


def reply_prefix(settings: KafkaSettings) -> str:
    return f"{settings.experience_prefix}.reply."


def _wanted(settings: KafkaSettings, names: Iterable[str] | None) -> list[str]:
    if names is None:
        return [*event_topics(settings), recall_topic(settings)]
    return list(dict.fromkeys(names))


async def _missing(admin: AIOKafkaAdminClient, names: list[str]) -> list[str]:
    found = await partitions(admin, names)
    return [name for name in names if name not in found]


def _new_topic(settings: KafkaSettings, name: str) -> NewTopic:
    events = name in event_topics(settings)
    return NewTopic(
        name,
        settings.kafka_partitions if events or name == recall_topic(settings) else 1,
        # -1 asks for the cluster's default, which aiokafka takes only beside an assignment.
        settings.kafka_replication or -1,
        replica_assignments=None if settings.kafka_replication else {},
        topic_configs=(
            {"max.message.bytes": str(connection.MAX_MESSAGE_BYTES)} if events else _SHORT_LIVED
        ),
    )
