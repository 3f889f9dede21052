"""The console in Chromium, against real processes. A test that writes takes its own tenant."""

import secrets

import pytest

from tests.support import shop
from tests.support.browser import chromium, watched_page
from tests.support.model import Http, ScriptedModel
from tests.support.stack import open_stack

ROSTER = shop.ROSTER | {
    "agents": shop.ROSTER["agents"]
    | {
        "locked_out": {"model": "locked"},
        "forgetful": {"memory": {"experience": False}},
        "unheard": {"agent_type": "human"},
    },
    "prices": {"gpt-4o": {"input": 2.5, "output": 10}},
    "budget": {"tenants": {shop.TENANT: 250_000, "frugal": 0}},
}


def script(call):
    if call.model == "locked":
        return Http(401, body={"error": {"message": "wrong key"}})
    return "Sorry, no." if "garbled" in call.event else shop.script(call)


@pytest.fixture(scope="package")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="package")
def stack(browser, tmp_path_factory, postgres, kafka):
    folder = tmp_path_factory.mktemp("console")
    with (
        ScriptedModel(script) as model,
        open_stack(folder, postgres, kafka, model, ROSTER) as opened,
    ):
        opened.start()
        shop.open_shop(opened)
        yield opened


@pytest.fixture
def watched(browser, stack):
    with watched_page(browser, stack.env["SEASONED_URL"]) as opened:
        yield opened


@pytest.fixture
def page(watched):
    page, faults = watched
    page.clock.install()
    yield page
    assert faults == []


@pytest.fixture
def tenant():
    return f"t-{secrets.token_hex(4)}"
