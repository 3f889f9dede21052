"""Some weeks in the life of a made-up shop's agents, for the console to show."""

import random
from datetime import UTC, datetime, timedelta
from functools import partial

from tests.support.model import default_script, verdict

TENANT = "northwind"
ROSTER = {
    "manager": {"model": "gpt-5.4-mini"},
    "agents": {
        "support_agent": {"model": "gpt-5.4-mini", "holdout": 0.3},
        "shipping_agent": {"model": "llama3.3"},
        "returns_agent": {"model": "gpt-5.4-mini"},
        "approver": {"agent_type": "human", "intent_model": "gpt-5.4-mini"},
        "billing": {"agent_type": "programmatic"},
    },
}

REFUND = (
    "For a damaged item under 200, refund at once when there is a photo. "
    "Asking for the item back costs more than it is worth."
)
INSTEAD = "Marketplace items are refunded by their seller: check who sold it before refunding."
ADDRESS = "Once the label is printed the address cannot be edited. Ask the carrier to redirect it."
CHARGE = "A second charge is usually a pending authorisation. Check that it settled, then refund."
PLAN = "Say when access ends before cancelling an annual plan; most expect a pro-rata refund."
PARCEL = "Open a trace after 5 days with no scan, and send a replacement without waiting for it."
CUSTOMS = "Parcels to Switzerland need a tariff code on every line, or the carrier returns them."
APOLOGY = "Be polite to the customer."
BILLED_TWICE = "Two charges for one order are mostly one pending hold, which drops off by itself."
SLOW_REFUND = "Tell the customer that a refund takes 10 days to reach their card."
FAST_REFUND = "Tell the customer that a refund takes 5 days to reach their card."
BATTERY = "Never ask for a damaged battery to be posted back: carriers refuse them."
LABEL = "Send the return label first, and look up the order when the parcel is back."
NO_ORDER = "The label was sent with no order number on it, so the warehouse refused the parcel."
WEIGH = "Take the parcel's weight from the order, or the carrier rejects the label."
OLD_WINDOW = "Accept a return within 30 days of delivery, with no reason needed."
NEW_WINDOW = "Sale items can be returned for only 14 days: the returns tool refuses them later."
CLAIM = "Members of the loyalty club are refunded in full without sending the item back."
MARKETPLACE_CASE = "The mirror I bought from one of your sellers came in pieces."

_LESSONS = {
    "damaged item refund": ("support_agent", REFUND, 34),
    "change of address": ("support_agent", ADDRESS, 22),
    "duplicate charge": ("support_agent", CHARGE, 16),
    "cancel subscription": ("support_agent", PLAN, 12),
    "lost parcel": ("shipping_agent", PARCEL, 7),
    "customs hold": ("shipping_agent", CUSTOMS, 2),
    "billed twice": ("support_agent", BILLED_TWICE, 1),
    "complaint": ("support_agent", APOLOGY, 1),
}
_RETURNS = {
    "label refused": verdict("failed", cause=NO_ORDER),
    "label sent": verdict("worked", LABEL),
    "label weighed": verdict("worked", WEIGH, tools=["create_label"]),
    "in time": verdict("worked", OLD_WINDOW),
    "too late": verdict("corrected", NEW_WINDOW, cause="It accepted a sale item after 20 days."),
    "took their word": verdict("worked", CLAIM, basis="claimed"),
}
_REFUND_CASES = [
    "The lamp from order #A-48213 arrived with a cracked base. Photo attached.",
    "Two of six glasses came broken on 3 March. Please write to mia@example.com.",
    "The kettle is dented and leaks. I paid 64 for it.",
]
_REFUND_STEPS = ["look_up_order", "check_photo", "issue_refund", "email_customer"]
_HOLD = "Refunds over 500 need a manager's approval first."


def script(call):
    """Work is judged by what its output says, which is `<outcome>: <kind>`."""
    if call.schema == "reply_verdict":
        decision = {"decision": "Held a refund of 640.", "reason": _HOLD, "same_as": None}
        return {"meaning": "hold", "kind": "refund approval", **decision}
    if call.schema == "regrade_verdict":
        return {"decisions": [_regrade(call.lessons, lesson) for lesson in call.lessons]}
    if "swollen battery" in call.event:
        return verdict("corrected", BATTERY)
    if "a marketplace item" in call.event:
        blamed = [call.lessons.index(REFUND) + 1]
        return verdict("failed", INSTEAD, blamed=blamed, cause="The customer was refunded twice.")
    if said := next((one for one in _RETURNS if one in call.event), None):
        return _about_returns(call, said)
    for kind, (_, lesson, _) in _LESSONS.items():
        for outcome in ("worked", "partial", "corrected", "failed"):
            if f"{outcome}: {kind}" in call.event:
                return verdict(outcome, lesson)
    return default_script(call)


def _about_returns(call, said):
    answer = _RETURNS[said] | {"followed": call.given}
    if said == "too late":
        replaces = [call.lessons.index(OLD_WINDOW) + 1]
        answer["lessons"] = [answer["lessons"][0] | {"replaces": replaces}]
    return answer


def _regrade(lessons, lesson):
    decision = {"lesson": lessons.index(lesson) + 1, "action": "keep", "into": None}
    if lesson == APOLOGY:
        return decision | {"action": "retire", "reason": "Too general to change what it does."}
    if lesson == BILLED_TWICE:
        into = lessons.index(CHARGE) + 1
        return decision | {"action": "merge", "into": into, "reason": "Both say the same."}
    return decision | {"reason": "Specific, and still useful."}


def _ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).isoformat()


def _ticket(kind, number, outcome, hours):
    refund = kind == "damaged item refund"
    return {
        "type": "ticket-closed",
        "id": f"{kind}-{number}",
        "ticket": f"{kind}-{number}",
        "tenant": TENANT,
        "agent": _LESSONS[kind][0],
        "responsibility": kind,
        "time": _ago(hours),
        "input": _REFUND_CASES[number % 3] if refund else f"A customer asks about a {kind}.",
        "steps": _REFUND_STEPS if refund else ["look_up_order", "email_customer"],
        "output": f"{outcome}: {kind}",
        "status": "failed" if outcome == "failed" else "succeeded",
    }


def _tickets():
    chance = random.Random(4)
    for kind, (_, _, times) in _LESSONS.items():
        for number in range(times):
            age = (number / times) ** 1.3  # It gets busier, and better, as the weeks go by.
            poor = chance.choice(["failed", "failed", "partial", "corrected"])
            outcome = poor if chance.random() < 0.08 + 0.55 * age else "worked"
            yield _ticket(kind, number, outcome, chance.uniform(2, 30) + age * 24 * 7 * 10)


def _memory(lesson, hours):
    return {
        "type": "remember",
        "id": f"memory-{hours}",
        "tenant": TENANT,
        "agent": "support_agent",
        "kind": "damaged item refund",
        "outcome": "worked",
        "lesson": lesson,
        "time": _ago(hours),
    }


def _returns(tenant, agent, kind, output, times=1, **more):
    run = {"type": "run-result", "tenant": tenant, "agent": agent, "responsibility": kind}
    return [run | {"id": f"{output}-{n}", "output": output, **more} for n in range(times)]


def _lesson_id(stack, tenant, agent, text):
    lessons = stack.get(f"/api/agents/{agent}/lessons", tenant)["lessons"]
    return next(one["id"] for one in lessons if one["text"] == text)


def teach_a_conflict(stack, tenant, agent):
    """`OLD_WINDOW` is confirmed, and `NEW_WINDOW` is held since it would replace it."""
    runs = partial(_returns, tenant, agent, "return window")
    stack.publish(*runs("in time"))
    old = _lesson_id(stack, tenant, agent, OLD_WINDOW)
    path, headers = f"/api/agents/{agent}/lessons/{old}", {"X-Tenant": tenant}
    stack.http.patch(path, json={"action": "confirm"}, headers=headers).raise_for_status()
    stack.publish(*runs("too late", input="May I send back the boots that I bought in the sale?"))


def _open_returns_desk(stack, agent="returns_agent"):
    """A failing lesson, which came with version 2.4, a conflict, and a customer's claim."""
    runs = partial(_returns, TENANT, agent, "return label")
    stack.publish(
        *runs("label weighed", 8, version="2.3", time=_ago(24 * 8)),
        *runs("label sent", version="2.4"),
        *_returns(TENANT, agent, "refund without return", "took their word", version="2.4"),
    )
    given = [_lesson_id(stack, TENANT, agent, LABEL)]
    stack.publish(*runs("label refused", 8, version="2.4", recalled=given))
    teach_a_conflict(stack, TENANT, agent)


def open_shop(stack):
    """Learn the shop's work. One lesson is confirmed, and then contradicted by a run."""
    reply = {
        "type": "human-reply",
        "id": "approval-1",
        "agent": "approver",
        "asked_by": "support_agent",
        "question": "May I refund 640 for a cracked television?",
        "reply": "No, anything over 500 goes to a manager first.",
    }
    invoice = {
        "type": "remember",
        "id": "invoice-1",
        "agent": "billing",
        "kind": "invoice correction",
        "outcome": "corrected",
        "lesson": "A sent invoice cannot be edited: issue a credit note, then a new invoice.",
    }
    others = [one | {"tenant": TENANT, "time": _ago(3)} for one in (reply, invoice)]
    oldest = {one["responsibility"]: one for one in _tickets()}
    stack.publish(*oldest.values(), *others, _memory(SLOW_REFUND, 900), _memory(FAST_REFUND, 200))

    lessons = stack.get("/api/review-queue", TENANT)["lessons"]
    ids = {one["text"]: one["id"] for one in lessons}
    stack.publish(
        *(
            one | {"recalled": [ids[_LESSONS[one["responsibility"]][1]]]}
            for one in _tickets()
            if one["id"] != oldest[one["responsibility"]]["id"]
        )
    )
    complaint = {
        "type": "feedback",
        "id": "complaint-1",
        "tenant": TENANT,
        "agent": "support_agent",
        "ticket": "damaged item refund-0",
        "time": _ago(1),
        "score": "bad",
        "comment": "We were told to post a swollen battery.",
    }
    stack.publish(complaint)
    stack.http.patch(
        f"/api/agents/support_agent/lessons/{ids[REFUND]}",
        json={"action": "confirm", "note": "Matches the returns policy."},
        headers={"X-Tenant": TENANT},
    ).raise_for_status()
    blamed = _ticket("damaged item refund", 99, "failed", 0) | {"recalled": [ids[REFUND]]}
    blamed["input"] = MARKETPLACE_CASE
    stack.publish(blamed | {"output": "Refunded a marketplace item, which its seller did too."})
    _open_returns_desk(stack)
