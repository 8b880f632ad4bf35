"""Generates the bundled codecs and compiles the native engine, whenever the package is built or installed."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from setuptools import Distribution, Extension
from setuptools.errors import BaseError, CCompilerError

ENGINE = "wirebook/runtime/engine"


class Hook(BuildHookInterface):
    def initialize(self, version, build_data):
        # Python finds the package in its folder. pip would strip that from PYTHONPATH on a second install.
        command = [sys.executable, "-B", "-m", "wirebook.compiler.bundle"]
        subprocess.run(command, cwd=os.path.join(self.root, "src"), check=True)
        self._scratch = tempfile.TemporaryDirectory()
        try:
            built = self._compile(Path(self.root, "src") if version == "editable" else self._scratch.name)
        except (BaseError, CCompilerError) as error:
            if os.environ.get("CIBUILDWHEEL"):  # A published wheel must have it.
                raise
            self.app.display_warning(
                f"The native engine was not built, so the Python codec will run: {error}"
            )
            return
        if version != "editable":
            build_data["force_include"][built] = f"{ENGINE}/{Path(built).name}"
            build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()

    def _compile(self, folder):
        sources = sorted(map(str, Path(self.root, "src", ENGINE, "c").glob("*.c")))
        flags = ["/std:c11"] if sys.platform == "win32" else ["-std=c11", "-O2", "-g0", "-fvisibility=hidden"]
        extension = Extension(f"{ENGINE.replace('/', '.')}._machine", sources, extra_compile_args=flags)
        command = Distribution({"ext_modules": [extension]}).get_command_obj("build_ext")
        command.build_lib, command.build_temp, command.force = str(folder), self._scratch.name, True
        command.ensure_finalized()
        command.run()
        return command.get_ext_fullpath(extension.name)
