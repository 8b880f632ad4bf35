"""Lets another process import the codec of a file that `wirebook.load` read, so its messages can be pickled.

Such a codec is a submodule of this one. Its name is `x`, the file's path in hex, and a checksum of it and
of what it includes.
"""

import os
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from wirebook.compiler.compiled import compile_spec

__path__: list[str] = []  # Only a package has submodules.


class _Importer:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith(f"{__name__}.x") else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        file = os.fsdecode(bytes.fromhex(spec.name.removeprefix(f"{__name__}.x").partition("_")[0]))
        compiled = compile_spec(file)
        if compiled.module_name != spec.name:
            raise ImportError(f"{file} has changed since these messages were pickled")
        return compiled.module

    def exec_module(self, module: ModuleType) -> None:
        """It has run already."""


sys.meta_path.append(_Importer())
