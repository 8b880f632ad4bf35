"""One side of a connection, with no socket in it."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from wirebook.runtime.codec import Described
from wirebook.runtime.envelopes import Stream
from wirebook.runtime.errors import counted
from wirebook.runtime.message import ORIGINS, Message, Origin
from wirebook.runtime.net.conversation import Conversation
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.net.reader import Reader, new_reader
from wirebook.runtime.net.transform import TransformFactory
from wirebook.runtime.net.writer import Writer
from wirebook.runtime.state import State

C = TypeVar("C", bound=Message)
S = TypeVar("S", bound=Message)
In = TypeVar("In", bound=Message)
Out = TypeVar("Out", bound=Message)


class Connection(Generic[In, Out]):
    """Bytes in, messages out; messages in, bytes out. Make one with `client` or `server`.

    On a stream use `feed`, `receive`, `send` and `data_to_send`; with datagrams, `unpack` and `pack`.
    Where a message is taken, a plain frame that is already encoded will do too.
    `transport` matters only if the description has different envelopes for `tcp` and `serial`.
    """

    def __init__(
        self,
        protocol: Described[Any, Any],
        side: Origin,
        transform: TransformFactory | None = None,
        max_frame: int | None = None,
        transport: Stream = "tcp",
    ) -> None:
        protocol.CODEC.side(side)  # raises ValueError for a side that there is not
        self._conversation = Conversation(protocol.CODEC, transform)
        self.side = side
        peer: Origin = "server" if side == "client" else "client"
        envelope = protocol.CODEC.envelope(transport)
        self._reader: Reader[In] = new_reader(self._conversation, peer, max_frame, envelope)
        self._writer: Writer[Out] = Writer(self._conversation, side, envelope)

        # Methods that only passed these on would add a tenth to the cost of a small message.
        self.receive: Callable[[], In | None] = self._reader.read
        """The next message, or None if no whole frame is left.

        A `DecodeError` costs only its frame. After a `StreamError` nothing more can be read.
        """
        self.send: Callable[[Out | bytes], None] = self._writer.write
        """Queue a message. One that raises `EncodeError` leaves the connection as it was."""
        self.split: Callable[[bytes], list[bytes]] = self._reader.split
        """A datagram's parts, one for each frame in it, for `unpack`."""
        self.unpack: Callable[[bytes], In] = self._reader.unpack
        """The message in one of the peer's datagrams."""
        self.pack: Callable[[Out | bytes], bytes] = self._writer.pack
        """The datagram that carries a message."""

    @staticmethod
    def client(
        protocol: Described[C, S],
        *,
        transform: TransformFactory | None = None,
        max_frame: int | None = None,
        transport: Stream = "tcp",
    ) -> "Connection[S, C]":
        """The client's side. `transform` replaces the protocol's own, and `max_frame` lowers its limit."""
        return Connection(protocol, "client", transform, max_frame, transport)

    @staticmethod
    def server(
        protocol: Described[C, S],
        *,
        transform: TransformFactory | None = None,
        max_frame: int | None = None,
        transport: Stream = "tcp",
    ) -> "Connection[C, S]":
        """The server's side. `transform` replaces the protocol's own, and `max_frame` lowers its limit."""
        return Connection(protocol, "server", transform, max_frame, transport)

    @property
    def phase(self) -> str | None:
        """The phase in which this side sends, or None if the protocol has none."""
        return self.state.phase(self.side)

    @property
    def state(self) -> State:
        """Both sides' phases, and the remembered values. Messages change it; so may an assignment."""
        return self._conversation.state

    @state.setter
    def state(self, state: State) -> None:
        self._conversation.move_to(state)

    @property
    def buffered(self) -> int:
        """Bytes that have been fed and not yet received."""
        return self._reader.buffered

    @property
    def queued(self) -> int:
        """Bytes of frames that have been sent and not yet taken by `data_to_send`."""
        return self._writer.queued

    @property
    def broken(self) -> bool:
        """Whether `receive` has nothing but a `StreamError` to give."""
        return self._reader.failure is not None

    @property
    def frame(self) -> bytes:
        """The plain bytes of the latest frame that was received, as to test a signature."""
        return self._reader.frame

    @property
    def skipped(self) -> int:
        """Bytes of the peer's stream that were noise."""
        return self._reader.intake.skipped

    def on_noise(self, handler: Callable[[Noise], object] | None) -> None:
        """Call this with each run of skipped bytes."""
        self._reader.intake.on_noise = handler

    def tick(self, now: float) -> float:
        """On a live link, give a clock's seconds whenever `receive` has given None.

        Call `receive` again by the time that this returns, which may be infinity. Then noise that looks like
        the start of a long frame holds up the frames behind it for half a second at most.
        """
        return self._reader.tick(now)

    def check_tls(self) -> None:
        """Raises ValueError unless TLS can start now."""
        state = self.state
        if state.space.after_tls and not state.is_tls_handshake:
            raise ValueError(f"TLS starts in phase {' or '.join(state.space.after_tls)}, not in {self.phase}")
        if any(map(self._conversation.layers, ORIGINS)):
            raise ValueError("TLS cannot start beneath the layers of a transform")

    def start_tls(self) -> None:
        """Note that all further bytes pass through TLS, and enter the phase that follows its handshake.

        Take `data_to_send` first. If bytes have come that are not yet received, anyone may have put them
        there to pass for protected ones. That is a `StreamError`, after which nothing more can be read.
        """
        self.check_tls()
        if self.queued:
            raise ValueError("take data_to_send before TLS starts")
        if self.buffered or self.broken:
            raise self._reader.refuse(f"{counted(self.buffered)} came unprotected before the TLS handshake")
        self.state = self.state.in_phase(self.state.space.after_tls.get(self.phase or ""))

    def limit_frames(self, max_frame: int | None) -> None:
        """Change `max_frame`, as after a login."""
        self._reader.limit(max_frame)

    def feed(self, data: bytes) -> None:
        """Take the peer's next bytes, cut anywhere."""
        self._reader.feed(data)

    def feed_eof(self) -> None:
        """Note that the peer's stream has ended. If it did so inside a frame, `receive` will say so."""
        self._reader.ended = True

    def __iter__(self) -> Iterator[In]:
        """The messages that have arrived so far."""
        return iter(self.receive, None)

    def data_to_send(self) -> bytes:
        """Take all the bytes that are due to the peer. Ask at the start and after `feed` too: greetings."""
        return self._writer.take()
