"""How long a command waits for a description."""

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
        first, again = seconds(cache), seconds(cache)
        return f"Loading {os.path.basename(path)}: {first:.2f} s at first, then {again:.2f} s"
