from collections.abc import Callable
from socket import socket
from typing import Any, TypeVar

T = TypeVar("T")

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
    outline: tuple[object, ...], walk: object, hidden: object, value: object, /
) -> dict[str, Any]: ...
def json_text(
    of_real: Callable[[float], bytes], of_other: Callable[[object], str], /, *objects: dict[str, Any]
) -> str: ...
def usual_packets(
    data: bytes,
    is_pcapng: bool,
    is_little: bool,
    interfaces: list[tuple[Any, int]],
    cls: type[T],
    number: int,
    /,
) -> tuple[list[T], int]: ...
def usual_segment(cls: type[T], packet: object, data: bytes, /) -> T | None: ...
def receive_datagram(descriptor: int, /) -> tuple[bytes, Any] | None: ...
def send_datagram(sock: socket, data: bytes, address: object, /) -> object: ...
