"""The roster's sources, and the recipes that come with the project."""

import json
from pathlib import Path

import pytest

from seasoned.config import read_roster
from seasoned.domain.errors import SeasonedError, Unreadable
from seasoned.domain.sources import EventSource
from seasoned.formats import files
from seasoned.formats.mapping import mapped_event

RECIPES = Path(__file__).resolve().parents[3] / "examples" / "sources"


def events(recipe, source, sample):
    sources = files.chosen_sources(read_roster(RECIPES / f"{recipe}.yaml"), [source])
    read = list(files.events(RECIPES / sample, sources))
    assert [one.fault for one in read if one.fault] == []
    return [one.event for one in read if one.event]


def test_zendesk():
    (live,) = events("zendesk", "zendesk", "zendesk.jsonl")
    (apart,) = events("zendesk", "zendesk_replies", "zendesk.jsonl")
    assert (apart.ticket, apart.output) == ("48214", "We have refunded your credit card.")
    same, rated = events("zendesk", "zendesk_export", "zendesk_export.jsonl")
    (rating,) = events("zendesk", "zendesk_ratings", "zendesk_export.jsonl")
    assert (live.id, live.responsibility, live.subject) == ("48213", "damaged_item", "7700")
    assert (same.id, same.input, same.output) == (live.id, live.input, live.output)
    assert [step.input for step in same.steps] == ["Lids are in stock.", "user: Thank you!"]
    assert (rating.ticket, rating.score) == (rated.ticket, "bad")


def test_jira():
    (event,) = events("jira", "jira", "jira.json")
    assert (event.id, event.responsibility) == ("IT-101", "Get IT help")
    assert event.time.isoformat() == "2026-01-05T09:30:00+01:00"
    assert event.output == "Remove the old VPN profile and sign in again."


def test_jira_clouds_webhooks_give_the_agents_reply_and_no_empty_ticket():
    assert events("jira", "jira", "jira_cloud.jsonl") == []
    (event,) = events("jira", "jira_comments", "jira_cloud.jsonl")
    assert (event.ticket, event.input) == ("IT-101", "VPN drops every hour")
    assert event.output == "Remove the old VPN profile and sign in again."


@pytest.mark.parametrize("column", ["answer", "question", "tool_calls"])
def test_a_column_that_debezium_left_out_is_never_judged(column):
    change = json.loads((RECIPES / "debezium.jsonl").read_text().splitlines()[1])
    change["after"][column] = "__debezium_unavailable_value"
    source = read_roster(RECIPES / "debezium.yaml").sources["debezium"]
    with pytest.raises(Unreadable, match="REPLICA IDENTITY FULL"):
        mapped_event("debezium", source, change)


def test_jiras_webhook_and_its_version_3_documents():
    def paragraph(*nodes):
        return {"type": "paragraph", "content": list(nodes)}

    def words(text):
        return {"type": "text", "text": text, "marks": [{"type": "strong"}]}

    issue = json.loads((RECIPES / "jira.json").read_text())[0]
    link = {"type": "inlineCard", "attrs": {"url": "https://example.com/vpn"}}
    picture = {"type": "mediaSingle", "content": [{"type": "media", "attrs": {"id": "7"}}]}
    blocks = [paragraph(words("It "), words("drops.")), paragraph(words("See "), link), picture]
    issue["fields"]["description"] = {"type": "doc", "version": 1, "content": blocks}
    source = read_roster(RECIPES / "jira.yaml").sources["jira"]
    event = mapped_event("jira", source, {"webhookEvent": "jira:issue_updated", "issue": issue})
    assert (event.id, event.input) == ("IT-101", "It drops.\nSee https://example.com/vpn\n[file]")


def test_debezium_with_schemas_enabled():
    change = json.loads((RECIPES / "debezium.jsonl").read_text().splitlines()[1])
    source = read_roster(RECIPES / "debezium.yaml").sources["debezium"]
    wrapped = mapped_event("debezium", source, {"schema": {}, "payload": change})
    assert [wrapped] == events("debezium", "debezium", "debezium.jsonl")
    assert mapped_event("debezium", source, {"schema": None, "payload": None}) is None


@pytest.mark.parametrize(
    "time",
    ["2026-01-05T08:00:00", "2026-01-05 08:00:00.000 UTC", "2026-01-05T03:00:00-05:00", 1767600000],
)
def test_utc_gives_a_zone_only_to_a_time_that_has_none(time):
    source = EventSource(type="run-result", fields={"id": "'1'", "agent": "'a'", "time": "utc(at)"})
    assert mapped_event("desk", source, {"at": time}).time.timestamp() == 1767600000


def test_debezium():
    (event,) = events("debezium", "debezium", "debezium.jsonl")
    assert (event.id, event.status) == ("901", "succeeded")
    assert event.time.isoformat() == "2026-01-05T08:05:00+00:00"
    assert [step.result for step in event.steps] == ["Error: past the return window", "ok"]


def test_langsmith():
    (event,) = events("langsmith", "langsmith", "langsmith.json")
    assert (event.input, event.context) == ("Move my flight to Friday.", "You book flights.")
    assert event.output.startswith("Your fare cannot be changed.")
    assert [step.result for step in event.steps] == ["Error: basic fares cannot be changed"]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("when: \"status = 'x'\"", r"desk\.when: is not valid JMESPath, at character 8"),
        ("when: größe", r'desk\.when: is not valid JMESPath, at character 3; .* "double quotes"'),
        ("when: ticket-id", r'desk\.when: is not valid JMESPath, at .* "double quotes"'),
        ("when: ''", r"desk\.when: is not valid"),
        ("when: 'upper(a)'", r"desk\.when: JMESPath has no function upper"),
        ("when: 'a[?contains(b)]'", r"desk\.when: contains\(\) takes 2"),
        ("fields: {id: 'a..b', agent: a}", r"desk\.fields\.id: is not valid"),
        ("fields: {id: a, agent: [a]}", r"desk\.fields\.agent: should be a JMESPath"),
        ("fields: {id: a, agent: a, ouput: b}", r"desk\.fields\.ouput: .* no such field"),
        ("fields: {id: a}", r"desk\.fields\.agent: .* needs it"),
        ("format: xml", r"desk\.format: "),
        ("topic: my tickets", r"desk\.topic: "),
    ],
)
def test_a_wrong_source_stops_start_up_with_its_path(tmp_path, source, said):
    (path := tmp_path / "roster.yaml").write_text(
        f"sources: {{desk: {{type: run-result, {source}}}}}"
    )
    with pytest.raises(SeasonedError, match=rf"sources\.{said}"):
        read_roster(path)


def test_an_expression_that_does_not_fit_a_message_quotes_no_value():
    source = EventSource(type="run-result", when="abs(email)")
    with pytest.raises(Unreadable) as error:
        mapped_event("desk", source, {"email": "jo@example.com"})
    assert str(error.value) == "sources.desk.when: abs() needs number here"
