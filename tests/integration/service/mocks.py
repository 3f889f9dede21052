"""A trace collector and an embedding service on loopback, and the judge's script."""

import json
import re
import threading
import zlib
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.model import Http, default_script

GARBLED = set()
"""An event that holds one of these gets no valid verdict."""
REFUSED = set()
"""A call for one of these verdicts is refused."""


def script(call):
    """A run teaches the words after `teach`, for the cause after `because`.

    With `blame` or `obeyed` it blames or follows the lessons that it was given. With `hearsay` its
    lesson is only claimed, and with `instead` it replaces the first one shown.
    """
    if call.model == "broken":
        return Http(401, body={"error": {"message": "no such key"}})
    if call.schema in REFUSED:
        return Http(400, body={"error": {"message": "this request is not allowed"}})
    if any(words in call.event for words in GARBLED.copy()):
        return "Sorry, no."
    verdict = default_script(call)
    if call.schema == "work_verdict":
        if taught := re.search(r"teach ([\w ]+)", call.event):
            verdict["lessons"][0]["text"] = taught[1]
        if "hearsay" in call.event:
            verdict["lessons"][0]["basis"] = "claimed"
        if "instead" in call.event:
            verdict["lessons"][0]["replaces"] = [1]
        if taught and taught[1] == "nothing":
            verdict["lessons"] = []
        if cause := re.search(r"because ([\w ]+)", call.event):
            verdict["cause"] = cause[1]
        if "obeyed" in call.event:
            verdict["followed"] = call.given
        if "blame" in call.event:
            verdict["blamed"] = call.given or [1]
    elif call.schema == "reply_verdict" and "too dear" in call.event:
        verdict |= {"meaning": "hold", "decision": "Held the order.", "reason": "It is too dear."}
    elif call.schema == "regrade_verdict":
        for decision, lesson in zip(verdict["decisions"], call.lessons, strict=True):
            if "useless" in lesson:
                decision |= {"action": "retire", "reason": "It says nothing."}
            elif "twin" in lesson and decision["lesson"] > 1:
                decision |= {"action": "merge", "into": 1, "reason": "It says the same."}
    return verdict


@contextmanager
def serving(mock):
    """Gives `mock` a `url`, at which its `answer` takes each body that is posted."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            status, body = mock.answer(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # A process that is killed hangs up.
        mock.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield mock
        finally:
            server.shutdown()


class Collector:
    def __init__(self):
        self.bodies = []

    def answer(self, body):
        self.bodies.append(body)
        return 200, b""

    def spans(self, trace):
        """The spans of one trace, by name."""
        return {
            span.name: span
            for body in list(self.bodies)
            if bytes.fromhex(trace) in body
            for resource in ExportTraceServiceRequest.FromString(body).resource_spans
            for scope in resource.scope_spans
            for span in scope.spans
            if span.trace_id.hex() == trace
        }


class Embeddings:
    """A text's vector is the sum of its words', and it knows one pair of synonyms."""

    def __init__(self):
        self.texts = []
        self.down = False
        self.open = threading.Event()
        self.open.set()
        self.slow_on = ""  # While it is not open, texts that hold this wait.

    def answer(self, body):
        asked = json.loads(body)
        self.texts += asked["input"]
        if any(self.slow_on in text for text in asked["input"]):
            self.open.wait(60)
        if self.down or any("indigestible" in text for text in asked["input"]):
            return 503 if self.down else 400, b"{}"
        data = [
            {"index": at, "embedding": self._vector(asked["model"], text).tolist()}
            for at, text in enumerate(asked["input"])
        ]
        return 200, json.dumps({"data": data}).encode()

    def _vector(self, model, text):
        words = re.findall(r"\w+", text.lower().replace("automobile", "car")) or [""]
        seeds = (zlib.crc32(f"{model} {word}".encode()) for word in words)
        width = 256 if model == "first" else 320
        return sum(np.random.default_rng(seed).normal(size=width) for seed in seeds)
