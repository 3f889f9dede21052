"""URLs as providers hand them out, TLS, and a failover, on a primary and standby of its own."""

import socket
from urllib.parse import urlsplit

import asyncpg
import pytest

from seasoned.domain.errors import SeasonedError
from seasoned.settings import Settings
from seasoned.store.database import is_outage, open_database, open_pool
from seasoned.store.pool import PostgresUnreachable
from tests.support import eventually
from tests.support.clusters import PostgresPair
from tests.support.stack import sql

ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with PostgresPair(tmp_path_factory.mktemp("pair")) as pair:
        yield pair


@pytest.fixture(autouse=True)
def _no_files_of_the_users(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))


async def ask(url, query="SELECT true"):
    async with open_pool(Settings(database_url=url)) as pool:
        return await pool.fetchval(query)


@pytest.mark.parametrize(
    "query",
    ["sslmode=verify-full", "sslrootcert=system", "sslmode=require&channel_binding=require"],
)
async def test_a_certificate_is_checked_against_the_machines_authorities(pair, monkeypatch, query):
    url = f"{pair.primary.url}?{query}"
    with pytest.raises(SeasonedError, match=r"certificate is not trusted.*sslrootcert"):
        await ask(url)
    monkeypatch.setenv("SSL_CERT_FILE", str(pair.cert_file))
    assert await ask(url, ENCRYPTED)


async def test_the_machines_authorities_may_be_a_folder_with_no_file(pair, monkeypatch, tmp_path):
    url = f"{pair.primary.url}?sslmode=verify-full"
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    with pytest.raises(SeasonedError, match="no root certificates"):
        await ask(url)
    (tmp_path / "1a2b3c4d.0").symlink_to(pair.cert_file)
    assert await ask(url, ENCRYPTED)
    with pytest.raises(SeasonedError, match="Hostname mismatch"):
        await ask(url.replace("@127.0.0.1", "@localhost"))


async def test_jit_is_off_with_no_setting_of_the_session_that_would_pin_it(pair):
    sql(pair.url, "CREATE ROLE plain LOGIN PASSWORD 'secret'")
    url = f"postgresql://plain:secret@127.0.0.1:{pair.primary.port}{urlsplit(pair.url).path}"
    async with open_pool(Settings(database_url=url)) as pool, pool.acquire() as connection:
        await connection.fetch("SELECT $1::uuid[], $2::bigint[]", [], [])
        assert await connection.fetchval("SHOW jit") == "off"
        assert not await connection.fetch("SELECT name FROM pg_settings WHERE source = 'session'")


async def test_an_authority_of_ones_own_is_trusted_for_the_hosts_that_it_names(pair):
    url = f"{pair.primary.url}?sslmode=verify-full&sslrootcert={pair.cert_file}"
    assert await ask(url, ENCRYPTED)
    with pytest.raises(SeasonedError, match="Hostname mismatch"):
        await ask(url.replace("@127.0.0.1", "@localhost"))


async def test_libpqs_usual_parameters_are_taken(pair):
    query = (
        "connect_timeout=5&keepalives=1&keepalives_idle=30&gssencmode=disable&sslsni=1"
        "&channel_binding=prefer&client_encoding=UTF8&fallback_application_name=ours"
        "&target_session_attrs=read-write&options=-c%20work_mem%3D7MB"
    )
    shown = "SELECT current_setting('application_name') || current_setting('work_mem')"
    assert await ask(f"{pair.url}?{query}", shown) == "ours7MB"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("sslmode=verify", "sslmode"),
        ("sslmode=verify-ca", "root certificate"),
        ("sslmode=verify-full&sslrootcert=absent.pem", "the file that sslrootcert names"),
        (f"sslmode=verify-full&sslrootcert={__file__}", "check sslrootcert"),
        ("connect_timeout=soon", "connect_timeout"),
        ("require_auth=gss", "require_auth is not supported"),
        ("walrus=1", "walrus"),
    ],
)
async def test_a_wrong_parameter_is_named_and_is_no_reason_to_wait(pair, query, cause):
    with pytest.raises(SeasonedError, match=cause) as raised:
        await ask(f"{pair.primary.url}?{query}")
    assert not isinstance(raised.value, PostgresUnreachable)
    assert urlsplit(pair.url).password not in str(raised.value)


async def test_a_silent_host_and_a_standby_do_not_hide_the_primary(pair):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        ports = silent.getsockname()[1], pair.standby.port
        others = "".join(f"127.0.0.1:{port}," for port in ports)
        url = pair.primary.url.replace("@", f"@{others}") + "?connect_timeout=1"
        assert await ask(url, "SELECT inet_server_port()") == pair.primary.port


@pytest.mark.parametrize(
    ("statement", "outage"),
    [
        ("SELECT (SELECT generate_series(1, 2))", False),
        ("SELECT 1 / 0", False),
        ("DO $$ BEGIN RAISE 'no'; END $$", False),
        ("SELECT no_such_function()", False),
        ("SELECT FROM no_such_table", True),
        ("SET ROLE pg_monitor; SELECT FROM pg_authid", True),
        ("BEGIN READ ONLY; CREATE TABLE t ()", True),
        ("SET statement_timeout = 1; SELECT pg_sleep(5)", True),
        ("SELECT pg_terminate_backend(pg_backend_pid())", True),
        ("DO $$ BEGIN RAISE deadlock_detected; END $$", True),
        ("DO $$ BEGIN RAISE disk_full; END $$", True),
    ],
)
async def test_only_what_no_single_event_causes_is_an_outage(pair, statement, outage):
    async with open_pool(Settings(database_url=pair.url)) as pool:
        with pytest.raises(asyncpg.PostgresError) as raised:
            await pool.execute(statement)
    assert is_outage(raised.value) == outage


async def test_a_reader_refuses_a_schema_that_is_behind_and_changes_nothing(database_url):
    with pytest.raises(SeasonedError, match="run `seasoned migrate`"):
        async with open_database(Settings(database_url=database_url), migrate=False):
            pass
    assert not sql(database_url, "SELECT FROM pg_tables WHERE schemaname = 'public'")


async def test_the_pool_follows_the_primary_through_a_failover_and_leaves_a_read_only_node(pair):
    async with open_pool(Settings(database_url=pair.url)) as pool:

        async def written_on():
            try:
                return await pool.fetchval("INSERT INTO t VALUES (1) RETURNING inet_server_port()")
            except Exception as error:
                if not is_outage(error):
                    raise

        await pool.execute("CREATE TABLE t (n int)")
        assert await written_on() == pair.primary.port
        pair.fail_over()
        assert await eventually(written_on) == pair.primary.port
        assert await pool.fetchval("SELECT count(*) FROM t") == 2

        # As in a switchover that drops no connection: the roles change under the pool.
        sql(pair.standby.url, "ALTER SYSTEM SET synchronous_standby_names = ''")
        sql(pair.standby.url, "SELECT pg_reload_conf(), pg_promote()")
        sql(pair.primary.url, "ALTER SYSTEM SET default_transaction_read_only = on")
        sql(pair.primary.url, "SELECT pg_reload_conf()")

        async def moved():
            return await written_on() == pair.standby.port

        await eventually(moved)
