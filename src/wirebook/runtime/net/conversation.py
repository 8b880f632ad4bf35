"""What the two directions of a connection share."""

from typing import Any

from wirebook.runtime.codec import Codec
from wirebook.runtime.kinds import Kind
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.net.transform import Layer, Transform, TransformFactory
from wirebook.runtime.state import State


class Conversation:
    """One connection's codec, state and transform."""

    def __init__(self, codec: Codec[Any, Any], transform: TransformFactory | None) -> None:
        factory = transform or codec.transform
        self.codec = codec
        self.state = codec.start
        self.transform: Transform | None = factory() if factory and factory is not Transform else None
        self.plain_kinds: dict[type, Kind] = {}
        """For the writer: those that it has met in this state, and that need only be written."""

    def layers(self, origin: Origin) -> list[Layer]:
        return self.transform.layers[origin] if self.transform else []

    def follow(self, message: Message) -> None:
        """Change the state if this message, which has just passed, does so."""
        self.move_to(self.codec.next_state(message, self.state))

    def move_to(self, state: State) -> None:
        if state is not self.state:
            if state.space is not self.state.space:
                raise ValueError(f"that is no state of {self.codec.name}: make one with its CODEC.state()")
            self.state = state
            self.plain_kinds.clear()
