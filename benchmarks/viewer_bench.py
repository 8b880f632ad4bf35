"""`wirebook view` on a million Modbus frames, against `wirebook decode` on the same capture.

It asks the viewer what its page would ask. Times are the viewer's CPU time, which Linux tells, and then
the wall's. Last, a description is edited under a capture of a usual size.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.capture_bench import make_capture
from wirebook.compiler.specs import BUNDLED

MANY, USUAL = 1_000_000, 10_000
WIREBOOK = Path(sys.executable).parent / "wirebook"
FILTERS = ["connection:4000", "address=7", '"transaction=99 "']


class Viewer:
    def __init__(self, *arguments):
        self.process = subprocess.Popen([WIREBOOK, "view", *arguments, "--no-open"], stdout=subprocess.PIPE)
        self.url = ""

    def ask(self, question, **parameters):
        self.url = self.url or self.process.stdout.readline().split()[-1].decode()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{self.url}api/{question}?{urllib.parse.urlencode(parameters)}") as response:
            return json.load(response)

    def reading(self, until):
        while not until(reading := self.ask("status", tab="capture")["reading"]):
            time.sleep(0.12)
        return reading

    def scan(self, question, **parameters):
        while (answer := self.ask(question, **parameters))["scanned"] < answer["end"]:
            pass
        return answer

    def cpu(self):
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self):
        return (
            int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024
        )

    @contextmanager
    def timing(self, what) -> Iterator[None]:
        cpu, wall = self.cpu(), time.monotonic()
        yield
        print(f"{what:<32} {self.cpu() - cpu:6.2f} s of CPU {time.monotonic() - wall:7.2f} s", flush=True)


@contextmanager
def viewing(*arguments):
    viewer = Viewer(*arguments)
    with viewer.process:
        try:
            yield viewer
        finally:
            viewer.process.kill()


def many(capture):
    with viewing("modbus", capture) as viewer:
        with viewer.timing("first frames, from the start"):
            id = viewer.reading(lambda reading: reading["count"] >= 100)["id"]
            assert len(viewer.ask("rows", reading=id, count=100)["rows"]) == 100
        with viewer.timing("all the rest"):
            assert viewer.reading(lambda reading: reading["done"])["statuses"] == {"decoded": MANY}
        with viewer.timing("100 rows, anywhere"):
            viewer.ask("rows", reading=id, start=MANY // 2, count=100)
        for query in FILTERS:
            with viewer.timing(f"filter {query}"):
                assert viewer.scan("rows", reading=id, query=query, count=100)["rows"]
        with viewer.timing("plot of half the frames"):
            plot = viewer.scan("plot", reading=id, message="read_holding_registers", path="address")
            assert plot["count"] == MANY // 2
        print(f"peak memory {viewer.peak_megabytes():.0f} MB")
    before = os.times()
    subprocess.run([WIREBOOK, "decode", "modbus", capture], stdout=subprocess.DEVNULL, check=True)
    print(f"{'decode, to JSON':<32} {sum(os.times()[2:4]) - sum(before[2:4]):6.2f} s of CPU")


def edit(capture):
    spec = Path(shutil.copy(BUNDLED / "modbus.xml", capture.parent))
    with viewing(spec, capture) as viewer:
        first = viewer.reading(lambda reading: reading["done"])["id"]
        with viewer.timing(f"an edit, with {USUAL:,} frames"):
            spec.write_text(spec.read_text(encoding="utf-8") + "\n", encoding="utf-8")
            id = viewer.reading(lambda reading: reading["id"] != first and reading["done"])["id"]
            assert viewer.ask("frame", reading=id, number=USUAL)["branches"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        many(make_capture(Path(folder), MANY))
        edit(make_capture(Path(folder), USUAL))
