from contextlib import ExitStack

import asyncpg
import pytest

from seasoned.settings import Settings
from tests.integration.released.dumps import FOLDER
from tests.support.mesh import Mesh
from tests.support.model import ScriptedModel
from tests.support.stack import wait_for

ROSTER = {
    "manager": {"model": "manager"},
    "agents": {"boss": {"agent_type": "human", "intent_model": "intent"}}
    | {name: {"model": "own"} for name in ("clerk", "editor", "night_clerk")},
}
# A plan expires, and feedback waits for its work only so long.
DATE_TODAY = "UPDATE public.plans SET created = now(); UPDATE public.deferred SET since = now()"


async def load(url, statements):
    connection = await asyncpg.connect(url)
    try:
        await connection.execute(statements)
    finally:
        await connection.close()


@pytest.fixture
def upgrade(database_url, tmp_path, monkeypatch):
    """Loads a release's dump, runs any statements on it, and opens it with today's code."""
    with ScriptedModel() as model, ExitStack() as opened:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "scripted")

        def upgrade(format, before=""):
            dump = (FOLDER / f"format_{format}.sql").read_text()
            wait_for(load(database_url, f"{dump};{DATE_TODAY};{before}"))
            config = tmp_path / "roster.yaml"
            settings = Settings(database_url=database_url, config=config, embedder="none")
            return opened.enter_context(Mesh(settings, model, ROSTER))

        yield upgrade
