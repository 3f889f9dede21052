"""Tenants take turns. The clock is the tests' own, and moves only as requests use it."""

import asyncio
from types import SimpleNamespace

import pytest

from seasoned.service import turns as module
from seasoned.service.turns import Busy, Turns


@pytest.fixture
async def service(monkeypatch):
    """`ask` sends a request that holds the event loop for `cost` seconds."""
    loop = asyncio.get_running_loop()
    service = SimpleNamespace(now=1000.0, answered=[], turns=Turns(remote_embedder=False))
    service.embedding = 0
    select = loop._selector.select

    def skip_idle_time(timeout):
        service.now += timeout or 0
        return select(0)

    def ask(tenant, cost, kind="recalls", until=None):
        async def work():
            await (until.wait() if until else asyncio.sleep(0))
            service.now += cost
            service.answered.append(tenant)

        return asyncio.create_task(service.turns.take(tenant, kind, work))

    service.ask = ask
    with monkeypatch.context() as patch:
        patch.setattr(module, "monotonic", lambda: service.now)
        patch.setattr(module, "_other_threads_time", lambda: service.embedding)
        patch.setattr(loop, "time", lambda: service.now)
        patch.setattr(loop._selector, "select", skip_idle_time)
        yield service


async def steady(service, tenant, cost, rate, seconds=10):
    """Each request's error or None, for a sender that keeps its rate."""
    start, sent = service.now, []
    for n in range(rate * seconds):
        if (early := start + n / rate - service.now) > 0:
            await asyncio.sleep(early)
        sent.append(service.ask(tenant, cost))
    return await asyncio.gather(*sent, return_exceptions=True)


@pytest.mark.parametrize("kind", ["recalls", "reads"])
async def test_a_request_goes_before_the_backlog_of_another_tenant(service, kind):
    backlog = [service.ask("loud", 0.04, kind) for _ in range(40)]
    await asyncio.gather(service.ask("quiet", 0.003), *backlog)
    assert service.answered.index("quiet") <= 2


async def test_a_loud_tenant_is_held_to_its_share_and_refused_the_rest(service):
    start = service.now
    loud, quiet = await asyncio.gather(
        steady(service, "loud", 0.04, 26), steady(service, "quiet", 0.003, 5)
    )
    assert not any(quiet)
    assert {type(one) for one in loud if one} == {Busy}
    assert 0.2 < loud.count(None) * 0.04 / (service.now - start) < 0.33


async def test_the_embedders_time_counts_towards_the_share(service):
    async def embed():
        await asyncio.sleep(0.04)
        service.embedding += 0.04

    await service.ask("other", 0.003)
    start = service.now
    for _ in range(100):
        await service.turns.take("loud", "recalls", embed)
    assert 100 * 0.04 / (service.now - start) < 0.33


async def test_a_tenant_that_is_alone_may_use_the_whole_service(service):
    assert not any(await steady(service, "only", 0.04, 24))


async def test_a_busy_tenants_usual_load_and_its_bursts_are_all_answered(service):
    await service.ask("other", 0.003)
    assert not any(await steady(service, "busy", 0.008, 60))
    await asyncio.gather(*(service.ask("busy", 0.008) for _ in range(100)))


async def test_requests_that_hang_or_are_cancelled_do_not_keep_the_tenants_turn(service):
    stuck = [service.ask("one", 0, until=asyncio.Event()) for _ in range(4)]
    await service.ask("one", 0.003)
    assert not any(task.done() for task in stuck)
    for task in stuck:
        task.cancel()
    await asyncio.wait(stuck)
    assert all(task.cancelled() for task in stuck)
    await service.ask("one", 0.003)
    assert service.answered == ["one", "one"]
