"""An OpenAI-compatible model on loopback that answers as a test tells it to.

As a process, for benchmarks: `python -m tests.support.model --port 8099 --delay 1`.
"""

import argparse
import asyncio
import inspect
import json
import re
import socket
import threading
from collections.abc import AsyncIterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from aiohttp import web

LESSON = "Check the request against the policy before acting."

_NUMBERED = re.compile(r'^\d+\. \(.*\) ("(?:[^"\\]|\\.)*")$', re.MULTILINE)


@dataclass
class Http:
    """A whole response. The body is JSON, text, bytes, or an async iterable of bytes."""

    status: int = 200
    headers: Mapping[str, str] | None = field(default_factory=dict)
    body: Any = ""


@dataclass
class Call:
    body: dict
    headers: Mapping[str, str]  # by a name in any case
    url: str = ""  # the path and the query

    @property
    def model(self):
        return self.body["model"]

    @cached_property
    def text(self):
        contents = (message["content"] for message in self.body["messages"])
        return "\n".join(
            one if isinstance(one, str) else "".join(part["text"] for part in one)
            for one in contents
        )

    @property
    def schema(self):
        """The verdict that is asked for: by response format, else by tool, else in words."""
        if named := self.body.get("response_format", {}).get("json_schema"):
            return named["name"]
        if tools := self.body.get("tools"):
            return tools[0]["function"]["name"]
        worded = re.search(r"\b(work|reply|regrade)_verdict\b", self.text)
        return worded and worded[0]

    @property
    def lessons(self):
        """The lessons shown. A verdict's number n means `lessons[n - 1]`."""
        return [json.loads(text) for text in _NUMBERED.findall(self.text)]

    @property
    def given(self):
        """The numbers of the lessons that are marked as given to the agent."""
        return [int(n) for n in re.findall(r'^(\d+)\. \(.*, given\) "', self.text, re.MULTILINE)]

    @property
    def event(self):
        """The event's part of the prompt, without the instructions and the lessons."""
        event = self.text.partition("\n<event>\n")[2].partition("\n</event>")[0]
        return f"context: {self.context}\n{event}" if self.context else event

    @property
    def context(self):
        """The event's context, on one line."""
        return " ".join(self.text.partition("\n<context>\n")[2].partition("</context>")[0].split())


def verdict(
    outcome,
    lesson=None,
    *,
    same_as=None,
    replaces=(),
    blamed=(),
    followed=(),
    basis="observed",
    tools=(),
    cause=None,
    situation=None,
):
    """A work verdict that teaches one lesson, or none."""
    taught = {
        "text": lesson,
        "tools": list(tools),
        "basis": basis,
        "same_as": same_as,
        "replaces": list(replaces),
    }
    return {
        "cause": cause,
        "outcome": outcome,
        "followed": list(followed),
        "blamed": list(blamed),
        "situation": situation,
        "lessons": [] if lesson is None else [taught],
    }


def default_script(call):
    """A valid verdict. Work goes as the mesh reported it, and always teaches `LESSON`."""
    if call.schema == "reply_verdict":
        return {
            "meaning": "go_ahead",
            "kind": "approval",
            "decision": "Approved the request as proposed.",
            "reason": None,
            "same_as": None,
        }
    if call.schema == "regrade_verdict":
        keep = {"action": "keep", "into": None, "reason": "Still useful."}
        return {"decisions": [{"lesson": n + 1, **keep} for n in range(len(call.lessons))]}
    went_badly = {"status: failed", "score: bad"} & set(call.event.splitlines())
    return verdict("failed" if went_badly else "worked", LESSON)


def completion(content, *, finish_reason="stop", usage=(0, 0), **message):
    """The body of a chat completion, for `Http(body=...)`."""
    message = {"role": "assistant", "content": content, **message}
    return {
        "id": "chatcmpl-scripted",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {
            "prompt_tokens": usage[0],
            "completion_tokens": usage[1],
            "total_tokens": sum(usage),
        },
    }


class ScriptedModel:
    """`script` takes a Call, and gives a verdict (dict), raw content (str) or an Http.

    It runs on the server's own loop and thread, so a script that waits must be async, and shares
    no asyncio object with the test. If it raises, the call gets a 500 and leaving the block raises.
    """

    def __init__(self, script=default_script, *, delay=0.0, port=0, keep_calls=True):
        self.script = script
        self.delay = delay
        self.calls = []
        self.count = 0
        self.in_flight = 0
        self.peak = 0
        self.port = port
        self._keep_calls = keep_calls
        self._errors = []

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    def __enter__(self):
        """Listen. Entering again later listens on the same port, as after an outage."""
        listener = socket.create_server(("127.0.0.1", self.port), backlog=2048)
        self.port = listener.getsockname()[1]
        started = threading.Event()
        self._thread = threading.Thread(
            target=asyncio.run, args=[self._serve(listener, started)], daemon=True
        )
        self._thread.start()
        assert started.wait(30), "the scripted model did not start"
        return self

    def __exit__(self, error_type, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(30)
        if self._errors and not error_type:
            raise self._errors[0]

    async def _serve(self, listener, started):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        app = web.Application(client_max_size=2**24)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_get("/calls", self._count)
        app.router.add_get("/v1/calls", self._count)
        runner = web.AppRunner(
            app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05
        )
        await runner.setup()
        await web.SockSite(runner, listener, backlog=2048).start()
        started.set()
        await self._stop.wait()
        await runner.cleanup()

    async def _count(self, _request):
        return web.json_response(self.count)

    async def _complete(self, request):
        call = Call(json.loads(await request.read()), request.headers.copy(), request.path_qs)
        self.count += 1
        if self._keep_calls:
            self.calls.append(call)
        self.in_flight += 1
        self.peak = max(self.peak, self.in_flight)
        try:
            if self.delay:
                await asyncio.sleep(self.delay)
            answer = self.script(call)
            return _response(call, await answer if inspect.isawaitable(answer) else answer)
        except Exception as error:
            self._errors.append(error)
            return web.Response(status=500)
        finally:
            self.in_flight -= 1


def _response(call, answer):
    if not isinstance(answer, Http):
        content = answer if isinstance(answer, str) else json.dumps(answer)
        usage = (len(call.text) // 4 + 1, len(content) // 4 + 1)
        if "tools" in call.body and not isinstance(answer, str):
            function = {"name": call.schema, "arguments": content}
            used = [{"id": "call_1", "type": "function", "function": function}]
            body = completion(None, finish_reason="tool_calls", usage=usage, tool_calls=used)
        else:
            body = completion(content, usage=usage)
        answer = Http(body=body)
    body = answer.body
    if not isinstance(body, str | bytes | AsyncIterable):
        body = json.dumps(body)
    return web.Response(
        status=answer.status,
        headers={"Content-Type": "application/json", **(answer.headers or {})},
        body=body.encode() if isinstance(body, str) else body,
    )


def main():
    parser = argparse.ArgumentParser(description="Serve valid verdicts. GET /calls counts them.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--delay", type=float, default=0, help="seconds before each answer")
    options = parser.parse_args()
    with ScriptedModel(delay=options.delay, port=options.port, keep_calls=False) as model:
        print(model.url, flush=True)
        with suppress(KeyboardInterrupt):
            threading.Event().wait()


if __name__ == "__main__":
    main()
