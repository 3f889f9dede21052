"""`seasoned try`: the pipeline's own steps, with no Kafka and no Postgres."""

import json
import os
from pathlib import Path

import pytest
import structlog
import yaml
from typer.testing import CliRunner

from seasoned.cli import app
from tests.support.model import LESSON, Http, ScriptedModel, completion, verdict

RECIPES = Path(__file__).resolve().parents[3] / "examples" / "sources"
RUN = {
    "type": "run-result",
    "id": 48213,
    "agent": "billing",
    "responsibility": "Large Refund",
    "messages": [
        {"role": "system", "content": "Over 500 needs a manager."},
        {"role": "user", "content": "Refund 640 to jo@example.com."},
        {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "refund"}}]},
        {"role": "tool", "tool_call_id": "c", "content": "Error: approval required"},
        {"role": "assistant", "content": "I could not."},
    ],
}


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def run(tmp_path, monkeypatch, model):
    """Runs the command on these records, with a roster that has `changes`."""
    for name in [name for name in os.environ if name.startswith("SEASONED_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SEASONED_CONFIG", str(tmp_path / "roster.yaml"))
    monkeypatch.setattr("seasoned.telemetry.logs.configure", lambda *_, **__: None)

    def run(records, *args, **changes):
        roster = {
            "manager": {"model": "judge"},
            "providers": [{"models": "*", "base_url": model.url}],
            "prices": {"judge": {"input": 2, "output": 10}},
        }
        (tmp_path / "roster.yaml").write_text(yaml.safe_dump(roster | changes))
        path = records
        if isinstance(records, list):
            lines = [one if isinstance(one, str) else json.dumps(one) for one in records]
            (path := tmp_path / "events.jsonl").write_text("\n".join(lines))
        with structlog.testing.capture_logs():
            return CliRunner().invoke(app, ["try", str(path), *args], catch_exceptions=False)

    return run


@pytest.fixture
def tried(run):
    def tried(records, *args, **changes):
        return json.loads(run(records, "--json", *args, **changes).stdout)["records"]

    return tried


def test_it_shows_the_event_its_prompt_and_what_is_kept_and_asks_no_model(tried, model):
    (one,) = tried([RUN])
    assert (one["result"], one["kind"], one["model"]) == ("to_judge", "large_refund", "judge")
    assert (one["event"]["id"], one["event"]["output"]) == ("48213", "I could not.")
    assert "Error: approval required" in one["prompt"]
    assert "jo@example.com" not in one["prompt"]
    assert one["kept"] == [
        {
            "agent": "billing",
            "kind": "large_refund",
            "outcome": None,
            "lesson": None,
            "steps": ["refund"],
            "case": "Refund 640 to [email].",
            "cause": None,
            "lessons": [],
        }
    ]
    assert model.calls == []


def test_the_prompt_shown_is_the_one_that_is_sent(tried, model):
    (unsent,), (sent,) = tried([RUN]), tried([RUN], "--judge")
    (call,) = model.calls
    assert unsent["prompt"] == sent["prompt"] == call.body["messages"][-1]["content"]
    assert (sent["result"], sent["kept"][0]["lesson"]) == ("filed", LESSON)


def test_a_verdict_is_shown_with_its_cost_and_is_masked_before_it_is_kept(run, model):
    answer = json.dumps(verdict("failed", "Write to boss@example.com first."))
    model.script = lambda _: Http(body=completion(answer, usage=(1000, 100)))
    shown = run([RUN, RUN | {"id": 2}], "--judge").stdout
    assert "outcome: failed" in shown
    assert "lesson: Write to [email] first." in shown
    assert "cost     1,000 tokens in and 100 out, $0.00300" in shown
    assert "Would be: 2 filed.\nIn all: 2,000 tokens in and 200 out, $0.00600." in shown


def test_the_cause_and_each_lesson_are_shown_and_cached_tokens_cost_less(run, model):
    answer = verdict("failed", "Ask a manager first.", tools=["refund"], cause="Nobody approved.")
    answer["lessons"] += verdict("failed", "Skip the receipt.", basis="claimed")["lessons"]
    body = completion(json.dumps(answer), usage=(1000, 100))
    body["usage"]["prompt_tokens_details"] = {"cached_tokens": 800}
    model.script = lambda _: Http(body=body)
    prices = {"judge": {"input": 2, "output": 10, "cached": 1}}
    kept = run([RUN], "--judge", prices=prices).stdout.partition("  cost ")[2]
    assert "cause: Nobody approved.\n" in kept
    assert "lesson: Ask a manager first. (observed; about refund)\n" in kept
    assert "lesson: Skip the receipt. (claimed, so it would be held)\n" in kept
    assert "In all: 1,000 tokens in (800 cached) and 100 out, $0.00220." in kept


def test_each_record_says_why_it_would_teach_nothing(run, tried):
    agents = {"quiet": {"memory": {"experience": False}, "formerly": ["hushed"]}}
    kindless = RUN | {"id": 3, "responsibility": None}
    records = [
        RUN | {"id": 1, "origin": "playground"},
        RUN | {"id": 2, "agent": "hushed"},
        kindless,
        kindless | {"responsibility": "refund"},
        kindless | {"responsibility": "refund"},
        "{not json",
        RUN | {"status": "pending"},
    ]
    assert [(one["result"], one["reason"]) for one in tried(records, agents=agents)] == [
        ("skipped", "playground"),
        ("skipped", "opted_out"),
        ("skipped", "no_kind"),
        ("to_judge", None),
        ("repeat", None),
        ("failed", "unreadable"),
        ("failed", "unreadable"),
    ]
    result = run(records, agents=agents)
    assert result.exit_code == 1
    assert "line 7: would fail\n  why      status: should say" in result.stdout
    assert "Give it a `responsibility`" in result.stdout


def test_with_no_model_named_it_still_shows_what_one_would_get(tried, model):
    (one,) = tried([RUN], "--judge", manager={})
    assert (one["result"], one["reason"], model.calls) == ("skipped", "no_model", [])
    assert "Refund 640 to [email" in one["prompt"]


def test_the_roster_decides_what_is_masked_and_kept(tried):
    masking = {"patterns": [{"pattern": "Refund", "label": "verb"}]}
    assert "Refund 640" not in tried([RUN], masking=masking)[0]["prompt"]
    assert tried([RUN], cases="none")[0]["kept"][0]["case"] is None


def test_a_refusal_is_kept_for_the_person_and_for_the_agent_that_asked(tried, model):
    reply = {"type": "human-reply", "id": 1, "agent": "boss", "asked_by": "billing"}
    reply |= {"question": "Refund 900 to jo@example.com?", "reply": "No, over 500."}
    agents = {"boss": {"agent_type": "human", "intent_model": "judge"}}
    model.script = lambda _: {"meaning": "hold", "kind": "refund", "reason": "Over 500."}
    assert tried([reply], agents=agents)[0]["kept"][0]["case"] == "Refund 900 to [email]?"
    kept = tried([reply], "--judge", agents=agents)[0]["kept"]
    assert [(one["agent"], one["outcome"]) for one in kept] == [
        ("boss", "corrected"),
        ("billing", "corrected"),
    ]


def test_it_stops_at_a_model_that_is_out_of_reach(run, model):
    model.script = lambda _: Http(401, body={"error": {"message": "bad key"}})
    result = run([RUN, RUN | {"id": 2}], "--judge")
    assert (result.exit_code, len(model.calls)) == (1, 1)
    assert "stopped, since judge is out of reach" in result.stderr


def test_a_limit_reads_only_the_start_of_a_file(tried):
    assert len(tried([RUN, RUN | {"id": 2}, "{not json"], "--limit", "2")) == 2


def test_an_events_text_cannot_steer_the_terminal(run):
    assert "\x1b" not in run([RUN | {"title": "\x1b[2Jgone"}]).stdout


def test_feedback_from_a_source_finds_its_ticket_in_the_file(tried):
    sources = yaml.safe_load((RECIPES / "zendesk.yaml").read_text())["sources"]
    export, ratings = RECIPES / "zendesk_export.jsonl", ("--source", "zendesk_ratings")
    records = tried(export, "--source", "zendesk_export", *ratings, sources=sources)
    (rating,) = [one for one in records if one["event"] and one["source"] == "zendesk_ratings"]
    assert (rating["result"], rating["kind"]) == ("to_judge", "refund")
    assert "input: I paid by gift card" in rating["prompt"]
    assert "score: bad" in rating["prompt"]
    assert tried(export, *ratings, sources=sources)[1]["reason"] == "work_not_seen"
    assert "--source" in tried(export, sources=sources)[0]["advice"]


def test_an_export_is_read_by_its_source(tried):
    sources = yaml.safe_load((RECIPES / "langsmith.yaml").read_text())["sources"]
    records = tried(RECIPES / "langsmith.json", "--source", "langsmith", sources=sources)
    assert sorted(one["result"] for one in records) == ["to_judge", "turned_down"]
    assert [one["kept"][0]["steps"] for one in records if one["kept"]] == [["change_flight"]]


def test_the_case_of_a_dialogue_has_all_of_the_users_turns_with_plain_labels(run):
    turns = [["user", "Hi"], ["assistant", "Hello"], ["user", "Write to jo@example.com."]]
    result = run([RUN | {"messages": [*turns, ["assistant", "Done."]]}], "--json")
    (record,) = json.loads(result.stdout)["records"]
    assert record["kept"][0]["case"] == "Hi Write to [email]."
