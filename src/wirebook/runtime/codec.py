"""A compiled description as programs use it. Generated code supplies the tables."""

import struct
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, update_wrapper
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

from wirebook.runtime.engine.program import EngineName, Program
from wirebook.runtime.envelopes import Envelope
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError, EncodeError
from wirebook.runtime.framing import Buffer, FrameReaders, Framing
from wirebook.runtime.json_form import JsonForm
from wirebook.runtime.kinds import Kind
from wirebook.runtime.message import ORIGINS, Message, Origin, Unknown
from wirebook.runtime.shapes import Nested, Records, Walk, first_difference
from wirebook.runtime.state import State, StateSpace, When
from wirebook.runtime.state_framing import StateFraming

M = TypeVar("M", bound=Message, covariant=True)
C = TypeVar("C", bound=Message, covariant=True)
S = TypeVar("S", bound=Message, covariant=True)

Choices: TypeAlias = tuple[FrameReaders, Mapping[int, Sequence[int]], Sequence[int]]
"""A phase's frame, its candidates by id and its other candidates, as indexes into the side's kinds."""

# What writers raise on a value of the wrong type or range. Finding the member is left until then.
_MISFITS = (struct.error, TypeError, ValueError, AttributeError, LookupError, ArithmeticError)

_MOST_KEPT_STATES = 256


class Side(Generic[M]):
    """What one origin sends, in every state. `phases` has the first phase first."""

    def __init__(
        self, origin: Origin, kinds: Sequence[Kind], phases: Mapping[str | None, Choices], space: StateSpace
    ) -> None:
        self.origin, self.kinds, self.space = origin, kinds, space
        self._phases: dict[str | None, tuple[Framing[M], FrameReaders]] = {
            phase: (Framing(origin, phase, kinds, *choices), choices[0]) for phase, choices in phases.items()
        }
        self._framings: dict[When, Framing[M]] = {}
        self.classes = frozenset(kind.cls for kind in kinds)
        self._program: Program | None = None

    def run_natively(self, program: Program) -> None:
        self._program = program
        first, state = self.framing(), self.space.start.numbers
        decode = program.function(("decode", self.origin, first.phase), state, 1, self.decode, first.refuse)
        self.decode = update_wrapper(decode, self.decode)  # type: ignore[method-assign]

    def __reduce__(self) -> str:
        return f"CODEC.{self.origin}"

    def framing(self, phase: When = None) -> Framing[M]:
        if not (framing := self._framings.get(phase)):
            state = phase if isinstance(phase, State) else self.space.start.in_phase(phase)
            framing, frame = self._phases[state.phase(self.origin)]
            if len(self._framings) >= _MOST_KEPT_STATES:
                self._framings.clear()
            framing = StateFraming(framing, frame, state) if self.space.variables else framing
            if self._program and not framing.encode:
                framing.run_natively(self._program, state.numbers)
            self._framings[phase] = framing
        return framing

    def decode(self, frame: Buffer, phase: When = None) -> M:
        """Decode one whole frame, in a phase or a whole State; by default the first. Raises DecodeError."""
        return (self._framings.get(phase) or self.framing(phase)).decode(frame)


class Codec(Generic[C, S]):
    """A compiled description: `C` is what clients send, and `S` what servers send."""

    def __init__(
        self,
        name: str,
        client: Side[C],
        server: Side[S],
        records: Callable[[], Records],
        *,
        transports: tuple[str, ...] = (),
        envelopes: Mapping[str, Envelope] | None = None,
        port: int | None = None,
        any_reply_port: bool = False,
        transform: Callable[[], Any] | None = None,
        program: Program | None = None,
    ) -> None:
        self.any_reply_port = any_reply_port
        self.name, self.client, self.server = name, client, server
        self.transports, self.port, self.transform = transports, port, transform
        self.phases, self.variables, self.start = (
            client.space.phases,
            client.space.variables,
            client.space.start,
        )
        self.kinds: Mapping[type, Kind] = {kind.cls: kind for kind in (*server.kinds, *client.kinds)}
        """Of a class that the sides share, the client's."""
        self.changing_state = frozenset(cls for cls, kind in self.kinds.items() if kind.next_state)
        """The classes of the messages that may."""
        self._make_records = records
        self._envelopes = envelopes or {}
        self._is_streamed = bool(set(transports) - {"udp", "can", *self._envelopes})
        self.__module__ = client.__module__ = server.__module__ = (
            records.__module__
        )  # They are pickled by name.
        self.engine: EngineName = "native" if program else "python"
        if program:
            client.run_natively(program)
            server.run_natively(program)
            encode = program.function(("encode", None, None), self.start.numbers, 1, self.encode)
            self.encode = update_wrapper(encode, self.encode)  # type: ignore[method-assign]

    def __reduce__(self) -> str:
        return "CODEC"

    def envelope(self, transport: str) -> Envelope | None:
        """Of `tcp` or `serial`."""
        return self._envelopes.get(transport)

    def side(self, origin: Origin) -> Side[C] | Side[S]:
        if origin not in ORIGINS:
            raise ValueError(f"the origin must be client or server, not {origin!r}")
        return self.client if origin == "client" else self.server

    def state(self, phase: str | None = None, /, **remembered: int | str) -> State:
        """The state in which connections start, but for what is given. Raises ValueError."""
        return self.start.in_phase(phase).remembering(remembered)

    def framing(self, origin: Origin, phase: When = None) -> Framing[Any]:
        return self.side(origin).framing(phase)

    def decode(self, origin: Origin, frame: Buffer, phase: When = None) -> C | S:
        return self.side(origin).decode(frame, phase)

    def encode(self, message: Message, phase: When = None, *, on_stream: bool = False) -> bytes:
        """Encode a message as one whole frame. Raises EncodeError.

        With a phase or a whole State, the message must belong to it. Without, it must be unambiguous in all
        of its phases, and variables have their defaults.
        `on_stream` says that it goes on a stream although the description names none as its transport.
        """
        kind = self.kinds.get(type(message))
        if kind is None:
            return self._encode_unknown(message, phase)
        try:
            if phase is not None:
                kind = self.kind_in(kind, phase)
                if natively := self.framing(kind.origin, phase).encode:
                    with suppress(ValueError):
                        return natively(message)
            try:
                frame = kind.write(message)
            except _MISFITS as error:
                raise self._misfit(message, error) from None
            if len(frame) > kind.max_size:
                raise EncodeError(ErrorCode.FRAME_TOO_LARGE, "", (len(frame), kind.max_size))
            if kind.needs_proof:
                for each in kind.phases if phase is None else (phase,):
                    self._prove(kind, each, frame, message, on_stream or self._is_streamed)
        except EncodeError as error:
            error.message_name = kind.name
            raise error from None
        return frame

    def kind_in(self, kind: Kind, when: State | str) -> Kind:
        """The kind, with functions that see this state. Raises EncodeError in a phase that it is not for."""
        phase = when if isinstance(when, str) else when.phase(kind.origin)
        if phase not in kind.phases:
            raise EncodeError(f"cannot be sent in phase {phase}")
        framing = self.framing(kind.origin, when) if self.variables else None
        return framing.bound(kind) if isinstance(framing, StateFraming) else kind

    def plain_kind(self, kind: Kind, state: State) -> Kind | None:
        """The kind with a `write` that is all there is to encoding, if there is one. It words no error."""
        if natively := self.framing(kind.origin, state).encode:
            return replace(kind, write=natively)
        return None if kind.needs_proof else self.kind_in(kind, state)

    def next_state(self, message: Message, state: State) -> State:
        """The state after this message has passed: the same object, if nothing changes."""
        kind = self.kinds.get(type(message))
        if not (kind and kind.next_state):
            return state
        kind.next_state(numbers := list(state.numbers), message)
        return state if tuple(numbers) == state.numbers else State(tuple(numbers), state.space)

    def next_phase(self, message: Message, phase: str | None) -> str | None:
        """The phase of its sender after this message has passed."""
        kind = self.kinds.get(type(message))
        if not (kind and kind.next_state):
            return phase
        return self.next_state(message, self.state(phase)).phase(kind.origin)

    def to_json(self, message: Message, *, hide_secrets: bool = False) -> dict[str, Any]:
        """The message's JSON form, as plain dicts and lists. Raises EncodeError."""
        try:
            return self._json.writers[1 if hide_secrets else 0](message)
        except (*_MISFITS, RecursionError) as error:
            if not (kind := self.kinds.get(type(message))):
                raise self._foreign(message) from None
            misfit = self._misfit(message, error)
            misfit.message_name = kind.name
            raise misfit from None

    def from_json(self, line: object, origin: Origin | None = None) -> C | S:
        """The message for a parsed JSON form. With `origin`, only that side's. Raises EncodeError."""
        message: C | S = self._json.read(line, origin)
        return message

    @cached_property
    def records(self) -> Records:
        """The fields of every generated class."""
        return self._make_records()

    @cached_property
    def _json(self) -> JsonForm:
        return JsonForm([*self.client.kinds, *self.server.kinds], self.records, self.engine == "native")

    def _encode_unknown(self, message: object, phase: When) -> bytes:
        if not isinstance(message, Unknown):
            raise self._foreign(message)
        phase = phase or message.phase
        if message.origin not in ORIGINS:
            raise EncodeError("must be client or server", "origin")
        if not isinstance(phase, State) and phase not in (None, *self.phases):
            raise EncodeError(f"there is no phase {phase!r}", "phase")
        if not isinstance(message.frame, bytes):
            raise EncodeError("expected bytes", "frame")
        again = self._decode_own(message.origin, phase, message.frame, message)
        if again.id != message.id:
            raise EncodeError(f"differs from the frame's, {again.id}", "id")
        return message.frame

    def _foreign(self, message: object) -> EncodeError:
        return EncodeError(f"{type(message).__name__} is no message of {self.name}")

    def _misfit(self, message: Message, error: Exception) -> EncodeError:
        """A wrong type can also trip a guard's check, so look for one first."""
        try:
            Nested(type(message)).check(message, Walk(self.records))
        except EncodeError as found:
            return found
        return error if isinstance(error, EncodeError) else EncodeError(str(error))

    def _prove(self, kind: Kind, phase: When, frame: bytes, message: Message, on_stream: bool) -> None:
        again = self._decode_own(kind.origin, phase, frame, message)
        if again != message and (error := first_difference(message, again, self.records)):
            raise error
        if on_stream and kind.scan and not self.framing(kind.origin, phase).ends_with_its_last_byte(frame):
            raise _ambiguous("on a stream, the frame could be taken for an earlier message of another size")

    def _decode_own(self, origin: Origin, phase: When, frame: bytes, message: Message) -> Any:
        try:
            again = self.decode(origin, frame, phase)
        except DecodeError as error:
            raise _ambiguous(f"the frame would not decode: {error.reason}", error.path) from None
        if type(again) is not type(message):
            other = self.kinds.get(type(again))
            raise _ambiguous(f"the frame would decode as {other.name if other else 'an unknown message'}")
        return again


def _ambiguous(words: str, path: str = "") -> EncodeError:
    return EncodeError(ErrorCode.AMBIGUOUS, path, (words,))


class Described(Protocol[C, S]):
    """A generated module, such as `wirebook.load` gives."""

    @property
    def CODEC(self) -> Codec[C, S]: ...
