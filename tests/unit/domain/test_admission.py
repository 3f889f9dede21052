"""Who learns, from which events, and which model judges."""

import pytest

from seasoned.domain.admission import Admitted, admit, named_kind
from seasoned.domain.events import Remember, Reply, Work
from seasoned.domain.roster import Roster
from seasoned.domain.words import normal_kind

OFF = {"memory": {"experience": False}}
BUSINESS = {"kind": "business", "reason": "The card had expired."}


def admitted(agent=None, manager="manager", **fields):
    roster = Roster(manager={"model": manager}, agents={} if agent is None else {"a": agent})
    event = Work(**{"id": "1", "agent": "a", "responsibility": "refund", "output": "ok"} | fields)
    return admit(event, roster, roster.agent(["a"]), None)


def admitted_reply(person, asker=None, **fields):
    agents = {"p": {"agent_type": "human", **person}, "a": asker or {}}
    roster = Roster(manager={"model": "manager"}, agents=agents)
    event = Reply(**{"id": "1", "agent": "p", "question": "May I?", "reply": "No."} | fields)
    return admit(event, roster, roster.agent(["p"]), None if asker is None else roster.agent(["a"]))


@pytest.mark.parametrize("type", ["llm", "human", "external", "programmatic"])
def test_every_type_of_agent_learns_unless_it_opts_out(type):
    assert admitted({"agent_type": type}) == Admitted("manager")
    assert admitted({"agent_type": type, **OFF}) == "opted_out"


@pytest.mark.parametrize(
    ("agent", "learns"),
    [
        ({"board": False}, False),
        ({"board": False, "memory": False, "super_agent": False}, False),
        ({"board": False, "memory": True}, True),
        ({"board": False, "memory": {"window": 10}}, True),
        ({"board": False, "super_agent": True}, True),
        ({"board": False, "super_agent": {"depth": 2}}, True),
        ({"board": False, "agent_type": "programmatic"}, True),
        ({"memory": False}, True),
        ({"super_agent": True, **OFF}, False),
    ],
)
def test_an_llm_agent_needs_a_board_a_memory_or_a_super_agent_to_learn(agent, learns):
    assert (admitted(agent) != "opted_out") == learns


def test_an_undeclared_agent_counts_as_external():
    assert Roster().agent(["stranger"]).agent_type == "external"
    assert admitted(None) == Admitted("manager")


@pytest.mark.parametrize(
    ("agent", "model"),
    [
        ({"model": "own"}, "own"),
        ({}, "manager"),
        ({"agent_type": "human", "model": "own", "intent_model": "intent"}, "manager"),
        ({"agent_type": "programmatic", "model": "own"}, "manager"),
        ({"model": "own", "judge_model": "judge"}, "judge"),
        ({"agent_type": "external", "judge_model": "judge"}, "judge"),
    ],
)
def test_an_llm_agents_own_model_judges_it_and_the_managers_judges_the_rest(agent, model):
    assert admitted(agent).model == model


def test_with_no_model_only_a_failure_with_a_business_reason_is_admitted():
    assert admitted(manager=None, failure=BUSINESS) == Admitted(None)
    for failure in (None, {"kind": "technical", "reason": "Timeout."}, {"kind": "business"}):
        assert admitted(manager=None, status="failed", failure=failure) == "no_model"


@pytest.mark.parametrize("origin", ["notice", "playground"])
def test_a_notice_or_a_playground_test_is_never_graded(origin):
    memory = Remember(id="1", agent="a", kind="refund", outcome="worked", origin=origin)
    assert admitted(origin=origin) == origin
    assert admitted_reply({"intent_model": "intent"}, origin=origin) == origin
    assert admit(memory, Roster(), Roster().agent(["a"]), None) == origin


@pytest.mark.parametrize("output", [None, "", " \n\u00a0", {}, [], "{}", "[ ]"])
def test_work_with_no_output_is_never_graded_unless_it_has_a_business_reason(output):
    assert admitted(output=output) == "no_output"
    assert admitted(output=output, failure={"reason": "Timeout."}) == "no_output"
    assert admitted(output=output, failure=BUSINESS) == Admitted("manager")


@pytest.mark.parametrize("output", [0, False, [None], {"refunded": False}])
def test_a_falsy_result_is_still_output(output):
    assert admitted(output=output) == Admitted("manager")


@pytest.mark.parametrize("reply", [None, "", " \r\n"])
def test_a_blank_reply_is_never_graded(reply):
    assert admitted_reply({"intent_model": "intent"}, reply=reply) == "blank_reply"


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"responsibility": "Refund", "labels": ["intent:other"]}, "Refund"),
        ({"labels": ["vip", "Intent:first", "intent:second"]}, "first"),
        ({"responsibility": " - ", "labels": ["intent:", "intent:a:b"]}, "a:b"),
        ({"title": "Refund", "labels": ["refund"]}, None),
    ],
)
def test_the_kind_is_the_responsibility_else_the_first_intent_label_never_the_title(fields, kind):
    assert named_kind(Work(id="1", agent="a", **fields)) == kind


def test_a_kind_ignores_case_and_the_difference_between_space_underscore_and_hyphen():
    written = ["Refund Request", "refund-request", " REFUND__request ", "refund - request"]
    assert set(map(normal_kind, written)) == {"refund_request"}
    assert normal_kind("refundrequest") != "refund_request"


def test_work_with_no_kind_is_judged_only_for_the_lessons_that_it_recalled():
    assert admitted(responsibility=None) == "no_kind"
    assert admitted(responsibility=None, recalled=["id"]) == Admitted("manager")
    assert admitted(manager=None, responsibility=None, recalled=["id"]) == "no_kind"


@pytest.mark.parametrize(
    ("person", "asker", "model"),
    [
        ({"intent_model": "intent", "judge_model": "x"}, {"judge_model": "y"}, "intent"),
        ({}, {"model": "asker"}, "asker"),
        ({}, {"model": "asker", "judge_model": "askers-judge"}, "askers-judge"),
        ({"judge_model": "persons-judge"}, {"judge_model": "y"}, "persons-judge"),
    ],
)
def test_a_reply_is_read_by_the_persons_model_else_by_the_askers(person, asker, model):
    assert admitted_reply(person, asker).model == model


@pytest.mark.parametrize("asker", [None, {}])
def test_the_managers_model_never_reads_a_reply(asker):
    assert admitted_reply({}, asker) == "no_model"


def test_each_sides_opt_out_applies_to_that_side_alone():
    asker = {"model": "m"}
    assert admitted_reply(OFF, asker) == Admitted("m", agent_learns=False, asker_learns=True)
    assert admitted_reply({}, asker | OFF) == Admitted("m", agent_learns=True, asker_learns=False)
    assert admitted_reply(OFF, asker | OFF) == "opted_out"
