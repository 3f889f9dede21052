"""Each route's example and its own errors, by the name of its function.

The examples tell one story, and a test runs them in this order. `$NAME` is a shell variable that
holds an id from an earlier answer.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Example:
    query: str = ""
    body: object = None
    errors: dict[int, str] = field(default_factory=dict)


PATH_VALUES = {
    "agent_name": "support_agent",
    "episode_id": "$EPISODE_ID",
    "lesson_id": "$LESSON_ID",
    "job_id": "$JOB_ID",
    "type": "remember",
    "id": "note-17",
    "name": "returns-desk",
}

_NO_AGENT = {404: "This tenant has no such agent."}
_NO_EPISODE = {404: "This agent has no such episode."}
_NO_LESSON = {404: "This agent has no such lesson."}
_NO_JOB = {404: "There is no such regrade, or it is no longer kept."}
_REVIEW = {409: "The `revision` is stale, it was merged, or it is retired and cannot be confirmed."}
_CONFIRM = {"action": "confirm", "note": "Matches the returns policy."}
_OFF = {409: "The agent's experience is off."}
_RULE = {"text": "A refund over 500 EUR needs a manager.", "kind": "refund"}
_MEMORY = {
    "id": "note-17",
    "kind": "refund",
    "outcome": "corrected",
    "input": "The lamp arrived with a cracked base.",
    "lesson": "Ask for a photo before refunding a damaged item.",
}
_RUN = {
    "type": "run-result",
    "id": "run-4821",
    "agent": "support_agent",
    "responsibility": "refund",
    "input": "Two of six glasses came broken.",
    "steps": ["look_up_order", "issue_refund"],
    "output": "Refunded two glasses.",
    "status": "succeeded",
}
_SPAN = {
    "traceId": "5b8efff798038103d269b633813fc60c",
    "spanId": "eee19b7ec3c1b174",
    "name": "invoke_agent support_agent",
    "attributes": [
        {"key": "gen_ai.operation.name", "value": {"stringValue": "invoke_agent"}},
        {"key": "gen_ai.agent.name", "value": {"stringValue": "support_agent"}},
    ],
}

EXAMPLES = {
    "me": Example(),
    "remember": Example(
        body=_MEMORY,
        errors={409: "The agent's experience is off, or this id was skipped for good."},
    ),
    "recall": Example(body={"kind": "refund", "query": "My kettle came dented."}),
    "list_experience": Example("review=unconfirmed&limit=10"),
    "read_episode": Example(errors=_NO_EPISODE),
    "review_episode": Example(body=_CONFIRM, errors=_NO_EPISODE | _REVIEW),
    "list_lessons": Example("kind=refund&status=live"),
    "read_lesson": Example(errors=_NO_LESSON),
    "review_lesson": Example(body=_CONFIRM, errors=_NO_LESSON | _REVIEW),
    "preview_lesson": Example(body=_RULE, errors=_OFF),
    "teach": Example(body=_RULE, errors=_OFF),
    "undo": Example(body={"version": "2.4.1"}, errors=_NO_AGENT),
    "publish": Example(body=[_RUN]),
    "export_traces": Example(
        body={"resourceSpans": [{"scopeSpans": [{"spans": [_SPAN]}]}]},
        errors={
            400: "The body is no OTLP request, or no whole gzip.",
            415: "The content type or the encoding is not one of OTLP's.",
        },
    ),
    "list_events": Example("agent=support_agent&state=filed&since=2026-01-01"),
    "summary": Example(),
    "count_reasons": Example("agent=support_agent"),
    "states": Example(body=[{"type": "run-result", "id": "run-4821"}]),
    "read_event": Example(errors={404: "No event with this type and id has a state yet."}),
    "retry_events": Example(body={"agent": "support_agent", "reason": "invalid_verdict"}),
    "list_agents": Example(),
    "read_playbook": Example("limit=10"),
    "read_markdown": Example(errors=_NO_AGENT),
    "read_skill": Example("name=support-playbook", errors=_NO_AGENT),
    "mask_text": Example(body={"text": "Agreed on 3 March, see order A-48213."}),
    "read_track_record": Example(),
    "review_queue": Example("limit=10"),
    "feed": Example("limit=10"),
    "read_spend": Example("days=7&agent=support_agent"),
    "regrade": Example(body={"dry_run": True}, errors={409: "The roster has no `manager.model`."}),
    "list_regrades": Example(),
    "read_job": Example(errors=_NO_JOB),
    "apply_regrade": Example(errors=_NO_JOB | {409: "It is no dry run, or it is not done."}),
    "forget": Example(body={"subject": "customer-7781", "dry_run": True}),
    "pause": Example(body={"agent": "support_agent"}),
    "list_pauses": Example(),
    "resume": Example(body={"agent": "support_agent"}),
    "create_token": Example(
        body={"name": "returns-desk", "role": "operator"},
        errors={409: "A token with this name is in use."},
    ),
    "list_tokens": Example(),
    "revoke_token": Example(
        errors={
            404: "No token in use has this name.",
            409: "Several tenants have a token with this name: send `X-Tenant`.",
        }
    ),
    "check_setup": Example(),
    "healthz": Example(),
    "readyz": Example(),
    "metrics": Example(),
}
