"""Input past a limit is refused with its cause, and no input breaks the service."""

import json
import socket
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote, urlsplit

import psutil
import pytest

from tests.integration.service.desk import Desk, experience, lessons, ok, problem
from tests.support.stack import OWNER, until

MIB = 2**20
EVENTS, REMEMBER, RECALL = "/api/events", experience("clerk"), experience("clerk", "recall")
NOTICE = {"type": "run-result", "id": "n", "agent": "clerk", "origin": "notice"}


def nested(depth):
    return b'{"input": %b}' % (b"[" * depth + b"]" * depth)


def packed(value):
    return json.dumps(value, separators=(",", ":")).encode()


REFUSED = {
    "a large batch": (EVENTS, lambda: b" " * (4 * MIB + 1), 413, "4,194,304 bytes"),
    "a large memory": (REMEMBER, lambda: b" " * (MIB + 1), 413, "1,048,576 bytes"),
    "a large recall": (RECALL, lambda: b" " * (128 * 1024 + 1), 413, "131,072 bytes"),
    "a stream": (EVENTS, lambda: (b" " * MIB for _ in range(6)), 413, "4,194,304 bytes"),
    "a long batch": (EVENTS, lambda: packed([NOTICE] * 1001), 422, "1000"),
    "many values": (EVENTS, lambda: packed([NOTICE | {"steps": [{}] * MIB}]), 413, "values"),
    "open quotes": (EVENTS, lambda: b'"' + b'\\",' * MIB, 422, "invalid JSON"),
    "nesting": (REMEMBER, lambda: nested(65), 422, "nested"),
    "deep nesting": (REMEMBER, lambda: nested(100_000), 422, "recursion"),
    "a long query": (RECALL, lambda: packed({"query": "q" * 8001}), 422, "8000"),
    "many episodes": (RECALL, lambda: packed({"limit": 51}), 422, "50"),
    "a long number": (RECALL, lambda: b'{"limit": %b}' % (b"9" * 9000), 422, ""),
    "NUL": (RECALL, lambda: packed({"query": "paid\0twice"}), 422, "NUL"),
    "NaN": (RECALL, lambda: b'{"limit": NaN}', 422, "invalid JSON"),
    "a lone surrogate": (RECALL, lambda: b'{"query": "\\ud800"}', 422, "invalid JSON"),
    "Latin-1": (RECALL, lambda: b'{"query": "caf\xe9"}', 422, "invalid JSON"),
    "no body": (RECALL, lambda: b"", 422, "body"),
}


def peak_memory(process):
    status = Path(f"/proc/{process.process.pid}/status")
    if not status.exists():
        return psutil.Process(process.process.pid).memory_info().rss
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024


@pytest.fixture(autouse=True)
def _within_memory(stack):
    before = peak_memory(stack.services[0])
    yield
    assert peak_memory(stack.services[0]) - before < 100 * MIB


def connect(stack):
    address = urlsplit(stack.services[0].url)
    return socket.create_connection((address.hostname, address.port), 30)


def head(secret, size):
    lines = ["POST /api/events HTTP/1.1", "Host: seasoned", f"Authorization: Bearer {secret}"]
    return "\r\n".join([*lines, f"Content-Length: {size}", "", ""]).encode()


@pytest.mark.parametrize("case", REFUSED)
def test_a_body_past_a_limit_is_refused_with_its_cause(desk, case):
    path, body, status, cause = REFUSED[case]
    assert cause in problem(desk.http.post(path, content=body()), status)


def test_input_at_the_limits_is_taken(desk):
    assert ok(desk.http.post(EVENTS, json=[NOTICE] * 1000)) == {"accepted": 1000}
    assert ok(desk.http.post(EVENTS, json=[NOTICE | {"output": "a,[{" * 200_000}]))
    assert desk.remember("deep", None, **json.loads(nested(63)))["seen"] == 1
    assert desk.recalled(query="退" * 8000) == []


def test_the_longest_query_fits_in_a_url(stack, desk):
    target = f"{experience('clerk')}?query={quote('退' * 8000)}"
    with connect(stack) as line:
        line.sendall(head(OWNER, 0).replace(b"POST /api/events", b"GET " + target.encode()))
        assert line.recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize(("secret", "status"), [(OWNER, b"413"), ("wrong", b"401")])
def test_a_body_is_refused_before_it_is_sent(stack, secret, status):
    with connect(stack) as line:
        line.sendall(head(secret, 10**12))
        assert line.recv(12) == b"HTTP/1.1 " + status


def test_endless_headers_are_cut_off(stack):
    sent = 0
    with connect(stack) as line, suppress(ConnectionError):
        line.sendall(b"GET /healthz HTTP/1.1\r\nX-Padding: ")
        while sent < 64 * MIB:
            sent += line.send(b"x" * MIB)
    assert sent < 64 * MIB


def test_a_token_may_have_only_so_many_bytes_under_way(stack, desk):
    token = desk.token("operator")
    with ExitStack() as lines:
        for _ in range(8):
            lines.enter_context(connect(stack)).sendall(head(token.secret, 4 * MIB))
        # The last line is itself refused if it arrives beside one of these requests.
        while token.http.post(EVENTS, json=[]).is_success:
            lines.enter_context(connect(stack)).sendall(head(token.secret, 4 * MIB))
        assert "under way" in problem(token.http.post(EVENTS, json=[]), 429)
        assert desk.http.post(EVENTS, json=[]).is_success
    until(lambda: token.http.post(EVENTS, json=[]).is_success)


def test_an_unknown_route_or_method_is_a_problem_too(stack):
    assert problem(stack.http.get("/api/nothing"), 404)
    assert problem(stack.http.delete("/api/feed"), 405)
    assert "X-Tenant" in problem(stack.http.get("/api/feed", headers={"X-Tenant": "t" * 201}), 422)


def test_generated_requests_meet_no_server_error_and_the_described_answers(stack, tmp_path):
    desk = Desk(stack)
    episode = desk.remember("refund", "Check the receipt.")
    config = {"agent_name": "clerk", "episode_id": episode["id"], "lesson_id": episode["lesson_id"]}
    (tmp_path / "schemathesis.toml").write_text(
        "[parameters]\n" + "".join(f'{name} = "{value}"\n' for name, value in config.items())
    )
    checks = "not_a_server_error,response_schema_conformance,content_type_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{desk.http.base_url}/openapi.json",
    ]
    command += ["--header", f"Authorization: Bearer {desk.token('operator').secret}"]
    command += ["--checks", f"{checks},status_code_conformance", "--phases", "fuzzing"]
    command += ["--seed", "1", "--max-examples", "15", "--generation-database", "none"]
    command += ["--suppress-health-check", "all", "--no-color"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "request_broke" not in stack.logs()


def test_an_unknown_query_parameter_is_refused_on_every_route_and_nothing_is_done(stack, desk):
    desk.remember("refund", "Check the receipt.", subject="ada")
    refused = desk.http.post("/api/forget?dry_run=true", json={"subject": "ada"})
    assert problem(refused, 422).startswith("dry_run: ")
    assert desk.recall(kind="refund")["lessons"]
    for path, methods in stack.get("/openapi.json")["paths"].items():
        for method, operation in methods.items():
            url = path.format_map(defaultdict(lambda: "x"))
            answer = desk.http.request(method, url, params={"walrus": 1})
            if not path.startswith("/api/"):
                assert answer.is_success
                continue
            named = {one["name"] for one in operation["parameters"] if one["in"] == "query"}
            assert answer.status_code == 422
            # The route for traces answers with OTLP's own kind of error.
            detail = answer.text if "otlp" in path else problem(answer, 422)
            assert detail.endswith(f"takes {', '.join(sorted(named)) or 'none'}")
    assert stack.http.get("/", params={"utm_source": "mail"}).is_success


@pytest.mark.parametrize(
    "agent",
    ["team/lessons", "a/experience/x", "x/undo", "x/lessons/y", "100%2F", "é\n?#", ".", ".."],
)
def test_an_agent_of_any_name_is_reached_by_its_encoded_name(desk, agent):
    encoded = quote(agent, safe="").replace(".", "%2E")
    assert desk.remember("refund", "Check the receipt.", agent=encoded)["agent"] == agent
    assert desk.listed(encoded) == desk.recalled(encoded, kind="refund") == ["refund"]
    [lesson] = desk.get(lessons(encoded))["lessons"]
    assert desk.get(lessons(encoded, lesson["id"]))["text"] == "Check the receipt."
    assert desk.get(f"/api/agents/{encoded}/playbook")
    # A browser resolves `%2E%2E` as it does `..`, but not after a space, which a name loses.
    assert desk.listed(f"%20{encoded}") == ["refund"]


def test_a_slash_that_a_proxy_has_decoded_still_names_the_agent(desk):
    desk.remember("refund", "Check the receipt.", agent="team%2Fclerk")
    assert desk.listed("team/clerk") == ["refund"]
