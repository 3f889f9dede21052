"""What `doctor` checks of Kafka: topics, rights, retention and the roster's sources."""

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import IncompatibleBrokerVersion

from seasoned.admin.findings import Finding
from seasoned.domain.errors import SeasonedError
from seasoned.domain.roster import Roster
from seasoned.domain.sources import EventSource
from seasoned.kafka import connection, permissions, topics
from seasoned.settings import Settings

_GRANT = "Grant what `seasoned topics --print` lists."
_HOUR_MS = 3600 * 1000


async def check_kafka(settings: Settings, roster: Roster | None) -> list[Finding]:
    sources = roster.sources if roster else {}
    try:
        async with connection.admin(settings) as admin, connection.answering(settings):
            where = f"{settings.kafka_bootstrap}, {settings.kafka_security_protocol}"
            return [
                Finding("kafka", "ok", where),
                *await _topics(admin, settings),
                await _feedback(admin, settings),
                *await _retention(admin, settings),
                *[await _source(admin, settings, *named) for named in sources.items()],
            ]
    except SeasonedError as error:
        fix = "Check the SEASONED_KAFKA_* settings, and that the broker runs."
        return [Finding("kafka", "fault", str(error), fix)]


async def _topics(admin: AIOKafkaAdminClient, settings: Settings) -> list[Finding]:
    needed = [name for name, type in topics.event_topics(settings).items() if type != "feedback"]
    needed += [topics.recall_topic(settings), *settings.reply_topics]
    found = await topics.partitions(admin, needed)
    missing = ", ".join(name for name in needed if name not in found)
    denied = await permissions.denied(admin, settings, needed)
    absent = f"missing, or hidden from this login: {missing}"
    return [
        Finding("topics", "fault", absent, "`seasoned topics`")
        if missing
        else Finding("topics", "ok", f"all {len(needed)} exist"),
        Finding("permissions", "fault", f"lacks {', '.join(denied)}", _GRANT)
        if denied
        else Finding("permissions", "ok", "none is denied"),
    ]


async def _feedback(admin: AIOKafkaAdminClient, settings: Settings) -> Finding:
    """Only a warning: all else works without this topic."""
    name = topics.event_topic(settings, "feedback")
    denied = await permissions.denied_on_topics(admin, {name: ["Read", "Write"]})
    if denied:
        problem = f"this login lacks {' and '.join(denied[name])} on {name}"
        fix = f"{_GRANT} Then run `seasoned topics`."
    elif not await topics.partitions(admin, [name]):
        problem, fix = f"{name} is missing", "Run `seasoned topics`."
    else:
        return Finding("feedback", "ok", f"{name} can be read and written")
    detail = f"{problem}, so feedback does not arrive; the other topics are read"
    return Finding("feedback", "warning", detail, f"{fix} No restart is needed.")


async def _retention(admin: AIOKafkaAdminClient, settings: Settings) -> list[Finding]:
    """Says nothing of a topic whose configuration this login may not see."""
    asked = {"retention.ms": None, "segment.ms": None}
    names = topics.event_topics(settings)
    resources = [ConfigResource(ConfigResourceType.TOPIC, name, asked) for name in names]
    try:
        [answer] = await admin.describe_configs(resources)
    except (IncompatibleBrokerVersion, NotImplementedError):  # The broker has no such request.
        return []
    late = {}
    for topic in answer.to_object()["resources"]:
        config = {one["config_names"]: one["config_value"] for one in topic["config_entries"]}
        retention, segment = (int(config.get(name) or 0) for name in asked)
        if retention > 0 and segment > max(topics.SEGMENT_MS, retention // 4):
            late[topic["resource_name"]] = segment // _HOUR_MS
    if not late:
        return []
    detail = f"raw events can outlive retention by {max(late.values())} hours in {', '.join(late)}"
    fix = f"Set segment.ms={topics.SEGMENT_MS} on them, with kafka-configs.sh."
    return [Finding("retention", "warning", detail, fix)]


async def _source(
    admin: AIOKafkaAdminClient, settings: Settings, name: str, source: EventSource
) -> Finding:
    check, topic = f"source {name}", source.topic
    if topic is None:
        return Finding(check, "ok", "has no topic, so it serves only files")
    if topic in (*topics.event_topics(settings), topics.recall_topic(settings)):
        fix = "Name the team's own topic."
        return Finding(check, "fault", f"{topic} is one of Seasoned's own topics", fix)
    if source.format == "avro" and not settings.schema_registry_url:
        fix = "Set SEASONED_SCHEMA_REGISTRY_URL."
        return Finding(check, "fault", "Avro needs a schema registry", fix)
    if await permissions.denied_on_topics(admin, {topic: ["Read"]}):
        return Finding(check, "fault", f"this login lacks Read on {topic}", _GRANT)
    if not await topics.partitions(admin, [topic]):
        fix = "Check its name in the roster. Seasoned never creates a team's own topic."
        return Finding(check, "fault", f"{topic} is missing", fix)
    return Finding(check, "ok", f"{topic} can be read")
