"""The rules that take Postgres and a model to see."""

import asyncio
from datetime import UTC, datetime

import pytest

from seasoned.domain.archiving import MAX_KINDS
from seasoned.domain.errors import NotFound
from tests.support.model import verdict
from tests.unit.domain.desk import A, B, C

OFF = {"memory": {"experience": False}}
WHY = "Anything over 500 needs a manager."


def test_experience_belongs_to_one_agent_in_one_tenant(mesh, script):
    mesh.send(script.work(A))
    (mine,) = mesh.episodes()
    for other in ({"agent": "other"}, {"tenant": "other"}):
        mesh.send(script.work(B, "failed", blames=[A], recalled=[mine.id], **other))
        assert mesh.model.calls[-1].lessons == []
        assert mesh.recalled(**other) == {B}
        with pytest.raises(NotFound):
            mesh.review(mine, "retire", **other)
    assert mesh.episodes() == [mine]


def test_with_experience_off_nothing_is_filed_or_recalled_and_what_was_stored_stays(mesh, script):
    mesh.send(script.work(A))
    mesh.adopt({"manager": {"model": "manager"}, "agents": {"clerk": OFF}})
    for event in (script.work(B), script.remember(B)):
        assert mesh.state(mesh.send(event)) == ("skipped", "opted_out")
    assert (mesh.recalled(), mesh.model.count) == (set(), 1)
    mesh.adopt({})
    assert mesh.recalled() == {A}


def test_each_event_goes_to_the_model_that_the_roster_picks(mesh, script):
    mesh.send(script.work(A), script.work(A, agent="stranger"), script.work(A, agent="boss"))
    mesh.send(script.reply(A), script.reply(A, agent="stranger"))
    models = [call.model for call in mesh.model.calls]
    assert models == ["own", "manager", "manager", "intent", "own"]


def test_with_no_model_only_business_failures_and_remember_are_filed(open_mesh, script):
    mesh = open_mesh({})
    failure = {"kind": "business", "reason": "Refunds to ann@example.com need a manager."}
    events = [script.work(A), script.reply(A), script.work(failure=failure)]
    mesh.send(*events, script.remember(C, kind="other"))
    assert [mesh.state(one)[1] for one in events] == ["no_model", "no_model", None]
    assert mesh.recalled() == {"Refunds to [email] need a manager.", C}
    assert mesh.model.count == 0


def test_what_is_never_graded_costs_no_model_call_and_files_nothing(mesh, script):
    events = {
        "notice": script.work(A, origin="notice"),
        "playground": script.work(A, origin="playground"),
        "no_output": script.work(A, output={}),
        "blank_reply": script.reply(A, reply=" "),
        "no_kind": script.work(A, responsibility=None, title="Refund"),
    }
    mesh.burst(events.values())
    assert all(mesh.state(event) == ("skipped", reason) for reason, event in events.items())
    assert (mesh.model.count, mesh.episodes()) == (0, [])
    assert [(one.what, one.episode) for one in mesh.record()] == [("graded", "")]  # It has no kind.


def test_work_with_no_kind_still_has_the_lessons_that_it_recalled_judged(mesh, script):
    mesh.send(script.work(A))
    given = [mesh.episodes()[0].id.upper(), "not an id"]
    event = mesh.send(script.work(B, "failed", blames=[A], responsibility=None, recalled=given))
    assert mesh.state(event) == ("skipped", "no_kind")
    assert mesh.lessons() == [(A, "retired", 1)]


def test_a_tickets_run_and_its_closing_count_once_however_their_kind_is_written(mesh, script):
    run = script.work(A, ticket="T-1", responsibility="Refund Request")
    closing = script.work(A, "corrected", type="ticket-closed", id=run["id"], ticket="T-1")
    mesh.send(closing | {"responsibility": None, "labels": ["intent:refund-request"]}, run)
    (episode,) = mesh.episodes()
    assert (episode.kind, episode.seen, episode.outcomes["corrected"]) == ("refund_request", 1, 1)


def test_a_time_in_the_future_counts_as_the_time_of_first_arrival(mesh, script):
    early = mesh.send(script.work(A, time="2999-01-01T00:00:00Z"))
    mesh.send(script.work(B), early)
    (episode,) = mesh.episodes()
    assert episode.lesson == B
    assert episode.last_seen <= datetime.now(UTC)


def test_the_first_of_a_new_kind_is_judged_alone_and_the_rest_side_by_side(mesh, script):
    together = []

    async def answer(call):
        if call.lessons:
            together.append(call)
            async with asyncio.timeout(20):
                while len(together) < 7:
                    await asyncio.sleep(0.01)
        return verdict("worked", "So it is." if call.lessons else A, same_as=1)

    mesh.burst([script.answer(script.work(), answer) for _ in range(8)])
    assert [call.lessons for call in mesh.model.calls] == [[]] + [[A]] * 7
    assert mesh.lessons() == [(A, "repeated", 8)]


def test_remember_is_filed_masked_with_no_model_call(mesh, script):
    mesh.send(script.remember("Copy ann@example.com on refunds over 500.", steps=["look up"]))
    (episode,) = mesh.recall(kind="Refund")
    assert (episode.lesson, episode.steps) == ("Copy [email] on refunds over 500.", ["look up"])
    assert mesh.model.count == 0


def test_the_judge_is_shown_the_latest_retired_lessons_and_words_are_checked_against_all(
    mesh, script
):
    retired = [f"Offer the {colour} voucher." for colour in ("red", "green", "blue", "pink", "tan")]
    for lesson in retired:
        # With no case: cues that start alike would make these lessons match the run.
        mesh.send(script.remember(lesson, input=None))
        mesh.review(mesh.episodes()[-1], "retire")
    mesh.send(script.work(B), script.work(retired[0]))
    assert mesh.model.calls[-1].lessons == [B, *retired[:1:-1]]
    assert (mesh.learned()[retired[0]].review, mesh.learned()[retired[0]].seen) == ("retired", 2)
    assert mesh.recalled() == {B}


def test_a_review_records_who_made_it_with_the_note_masked(mesh, script):
    mesh.send(script.work(A))
    mesh.review(mesh.episodes()[0], "confirm", note="Agreed with ann@example.com")
    ruling = mesh.record()[-1]
    assert (ruling.what, ruling.by.name) == ("confirmed", "reviewer")
    assert ruling.note == "Agreed with [email]"


def test_past_the_cap_the_oldest_leave_recall_and_return_with_their_work(mesh, script):
    def kind(number):
        return f"kind {chr(97 + number // 26)}{chr(97 + number % 26)}"

    def memory(number):
        time = datetime.fromtimestamp(1e9 + number, UTC).isoformat()
        return script.remember(A, kind=kind(number), time=time)

    mesh.burst([memory(number) for number in range(MAX_KINDS)])
    mesh.review(mesh.episodes()[0], "confirm")
    mesh.burst([memory(MAX_KINDS), memory(MAX_KINDS + 1)])
    assert [one.kind for one in mesh.episodes() if one.archived] == ["kind_ab", "kind_ac"]
    assert mesh.recall(kind=kind(1)) == []
    mesh.send(memory(1))
    assert [one.seen for one in mesh.recall(kind=kind(1))] == [2]
    assert [one.kind for one in mesh.episodes() if one.archived] == ["kind_ac", "kind_ad"]


def test_no_code_guesses_what_a_reply_meant_from_its_words(mesh, script):
    mesh.send(script.reply("Approved it.", "go_ahead", reply="No, no, stop worrying and do it."))
    assert [one.outcome for one in mesh.episodes("boss")] == ["worked"]


@pytest.mark.parametrize(("off", "learns"), [("boss", "clerk"), ("clerk", "boss")])
def test_a_hold_still_teaches_the_side_that_has_not_opted_out(open_mesh, script, off, learns):
    agents = {"boss": {"agent_type": "human"}, "clerk": {"model": "own"}}
    mesh = open_mesh({"agents": agents | {off: agents[off] | OFF}})
    mesh.send(script.reply("Refused a refund of 900.", "hold", WHY))
    assert (mesh.record(off), len(mesh.episodes(learns))) == ([], 1)


def test_the_asker_learns_the_reason_and_nothing_else_of_the_persons(mesh, script):
    mesh.send(script.work(A), script.reply("Refused it.", "hold", WHY, reply="No. I am on leave."))
    assert [(one.source, one.lesson) for one in mesh.episodes()] == [("work", A), ("refusal", WHY)]
    assert "Refused" not in repr(mesh.record())
    assert "on leave" not in mesh.stored_text()


def test_a_persons_replies_are_judged_one_after_another_knowing_their_kinds(open_mesh, script):
    decisions = [f"Approved {what}." for what in ("trains", "flights", "hotels", "taxis")]
    one, other = open_mesh(), open_mesh()
    one.model.delay = 0.02
    replies = [script.reply(each, kind="Travel", responsibility=None) for each in decisions]
    one.burst(replies[:3])
    other.send(replies[3])
    assert [len(call.lessons) for call in one.model.calls] == [0, 1, 2, 3]
    assert 'Known kinds: "travel"' in one.model.calls[-1].text
    assert (one.model.peak, one.recalled("boss", kind="travel")) == (1, set(decisions))


def test_of_a_judged_event_no_title_output_tool_argument_result_or_id_is_kept(mesh, script):
    step = {"action": "look_up", "input": {"colour": "mauve"}, "result": "ochre"}
    event = script.work(A, title="teal", input="Refund my kettle", steps=[step], ticket="sepia")
    mesh.send(event | {"id": "umber", "output": f"indigo {event['cue']}", "labels": ["coral"]})
    stored = mesh.stored_text()
    assert all(kept in stored for kept in (A, "look_up", "Refund my kettle", "refund"))
    dropped = ("teal", "mauve", "ochre", "indigo", "coral", "sepia", "umber")
    assert [word for word in dropped if word in stored] == []
