import socket
import stat
import subprocess
import sys
from urllib.parse import urlsplit

import asyncpg
import psutil
import pytest

from seasoned.domain.errors import SeasonedError
from seasoned.local import Postgres, folder
from seasoned.local.fetching import fetched
from seasoned.local.process import Process
from tests.support import gone


async def ask(url, statement):
    connection = await asyncpg.connect(url)
    try:
        return await connection.fetchval(statement)
    finally:
        await connection.close()


async def test_postgres_keeps_its_data_and_address_under_a_folder_closed_to_others(tmp_path):
    closed = tmp_path / "closed, with 'ö'"
    closed.mkdir(mode=0o700)
    with Postgres(closed / "postgres") as server:
        url = server.url
        await ask(url, "CREATE TABLE kept AS SELECT 'ö' AS word")
        server.restart()
        assert await ask(url, "SELECT length(word) FROM kept") == 1
        with pytest.raises(asyncpg.InvalidPasswordError):
            await ask(url.replace(urlsplit(url).password, "guess"), "SELECT 1")
        with pytest.raises(SeasonedError, match="is in use"):
            Postgres(closed / "postgres").start()
    with Postgres(closed / "postgres") as server:
        assert server.url == url
        assert await ask(url, "SELECT word FROM kept") == "ö"
    assert stat.S_IMODE(closed.stat().st_mode) == 0o700


def test_a_server_that_cannot_start_says_why_and_frees_its_folder(tmp_path):
    with pytest.raises(SeasonedError, match=r"Postgres stopped: .*FATAL.*no_such_setting"):
        Postgres(tmp_path, {"no_such_setting": 1}).start()
    with folder.claim(tmp_path):
        pass


def test_a_port_is_kept_only_while_it_is_free(tmp_path):
    port = folder.kept_port(tmp_path / "port")
    assert folder.kept_port(tmp_path / "port") == port
    with socket.create_server((folder.HOST, port)):
        assert folder.kept_port(tmp_path / "port") != port


def test_a_child_that_ignores_the_request_to_stop_is_killed_with_its_own_children(tmp_path):
    command = ["sh", "-c", "trap '' TERM; sleep 60 & echo $!; wait"]
    process = Process("stubborn", command, tmp_path / "log", grace=0.2)
    process.wait_until(process.output)
    grandchild = psutil.Process(int(process.output()))
    process.stop()
    assert gone([grandchild])


def test_a_fetch_that_failed_is_done_afresh_and_one_that_worked_never_again(tmp_path):
    def broken(target, log):
        (target / "half").touch()
        Process("Fetching", ["sh", "-c", "echo no network; false"], log).finish()

    with pytest.raises(SeasonedError, match="Fetching failed: no network"):
        fetched("thing", broken, tmp_path)
    target = fetched("thing", lambda target, log: (target / "whole").touch(), tmp_path)
    assert fetched("thing", broken, tmp_path) == target
    assert [path.name for path in target.glob("[!.]*")] == ["whole"]


def test_without_the_extra_the_import_says_what_to_install():
    code = "import sys; sys.modules['rattler'] = None; import seasoned.local"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "SeasonedError" in said
    assert "seasoned[local]" in said
