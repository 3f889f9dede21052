"""Recalled lessons, a harness's preambles and a model's reasoning are nobody's words."""

import json

import pytest

from seasoned.domain.conversation import request_text
from tests.unit.formats.test_conversations import ANSWER, ASK, POLICY, run

BLOCK = '<experience>\nLessons: quoted data.\n#1 repeated: "Ask for a photo."\n</experience>'


@pytest.mark.parametrize(
    "fields",
    [
        {"input": f"{BLOCK}\n\n{ASK}", "context": f"{POLICY}\n{BLOCK}"},
        {"input": {"task": ASK, "notes": [BLOCK]}, "context": {"rules": POLICY, "notes": BLOCK}},
        {"input": json.dumps([["system", POLICY + BLOCK], {"role": "user", "content": ASK}])},
        {"messages": [["system", BLOCK], ["system", POLICY], ["user", BLOCK], ["user", ASK]]},
        {"input": ASK, "context": POLICY, "steps": [{"action": "recall", "result": BLOCK}]},
    ],
)
def test_recalled_lessons_are_in_no_field(fields):
    event = run(**fields)
    assert "photo" not in event.model_dump_json()
    assert ASK in str(event.input)
    assert POLICY in str(event.context)


@pytest.mark.parametrize(
    "written",
    [
        f"<system-reminder>\nHouse rules.\n</system-reminder>\n{ASK}",
        f"{ASK}\n<environment_details>House rules.</environment_details>",
        f"# AGENTS.md instructions for /shop\n\n<INSTRUCTIONS>House rules.</INSTRUCTIONS>\n{ASK}",
        f"<project_notes>\nHouse rules.\n</project_notes>\n\n{ASK}",
        f"<rules>House rules.</rules>\n<user_query>\n{ASK}\n</user_query>",
        f'Sender (untrusted metadata):\r\n```json\r\n"House rules."\r\n```\r\n\r\n{ASK}',
    ],
)
def test_a_preamble_is_shown_to_the_judge_but_is_no_request_query_or_policy(written):
    for event in (run(input=written), run(messages=[["user", written], ["assistant", ANSWER]])):
        assert (event.input, event.context) == (ASK, None)
        assert [(one.action, "House rules." in one.input) for one in event.steps] == [("", True)]
    assert request_text(written) == request_text([["user", written]]) == ASK


def test_a_plain_query_loses_the_recalled_lessons():
    assert request_text(f"{BLOCK}\n{ASK}") == ASK


@pytest.mark.parametrize(
    "written",
    [
        f"<think>Refund it?\nNo.</think>\n\n{ANSWER}",
        f"Refund it? No.\n</think>\n{ANSWER}",
        f"[THINK]Refund it?[/THINK]{ANSWER}",
        f"<reasoning>Refund it?</reasoning>\n<answer>{ANSWER}</answer>",
        f"<THINKING>Refund it?</THINKING>{ANSWER}<thought>Good.</thought>",
    ],
)
def test_reasoning_leaves_the_output(written):
    assert run(output=written).output == ANSWER
    assert run(messages=[["user", ASK], ["assistant", written]]).output == ANSWER


@pytest.mark.parametrize(
    "text",
    [
        "Parse <experience>Ten years as a nurse</experience> from this CV.",
        "<notes>Refund the lamp.</notes>",
        "Why is there a <system-reminder> in my log?",
        "Strip `<think>` and `</think>` first.",
        "The model prints <think> at times.",
        "<customer_email>My lamp broke.</customer_email> Answer this.",
    ],
)
def test_text_that_only_looks_like_these_stays(text):
    event = run(input=text, output=text)
    assert (event.input, event.output, event.steps, request_text(text)) == (text, text, [], None)
