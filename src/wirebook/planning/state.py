"""Plans how a message depends on the connection's state, and how it changes that."""

from wirebook.layout.protocol import Layout, Message
from wirebook.plan.shapes import Integer
from wirebook.plan.statements import Procedure, Remember, Return
from wirebook.plan.terms import Const, Remembered, Term, op
from wirebook.planning.builder import Builder
from wirebook.planning.planner import Planner
from wirebook.planning.scope import Scope
from wirebook.planning.writer import know_given
from wirebook.runtime.state import PHASE_SLOTS, Variable

_TRUTH = {"false": 0, "true": 1}


def plan_variables(layout: Layout) -> list[Variable]:
    return [
        Variable(
            name,
            *each.read.bounds,
            each.default,
            each.type.names.values if each.type.names else _TRUTH if each.type.boolean else {},
        )
        for name, each in layout.variables.items()
    ]


def plan_guard(procedure: Procedure, message: Message) -> None:
    assert message.guard
    Builder(procedure).add(Return((op("if", Scope().term(message.guard), 1, 0),)))


def plan_next_state(planner: Planner, procedure: Procedure, message: Message) -> None:
    code, header, phases = Builder(procedure), Scope(), planner.layout.phases
    value, scope = code.parameter("value", planner.records[message]), header.of_body()
    know_given(header, message.whole.fields, value)
    know_given(scope, message.body.fields, value)
    changes: dict[int, Term] = {}
    for origin, slot in PHASE_SLOTS.items():
        for guard, phase, origins in reversed(message.next_phases):
            if origin in origins:
                new: Term = Const(phases.index(phase))
                old = changes.get(slot) or Remembered(slot, Integer(0, len(phases) - 1))
                changes[slot] = code.keep("phase", op("if", scope.term(guard), new, old)) if guard else new
    for variable, expression in message.remembers.items():
        changes[variable.slot] = code.keep(variable.name, scope.term(expression))
    for slot, term in changes.items():
        code.add(Remember(slot, term))
    code.finish()
