"""Runs generated JavaScript. Starting Node is the dear part, so each run takes many modules."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.support import program
from wirebook.generate.typescript.module import module

PROGRAMS = Path(__file__).with_name("programs")


def node(*arguments, input=None, cwd=None):
    command = [program("node"), *map(str, arguments)]
    result = subprocess.run(command, input=input, cwd=cwd, capture_output=True, encoding="utf-8", timeout=240)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr
    return result.stdout


def run_steps(folder, jobs):
    """Each job is a compiled description with steps for steps.js. Gives each job's results."""
    listed = []
    for number, (compiled, steps) in enumerate(jobs):
        (path := folder / f"codec_{number}.mjs").write_text(module(compiled.plan), encoding="utf-8")
        listed.append([str(path), steps])
    output = node(PROGRAMS / "steps.js", input=json.dumps(listed))
    return json.loads(output, parse_int=_number)


def _number(digits):
    """JavaScript writes 1e20 in full, with zeros for the digits that a float lacks."""
    return int(digits) if abs(int(digits)) <= 2**53 else float(digits)


def run_program(folder, name, *arguments, **descriptions):
    """One of `programs/`, beside each description's module."""
    for module_name, compiled in descriptions.items():
        (folder / f"{module_name}.mjs").write_text(module(compiled.plan), encoding="utf-8")
    return node(shutil.copy(PROGRAMS / f"{name}.js", folder / "program.mjs"), *arguments)
