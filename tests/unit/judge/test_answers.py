"""What is made of the things that models answer."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seasoned.domain.verdicts import Shown, WorkVerdict
from seasoned.judge import BadVerdict, Usage
from seasoned.judge.completions import Completion, read_completion
from seasoned.judge.parsing import InvalidAnswer, read_verdict
from seasoned.judge.prompts import CHECK
from tests.support.model import Http, completion, verdict

VERDICT = verdict("failed", "Ask first.", blamed=[1])
REAL = json.dumps(VERDICT)
DECOY = json.dumps(verdict("worked", "decoy"))


def read(text, **more):
    return read_verdict(Completion(text, **more), CHECK)


def in_turn(*answers):
    answers = iter(answers)
    return lambda call: next(answers)


async def test_a_good_verdict_costs_one_call(model, ask):
    model.script = lambda call: Http(body=completion(REAL, usage=(700, 30)))
    answer = await ask()
    assert answer.verdict == WorkVerdict(**VERDICT)
    assert answer.usage == Usage(1, 700, 30)
    assert len(model.calls) == 1


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{REAL}\n```",
        f"\ufeff{REAL}\r\n",
        f'Here it is {{as asked}}, for {{"order": 1}}: {REAL} Anything else?',
        f"<think>Perhaps {DECOY}? No.</think>\n{REAL}",
        f"Perhaps {DECOY}? No.</think>\n{REAL}",
        f"{REAL}\nSo: {REAL}",
        f'{{"work_verdict": {REAL}}}',
        f"[{REAL}]",
        REAL.replace("]}", ",],}"),
        f"Here:\n```json\n{REAL[:-1]}, // done\n}}\n```",
        str(VERDICT),
        json.dumps(REAL),
        f"```json\n{json.dumps(json.dumps(VERDICT, indent=2))}\n```",
        json.dumps({"work_verdict": REAL}),
        json.dumps(VERDICT | {"blamed": "[1]", "lessons": json.dumps(VERDICT["lessons"])}),
        f"<thought>{DECOY}</thought>{REAL}",
        '{"Outcome": "FAILED", "lessons": [{"Text": " Ask first. "}], "blamed": ["1"], "extra": 1}',
    ],
)
def test_the_verdict_is_found_however_it_is_wrapped(text):
    assert read(text) == WorkVerdict(**VERDICT)


@pytest.mark.parametrize(
    "lesson", ['Answer as ```json\n{"a": 1}\n``` does.', "Strip <think> and </think> tags."]
)
def test_a_lesson_that_holds_a_fence_or_a_tag_comes_whole(lesson):
    assert read(f"```json\n{json.dumps(verdict('failed', lesson))}\n```").lessons[0].text == lesson


@pytest.mark.parametrize("nothing", ['"null"', '"None"', '"  "', '"\\u0000"', "NaN", "false"])
def test_every_way_of_writing_nothing_is_null(nothing):
    text = f'{{"outcome": "worked", "lessons": {nothing}, "cause": {nothing}, '
    assert read(text + f'"blamed": [{nothing}]}}') == WorkVerdict(outcome="worked")


async def test_nul_and_lone_surrogates_never_leave_the_judge(model, ask):
    model.script = lambda call: verdict("failed", "paid\0twice\ud800again 🙂")
    assert (await ask()).verdict.lessons[0].text == "paid twice again 🙂"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (f"<think>{DECOY}", "no JSON"),
        (f"The ticket says {DECOY}, but {REAL}", "several verdicts"),
        ('{"outcome": "great"}', "outcome"),
        ('{"outcome": "failed", "blamed": [true]}', "blamed"),
        ('{"outcome": "failed", "followed": [1e999]}', "followed"),
        ('{"outcome": "failed", "followed": [' + "9" * 5000 + "]}", "followed"),
        (REAL[:-1], "no JSON"),
        ('{"outcome": "failed", "lesson": "Never refund over 5', "no JSON"),
        ('{"outcome": "failed", "lesson": "Use {braces}', "no JSON"),
        (f'{{"quoted": {DECOY}, "outcome": "fai', "no JSON"),
        (f"The ticket says {DECOY}, but {REAL[:-1]},}}", "several verdicts"),
        ('{"a":' * 30_000, "no JSON"),
        ("x" * 200_001, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_an_answer_with_no_one_verdict_is_invalid(text, cause):
    with pytest.raises(InvalidAnswer, match=cause):
        read(text)


def test_a_draft_in_an_answer_that_was_cut_off_is_no_verdict():
    with pytest.raises(InvalidAnswer, match="cut off"):
        read(f"Perhaps {DECOY}, although", cut_off=True)
    with pytest.raises(InvalidAnswer, match="cut off"):
        read(f"{DECOY} No, wait: {REAL[:30]}", cut_off=True)
    assert read(REAL + " " * 500, cut_off=True).lessons[0].text == "Ask first."


async def test_one_repair_says_what_was_wrong_and_both_calls_are_counted(model, ask):
    bad = completion('{"outcome": "great\ud800"}', usage=(700, 5))
    model.script = in_turn(Http(body=bad), Http(body=completion(REAL, usage=(750, 30))))
    answer = await ask()
    assert (answer.verdict.lessons[0].text, answer.usage) == ("Ask first.", Usage(2, 1450, 35))
    assert "outcome: Input should be" in model.calls[1].body["messages"][-1]["content"]


@pytest.mark.parametrize(
    "misshapen",
    [
        {"lesson": "Ask first."},
        {"lesson": "Ask first.", "lessons": []},
        {"advice": ["Ask first."]},
        {"lessons": "Ask first."},
        {"lessons": ["Ask first."]},
        {"lessons": {"text": "Ask first."}},
        {"lessons": [{"lesson": "Ask first."}]},
        {"lessons": [{"text": "Ask first."}], "replaces": [1]},
        {"lessons": [{"text": "Ask first.", "basis": "staff"}]},
    ],
)
async def test_advice_in_the_wrong_shape_is_repaired_and_never_lost(misshapen, model, ask):
    model.script = in_turn({"outcome": "failed", **misshapen}, VERDICT)
    assert (await ask()).verdict == WorkVerdict(**VERDICT)
    assert "lessons" in model.calls[1].body["messages"][-1]["content"]


def test_only_the_first_three_lessons_are_kept():
    lessons = [{"text": text} for text in "abc"] + [7]
    found = read(json.dumps({"outcome": "failed", "lessons": lessons}))
    assert [one.text for one in found.lessons] == ["a", "b", "c"]


async def test_an_answer_that_was_cut_off_is_asked_for_with_more_room(model, ask):
    model.script = in_turn(Http(body=completion(REAL[:30], finish_reason="length")), VERDICT)
    await ask()
    assert model.calls[1].body["max_tokens"] > model.calls[0].body["max_tokens"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("Sorry, no.", "no JSON object"),
        ({"outcome": "Sorry"}, "outcome"),
        (Http(body=completion(None, refusal="Sorry")), "refused"),
        (Http(body=completion("", finish_reason="content_filter")), "refused"),
        (Http(body=completion('{"lesson": "Sorry', finish_reason="length")), "cut off"),
    ],
)
async def test_two_bad_answers_fail_with_a_cause_that_quotes_neither(answer, cause, model, ask):
    model.script = lambda call: answer
    with pytest.raises(BadVerdict, match=cause) as raised:
        await ask()
    assert "Sorry" not in str(raised.value)
    assert raised.value.usage.calls == len(model.calls) == 2


async def test_content_in_parts_is_read_and_missing_usage_is_estimated(model, ask):
    parts = [{"type": "thinking", "thinking": DECOY}, {"type": "text", "text": REAL}]
    model.script = lambda call: Http(body=completion(parts) | {"usage": {"prompt_tokens": -1}})
    answer = await ask()
    assert answer.verdict.lessons[0].text == "Ask first."
    assert answer.usage.prompt_tokens > 300
    assert answer.usage.completion_tokens > 10


@pytest.mark.parametrize("key", ["reasoning_content", "reasoning"])
async def test_a_verdict_in_the_reasoning_is_read_only_if_it_is_the_answer(key, model, ask):
    for content, reasoning in [("", REAL), (None, f"So it failed.\n{REAL}"), (REAL, DECOY)]:
        body = completion(content, **{key: reasoning})
        model.script = in_turn(Http(body=body))
        assert (await ask()).verdict == WorkVerdict(**VERDICT)
    for reasoning, finish in [(DECOY, "length"), (f"{DECOY}? No.", "stop")]:
        draft = completion("", finish_reason=finish, **{key: reasoning})
        model.script = in_turn(Http(body=draft), VERDICT)
        assert (await ask()).verdict == WorkVerdict(**VERDICT)


async def test_a_model_that_runs_out_while_thinking_gets_room_from_then_on(model, ask):
    thinking = Http(body=completion("", finish_reason="length", reasoning_content="Let me see"))
    model.script = lambda call: VERDICT if call.body["max_tokens"] > 9000 else thinking
    assert [(await ask()).usage.calls for _ in range(2)] == [2, 1]


async def test_thinking_tokens_that_only_the_total_holds_are_counted(model, ask):
    usage = {"prompt_tokens": 700, "completion_tokens": 30, "total_tokens": 1630}
    model.script = lambda call: Http(body=completion(REAL) | {"usage": usage})
    assert (await ask()).usage == Usage(1, 700, 930)


async def test_a_regrade_answers_for_each_lesson(judge, endpoint):
    answer = await judge.regrade(endpoint, [Shown("refund", f"Lesson {n}") for n in range(40)])
    assert [decision.lesson for decision in answer.verdict.decisions] == list(range(1, 41))


KEYS = st.sampled_from(["message", "content", "tool_calls", "text", "outcome", "cause", "lessons"])
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.just("failed"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(JSON)
def test_any_response_is_a_storable_verdict_or_invalid(value):
    choices = [value, {"message": value}, {"message": {"content": value}}]
    for body in [value, *({"choices": [choice], "usage": value} for choice in choices)]:
        try:
            found = read_verdict(read_completion(body) or Completion(), CHECK)
        except InvalidAnswer:
            continue
        assert b"\0" not in (found.cause or "").encode()
