"""The judge sees the whole run, and only a little of what it saw and said is kept."""

import json

import pytest
from aiokafka import TopicPartition
from aiokafka.admin import RecordsToDelete

from seasoned.admin import exports, forgetting, redaction
from seasoned.domain.events import Work
from seasoned.domain.withdrawal import standing_verdicts
from seasoned.ingest.masked_event import mask_event
from seasoned.kafka import connection, topics
from tests.integration.rules.conftest import ROSTER
from tests.support.model import Http, completion, verdict
from tests.unit.domain.desk import A, B, C

CAUSE = "It overlooked that the fare was basic."
NEVER_KEPT = {"context": "zanzibar", "title": "timbuktu", "result": "ochre", "output": "indigo"}


@pytest.fixture
def mesh(open_mesh):
    return open_mesh(on_kafka=True)


def whole_run(script, **fields):
    step = {"action": "look_up", "result": "ochre, says ann@example.com and bob@example.com"}
    told = {"context": "zanzibar", "title": "timbuktu", "input": "Refund the lamp", "steps": [step]}
    run = script.work(A, subject="ann", **told | fields)
    return run | {"output": f"indigo {run['cue']}"}


def seen(call):
    return {name for name, word in NEVER_KEPT.items() if word in call.text}


def test_feedbacks_judge_sees_the_whole_run_redacted_and_no_more_of_it_is_stored(mesh, script):
    run = mesh.send(whole_run(script))
    mesh.run(redaction.redact(mesh.context, "timbuktu", "owner"))
    raw = {"labels": ["carl@example.com"], "responsibility": "for carl@example.com"}
    mesh.send(script.feedback(run, B, correction="Write to bob@example.com", **raw))
    live = mesh.model.calls[-1]
    mesh.replay()
    for call in (live, mesh.model.calls[-1]):
        assert seen(call) == {"context", "result", "output"}
        assert "[email 1] and [email 2]" in call.event
        assert "Write to [email 2]" in call.event
        assert "example.com" not in call.text
    assert [word for word in NEVER_KEPT.values() if word in mesh.stored_text()] == []


def test_a_label_in_feedback_that_waited_is_not_taken_for_one_of_the_runs(mesh, script):
    run = whole_run(script)
    mesh.send(script.feedback(run, B, correction="Write to bob@example.com"), run)
    mesh.drain()
    assert seen(mesh.model.calls[-1]) == NEVER_KEPT.keys()
    assert "Write to [email]" in mesh.model.calls[-1].event


@pytest.mark.parametrize("gone", ["expired", "forgotten"])
def test_once_the_run_is_gone_feedbacks_judge_sees_what_was_kept(mesh, script, gone):
    async def expire():
        topic = topics.event_topic(mesh.settings, "run-result")
        async with connection.admin(mesh.settings) as admin:
            ends = {TopicPartition(topic, number): RecordsToDelete(-1) for number in (0, 1)}
            await admin.delete_records(ends)

    run, database = mesh.send(whole_run(script)), mesh.context.database
    mesh.run(expire() if gone == "expired" else forgetting.forget(database, "default", "ann", ""))
    mesh.send(script.feedback(run, B))
    call = mesh.model.calls[-1]
    assert (seen(call), "Refund the lamp" in call.text) == (set(), gone == "expired")
    assert [(one.outcome, one.seen) for one in mesh.episodes()] == [("failed", 1)]


def test_a_run_is_masked_whole_up_to_the_rosters_bound(open_mesh, script):
    mesh = open_mesh(ROSTER | {"max_prompt_tokens": 80_000})
    rows = [f"The shelf holds {number} lamps at present." for number in range(4000)]
    mesh.send(script.work(A, steps=[{"action": "count", "result": "\n".join(rows)}]))
    text = mesh.model.calls[-1].text
    assert [row for row in rows[::50] if row not in text] == []


def test_cause_followed_tools_and_several_lessons_survive_a_replay_and_an_import(mesh, script):
    def kept(*whose):
        verdicts = standing_verdicts(mesh.record(*whose)).values()
        causes = [one.cause for made in verdicts for one in made if one.what == "graded"]
        lessons = mesh.learned(*whose).items()
        return causes, {text: (one.tools, one.followed, one.review) for text, one in lessons}

    mesh.send(script.work(A))
    given = {"recalled": [mesh.learned()[A].id], "follows": [A]}
    mesh.send(script.work(**given), script.work(**given, subject="ann"))
    mesh.send(script.work(B, "failed", cause=CAUSE, tools=["rebook"], more=[C], **given))
    lessons = {
        A: ((), {"worked": 2, "failed": 1}, "repeated"),
        B: (("rebook",), {}, "unconfirmed"),
        C: ((), {}, "unconfirmed"),
    }
    assert kept() == ([None, None, None, CAUSE], lessons)
    mesh.replay()
    mesh.run(forgetting.forget(mesh.context.database, "default", "ann", "owner"))
    lines = mesh.run(exports.export(mesh.context, "default", "clerk"))
    offer = exports.read_export(line.encode() for line in lines)
    mesh.run(exports.import_record(mesh.context, "shop", "copy", offer, "operator"))
    assert kept() == kept("copy", "shop") == ([None, None, None, CAUSE], lessons)


def test_an_agent_that_keeps_no_cases_keeps_no_cause(open_mesh, script):
    mesh = open_mesh(ROSTER | {"cases": "none"}, on_kafka=True)
    run = mesh.send(script.work(A, "failed", cause=CAUSE))
    mesh.send(script.feedback(run, B, cause=CAUSE))
    mesh.plan()
    assert (mesh.live(), CAUSE in mesh.stored_text()) == ({A, B}, False)


def test_cached_tokens_count_in_the_spend(mesh, script):
    body = completion(json.dumps(verdict("worked", A)), usage=(3000, 50))
    body["usage"]["prompt_tokens_details"] = {"cached_tokens": 2048}
    mesh.send(script.answer(script.work(), Http(body=body)))
    mesh.replay()
    assert mesh.sql("SELECT prompt_tokens, cached_tokens FROM spend") == [(6000, 4096)]


def test_a_new_text_field_of_an_event_is_masked(mesh):
    class Later(Work):
        remark: str

    event = Later(id="1", agent="clerk", remark="Ask ann@example.com")
    masked, _, _ = mask_event(event, mesh.run(mesh.context.masker()))
    assert masked.remark == "Ask [email 1]"
