"""The framing of a protocol that remembers values."""

from collections.abc import Sequence

from wirebook.runtime.framing import FrameReaders, Framing, M
from wirebook.runtime.kinds import Kind
from wirebook.runtime.state import State, in_state


class StateFraming(Framing[M]):
    """The frames of one origin in one state: those of its phase, without messages whose guard fails.

    It takes up each kind of message when first met, so a value may change with every frame.
    """

    def __init__(self, of_phase: Framing[M], frame: FrameReaders, state: State) -> None:
        super().__init__(of_phase.origin, of_phase.phase, (), in_state(frame, state), {}, ())
        self._of_phase, self._state = of_phase, state
        self._kinds: dict[type, Kind] = {}

    def bound(self, kind: Kind) -> Kind:
        if kind.cls not in self._kinds:
            self._kinds[kind.cls] = in_state(kind, self._state)
        return self._kinds[kind.cls]

    def candidates(self, id: int | None) -> Sequence[Kind]:
        if kinds := self._by_id.get(id):
            return kinds
        offered = map(self.bound, self._of_phase.candidates(id))
        kinds = [kind for kind in offered if not kind.applies or kind.applies()]
        if id in self._of_phase._by_id:  # Under a mask, ids are too many to keep.
            self._by_id[id] = kinds
        return kinds
