"""The errors of Wirebook. Each says where: a member's path, and for bytes an offset."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Self

from wirebook.runtime.error_codes import REVEALS_NOTHING, ErrorCode, worded


class WirebookError(Exception):
    """The base of every error that bad input can cause."""


class CodecError(WirebookError, ValueError):
    """A fault at one member of one message. The reason is a code with its values, or else plain words."""

    def __init__(
        self, reason: ErrorCode | str, path: str = "", values: Sequence[object] = (), in_hex: bool = False
    ) -> None:
        self.code = reason if isinstance(reason, ErrorCode) else ErrorCode.INVALID
        self._words: str | None = None if reason is self.code else reason
        self.values, self._in_hex = values, in_hex
        self.path = path
        """Such as `games[3].black.name`; empty if the fault is the whole frame's."""
        self.message_name = ""

    @property
    def reason(self) -> str:
        return worded(self.code, self.values, self._in_hex) if self._words is None else self._words

    def inside(self, path: str, index: int | None = None) -> Self:
        """Put the path of what holds the faulty member in front, as the error travels outwards."""
        outer = path if index is None else f"{path}[{index}]"
        dot = "." if outer and self.path and not self.path.startswith("[") else ""
        self.path = outer + dot + self.path
        return self

    def conceal(self) -> Self:
        """The member is secret, so drop all that may quote it. Text among the values is the description's."""
        if self.code not in REVEALS_NOTHING:
            self.values = [value if isinstance(value, str) else None for value in self.values]
            self._words, self.args = None, (self.code,)
        return self

    def _place(self) -> str:
        return ".".join(filter(None, (self.message_name, self.path)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class EncodeError(CodecError):
    """A value does not fit its description."""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self._place(), self.reason)))


class DecodeError(CodecError):
    """Bytes do not fit their description."""

    def __init__(
        self,
        reason: ErrorCode | str,
        path: str = "",
        offset: int = 0,
        values: Sequence[object] = (),
        in_hex: bool = False,
    ) -> None:
        super().__init__(reason, path, values, in_hex)
        self.offset = offset
        """Bytes from the start of the frame."""
        self.frame = b""
        """The frame, if it came from a connection."""
        self.attempts: Sequence[DecodeError] = ()
        """If several messages could have taken the frame, why each did not."""

    def __str__(self) -> str:
        if self.attempts:
            return "no message fits: " + "; ".join(map(str, self.attempts))
        return f"{self._place()} at byte {self.offset}: {self.reason}".lstrip()

    @classmethod
    def deferred(cls, decode: Callable[[bytes], object], frame: bytes) -> Self:
        """The error that `decode` raises for the frame, worked out only when someone looks at it.

        The native engine knows only that a frame is bad. This way it costs no more than a good one.
        """
        error = cls.__new__(cls)
        error.__dict__["_deferred"] = decode, frame
        return error

    def _settle(self) -> None:
        if deferred := self.__dict__.get("_deferred"):
            try:
                deferred[0](deferred[1])
            except DecodeError as error:
                self.__dict__.update(vars(error) | vars(self))  # A connection may have set `frame`.
                self.__dict__.pop("_deferred", None)
                self.args = error.args
            else:
                raise AssertionError("the native engine refused a frame that the Python codec reads")

    if not TYPE_CHECKING:  # A checker would take any name for an attribute.

        def __getattr__(self, name: str) -> Any:
            if not name.startswith("__"):
                self._settle()
            return object.__getattribute__(self, name)

        args = property(lambda self: self._settle() or Exception.args.__get__(self), Exception.args.__set__)

        def __reduce__(self) -> Any:
            return self._settle() or super().__reduce__()


def counted(number: int, noun: str = "byte") -> str:
    return f"{number:d} {noun}{'' if number == 1 else 's'}"
