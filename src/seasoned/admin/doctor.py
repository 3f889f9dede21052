"""What `doctor` checks. It changes nothing, and pays for one tiny call to each model."""

import asyncio
from contextlib import aclosing
from itertools import chain

from seasoned.admin.findings import Finding
from seasoned.admin.kafka_checks import check_kafka
from seasoned.config import read_roster
from seasoned.domain.errors import SeasonedError
from seasoned.domain.roster import Roster
from seasoned.judge import BadVerdict, Judge, ModelUnavailable, endpoint_for
from seasoned.recall.embedder import EmbedderUnavailable, load_embedder
from seasoned.settings import Settings
from seasoned.store import migrating, rights
from seasoned.store.database import Pool, open_pool


async def check_setup(settings: Settings, embedder_state: str | None = None) -> list[Finding]:
    """Check all but Postgres. A running service passes its embedder's state, to load no second."""
    roster, first = _roster(settings)
    found = await asyncio.gather(
        check_kafka(settings, roster),
        _models(settings, roster),
        _embedder(settings, embedder_state),
    )
    return [first, *chain(*found)]


def _roster(settings: Settings) -> tuple[Roster | None, Finding]:
    try:
        roster = read_roster(settings.config)
    except SeasonedError as error:
        return None, Finding("roster", "fault", str(error), "Mend the file at SEASONED_CONFIG.")
    if settings.config is None:
        fix = "Set SEASONED_CONFIG to the mesh's YAML file."
        return roster, Finding("roster", "warning", "none, so no agent is declared", fix)
    return roster, Finding("roster", "ok", f"{len(roster.agents)} agents declared")


async def check_postgres(settings: Settings) -> list[Finding]:
    try:
        async with open_pool(settings, tune=False) as pool:
            version = await pool.fetchval("SHOW server_version")
            reached = Finding("database", "ok", f"Postgres {version.split()[0]}")
            return [reached, *await _schema(pool)]
    except SeasonedError as error:
        fix = "Check SEASONED_DATABASE_URL, and that the server runs and has that database."
        return [Finding("database", "fault", str(error), fix)]


async def _schema(pool: Pool) -> list[Finding]:
    if lacking := await rights.lacking(pool):
        fix = "Connect as the schema's owner, or grant these to this user."
        return [Finding("database rights", "fault", f"lacks {', '.join(lacking)}", fix)]
    try:
        missing = await migrating.pending(pool)
    except SeasonedError as error:
        return [Finding("migrations", "fault", str(error), "Install an unaltered release.")]
    if missing:
        return [Finding("migrations", "fault", f"lacks {', '.join(missing)}", "`seasoned migrate`")]
    return [Finding("migrations", "ok", "up to date")]


async def _models(settings: Settings, roster: Roster | None) -> list[Finding]:
    if roster is None:
        return []
    if not roster.models():
        detail = "none is named, so only `remember` and business failures are filed"
        return [Finding("models", "warning", detail, "Set manager.model in the roster.")]

    async def check(judge: Judge, model: str) -> Finding:
        endpoint, name = endpoint_for(model, roster.providers), f"model {model}"
        try:
            await judge.check(endpoint)
        except ModelUnavailable as error:
            fix = "Check its key, and `providers` in the roster or OPENAI_BASE_URL."
            return Finding(name, "fault", error.cause, fix)
        except BadVerdict as error:
            fix = f"Score it with `seasoned eval judge --model {model}`, or name another."
            return Finding(name, "fault", str(error), fix)
        return Finding(name, "ok", f"answers at {endpoint.host}")

    async with aclosing(Judge(settings.judge_timeout)) as judge:
        return await asyncio.gather(*(check(judge, model) for model in sorted(roster.models())))


async def _embedder(settings: Settings, state: str | None) -> list[Finding]:
    try:
        if state in (None, "unavailable"):
            state = "ready" if await load_embedder(settings) else "off"
    except EmbedderUnavailable as error:
        fix = "Set SEASONED_EMBEDDER to a model that can be fetched, to a folder, or to `none`."
        return [Finding("embedder", "fault", f"{error}; recall is lexical only", fix)]
    detail = "off; recall is lexical" if state == "off" else settings.embedder
    return [Finding("embedder", "ok", detail)]
