"""What tests of every part share."""

import glob
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
SCRIPTS = Path(sys.executable).parent
PATH = os.pathsep.join(
    [
        str(SCRIPTS),
        str(ROOT / "node_modules" / ".bin"),
        os.environ["PATH"],
        "/usr/games",
        "/usr/sbin",
        *glob.glob("/usr/lib/postgresql/*/bin"),
    ]
)


def program(name):
    """The path of a program that the test needs. Without it the test skips, or in CI fails."""
    if path := shutil.which(name, path=PATH):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")


def document_2004(revision):
    """A revision of the 2004 KGS document, which is GPL and so is not kept in this repository."""
    folder = Path(os.environ.get("KGS_2004_DIR", ROOT.parent / "shared" / "kgs"))
    path = folder / f"protocol-{revision}.xml"
    if not path.exists():
        pytest.skip(f"{path.name} is absent: set KGS_2004_DIR to the folder that holds it")
    return path


def kgs_vectors(name="messages"):
    return [json.loads(line) for line in (DATA / "kgs" / f"{name}.jsonl").read_text().splitlines()]


def run(*command, input=None, cwd=None):
    """Run one of our installed commands, as a user would."""
    return subprocess.run(
        [SCRIPTS / command[0], *map(str, command[1:])],
        input=input,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def protocol(declarations, attributes=""):
    """The text of a description that holds these declarations."""
    return f'<protocol name="test" {attributes}>\n{declarations}\n</protocol>'
