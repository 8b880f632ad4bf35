"""Both directions of someone else's connection."""

from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

from wirebook.runtime.codec import Described
from wirebook.runtime.envelopes import Stream
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.net.conversation import Conversation
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.net.reader import Reader, new_reader
from wirebook.runtime.net.transform import TransformFactory
from wirebook.runtime.state import State

C = TypeVar("C", bound=Message)
S = TypeVar("S", bound=Message)


class Seen(msgspec.Struct, Generic[C, S], frozen=True):
    """A plain frame that passed, what it holds, and the phase and whole state in which it was read.

    With a `StreamError`, `frame` is the bytes that could not be followed.
    With `Noise`, which is a `DecodeError`, it is the first of the bytes that were skipped.
    """

    origin: Origin
    frame: bytes
    message: C | S | DecodeError | StreamError
    phase: str | None
    state: State


class Watcher(Generic[C, S]):
    """Follows a connection from its bytes, given in the order in which they passed.

    No input makes it raise. A direction that cannot be followed gives one `StreamError`, then nothing.
    Frames are read as the iterators are, so exhaust each before the next call.
    """

    def __init__(
        self,
        protocol: Described[C, S],
        transform: TransformFactory | None = None,
        max_frame: int | None = None,
        transport: Stream = "tcp",
    ) -> None:
        self.codec = protocol.CODEC
        self._conversation = Conversation(protocol.CODEC, transform)
        self._max_frame, self._envelope = max_frame, protocol.CODEC.envelope(transport)
        self._readers: dict[Origin, Reader[C | S]] = {}
        self._lost: set[Origin] = set()
        self._noise: dict[Origin, list[Noise]] = {"client": [], "server": []}
        self.restart("client")
        self.restart("server")

    @property
    def state(self) -> State:
        return self._conversation.state

    @state.setter
    def state(self, state: State) -> None:
        self._conversation.move_to(state)

    @property
    def phase(self) -> str | None:
        """The client's. An assignment is for both sides."""
        return self.state.phase("client")

    @phase.setter
    def phase(self, phase: str | None) -> None:
        self.state = self.state.in_phase(phase)

    def restart(self, origin: Origin) -> None:
        """Forget this side's unfinished frame or its error. The next byte that is fed starts a frame."""
        self._readers[origin] = new_reader(self._conversation, origin, self._max_frame, self._envelope)
        self._readers[origin].intake.on_noise = self._noise[origin].append
        self._lost.discard(origin)

    def buffered(self, origin: Origin) -> int:
        """How many bytes of an unfinished frame have come from this side."""
        return self._readers[origin].buffered

    def unread(self, origin: Origin) -> bytes:
        """Those bytes themselves."""
        return self._readers[origin].unread

    def feed(self, origin: Origin, data: bytes) -> Iterator[Seen[C, S]]:
        """Take the next bytes of one side's stream."""
        self._readers[origin].feed(data)
        return self._frames(origin)

    def feed_eof(self, origin: Origin) -> Iterator[Seen[C, S]]:
        """Note the end of one side's stream."""
        self._readers[origin].ended = True
        return self._frames(origin)

    def tick(self, origin: Origin, now: float) -> Iterator[Seen[C, S]]:
        """On a live link, call this a few times a second, so that noise does not hold up frames for long."""
        self._readers[origin].tick(now)
        return self._frames(origin)

    def feed_datagram(self, origin: Origin, datagram: bytes) -> Iterator[Seen[C, S]]:
        """Take one datagram."""
        return iter([self._unpack(origin, part) for part in self._readers[origin].split(datagram)])

    def _unpack(self, origin: Origin, datagram: bytes) -> Seen[C, S]:
        reader = self._readers[origin]
        message: C | S | DecodeError
        try:
            message = reader.unpack(datagram)
        except DecodeError as error:
            message = error
        return Seen(origin, reader.frame, message, reader.phase, reader.state)

    def _frames(self, origin: Origin) -> Iterator[Seen[C, S]]:
        reader, noise = self._readers[origin], self._noise[origin]
        while origin not in self._lost:
            message: C | S | DecodeError | StreamError | None
            try:
                message, frame = reader.read(), reader.frame
            except DecodeError as error:
                message, frame = error, reader.frame
            except StreamError as error:
                self._lost.add(origin)
                message, frame = error, error.data
            while noise:
                yield Seen(origin, noise[0].frame, noise.pop(0), reader.phase, reader.state)
            if message is None:
                return
            yield Seen(origin, frame, message, reader.phase, reader.state)
