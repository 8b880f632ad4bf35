"""One direction's bytes, turned into messages."""

from collections.abc import Generator, Iterator
from typing import Generic, TypeVar

from wirebook.runtime.errors import DecodeError
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.net.conversation import Conversation
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.transform import PIECE_SIZE, Transform

M = TypeVar("M", bound=Message)

MAX_GREETING = 16 * 1024


class Reader(Generic[M]):
    """Reads what `origin` sends.

    No byte is looked at before its frame is asked for. So a frame can change the state or the layers of
    the very next one, and a stream that inflates a thousandfold is never held whole.
    """

    def __init__(self, conversation: Conversation, origin: Origin, max_frame: int | None) -> None:
        self.frame = b""  # the latest plain frame
        self.ended = False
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
        self._plain = bytearray()
        self._start = 0  # of the next frame, in _plain
        self._dropped = 0  # bytes that have left the front of _plain
        self._max_frame = max_frame
        self._enter_state()

    def limit(self, max_frame: int | None) -> None:
        self._max_frame = max_frame
        self._max_size = min(self._framing.max_size, max_frame or self._framing.max_size)

    @property
    def buffered(self) -> int:
        return len(self._wire) + len(self._plain) - self._start

    def feed(self, data: bytes) -> None:
        if self.failure:
            return
        self._wire += data
        if not self._greeted and self._transform:
            # Not left for `read`: our own greeting may be waiting for this one.
            try:
                self._read_greeting(self._transform)
            except Exception as error:
                self._fail(error)

    def read(self) -> M | None:
        """The next message, or None if its frame has not arrived."""
        if self.failure is not None:
            raise self.failure.with_traceback(None)
        if self._state is not self._conversation.state:
            self._enter_state()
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
            frame = b"" + plain[self._start : end]  # quicker than `bytes`
            if self._transform is not None:
                self._head_restored = False
                frame = self._transform.read_frame(self._origin, frame)
        except Exception as error:
            raise self._fail(error) from error
        self._start = end
        self.frame = frame
        try:
            message: M = self._decode(frame)
        except DecodeError as error:
            error.frame = frame
            raise
        if self._changing_state and type(message) in self._changing_state:
            self._conversation.follow(message)
        return message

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

    def _restore(self, transform: Transform, datagram: bytes) -> bytes:
        try:
            if size := self._head_size:
                datagram = transform.read_head(self._origin, datagram[:size]) + datagram[size:]
            return transform.read_frame(self._origin, datagram)
        except Exception as error:
            raise DecodeError(f"the transform refused the datagram: {error}") from error

    def _enter_state(self) -> None:
        self._state = self._conversation.state
        self._framing = framing = self._conversation.codec.framing(self._origin, self._state)
        self._decode = framing.decode
        self._measure = None if self._head_size else framing.measure
        self.limit(self._max_frame)
        self._scan: Generator[int, None, int] | None = None
        self._wanted = 0

    def _read_greeting(self, transform: Transform) -> None:
        size = transform.read_greeting(self._origin, bytes(self._wire[:MAX_GREETING])) if self._wire else None
        if size is not None:
            del self._wire[:size]
            self._greeted = True
        elif len(self._wire) >= MAX_GREETING:
            raise ValueError(f"the greeting is longer than the limit of {MAX_GREETING} bytes")

    def _measure_slowly(self) -> int:
        """Like `Framing.measure`, for frames that have a masked head or no length."""
        plain, start = self._plain, self._start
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
        del self._plain[: self._start]
        self._dropped += self._start
        self._start = 0

    def _refill(self) -> bool:
        """Add to the unfinished frame, if there is anything to add."""
        self._compact()
        if len(self._plain) > self._max_size:
            raise self._too_long()
        if self._greeted and (piece := self._pull(len(self._pieces))):
            self._plain += piece
            return True
        if self.ended:
            self._check_end()
        return False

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

    def _too_long(self) -> ValueError:
        limit = "max_frame" if self._max_size == self._max_frame else "the description's limit"
        return ValueError(f"a frame is longer than {limit}, {self._max_size} bytes")

    def _fail(self, error: Exception) -> StreamError:
        data = bytes(self._plain[self._start :] or self._wire[:PIECE_SIZE])
        reason = str(error) if isinstance(error, ValueError) else repr(error)
        self.failure = StreamError(reason, self._dropped + self._start, data)
        self.failure.__cause__ = error
        self._compact()
        self._plain.clear()
        self._wire.clear()
        return self.failure
