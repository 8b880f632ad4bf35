"""Reads and lowers a description, and runs the code generated for it.

Each step of the compiler is imported where it is taken, since a description from the cache needs none.
"""

import functools
import marshal
import os
import pickle
import sys
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from wirebook.compiler import cache
from wirebook.compiler.garbage import collector_paused
from wirebook.compiler.postponed import run_postponing
from wirebook.compiler.running import pieces_of, run_source
from wirebook.compiler.specs import BUNDLED, Spec, bundled_name, bundled_names
from wirebook.description.faults import DescriptionError, Fault, Faults
from wirebook.description.includes import IncludedFile, Includes
from wirebook.description.model import MAX_DESCRIPTION_SIZE, Position
from wirebook.protocols import TRANSFORMS
from wirebook.runtime.codec import Codec
from wirebook.runtime.engine.program import default_engine

if TYPE_CHECKING:
    from wirebook.layout.protocol import Layout
    from wirebook.plan.protocol import Plan
    from wirebook.planning.planner import Planner

LARGE = 100
"""With this many messages, a description is cached, and its Python functions are postponed."""


@dataclass
class Compiled:
    """A description that has been read and lowered. Its codec is generated on first use."""

    _layout: "Layout | bytes"
    """From the cache it is still pickled: a program that only loads the codec does not need it."""
    is_large: bool
    faults: list[Fault]
    lines: dict[str, list[str]]
    """Of each of its files, for later faults to quote."""
    bundled: str | None = None
    module_name: str | None = None
    """Of a description that was read from a file: see `compiler.loaded`."""
    included: Sequence[IncludedFile] = ()
    inputs: Sequence[bytes] = ()
    """Of a description that was read from a file: all that its codec depends on, other than Wirebook."""
    has_little_to_do: bool = False
    """If it is also large, making the native engine's program would take longer than that could save."""

    @property
    def layout(self) -> "Layout":
        if not isinstance(stored := self._layout, bytes):
            return stored
        with collector_paused():
            layout: Layout = vars(self).setdefault("_unpickled", pickle.loads(stored))  # one for all threads
        self._layout = layout
        return layout

    @property
    def transform(self) -> str | None:
        """As `module:Class`."""
        return self.layout.description.transform

    @property
    def plan(self) -> "Plan":
        """Made anew each time, since it takes several times the memory of the layout."""
        from wirebook.planning.protocol import plan_of

        return plan_of(self.layout)

    @functools.cached_property
    def source(self) -> str:
        from wirebook.generate.python.module import generate

        return generate(self.plan)

    @functools.cached_property
    def module(self) -> ModuleType:
        if self.bundled:
            return import_module(f"wirebook.protocols.{self.bundled}")
        name = self.module_name or f"<codec of {self.layout.name}>"
        with collector_paused():
            if self.is_large:
                module = run_postponing(self._outlined_code(), name, self._outline)
            else:
                module = run_source(self.source, name)
        if self.module_name:  # where pickle and `typing.get_type_hints` look for a class's module
            sys.modules[self.module_name] = module
        return module

    @property
    def codec(self) -> Codec[Any, Any]:
        codec: Codec[Any, Any] = self.module.CODEC
        return codec

    def _outline(self) -> "tuple[Planner, Plan]":
        from wirebook.planning.planner import Planner
        from wirebook.planning.protocol import plan_with

        return (planner := Planner(self.layout)), plan_with(planner, postpones=True)

    def _outlined_code(self) -> list[CodeType]:
        """A module's code, without the messages' Python functions."""
        is_native = default_engine() == "native" and not self.has_little_to_do
        key = [b"native" if is_native else b"python", *self.inputs]
        if self.inputs and (stored := cache.fetch(key)):
            return list(marshal.loads(stored))
        from wirebook.generate.python.module import generate

        planner, plan = self._outline()
        if is_native:
            planner.define(plan.postponed)
        pieces = list(pieces_of(generate(plan, is_native=is_native)))
        if self.inputs:
            cache.store(key, marshal.dumps(pieces))
        return pieces


# Kept for good, like imported modules: loading a file again, by whatever path, must give the same classes.
_loaded: dict[tuple[str, str | None, bytes], list[Compiled]] = {}


def compile_spec(spec: Spec, *, despite_faults: bool = False) -> Compiled:
    """A file or a bundled name. Raises DescriptionError, unless told to go on with the sound parts."""
    data, file, name, path = _read(spec)
    real_path = os.path.realpath(path)
    versions = _loaded.setdefault((real_path, name, data), [])  # one for each state of its includes
    if not (current := [each for each in versions if all(part.is_current for part in each.included)]):
        compiled = _compile(data, file, name, path) if name else _compile_or_fetch(data, file, real_path)
        contents = [data, *(part.data for part in compiled.included)]
        compiled.inputs, checksum = [os.fsencode(path.name), *contents], zlib.crc32(b"".join(contents))
        compiled.module_name = f"wirebook.compiler.loaded.x{os.fsencode(real_path).hex()}_{checksum:08x}"
        # Another thread may have been quicker, and both must get the same classes.
        versions.append(compiled)
        current = [each for each in versions if each.included == compiled.included]
    return _accepted(current[0], despite_faults)


def compile_afresh(spec: Spec) -> Compiled:
    """For a file that is being edited: unlike `compile_spec`, it keeps no version."""
    return _accepted(_compile(*_read(spec)), despite_faults=False)


def _read(spec: Spec) -> tuple[bytes, str, str | None, Path]:
    """Its content, its name in faults, its bundled name and its path."""
    name = bundled_name(spec)
    path = BUNDLED / f"{name}.xml" if name else Path(spec)
    file = path.name if name else os.fspath(spec)
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_DESCRIPTION_SIZE + 1), file, name, path
    except OSError as error:
        hint = f"give a description's file, or a bundled one: {', '.join(bundled_names())}"
        raise Faults(file).fatal(Position(file), f"cannot be read: {error.strerror}", hint) from None


def compile_bytes(data: bytes, file: str, *, despite_faults: bool = False) -> Compiled:
    return _accepted(_compile(data, file, None, None), despite_faults)


def _accepted(compiled: Compiled, despite_faults: bool) -> Compiled:
    errors = [fault for fault in compiled.faults if not fault.is_warning]
    if errors and not despite_faults:
        raise DescriptionError(errors)
    return compiled


def _compile_or_fetch(data: bytes, file: str, real_path: str) -> Compiled:
    key = [
        b"layout",
        os.fsencode(file),
        os.fsencode(real_path),
        data,
    ]  # Faults name the file as it was given.
    if stored := cache.fetch(key):
        compiled: Compiled = pickle.loads(stored)
        if all(part.is_current for part in compiled.included):
            return compiled
    compiled = _compile(data, file, None, Path(real_path))
    if compiled.is_large:
        with suppress(RecursionError):  # A long chain of structs that hold one another is too deep to pickle.
            cache.store(key, pickle.dumps(replace(compiled, _layout=pickle.dumps(compiled.layout))))
    return compiled


@collector_paused()
def _compile(data: bytes, file: str, bundled: str | None, path: Path | None) -> Compiled:
    from wirebook.importers.reader import read_description
    from wirebook.lowering.protocol import lower

    description, faults = read_description(data, file, includes := Includes(path))
    if bundled:
        description.transform = TRANSFORMS.get(bundled)
    layout = lower(description, faults)
    is_large = len(layout.messages) >= LARGE
    return Compiled(layout, is_large, faults.sorted(), faults.lines, bundled, included=includes.files)
