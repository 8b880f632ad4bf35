"""Generated C under libFuzzer and the sanitizers. It needs clang, and takes libFuzzer's arguments.

Any bytes give a message or an error, what is encoded stays the same, and a receiver never sticks.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.conformance.suite import CASES
from tests.generate.c.programs import SANITIZERS, STRICT, render
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_spec
from wirebook.generate.c.files import c_files

DESCRIPTIONS = [
    *map(compile_spec, ["mqtt", "dns", "websocket", "modbus_rtu"]),
    *(case.compiled for case in CASES if any(word in case.xml for word in ("<envelope", "salt=", '"zeros"'))),
    *(tangled_description(seed)[1] for seed in range(100, 106)),
]


def build(folder):
    names = [f"p{number}" for number in range(len(DESCRIPTIONS))]
    has_streams = {}
    for name, compiled in zip(names, DESCRIPTIONS, strict=True):
        plan = compiled.plan
        for message in plan.messages:
            message.examples.clear()
        files = c_files(name, plan)
        has_streams[name] = "_receiver_init" in files[f"{name}.h"]
        for file, text in files.items():
            (folder / file).write_text(text, encoding="utf-8")
    (folder / "main.c").write_text(render(Path(__file__).with_suffix(".c"), has_streams=has_streams))
    sources = ["main.c", *(f"{name}.c" for name in names)]
    subprocess.run(["clang", *STRICT, *SANITIZERS, "-fsanitize=fuzzer", *sources], cwd=folder, check=True)
    return folder / "a.out"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(subprocess.run([build(Path(folder)), *sys.argv[1:]]).returncode)
