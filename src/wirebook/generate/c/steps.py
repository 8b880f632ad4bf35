"""What the printers of all statements share: how to set a variable, and how to fail."""

from wirebook.generate.c.code import block, declaration, member
from wirebook.generate.c.terms import Terms
from wirebook.generate.c.types import is_integer
from wirebook.plan.shapes import Maybe, OneOf, Record, Shape, required
from wirebook.plan.terms import Exists, Given, Inner, Make, Term, Var, shape_of
from wirebook.runtime.error_codes import ErrorCode


class Steps:
    def __init__(self, term: Terms) -> None:
        self.term, self.unit, self.types, self.variables = term, term.unit, term.types, term.variables

    def fail(self, code: ErrorCode | str, at: Term | str | None = None) -> str:
        """A writer's offset is how much it has written."""
        if at is None:
            return f"return {self.unit.error(code)};"
        offset = at if isinstance(at, str) else self.term.to(at).text
        return f"return WB_FAIL(in, {self.unit.error(code)}, {offset});"

    def fail_if(
        self, condition: Term | str, code: ErrorCode | str, at: Term | str | None = None
    ) -> list[str]:
        test = condition if isinstance(condition, str) else self.term.truth(condition).text
        return [] if test == "false" else block(f"if ({test})", [self.fail(code, at)])

    def set(self, target: Var, value: str) -> list[str]:
        name = self.variables.name(target)
        is_new = self.variables.write(target)
        return [f"{declaration(self.term.type_of(target), name) if is_new else name} = {value};"]

    def declare(self, target: Var) -> list[str]:
        """For a variable that is about to be set in parts, or through a pointer."""
        if not self.variables.write(target):
            return []
        return [f"{declaration(self.term.type_of(target), self.variables.name(target))};"]

    def zero(self, target: Var) -> str:
        if is_integer(target.shape) and self.term.type_of(target) != "wb_wide":
            return "0"
        return "NULL" if self.term.type_of(target).endswith("*") else "{0}"

    def let(self, target: Var, value: Term) -> list[str]:
        term, shape = self.term, target.shape
        if not self.variables.is_needed(target):
            return []
        if isinstance(value, Given) and value.value is None:
            if self.variables.write(target):
                name = declaration(term.type_of(target), self.variables.name(target))
                return [f"{name} = {self.zero(target)};"]
        elif not isinstance(shape, Maybe | OneOf | Record):
            return self.set(
                target, term.assignable(value, shape, term.int_type(target) if is_integer(shape) else None)
            )
        elif not term.is_reader and not isinstance(value, Given):  # A user's value is not copied.
            self.variables.alias(target, term(value))
            return []
        return [*self.declare(target), *self.assign(self.variables.name(target), shape, value)]

    def assign(self, place: str, shape: Shape, value: Term) -> list[str]:
        term, types, given = self.term, self.types, shape_of(value)
        if isinstance(value, Make):
            assert isinstance(shape, Record)
            lines = []
            for field, part in zip(shape.fields, value.values, strict=True):
                is_pointer = types.is_boxed(field.shape) and not isinstance(field.shape, Maybe)
                assign = self._box if is_pointer else self.assign
                lines += assign(member(place, types.field(field)), field.shape, part)
            return lines or [f"{member(place, 'unused')} = 0;"]
        if not isinstance(shape, Maybe):
            return [f"{place} = {term.assignable(value, shape)};"]
        if isinstance(value, Given):
            if value.value is None:
                return [f"{place} = {'NULL' if types.is_boxed(shape) else f'({types.of(shape)}){{0}}'};"]
            value, given = Given(value.value, required(given)), required(given)
        if isinstance(given, Maybe) and types.of(given) == types.of(shape):
            return [f"{place} = {term(value)};"]
        if types.is_boxed(shape):
            return self._box(place, shape.inner, value)
        is_present = term.truth(Exists(value)).text if isinstance(given, Maybe) else "true"
        inner = Inner(value) if isinstance(given, Maybe) else value
        return [
            f"{member(place, 'present')} = {is_present};",
            *self.assign(member(place, "value"), shape.inner, inner),
        ]

    def _box(self, place: str, shape: Shape, value: Term) -> list[str]:
        type, box = self.types.of(shape), self.variables.local("box")
        return [
            *self.fail_if(f"wb_room(in->codec) < sizeof({type})", "no_memory"),
            f"{type} *{box} = wb_take(in->codec, sizeof({type}));",
            *self.assign(f"*{box}", shape, value),
            f"{place} = {box};",
        ]
