"""A plain tool-calling loop, with no instructions, as BFCL runs a model that can call tools."""

from collections import Counter

from openai import BadRequestError

from benchmarks.lift.bfcl import Attempt

MAX_STEPS = 20  # in one turn, as in BFCL


def play(task, model, prepare=dict):
    """Do the task. `prepare` takes a request's arguments, and adds what a memory recalls."""
    attempt, messages, spent = Attempt(task), [], Counter()

    def converse():
        for turn in task.turns:
            attempt.begin_turn()
            messages.append({"role": "user", "content": turn})
            for _ in range(MAX_STEPS + 1):
                said = model.answer(spent, **prepare(messages=messages, tools=task.tools))
                messages.append(said)
                if "tool_calls" not in said:
                    break
                for call in said["tool_calls"]:
                    answer = attempt.call(call["function"]["name"], call["function"]["arguments"])
                    messages.append({"role": "tool", "tool_call_id": call["id"], "content": answer})
            else:
                return f"A turn took more than {MAX_STEPS} steps."
        return attempt.fault()

    try:
        fault = converse()
    except BadRequestError as error:
        if error.code != "context_length_exceeded":
            raise
        fault = "The conversation outgrew the model's context."
    return {"right": not fault, "fault": fault, "spent": spent, "messages": messages}
