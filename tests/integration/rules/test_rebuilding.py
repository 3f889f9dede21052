"""A change to one agent's whole record holds up no other agent, and is finished by a rerun."""

import asyncio

import pytest

from seasoned.admin import exports, forgetting, redaction
from seasoned.domain.roster import Roster
from seasoned.replay import applying
from seasoned.store import experiences
from tests.unit.domain.desk import A, B, C


@pytest.mark.parametrize("order", ["forget", "redact", "import", "rename"])
def test_others_are_filed_while_an_agent_is_rebuilt(open_mesh, script, monkeypatch, order):
    mesh = open_mesh()
    mesh.send(script.remember("Mind the bluebird.", subject="ann"), script.remember(C, agent="old"))
    lines = mesh.run(exports.export(mesh.context, "default", "old"))
    offer, context = exports.read_export(line.encode() for line in lines), mesh.context
    renamed = Roster.model_validate({"agents": {"clerk": {"formerly": ["old"]}}})
    orders = {
        "forget": lambda: forgetting.forget(context.database, "default", "ann", "owner"),
        "redact": lambda: redaction.redact(context, "bluebird", "owner"),
        "import": lambda: exports.import_record(context, "default", "clerk", offer, "owner"),
        "rename": lambda: context.adopt(renamed),
    }
    mark_rebuilt, own = experiences.mark_rebuilt, []

    async def with_writes_in_between(connection, agent):
        await mark_rebuilt(connection, agent)
        own.append(asyncio.create_task(mesh.take(script.remember(B, kind="later"))))
        async with asyncio.timeout(30):
            await mesh.take(script.remember(A, tenant="shop"))
            await mesh.take(script.remember(A, agent="courier"))
        assert not own[0].done()

    async def carried_out():
        await orders[order]()
        await own[0]

    monkeypatch.setattr(experiences, "mark_rebuilt", with_writes_in_between)
    mesh.run(carried_out())
    assert mesh.live(tenant="shop") == mesh.live("courier") == {A}
    assert B in mesh.live()


@pytest.mark.parametrize(
    ("step", "calls"), [("_apply_to", 0), ("_apply_to", 1), ("_overturn_refusals", 0)]
)
def test_a_rerun_completes_an_interrupted_apply_and_ends_the_refusals(
    open_mesh, script, monkeypatch, step, calls
):
    mesh = open_mesh(on_kafka=True)
    no, why, yes = "No refunds on sale items.", "Sale items are final.", "Refund sale items."
    mesh.send(script.reply(no, "hold", why), allowed := script.reply(yes, asked_by=None))
    script.read(allowed, yes, same_as=f"{no} — {why}")
    planned, steps = mesh.plan(), [getattr(applying, step)] * calls
    with monkeypatch.context() as broken, pytest.raises(IndexError):  # noqa: PT012
        broken.setattr(applying, step, lambda *arguments: steps.pop()(*arguments))
        mesh.apply(planned)
    assert (mesh.live(), mesh.sql("SELECT FROM audit")) == ({why}, [])
    mesh.apply(planned)
    assert (mesh.live("boss"), mesh.live()) == ({yes}, set())
    assert [one.seen for name in ("boss", "clerk") for one in mesh.episodes(name)] == [2, 1]
    assert mesh.sql("SELECT FROM plan_items") == []
