"""Generates the codecs of the bundled descriptions whenever the package is built or installed."""

import os
import subprocess
import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):
    def initialize(self, version, build_data):
        path = os.pathsep.join([os.path.join(self.root, "src"), *sys.path])
        command = [sys.executable, "-B", "-m", "wirebook.compiler.bundle"]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": path}, check=True)
