"""Seasoned as a user installs it: outside the checkout, with nothing but its own dependencies."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from uv import find_uv_bin

from tests.support.model import LESSON, ScriptedModel
from tests.support.stack import until

ROOT = Path(__file__).parents[2]
EVENTS = ROOT / "examples" / "refund_desk" / "events.jsonl"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(find_uv_bin(), "build", "--out-dir", folder, ROOT)  # By way of the source distribution.
    return next(folder.glob("*.whl")).as_uri()


def git_url(folder):
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    run("git", *author, "commit", "--no-gpg-sign", "--message", "Release", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_learns_and_recalls(source, tmp_path):
    venv, state, roster = tmp_path / "venv", tmp_path / "state", tmp_path / "roster.yaml"
    run(find_uv_bin(), "venv", "--python", sys.executable, venv)
    wanted = f"seasoned[local] @ {source(tmp_path / 'source')}"
    run(find_uv_bin(), "pip", "install", "--python", venv, wanted, cwd=tmp_path)
    seasoned = venv / "bin" / "seasoned"
    roster.write_text("manager: {model: judge}")

    with ScriptedModel() as model:
        env = os.environ | {"SEASONED_CONFIG": roster, "OPENAI_BASE_URL": model.url}
        env |= {"OPENAI_API_KEY": "scripted", "PYTHONPATH": ""}
        dev = subprocess.Popen([seasoned, "dev", "--dir", state], env=env, cwd=tmp_path)
        try:
            until(lambda: (state / "env").exists() or dev.poll() is not None, 200)
            env |= dict(line.split("=", 1) for line in (state / "env").read_text().splitlines())

            def ask(*arguments):
                return json.loads(run(seasoned, *arguments, "--json", env=env, cwd=tmp_path))

            report = ask("publish", EVENTS, "--wait")
            assert (report["deferred"], report["failed"]) == (0, 0)
            best = ask("recall", "refund_agent", "refund for a sofa")["episodes"][0]
            assert (best["kind"], best["lesson"], best["seen"]) == ("large_refund", LESSON, 4)
            console = httpx.get(env["SEASONED_URL"], trust_env=False).raise_for_status()
            assert console.headers["content-type"].startswith("text/html")
        finally:
            dev.terminate()
            dev.wait()
