"""Prometheus metrics. No label names a tenant or an agent."""

from prometheus_client import REGISTRY, Counter, Gauge, Histogram

_SLOW = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120)
_QUICK = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5)

EVENTS = Counter("seasoned_events", "States given to events.", ["state", "reason"])
EVENT_SECONDS = Histogram(
    "seasoned_event_seconds", "From reading an event to storing its state.", buckets=_SLOW
)
LAG = Gauge("seasoned_consumer_lag", "Events on this worker's partitions that are not done.")
EVENTS_EXPIRED = Counter("seasoned_events_expired", "Messages that Kafka deleted unread.")
TOPICS_UNREAD = Gauge("seasoned_topics_unread", "Topics that are missing or denied to the worker.")
SOURCE_TURNED_DOWN = Counter(
    "seasoned_source_turned_down", "Messages that `when` left out.", ["source"]
)
SPANS = Counter("seasoned_spans", "Spans received: run, step, rejected or other.", ["result"])
DEFERRED = Gauge("seasoned_deferred_events", "Deferred events in the database.")
OLDEST_DEFERRED = Gauge("seasoned_oldest_deferred_seconds", "The wait of the oldest of them.")

MODEL_CALLS = Counter(
    "seasoned_model_calls", "Verdicts asked for: ok, unavailable or invalid.", ["model", "result"]
)
MODEL_SECONDS = Histogram("seasoned_model_seconds", "Time for a verdict.", ["model"], buckets=_SLOW)
MODEL_TOKENS = Counter(
    "seasoned_model_tokens", "Prompt, completion, and cached prompt tokens.", ["model", "part"]
)
LESSON_CHANGES = Counter(
    "seasoned_lesson_changes", "What events did to lessons: taught, blamed, replaced…", ["what"]
)
TEACHINGS_HELD = Counter("seasoned_teachings_held", "Teachings of held lessons.", ["reason"])

RECALLS = Counter("seasoned_recalls", "Recalls: found, empty, held_out or error.", ["result"])
RECALL_SECONDS = Histogram("seasoned_recall_seconds", "Time to find episodes.", buckets=_QUICK)
REPLIES_DROPPED = Counter(
    "seasoned_recall_requests_dropped", "Requests on the recall topic with no reply.", ["reason"]
)
HTTP_REQUESTS = Counter("seasoned_http_requests", "Requests under /api.", ["route", "status"])
HTTP_SECONDS = Histogram("seasoned_http_seconds", "Time to answer.", ["route"], buckets=_QUICK)

ROSTER_REFUSED = Gauge("seasoned_roster_refused", "1 while the roster file is broken.")
KAFKA_DOWN = Gauge("seasoned_kafka_down", "1 while this process cannot reach Kafka.")
COPIES_DROPPED = Counter(
    "seasoned_remember_copies_dropped", "Lessons remembered over HTTP that never reached Kafka."
)
EMBEDDER_DOWN = Gauge("seasoned_embedder_down", "1 while recall lacks its embedder.")

# Prometheus sees no increase in a series that is born at 1.
for _result in ("found", "empty", "held_out", "error"):
    RECALLS.labels(_result)
for _reason in ("too_old", "unreadable", "no_reply_topic", "unsent"):
    REPLIES_DROPPED.labels(_reason)


def drop_lag() -> None:
    """For a process that is no worker, so that the gauge's absence shows that none is running."""
    REGISTRY.unregister(LAG)
