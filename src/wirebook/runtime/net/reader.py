"""One direction's bytes, turned into messages."""

import math
from collections.abc import Generator, Iterator
from typing import Generic, TypeVar, cast

from wirebook.runtime.envelopes import Delimited, Envelope, Prefixed
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.limits import MAX_FRAME_SIZE
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.net.conversation import Conversation
from wirebook.runtime.net.delimiters import Unwrapper
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.noise import Intake
from wirebook.runtime.net.resync import Candidate, Finder
from wirebook.runtime.net.transform import PIECE_SIZE, Transform

M = TypeVar("M", bound=Message)

MAX_GREETING = 16 * 1024


def _refuse_encrypted(data: bytearray, start: int) -> int:
    if start < len(data):
        raise ValueError("the rest is encrypted with TLS")
    return 0


class Reader(Generic[M]):
    """Reads what `origin` sends.

    No byte is looked at before its frame is asked for. So a frame can change the state or the layers of
    the very next one, and a stream that inflates a thousandfold is never held whole.
    """

    # With this many attributes, a dict would cost each connection a kilobyte more.
    __slots__ = (
        "_changing_state",
        "_conversation",
        "_decode",
        "_excess",
        "_finder",
        "_framing",
        "_greeted",
        "_has_detour",
        "_head_restored",
        "_head_size",
        "_in_step",
        "_layers",
        "_lead",
        "_max_frame",
        "_max_size",
        "_measure",
        "_origin",
        "_pieces",
        "_plain",
        "_prefix",
        "_scan",
        "_start",
        "_state",
        "_take",
        "_transform",
        "_unwrapper",
        "_wanted",
        "_wire",
        "ended",
        "failure",
        "frame",
        "intake",
    )  # fmt: skip

    def __init__(
        self, conversation: Conversation, origin: Origin, max_frame: int | None, envelope: Envelope | None
    ) -> None:
        self.frame = b""  # the latest plain frame
        self.ended = False
        self.intake = Intake()
        self._conversation = conversation
        self._changing_state = conversation.codec.changing_state
        self._origin = origin
        self.failure: StreamError | None = None

        self._transform = transform = conversation.transform
        self._greeted = transform is None
        self._head_size = transform.head_size(origin) if transform else 0
        self._head_restored = False
        self._layers = conversation.layers(origin)
        self._pieces: list[Iterator[bytes]] = []  # what each layer in use has yet to give

        self._wire = bytearray()
        self._plain = self.intake.data
        self._start = 0  # of the next frame, in _plain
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

    @property
    def buffered(self) -> int:
        return len(self._wire) + len(self._plain) - self._start

    @property
    def unread(self) -> bytes:
        return bytes(self._plain[self._start :] + self._wire)

    def feed(self, data: bytes) -> None:
        if self.failure:
            return
        if self._take is not None and not (self._wire or self._plain):
            self._plain += data[:PIECE_SIZE]  # as `_fill` would
            data = data[PIECE_SIZE:]
        self._wire += data
        if not self._greeted and self._transform:
            # Not left for `read`: our own greeting may be waiting for this one.
            try:
                self._read_greeting(self._transform)
            except Exception as error:
                self._fail(error)

    def tick(self, now: float) -> float:
        """Once `read` has given None: note the time, and give the time at which to read again."""
        return self.intake.tick(now) if self._has_detour else math.inf

    def read(self) -> M | None:
        """The next message, or None if its frame has not arrived."""
        if self.failure is not None:
            raise self.failure.with_traceback(None)
        if self._state is not self._conversation.state:
            self._enter_state()
        while self._take is not None and self._scan is None and (not self._has_detour or self._in_step):
            if taken := self._take(self._plain, self._start, self._max_size):
                if finder := self._in_step:
                    if type(taken[0]) is finder.doubted:
                        break
                    finder.previous = taken[1]
                message: M
                message, self.frame, self._start = taken
                if type(message) in self._changing_state:
                    self._conversation.follow(message)
                return message
            if self._start < len(self._plain) or self.ended:
                break
            if not self._wire:
                self.intake.drop(self._start)
                self._start = 0
                return None
            self._fill()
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
        try:
            message = self._decode(frame)
        except DecodeError as error:
            error.frame = frame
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
        if not found:
            return None
        self._in_step = (
            self._finder if self._finder and self._finder.is_in_step and not self._unwrapper else None
        )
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
        if self._state is not self._conversation.state:
            self._enter_state()
        return self._framing.split(datagram) if self._framing.measure and not self._transform else [datagram]

    def unpack(self, datagram: bytes) -> M:
        """The message in a datagram. Whatever is wrong with one is a DecodeError, as the next may be fine."""
        if self._state is not self._conversation.state:
            self._enter_state()
        self.frame = datagram
        try:
            if self._transform:
                self.frame = self._restore(self._transform, datagram)
            message: M = self._decode(self.frame)
        except DecodeError as error:
            error.frame = self.frame
            raise
        if self._changing_state and type(message) in self._changing_state:
            self._conversation.follow(message)
        return message

    def _undo(self, transform: Transform, frame: bytes) -> bytes:
        if (size := self._head_size) and not self._head_restored:
            frame = transform.read_head(self._origin, frame[:size]) + frame[size:]
        self._head_restored = False
        return transform.read_frame(self._origin, frame)

    def _restore(self, transform: Transform, datagram: bytes) -> bytes:
        try:
            return self._undo(transform, datagram)
        except Exception as error:
            raise DecodeError(f"the transform refused the datagram: {error}") from error

    def _enter_state(self) -> None:
        self._in_step = None
        self._state = self._conversation.state
        self._framing = framing = self._conversation.codec.framing(self._origin, self._state)
        self._decode = framing.decode
        self._measure = None if self._head_size or self._prefix else framing.measure
        self._take = None if self._transform or self._unwrapper else framing.take_after(self._prefix)
        can_resync = framing.resync and not (self._transform or self._prefix or self._unwrapper)
        self._finder = Finder(self.intake, framing, self._decode) if can_resync else None
        self._has_detour = bool(self._finder or self._unwrapper or self._excess)
        if self._state.is_tls_handshake:
            self._measure, self._take, self._has_detour = _refuse_encrypted, None, False
        self.limit(self._max_frame)
        self._scan = None
        self._wanted = 0

    def _read_greeting(self, transform: Transform) -> None:
        size = transform.read_greeting(self._origin, bytes(self._wire[:MAX_GREETING])) if self._wire else None
        if size is not None:
            del self._wire[:size]
            self._greeted = True
        elif len(self._wire) >= MAX_GREETING:
            raise ValueError(f"the greeting is longer than the limit of {MAX_GREETING} bytes")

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

    def _compact(self) -> None:
        self.intake.drop(self._start)
        self._start = 0

    def _refill(self) -> bool:
        """Add to the unfinished frame, if there is anything to add."""
        if len(self._plain) - self._start > self._max_size:
            raise self._too_long()
        if self._fill():
            return True
        if self.ended:
            self._check_end()
        return False

    def _fill(self) -> bool:
        self._compact()
        piece = self._pull(len(self._pieces)) if self._greeted else b""
        self._plain += piece
        return bool(piece)

    def _check_end(self) -> None:
        if self.buffered:
            raise ValueError(f"the stream ends inside {'a frame' if self._greeted else 'its greeting'}")
        for layer in self._layers:
            if hasattr(layer, "check_end"):
                layer.check_end()

    def _pull(self, depth: int) -> bytes:
        """The next bytes that have come through this many layers."""
        if not depth:
            piece = bytes(self._wire[:PIECE_SIZE])
            del self._wire[:PIECE_SIZE]
            return piece
        while True:
            for piece in self._pieces[depth - 1]:
                if piece:
                    return piece
            if not (coded := self._pull(depth - 1)):
                return b""
            self._pieces[depth - 1] = iter(self._layers[depth - 1].decode(coded))

    def _start_layers(self) -> None:
        """Send what lies behind the latest frame through the layers that the transform has just added."""
        self._compact()
        coded = bytes(self._plain)
        self._plain.clear()
        self._scan = None
        for layer in self._layers[len(self._pieces) :]:
            self._pieces.append(iter(layer.decode(coded) if coded else ()))
            coded = b""

    def refuse(self, reason: str) -> StreamError:
        """Give up on the stream. An earlier reason stands."""
        return self.failure or self._fail(ValueError(reason))

    def _too_long(self) -> ValueError:
        size = self._max_size - self._lead
        limit = "max_frame" if size == self._max_frame else "the description's limit"
        return ValueError(f"a frame is longer than {limit}, {size} bytes")

    def _fail(self, error: Exception) -> StreamError:
        data = bytes(self._plain[self._start :] or self._wire[:PIECE_SIZE])
        reason = str(error) if isinstance(error, ValueError) else repr(error)
        self.failure = StreamError(reason, self.intake.offset + self._start, data)
        self.failure.__cause__ = error
        self._compact()
        self._plain.clear()
        self._wire.clear()
        return self.failure
