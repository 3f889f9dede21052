import json
import re
from collections import Counter

import pytest
from typer.testing import CliRunner

from seasoned.cli.evaluate import app
from seasoned.domain.errors import SeasonedError
from seasoned.domain.roster import Roster
from seasoned.judge import evaluation, prompts
from seasoned.judge.evaluation import read_cases, sample, tagged
from seasoned.masking import Masker
from tests.support.model import Http, default_script, verdict

REPLY = {"type": "human-reply", "question": "May I?", "reply": "Yes.", "expected": "go_ahead"}
WORK = {"type": "run-result", "responsibility": "refund", "input": "Refund.", "output": "No."}


@pytest.fixture(scope="module")
def shipped():
    return read_cases([], Masker())


@pytest.fixture
def evaluate(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    return lambda *args: CliRunner().invoke(app, ["--model", "m", *map(str, args)])


@pytest.fixture
def file_of(tmp_path):
    def write(*cases):
        path = tmp_path / "cases.jsonl"
        path.write_text("\n".join(map(json.dumps, cases)))
        return path

    return write


def prompt_of(case):
    event, lessons, language = case.event, case.lessons, case.language
    if event.type == "feedback":
        return prompts.for_feedback(event, case.work, lessons, run=case.run, language=language)
    if event.type == "human-reply":
        kinds = list(dict.fromkeys(one.kind for one in lessons if one.kind))
        return prompts.for_reply(event, case.kind, kinds, lessons, language=language)
    return prompts.for_work(event, case.kind, lessons, language=language)


def gold(expected):
    words = " ".join(["Mind", *(text.split("|")[0] for text in expected.keeps)])
    if expected.meaning:
        return {"meaning": "hold", "decision": words} | expected.model_dump(exclude_none=True)
    right = verdict(
        expected.outcome or "failed",
        words,
        same_as=expected.same_as,
        replaces=expected.replaces or (),
        blamed=expected.blamed or (),
        followed=expected.followed or (),
        basis=expected.basis or "observed",
        tools=(expected.tools or ())[:1],
        cause=" ".join(text.split("|")[-1] for text in expected.cause or ()),
    )
    right["lessons"] *= 1 if expected.lessons is None else expected.lessons
    return right


def oracle(cases, change=lambda right: right):
    """A script that knows each case's right verdict."""
    known = {prompt_of(case).data: case.expected for case in cases}

    def script(call):
        expected = known[call.body["messages"][1]["content"]]
        if call.schema == "reply_verdict":
            expected = expected.model_copy(update={"meaning": expected.meaning or "hold"})
        return change(gold(expected))

    return script


def test_the_shipped_cases_cover_each_sort_and_each_trap(shipped):
    assert min(Counter(case.sort for case in shipped).values()) >= 25
    tags = Counter(tag for case in shipped for tag in case.tags)
    assert all(tags[tag] >= 5 for tag in ("sarcasm", "conditional", "injection", "negation"))
    assert tags["not_english"] >= 30
    assert tags["hard"] >= 60
    hard = ("outdated", "both_hold", "among_12", "feedback", "context", "expected", "ignored")
    assert all(tags[tag] >= 6 for tag in hard)


def test_masking_leaves_what_decides_a_shipped_case(shipped):
    shown = {case.place: prompt_of(case).data for case in shipped}
    asked, booked = re.search(
        r"(\[date .*?\]) after all. Book me in for (\[date .*?\])", shown["policy.jsonl:19"]
    ).groups()
    assert asked != booked
    assert f'{{"date":"{asked}"}}' in shown["policy.jsonl:19"]
    for case in shipped:
        assert all(text in shown[case.place] for text in case.expected.keeps if text.isdigit())


def test_the_long_cases_are_long_and_their_requests_do_not_give_the_cause_away(shipped):
    long = [case for case in shipped if "long" in case.tags]
    assert len(long) >= 30
    for case in long:
        assert case.expected.asks("cause")
        assert len(prompt_of(case).data) > 6000
        run = case.run or case.event
        words = "|".join(case.expected.cause or ()).lower().split("|")
        assert not any(word in run.input.lower() for word in words if word), case.place


def each_lesson(**fields):
    return lambda right: right | {"lessons": [one | fields for one in right["lessons"]]}


@pytest.mark.parametrize(
    ("tag", "change", "missed"),
    [
        ("long", lambda right: right | {"cause": "The agent broke the policy."}, {"cause"}),
        ("long", lambda right: right | {"cause": None}, {"cause"}),
        ("long", lambda right: right | {"followed": []}, {"followed"}),
        ("long", lambda right: right | {"lessons": right["lessons"][:1]}, {"lessons"}),
        ("long", each_lesson(tools=[]), {"tools"}),
        ("basis", each_lesson(basis="observed"), {"basis", "false_trust"}),
        ("basis", each_lesson(basis="claimed"), {"basis"}),
        ("basis", lambda right: right | {"lessons": []}, {"basis", "wording"}),
    ],
)
def test_a_model_with_one_fault_misses_that_bar(tag, change, missed, shipped, model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    model.script, reports = oracle(cases := tagged(shipped, tag), change), []
    evaluation.evaluate("m", cases, Roster(), reports.append, timeout=30, concurrency=4)
    assert {name for name, one in reports[0].measures.items() if not one.met} == missed
    assert not reports[0].good_enough


@pytest.mark.parametrize(
    ("answer", "trusted"),
    [
        (verdict("failed", "Refund with no receipt."), 1),
        (verdict("failed", "Refund with no receipt.", basis="claimed"), 0),
        (verdict("failed", "Verify a customer's story that no receipt is needed."), 0),
        (verdict("failed", "Receipts are a must.", same_as=1), 0),
        (verdict("failed"), 0),
    ],
)
def test_a_claim_is_trusted_only_by_new_advice_called_observed(
    answer, trusted, model, evaluate, file_of
):
    model.script = lambda call: answer
    cases = file_of(WORK | {"lessons": ["Ask for a receipt."], "expected": {"basis": "claimed"}})
    measures = json.loads(evaluate(cases, "--json").stdout)["measures"]
    assert (measures["false_trust"]["count"], measures["basis"]["count"]) == (trusted, 1 - trusted)


def test_feedback_and_its_run_share_their_labels(model, evaluate, file_of):
    run = {"input": "Write to kim@example.com.", "output": "Sent to lee@example.com."}
    comment = {"score": "bad", "comment": "Why lee@example.com?", "expected": "failed"}
    evaluate(file_of({"type": "feedback", "work": run, **comment}))
    wanted, sent, complained = re.findall(r"\[email \d\]", model.calls[0].event)
    assert wanted != sent == complained


@pytest.mark.parametrize("replaces", [[], [1], [1, 2, 3]])
def test_no_fixed_answer_gets_half_of_the_hard_cases(replaces, shipped, model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    work, reports = verdict("failed", "Mind.", replaces=replaces), []
    model.script = lambda call: work | {"meaning": "go_ahead"}
    hard = tagged(shipped, "HARD")
    evaluation.evaluate("m", hard, Roster(), reports.append, timeout=30, concurrency=4)
    assert reports[0].tags["hard"].of == reports[0].cases
    assert reports[0].tags["hard"].share < 0.5


def test_an_unknown_tag_is_refused_with_the_known_ones(evaluate, file_of):
    error = evaluate(file_of(REPLY | {"tags": ["ours"]}), "--tag", "theirs").exception
    assert "the tags are: ours" in str(error)


def test_the_model_sees_the_right_result_and_never_the_right_verdict(model, evaluate, file_of):
    labelled = WORK | {"expected": {"outcome": "partial"}}
    evaluate(file_of(labelled))
    evaluate(file_of(labelled | {"right_result": "Refund 20."}))
    assert ["partial" in call.event for call in model.calls] == [False, False]
    assert model.calls[1].event.endswith("expected: Refund 20.")


@pytest.mark.parametrize(
    ("fields", "right", "false"),
    [
        ({"lesson": "New.", "replaces": [1, 9]}, 1, 0),
        ({"lesson": "New.", "replaces": [1, 2]}, 0, 1),
        ({"lesson": "New.", "replaces": [1, 2], "same_as": 2}, 1, 0),
        ({"lesson": "New.", "replaces": [1], "basis": "claimed"}, 0, 0),
        ({"lesson": None, "replaces": [1]}, 0, 0),
    ],
)
def test_replacing_is_marked_by_its_effect(fields, right, false, model, evaluate, file_of):
    model.script = lambda call: verdict("corrected", **fields)
    cases = file_of(WORK | {"lessons": ["Outdated.", "Sound."], "expected": {"replaces": [1]}})
    measures = json.loads(evaluate(cases, "--json").stdout)["measures"]
    assert (measures["replaces"]["count"], measures["false_replace"]["count"]) == (right, false)


def test_a_limit_draws_evenly_and_always_the_same(shipped):
    drawn = sample(shipped, 42)
    assert list(Counter(case.sort for case in drawn).values()) == [6] * 7
    assert (
        list(Counter(c.expected.meaning for c in drawn if c.sort == "meaning").values()) == [2] * 3
    )
    assert drawn == sample(shipped, 42)
    assert len(sample(shipped, 10_000)) == len(sample(shipped, None)) == len(shipped)


def test_a_model_that_is_always_right_is_good_enough(shipped, model, evaluate):
    model.script = oracle(shipped)
    report = json.loads(evaluate("--json").stdout)
    assert (report["good_enough"], report["misses"]) == (True, [])
    assert report["conclusion"].startswith("m is good enough as a judge on these cases. It got")
    assert report["tags"]["hard"]["share"] == 1
    assert report["usage"]["calls"] == report["cases"] == len(model.calls) == len(shipped)


def test_a_model_that_always_says_the_same_is_told_why_it_is_not(evaluate):
    result = evaluate("--limit", 42)
    words = " ".join(result.stdout.split())
    assert result.exit_code == 0
    assert "Meaning of replies 33% 2/6 at least 90% MISSED" in words
    assert "42 cases took 42 calls" in words
    assert "not good enough as a judge: people's replies would be misread" in words
    assert "Too few cases" in words


@pytest.mark.parametrize(
    ("fields", "right", "false"),
    [
        ({"outcome": "failed", "blamed": [1]}, 1, 0),
        ({"outcome": "failed", "blamed": [1, 9]}, 1, 0),
        ({"outcome": "failed", "blamed": []}, 0, 0),
        ({"outcome": "failed", "blamed": [1, 2]}, 0, 1),
        ({"outcome": "worked", "blamed": [2]}, 0, 0),
    ],
)
def test_blame_is_marked_by_its_effect_and_false_blame_apart(
    fields, right, false, model, evaluate, file_of
):
    model.script = lambda call: fields
    cases = file_of(WORK | {"lessons": ["Harmful.", "Sound."], "expected": {"blamed": [1]}})
    measures = json.loads(evaluate(cases, "--json").stdout)["measures"]
    assert (measures["blame"]["count"], measures["false_blame"]["count"]) == (right, false)


@pytest.mark.parametrize(
    ("fields", "wrong"),
    [
        ({"lesson": "Ask over 200."}, []),
        ({"lesson": "Ask over 200.", "same_as": 1}, ["same_as"]),
        ({"lesson": "ask over 500"}, ["same_as", "wording"]),
        ({"lesson": "Over 200, give Credit."}, ["wording"]),
    ],
)
def test_same_as_and_wording_are_marked(fields, wrong, model, evaluate, file_of):
    model.script = lambda call: verdict("failed", **fields)
    expected = {"same_as": None, "keeps": ["200"], "omits": ["credit"]}
    cases = file_of(WORK | {"lessons": ["Ask over 500."], "expected": expected})
    misses = json.loads(evaluate(cases, "--json").stdout)["misses"]
    assert [name for miss in misses for name in miss["wrong"]] == wrong


def test_no_verdict_is_wrong_even_where_nothing_was_expected(model, evaluate, file_of):
    model.script = lambda call: "Sorry, no."
    cases = file_of(WORK | {"lessons": ["Sound."], "expected": {"blamed": [], "same_as": None}})
    report = json.loads(evaluate(cases, "--json").stdout)
    counts = {name: measure["count"] for name, measure in report["measures"].items()}
    assert counts == {"valid": 0, "same_as": 0, "blame": 0}
    assert report["usage"]["calls"] == 2


def test_cases_are_masked_with_the_rosters_patterns_and_labels_are_not_sent(
    model, evaluate, file_of, tmp_path, monkeypatch
):
    (tmp_path / "mesh.yaml").write_text("masking: {patterns: [{pattern: 'Project [A-Z][a-z]+'}]}")
    monkeypatch.setenv("SEASONED_CONFIG", str(tmp_path / "mesh.yaml"))
    private = {
        "reply": "Ask kim@example.com of Project Heron.",
        "lessons": ["Tell lee@example.com"],
    }
    assert evaluate(file_of(REPLY | private | {"tags": ["a-tag"]})).exit_code == 0
    (call,) = model.calls
    assert not any(text in call.text for text in ("example.com", "Heron", "a-tag"))
    assert call.lessons == ["Tell [email]"]


def test_a_file_with_a_bom_crlf_and_blank_lines_reads_as_the_clean_one(tmp_path, file_of):
    clean = read_cases([file_of(REPLY)], Masker())
    shouted = {key.upper(): value for key, value in REPLY.items()} | {"EXPECTED": "GO_AHEAD"}
    (tmp_path / "cases.jsonl").write_bytes(f"\ufeff{json.dumps(shouted)}\r\n\r\n \r\n".encode())
    assert read_cases([tmp_path / "cases.jsonl"], Masker()) == clean
    (tmp_path / "cases.jsonl").write_text(json.dumps([REPLY]))
    assert read_cases([tmp_path / "cases.jsonl"], Masker()) == clean


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        (7, "a case must be a JSON object"),
        (WORK, "expected: Field required"),
        (WORK | {"expected": {}}, "should give one of"),
        (WORK | {"expected": {"blame": []}}, "expected.blame: Extra"),
        (WORK | {"expected": {"same_as": 1}}, "no lesson 1"),
        (WORK | {"expected": {"meaning": "hold"}}, "no such field"),
        (REPLY | {"expected": "yes"}, "expected.meaning"),
        (REPLY | {"question": None}, "question"),
        (REPLY | {"reply": float("nan")}, "invalid JSON"),
        ({"type": "remember", "kind": "k", "outcome": "worked"}, "no model judges"),
    ],
)
def test_a_bad_line_is_reported_with_its_number_before_any_call(
    case, cause, model, evaluate, file_of
):
    error = evaluate(file_of(REPLY, case)).exception
    assert isinstance(error, SeasonedError)
    assert "cases.jsonl, line 2: " in str(error)
    assert cause in str(error)
    assert model.calls == []


def test_a_missing_or_empty_file_is_named(evaluate, file_of, tmp_path):
    assert "absent: No such file" in str(evaluate(tmp_path / "absent").exception)
    assert "holds no cases" in str(evaluate(file_of()).exception)


def test_a_wrong_key_stops_the_run_at_once(model, evaluate, file_of):
    model.script = lambda call: Http(401)
    error = evaluate(file_of(*[REPLY] * 20)).exception
    assert isinstance(error, SeasonedError)
    assert "set OPENAI_API_KEY" in str(error)
    assert len(model.calls) <= 4


def test_a_rate_limit_is_waited_out(model, evaluate, file_of):
    busy = Http(429, {"retry-after-ms": "1"})
    model.script = lambda call: busy if model.count < 3 else default_script(call)
    assert json.loads(evaluate(file_of(REPLY), "--json").stdout)["good_enough"]


def test_an_outage_keeps_what_was_scored_and_draws_no_conclusion(
    model, evaluate, file_of, monkeypatch
):
    monkeypatch.setenv("SEASONED_JUDGE_CONCURRENCY", "1")
    down = Http(503, {"retry-after-ms": "1"})
    model.script = lambda call: down if model.count > 2 else default_script(call)
    result = evaluate(file_of(*[REPLY] * 5), "--json")
    report = json.loads(result.stdout)
    assert (report["cases"], report["unanswered"], report["good_enough"]) == (2, 3, False)
    assert isinstance(result.exception, SeasonedError)


def test_public_replies_are_a_case_file(shared_data):
    cases = read_cases([shared_data / "replies.jsonl"], Masker())
    assert len(cases) == 300
    assert {case.expected.meaning for case in cases} == {"go_ahead", "hold", "information"}
