"""Seasoned as its users run it, with one agent and that agent's client."""

import logging
import os
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

from benchmarks.speed.__main__ import servers
from benchmarks.speed.embedder import EMBEDDER
from seasoned.client import SyncClient
from tests.support.stack import open_stack, until

_PATIENCE = 900


class Installation(logging.Handler):
    """It keeps the client's warnings, since a recall that fails gives no lesson and no error."""

    def __init__(self, stack):
        super().__init__(logging.WARNING)
        self.stack = stack
        self._warnings = []

    def emit(self, record):
        self._warnings.append(record.getMessage())

    def start(self, *commands):
        started = self.stack.start(*commands)
        until(lambda: self.stack.get("/readyz")["embedder"] == "ready", _PATIENCE, "the embedder")
        return started

    def client(self, agent):
        wanted = {"name": uuid4().hex, "agent": agent}
        token = self.stack.http.post("/api/tokens", json=wanted).raise_for_status().json()["token"]
        url = self.stack.settings.url
        return SyncClient(agent, transport="http", url=url, token=token, timeout=_PATIENCE)

    def require_no_warning(self):
        if self._warnings:
            raise SystemExit(f"Seasoned's client warned: {self._warnings[0]}")

    def await_verdict(self, run):
        """A verdict that cannot be read is the judge's loss. A judge out of reach ends the run."""
        event = {"type": "run-result", "id": run.id}
        state = until(lambda: self.stack.states(event)[0], _PATIENCE, "the judge")
        if state["state"] == "deferred":
            raise SystemExit(f"The judge did not answer: {state['reason']}")
        if state["state"] != "filed":
            print(f"A run was {state['state']}: {state['reason']}", file=sys.stderr)


@contextmanager
def open_installation(judge):
    """With no process started yet. Postgres and Kafka are found as the tests find them."""
    roster = {"manager": {"model": judge}} if judge else {}
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory()))
        stack = held.enter_context(
            open_stack(folder, *servers(held, folder), roster=roster, embedder=EMBEDDER)
        )
        stack.env |= {name: value for name, value in os.environ.items() if "OPENAI_" in name}
        installation, log = Installation(stack), logging.getLogger("seasoned.client")
        log.addHandler(installation)
        held.callback(log.removeHandler, installation)
        yield installation
        if stalls := stack.logs().count("embedder_unavailable"):
            print(f"The embedder stalled {stalls} times, so recall went by words.", file=sys.stderr)
