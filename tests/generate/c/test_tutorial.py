"""The web page of docs/device.md. tests/test_docs.py runs the steps before it."""

import shutil
import subprocess
import sys

from playwright.sync_api import expect, sync_playwright

from tests.generate.c.programs import SANITIZERS, STRICT, cc
from tests.support import ROOT, program, run


def test_the_page_shows_what_the_device_sent_through_noise(tmp_path):
    shutil.copytree(ROOT / "examples" / "thermostat", tmp_path, dirs_exist_ok=True)
    run(
        "wirebook",
        "build",
        "thermostat.xml",
        "-o",
        ".",
        "--target",
        "c",
        "--target",
        "typescript",
        cwd=tmp_path,
    )
    cc(*STRICT, *SANITIZERS, "thermostat.c", "device.c", "board.c", "-o", "device", cwd=tmp_path)
    subprocess.run([tmp_path / "device", sys.executable, "host.py"], cwd=tmp_path, check=True, timeout=100)
    chromium = program("chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.route("**/*", lambda route: route.fulfill(path=tmp_path / route.request.url.rpartition("/")[2]))
        page.goto("http://localhost/index.html")
        expect(page.locator("li").last).to_contain_text("bytes were noise", timeout=30_000)
        lines = page.locator("li").all_inner_texts()
        page.screenshot(path=tmp_path / "page.png")
    assert list(dict.fromkeys(line for line in lines[:-1] if "damaged" not in line)) == [
        "19.25 °C; off, target 20 °C",
        "19.25 °C; heat, target 21.5 °C",
        "Refused: too hot",
        "History: 18.5, 18.75, 19.25 °C",
    ]
    assert int(lines[-1].split()[0]) >= 3 * 5
