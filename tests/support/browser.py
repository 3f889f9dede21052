"""The machine's own Chromium, and pages that are watched for what the console must never do."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation",
    (event) => reportFault(`violates ${event.effectiveDirective}`))"""


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    if path is None:
        pytest.skip("needs Chromium on PATH")
    expect.set_options(timeout=30_000)  # Only ends a test that would hang.
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_FLAGS) as browser,
    ):
        yield browser


@contextmanager
def watched_page(browser, url):
    """A page, and its faults: script errors, policy violations and requests to other hosts."""
    faults = []

    def check_host(request):
        if not request.url.startswith(f"{url}/"):
            faults.append(f"requests {request.url}")

    with browser.new_context(base_url=url, viewport={"width": 1280, "height": 880}) as context:
        context.expose_function("reportFault", lambda fault: faults.append(fault))
        context.add_init_script(_REPORT_VIOLATIONS)
        context.on("request", check_host)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"throws {error}"))
        yield page, faults
