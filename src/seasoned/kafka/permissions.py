"""What this login may do, found out without reading or writing a message."""

from collections.abc import Iterable
from contextlib import suppress

from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import GroupAuthorizationFailedError, GroupCoordinatorNotAvailableError
from aiokafka.protocol.api import Request, RequestStruct, Response
from aiokafka.protocol.types import Array, Boolean, Int16, Int32, Schema, String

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

    def __init__(self, topics: Iterable[str]) -> None:
        self._topics = list(topics)

    def build(self, request_struct_class: type[_Question]) -> _Question:
        return request_struct_class(self._topics, False, False, True)


async def denied(admin: AIOKafkaAdminClient, topics: Iterable[str], group: str) -> list[str]:
    """What this login lacks of reading and writing these topics, and of using this group."""
    answer = (await admin._send_request(_Ask(topics))).to_object()
    lacking = [
        f"{operation} on {topic['topic']}"
        for topic in answer["topics"]
        for operation, bit in _BITS.items()
        if not topic["error_code"] and not topic["operations"] & bit
    ]
    try:
        with suppress(GroupCoordinatorNotAvailableError):  # A new cluster has none yet.
            await admin.find_coordinator(group)
    except GroupAuthorizationFailedError:
        lacking.append(f"Read on the group {group}")
    return lacking
