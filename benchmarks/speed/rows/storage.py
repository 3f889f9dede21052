"""What a judged event and a lesson take up.

Sizes include the indexes, and a lesson's its share of the kinds. Both are rewritten often, so
their tables are packed before they are measured. The write-ahead log is the whole server's. The
stub teaches a new lesson in every verdict, and takes four characters as a token.
"""

import json

from benchmarks.speed.children import ROOT
from benchmarks.speed.figures import Figure
from benchmarks.speed.work import KINDS, Message, agents
from seasoned.domain.kind import MAX_CASES

_RECORDED = ROOT.parent / "shared/data/work-events.jsonl"
_OF_EVENTS = ["events", "record", "work_items"]
_OF_LESSONS = ["kinds", "lessons", "lookup_keys", "vectors", "vector_uses"]


async def measure(bench):
    kinds = bench.scaled(100, least=20)
    async with bench.rig() as rig:
        runs = rig.work.runs(kinds * MAX_CASES, agents(kinds), KINDS[:1])
        async for figure in _sizes(rig, "short", runs, kinds):
            yield figure

    if not _RECORDED.exists():
        print("  The recorded runs are left out: they need ../shared/data/work-events.jsonl.")
        return
    async with bench.rig() as rig:
        runs = [Message.of(json.loads(line)) for line in _RECORDED.read_bytes().splitlines()]
        async for figure in _sizes(rig, "recorded", runs, kinds=58, skipped=51):
            yield figure


async def _sizes(rig, name, runs, kinds, skipped=0):
    database, judged = rig.database, len(runs) - skipped
    await rig.start_worker()
    empty = await _bytes(database, _OF_EVENTS), await _bytes(database, _OF_LESSONS)
    log = await database.fetchval("SELECT pg_current_wal_lsn()")
    cost = await rig.file(runs)
    await rig.check(kinds, skipped)
    await rig.start_service()
    await rig.vectors_built()
    log = await database.fetchval("SELECT pg_current_wal_lsn()") - log
    await database.execute(f"VACUUM FULL {', '.join(_OF_LESSONS)}")
    of_events = await _bytes(database, _OF_EVENTS) - empty[0]
    of_lessons = await _bytes(database, _OF_LESSONS) - empty[1]
    prompt, answer = await database.fetchrow(
        "SELECT sum(prompt_tokens)::bigint, sum(completion_tokens)::bigint FROM spend"
    )
    yield Figure(f"{name} runs: on Kafka", sum(len(run.value) for run in runs) / len(runs), "B")
    yield Figure("  Postgres for a judged event", of_events / judged, "B")
    lessons = await database.fetchval("SELECT count(*) FROM lessons")
    yield Figure("  Postgres for a lesson with its vectors", of_lessons / lessons, "B")
    yield Figure("  write-ahead log for a judged event", log / judged, "B", at_most=6000)
    yield Figure("  prompt", prompt / judged, "tokens")
    yield Figure("  verdict", answer / judged, "tokens")
    yield Figure("  CPU of the worker, from cold", 1000 * cost.worker / judged, "ms")
    yield Figure("  CPU of Postgres, from cold", 1000 * cost.postgres / judged, "ms")


async def _bytes(database, tables):
    query = (
        "SELECT sum(pg_total_relation_size(name::regclass))::bigint FROM unnest($1::text[]) name"
    )
    return await database.fetchval(query, tables)
