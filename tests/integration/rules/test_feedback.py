"""What turns out later changes how earlier work counts."""

import asyncio
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from seasoned.domain.record import WorkGraded
from seasoned.store import agents, reports
from tests.integration.rules.conftest import ROSTER
from tests.support.model import Http, verdict
from tests.unit.domain.desk import A, B

NO_JUDGE = {"agents": {"clerk": {}}}


def outcomes(mesh):
    return [+Counter(one.outcomes) for one in mesh.episodes()]


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).isoformat()


def retry_all(mesh):
    payloads = mesh.sql("SELECT payload FROM deferred")
    return [mesh.run(mesh.pipeline.retry(payload)) for (payload,) in payloads]


def holdout(mesh):
    """Succeeded and all tickets, of both groups together."""
    agent = mesh.run(agents.find(mesh.pool, "default", "clerk"))
    groups = mesh.run(reports.holdout(mesh.pool, agent.id, None)).values()
    return tuple(map(sum, zip(*groups, strict=True)))


@pytest.mark.parametrize("named", [{}, {"ticket": 48213}])
def test_a_complaint_changes_the_outcome_teaches_and_blames_without_counting_again(
    mesh, script, named
):
    mesh.send(script.work(A, time=hours_ago(72)))
    given = mesh.learned()[A].id
    told = {"input": "Refund the lamp", "steps": ["Pay it out"], "title": "zanzibar"}
    run = mesh.send(script.work(ticket="48213", recalled=[given], time=hours_ago(48), **told))
    feedback = script.feedback(run, B, blames=[A], correction="Ask ann@example.com", **named)
    mesh.send(feedback, feedback)

    call = mesh.model.calls[-1]
    assert (mesh.model.count, call.lessons, call.given) == (3, [A], [1])
    for shown in ("Refund the lamp", "Pay it out", "earlier outcome: worked", "Ask [email 1]"):
        assert shown in call.event
    assert mesh.state(feedback) == ("filed", None)
    assert [sum(one.values()) for one in outcomes(mesh)] == [2]
    assert mesh.live() == {B}
    assert mesh.learned()[A].given == {"failed": 1}
    assert not any(one.steps_worked for one in mesh.episodes())
    kept = mesh.stored_text()
    assert [text for text in ("ann@", "48213", run["id"], "zanzibar") if text in kept] == []


@pytest.mark.parametrize("comment", [None, " \n"])
def test_a_score_with_no_words_costs_no_call_and_the_newest_wins(mesh, script, comment):
    run = mesh.send(script.work(A, time=hours_ago(9)))
    mesh.send(script.feedback(run, comment=comment, time=hours_ago(5)))
    assert outcomes(mesh) == [{"failed": 1}]
    mesh.send(script.feedback(run, comment=comment, score="good", time=hours_ago(6)))
    assert outcomes(mesh) == [{"failed": 1}]
    mesh.send(script.feedback(run, comment=comment, score="good", time=hours_ago(1)))
    assert (outcomes(mesh), mesh.live(), mesh.model.count) == ([{"worked": 1}], {A}, 1)


def test_with_no_judge_a_run_is_kept_ungraded_and_a_correction_is_its_lesson(open_mesh, script):
    mesh = open_mesh(NO_JUDGE)
    mesh.send(script.remember(A))
    (episode,) = mesh.episodes()
    run = mesh.send(script.work(input="Refund ann@example.com", recalled=[episode.id]))
    assert mesh.state(run) == ("skipped", "no_model")
    assert (outcomes(mesh), mesh.learned()[A].given) == ([{"worked": 1}], {"worked": 1})

    mesh.send(script.feedback(run, comment="That was wrong.", correction=B))
    assert outcomes(mesh) == [{"worked": 1, "failed": 1}]
    assert mesh.learned()[A].given == {"failed": 1}
    assert mesh.learned()[B].cases == ["Refund [email]"]
    assert mesh.model.count == 0


def test_feedback_may_name_the_kind_that_its_run_left_out(mesh, script):
    run = mesh.send(script.work(responsibility=None))
    feedback = mesh.send(script.feedback(run, B))
    assert (mesh.state(run), mesh.state(feedback)) == (("skipped", "no_kind"),) * 2
    assert mesh.model.count == 0
    mesh.send(feedback | {"responsibility": "refund"})
    assert (mesh.lessons(), outcomes(mesh)) == ([(B, "unconfirmed", 1)], [{"failed": 1}])
    assert [kind for _, kind, _, _ in +mesh.experience().weekly] == ["refund"]


@pytest.mark.parametrize("ticket", [None, "T-1"])
def test_a_run_that_is_sent_again_with_its_kind_counts_once_for_its_lessons(mesh, script, ticket):
    mesh.send(script.remember(A))
    run = script.work(recalled=[mesh.learned()[A].id], ticket=ticket)
    mesh.send(run | {"responsibility": None}, run)
    assert mesh.learned()[A].given == {"worked": 1}
    assert {kind for _, kind, _, _ in +mesh.experience().weekly} == {"refund"}


@pytest.mark.parametrize("comment", [{}, {"comment": None}])
@pytest.mark.parametrize("ticket", [None, "T-1"])
def test_bad_feedback_on_a_run_with_no_kind_holds_once_the_run_is_mended(
    open_mesh, script, ticket, comment
):
    mesh = open_mesh(on_kafka=True)
    mesh.send(script.remember(A, kind="other"))
    run = script.work(ticket=ticket, recalled=[mesh.learned()[A].id], steps=["Pay it out"])
    mesh.send(run | {"responsibility": None}, script.feedback(run, **comment), run)
    for _ in range(2):
        _, mended = mesh.episodes()
        assert (mended.outcome, outcomes(mesh)[1]) == ("failed", {"failed": 1})
        assert (mended.steps_worked, mesh.learned()[A].given) == (False, {"failed": 1})
        weekly = +mesh.experience().weekly
        assert [key[1::2] for key in weekly if key[1] != "other"] == [("refund", "failed")]
        mesh.replay()


@pytest.mark.parametrize("named", [{}, {"ticket": "T-1"}])
def test_feedback_that_comes_first_is_due_as_soon_as_its_work_is_filed(mesh, script, named):
    run = script.work(A, ticket="T-1")
    feedback = script.feedback(run, B, subject="ann", correction="Not 2026-03-04", **named)
    mesh.send(feedback)
    assert (mesh.state(feedback), mesh.model.count) == (("deferred", "work_not_seen"), 0)
    assert "2026-03-04" not in mesh.stored_text()
    mesh.sql("UPDATE deferred SET retry_at = now() + interval '1 hour'")
    mesh.send(run)
    mesh.drain()
    assert "Not [date 1]" in mesh.model.calls[-1].event
    assert (outcomes(mesh), mesh.live()) == ([{"failed": 1}], {A, B})
    assert mesh.record()[-2].subjects == (mesh.context.database.subject_key("default", "ann"),)


@pytest.mark.parametrize("owner", [{"agent": "teller"}, {"tenant": "other"}])
def test_feedback_waits_a_day_for_work_of_its_own_agent_and_may_be_sent_again(mesh, script, owner):
    run = script.work(A, ticket="T-1")
    mesh.send(run | owner | {"id": "theirs"})
    by_run = mesh.send(script.feedback(run, B, run="theirs", time=hours_ago(100)))
    by_ticket = mesh.send(script.feedback(run, B, ticket="T-1"))
    mesh.sql("UPDATE deferred SET since = now() - interval '23 hours'")
    assert retry_all(mesh) == [True, True]  # They hold up nothing else in their queue.
    assert {mesh.state(by_run), mesh.state(by_ticket)} == {("deferred", "work_not_seen")}
    mesh.sql("UPDATE deferred SET since = now() - interval '25 hours'")
    retry_all(mesh)
    assert {mesh.state(by_run), mesh.state(by_ticket)} == {("skipped", "no_work")}
    assert mesh.sql("SELECT FROM deferred") == []

    mesh.send(run, by_ticket)
    assert outcomes(mesh) == [{"failed": 1}]


def test_feedback_waits_longer_than_a_day_for_work_that_is_itself_deferred(mesh, script):
    run = mesh.send(script.answer(script.work(), Http(503)))
    feedback = mesh.send(script.feedback(run, comment=None))
    mesh.sql("UPDATE deferred SET since = now() - interval '3 days'")
    mesh.sql("UPDATE events SET at = now() - interval '3 days'")
    retry_all(mesh)
    assert mesh.state(feedback) == ("deferred", "work_not_seen")


def test_runs_and_their_feedback_at_once_all_count_once(mesh, script):
    runs = [script.work(A) for _ in range(20)]
    mesh.burst([*(script.feedback(run, B) for run in runs), *runs])
    mesh.drain()
    assert outcomes(mesh) == [{"failed": 20}]


def test_the_holdout_follows_feedback_live_and_after_a_replay(open_mesh, script):
    mesh = open_mesh(ROSTER | {"holdout": 0.5}, on_kafka=True)
    runs = [script.work(A, ticket=f"T-{n}", status="succeeded", recalled=[]) for n in range(4)]
    unreported = script.work(A, ticket="T-9", recalled=[])
    mesh.send(script.work(A, ticket="backfilled", status="succeeded"))
    mesh.send(script.feedback(runs[0], comment=None), *runs, unreported)
    mesh.drain()
    assert holdout(mesh) == (3, 4)
    mesh.send(script.feedback(runs[1], ticket="T-1"), script.feedback(unreported, score="good"))
    mesh.send(script.feedback(runs[2], origin="playground"))
    assert holdout(mesh) == (3, 5)
    mesh.replay()
    assert holdout(mesh) == (3, 5)


def test_a_replay_judges_feedback_after_its_work_and_counts_both_once(open_mesh, script):
    mesh = open_mesh(on_kafka=True)
    run = script.work(A)
    feedback = script.feedback(run, "Check twice.")
    mesh.send(feedback, run)
    mesh.drain()
    orphan = mesh.send(script.feedback(run, run="never sent"))
    script.judge(feedback, B, "corrected")
    assert mesh.replay().left == {"no_work": 1}
    assert (outcomes(mesh), mesh.live()) == ([{"corrected": 1}], {A, B})
    assert mesh.state(orphan) == ("deferred", "work_not_seen")


def test_a_replay_finds_work_that_only_it_has_judged(open_mesh, script):
    mesh = open_mesh(on_kafka=True)
    run = script.work(A)

    async def slowly(_):
        await asyncio.sleep(0.3)
        return verdict("worked", A)

    for unread in (script.feedback(run, B), script.answer(run, slowly)):
        mesh.run(mesh.deliver(unread))
    mesh.replay()
    assert (outcomes(mesh), mesh.live()) == ([{"failed": 1}], {A, B})


def test_a_replay_masks_what_feedback_copied_from_its_work(open_mesh, script):
    mesh = open_mesh(on_kafka=True)
    run = mesh.send(script.work(A, input="Refund zanzibar"))
    mesh.send(script.feedback(run, B))
    mesh.adopt(ROSTER | {"masking": {"patterns": [{"pattern": "zanzibar", "label": "island"}]}})
    mesh.replay()
    assert "zanzibar" not in mesh.model.calls[-1].text
    assert mesh.learned()[B].cases == ["Refund [island]"]


@pytest.mark.parametrize(("cases", "kept"), [("none", None), ("situation", "A lamp came broken")])
def test_cases_holds_for_deferred_and_replayed_work_and_its_feedback(
    open_mesh, script, cases, kept
):
    mesh = open_mesh(ROSTER | {"cases": cases}, on_kafka=True)
    run = mesh.send(script.answer(script.work(input="zanzibar", context="timbuktu"), Http(503)))
    script.answer(run, verdict("worked", A, situation="A lamp came broken"))
    mesh.send(script.feedback(run, B))
    mesh.drain()
    assert "timbuktu" in mesh.model.calls[-2].event
    mesh.replay()
    assert {one.case for one in mesh.record() if isinstance(one, WorkGraded)} == {kept}
    assert [text for text in ("zanzibar", "timbuktu") if text in mesh.stored_text()] == []
