"""The routines that deal with whole frames: what `Framing` and `Codec.encode` do on success."""

from collections.abc import Callable, Sequence
from functools import partial

from wirebook.generate.native.assembler import Helper, Label, Routine, Span, Total, Unfit, Value
from wirebook.generate.native.operands import in_register, is_signed
from wirebook.generate.native.procedures import Procedures
from wirebook.plan.protocol import Dispatch, MessagePlan
from wirebook.plan.statements import Procedure
from wirebook.plan.terms import raw_bounds
from wirebook.runtime.message import Origin

_RESULT = 1
"""The register of either kind in which a routine gets its first argument, and leaves its result."""


class Frames:
    """Of one origin in one phase. Each public method writes a routine."""

    def __init__(self, procedures: Procedures, origin: Origin, phase: str | None, dispatch: Dispatch) -> None:
        self._procedures, self._dispatch, self._frame = procedures, dispatch, dispatch.frame
        self._origin, self._phase = origin, phase

    def routine(self, write: Callable[[Routine], None]) -> Label:
        return self._procedures.assembler.routine(write, write)

    def decode(self, code: Routine) -> None:
        """Takes a frame, and gives its message."""
        code.add("READ", _RESULT)
        code.add("CALL", self.routine(self.read), 0, 0)
        code.add("RETURN")

    def read(self, code: Routine) -> None:
        """Gives the message of the frame that is the buffer."""
        frame, message = self._frame, code.new_object()
        code.add("LENGTH", length := code.new_integer())
        code.add("IF_NOT_LESS", length, Total(0, frame.max_size + 1), code.failure)
        id = self._id(code, frame.read_id, [])

        def attempt(candidate: MessagePlan, is_alone: bool) -> None:
            if is_alone:  # Nothing more is needed of our registers.
                code.add("CALL", self._procedures.routine(candidate.read), 0, 0)
            else:
                self._procedures.call(code, candidate.read, [], [Value(message)])

        self._choose(code, id, attempt)
        if id is None or not frame.read_id:
            return
        if frame.check_unknown:
            self._procedures.call(code, frame.check_unknown, [], [])
        boxed, data = code.new_object(), code.new_object()
        code.add(
            "BOX" if is_signed(raw_bounds(frame.read_id.results[0])) else "BOX_UNSIGNED", boxed, Total(id)
        )
        code.add("BYTES", data, Span(0, Total(0), Total(length)))
        code.add("PYTHON", message, code.constant(Helper("unknown", (self._origin, self._phase))), boxed, 2)
        code.add("RETURN")

    def measure(self, code: Routine) -> None:
        """Takes a stream's bytes and a frame's start, and gives the frame's size."""
        code.add("READ", _RESULT)
        code.add("CALL", self.routine(self.size), 0, 0)
        code.add("BOX", _RESULT, Total(_RESULT))
        code.add("RETURN")

    def size(self, code: Routine) -> None:
        """Takes a frame's start in the buffer, and gives its size."""
        frame, start = self._frame, Total(code.new_integer())
        if frame.measure:
            self._procedures.inline(code, frame.measure, [start], [size := Total(code.new_integer())])
            code.set(_RESULT, size)
            code.add("RETURN")
            return
        id, end = self._id(code, frame.scan_id, [start]), code.new_integer()

        def scan(procedure: Procedure) -> None:
            self._procedures.call(code, procedure, [start], [Total(end)])
            code.add("IF_NOT_LESS", end, start.plus(frame.max_size + 1), code.failure)

        def attempt(candidate: MessagePlan, is_alone: bool) -> None:
            assert candidate.scan
            scan(candidate.scan)
            if not is_alone:  # A scan passes over text and checksums, which may be what tells rivals apart.
                with code.scope():
                    code.add("BYTES", other := code.new_object(), Span(0, start, Total(end)))
                    code.add("SWAP_BUFFER", other)
                    self._procedures.call(code, candidate.read, [], [Value(code.new_object())])
                    code.add("SWAP_BUFFER", other)
            code.add("SUBTRACT", _RESULT, end, start)

        self._choose(code, id, attempt)
        if frame.scan_unknown:
            scan(frame.scan_unknown)
            code.add("SUBTRACT", _RESULT, end, start)
            code.add("RETURN")

    def _id(self, code: Routine, procedure: Procedure | None, arguments: list[Total]) -> int | None:
        if not procedure:
            return None
        if not in_register(procedure.results[0]):
            raise Unfit
        self._procedures.inline(code, procedure, arguments, [Total(id := code.new_integer())])
        return id

    def _choose(self, code: Routine, id: int | None, attempt: Callable[[MessagePlan, bool], None]) -> None:
        """Returns after the first attempt that succeeds. What follows runs if the id has no candidate."""
        dispatch, unclaimed, others = self._dispatch, Label(), Label()
        if id is not None:
            labels = {tuple(candidates): Label() for candidates in dispatch.by_id.values()}
            code.switch(id, {each: labels[tuple(found)] for each, found in dispatch.by_id.items()}, others)
            for candidates, label in labels.items():
                code.mark(label)
                self._try_each(code, candidates, None, attempt, unclaimed)
        code.mark(others)
        loose = [each for each in dispatch.others if id is not None or each.id is None]
        self._try_each(code, loose, id, attempt, unclaimed)
        code.mark(unclaimed)

    def _try_each(
        self,
        code: Routine,
        candidates: Sequence[MessagePlan],
        id: int | None,
        attempt: Callable[[MessagePlan, bool], None],
        unclaimed: Label,
    ) -> None:
        """With an id, each candidate must claim it."""
        if len(candidates) == 1:
            self._skip_unless_offered(code, candidates[0], id, unclaimed)
            attempt(candidates[0], True)
            code.add("RETURN")
            return
        with code.scope():
            code.set(tried := code.new_integer(), Total(0))
            for candidate in candidates:
                self._skip_unless_offered(code, candidate, id, following := Label())
                code.set(tried, Total(0, 1))
                code.add("TRY", following)
                attempt(candidate, False)
                code.add("END_TRY")
                code.add("RETURN")
                code.mark(following)
            code.add("IF_UNEQUAL", tried, Total(0), code.failure)
            code.add("JUMP", unclaimed)

    def _skip_unless_offered(
        self, code: Routine, candidate: MessagePlan, id: int | None, skip: Label
    ) -> None:
        with code.scope():
            found = code.new_integer()
            if id is not None and candidate.id is not None:
                code.add("AND", found, id, Total(0, -1 if candidate.mask is None else candidate.mask))
                code.add("IF_UNEQUAL", found, Total(0, candidate.id), skip)
            if candidate.applies:
                self._procedures.inline(code, candidate.applies, [], [Total(found)])
                code.add("IF_EQUAL", found, Total(0), skip)

    def prove(self, message: MessagePlan, code: Routine, value: int, size: int) -> None:
        """Fails unless the buffer, which is the frame, is read as this value, and on a stream ends here."""
        with code.scope():
            base = code.new_integer(), code.new_object()
            result, again, meant = code.new_integer(), code.new_object(), code.new_object()
            code.add("CALL", self.routine(self.read), *base)
            code.add("COPY", meant, Value(value))
            code.add("PYTHON", again, code.constant(Helper("operation", ("==",))), again, 2)
            code.add("LOW_BITS", result, Value(again))
            code.add("IF_EQUAL", result, Total(0), code.failure)
            if message.scan:
                code.set(result, Total(0))
                code.add("CALL", self.routine(self.size), *base)
                code.add("IF_UNEQUAL", result, Total(size), code.failure)


def encoder(procedures: Procedures, messages: dict[MessagePlan, list[Frames]]) -> Callable[[Routine], None]:
    """A routine that takes one of these messages, and gives its frame. A proof must hold in each phase."""
    return partial(_encode, procedures, messages)


def _encode(procedures: Procedures, messages: dict[MessagePlan, list[Frames]], code: Routine) -> None:
    value, base, frame = code.new_object(), code.new_object(), code.new_object()
    size, labels = code.new_integer(), [Label() for _ in messages]
    code.add("COPY", frame, Value(value))
    code.switch_class(
        Value(value), {each.record: label for each, label in zip(messages, labels, strict=True)}
    )
    for (message, phases), label in zip(messages.items(), labels, strict=True):
        assert message.write
        code.mark(label)
        with code.scope():
            code.add("CALL", procedures.routine(message.write), code.new_integer(), base)
        code.add("LENGTH", size)
        code.add("IF_NOT_LESS", size, Total(0, message.frame.max_size + 1), code.failure)
        if message.needs_proof:
            code.add("READ", frame)
            for phase in phases:
                phase.prove(message, code, value, size)
        code.add("COPY", _RESULT, Value(frame))
        code.add("RETURN")
