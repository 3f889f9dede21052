"""One tenant's recalls while another sends 26 long recalls, or 50 lists of events, a second.

The loud tenant keeps its rate whatever it is answered. Quiet and loud spells alternate.
"""

import asyncio
import itertools
import json
import random
import time
from collections import Counter

import aiohttp

from benchmarks.speed.asking import p50, service_asker
from benchmarks.speed.figures import Figure, require
from benchmarks.speed.work import KINDS
from seasoned.kafka import topics

_AGENT = "agent"
_EXPERIENCE = f"/api/agents/{_AGENT}/experience"
_QUERY_CHARS = 7900
_SPELLS = 3
_LEAD_SECONDS = 3  # For the loud tenant's backlog to build up.


async def measure(bench):
    count, kinds = bench.scaled(60, least=20), KINDS[:50]
    unlimited = aiohttp.TCPConnector(limit=0, keepalive_timeout=1)
    async with bench.rig() as rig, aiohttp.ClientSession(connector=unlimited) as http:
        await rig.start_service()

        async def send(token, path, body=None):
            method, headers = "POST" if body else "GET", {"Authorization": f"Bearer {token}"}
            url = rig.service.url + path
            async with http.request(method, url, json=body, headers=headers) as answer:
                return answer.status, await answer.read()

        async def new_tenant(tenant, events):
            order = {"name": tenant, "role": "agent", "tenant": tenant, "agent": _AGENT}
            _, made = await send(rig.settings.token.get_secret_value(), "/api/tokens", order)
            token = json.loads(made)["token"]
            for kind in itertools.islice(itertools.cycle(kinds), events):
                memory = {"kind": kind, "lesson": f"Check each {kind} twice.", "outcome": "worked"}
                status, _ = await send(token, _EXPERIENCE, memory)
                require(status == 200, f"a remember was answered with {status}")
            return token

        quiet, loud = await new_tenant("default", len(kinds)), await new_tenant("loud", 200)
        await rig.vectors_built()
        await topics.ensure_topics(rig.settings, [topics.reply_topic(rig.settings, "loud", _AGENT)])

        def long_query():
            return " ".join(map(rig.work.query, random.choices(KINDS, k=400)))[:_QUERY_CHARS]

        queries = itertools.cycle([long_query() for _ in range(100)])

        async def over_http(kind):
            query, started = {"query": rig.work.query(kind)}, time.perf_counter()
            status, found = await send(quiet, f"{_EXPERIENCE}/recall", query)
            require(status == 200 and json.loads(found)["lessons"], f"a recall got {found[:200]}")
            return 1000 * (time.perf_counter() - started)

        async def loud_over_http():
            return (await send(loud, f"{_EXPERIENCE}/recall", {"query": next(queries)}))[0]

        async def loud_over_kafka():
            request = {"id": "loud", "tenant": "loud", "agent": _AGENT, "query": next(queries)}
            await rig.producer.send(topics.recall_topic(rig.settings), json.dumps(request).encode())

        async def loud_list():
            return (await send(loud, "/api/events?limit=500"))[0]

        async with service_asker(rig) as asker:

            async def over_kafka(kind):
                return (await asker.ask(agent=_AGENT, query=rig.work.query(kind)))[0]

            for what, recall, noise, rate in (
                ("over HTTP, beside long recalls", over_http, loud_over_http, 26),
                ("over Kafka, beside long recalls", over_kafka, loud_over_kafka, 26),
                ("over HTTP, beside lists of events", over_http, loud_list, 50),
            ):
                alone, beside, statuses = [], [], Counter()
                for _ in range(_SPELLS):
                    alone += await _recalls(recall, kinds, count)
                    stop = asyncio.Event()
                    flood = asyncio.create_task(_flood(noise, rate, stop))
                    try:
                        await asyncio.sleep(_LEAD_SECONDS)
                        beside += await _recalls(recall, kinds, count)
                    finally:
                        stop.set()
                        statuses.update(await flood)
                    await loud_over_http()  # It is answered behind the loud tenant's backlog.
                    await asyncio.sleep(_LEAD_SECONDS)
                yield Figure(f"{what}, p50", p50(beside), "ms", "alone", p50(alone), at_most=3)
                if None not in statuses:
                    require(set(statuses) <= {200, 429}, f"the loud tenant got {statuses}")
                    refused = 100 * statuses[429] / statuses.total()
                    yield Figure("  the loud tenant's requests that got 429", refused, "%")


async def _recalls(recall, kinds, count):
    """At random moments, so that they keep no step with the loud tenant."""
    times = []
    for kind in random.choices(kinds, k=count):
        await asyncio.sleep(random.uniform(0, 0.15))
        times.append(await recall(kind))
    return times


async def _flood(send, rate, stop):
    started, sent = time.monotonic(), []
    while not stop.is_set():
        due = int((time.monotonic() - started) * rate) - len(sent)
        sent += [asyncio.create_task(send()) for _ in range(due)]
        await asyncio.sleep(1 / rate)
    return await asyncio.gather(*sent)
