"""The console's files, as the service and the wheel hand them out."""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest
from fastapi import APIRouter

from seasoned.service.app import build

ROOT = Path(__file__).resolve().parents[2]
STATIC = ROOT / "src/seasoned/service/console/static"
FILES = sorted(one.relative_to(STATIC).as_posix() for one in STATIC.rglob("*") if one.is_file())


@pytest.fixture
async def http():
    transport = httpx.ASGITransport(build(APIRouter()))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        yield client


async def test_every_file_is_served_with_no_token_under_a_strict_policy(http):
    pages = {"index.html": "/", "reference.html": "/docs"}
    assert set(pages) < set(FILES)
    for name in FILES:
        response = await http.get(pages.get(name, f"/console/{name}"))
        assert response.content == (STATIC / name).read_bytes(), name
        assert response.headers["x-content-type-options"] == "nosniff"
        rules = response.headers["content-security-policy"].split("; ")
        policy = dict(rule.split(" ", 1) for rule in rules)
        assert policy.pop("require-trusted-types-for") == "'script'"
        assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
        assert set(policy.values()) == {"'none'", "'self'"}


async def test_a_browser_checks_its_copy_each_time_and_fetches_only_what_changed(http):
    first = await http.get("/console/main.js")
    assert first.headers["cache-control"] == "no-cache"
    known = {"If-None-Match": first.headers["etag"]}
    assert (await http.get("/console/main.js", headers=known)).status_code == 304
    assert (await http.get("/console/keys.js", headers=known)).status_code == 200


@pytest.mark.parametrize("path", ["/console/", "/console/nope.js", "/console/%2e%2e/__init__.py"])
async def test_no_other_file_is_served(http, path):
    assert (await http.get(path)).status_code == 404


def test_the_wheel_holds_every_file(tmp_path):
    command = [sys.executable, "-m", "uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    assert {f"seasoned/service/console/static/{name}" for name in FILES} <= packed
