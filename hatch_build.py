"""Generates the codecs of the bundled descriptions whenever the package is built or installed."""

import os
import subprocess
import sys

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):
    def initialize(self, version, build_data):
        # Python finds the package in its folder. pip would strip that from PYTHONPATH on a second install.
        command = [sys.executable, "-B", "-m", "wirebook.compiler.bundle"]
        subprocess.run(command, cwd=os.path.join(self.root, "src"), check=True)
