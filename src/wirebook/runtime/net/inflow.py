"""One direction's bytes, on their way from the wire to where frames are looked for."""

from collections.abc import Iterator

from wirebook.runtime.message import Origin
from wirebook.runtime.net.conversation import Conversation
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.noise import Intake
from wirebook.runtime.net.transform import PIECE_SIZE, Transform

MAX_GREETING = 16 * 1024


class Inflow:
    """Takes off the greeting, and passes the rest through the transform's layers, a piece at a time."""

    # With a Reader's many attributes, a dict would cost each connection a kilobyte more.
    __slots__ = (
        "_greeted", "_layers", "_origin", "_pieces", "_plain", "_start", "_transform", "_wire",
        "ended", "failure", "intake",
    )  # fmt: skip

    def __init__(self, conversation: Conversation, origin: Origin) -> None:
        self.ended = False
        self.failure: StreamError | None = None
        self.intake = Intake()
        self._origin, self._transform = origin, conversation.transform
        self._greeted = conversation.transform is None
        self._layers = conversation.layers(origin)
        self._pieces: list[Iterator[bytes]] = []  # what each layer in use has yet to give
        self._wire = bytearray()
        self._plain = self.intake.data
        self._start = 0  # of the next frame, in _plain

    @property
    def buffered(self) -> int:
        return len(self._wire) + len(self._plain) - self._start

    @property
    def unread(self) -> bytes:
        return bytes(self._plain[self._start :] + self._wire)

    def feed(self, data: bytes) -> None:
        if self.failure:
            return
        if len(self._plain) + len(data) <= PIECE_SIZE and self._greeted and not (self._wire or self._layers):
            self._plain += data  # as `_fill` would
            return
        self._wire += data
        if not self._greeted and self._transform:
            # Not left for `read`: our own greeting may be waiting for this one.
            try:
                self._read_greeting(self._transform)
            except Exception as error:
                self._fail(error)

    def refuse(self, reason: str) -> StreamError:
        """Give up on the stream. An earlier reason stands."""
        return self.failure or self._fail(ValueError(reason))

    def _read_greeting(self, transform: Transform) -> None:
        size = transform.read_greeting(self._origin, bytes(self._wire[:MAX_GREETING])) if self._wire else None
        if size is not None:
            del self._wire[:size]
            self._greeted = True
        elif len(self._wire) >= MAX_GREETING:
            raise ValueError(f"the greeting is longer than the limit of {MAX_GREETING} bytes")

    def _compact(self) -> None:
        self.intake.drop(self._start)
        self._start = 0

    def _fill(self) -> bool:
        """Add a piece to the plain bytes, if there is one."""
        self._compact()
        piece = self._pull(len(self._pieces)) if self._greeted else b""
        self._plain += piece
        return bool(piece)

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
        for layer in self._layers[len(self._pieces) :]:
            self._pieces.append(iter(layer.decode(coded) if coded else ()))
            coded = b""

    def _check_end(self) -> None:
        if self.buffered:
            raise ValueError(f"the stream ends inside {'a frame' if self._greeted else 'its greeting'}")
        for layer in self._layers:
            if hasattr(layer, "check_end"):
                layer.check_end()

    def _fail(self, error: Exception) -> StreamError:
        data = bytes(self._plain[self._start :] or self._wire[:PIECE_SIZE])
        reason = str(error) if isinstance(error, ValueError) else repr(error)
        self.failure = StreamError(reason, self.intake.offset + self._start, data)
        self.failure.__cause__ = error
        self._compact()
        self._plain.clear()
        self._wire.clear()
        return self.failure
