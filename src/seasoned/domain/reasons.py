"""Why an event was not filed, and what to do about it. Every route and command shows this table."""

import shlex
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class _Reason:
    """In advice, `{whom}` stands for the options that name the event's tenant and agent."""

    meaning: str
    advice: str
    by_type: dict[str, str] = field(default_factory=dict)


_AGAIN = "and send it again: the same id will do."
_NEW_ID = "If it was real work, send it again with a new id and no `origin`."
_OPT_IN = "set `memory.experience: true` for it in the roster. That holds for later events."
_REPLAY = "Then send it again (the same id will do), or run `seasoned replay{whom}` and apply it."
_RETRY = "run `seasoned retry{whom} --reason {reason}`."

_REASONS = {
    "notice": _Reason("Notices are never graded.", _NEW_ID),
    "playground": _Reason("Playground tests are never graded.", _NEW_ID),
    "opted_out": _Reason("The agent's experience is off.", f"If it should learn, {_OPT_IN}"),
    "person_opted_out": _Reason(
        "Only the agent that asked was taught: the person's experience is off.",
        f"If the person's side should learn, {_OPT_IN}",
    ),
    "asker_opted_out": _Reason(
        "Only the person's decision was filed: the experience of the agent that asked is off.",
        f"If the agent that asked should learn, {_OPT_IN}",
    ),
    "imported": _Reason("An import had brought its verdict already.", "Nothing: it counts once."),
    "no_output": _Reason(
        "It has no output to grade.",
        f"Give it an `output`, or a `failure` of kind `business` with a `reason`, {_AGAIN}",
    ),
    "blank_reply": _Reason("The reply is blank.", f"Put the person's answer in `reply`, {_AGAIN}"),
    "no_kind": _Reason(
        "It names no kind of work.",
        f"Give it a `responsibility` or an `intent:` label, {_AGAIN}",
        {"remember": f"Give it a `kind` with a letter or a digit in it, {_AGAIN}"},
    ),
    "no_model": _Reason(
        "No model is set to judge it.",
        f"Set `manager.model` in the roster, or a `judge_model` for this agent. {_REPLAY}",
        {"human-reply": f"Set an `intent_model` for this person in the roster. {_REPLAY}"},
    ),
    "information": _Reason(
        "The reply only gave information.", "Nothing: only a reply that decides is filed."
    ),
    "erased": _Reason(
        "Its tenant was erased.", "Nothing: what it published before that is never filed."
    ),
    "forgotten": _Reason(
        "The person that it is about was forgotten.",
        "Nothing: what was published about them before that is never filed.",
    ),
    "work_not_seen": _Reason(
        "The work that this feedback is about has not been filed yet.",
        "It waits a day for that work. Check that `run` or `ticket` names work of the same "
        "agent and tenant, and that the work was sent.",
    ),
    "no_work": _Reason(
        "The work that this feedback is about never came, or was never graded.",
        "See what became of the work with `seasoned events{whom}`. Once it is filed, send the "
        "feedback again: the same id will do.",
    ),
    "paused": _Reason(
        "The agent or its tenant is paused.", "Run `seasoned resume{whom}` to lift the pause."
    ),
    "over_budget": _Reason(
        "The tenant has used its tokens for today.",
        "It is judged on the next UTC day, or once you raise the tenant's limit in the roster: "
        "its entry in `budget.tenants` if it has one, else `budget.daily_tokens`.",
    ),
    "model_busy": _Reason(
        "It waits its turn with the model.",
        "Nothing. If the wait is long, raise `SEASONED_JUDGE_CONCURRENCY` or add a worker.",
    ),
    "model_unavailable": _Reason(
        "Its model is out of reach.",
        "Fix the cause, which `seasoned doctor` helps to find. It is retried by itself.",
    ),
    "invalid_verdict": _Reason(
        "The model gave no valid verdict.",
        "If this is frequent, set a stronger `judge_model` for this agent in the roster. "
        f"To ask again, {_RETRY}",
        {
            "human-reply": "If this is frequent, set a stronger `intent_model` for this person "
            f"in the roster. To ask again, {_RETRY}"
        },
    ),
    "timed_out": _Reason(
        "Its calls timed out, though the model answers others.",
        f"Raise `SEASONED_JUDGE_TIMEOUT` on the workers and {_RETRY} Or shorten it, {_AGAIN}",
    ),
    "internal_error": _Reason(
        "It met a fault in Seasoned.",
        f"The worker's log says where, under `event_broke`. Once that is fixed, {_RETRY}",
        {"remember": f"The log says where, under `event_broke`. Fix that, {_AGAIN}"},
    ),
    "unreadable": _Reason(
        "The message is not a valid event.",
        "Find it by its topic, partition and offset, fix what the cause names, and publish it "
        "again.",
    ),
}
# Why a replay or a retry left an event as it was, besides the reasons above.
_LEFT_ALONE = {
    "reviewed": "A person reviewed a lesson that it taught.",
    "undone": "What it taught was undone.",
    "settled": "It has been filed or skipped meanwhile.",
    "gone": "Kafka no longer holds it. Send it again: the same id will do.",
    "not_from_kafka": "It came over HTTP, and was not kept. Send it again: the same id will do.",
    "turned_down": "Its source's `when` turns it down now.",
}
_UNKNOWN = _Reason("A newer version of Seasoned gave this reason.", "See the worker's log.")

REASONS = tuple(_REASONS)
PAUSE_LIFTED = "Nothing: the pause is lifted, and a worker is about to take it."


def meaning(reason: str) -> str:
    return _LEFT_ALONE.get(reason) or _REASONS.get(reason, _UNKNOWN).meaning


def advice(reason: str, type: str, tenant: str | None = None, agent: str | None = None) -> str:
    """What to do about one event. A command stands in backticks, ready for a shell."""
    known = _REASONS.get(reason, _UNKNOWN)
    named = {"tenant": tenant, "agent": agent}
    whom = "".join(f" --{option} {_quoted(name)}" for option, name in named.items() if name)
    return known.by_type.get(type, known.advice).format(whom=whom, reason=reason)


def _quoted(name: str) -> str:
    """A backtick in a name would end the command, so it is written as an escape."""
    return shlex.quote(name).replace("`", r"'$'\x60''")
