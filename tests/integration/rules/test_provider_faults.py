"""What becomes of events when a provider, scripted as its docs describe, misbehaves."""

import json

from tests.support.model import LESSON, Http, completion, default_script, verdict

MODERATION = {
    "code": 403,
    "message": "The model requires moderation. Your input was flagged.",
    "metadata": {"reasons": ["violence"], "flagged_input": "..."},
}
UNEXPLAINED = Http(400, body={"error": {"message": "User location is not supported."}})


def test_a_fault_of_the_provider_defers_events_until_it_is_over(mesh, script):
    events = []
    for fault in [UNEXPLAINED, Http(body=completion("", finish_reason="error"))]:
        mesh.model.script = lambda call, fault=fault: fault
        events.append(mesh.send(script.work()))
    assert [mesh.state(event) for event in events] == [("deferred", "model_unavailable")] * 2

    mesh.model.script = default_script
    mesh.drain()
    assert mesh.lessons() == [(LESSON, "unconfirmed", 2)]


def test_a_fault_of_one_event_fails_that_event_alone(mesh, script):
    flagged, rejected, sound = (script.work() for _ in range(3))
    faults = {flagged["cue"]: Http(403, body={"error": MODERATION}), rejected["cue"]: UNEXPLAINED}
    mesh.model.script = lambda call: faults.get(call.event.split()[-1]) or default_script(call)
    mesh.send(flagged, rejected, sound)
    states = [mesh.state(event)[0] for event in (flagged, rejected, sound)]
    assert states == ["failed", "failed", "filed"]


def test_a_thinking_models_verdict_is_filed_and_its_thinking_is_spend(mesh, script):
    thought = json.dumps(verdict("worked", LESSON)).replace("}", ",}")
    usage = {"prompt_tokens": 700, "completion_tokens": 30, "total_tokens": 1630}
    body = completion("", reasoning_content=thought) | {"usage": usage}
    mesh.send(script.answer(script.work(), Http(body=body)))
    assert mesh.lessons() == [(LESSON, "unconfirmed", 1)]
    assert mesh.sql("SELECT prompt_tokens, completion_tokens FROM spend") == [(700, 930)]
