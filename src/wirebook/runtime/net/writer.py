"""One direction's messages, turned into bytes."""

from typing import Generic, TypeVar, cast

from wirebook.runtime.envelopes import Envelope
from wirebook.runtime.errors import DecodeError, EncodeError
from wirebook.runtime.message import Message, Origin, Unknown
from wirebook.runtime.net.conversation import Conversation

M = TypeVar("M", bound=Message)


class Writer(Generic[M]):
    """Writes what `origin` sends. The frames between two calls of `take` pass the layers as one batch."""

    def __init__(self, conversation: Conversation, origin: Origin, envelope: Envelope | None) -> None:
        self.queued = 0  # bytes of plain frames that `take` has yet to give
        self._conversation = conversation
        self._codec = conversation.codec
        self._origin = origin
        self._envelope = envelope
        self._direct = conversation.plain_kinds
        self._transform = conversation.transform
        self._sends_bytes_as_they_are = not (self._transform or self._codec.phases or self._codec.variables)
        self._greeted = False
        self._layers = conversation.layers(origin)
        self._layers_in_use = 0

        self._held: list[bytes] = []  # plain frames that wait for the greeting
        self._batch: list[bytes] = []  # frames that have yet to pass the layers
        self._wire = b""

    def write(self, message: M | bytes) -> None:
        # Calling the kind's writer directly saves a third of the time. `_encode` explains any failure.
        kind = self._direct.get(type(message))
        if kind is not None:
            try:
                frame = kind.write(message)
            except Exception:
                kind = None
        if kind is None or len(frame) > kind.max_size:
            frame = self._encode(message, on_stream=True)
        if self._transform is None:
            self._batch.append(frame if self._envelope is None else self._envelope.wrap(frame))
        elif self._greeted or self._greet():
            if self._layers_in_use != len(self._layers):
                self._start_layers()
            self._add(self._transform.write_frame(self._origin, frame))
        else:
            self._held.append(frame)
        self.queued += len(frame)

    def take(self) -> bytes:
        if not (self._greeted or self._greet()):
            return b""
        self._seal_batch()
        data, self._wire, self.queued = self._wire, b"", 0
        return data

    def pack(self, message: M | bytes) -> bytes:
        if type(message) is bytes and self._sends_bytes_as_they_are:
            return message
        kind = self._direct.get(type(message))
        try:
            frame = kind.write(message) if kind else b""
        except Exception:
            kind = None
        if kind is None or len(frame) > kind.max_size:
            frame = self._encode(message, on_stream=False)
        return self._transform.write_frame(self._origin, frame) if self._transform else frame

    def _add(self, frame: bytes) -> None:
        self._batch.append(self._envelope.wrap(frame) if self._envelope else frame)

    def _encode(self, message: M | bytes, on_stream: bool) -> bytes:
        """Encode, checking the side and following the state."""
        state, envelope = self._conversation.state, self._envelope if on_stream else None
        if isinstance(message, bytes):
            if envelope:
                envelope.wrap(message)
            if self._codec.phases or self._codec.variables:
                try:
                    self._conversation.follow(self._codec.decode(self._origin, message, state))
                except DecodeError as error:
                    when = f" in phase {state.phase(self._origin)}" if self._codec.phases else ""
                    raise EncodeError(f"the frame would not decode{when}: {error}") from None
            return message
        frame = self._codec.encode(message, state, on_stream=on_stream and not envelope)
        if envelope:
            envelope.wrap(frame)  # It may refuse, and must do so before the state changes.
        kind = self._codec.kinds.get(type(message))
        origin = kind.origin if kind else cast(Unknown, message).origin
        if origin != self._origin and type(message) not in self._codec.side(self._origin).classes:
            name = kind.name if kind else "this Unknown"
            raise EncodeError(f"{name} is the {origin}'s message, not the {self._origin}'s")
        if kind and kind.next_state:
            self._conversation.follow(message)
        elif kind and kind.cls not in self._direct and (plain := self._codec.plain_kind(kind, state)):
            self._direct[kind.cls] = plain
        return frame

    def _greet(self) -> bool:
        if self._transform:
            greeting = self._transform.write_greeting(self._origin)
            if greeting is None:
                return False
            self._wire = greeting
            for frame in self._held:
                self._start_layers()
                self._add(self._transform.write_frame(self._origin, frame))
            self._held.clear()
        self._greeted = True
        return True

    def _start_layers(self) -> None:
        """Let the frames from here on pass the layers that the transform has added."""
        if self._layers_in_use < len(self._layers):
            self._seal_batch()
            self._layers_in_use = len(self._layers)

    def _seal_batch(self) -> None:
        if self._batch:
            data = b"".join(self._batch)
            self._batch.clear()
            for layer in reversed(self._layers[: self._layers_in_use]):
                data = layer.encode(data)
            self._wire += data
