"""One direction's bytes, turned into messages."""

import math
from collections.abc import Generator
from functools import cache
from typing import Any, Generic, TypeVar, cast

from wirebook.runtime.engine import program
from wirebook.runtime.envelopes import Delimited, Envelope, Prefixed
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.limits import MAX_FRAME_SIZE
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.net.conversation import Conversation
from wirebook.runtime.net.delimiters import Unwrapper
from wirebook.runtime.net.inflow import Inflow
from wirebook.runtime.net.resync import Candidate, Finder
from wirebook.runtime.net.transform import Transform

M = TypeVar("M", bound=Message)


def _refuse_encrypted(data: bytearray, start: int) -> int:
    if start < len(data):
        raise ValueError("the rest is encrypted with TLS")
    return 0


class Reader(Inflow, Generic[M]):
    """Reads what `origin` sends.

    No byte is looked at before its frame is asked for. So a frame can change the state or the layers of
    the very next one, and a stream that inflates a thousandfold is never held whole.
    """

    __slots__ = (
        "_changing_state", "_conversation", "_decode", "_excess", "_finder", "_framing", "_has_detour",
        "_head_restored", "_head_size", "_in_step", "_lead", "_max_frame", "_max_size", "_measure", "_native",
        "_prefix", "_scan", "_unwrapper", "_wanted", "frame", "phase", "state",
    )  # fmt: skip

    def __init__(
        self, conversation: Conversation, origin: Origin, max_frame: int | None, envelope: Envelope | None
    ) -> None:
        super().__init__(conversation, origin)
        self.frame = b""  # the latest plain frame
        self._conversation = conversation
        self._changing_state = conversation.codec.changing_state
        self._head_size = self._transform.head_size(origin) if self._transform else 0
        self._head_restored = False
        self._excess = 0  # bytes that have yet to be dropped of a frame that was too long
        self._prefix = envelope if isinstance(envelope, Prefixed) else None
        self._lead = self._prefix.size if self._prefix else 0
        is_native = conversation.codec.engine == "native"
        self._unwrapper = (
            Unwrapper(envelope, self.intake, is_native) if isinstance(envelope, Delimited) else None
        )
        self._scan: Generator[int, None, int] | None = None
        self._in_step: Finder | None = None  # the finder, while good frames need not go through it
        self._max_frame = max_frame
        self._enter_state()

    def limit(self, max_frame: int | None) -> None:
        self._max_frame = max_frame
        self._max_size = min(self._framing.max_size, max_frame or self._framing.max_size) + self._lead
        if self._finder:
            self._finder.max_size = self._max_size

    def tick(self, now: float) -> float:
        """Once `read` has given None: note the time, and give the time at which to read again."""
        due = self.intake.tick(now) if self._has_detour else math.inf
        if self.intake.is_late:
            self._in_step = None
        return due

    def read(self) -> M | None:
        """The next message, or None if its frame has not arrived."""
        if self.state is not self._conversation.state:
            self._enter_state()
        if self.failure is not None:
            raise self.failure.with_traceback(None)
        if self._has_detour:
            return self._read_by_detour()
        plain, measure = self._plain, self._measure
        try:
            if self._layers and len(self._pieces) < len(self._layers):
                self._start_layers()
            while True:
                size = measure(plain, self._start) if measure is not None else self._measure_slowly()
                if size > self._max_size:
                    raise self._too_long()
                end = self._start + size
                if size and end <= len(plain):
                    break
                if not self._refill():
                    return None
            frame = b"" + plain[self._start + self._lead : end]  # quicker than `bytes`
            if self._transform is not None:
                frame = self._undo(self._transform, frame)
        except Exception as error:
            return self._recover(error)
        self._start = end
        self.frame = frame
        return self._deliver()

    def _deliver(self) -> M:
        """The message of the latest frame."""
        try:
            message: M = self._decode(self.frame)
        except DecodeError as error:
            error.frame = self.frame
            raise
        if self._changing_state and type(message) in self._changing_state:
            self._conversation.follow(message)
        return message

    def _recover(self, error: Exception) -> M | None:
        """Go on, if there is a way, from a place where no frame of a fit size was found."""
        if not isinstance(error, DecodeError) or self._transform:
            raise self._fail(error) from error
        is_measured = error.code is ErrorCode.FRAME_TOO_LARGE and (self._framing.measure or self._prefix)
        size = error.values[0] if is_measured else None
        if isinstance(size, int) and size <= (self._max_frame or MAX_FRAME_SIZE):
            return self._refuse(size + self._lead, error)
        if not self._finder:
            raise self._fail(error) from error
        self._finder.is_lost = self._has_detour = True
        self._scan = None
        return self._read_by_detour()

    def _refuse(self, size: int, error: DecodeError) -> M | None:
        """A frame over the description's limit is a bad frame. Only its first bytes are kept."""
        try:
            while len(self._plain) - self._start < self._max_size:
                if not self._refill():
                    return None
        except Exception as failure:
            raise self._fail(failure) from failure
        self.frame = error.frame = bytes(self._plain[self._start + self._lead : self._start + self._max_size])
        self._start += self._max_size
        self._excess, self._has_detour = size - self._max_size, True
        self._drop_excess()
        raise error

    def _drop_excess(self) -> None:
        size = min(self._excess, len(self._plain) - self._start)
        self._start += size
        self._excess -= size

    def _read_by_detour(self) -> M | None:
        """For frames that are not found just by measuring the next one."""
        self._in_step = None
        try:
            if len(self._pieces) < len(self._layers):
                self._start_layers()
            while self._excess and (self._start < len(self._plain) or self._fill()):
                self._drop_excess()
            if self._start:
                self._compact()
            if self._excess:
                return None
            found: Candidate | None = None
            if self._unwrapper:
                found = self._unwrap(self._unwrapper)
            elif self._finder and not self._finder.is_idle:
                found = self._find(self._finder)
            else:
                self._has_detour = False
        except Exception as error:
            raise self._fail(error) from error
        if not self._has_detour:
            return self.read()
        self.intake.is_late = False
        if found or self.ended:
            self.intake.report()
        self._in_step = self._finder if self._finder and self._finder.is_in_step else None
        if not found:
            return None
        self.frame, message, _ = found
        if isinstance(message, DecodeError):
            message.frame = self.frame
            raise message
        if type(message) in self._changing_state:
            self._conversation.follow(message)
        return cast(M, message)

    def _find(self, finder: Finder) -> Candidate | None:
        while not (found := finder.next_frame()):
            if not self._fill():
                return finder.finish() if self.ended else finder.stop_waiting(self.intake.is_late)
        return found

    def _unwrap(self, unwrapper: Unwrapper) -> Candidate | None:
        while (frame := unwrapper.next_frame(self._max_size)) is None:
            if not self._fill():
                if self.ended:
                    unwrapper.finish()
                return None
        try:
            frame = self._restore(self._transform, frame) if self._transform else frame
            return Candidate(frame, self._decode(frame))
        except DecodeError as error:
            return Candidate(frame, error)

    def split(self, datagram: bytes) -> list[bytes]:
        """The parts of a datagram that `unpack` takes: one for each frame."""
        if self.state is not self._conversation.state:
            self._enter_state()
        return self._framing.split(datagram) if self._framing.measure and not self._transform else [datagram]

    def unpack(self, datagram: bytes) -> M:
        """The message in a datagram. Whatever is wrong with one is a DecodeError, as the next may be fine."""
        if self.state is not self._conversation.state:
            self._enter_state()
        self.frame = datagram
        if self._transform:
            self.frame = self._restore(self._transform, datagram)
        return self._deliver()

    def _undo(self, transform: Transform, frame: bytes) -> bytes:
        if (size := self._head_size) and not self._head_restored:
            frame = transform.read_head(self._origin, frame[:size]) + frame[size:]
        self._head_restored = False
        return transform.read_frame(self._origin, frame)

    def _restore(self, transform: Transform, datagram: bytes) -> bytes:
        try:
            return self._undo(transform, datagram)
        except Exception as error:
            refusal = DecodeError(f"the transform refused the datagram: {error}")
            refusal.frame = datagram
            raise refusal from error

    def _enter_state(self) -> None:
        self._in_step = None
        self.state = self._conversation.state  # in which the latest frame was read
        self.phase = self.state.phase(self._origin)
        self._framing = framing = self._conversation.codec.framing(self._origin, self.state)
        self._decode = framing.decode
        self._measure = None if self._head_size or self._prefix else framing.measure
        can_resync = framing.resync and not (self._transform or self._prefix or self._unwrapper)
        self._finder = Finder(self.intake, framing, self._decode) if can_resync else None
        self._has_detour = bool(self._finder or self._unwrapper or self._excess)
        self._native = self._for_engine()
        if self.state.is_tls_handshake:
            self._measure, self._native, self._has_detour = _refuse_encrypted, None, False
        self.limit(self._max_frame)
        self._scan = None
        self._wanted = 0

    def _for_engine(self) -> tuple[object, object, type | None] | None:
        """How `c/reader.c` finds a frame's end and decodes it, and which class it leaves to the finder."""
        measure = self._prefix.order == "little" if self._prefix else self._framing.quick_measure
        if measure is None or self._unwrapper or (self._prefix and self._head_size):
            return None
        return measure, self._decode, self._finder.doubted if self._finder else None

    def _measure_slowly(self) -> int:
        """Like `Framing.measure`, for frames that have a prefix, a masked head or no length."""
        plain, start = self._plain, self._start
        if self._prefix:
            return self._prefix.measure(plain, start, self._framing.max_size)
        if self._head_size and not self._head_restored and self._transform:
            end = start + self._head_size
            if end > len(plain):
                return 0
            plain[start:end] = self._transform.read_head(self._origin, bytes(plain[start:end]))
            self._head_restored = True
        if self._framing.measure:
            return self._framing.measure(plain, start)
        return self._scan_on() if start < len(plain) else 0

    def _scan_on(self) -> int:
        """The size of a frame that ends where its message does, or the least that it can be."""
        if not self._scan:
            if not self._framing.scan:
                raise ValueError("the description's frames do not show where they end, so they need UDP")
            self._compact()  # a scan holds positions in the buffer, so the frame must not move later
            self._scan, self._wanted = self._framing.scan(self._plain, 0), 0
        try:
            while self._wanted <= min(len(self._plain), self._max_size):
                self._wanted = next(self._scan)
        except StopIteration as done:
            self._scan = None
            if not done.value:
                raise ValueError("a frame of no bytes cannot be found in a stream") from None
            return int(done.value)
        return self._wanted

    def _refill(self) -> bool:
        """Add to the unfinished frame, if there is anything to add."""
        if len(self._plain) - self._start > self._max_size:
            raise self._too_long()
        if self._fill():
            return True
        if self.ended:
            self._check_end()
        return False

    def _start_layers(self) -> None:
        self._scan = None
        super()._start_layers()

    def _too_long(self) -> ValueError:
        size = self._max_size - self._lead
        limit = "max_frame" if size == self._max_frame else "the description's limit"
        return ValueError(f"a frame is longer than {limit}, {size} bytes")


def new_reader(
    conversation: Conversation, origin: Origin, max_frame: int | None, envelope: Envelope | None
) -> Reader[Any]:
    cls = _native_reader() if conversation.codec.engine == "native" else Reader
    return cls(conversation, origin, max_frame, envelope)


@cache
def _native_reader() -> type[Reader[Any]]:
    class NativeReader(Reader[Any]):
        __slots__ = ()
        read = program.machine.reader_method(Reader)  # see `engine/c/reader.c`

    return NativeReader
