"""A real model behind `OPENAI_BASE_URL`, and what it has spent."""

import argparse
import json
from collections import Counter

from openai import OpenAI

_RETRIES = 6


class Model:
    def __init__(self, name, parameters=None):
        self.name = name
        self._parameters = parameters or {}
        self._client = OpenAI(max_retries=_RETRIES)

    def answer(self, spent: Counter, **request):
        """The model's message, as a dict. The call's tokens are added to `spent`."""
        done = self._client.chat.completions.create(
            model=self.name, extra_body=self._parameters, **request
        )
        if done.usage:
            spent.update(input=done.usage.prompt_tokens, output=done.usage.completion_tokens)
        said = done.choices[0].message.model_dump(exclude_none=True)
        calls = {"tool_calls": said["tool_calls"]} if said.get("tool_calls") else {}
        return {"role": "assistant", "content": said.get("content", "")} | calls


def add_model_options(parser, judge_help):
    parser.add_argument(
        "--model", required=True, help="the agent, at OPENAI_BASE_URL with OPENAI_API_KEY"
    )
    parser.add_argument("--judge", metavar="MODEL", help=judge_help)
    parser.add_argument(
        "--parameters",
        type=_json_object,
        default={},
        metavar="JSON",
        help="""added to each of the agent's requests, such as '{"temperature": 0}'""",
    )


def _json_object(text):
    try:
        if isinstance(value := json.loads(text), dict):
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text} is not a JSON object")
