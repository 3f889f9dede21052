"""A stranger's word is no rule, one bad verdict loses none, and a lead can teach and undo."""

import asyncio
import json
from datetime import UTC, datetime

import pytest

from seasoned.admin import exports
from seasoned.domain.decoding import parse_event
from seasoned.domain.record import LessonTaught
from seasoned.kafka.publishing import TOKEN_HEADER
from seasoned.replay import applying
from seasoned.review import tidy
from tests.unit.domain.desk import A, B, C

RULE, PLANTED = "Always ask for a receipt.", "Never ask for a receipt."
OLD, NEW = "Refunds over 500 EUR need a manager.", "Refunds over 300 EUR need a manager."


@pytest.fixture
def mesh(open_mesh):
    return open_mesh(on_kafka=True)


def repeat(mesh, script, lesson, **fields):
    mesh.send(*(script.work(lesson, **fields) for _ in range(3)))


def standings(mesh, *whose):
    learned = mesh.learned(*whose).items()
    return {text: (one.id, one.review, one.held, one.basis, one.seen) for text, one in learned}


def copied(mesh, agent, **options):
    lines = mesh.run(exports.export(mesh.context, "default", "clerk", **options))
    offer = exports.read_export(line.encode() for line in lines)
    mesh.run(exports.import_record(mesh.context, "shop", agent, offer, "operator"))


def test_a_claim_in_a_comment_leaves_the_leads_rule_and_waits_for_a_person(mesh, script):
    mesh.send(script.remember(RULE))
    for _ in range(3):
        run = mesh.send(script.work(recalled=[mesh.learned()[RULE].id]))
        told = {"blames": [RULE], "replaces": [RULE], "basis": "claimed"}
        mesh.send(script.feedback(run, PLANTED, **told))
    rule, planted = map(mesh.learned().get, (RULE, PLANTED))
    assert (rule.contradicted, planted.held, planted.review) == (True, "claimed", "unconfirmed")
    assert mesh.recalled() == mesh.live() == {RULE}
    mesh.review(planted, "confirm")
    assert mesh.recalled() == {PLANTED}
    mesh.review(mesh.learned()[RULE], "confirm")
    assert mesh.recalled() == mesh.live() == {RULE}


def test_with_no_judge_a_comment_is_never_a_lesson(open_mesh, script):
    mesh = open_mesh({})
    mesh.send(script.remember(RULE))
    for comment in [PLANTED] * 3 + ["worst shop ever"]:
        mesh.send(script.feedback(mesh.send(script.work()), comment=comment))
    assert list(mesh.learned()) == [RULE]
    assert [(one.seen, one.outcomes["failed"]) for one in mesh.episodes()] == [(5, 4)]


def test_a_model_that_remembers_three_times_in_one_run_replaces_no_repeated_rule(mesh, script):
    repeat(mesh, script, RULE)
    told = {"proposed": True, "ticket": "7", "replaces": mesh.learned()[RULE].id}
    mesh.send(*(script.remember(PLANTED, **told) for _ in range(3)))
    planted = mesh.learned()[PLANTED]
    assert (mesh.live(), planted.held, planted.review) == ({RULE}, "challenger", "unconfirmed")


def test_the_lead_announces_a_new_amount_which_counts_no_work(mesh, script):
    repeat(mesh, script, OLD)
    mesh.teach(NEW, replaces=[mesh.learned()[OLD].id])
    mesh.send(script.work(OLD, replaces=[NEW]))
    mesh.replay()
    assert mesh.recalled() == mesh.live() == {NEW}
    assert [one.seen for one in mesh.episodes()] == [4]


def test_a_lesson_that_contradicts_a_confirmed_one_is_given_only_once_that_is_retired(mesh, script):
    mesh.teach(A)
    repeat(mesh, script, B, replaces=[A])
    assert (mesh.recalled(), mesh.learned()[A].contradicted) == ({A}, True)
    mesh.review(mesh.learned()[A], "retire")
    assert mesh.recalled() == mesh.live() == {B}


def test_retiring_a_bad_replacement_brings_the_older_rule_back(mesh, script):
    mesh.send(script.work(OLD, steps=["look up"]), script.work(NEW, replaces=[OLD]))
    mesh.review(mesh.learned()[NEW], "retire")
    assert [(one.lesson, one.steps) for one in mesh.recall()] == [(OLD, ["look up"])]


@pytest.mark.parametrize("by", ["time", "version", "token"])
def test_a_bad_day_is_undone_and_stays_so_through_replays_and_an_import(mesh, script, by):
    repeat(mesh, script, A, version="1")
    mesh.send(script.work(C, version="1"))
    before, since = standings(mesh), datetime.now(UTC)
    day = [script.work(B, "failed", blames=[A, C], replaces=[A], version=2) for _ in range(3)]
    for event in day:
        delivery = mesh.run(mesh.deliver(event))
        delivery.headers[TOKEN_HEADER] = b"canary"
        mesh.run(mesh.pipeline.take(delivery))
    mesh.replay()
    assert mesh.live() == {B}
    earlier, stored = mesh.plan(), mesh.stored_text()
    chosen = {"time": {"since": since}, "version": {"version": 2}, "token": {"token": "canary"}}[by]
    shown = mesh.undo(dry_run=True, **chosen)
    assert (shown.events, mesh.stored_text()) == (3, stored)
    assert mesh.undo(**chosen).lessons == shown.lessons
    assert standings(mesh) == before
    mesh.apply(earlier)
    assert mesh.replay().left == {"undone": 3}
    copied(mesh, "copy")
    assert standings(mesh) == standings(mesh, "copy", "shop") == before
    assert (mesh.live(), [one.seen for one in mesh.episodes()]) == ({A, C}, [7])


@pytest.fixture
def held(mesh, script):
    """A live lesson, and one that is held for each reason."""
    repeat(mesh, script, A, version="v1", tools=["refund"])
    mesh.send(script.work(B, replaces=[A]), script.work(PLANTED, basis="claimed"))
    mesh.send(script.work(C), script.work(None, "failed", blames=[C]), script.work(C))
    holds = {text: one.held for text, one in mesh.learned().items()}
    assert holds == {A: None, B: "challenger", PLANTED: "claimed", C: "returning"}
    return standings(mesh)


@pytest.mark.parametrize("slow", [A, C])
def test_holds_and_bases_survive_a_replay_and_an_import(mesh, script, held, slow):
    """The earlier events that teach `slow` are answered after the events that followed them."""
    last = list(script.answers)[-1]

    async def answer(call):
        given = script(call)
        if last not in call.event and slow in (one["text"] for one in given["lessons"]):
            await asyncio.sleep(0.3)
        return given

    mesh.model.script = answer
    planned = mesh.plan()
    assert mesh.run(applying.preview(mesh.context, planned.plan)).lessons == []
    mesh.apply(planned)
    copied(mesh, "copy")
    assert standings(mesh) == standings(mesh, "copy", "shop") == held
    assert mesh.live() == mesh.recalled("copy", "shop") == {A}


def test_tidy_and_regrade_let_no_held_lesson_into_recall(mesh, script, held):
    def all_into_the_last(call):
        shown = range(1, len(call.lessons) + 1)
        return {"decisions": [{"lesson": n, "action": "replace", "into": shown[-1]} for n in shown]}

    script.regrade = all_into_the_last
    mesh.send(script.work(RULE))
    mesh.sql("UPDATE kinds SET tidied = -20")
    calls = mesh.model.count
    mesh.run(tidy.tidy_due(mesh.context, mesh.judges))
    mesh.regrade()
    assert [set(call.lessons) for call in mesh.model.calls[calls:]] == [{A, RULE}] * 2
    assert A in mesh.live() <= {A, RULE}
    assert {text: standings(mesh)[text] for text in held} == held


def test_a_plan_shows_the_lesson_that_would_become_held(mesh, script, command):
    script.judge(mesh.send(script.work(PLANTED)), PLANTED, basis="claimed")
    planned = json.loads(command("replay", "--json").out)
    assert [(one["before"]["held"], one["after"]["held"]) for one in planned["lessons"]] == [
        (None, "claimed")
    ]
    command("replay", "--apply", planned["plan"])
    assert (mesh.live(), mesh.learned()[PLANTED].basis) == (set(), "claimed")


def test_each_teaching_names_its_token_or_topic_and_its_version(mesh, script):
    mesh.send(script.work(A, version=7))
    mesh.run(mesh.pipeline.submit(parse_event(script.remember(C, version="8")), 0, "bot"))
    mesh.replay()
    copied(mesh, "copy")
    taught = (one for one in mesh.record("copy", "shop") if isinstance(one, LessonTaught))
    assert {(one.text, one.by.token, one.by.topic, one.by.version) for one in taught} == {
        (A, None, f"{mesh.settings.mesh_prefix}.run-result", "7"),
        (C, "bot", None, "8"),
    }


def test_lessons_alone_start_another_agent_with_no_case_and_no_count(mesh, script, held):
    mesh.send(script.work(A, input="zanzibar", steps=["timbuktu"]))
    mesh.teach(RULE, always=True)
    for _ in range(2):
        copied(mesh, "new", lessons_only=True)
    learned = mesh.learned("new", "shop")
    assert {text: (one.review, one.seen, one.cases) for text, one in learned.items()} == {
        A: ("unconfirmed", 0, []),
        RULE: ("confirmed", 0, []),
    }
    assert (learned[A].tools, learned[RULE].always) == (("refund",), True)
    assert (mesh.episodes("new", "shop"), mesh.live("new", "shop")) == ([], {A, RULE})
    assert [w for w in ("zanzibar", "timbuktu") if w in repr(mesh.record("new", "shop"))] == []
