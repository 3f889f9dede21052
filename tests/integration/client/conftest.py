"""One running stack for this folder. Each test has an agent of its own in it."""

import json
import secrets
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from seasoned.client import Client
from tests.support.model import ScriptedModel, default_script
from tests.support.stack import OWNER, open_stack

ROSTER = {
    "manager": {"model": "judge"},
    "agents": {
        "approver": {"agent_type": "human", "intent_model": "judge"},
        "quiet": {"memory": {"experience": False}},
        "trial": {"holdout": 0.5},
    },
}


@pytest.fixture(scope="package")
def _stack(tmp_path_factory, postgres, kafka):
    folder = tmp_path_factory.mktemp("client")
    with ScriptedModel() as model, open_stack(folder, postgres, kafka, model, ROSTER) as stack:
        stack.start()
        yield stack


@pytest.fixture
def stack(_stack):
    _stack.model.script = default_script
    _stack.model.calls.clear()
    return _stack


@pytest.fixture
def agent():
    return f"agent-{secrets.token_hex(4)}"


@pytest.fixture
def new_token(stack):
    def create(**scope):
        wanted = {"name": secrets.token_hex(4), **scope}
        return stack.http.post("/api/tokens", json=wanted).raise_for_status().json()["token"]

    return create


@pytest.fixture
def connect(stack, agent):
    """Makes a client. It is patient, since the machine may be busy."""

    def client(transport="http", name=agent, cls=Client, **options):
        names = ("url", "kafka_bootstrap", "mesh_prefix", "experience_prefix")
        reach = stack.settings.model_dump(include=set(names)) | {"token": OWNER, "timeout": 30}
        return cls(name, transport=transport, **reach | options)

    return client


@pytest.fixture(params=["http", "kafka"])
async def client(request, connect):
    async with connect(request.param) as client:
        yield client


@pytest.fixture
def wire(stack):
    """A proxy at `url` in front of the service. It keeps what clients post, as they wrote it."""
    seen = SimpleNamespace(recalls=[], results=[], memories=[])

    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer = stack.http.post(self.path, json=body)
            if self.path == "/api/events":
                seen.results += body
            else:
                (seen.recalls if self.path.endswith("/recall") else seen.memories).append(body)
            self.send_response(answer.status_code)
            self.send_header("Content-Type", answer.headers["Content-Type"])
            self.end_headers()
            self.wfile.write(answer.content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        seen.url = f"http://127.0.0.1:{server.server_port}"
        yield seen
        server.shutdown()


@pytest.fixture
def closed():
    """An address that refuses connections."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{holder.getsockname()[1]}"


@pytest.fixture
def silent():
    """An address that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"
