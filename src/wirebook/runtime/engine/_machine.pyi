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
