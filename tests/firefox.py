"""A stock Firefox. Playwright needs a build of its own, so Marionette drives this one."""

import socket
import time

import pytest
from marionette_driver import By, errors
from marionette_driver.marionette import Marionette

from tests.browsers import PATIENCE, eventually
from tests.support import program

RECORD_FAULTS = """
window.faults = [];
for (const name of ["error", "unhandledrejection", "securitypolicyviolation"])
    addEventListener(name, event => faults.push(`${name}: ${event.message ?? event.reason}`));
"""


@pytest.fixture
def firefox(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = Marionette(bin=program("firefox-esr"), port=port, headless=True, gecko_log=str(tmp_path))
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


class Window:
    def __init__(self, firefox, url):
        self._firefox, self._handle = firefox, firefox.open(type="window")["handle"]
        self.driver.set_window_rect(width=1280, height=800)
        self.driver.navigate(url)
        self.run(RECORD_FAULTS)

    @property
    def driver(self):
        self._firefox.switch_to_window(self._handle)
        return self._firefox

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def shows(self, selector, *texts):
        script = "return [...document.querySelectorAll(arguments[0])].map(one => one.textContent)"
        eventually(lambda: self.run(script, selector), list(texts))

    def press(self, label):
        """Once it is there, and takes a press."""

        def try_once():
            path = f"//*[self::button or self::a][.='{label}' or @aria-label='{label}'][not(@disabled)]"
            try:
                self.driver.find_element(By.XPATH, f"({path})[last()]").click()
            except errors.MarionetteException as error:
                return error.message
            return None

        deadline = time.monotonic() + PATIENCE
        while (error := try_once()) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not error

    def type(self, selector, text):
        field = self.driver.find_element(By.CSS_SELECTOR, selector)
        field.clear()
        field.send_keys(text)
