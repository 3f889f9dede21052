"""Lists and counts of events come from a table of counts, which must agree with the events."""

from itertools import product

from seasoned.admin import redaction
from seasoned.store import event_log
from seasoned.store.event_log import Filter


def test_every_filter_lists_and_counts_what_the_events_themselves_give(mesh, script):
    for tenant, agent in product(("north", "south", "erased"), ("clerk", "packer")):
        whose = {"tenant": tenant, "agent": agent}
        mesh.send(script.remember("Be brief.", **whose), script.work("Be kind.", **whose))
        mesh.send(mended := script.work(responsibility=None, **whose))
        mesh.send(script.work(origin="notice", **whose), script.feedback(script.work(**whose)))
    mesh.send(mended | {"responsibility": "refund"}, b"no JSON")
    mesh.run(redaction.erase(mesh.context, "erased", "owner"))
    mesh.adopt({"agents": {"clerk": {"formerly": ["packer"]}}})
    mesh.send(script.remember("Be exact.", tenant="north", agent="scribe"))

    columns = "key", "tenant", "agent", "state", "type", "reason"
    rows = mesh.sql(
        "SELECT key, e.tenant, a.name, state, type, reason FROM events e"
        " LEFT JOIN agents a ON a.id = agent_id ORDER BY at DESC, key"
    )
    events = [dict(zip(columns, row, strict=True)) for row in rows]
    assert len({one["state"] for one in events}) == 4
    for values in product(
        (None, "north", "erased"),
        (None, "clerk"),
        (None, "filed", "skipped", "failed"),
        (None, "run-result"),
        (None, "no_kind"),
    ):
        wanted = {name: value for name, value in zip(columns[1:], values, strict=True) if value}
        fitting = [one["key"] for one in events if wanted.items() <= one.items()]
        page = mesh.run(event_log.page(mesh.pool, Filter(**wanted), 3, 1))
        assert [one["key"] for one in page] == fitting[1:4], wanted
        assert mesh.run(event_log.summary(mesh.pool, Filter(**wanted))).total() == len(fitting)
    assert "erased" not in {tenant for (tenant,) in mesh.sql("SELECT tenant FROM event_counts")}
