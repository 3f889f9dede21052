"""`forget`, `redact` for one tenant, and `remask`, as an operator runs them."""

import asyncio
import json
from concurrent.futures import Future

import pytest

from seasoned.admin import exports, forgetting, redaction
from seasoned.store import record
from tests.integration.rules.conftest import EMPTY
from tests.integration.service.mocks import Embeddings, serving
from tests.support import eventually
from tests.support.model import verdict
from tests.unit.domain.desk import A, B, C

ILLNESS = "needs the parcel early because of dialysis"
ONLY_THEIRS = "Ship early for a customer on dialysis."
ANN = {"subject": "Customer-7", "input": ILLNESS, "steps": ["note the dialysis"]}


@pytest.fixture
def mesh(open_mesh):
    return open_mesh(on_kafka=True)


@pytest.fixture
def forget(command):
    return lambda *more: json.loads(command("forget", " customer-7", "--json", *more).out)


def exported(mesh):
    return [line.encode() for line in mesh.run(exports.export(mesh.context, "default", "clerk"))]


def test_their_text_and_their_own_lessons_go_and_counts_stay(mesh, script, command, forget):
    shared = "Refund opened boxes, also on dialysis."
    mesh.send(script.work(shared, **ANN), script.work(A, same_as=shared, input="a torn box"))
    mesh.send(script.work(B, input="a late parcel"))
    mesh.send(script.work(ONLY_THEIRS, "failed", blames=[B], **ANN))
    mesh.review(mesh.episodes()[-1], "confirm", note="dialysis is urgent")
    mesh.send(script.reply(ONLY_THEIRS, "hold", ONLY_THEIRS, subject="customer-7"))
    mesh.send(script.work(ONLY_THEIRS, tenant="other", subject="customer-7"))
    counts = [(one.id, one.outcomes) for one in mesh.episodes()]
    before = mesh.stored_text()

    dry = forget("--dry-run")
    assert mesh.stored_text() == before
    assert forget() == dry | {"dry_run": False}
    assert (dry["agents"], dry["events"], dry["lessons"]) == (2, 3, 3)
    assert mesh.live() == {A}
    assert (mesh.learned()[A].seen, mesh.learned()[A].cases) == (2, ["a torn box"])
    assert [(one.id, one.outcomes) for one in mesh.episodes()] == counts
    assert mesh.live(tenant="other") == {ONLY_THEIRS}
    command("erase", "other")
    assert "dialysis" not in mesh.stored_text()
    assert "customer-7" not in mesh.stored_text().lower()
    assert json.loads(command("audit", "--json").out)["audit"][1]["action"] == "forget"


def test_a_tickets_other_events_and_the_feedback_on_it_are_theirs_too(mesh, script, forget):
    run = mesh.send(script.work(ONLY_THEIRS, ticket="7", input=ILLNESS))
    mesh.send(script.work(None, ticket="7", type="ticket-closed", **ANN))
    mesh.send(script.feedback(run, "Ask about dialysis."))
    assert forget()["events"] == 3
    assert mesh.replay().left == {"forgotten": 3}
    assert "dialysis" not in mesh.stored_text()


def test_it_holds_through_a_saved_plan_a_replay_and_an_older_export(mesh, script, forget):
    mesh.send(script.work(ONLY_THEIRS, **ANN), script.work(A))
    old, planned = exported(mesh), mesh.plan()
    assert forget()["planned"] == 1
    assert "dialysis" not in mesh.stored_text()
    mesh.apply(planned)
    calls = mesh.model.count
    assert mesh.replay().left == {"forgotten": 1}
    assert mesh.model.count == calls + 1
    mesh.run(exports.import_record(mesh.context, "default", "copy", exports.read_export(old), ""))
    assert mesh.live() == mesh.live("copy") == {A}
    assert "dialysis" not in mesh.stored_text() + str(exported(mesh))
    assert mesh.episodes()[0].seen == 2


def test_waiting_and_unread_events_are_dropped_and_later_ones_kept(mesh, script, command, forget):
    command("pause")
    waiting = mesh.send(script.work(ONLY_THEIRS, **ANN))
    about_it = mesh.send(script.feedback(waiting, "Ask about dialysis."))
    mesh.send(script.work(A))
    unread = script.work(ONLY_THEIRS, **ANN)
    delivery = mesh.run(mesh.deliver(unread))
    assert forget()["deferred"] == 2
    command("resume")
    mesh.run(mesh.pipeline.take(delivery))
    mesh.drain()
    assert {mesh.state(one) for one in (waiting, about_it, unread)} == {("skipped", "forgotten")}
    assert "dialysis" not in mesh.stored_text()
    mesh.send(script.work(C, subject="customer-7"))
    assert mesh.live() == {A, C}


def test_an_unknown_subject_is_said_to_be_so(mesh, command):
    assert "No stored event of tenant 'shop'" in command("forget", "x", "--tenant", "shop").out
    assert "blank" in command("forget", "-", input="\n", status=1).err


def test_redact_can_count_first_and_keep_to_one_tenant(mesh, script, command):
    named, redacted = "Offer the bluebird plan.", "Offer the [redacted] plan."
    mesh.send(script.work(named), script.work(named, tenant="shop"))
    before = mesh.stored_text()
    assert (
        "Would redact it in the experience of 2" in command("redact", "bluebird", "--dry-run").out
    )
    assert mesh.stored_text() == before
    command("redact", "bluebird", "--tenant", "shop")
    mesh.send(script.work(named), script.work(named, tenant="shop"))
    mesh.replay()
    assert (mesh.live(), mesh.live(tenant="shop")) == ({named}, {redacted})


def test_remask_takes_names_out_of_what_was_stored_with_them(open_mesh, script, command):
    lax = open_mesh({"manager": {"model": "manager"}, "masking": {"names": False}})
    said = "Hello, my name is Wilhelmina Okafor and my lamp broke"
    lax.send(*(script.work("Call Okafor back about a lamp.", input=said) for _ in range(3)))
    (lesson,) = lax.learned().values()
    before = lax.stored_text()
    assert "Would mask more of 6 history items" in command("remask", "--dry-run").out
    assert lax.stored_text() == before
    command("remask")
    assert "Okafor" not in lax.stored_text()
    masked = lax.learned()["Call [name] back about a lamp."]
    assert (masked.id, masked.review, masked.seen) == (lesson.id, "repeated", 3)
    assert "nothing more" in command("remask").out


def test_remask_drops_the_cases_of_an_agent_that_now_keeps_none(mesh, script, command):
    mesh.send(script.work(A, input=ILLNESS), script.work(A, agent="other", input="a torn box"))
    mesh.adopt({"agents": {"clerk": {"cases": "none"}}})
    command("remask")
    assert [mesh.learned(name)[A].cases for name in ("clerk", "other")] == [[], ["a torn box"]]


def imported(mesh, lines, tenant="default", agent="clerk"):
    offer = exports.read_export(lines)
    mesh.run(exports.import_record(mesh.context, tenant, agent, offer, "operator"))


def audited(mesh):
    return [action for (action,) in mesh.sql("SELECT action FROM audit")]


def finish_orders(mesh):
    """As a worker does, once each order is due."""

    async def finished():
        task = asyncio.create_task(forgetting.finish_orders(mesh.context.database))
        try:
            await eventually(lambda: mesh.pool.fetchval("SELECT count(due) = 0 FROM forgotten"))
        finally:
            task.cancel()

    mesh.sql("UPDATE forgotten SET due = now() WHERE due IS NOT NULL")
    mesh.run(finished())


@pytest.mark.parametrize(
    "naming", [{}, {"origin": "notice"}, {"output": ""}, {"responsibility": None}], ids=str
)
def test_all_on_their_ticket_goes_whatever_the_state_of_the_event_that_names_them(
    mesh, script, forget, naming
):
    theirs = {"ticket": "7", "input": ILLNESS, "steps": ["note the dialysis"]}
    run = script.work(ONLY_THEIRS, "failed", cause="It missed the dialysis.", **theirs)
    mesh.send(
        script.work(A, input="a torn box", steps=["look"], ticket="8"),
        run,
        script.work(ONLY_THEIRS, responsibility="shipping", more=["Mind dialysis."], **theirs),
        script.work(ONLY_THEIRS, agent="courier", tools=["book_dialysis"], **theirs),
        script.work("Believe in dialysis.", basis="claimed", **theirs),
        script.remember("Dialysis comes first.", agent="courier", **theirs),
        script.reply("No, dialysis or not.", "hold", "Dialysis is no reason.", ticket="7"),
        script.feedback(run, "Ask about dialysis.", cause="Dialysis was overlooked."),
        script.work(None, ticket="7", subject="customer-7", **naming),
    )
    names = "clerk", "courier", "boss"
    counts = [(one.id, one.outcomes) for name in names for one in mesh.episodes(name)]
    mesh.plan()
    forget()
    assert "dialysis" not in mesh.stored_text().lower()
    assert [mesh.live(name) for name in names] == [{A}, set(), set()]
    assert [(one.id, one.outcomes) for name in names for one in mesh.episodes(name)] == counts
    assert mesh.episodes()[0].steps == ["look"]
    mesh.replay()
    assert "dialysis" not in mesh.stored_text().lower()


def test_a_lesson_goes_with_the_last_of_its_teachers(mesh, script, command):
    second = "On dialysis, ship at once."
    mesh.send(script.work(ONLY_THEIRS, subject="ann"))
    mesh.send(script.work(second, same_as=ONLY_THEIRS, subject="bob"))
    command("forget", "ann")
    assert (mesh.live(), mesh.recalled()) == ({second}, {second})
    command("forget", "bob")
    assert (mesh.live(), mesh.recalled() - {None}) == (set(), set())
    assert "dialysis" not in mesh.stored_text()


def test_what_their_lesson_replaced_comes_back_without_the_note_that_quotes_it(
    mesh, script, forget
):
    mesh.send(script.work(A), script.work(ONLY_THEIRS, **ANN))
    script.regrade = lambda call: {
        "decisions": [
            {
                "lesson": call.lessons.index(A) + 1,
                "action": "replace",
                "into": call.lessons.index(ONLY_THEIRS) + 1,
                "reason": "The newer one covers dialysis.",
            }
        ]
    }
    mesh.regrade()
    assert mesh.live() == {ONLY_THEIRS}
    forget()
    assert mesh.live() == {A}
    assert "dialysis" not in mesh.stored_text()


@pytest.mark.parametrize(("tenant", "salt"), [("shop", None), ("default", b"x"), ("shop", b"x")])
def test_it_reaches_what_another_tenant_or_database_imported(open_mesh, script, tenant, salt):
    mesh = open_mesh()
    mesh.send(script.work(A), script.work(ONLY_THEIRS, ticket="7", **ANN))
    mesh.send(script.remember("Dialysis comes first.", ticket="7"))
    lines = exported(mesh)
    mesh.sql(EMPTY)
    mesh = open_mesh()
    database = mesh.context.database
    database.salt = salt or database.salt
    imported(mesh, lines, tenant)
    assert mesh.run(forgetting.forget(database, tenant, "customer-7", "owner")).events == 2
    imported(mesh, lines, tenant, "second")
    assert mesh.live(tenant=tenant) == mesh.live("second", tenant) == {A}
    assert "dialysis" not in mesh.stored_text().lower()


def test_feedback_that_is_judged_during_a_forget_brings_nothing_back(open_mesh, mesh, script):
    owner, asked, forgot = open_mesh(), Future(), Future()

    async def slowly(_):
        asked.set_result(None)
        await asyncio.wrap_future(forgot)
        return verdict("failed", "Ask about dialysis.", cause="It missed the dialysis.")

    async def race(feedback):
        learning = asyncio.create_task(mesh.take(feedback))
        await asyncio.wrap_future(asked)
        order = forgetting.forget(owner.context.database, "default", "customer-7", "owner")
        await asyncio.to_thread(owner.run, order)
        forgot.set_result(None)
        await learning

    run = mesh.send(script.work(ONLY_THEIRS, **ANN))
    mesh.run(race(script.answer(script.feedback(run), slowly)))
    assert "dialysis" not in mesh.stored_text()

    mesh.send(script.feedback(run, C))
    assert "dialysis" not in mesh.model.calls[-1].text + mesh.stored_text()
    assert [(one.outcome, one.seen) for one in mesh.episodes()] == [("failed", 1)]


@pytest.mark.parametrize("unread", [(0,), (1,), (0, 1), (1, 0)], ids=str)
def test_an_event_of_their_ticket_or_the_one_that_names_them_may_be_unread(
    mesh, script, forget, unread
):
    events = [script.work(ONLY_THEIRS, ticket="7", input=ILLNESS), script.work(ticket="7", **ANN)]
    deliveries = [mesh.run(mesh.deliver(one)) for one in events]
    for at in {0, 1} - set(unread):
        mesh.run(mesh.pipeline.take(deliveries[at]))
    forget()
    for at in unread:
        mesh.run(mesh.pipeline.take(deliveries[at]))
    finish_orders(mesh)
    assert (mesh.live(), audited(mesh)) == (set(), ["forget"])
    assert "dialysis" not in mesh.stored_text()


def test_a_plan_made_of_unread_events_brings_nothing_back(mesh, script, forget):
    mesh.run(mesh.deliver(script.work(ONLY_THEIRS, ticket="7", input=ILLNESS)))
    mesh.run(mesh.deliver(script.work(ticket="7", **ANN)))
    planned = mesh.plan()
    assert forget()["planned"] == 2
    mesh.apply(planned)
    assert "dialysis" not in mesh.stored_text()


def test_the_vectors_of_their_text_go(open_mesh, script, forget):
    with serving(Embeddings()) as embeddings:
        mesh = open_mesh(embedder="small", embedder_url=embeddings.url)
        mesh.send(script.work(A, input="a torn box"))
        mesh.run(mesh.embedding._round())
        others = set(mesh.sql("SELECT digest FROM vectors"))
        mesh.send(script.work(ONLY_THEIRS, **ANN), script.work(A, **ANN))
        mesh.run(mesh.embedding._round())
    assert set(mesh.sql("SELECT digest FROM vectors")) > others
    forget()
    assert set(mesh.sql("SELECT digest FROM vectors")) <= others


@pytest.mark.parametrize("action", ["forget", "redact"])
def test_an_order_that_is_killed_is_audited_only_once_the_text_is_gone(
    mesh, script, monkeypatch, action
):
    def order():
        if action == "redact":
            return redaction.redact(mesh.context, "dialysis", "owner")
        return forgetting.forget(mesh.context.database, "default", "customer-7", "owner")

    async def killed_at_the_second_agent(connection, agent_id, entries):
        if agent_id == last:
            raise ConnectionResetError
        await rewrite(connection, agent_id, entries)

    mesh.send(script.work(ONLY_THEIRS, **ANN), script.work(ONLY_THEIRS, agent="courier", **ANN))
    last, rewrite = mesh.agent("courier").id, record.rewrite
    with monkeypatch.context() as broken, pytest.raises(ConnectionResetError):  # noqa: PT012
        broken.setattr(record, "rewrite", killed_at_the_second_agent)
        mesh.run(order())
    assert (mesh.live("courier"), audited(mesh)) == ({ONLY_THEIRS}, [])
    finish_orders(mesh) if action == "forget" else mesh.run(order())
    assert audited(mesh) == [action]
    assert "dialysis" not in mesh.stored_text()


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("my dialysis on 2026-03-04 in ward nine", {}),
        ('the "dialysis" ward\nupstairs', {"json": True}),
        ("she has dialysis every week and cannot leave the house for long", {"padding": 260}),
    ],
    ids=["partly masked", "escaped", "cut"],
)
def test_redact_finds_a_text_in_the_form_in_which_it_was_stored(
    mesh, script, command, text, stored
):
    said = "so " * (stored.get("padding", 0) // 3) + text
    mesh.send(script.work(A, input={"text": said} if "json" in stored else said))
    assert "dialysis" in mesh.stored_text()
    assert "of 1 agent" in command("redact", "-", input=text).out
    mesh.replay()
    assert "dialysis" not in mesh.stored_text() + mesh.model.calls[-1].text
