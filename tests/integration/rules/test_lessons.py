"""Lessons add up: learning one rule never costs another."""

import json
import re
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from seasoned.admin import exports
from seasoned.domain import archiving
from seasoned.domain.recall import RecallQuery
from seasoned.recall.recaller import Recaller
from seasoned.review import tidy
from tests.unit.domain.desk import A, B, C

GOODS = re.findall(
    r"\w+",
    """glassware vouchers lamps chairs mirrors kettles carpets clocks books shoes coats gloves
    plates knives pillows curtains radios cameras candles baskets ladders hammers""",
)
RULES = [f"Weigh returned {good} before paying." for good in GOODS]
NO_JUDGE = {"agents": {"clerk": {}}}


def hours_ago(hours):
    return (datetime.now(UTC) - timedelta(hours=hours)).isoformat()


def recall(mesh, agent="clerk", **query):
    recaller = Recaller(mesh.context, mesh.embedding)
    return mesh.run(recaller.recall("default", agent, RecallQuery(**query)))


def recalled(mesh, agent="clerk", **query):
    return [one.text for one in recall(mesh, agent, **{"kind": "refund"} | query).lessons]


def review(mesh, words, action, agent="clerk"):
    return mesh.review(mesh.learned(agent)[words], action, agent)


def test_three_runs_teach_three_rules_and_the_nearest_comes_first(mesh, script):
    for rule, good in zip(RULES[:3], GOODS, strict=False):
        mesh.send(script.work(rule, input=f"I sent the {good} back"))
    assert mesh.lessons() == [(RULES[2], "unconfirmed", 3)]
    for rule, good in zip(RULES[:3], GOODS, strict=False):
        assert recalled(mesh, query=f"returning {good}")[0] == rule
    assert set(recalled(mesh)) == set(RULES[:3])


def test_six_runs_at_once_leave_six_rules_and_so_does_their_replay(open_mesh, script):
    mesh = open_mesh(on_kafka=True)
    mesh.burst([script.work(rule) for rule in RULES[:6]])
    ids = {text: one.id for text, one in mesh.learned().items()}
    assert mesh.live() == set(RULES[:6])
    mesh.replay()
    assert {text: one.id for text, one in mesh.learned().items() if one.live} == ids
    assert mesh.episodes()[0].seen == 6


def test_a_remember_adds_to_what_judged_runs_taught(mesh, script):
    mesh.burst([script.work(A) for _ in range(21)])
    mesh.send(script.remember(C))
    assert recalled(mesh) == [A, C]
    assert [(one.review, one.seen) for one in map(mesh.learned().get, (A, C))] == [
        ("repeated", 21),
        ("unconfirmed", 1),
    ]


def test_agreement_in_another_script_leaves_the_words(mesh, script):
    mesh.send(script.work(A), script.work("開封済みの箱は返金する。", same_as=A))
    assert [(text, one.seen) for text, one in mesh.learned().items()] == [(A, 2)]


def test_a_replaced_lesson_leaves_recall_and_only_newer_work_teaches_it_again(mesh, script):
    mesh.send(*(script.work(A, time=hours_ago(9)) for _ in range(3)), script.work(C))
    mesh.send(*(script.work(B, replaces=[A], time=hours_ago(5)) for _ in range(2)))
    old, new = mesh.learned()[A], mesh.learned()[B]
    assert (old.replaced_by, set(recalled(mesh))) == (new.id, {B, C})
    mesh.send(script.work(A, time=hours_ago(7)))
    assert mesh.live() == {B, C}
    mesh.send(script.work(A, replaces=[B]))
    again = mesh.learned()[A]
    assert (again.id, again.review, mesh.live()) == (old.id, "unconfirmed", {A, C})


def test_a_confirmed_lesson_is_contradicted_and_never_replaced(mesh, script):
    mesh.send(script.work(A))
    review(mesh, A, "confirm")
    mesh.send(script.work(B, "failed", blames=[A], replaces=[A]))
    kept = mesh.learned()[A]
    assert (kept.replaced_by, kept.contradictions, kept.contradicted) == (None, 1, True)
    assert (recalled(mesh), mesh.learned()[B].held) == ([A], "challenger")
    assert review(mesh, A, "confirm").revision > kept.revision


@pytest.mark.parametrize("late", [False, True])
def test_with_no_judge_a_changed_amount_or_a_named_lesson_is_replaced(open_mesh, script, late):
    mesh = open_mesh(NO_JUDGE)
    told = [
        script.remember("Over 500 needs a manager.", time=hours_ago(2)),
        script.remember("Over 300 needs a manager.", time=hours_ago(1)),
    ]
    mesh.send(*(told[::-1] if late else told), script.remember(C))
    assert mesh.live() == {"Over 300 needs a manager.", C}
    mesh.send(script.remember("Ask for a video.", replaces=mesh.learned()[C].id))
    assert mesh.live() == {"Over 300 needs a manager.", "Ask for a video."}


def test_nothing_done_to_one_lesson_changes_another(mesh, script):
    mesh.send(*(script.work(rule) for rule in RULES[:4]))
    untouched = mesh.learned()[RULES[0]]
    review(mesh, RULES[1], "confirm")
    review(mesh, RULES[3], "retire")
    mesh.send(script.work(None, "failed", blames=[RULES[2]]), script.work(RULES[3]))
    assert mesh.learned()[RULES[0]] == untouched
    assert recalled(mesh) == [RULES[1], RULES[0]]
    assert sum(one.seen for one in mesh.episodes()) == 6
    assert all(one.seen for one in mesh.episodes())


def test_the_judge_is_shown_twelve_with_the_newest_first_then_the_given_and_the_alike(mesh, script):
    mesh.send(*(script.remember(rule) for rule in RULES))
    review(mesh, RULES[5], "retire")
    given = mesh.learned()[RULES[1]].id
    mesh.send(script.work(None, recalled=[given], input="The mirrors were returned"))
    shown = mesh.model.calls[-1].lessons
    assert (len(shown), shown[:3]) == (12, [RULES[-1], RULES[1], RULES[4]])
    assert RULES[5] in shown


def test_the_lesson_of_a_confirmed_episode_is_still_number_one(mesh, script):
    mesh.send(script.work(A), script.work(C))
    mesh.review(mesh.episodes()[0], "confirm")
    mesh.send(script.work(None))
    assert mesh.model.calls[-1].lessons == [C, A]


def test_a_run_cannot_blame_what_it_could_not_have_known(mesh, script):
    mesh.send(script.work(A, time=hours_ago(5)), script.work(C, time=hours_ago(3)))
    mesh.send(script.work(None, "failed", blames=[C], time=hours_ago(4)))
    mesh.send(script.work(None, "failed", blames=[C], recalled=[mesh.learned()[A].id]))
    assert mesh.live() == {A, C}
    assert (mesh.learned()[A].given, mesh.learned()[C].given) == ({"failed": 1}, {})


def test_an_episodes_id_stands_for_the_lesson_that_it_showed_then(mesh, script):
    mesh.send(script.work(A, time=hours_ago(5)), script.work(C, time=hours_ago(3)))
    given = [mesh.episodes()[0].id]
    mesh.send(script.work(None, "failed", blames=[A, C], recalled=given, time=hours_ago(4)))
    assert mesh.live() == {C}


def test_a_lesson_of_nothing_but_labels_is_no_lesson(mesh, script):
    mesh.send(script.work("ann@example.com"), script.remember("+44 20 7946 0958."))
    assert (mesh.learned(), mesh.lessons()) == ({}, [(None, "unconfirmed", 2)])


def test_a_newer_decision_starts_again_and_ends_the_refusals_of_the_older(mesh, script):
    no, why = "No refunds on sale items.", "Sale items are final."
    for asker in ("clerk", "clerk", "teller"):
        mesh.send(script.reply(no, "hold", why, asked_by=asker))
    mesh.send(script.reply("No cash.", "hold", "We hold no cash."))
    assert mesh.lessons("boss")[0][1] == "repeated"
    mesh.send(script.reply("Sale items may be refunded.", same_as=f"{no} — {why}"))
    assert mesh.lessons("boss")[0][:2] == ("Sale items may be refunded.", "unconfirmed")
    assert (recalled(mesh), recalled(mesh, "teller")) == (["We hold no cash."], [])
    assert mesh.recalled() == {"We hold no cash."}


def test_a_replay_that_finds_the_newer_decision_ends_the_refusal_too(open_mesh, script):
    mesh = open_mesh(on_kafka=True)
    no, why, yes = "No refunds on sale items.", "Sale items are final.", "Refund sale items."
    mesh.send(script.reply(no, "hold", why), allowed := script.reply(yes, asked_by=None))
    assert mesh.live() == {why}
    script.read(allowed, yes, same_as=f"{no} — {why}")
    mesh.replay()
    assert (mesh.live("boss"), mesh.live()) == ({yes}, set())


def test_a_lower_limit_does_not_inherit_the_agreements(mesh, script):
    mesh.send(*(script.reply("Yes, up to 500.") for _ in range(3)))
    mesh.send(script.reply("Yes, only up to 50.", same_as="Yes, up to 500."))
    assert [one[:2] for one in mesh.lessons("boss")] == [("Yes, only up to 50.", "unconfirmed")]


@pytest.mark.parametrize(("of_an_agent", "kinds"), [(9, "aaaa"), (3, "abab")])
def test_past_a_cap_the_lowest_and_oldest_is_archived(
    mesh, script, monkeypatch, of_an_agent, kinds
):
    monkeypatch.setattr(archiving, "MAX_LESSONS_A_KIND", 3)
    monkeypatch.setattr(archiving, "MAX_LESSONS", of_an_agent)
    first, *rest = (
        script.remember(rule, kind=kind) for rule, kind in zip(RULES, kinds, strict=False)
    )
    mesh.send(first)
    review(mesh, RULES[0], "confirm")
    mesh.send(*rest)
    assert mesh.live() == {RULES[0], *RULES[2:4]}
    mesh.send(script.remember(RULES[1], kind=kinds[1]))
    assert mesh.live() == {*RULES[:2], RULES[3]}


def test_an_archived_episode_takes_its_lessons_and_brings_them_back(mesh, script, monkeypatch):
    monkeypatch.setattr(archiving, "MAX_KINDS", 1)
    mesh.send(script.remember(A), script.remember(C), script.remember(RULES[0], kind="other"))
    assert mesh.live() == {RULES[0]}
    mesh.send(script.work(None))
    assert mesh.live() == {A, C}


@pytest.mark.parametrize("tidies", [True, False])
def test_twenty_new_lessons_are_tidied_in_one_call(open_mesh, script, tidies):
    mesh = open_mesh({"agents": {"clerk": {"model": "own", "tidy": tidies}}})

    def verdict(call):
        number = {text: place for place, text in enumerate(call.lessons, 1)}
        orders = [(1, "merge", 2), (3, "replace", 4), (5, "retire", 5)]
        decisions = [
            {"lesson": number[RULES[a]], "action": act, "into": number[RULES[b]], "reason": "So."}
            for a, act, b in orders
        ]
        return {"decisions": decisions}

    script.regrade = verdict
    mesh.send(*(script.work(rule) for rule in RULES[:19]))
    review(mesh, RULES[0], "confirm")
    mesh.run(tidy.tidy_due(mesh.context, mesh.judges))
    assert mesh.model.count == 19
    mesh.send(script.work(RULES[19]))
    for _ in range(2):
        mesh.run(tidy.tidy_due(mesh.context, mesh.judges))

    assert mesh.sql("SELECT sum(calls) FROM spend") == [(20 + tidies,)]
    assert set(RULES[:20]) - mesh.live() == ({RULES[1], RULES[3]} if tidies else set())
    assert RULES[0] not in mesh.model.calls[-1].lessons or not tidies


def test_a_retired_lesson_stays_retired_when_a_replay_rewords_it(open_mesh, script):
    mesh = open_mesh(on_kafka=True)
    taught = mesh.send(script.work(C), script.work(A))
    mesh.send(script.work(None, "failed", blames=[A]))
    script.judge(taught, "Opened boxes get a refund.")
    mesh.replay()
    assert mesh.live() == {C}


def test_an_export_carries_every_lesson_with_its_standing(mesh, script):
    mesh.send(*(script.work(rule) for rule in RULES[:4]), script.work(A, replaces=[RULES[1]]))
    review(mesh, RULES[0], "confirm")
    mesh.send(script.work(None, responsibility=None, recalled=[mesh.learned()[A].id]))
    lines = [line.encode() for line in mesh.run(exports.export(mesh.context, "default", "clerk"))]
    listed = {one["text"] for line in lines for one in json.loads(line)["lessons"]}
    assert listed == {*RULES[:4], A}
    for _ in range(2):
        mesh.run(
            exports.import_record(mesh.context, "other", "copy", exports.read_export(lines), "")
        )
    assert mesh.learned("copy", "other") == mesh.learned()


def test_500_junk_kinds_push_out_no_confirmed_lesson(mesh, script):
    mesh.send(script.work(A), script.work(B, responsibility="claims"))
    review(mesh, A, "confirm")
    mesh.teach(C, kind="taught only")
    kinds = map("".join, product("abcdefgh", repeat=3))
    mesh.burst([script.remember("Junk.", kind=kind, proposed=True) for kind in kinds])
    assert mesh.live() == {A, C, "Junk."}
    assert sum(not one.archived for one in mesh.episodes()) == archiving.MAX_KINDS


def test_a_held_out_run_retires_nothing(mesh, script):
    mesh.send(script.work(A), script.work(None, "failed", blames=[A], recalled=[]))
    assert mesh.live() == {A}
