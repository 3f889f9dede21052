import logging
import secrets
import sys
from contextlib import ExitStack
from io import StringIO
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
import structlog

from seasoned.cli import main
from seasoned.settings import Settings
from tests.support.mesh import Mesh, Script
from tests.support.model import ScriptedModel
from tests.support.stack import sql

ROSTER = {
    "manager": {"model": "manager"},
    "agents": {
        "clerk": {"model": "own"},
        "boss": {"agent_type": "human", "intent_model": "intent"},
    },
}
EMPTY = """DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT tablename FROM pg_tables
                WHERE schemaname = 'public' AND tablename NOT IN ('migrations', 'installation')
    LOOP EXECUTE format('DELETE FROM %I', name); END LOOP;
END $$"""


@pytest.fixture(scope="session")
def reused_database(postgres):
    """Emptying one database is much quicker than making and migrating one for each test."""
    name = f"test_{secrets.token_hex(6)}"
    sql(postgres.url, f"CREATE DATABASE {name}")
    yield urlsplit(postgres.url)._replace(path=f"/{name}").geturl()
    sql(postgres.url, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def open_mesh(reused_database, kafka_settings, script, tmp_path, monkeypatch):
    """Each call stands for one more process, on the same database, topics and model."""
    sql(reused_database, EMPTY)
    with ScriptedModel(script) as model, ExitStack() as opened:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "scripted")

        def open_mesh(roster=ROSTER, *, on_kafka=False, **more):
            config = tmp_path / f"{secrets.token_hex(4)}.yaml"
            ours = {"database_url": reused_database, "config": config, "embedder": "none"}
            settings = Settings(**dict(kafka_settings) | ours | more)
            return opened.enter_context(Mesh(settings, model, roster, on_kafka=on_kafka))

        yield open_mesh


@pytest.fixture
def mesh(open_mesh):
    return open_mesh()


@pytest.fixture
def command(mesh, reused_database, monkeypatch, capsys):
    """Runs `seasoned` as an operator would, with the mesh's settings, but in this process."""
    monkeypatch.setenv("SEASONED_DATABASE_URL", reused_database)
    for name in ("config", "kafka_bootstrap", "kafka_group", "mesh_prefix"):
        monkeypatch.setenv(f"SEASONED_{name.upper()}", str(getattr(mesh.settings, name)))
    monkeypatch.setenv("USER", "operator")
    monkeypatch.setattr(logging.root, "handlers", [])
    logs = structlog.get_config()

    def command(*arguments, input="", status=0):
        monkeypatch.setattr(sys, "argv", ["seasoned", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", StringIO(input))
        capsys.readouterr()
        with pytest.raises(SystemExit) as ended:
            main()
        structlog.configure(**logs)
        out, err = capsys.readouterr()
        assert ended.value.code == status, out + err
        return SimpleNamespace(out=out, err=err)

    yield command
    logging.captureWarnings(False)
