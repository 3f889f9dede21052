"""Regrade on stored lessons. What an odd verdict may do is in the unit tests."""

import asyncio
import random
from concurrent.futures import Future
from itertools import product

import pytest

from seasoned.domain.errors import Conflict
from seasoned.review.regrade import Regrade
from tests.support.model import Http
from tests.unit.domain.desk import A, B, C

GOODS = "kettle lamp sofa drill tent piano helmet carpet mirror blender scooter printer guitar \
ladder pillow camera wallet toaster canoe easel router saddle cradle hammock telescope"
FAULTS = "scratched soaked dented faded noisy mouldy cracked burnt sticky rusty"


def deciding(decide):
    """`decide` takes a lesson and all those shown with it, and gives the action or a survivor."""

    def verdict(call):
        shown, decisions = call.lessons, []
        for number, lesson in enumerate(shown, 1):
            answer = decide(lesson, shown)
            into = shown.index(answer) + 1 if answer in shown else None
            action = "merge" if into else answer
            reason = f"Chose to {action}, says ann@example.com"
            decisions.append({"lesson": number, "action": action, "into": into, "reason": reason})
        return {"decisions": decisions}

    return verdict


@pytest.fixture
def three(mesh, script):
    mesh.send(*(script.remember(one, kind=kind) for one, kind in ((A, "a"), (B, "b"), (C, "c"))))
    script.regrade = deciding(lambda lesson, _: {A: "keep", B: A, C: "retire"}[lesson])


def test_regrade_merges_and_retires_and_reports_each_action_with_its_masked_reason(mesh, three):
    report = mesh.regrade()
    assert [(one.lesson, one.action, one.reason) for one in report.actions] == [
        (lesson, action, f"Chose to {action}, says [email]")
        for lesson, action in ((A, "keep"), (B, "merge"), (C, "retire"))
    ]
    learned = [(text, one.review, one.seen, one.kinds) for text, one in mesh.learned().items()]
    assert learned == [(A, "unconfirmed", 2, ["a", "b"]), (C, "retired", 1, ["c"])]
    assert mesh.recalled(kind="b") == mesh.live() == {A}
    assert [call.model for call in mesh.model.calls] == ["manager"]


def test_a_dry_run_gives_the_same_report_and_writes_only_its_cost(mesh, three):
    before = mesh.record()
    dry = mesh.regrade(dry_run=True)
    assert mesh.record() == before
    assert mesh.sql("SELECT agent, model, calls FROM spend") == [("clerk", "manager", 1)]
    assert (dry.kept, dry.merged, dry.retired) == (1, 1, 1)
    assert dry.actions == mesh.regrade().actions


def test_a_prompt_holds_one_tenant_agent_and_source_and_no_reviewed_lesson(mesh, script, three):
    confirmed, retired, _ = mesh.episodes()
    mesh.review(confirmed, "confirm")
    mesh.review(retired, "retire")
    mesh.send(script.remember("Tenant's.", tenant="other"), script.reply("No.", "hold", "Late."))
    script.regrade = deciding(lambda *_: "keep")
    mesh.regrade()
    prompts = sorted(call.lessons for call in mesh.model.calls[1:])
    assert prompts == [[C], ["Late."], ["No. — Late."], ["Tenant's."]]


@pytest.mark.parametrize("answer", ["Sorry, no.", Http(401)], ids=["prose", "no access"])
def test_lessons_that_get_no_verdict_are_kept_and_the_report_says_so(mesh, script, three, answer):
    script.regrade = lambda _: answer
    report = mesh.regrade()
    assert (report.kept, report.unanswered, mesh.recalled()) == (3, 3, {A, B, C})


def test_lessons_that_a_verdict_leaves_out_count_as_unanswered(mesh, script, three):
    decisions = [{"lesson": n, "action": "keep", "into": None, "reason": "Sound."} for n in (2, 9)]
    script.regrade = lambda _: {"decisions": decisions}
    report = mesh.regrade()
    assert (report.kept, report.unanswered) == (3, 2)


def test_a_lesson_that_changes_while_the_model_thinks_is_kept(mesh, script, three):
    asked, changed, verdict = Future(), Future(), script.regrade

    async def slowly(call):
        asked.set_result(None)
        await asyncio.wrap_future(changed)
        return verdict(call)

    async def race():
        run = asyncio.create_task(
            Regrade(mesh.context, mesh.judges, mesh.embedding, dry_run=False).run()
        )
        await asyncio.wrap_future(asked)
        for _ in range(2):
            await mesh.take(script.remember(C, kind="c"))
        changed.set_result(None)
        return await run

    script.regrade = slowly
    assert [one.action for one in mesh.run(race()).actions] == ["keep", "merge", "keep"]
    assert mesh.live() == {A, C}


def test_500_lessons_go_in_small_batches_in_which_those_alike_meet(mesh, script):
    twins = {
        f"When a {good} arrives {fault}, send a new one.": f"Replace any {fault} {good}."
        for good, fault in product(GOODS.split(), FAULTS.split())
    }
    lessons = random.Random(1).sample([*twins, *twins.values()], 500)
    kinds = ("".join(letters) for letters in product("abcdefgh", repeat=3))
    mesh.burst([script.remember(lesson, kind=next(kinds)) for lesson in lessons])
    script.regrade = deciding(lambda one, shown: twins[one] if twins.get(one) in shown else "keep")
    report = mesh.regrade()
    assert sorted(one for call in mesh.model.calls for one in call.lessons) == sorted(lessons)
    assert max(len(call.lessons) for call in mesh.model.calls) <= 40
    assert (report.merged, report.kept) == (250, 250)
    assert {one.seen for one in mesh.learned().values()} == {2}


def test_regrade_needs_the_managers_model(open_mesh):
    with pytest.raises(Conflict, match=r"manager\.model"):
        open_mesh({}).regrade()


def test_a_run_that_was_given_both_lessons_of_a_merge_counts_once(mesh, script, three):
    both = [mesh.learned()[text].id for text in (A, B)]
    run = mesh.send(script.work(recalled=both, follows=[A, B]))
    mesh.regrade()
    merged = mesh.learned()[A]
    assert (merged.given, merged.followed, merged.agreements) == ({"worked": 1}, {"worked": 1}, 3)
    mesh.send(script.feedback(run, comment=None))
    merged = mesh.learned()[A]
    assert (merged.given, merged.followed, merged.agreements) == ({"failed": 1}, {"failed": 1}, 2)
