"""The stub model: an OpenAI-compatible server that costs little, in a process of its own."""

import itertools
import json
import socket
import sys
from asyncio import Event, sleep
from contextlib import asynccontextmanager
from statistics import median

import httpx
import uvloop
from aiohttp import web

from benchmarks.speed.children import child
from benchmarks.speed.work import lesson
from tests.support.model import verdict

SLOW, SILENT, AGREEING = "slow", "silent", "agreeing"
"""Models that take 5 s, that never answer, and that agree with the first lesson shown."""

_DELAYS = {SLOW: 5, SILENT: 3600}


class Model:
    def __init__(self, url):
        self.url = url

    async def seen(self):
        """Since it was last asked: `calls`, `peak` in flight, `last` request, `median prompt`."""
        async with httpx.AsyncClient(trust_env=False) as http:
            return (await http.post(f"{self.url}/seen")).raise_for_status().json()


@asynccontextmanager
async def open_model(delay=0):
    async with child(__name__, delay) as process:
        yield Model(await process.said())


class _Server:
    def __init__(self, delay):
        self._delay = delay
        self._numbers = itertools.count()
        self._calls = self._in_flight = self._peak = 0
        self._last = None
        self._prompts = []

    async def complete(self, request):
        asked = json.loads(await request.read())
        if asked["response_format"].get("json_schema", {}).get("name") == "regrade_verdict":
            return web.json_response(_completion(asked, {"decisions": []}))  # Nothing to tidy.
        self._last = asked
        self._calls += 1
        self._in_flight += 1
        self._peak = max(self._peak, self._in_flight)
        if delay := _DELAYS.get(asked["model"], self._delay):
            await sleep(delay)
        self._in_flight -= 1
        completion = _completion(asked, _answer(asked, next(self._numbers)))
        self._prompts.append(completion["usage"]["prompt_tokens"])
        return web.json_response(completion)

    async def seen(self, _request):
        seen = {"calls": self._calls, "peak": self._peak, "last": self._last}
        seen["median prompt"] = median(self._prompts or [0])
        self._calls = self._peak = 0
        self._prompts.clear()
        return web.json_response(seen)


def _answer(asked, number):
    if asked["response_format"]["type"] == "json_object":  # mem0 asks this way.
        return {"memory": [{"id": "0", "text": lesson(number)}]}
    same_as = 1 if asked["model"] == AGREEING else None
    return verdict("worked", lesson(number), same_as=same_as)


def _completion(asked, answer):
    content = json.dumps(answer)
    # A token is taken as four characters.
    prompt = sum(len(message["content"]) for message in asked["messages"])
    prompt, answer = (prompt + len(json.dumps(asked["response_format"]))) // 4, len(content) // 4
    message = {"role": "assistant", "content": content}
    return {
        "id": "chatcmpl-stub",
        "object": "chat.completion",
        "created": 0,
        "model": asked["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
        "usage": {
            "prompt_tokens": prompt,
            "completion_tokens": answer,
            "total_tokens": prompt + answer,
        },
    }


async def _serve(delay):
    server, app = _Server(delay), web.Application()
    app.router.add_post("/v1/chat/completions", server.complete)
    app.router.add_post("/v1/seen", server.seen)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    listener = socket.create_server(("127.0.0.1", 0))
    await web.SockSite(runner, listener, backlog=1024).start()
    print(json.dumps(f"http://127.0.0.1:{listener.getsockname()[1]}/v1"), flush=True)
    await Event().wait()


if __name__ == "__main__":
    uvloop.run(_serve(float(sys.argv[1])))
