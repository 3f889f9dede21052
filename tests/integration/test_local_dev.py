import stat
import subprocess
import sys
import time
from unittest.mock import MagicMock

import httpx
import psutil
import pytest

from seasoned.domain.errors import SeasonedError
from seasoned.local import dev
from tests.support import gone

NAMES = {"SEASONED_DATABASE_URL", "SEASONED_KAFKA_BOOTSTRAP", "SEASONED_URL", "SEASONED_TOKEN"}


def start(dir, *flags):
    """Run the command until it is ready. Return it, its descendants and its settings."""
    (dir / "env").unlink(missing_ok=True)
    process = subprocess.Popen([sys.executable, "-m", "seasoned", "dev", "--dir", dir, *flags])
    while not (dir / "env").exists():
        assert process.poll() is None
        time.sleep(0.1)
    settings = dict(line.split("=", 1) for line in (dir / "env").read_text().splitlines())
    return process, psutil.Process(process.pid).children(recursive=True), settings


def client(settings):
    token = {"Authorization": f"Bearer {settings['SEASONED_TOKEN']}"}
    return httpx.Client(base_url=settings["SEASONED_URL"], headers=token, trust_env=False)


def test_dev_stays_on_loopback_keeps_its_state_and_leaves_nothing_running(tmp_path, monkeypatch):
    monkeypatch.setenv("SEASONED_EMBEDDER", "none")
    monkeypatch.setenv("SEASONED_HOST", "127.0.0.2")
    monkeypatch.setenv("SEASONED_KAFKA_SECURITY_PROTOCOL", "SSL")
    process, family, settings = start(tmp_path)
    try:
        assert set(settings) == NAMES
        assert stat.S_IMODE((tmp_path / "env").stat().st_mode) == 0o600
        sockets = [s for p in family if p.is_running() for s in p.net_connections()]
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
        with client(settings) as http:
            lesson = {"kind": "refund", "outcome": "worked", "lesson": "Check the receipt."}
            http.post("/api/agents/clerk/experience", json=lesson).raise_for_status()
        with pytest.raises(SeasonedError, match="is in use"), dev.running(tmp_path):
            pass
        assert (tmp_path / "env").exists()
    finally:
        process.kill()
        process.wait()
    assert gone(family)

    process, family, again = start(tmp_path, "--no-worker")
    try:
        assert again == settings
        with client(settings) as http:
            assert http.get("/api/agents/clerk/experience").json()["total"] == 1
    finally:
        process.terminate()
        assert process.wait() == 0
    assert gone(family, timeout=0)
    assert not (tmp_path / "env").exists()


def test_a_child_that_dies_at_start_up_gives_its_error_line(tmp_path, monkeypatch, kafka, postgres):
    # The run's own servers stand in for a new pair, which would take ten seconds to start.
    for name, server in {"Kafka": kafka, "Postgres": postgres}.items():
        running = MagicMock(**{field: getattr(server, field, "") for field in ("bootstrap", "url")})
        monkeypatch.setattr(dev, name, lambda dir, running=running: running)
    wrong = dev.running(tmp_path, worker=False, env={"SEASONED_RATE_LIMIT": "many"})
    with pytest.raises(SeasonedError, match=r"serve stopped: .*SEASONED_RATE_LIMIT"), wrong:
        pass
