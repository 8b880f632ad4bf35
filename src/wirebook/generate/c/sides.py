"""What the templates need to know of each side: its messages, and how its frames are told apart and found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wirebook.generate.c.code import indented, pointer_to
from wirebook.generate.c.functions import result_type
from wirebook.generate.c.integers import IntType, literal, working_type
from wirebook.generate.c.unit import Unit
from wirebook.plan.protocol import Dispatch, MessagePlan
from wirebook.plan.statements import Procedure
from wirebook.plan.terms import raw_bounds
from wirebook.runtime.message import Origin


@dataclass
class Kind:
    """A message's names in C."""

    plan: MessagePlan
    constant: str
    arm: str
    is_as_meant: str | None
    """If it needs proof: whether `again` is the same as `*message`."""
    out_of_phase: str | None


class Phase:
    """One side in one phase."""

    def __init__(self, unit: Unit, origin: Origin, phase: str | None, dispatch: Dispatch) -> None:
        self._unit, self._dispatch, self.frame = unit, dispatch, dispatch.frame
        self.name = origin if phase is None else f"{origin}_{unit.plan.phases.index(phase)}"
        self._union = unit.types.sides[origin]
        self.constant = None if phase is None else unit.phases[phase]
        self.max_size = min(self.frame.max_size, unit.max_buffer)
        reader = self.frame.read_id
        self.id_type = result_type(unit, reader.results[0]) if reader else "int32_t"
        lists = [*dispatch.by_id.values(), dispatch.others]
        self.has_rivals = any(len(each) > 1 for each in lists)
        self.finds_end = bool(self.frame.measure or self.frame.delimits_itself)
        self.sync = (
            [f"wb_bytes({pointer_to(each)}, {len(each)})" for each in self.frame.resync.sync]
            if self.frame.resync
            else []
        )

    def candidates(self) -> str:
        """The body of the function that gives the next message after `last` to claim `id`."""
        dispatch, reader = self._dispatch, self.frame.read_id
        type = working_type(raw_bounds(reader.results[0]) if reader else (0, 0))
        lines = []
        for id, messages in dispatch.by_id.items():
            tests = self._tests(messages, None)
            lines += [f"case {literal(id, type).text}:", *indented(tests)]
        others = self._tests(dispatch.others, type)
        lines = ["switch (id) {", *lines, "default:", *indented(others), "}"] if lines else others
        text = "\n".join(lines)
        unused = ["codec"] * ("(codec)" not in text) + ["id"] * ("(id" not in text)
        unused += ["last"] * ("last <" not in text)
        return "\n".join(indented([*(f"(void){name};" for name in unused), *lines]))

    def _tests(self, messages: Sequence[MessagePlan], id_type: IntType | None) -> list[str]:
        """With `id_type`, the messages may not claim the id."""
        unit, lines = self._unit, list[str]()
        for message in messages:
            constant = unit.types.kinds[self._union, message.record]
            tests = [f"last < {constant}"] * self.has_rivals
            if id_type and message.id is not None:
                mask, id = (
                    literal(each, id_type, in_hex=True).text for each in (message.mask or 0, message.id)
                )
                tests.append(f"(id & {mask}) == {id}")
            tests += [f"{unit.functions[message.applies]}(codec)"] if message.applies else []
            if not tests:
                return [*lines, f"return {constant};"]
            lines += [f"if ({' && '.join(tests)}) {{", f"    return {constant};", "}"]
        return [*lines, f"return {unit.types.kinds[self._union, self._union.cases[0]]};"]


class Side:
    def __init__(self, unit: Unit, origin: Origin) -> None:
        self._unit, self.name, plan = unit, origin, unit.plan
        self.phases = [
            Phase(unit, origin, phase, each)
            for (side, phase), each in plan.dispatch.items()
            if side == origin
        ]
        self.kinds = [self._kind(message) for message in plan.sent_by(origin)]
        self.max_size = max(phase.max_size for phase in self.phases)
        self.unknown_id_type = unit.types.of(unit.types.sides[origin].cases[0].fields[0].shape)
        self.proves_end = any(kind.is_as_meant and kind.plan.scan for kind in self.kinds)
        self.changes_state = any(kind.plan.next_state for kind in self.kinds)
        self.finds_end = any(phase.finds_end for phase in self.phases)
        self.resyncs = any(phase.frame.resync for phase in self.phases)

    def _kind(self, message: MessagePlan) -> Kind:
        unit, union, record = self._unit, self._unit.types.sides[self.name], message.record
        phases = [unit.phases[each] for each in message.phases if each]
        elsewhere = " && ".join(f"codec->{self.name}_phase != {each}" for each in phases)
        return Kind(
            message,
            unit.types.kinds[union, record],
            unit.types.arms[union, record],
            unit.equality.same_case("again", "*message", union, record) if message.needs_proof else None,
            elsewhere if len(phases) < len(unit.phases) else None,
        )

    def function(self, procedure: Procedure) -> str:
        return self._unit.functions[procedure]

    def by_phase(self, choose: Callable[[Phase], str]) -> str:
        """An expression that picks what `choose` gives for the side's present phase."""
        *others, last = self.phases
        tests = [
            f"codec->{self.name}_phase == {each.constant} ? {choose(each)}\n        : "
            for each in others
            if choose(each) != choose(last)
        ]
        return "".join(tests) + choose(last)

    def call(self, pattern: str) -> str:
        """`@` stands for the name of the phase."""
        return self.by_phase(lambda phase: pattern.replace("@", phase.name))

    @property
    def present_max_size(self) -> str:
        return self.by_phase(lambda phase: str(phase.max_size))

    @property
    def present_overlap(self) -> str:
        return self.by_phase(lambda phase: str(phase.frame.resync.overlap if phase.frame.resync else 0))

    @property
    def present_rules(self) -> str:
        """The bits that `receiver.c` defines."""

        def rules(phase: Phase) -> str:
            if not (resync := phase.frame.resync):
                return "0"
            names = ["RESYNCS", *["HAS_SYNC"] * bool(resync.sync), *["IS_RELIABLE"] * resync.is_reliable]
            return " | ".join(f"WB_{name}" for name in names + ["CHECKS_UNKNOWN"] * resync.checks_unknown)

        return self.by_phase(rules)
