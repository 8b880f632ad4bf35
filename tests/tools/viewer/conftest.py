import json
import subprocess
import urllib.parse
import urllib.request

import pytest

from tests.browsers import PATIENCE, browser, console, eventually, report
from tests.support import SCRIPTS
from tests.tools.viewer import station

__all__ = ["browser", "console"]

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Running:
    """The real command, and the questions that its page would ask."""

    def __init__(self, folder, arguments, stdin):
        self.spec = folder / "spec.xml"
        command = [SCRIPTS / "wirebook", "view", *arguments, "--no-open"]
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=folder, bufsize=0, **pipes)
        line = self.process.stdout.readline().decode()
        assert line, self.process.stderr.read().decode()
        self.url, self.tab = line.split()[-1], "capture"

    def edit(self, old, new):
        text = self.spec.read_text(encoding="utf-8")
        assert old in text
        self.spec.write_text(text.replace(old, new), encoding="utf-8")

    def ask(self, question, body=None, **parameters):
        url = f"{self.url}api/{question}?{urllib.parse.urlencode(parameters)}"
        with _DIRECT.open(url, body and json.dumps(body).encode(), PATIENCE) as response:
            return json.load(response)

    def status(self):
        return self.ask("status", tab=self.tab)

    def finished(self):
        eventually(lambda: self.status()["reading"]["done"], True)
        return self.status()["reading"]

    def get(self, question, **parameters):
        """A scan is taken to its end."""
        while True:
            answer = self.ask(question, reading=self.status()["reading"]["id"], **parameters)
            if not isinstance(answer, dict) or answer.get("scanned") == answer.get("end"):
                return answer

    def rows(self, query=""):
        return self.get("rows", query=query, count=500)["rows"]

    def pasted(self, text, origin, **state):
        """The first frame of this hex."""
        assert self.ask("paste", {"text": text, "origin": origin, **state}) is None
        self.tab = "pasted"
        self.finished()
        return self.get("frame", number=1)


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    """Starts a viewer on a description's text or a bundled name. None may leave a traceback."""
    started = []

    def view(description, data=None, *options, stdin=subprocess.DEVNULL, **other_files):
        folder, is_text = tmp_path_factory.mktemp("viewer"), description.startswith("<")
        for name, text in (other_files | {"spec": description}).items():
            (folder / f"{name}.xml").write_text(text, encoding="utf-8")
        (folder / "traffic").write_bytes(data or b"")
        arguments = ["spec.xml" if is_text else description, *["traffic"] * bool(data), *options]
        started.append(Running(folder, arguments, stdin))
        return started[-1]

    yield view
    for viewer in started:
        viewer.process.kill()
    assert [errors for each in started if b"Traceback" in (errors := each.process.communicate()[1])] == []


@pytest.fixture(scope="module")
def weather(view):
    """For tests that edit nothing."""
    viewer = view(station.DESCRIPTION, station.capture())
    viewer.finished()
    return viewer


@pytest.fixture
def visit(browser, console):
    context = browser.new_context(
        viewport={"width": 1400, "height": 800}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE * 1000)

    def visit(viewer, address=""):
        report(page := context.new_page(), viewer.url, console)
        page.goto(viewer.url + address)
        return page

    yield visit
    context.close()
