"""What a run is likely to cost: that of an agent that makes the right calls, one at a time."""

import json
from collections import Counter

from seasoned.judge import cost

# Rough sizes, in tokens.
_CALL, _TOOL_ANSWER, _RECALL, _VERDICT = 40, 60, 250, 300
_INSTRUCTIONS = {"mem0": 9000, "Seasoned": 3000}
_CHARACTERS_A_TOKEN = 4


def playing(task, *, recalls):
    spent, prompt = Counter(), len(json.dumps(task.tools)) // _CHARACTERS_A_TOKEN
    for turn, calls in zip(task.turns, task.gold, strict=True):
        prompt += len(turn) // _CHARACTERS_A_TOKEN + _RECALL * recalls
        for _ in range(len(calls) + 1):
            spent.update(input=prompt, output=_CALL)
            prompt += _CALL + _TOOL_ANSWER
    return spent


def learning(task, memory):
    steps = sum(len(calls) + 1 for calls in task.gold)
    return Counter(input=_INSTRUCTIONS[memory] + steps * (_CALL + _TOOL_ANSWER), output=_VERDICT)


def priced(model, spent):
    dollars = cost(model, spent["input"], spent["output"], {})
    price = "no price is known" if dollars is None else f"${dollars:,.2f} at list price"
    return f"{spent['input']:,} tokens in and {spent['output']:,} out of {model}, {price}"
