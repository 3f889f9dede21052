"""The commands, as a person types them."""

import io
import json
import socket
import sys
from types import SimpleNamespace

import pytest
import typer

from tests.integration.service.desk import experience

HOSTILE = "[bold red]Check[/] :smile: [/oops] \x1b]0;title\x07 \x9b31m \u202e it."
ESCAPES = set("\x1b\x07\x9b\u202e")


def test_publish_names_each_bad_line_sends_the_rest_and_says_what_to_do(stack, desk):
    good = desk.run("refund")
    lines = [
        json.dumps(good).encode(),
        b"",
        b"nonsense",
        json.dumps(desk.run("refund", id=None)).encode(),
        b" " * 2**20 + json.dumps(desk.run("refund")).encode(),
        b'{"type": "caf\xe9"}',
        json.dumps([good]).encode(),
        json.dumps(good).encode(),
        json.dumps(desk.run(None) | {"type": "Run_Result"}).encode(),
        json.dumps(desk.run("refund", agent="stranded")).encode(),
    ]
    (stack.folder / "saved.jsonl").write_bytes(b"\xef\xbb\xbf" + b"\r\n".join(lines))
    done = stack.run("publish", "saved.jsonl", "--wait", check=False)
    assert done.returncode == 1
    causes = ("3: invalid JSON", "4: id: ", "5: over the limit", "6: invalid JSON", "7: should")
    for complaint, cause in zip(done.stderr.splitlines(), causes, strict=True):
        assert complaint.startswith(f"seasoned: saved.jsonl, line {cause}")
    assert done.stdout.splitlines()[:3] == [
        "Published 4 events, and left out 5 bad lines.",
        "1 filed, 1 skipped, 1 deferred, 0 failed.",
        "1 event repeated an earlier id, which counts once.",
    ]
    assert "`responsibility`" in done.stdout
    assert "OPENAI_API_KEY" in done.stdout


def test_publish_will_not_wait_with_a_token_that_cannot_see_the_events(seasoned, desk, monkeypatch):
    monkeypatch.setenv("SEASONED_TOKEN", desk.token("agent", "clerk").secret)
    done = seasoned("publish", "-", "--wait")
    assert (done.code, done.out) == (1, "")
    assert "operator" in done.err


def test_a_lesson_is_never_read_as_markup_or_as_an_escape(seasoned, desk):
    episode = desk.remember("refund", HOSTILE, steps=[HOSTILE])
    named = ("clerk", episode["id"][:8].upper(), "--tenant", desk.tenant)
    listing = ("list", "clerk", "--tenant", desk.tenant)
    for arguments in (listing, ("confirm", *named, "--note", HOSTILE), ("show", *named)):
        done = seasoned(*arguments)
        assert "[bold red]Check[/] :smile: [/oops]" in done.out
        assert ESCAPES.isdisjoint(done.out)
    printed = seasoned(*listing, "--json").out
    assert ESCAPES.isdisjoint(printed)
    assert json.loads(printed)["episodes"][0]["lesson"] == HOSTILE


def test_on_a_narrow_terminal_a_lesson_goes_under_its_row(seasoned, desk, monkeypatch):
    lesson = "Confirm the new address with the customer before any change."
    desk.remember("change shipping address", lesson)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, row, under, count = seasoned("list", "clerk", "--tenant", desk.tenant).out.splitlines()
    assert row.split()[2:] == ["change_shipping_address", "work", "worked", "1", "unconfirmed"]
    assert lesson in under
    assert count == "1 of 1 episode."


@pytest.mark.parametrize("action", ["confirm", "retire"])
def test_a_review_is_of_the_revision_that_was_shown(seasoned, desk, monkeypatch, action):
    episode = desk.remember("refund", "Refund opened boxes.")
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(typer, "confirm", lambda *_, **__: desk.remember("refund", "Never do."))
    arguments = (action, "clerk", episode["id"], "--tenant", desk.tenant)
    done = seasoned(*arguments)
    assert "Refund opened boxes." in done.out
    assert done.code == 1
    assert "(409)" in done.err
    assert desk.listed(review="unconfirmed") == ["refund"]

    assert seasoned(*arguments, "--yes").code == 0
    assert desk.get(experience("clerk", episode["id"]))["review"].startswith(action)


def test_a_terminal_that_lacks_a_script_breaks_no_command(seasoned, desk, monkeypatch):
    desk.remember("refund", "先退款 first")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written := io.BytesIO(), "ascii"))
    for flags, shown in (([], "??? first"), (["--json"], "先退款 first")):
        assert seasoned("list", "clerk", "--tenant", desk.tenant, *flags).code == 0
        assert shown.encode() in written.getvalue()


def test_spend_is_a_table(seasoned, stack, desk):
    assert "No model was called" in seasoned("spend", "--tenant", desk.tenant).out
    stack.publish(desk.run("refund"))
    row = seasoned("spend", "--tenant", desk.tenant).out.splitlines()[-1]
    assert row.split()[:4] == [desk.tenant, "clerk", "own", "1"]


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["list", "clerk", "--review", "good"], {}, "review: "),
        (["list", "clerk", "--query", "q" * 70_000], {}, "too long"),
        (["show", "quiet", "abc"], {}, "no episode or lesson whose id starts with abc"),
        (["show", "clrek", "abc"], {}, "did you mean clerk?"),
        (["retire", "clerk", "../x"], {}, "hexadecimal"),
        (["list", "clerk"], {"SEASONED_TOKEN": "wrong"}, "does not accept SEASONED_TOKEN"),
        (["list", "clerk"], {"SEASONED_TOKEN": ""}, "SEASONED_TOKEN is not set"),
        (["list", "clerk"], {"SEASONED_URL": "http://127.0.0.1:port"}, "SEASONED_URL"),
        (["token", "create", "x", "--role", "agent"], {}, "--agent"),
        (["token", "create", "x", "--role", "owner", "--tenant", "t"], {}, "all tenants"),
        (["token", "create", "Owner"], {}, "pick another"),
    ],
)
def test_a_mistake_is_one_line_with_its_cause(seasoned, monkeypatch, arguments, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    done = seasoned(*arguments)
    assert (done.code, done.out, done.err.count("\n")) == (1, "", 1)
    assert cause in done.err


def test_a_service_that_is_down_is_named(seasoned, monkeypatch):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SEASONED_URL", url := f"http://127.0.0.1:{held.getsockname()[1]}")
        assert f"cannot reach SEASONED_URL {url}" in seasoned("list", "clerk").err


def test_mask_uses_the_rosters_patterns_and_refuses_other_encodings(
    seasoned, tmp_path, monkeypatch
):
    (tmp_path / "roster.yaml").write_text("masking: {patterns: [{pattern: Bluebird}]}")
    monkeypatch.setenv("SEASONED_CONFIG", str(tmp_path / "roster.yaml"))
    text = "\ufeffAsk jo@example.com about Bluebird, over 500\n".encode()
    assert seasoned("mask", input=text).out == "Ask [email] about [reference], over 500\n"
    assert "not UTF-8" in seasoned("mask", input=b"caf\xe9").err


def test_mask_jsonl_keeps_other_fields_and_names_a_bad_line(stack):
    lines = '\ufeff{"n": 1, "text": "jo@example.com"}\r\n\r\n{"text": 3}\r\n'
    done = stack.run("mask", "--jsonl", input=lines, check=False)
    assert json.loads(done.stdout) == {"n": 1, "text": "[email]"}
    assert done.stderr.startswith("seasoned: line 3: ")
