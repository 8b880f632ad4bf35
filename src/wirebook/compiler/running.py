"""Runs generated code. A description's text is in it only as escaped literals and checked names."""

import __future__

import re
from collections.abc import Iterable, Iterator
from types import CodeType, ModuleType

# About 100,000 characters, up to the next definition at the top level.
_PIECE = re.compile(r".{1,100000}+.*?(?:\n\n(?=def |class |@|#)|\Z)", re.DOTALL)


def run_source(source: str, name: str, /, **given: object) -> ModuleType:
    return run_pieces(pieces_of(source), name, **given)


def run_pieces(pieces: Iterable[CodeType], name: str, /, **given: object) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(given)
    for code in pieces:
        exec(code, vars(module))
    return module


def pieces_of(source: str) -> Iterator[CodeType]:
    """Python's compiler takes a hundred times the memory of its input, so it is given a piece at a time."""
    flags = 0
    for found in _PIECE.finditer(source):
        piece = "\n" * source.count("\n", 0, found.start()) + found[0]  # keeps the line numbers
        code = compile(piece, "<generated codec>", "exec", flags)
        flags = code.co_flags & __future__.annotations.compiler_flag
        yield code
