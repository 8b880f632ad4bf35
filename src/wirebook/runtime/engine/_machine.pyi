from collections.abc import Callable
from typing import Any

INSTRUCTIONS: str

class Program:
    def __new__(cls, code: bytes, constants: tuple[object, ...], /) -> Program: ...

class Function:
    def __new__(
        cls,
        program: Program,
        place: int,
        state: tuple[int, ...],
        arity: int,
        otherwise: Callable[..., Any],
        refused: Callable[..., Any],
        /,
    ) -> Function: ...
    def __call__(self, *arguments: Any, **keywords: Any) -> Any: ...

def reader_method(cls: type, /) -> Any: ...
def pass_over_noise(
    rules: tuple[object, ...],
    data: bytearray,
    at: int,
    stop: int,
    max_size: int,
    debt: int,
    waits: bool,
    skips: bool,
    /,
) -> tuple[int, int]: ...
def undo_cobs(data: bytes, /) -> bytes | None: ...
def undo_escapes(table: bytes, data: bytes, /) -> bytes | None: ...
def json_form(
    outline: tuple[object, ...], value: object, walk: object, hidden: object, /
) -> dict[str, Any]: ...
