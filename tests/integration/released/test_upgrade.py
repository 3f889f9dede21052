"""What the releases stored opens whole. The `write_format_…` scripts show what the data holds."""

import json
from types import SimpleNamespace

import pytest

from seasoned.admin import exports, forgetting, pauses
from seasoned.domain.errors import SeasonedError
from seasoned.domain.record import WorkGraded
from seasoned.store import jobs, tokens
from tests.integration.released.dumps import FOLDER
from tests.support.mesh import Script
from tests.support.model import LESSON

KEEP_EPISODES = "CREATE TABLE public.episodes_then AS SELECT * FROM public.episodes;"
KEEP_LESSONS = "CREATE TABLE public.lessons_then AS SELECT * FROM public.lessons;"
SAME = "text", "review", "seen", "given", "contradictions", "archived", "replaced_by", "merged_into"
DESK_TOKEN = "sea_75461b5c9024_e634d2cf19d3f457726bfe8e0b89656422a0dadd0d0b5d1c"
POSTCODE = "Check the postcode before booking a courier."


def states_then(mesh, table):
    query = f"SELECT a.name, a.tenant, state FROM {table} JOIN agents a ON a.id = agent_id"
    return [(mesh.experience(*agent), json.loads(state)) for *agent, state in mesh.sql(query)]


def lines(format):
    return (FOLDER / f"format_{format}.jsonl").read_bytes().splitlines()


def import_into(mesh, tenant, export):
    offer = exports.read_export(export)
    return mesh.run(exports.import_record(mesh.context, tenant, "clerk", offer, "admin"))


def standings(mesh, tenant="default"):
    lessons = mesh.experience(tenant=tenant).lessons.values()
    return {one.id: [getattr(one, name) for name in SAME] for one in lessons if not one.empty}


def forget(mesh, subject, tenant="default"):
    return mesh.run(forgetting.forget(mesh.context.database, tenant, subject, "admin"))


def test_each_lesson_and_episode_of_format_2_stands_as_it_stood(upgrade):
    mesh = upgrade(2, KEEP_EPISODES + KEEP_LESSONS)
    lessons = [one for one in states_then(mesh, "lessons_then") if one[1]["text"]]
    assert len(lessons) == 16
    for experience, then in lessons:
        lesson = experience.lessons[then["id"]]
        assert {name: getattr(lesson, name) for name in SAME} == {name: then[name] for name in SAME}
        assert (lesson.contradicted, lesson.held) == (then["disputed"], None)
    for experience, then in states_then(mesh, "episodes_then"):
        kind = experience.kind(then["id"])
        assert (kind.source, kind.name) == (then["source"], then["kinds"][0])
        if then["reviewed"] and kind.id != then["id"]:
            assert kind.aliases[then["id"]] == then["lesson_id"]
        elif then["review"] not in ("confirmed", "retired"):
            assert kind.id == then["id"]

    work = {one.kind: one.seen for one in mesh.episodes() if one.source == "work"}
    assert work == {"shipping": 1, "delivery": 1, "refund": 4, "damage": 2, "complaint": 3} | {
        "discount": 2,
        "returns": 2,
        "cancellation": 2,
        "voucher": 1,
    }
    learned = mesh.learned()
    assert learned[POSTCODE].kinds == ["shipping", "delivery"]
    taught_by = (POSTCODE, "Gift cards never expire.", "Audit week.")
    assert [learned[text].basis for text in taught_by] == ["observed", "agent", "staff"]
    assert mesh.sql("SELECT FROM kinds WHERE tidied <> judged") == []
    assert mesh.sql("SELECT FROM pg_tables WHERE tablename LIKE 'old%'") == []


def test_each_episode_of_format_1_has_its_lesson_and_overwritten_ones_are_archived(upgrade):
    mesh = upgrade(1, KEEP_EPISODES)
    episodes = [one for one in states_then(mesh, "episodes_then") if not one[1]["merged_into"]]
    assert len(episodes) == 26
    for experience, then in episodes:
        kind = experience.kind(then["id"])
        of_kind = [one for one in experience.lessons.values() if one.episode == kind.id]
        shown = [one for one in of_kind if one.text == then["lesson"] and not one.archived]
        assert [(one.review, one.contradictions, one.contradicted) for one in shown] == (
            [(then["review"], then["contradictions"], then["disputed"])] if then["lesson"] else []
        )
    assert sum(sum(then["outcomes"].values()) for _, then in episodes) == sum(
        runs for (runs,) in mesh.sql("SELECT runs FROM kinds")
    )
    assert {text for text, one in mesh.learned().items() if one.archived} == {
        "Offer another size first.",
        "Check the stock before promising anything.",
    }
    assert mesh.learned()["Send the return label with the answer."].seen == 1
    assert mesh.run(tokens.verify(mesh.pool, DESK_TOKEN)).name == "desk"
    assert mesh.agent("invoicing").name == "billing"


@pytest.mark.parametrize("format", [1, 2])
def test_an_old_export_gives_the_same_lessons_and_adds_nothing_twice(upgrade, format):
    mesh = upgrade(format)
    before = standings(mesh)
    assert import_into(mesh, "default", lines(format)) == (0, 0)
    assert import_into(mesh, "elsewhere", lines(format)) > (0, 0)
    assert import_into(mesh, "elsewhere", lines(format)) == (0, 0)
    assert standings(mesh) == standings(mesh, "elsewhere") == before


@pytest.mark.parametrize("format", [1, 2])
def test_what_was_waiting_is_filed_and_a_redaction_holds(upgrade, format):
    mesh = upgrade(format)
    mesh.run(pauses.resume(mesh.context.database, "acme", None, "admin"))
    mesh.drain()
    assert mesh.sql("SELECT FROM events WHERE type = 'feedback' AND state <> 'filed'") == []
    assert mesh.lessons("night_clerk") == [(LESSON, "unconfirmed", 1)]
    assert {one.given for one in mesh.record("night_clerk") if one.what == "graded"} == {None}

    (before,) = mesh.episodes("editor")
    ((plan,),) = mesh.sql("SELECT id FROM plans WHERE state = 'ready'")
    assert mesh.apply(SimpleNamespace(plan=plan)).events == 2
    (after,) = mesh.episodes("editor")
    assert (after.id, after.seen, after.outcomes["corrected"]) == (before.id, 2, 2)
    assert mesh.live("editor") == {"Start with the conclusion."}

    mesh.send(Script().remember("Offer the quillfeather scheme.", agent="newcomer"))
    assert mesh.live("newcomer") == {"Offer the [redacted] scheme."}


def test_the_forgotten_stay_so_and_a_new_order_reaches_old_events(upgrade):
    note = 'UPDATE public.record SET entry = entry || \'{"note": "marmoset"}\''
    mesh = upgrade(2, f"{note} WHERE what = 'retired' AND event IS NOT NULL")
    assert "marmoset" not in mesh.stored_text()
    work = [one for one in mesh.record() if isinstance(one, WorkGraded)]
    assert [one.kind for one in work if one.forgotten] == ["cancellation"]
    assert sum(bool(one.ticket) for one in work) >= 4
    assert all(one.by.topic.endswith(one.type) for one in work)

    assert forget(mesh, "kim").deferred == 2
    import_into(mesh, "elsewhere", lines(2))
    for tenant in ("default", "elsewhere"):
        assert forget(mesh, "sam", tenant).lessons == 1
        assert len(mesh.live(tenant=tenant)) == 8
    assert "order number" not in mesh.stored_text()


def test_a_kept_regrade_report_is_stale(upgrade):
    action = {"tenant": "default", "agent": "clerk", "lesson_id": "gone", "action": "retire"}
    report = json.dumps({"dry_run": True, "actions": [action]})
    mesh = upgrade(
        2, f"INSERT INTO public.jobs (id, state, report) VALUES ('a', 'done', '{report}')"
    )
    assert mesh.run(jobs.find(mesh.pool, "a"))["stale"]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (b'"piece":"', b'"piece":"x', "line 1: its history holds an id that no export would"),
        (b'"outcome":"worked","lesson"', b'"outcome":"ok","lesson"', "line 1: history.0.entry"),
        (b'"what":"filed"', b'"what":"retired","role":"person"', "names an episode that the file"),
    ],
)
def test_a_damaged_old_export_is_refused(old, new, problem):
    first, *rest = lines(2)
    with pytest.raises(SeasonedError, match=problem):
        exports.read_export([first.replace(old, new, 1), *rest])


def test_an_export_from_before_a_lesson_was_overwritten_adds_nothing(upgrade):
    mesh = upgrade(1)
    (line,) = (one for one in map(json.loads, lines(1)) if one["kind"] == "exchange")
    earlier = line | {"history": line["history"][:2]}
    assert import_into(mesh, "default", [json.dumps(earlier).encode()]) == (0, 0)


def test_a_lesson_whose_replacement_was_retired_comes_back_only_by_a_review(upgrade):
    mesh = upgrade(2)
    mesh.undo(since="2999-01-01T00:00:00Z")
    month = mesh.learned()["Take returns for a month."]
    assert not month.live
    mesh.review(month, "confirm")
    assert month.text in mesh.live()


def test_an_event_that_was_filed_before_the_upgrade_counts_once_when_it_comes_again(upgrade):
    mesh = upgrade(1)
    before = mesh.episodes()
    mesh.send(Script().work(responsibility="exchange", id="event-0"))
    assert mesh.episodes() == before
