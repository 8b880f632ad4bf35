"""Chromium, through Playwright. A conftest imports the fixtures that its tests use."""

import time

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import program

PATIENCE = 60  # seconds


def eventually(read, expected):
    deadline = time.monotonic() + PATIENCE
    while read() != expected and time.monotonic() < deadline:
        time.sleep(0.02)
    assert read() == expected


# Not for the whole session: Playwright holds the thread's event loop, which async tests need back.
@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def console():
    """The errors and warnings of every page in the test, which must leave none."""
    complaints = []
    yield complaints
    assert complaints == []


def report(page, home, complaints):
    """Notes a page's errors and warnings, and anything that it asks of another server."""
    page.on("console", lambda line: line.type in ("error", "warning") and complaints.append(line.text))
    page.on("pageerror", lambda error: complaints.append(error.stack))
    page.on("request", lambda request: home in request.url or complaints.append(request.url))
