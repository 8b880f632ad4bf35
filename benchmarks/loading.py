"""How long a command waits for a large description."""

import os
import subprocess
import sys
import tempfile


def load_times(path):
    """The processor time of a new process that loads it: with an empty cache, and then again."""

    def seconds(cache):
        before = sum(os.times()[2:4])
        command = [sys.executable, "-c", "import sys, wirebook; wirebook.load(sys.argv[1])", path]
        subprocess.run(command, env=settings | {"WIREBOOK_CACHE": cache}, check=True)
        return sum(os.times()[2:4]) - before

    with tempfile.TemporaryDirectory() as bytecode, tempfile.TemporaryDirectory() as cache:
        # An installed package has its bytecode, which the first run leaves.
        settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        seconds("")
        return f"Loading {path.name}: {seconds(cache):.1f} s at first, then {seconds(cache):.2f} s"
