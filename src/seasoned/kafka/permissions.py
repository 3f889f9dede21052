"""What this login may do, found out without reading or writing a message."""

from collections.abc import Iterable
from operator import itemgetter

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import (
    GroupAuthorizationFailedError,
    GroupCoordinatorNotAvailableError,
    TopicAuthorizationFailedError,
)
from aiokafka.protocol.admin import DescribeGroupsRequest_v3, DescribeGroupsResponse_v3
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.types import Array, Boolean, Int16, Int32, Schema, String

from seasoned.kafka import topics
from seasoned.settings import KafkaSettings

_UNTOLD = -(2**31)
_BITS = {"Read": 1 << 3, "Write": 1 << 4}
_TEXT = String("utf-8")


# aiokafka stops at version 5 of the metadata request; version 8 tells the allowed operations.
class _Answer(Response):  # type: ignore[misc]
    API_KEY = 3
    API_VERSION = 8
    SCHEMA = Schema(
        ("throttle_time_ms", Int32),
        ("brokers", Array(("node_id", Int32), ("host", _TEXT), ("port", Int32), ("rack", _TEXT))),
        ("cluster_id", _TEXT),
        ("controller_id", Int32),
        (
            "topics",
            Array(
                ("error_code", Int16),
                ("topic", _TEXT),
                ("is_internal", Boolean),
                (
                    "partitions",
                    Array(
                        ("error_code", Int16),
                        *((name, Int32) for name in ("partition", "leader", "leader_epoch")),
                        *((name, Array(Int32)) for name in ("replicas", "isr", "offline")),
                    ),
                ),
                ("operations", Int32),
            ),
        ),
        ("cluster_operations", Int32),
    )


class _Question(RequestStruct):  # type: ignore[misc]
    API_KEY = 3
    API_VERSION = 8
    RESPONSE_TYPE = _Answer
    SCHEMA = Schema(
        ("topics", Array(_TEXT)),
        *((name, Boolean) for name in ("create", "cluster_operations", "topic_operations")),
    )


class _Ask(Request[_Question]):  # type: ignore[misc]
    API_KEY = 3

    def __init__(self, names: Iterable[str]) -> None:
        self._topics = list(names)

    def build(self, request_struct_class: type[_Question]) -> _Question:
        return request_struct_class(self._topics, False, False, True)


# aiokafka reads the answer to version 3 as one to version 2, which lacks the allowed operations.
class _GroupQuestion(DescribeGroupsRequest_v3):  # type: ignore[misc]
    RESPONSE_TYPE = DescribeGroupsResponse_v3


class _AskOfGroup(Request[_GroupQuestion]):  # type: ignore[misc]
    API_KEY = 15

    def __init__(self, group: str) -> None:
        self._group = group

    def build(self, request_struct_class: type[_GroupQuestion]) -> _GroupQuestion:
        return request_struct_class([self._group], True)


async def denied(
    admin: AIOKafkaAdminClient, settings: KafkaSettings, names: Iterable[str]
) -> list[str]:
    """What this login lacks in order to use these topics, the reply topics and the groups."""
    # No agent has this name, so only a right to all the reply topics covers it.
    any_reply = topics.reply_prefix(settings) + "any"
    answer = (await admin._send_request(_Ask([*names, any_reply]))).to_object()
    read = {*topics.event_topics(settings), topics.recall_topic(settings)}
    lacking = []
    for topic in sorted(answer["topics"], key=itemgetter("topic")):
        name = (
            f"{topics.reply_prefix(settings)}*" if topic["topic"] == any_reply else topic["topic"]
        )
        needed = ("Read", "Write") if name in read else ("Write",)
        if missing := [one for one in needed if not _allows(topic, one)]:
            lacking.append(f"{' and '.join(missing)} on {name}")
    for group in (settings.kafka_group, f"{settings.kafka_group}.recall"):
        if not await _may_join(admin, group):
            lacking.append(f"Read on the group {group}")
    return lacking


def _allows(topic: dict[str, int], operation: str) -> bool:
    if topic["error_code"] == TopicAuthorizationFailedError.errno:
        return False
    return topic["operations"] == _UNTOLD or bool(topic["operations"] & _BITS[operation])


async def _may_join(admin: AIOKafkaAdminClient, group: str) -> bool:
    try:
        coordinator = await admin.find_coordinator(group)
    except GroupAuthorizationFailedError:
        return False
    except GroupCoordinatorNotAvailableError:  # A new cluster has none yet.
        return True
    [told] = (await admin._send_request(_AskOfGroup(group), coordinator)).to_object()["groups"]
    allowed = told["authorized_operations"]
    return bool(allowed == _UNTOLD or allowed & _BITS["Read"])
