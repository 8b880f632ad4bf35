"""Reads and lowers a description, and runs the code generated for it."""

import __future__

import functools
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from wirebook.compiler import cache
from wirebook.compiler.specs import BUNDLED, Spec, bundled_name, bundled_names
from wirebook.description.faults import DescriptionError, Fault, Faults
from wirebook.description.includes import IncludedFile, Includes
from wirebook.description.model import Position
from wirebook.generate.python.module import generate
from wirebook.importers.reader import MAX_DESCRIPTION_SIZE, read_description
from wirebook.layout.protocol import Layout
from wirebook.lowering.protocol import lower
from wirebook.plan.protocol import Plan
from wirebook.planning.protocol import plan_of
from wirebook.protocols import TRANSFORMS
from wirebook.runtime.codec import Codec


@dataclass
class Compiled:
    """A description that has been read and lowered. Its codec is generated on first use."""

    layout: Layout
    faults: list[Fault]
    lines: dict[str, list[str]]
    """Of each of its files, for later faults to quote."""
    bundled: str | None = None
    module_name: str | None = None
    """Of a description that was read from a file: see `compiler.loaded`."""
    included: Sequence[IncludedFile] = ()
    inputs: Sequence[bytes] = ()
    """Of a description that was read from a file: all that its codec depends on, other than Wirebook."""

    @property
    def transform(self) -> str | None:
        """As `module:Class`."""
        return self.layout.description.transform

    @property
    def plan(self) -> Plan:
        """Made anew each time, since it takes several times the memory of the layout."""
        return plan_of(self.layout)

    @functools.cached_property
    def source(self) -> str:
        return generate(self.plan)

    @functools.cached_property
    def module(self) -> ModuleType:
        if self.bundled:
            return import_module(f"wirebook.protocols.{self.bundled}")
        name = self.module_name or f"<codec of {self.layout.name}>"
        if self.inputs and len(self.layout.messages) >= cache.FEWEST_MESSAGES:
            module = _run(cache.kept(self.inputs, lambda: list(_pieces(self.source))), name)
        else:
            module = run_source(self.source, name)
        if self.module_name:  # where pickle and `typing.get_type_hints` look for a class's module
            sys.modules[self.module_name] = module
        return module

    @property
    def codec(self) -> Codec[Any, Any]:
        codec: Codec[Any, Any] = self.module.CODEC
        return codec


# Kept for good, like imported modules: loading a file again, by whatever path, must give the same classes.
_loaded: dict[tuple[str, str | None, bytes], list[Compiled]] = {}


def compile_spec(spec: Spec, *, despite_faults: bool = False) -> Compiled:
    """A file or a bundled name. Raises DescriptionError, unless told to go on with the sound parts."""
    data, file, name, path = _read(spec)
    real_path = os.path.realpath(path)
    versions = _loaded.setdefault((real_path, name, data), [])  # one for each state of its includes
    if not (current := [each for each in versions if all(part.is_current for part in each.included)]):
        compiled = _compile(data, file, name, path)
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


def _compile(data: bytes, file: str, bundled: str | None, path: Path | None) -> Compiled:
    description, faults = read_description(data, file, includes := Includes(path))
    if bundled:
        description.transform = TRANSFORMS.get(bundled)
    return Compiled(
        lower(description, faults), faults.sorted(), faults.lines, bundled, included=includes.files
    )


# About 100,000 characters, up to the next definition at the top level.
_PIECE = re.compile(r".{1,100000}+.*?(?:\n\n(?=def |class |@|#)|\Z)", re.DOTALL)


def run_source(source: str, name: str, **given: object) -> ModuleType:
    """Run generated code. A description's text is in it only as escaped literals and checked names."""
    return _run(_pieces(source), name, **given)


def _run(pieces: Iterable[CodeType], name: str, **given: object) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(given)
    for code in pieces:
        exec(code, vars(module))
    return module


def _pieces(source: str) -> Iterator[CodeType]:
    """Python's compiler takes a hundred times the memory of its input, so it is given a piece at a time."""
    flags = 0
    for found in _PIECE.finditer(source):
        piece = "\n" * source.count("\n", 0, found.start()) + found[0]  # keeps the line numbers
        code = compile(piece, "<generated codec>", "exec", flags)
        flags = code.co_flags & __future__.annotations.compiler_flag
        yield code
