"""Both directions of someone else's connection."""

from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

from wirebook.runtime.codec import Described
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.net.conversation import Conversation
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.reader import Reader
from wirebook.runtime.net.transform import TransformFactory
from wirebook.runtime.state import State

C = TypeVar("C", bound=Message)
S = TypeVar("S", bound=Message)


class Seen(msgspec.Struct, Generic[C, S], frozen=True):
    """A plain frame that passed, what it holds, and the phase and whole state in which it was read.

    With a `StreamError`, `frame` is the bytes that could not be followed.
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
    ) -> None:
        self._conversation = Conversation(protocol.CODEC, transform)
        self._readers: dict[Origin, Reader[C | S]] = {
            "client": Reader(self._conversation, "client", max_frame),
            "server": Reader(self._conversation, "server", max_frame),
        }
        self._max_frame = max_frame
        self._lost: set[Origin] = set()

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
        self._readers[origin] = Reader(self._conversation, origin, self._max_frame)
        self._lost.discard(origin)

    def buffered(self, origin: Origin) -> int:
        """How many bytes of an unfinished frame have come from this side."""
        return self._readers[origin].buffered

    def feed(self, origin: Origin, data: bytes) -> Iterator[Seen[C, S]]:
        """Take the next bytes of one side's stream."""
        self._readers[origin].feed(data)
        return self._frames(origin)

    def feed_eof(self, origin: Origin) -> Iterator[Seen[C, S]]:
        """Note the end of one side's stream."""
        self._readers[origin].ended = True
        return self._frames(origin)

    def feed_datagram(self, origin: Origin, datagram: bytes) -> Iterator[Seen[C, S]]:
        """Take one datagram."""
        reader, state = self._readers[origin], self.state
        message: C | S | DecodeError
        try:
            message = reader.unpack(datagram)
        except DecodeError as error:
            message = error
        seen: Seen[C, S] = Seen(origin, reader.frame, message, state.phase(origin), state)
        return iter([seen])

    def _frames(self, origin: Origin) -> Iterator[Seen[C, S]]:
        reader, conversation = self._readers[origin], self._conversation
        state = conversation.state
        phase = state.phase(origin)
        while origin not in self._lost:
            if state is not conversation.state:
                state = conversation.state
                phase = state.phase(origin)
            try:
                message = reader.read()
            except DecodeError as error:
                yield Seen(origin, reader.frame, error, phase, state)
            except StreamError as error:
                self._lost.add(origin)
                yield Seen(origin, error.data, error, phase, state)
            else:
                if message is None:
                    return
                yield Seen(origin, reader.frame, message, phase, state)
