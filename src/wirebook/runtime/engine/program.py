"""Loads the program that a generated module carries, if the extension is there to run it."""

import binascii
import os
import warnings
import zlib
from collections.abc import Callable, Mapping
from typing import Any, Literal, TypeAlias, TypeVar, cast

from wirebook.runtime.message import Origin

try:
    from wirebook.runtime.engine import _machine as machine
except ImportError:
    IS_BUILT = False
else:
    IS_BUILT = True

__all__ = ["IS_IN_USE", "EngineName", "Entry", "Program", "default_engine", "load", "machine", "version_of"]

F = TypeVar("F", bound=Callable[..., Any])

EngineName: TypeAlias = Literal["native", "python"]
Entry: TypeAlias = tuple[str, Origin | None, str | None]
"""A routine's job, and the origin and phase that it is for."""


def version_of(instructions: str) -> int:
    return zlib.crc32(instructions.encode())


def default_engine() -> EngineName:
    is_unwanted = os.environ.get("WIREBOOK_ENGINE", "").strip().lower() == "python"
    return "native" if IS_BUILT and not is_unwanted else "python"


IS_IN_USE = default_engine() == "native"
"""For the work that belongs to no codec."""


class Program:
    def __init__(self, code: bytes, entries: Mapping[Entry, int], constants: tuple[object, ...]) -> None:
        self._program, self._entries = machine.Program(code, constants), entries

    def function(
        self, entry: Entry, state: tuple[int, ...], arity: int, otherwise: F, refused: F | None = None
    ) -> F:
        """It stands for `otherwise`, and calls that whenever its routine does not succeed.

        `refused` is called instead where the routine has found that `otherwise` would raise an error.
        """
        place = self._entries[entry]
        return cast(F, machine.Function(self._program, place, state, arity, otherwise, refused or otherwise))


def load(
    version: int, code: str, entries: Mapping[Entry, int], constants: Callable[[], tuple[object, ...]]
) -> Program | None:
    """None if the Python codec must do: there is no extension, or the code is for another version of it."""
    if default_engine() == "python" or version != version_of(machine.INSTRUCTIONS):
        return None
    try:
        return Program(zlib.decompress(binascii.a2b_base64(code)), entries, constants())
    except (ValueError, zlib.error) as error:  # as when a later msgspec lays its classes out in another way
        warnings.warn(f"the native engine refused a codec, so Python will run it: {error}", stacklevel=2)
        return None
