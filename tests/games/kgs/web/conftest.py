import subprocess

import pytest
from playwright.sync_api import expect

from tests.browsers import PATIENCE, browser, console, report
from tests.games.kgs.web.visitor import PASSWORD, WIRE, Visitor
from tests.support import SCRIPTS

__all__ = ["browser", "console"]


class Kgsd:
    """The real command, on free ports that it keeps across a restart."""

    def __init__(self, data):
        self.data, self.port, self.web_port = data, 0, 0
        self.start()

    def start(self, *more):
        options = ["--port", str(self.port), "--web-port", str(self.web_port), "--data", self.data, *more]
        self.process = subprocess.Popen([SCRIPTS / "kgsd", *options], stdout=subprocess.PIPE, text=True)
        protocol, self.url = (self.process.stdout.readline().split()[-1] for _ in range(2))
        self.port, self.web_port = (
            int(address.rstrip("/").rpartition(":")[2]) for address in (protocol, self.url)
        )

    def restart(self, *more):
        self.kill()
        self.start(*more)

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def kgsd(tmp_path):
    server = Kgsd(tmp_path / "data")
    yield server
    server.kill()


@pytest.fixture
def open_page(browser, console):
    """Opens an address in a browser of its own. Asking any other server for anything is an error."""
    contexts = []

    def open_page(url, beside=None, **options):
        """With `beside`, it is another tab of that visitor's browser."""
        if not beside:
            contexts.append(browser.new_context(**options))
            contexts[-1].add_init_script(WIRE)
            contexts[-1].set_default_timeout(PATIENCE * 1000)
        page, home = (beside.page.context if beside else contexts[-1]).new_page(), url.partition("#")[0]
        report(page, home, console)
        page.goto(url)
        return Visitor(page)

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def guest(kgsd, open_page):
    def guest(name, url=None, **options):
        visitor = open_page(url or kgsd.url, **options)
        visitor.enter(name)
        expect(visitor.page.locator("main.game, .listings")).to_be_visible()
        return visitor

    return guest


@pytest.fixture
def member(kgsd, open_page):
    def member(name, **options):
        visitor = open_page(kgsd.url, **options)
        visitor.enter(name, PASSWORD, "Register")
        expect(visitor.page.get_by_role("button", name="New room")).to_be_visible()
        return visitor

    return member
