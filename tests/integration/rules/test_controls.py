"""Pause, resume, redact and erase, as an operator runs them."""

import asyncio
import json
from concurrent.futures import Future

import pytest

from seasoned.admin import redaction
from tests.integration.rules.conftest import ROSTER
from tests.support.model import verdict
from tests.unit.domain.desk import A, B, C

KEEPS_NAMES = ROSTER | {"masking": {"names": False}}
NAME = "Wilhelmina Okafor"
NAMED = f"Ask {NAME} first."
REDACTED = "Ask [redacted] first."


@pytest.fixture
def mesh(open_mesh):
    """Names in prose stay, so that there is something left to redact."""
    return open_mesh(KEEPS_NAMES)


def audited(command):
    return [
        (one["action"], one["by"]) for one in json.loads(command("audit", "--json").out)["audit"]
    ]


def test_a_paused_agents_events_wait_masked_and_drain_once_it_is_resumed(mesh, script, command):
    mesh.send(script.work(A))
    assert "clerk" in command("pause", "--agent", "clerk").out
    held = [script.work(A, input="From ann@example.com"), script.remember(A)]
    mesh.send(*held, script.work(B, agent="other"), script.work(B, tenant="other"))
    assert [mesh.state(one) for one in held] == [("deferred", "paused")] * 2
    assert (mesh.model.count, mesh.recalled()) == (3, {A})
    assert "ann@example.com" not in mesh.stored_text()

    assert "Nothing is paused" in command("resume", "--agent", "clerk").out
    mesh.drain()
    assert mesh.lessons() == [(A, "repeated", 3)]
    assert audited(command) == [("resume", "operator"), ("pause", "operator")]


def test_a_masking_rule_that_is_added_while_an_event_waits_applies_to_it(mesh, script, command):
    command("pause", "--tenant", "default")
    mesh.send(script.work(A, input="About project bluebird"))
    pattern = {"pattern": "bluebird", "label": "project"}
    mesh.adopt(ROSTER | {"masking": {"patterns": [pattern]}})
    command("resume", "--tenant", "default")
    mesh.drain()
    assert "About project [project 1]" in mesh.model.calls[-1].event
    assert "bluebird" not in mesh.stored_text()


def test_a_tenants_pause_holds_all_its_agents_until_the_tenant_is_resumed(mesh, script, command):
    assert "no event has named tenant 'shop'" in command("pause", "--tenant", "shop").err
    assert "no pause of its own" in command("resume", "--tenant", "shop", "--agent", "clerk").err
    listed = json.loads(command("pause", "--list", "--json").out)
    assert listed == {"paused": [{"tenant": "shop", "agent": None}]}
    assert mesh.state(mesh.send(script.work(A, tenant="shop"))) == ("deferred", "paused")
    assert mesh.state(mesh.send(script.work(A))) == ("filed", None)
    command("resume", "--tenant", "shop")
    mesh.drain()
    assert mesh.recalled(tenant="shop") == {A}


def test_a_pause_follows_a_rename(mesh, script, command):
    command("pause", "--agent", "clerk")
    mesh.adopt({"agents": {"teller": {"formerly": ["clerk"]}}})
    assert mesh.state(mesh.send(script.remember(A, agent="teller"))) == ("deferred", "paused")
    command("resume", "--agent", "teller")
    mesh.drain()
    assert mesh.recalled("teller") == {A}


def test_redact_masks_a_text_everywhere_and_leaves_ids_counts_and_standing(mesh, script, command):
    everywhere = {
        "input": {"text": NAME.upper()},
        "steps": [f"call {NAME}", "call_wilhelmina_okafor"],
    }
    mesh.send(script.work(NAMED, responsibility=f"{NAME} refunds", **everywhere))
    mesh.send(script.work(NAMED, tenant="other"), script.reply(NAMED, "hold", NAMED))
    mesh.review(mesh.episodes()[0], "confirm", note=f"{NAME} agrees")
    command("pause", "--tenant", "waits")
    mesh.send(script.work(NAMED, tenant="waits", **everywhere))
    before = [(one.id, one.review, one.seen) for one in mesh.episodes()]
    assert mesh.recalled() == {NAMED}

    said = command("redact", "-", input=f"{NAME}\r\n").out
    assert "3 agents and in 1 deferred event" in said
    assert "okafor" not in (mesh.stored_text() + said).lower()
    assert [(one.id, one.review, one.seen) for one in mesh.episodes()] == before
    assert mesh.recalled() == {REDACTED}
    assert audited(command)[0] == ("redact", "operator")
    assert "No stored experience" in command("redact", NAME).out


def test_later_work_is_redacted_too_and_still_meets_its_retired_lesson(mesh, script, command):
    mesh.send(script.work(NAMED, responsibility=f"{NAME} refunds"))
    mesh.review(mesh.episodes()[0], "retire")
    command("redact", NAME)
    for kind in (f"{NAME} refunds", "wilhelmina_okafor_refunds", "Wilhelmina-Okafor-refunds"):
        mesh.send(script.work(NAMED, responsibility=kind, input=NAME))
    assert mesh.lessons() == [(REDACTED, "retired", 4)]
    prompts = "".join(call.text for call in mesh.model.calls[1:])
    assert "okafor" not in (mesh.stored_text() + prompts).lower()


def test_a_hyphenated_text_is_redacted_in_a_kind(mesh, script, command):
    mesh.send(script.remember(A, kind="Anne-Marie Okafor claims"))
    command("redact", "Anne-Marie Okafor")
    assert [one.kind for one in mesh.episodes()] == ["[redacted]_claims"]


def test_a_text_too_short_to_redact_safely_is_refused(command):
    assert "too short" in command("redact", "ab", status=1).err
    assert "empty" in command("audit").out


@pytest.mark.parametrize(
    ("order", "lessons"),
    [
        (lambda context: redaction.redact(context, NAME, "owner"), {REDACTED}),
        (lambda context: redaction.erase(context, "default", "owner"), set()),
    ],
    ids=["redact", "erase"],
)
def test_an_order_reaches_a_verdict_that_is_under_way(open_mesh, script, order, lessons):
    worker, owner = open_mesh(KEEPS_NAMES), open_mesh()
    asked, ordered = Future(), Future()

    async def slowly(_):
        asked.set_result(None)
        await asyncio.wrap_future(ordered)
        return verdict("worked", NAMED)

    async def race():
        learning = asyncio.create_task(worker.take(script.answer(script.work(input=NAME), slowly)))
        await asyncio.wrap_future(asked)
        await asyncio.to_thread(owner.run, order(owner.context))
        ordered.set_result(None)
        await learning

    worker.run(race())
    assert worker.recalled() == lessons
    assert "Okafor" not in worker.stored_text()


def test_erase_removes_one_tenant_and_what_it_published_never_comes_back(mesh, script, command):
    filed = mesh.send(script.work(A), script.work(B, tenant="gone", agent="courier"))
    command("pause", "--tenant", "gone")
    mesh.send(script.work(input=C, tenant="gone", agent="courier"))
    unread = mesh.run(mesh.deliver(script.work(B, tenant="gone", agent="courier")))
    assert mesh.recalled("courier", "gone") == {B}

    assert "1 agent, 1 episode, 2 events" in command("erase", "gone").out
    mesh.send(filed)
    mesh.run(mesh.pipeline.take(unread))
    assert [text for text in (B, C, "courier") if text in mesh.stored_text()] == []
    assert (mesh.recalled("courier", "gone"), mesh.recalled(), mesh.model.count) == (set(), {A}, 2)
    assert audited(command)[0] == ("erase", "operator")

    mesh.send(script.work(C, tenant="gone", agent="courier"))
    assert mesh.recalled("courier", "gone") == {C}


def test_erasing_a_tenant_that_holds_nothing_does_not_pass_for_success(mesh, script, command):
    mesh.send(script.remember(A, tenant="shop"))
    assert "had no agent and no event" in command("erase", "Shop").out
    assert mesh.recalled(tenant="shop") == {A}
