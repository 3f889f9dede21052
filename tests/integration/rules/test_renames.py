"""Experience follows an agent that is renamed, or whose type changes."""

import pytest

from seasoned.admin import exports
from seasoned.domain.errors import Conflict
from tests.unit.domain.desk import A, B, C


def roster(**agents):
    return {"manager": {"model": "manager"}, "agents": agents}


RENAMED = roster(teller={"formerly": ["clerk"]})


def test_a_persons_seat_turned_into_an_llm_agent_recalls_their_decisions(mesh, script):
    mesh.send(script.reply(A))
    (decision,) = mesh.episodes("boss")
    mesh.adopt(roster(approver={"agent_type": "llm", "model": "new", "formerly": ["boss"]}))
    mesh.send(script.work(A, agent="approver"))
    recalled = {one.source: one for one in mesh.recall("approver", kind="refund")}
    assert (recalled["decision"].id, recalled["decision"].agent) == (decision.id, "approver")
    assert (recalled["decision"].seen, recalled["work"].seen) == (1, 1)
    assert mesh.model.calls[-1].model == "new"


def test_late_events_under_the_old_name_go_to_the_renamed_agent_in_every_tenant(mesh, script):
    mesh.send(script.work(A))
    mesh.adopt(roster(teller={"formerly": ["clerk"], "model": "tellers"}))
    mesh.send(script.work(A), script.work(B, tenant="new"), script.reply(B, "hold", C))
    assert mesh.lessons("teller") == [(A, "unconfirmed", 2), (C, "unconfirmed", 1)]
    assert mesh.recalled("teller", "new") == {B}
    assert {call.model for call in mesh.model.calls[1:]} == {"tellers"}
    assert mesh.sql("SELECT * FROM agents WHERE name = 'clerk'") == []


def test_if_both_names_have_experience_it_is_joined_and_every_id_still_answers(mesh, script):
    mesh.send(script.work(A, ticket="T"), script.work(C, responsibility="shipping"))
    mesh.review(mesh.episodes()[1], "retire")
    mesh.send(script.work(B, agent="teller", ticket="T"), script.work(B, agent="teller"))
    mesh.send(script.work(C, agent="teller", responsibility="shipping"))
    ids = {one.id: one.kind for name in ("clerk", "teller") for one in mesh.episodes(name)}
    assert mesh.recalled("teller") == {B, C}
    mesh.adopt(RENAMED)
    assert mesh.lessons("teller") == [(B, "unconfirmed", 2), (C, "retired", 2)]
    assert mesh.recalled("teller") == mesh.recalled("clerk") == {B, None}
    joined = mesh.experience("teller")
    assert {id: joined.kind(id).name for id in ids} == ids


def test_a_process_with_an_older_roster_agrees_on_who_is_who(open_mesh, script):
    older = open_mesh()
    older.send(script.work(A))
    newer = open_mesh(RENAMED)
    older.send(script.work(A), script.work(A, agent="teller"))
    assert open_mesh().lessons() == newer.lessons("teller") == [(A, "repeated", 3)]
    assert [call.model for call in older.model.calls] == ["own"] * 3


def test_a_former_name_stays_reserved_through_further_renames(mesh, script):
    mesh.send(script.work(A))
    mesh.adopt(RENAMED)
    mesh.adopt(roster(cashier={"formerly": ["teller"]}))
    mesh.adopt(RENAMED)
    mesh.send(script.work(A))
    assert [(one.agent, one.seen) for one in mesh.recall("clerk")] == [("cashier", 2)]
    with pytest.raises(Conflict, match=r"agents\.other\.formerly: 'clerk' is reserved"):
        mesh.adopt(roster(first={"formerly": ["free"]}, other={"formerly": ["clerk"]}))
    assert {name for (name,) in mesh.sql("SELECT former FROM former_names")} == {"clerk", "teller"}


def test_a_rename_onto_an_agent_that_imported_the_same_experience_counts_it_once(mesh, script):
    mesh.send(script.work(A), script.work(A))
    mesh.review(mesh.episodes()[0], "confirm")
    lines = mesh.run(exports.export(mesh.context, "default", "clerk"))
    record = exports.read_export(line.encode() for line in lines)
    mesh.send(script.work(A))
    mesh.run(exports.import_record(mesh.context, "default", "teller", record, "operator"))
    mesh.adopt(RENAMED)
    assert mesh.lessons("teller") == [(A, "confirmed", 3)]
    work = ["graded", "taught"]
    assert [one.what for one in mesh.record("teller")] == [*work, *work, "confirmed", *work]
