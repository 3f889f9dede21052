"""Seasoned as a user installs it: outside the checkout, with nothing but its own dependencies."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement
from uv import find_uv_bin

from tests.support.model import LESSON, ScriptedModel
from tests.support.stack import until

ROOT = Path(__file__).parents[2]
EVENTS = ROOT / "examples" / "refund_desk" / "events.jsonl"
PROJECTS = {"seasoned": "", "seasoned-client": "packages/client"}
AGENT = """
from importlib.util import find_spec
from seasoned.client import SyncClient

assert not any(map(find_spec, "faust asyncpg onnxruntime numpy openai fastapi regex yaml".split()))
for transport in ("http", "kafka"):
    with SyncClient("refund_agent", transport=transport, timeout=30) as client:
        with client.work("large refund", "a sofa") as run:
            run.finish(messages=[{"role": "assistant", "content": "Refunded."}])
        client.feedback("good", run=run.id)
        assert run.lessons
"""
IMPORTING = """
import sys, seasoned.client.adapter, seasoned.client.over_kafka

print(*(one.__file__ for name, one in sys.modules.items() if name.startswith("seasoned.")))
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def pip(venv, command, *arguments):
    return run(find_uv_bin(), "pip", command, "--python", venv, *arguments, cwd=venv)


def installed(venv, *wanted):
    run(find_uv_bin(), "venv", "--python", sys.executable, venv)
    pip(venv, "install", *wanted)
    return venv


def git_url(folder):
    for name in ("src", "packages"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    run("git", "init", cwd=folder)
    run("git", "add", ".", cwd=folder)
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    run("git", *author, "commit", "--no-gpg-sign", "--message", "Release", cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """Each is built by way of its source distribution."""
    built = {}
    for name, project in PROJECTS.items():
        folder = tmp_path_factory.mktemp(name)
        run(find_uv_bin(), "build", "--out-dir", folder, ROOT / project)
        built[name] = next(folder.glob("*.whl")).as_uri()
    return built


def test_an_installed_copy_learns_and_the_light_client_recalls(wheels, tmp_path):
    state, roster = tmp_path / "state", tmp_path / "roster.yaml"
    venv = installed(tmp_path / "venv", f"seasoned[local] @ {wheels['seasoned']}")
    host = installed(tmp_path / "host", wheels["seasoned-client"])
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
            run(host / "bin" / "python", "-c", AGENT, env=env, cwd=tmp_path)
            console = httpx.get(env["SEASONED_URL"], trust_env=False).raise_for_status()
            assert console.headers["content-type"].startswith("text/html")
        finally:
            dev.terminate()
            dev.wait()


def test_a_git_url_installs_the_same_files_as_the_built_packages(wheels, tmp_path):
    def files(venv):
        """With the metadata, which names the dependencies, but not an installer's own notes."""
        (site,) = venv.glob("lib/*/site-packages")
        return {
            path.relative_to(site).as_posix(): path.read_bytes()
            for path in site.rglob("*")
            if path.is_file()
            and (
                path.parent.suffix != ".dist-info" or path.name in ("METADATA", "entry_points.txt")
            )
        }

    url = git_url(tmp_path / "source")
    urls = url, f"{url}#subdirectory={PROJECTS['seasoned-client']}"
    from_git = files(installed(tmp_path / "git", "--no-deps", *urls))
    assert {"seasoned/cli/recall.py", "seasoned_client/client/sync.py"} < from_git.keys()
    assert from_git == files(installed(tmp_path / "built", "--no-deps", *wheels.values()))


@pytest.mark.parametrize("removed", ["seasoned", "seasoned-client"])
def test_either_package_may_be_uninstalled_from_beside_the_other(removed, wheels, tmp_path):
    def imported_from():
        code = "import seasoned.client as c; c.Client('a', token='t'); print(c.__file__)"
        env = os.environ | {"PYTHONPATH": ""}
        return Path(run(venv / "bin" / "python", "-c", code, env=env, cwd=venv)).parents[1].name

    venv = installed(tmp_path / "venv", wheels["seasoned-client"])
    pip(venv, "install", "--no-deps", wheels["seasoned"])
    assert imported_from() == "seasoned"
    pip(venv, "uninstall", removed)
    assert imported_from() == ("seasoned_client" if removed == "seasoned" else "seasoned")


def test_the_light_client_works_from_a_folder_and_holds_only_what_it_imports(wheels, tmp_path):
    venv, folder = tmp_path / "venv", tmp_path / "lambda"
    installed(venv, "--target", folder, wheels["seasoned-client"])
    env = os.environ | {"PYTHONPATH": str(folder)}
    loaded = run(venv / "bin" / "python", "-c", IMPORTING, env=env, cwd=venv).split()
    carried = set((folder / "seasoned_client").rglob("*.py"))
    adapters = {"langchain.py", "openai_agents.py", "pydantic_ai.py"}
    assert {one.name for one in carried - set(map(Path, loaded))} == adapters
    assert not {one.stem for one in carried} & {"episode", "lesson", "record", "roster"}


def test_the_light_package_has_the_full_ones_version_and_constraints():
    full, light = (
        tomllib.loads((ROOT / at / "pyproject.toml").read_text())["project"]
        for at in PROJECTS.values()
    )
    assert all(light[key] == full[key] for key in ("version", "requires-python"))
    assert light["optional-dependencies"].items() <= full["optional-dependencies"].items()
    (wider,) = map(Requirement, set(light["dependencies"]) - set(full["dependencies"]))
    assert version(wider.name) in wider.specifier
