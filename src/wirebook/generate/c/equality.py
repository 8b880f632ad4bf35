"""Functions that say whether two values are the same: for proof by decoding, and for the examples."""

from typing import assert_never

from wirebook.generate.c.code import address, block, function, member
from wirebook.generate.c.types import Types
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Integer,
    Items,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Text,
)


class Equality:
    def __init__(self, types: Types) -> None:
        self._types = types
        self._names: dict[str, str] = {}
        self._waiting: list[Items | Record | OneOf] = []

    def same(self, left: str, right: str, shape: Shape) -> str:
        match shape:
            case Integer() | Boolean() | Scaled():
                return f"{left} == {right}"
            case Real():  # By its bits, so that a NaN is itself.
                return f"memcmp({address(left)}, {address(right)}, sizeof {left}) == 0"
            case Text() | Binary():
                parts = (member(each, name) for each in (left, right) for name in ("data", "size"))
                return f"wb_same_bytes({', '.join(parts)})"
            case Maybe(inner) if self._types.is_boxed(inner):
                return (
                    f"({left} && {right} ? {self.same(f'*{left}', f'*{right}', inner)} : {left} == {right})"
                )
            case Maybe(inner):
                values = self.same(member(left, "value"), member(right, "value"), inner)
                is_present = member(left, "present")
                return f"({is_present} == {member(right, 'present')} && (!{is_present} || {values}))"
            case Items() | Record() | OneOf():
                if (type := self._types.of(shape)) not in self._names:
                    self._names[type] = f"wb_same_{type}"
                    self._waiting.append(shape)
                return f"{self._names[type]}({address(left)}, {address(right)})"
        assert_never(shape)

    def same_case(self, left: str, right: str, union: OneOf, case: Record) -> str:
        arm = f"as.{self._types.arms[union, case]}"
        return self.same(member(left, arm), member(right, arm), case)

    def functions(self) -> str:
        """All that `same` has called so far."""
        texts = []
        for shape in self._waiting:  # which grows meanwhile
            type = self._types.of(shape)
            parameters = [f"const {type} *a", f"const {type} *b"]
            texts.append(
                "\n".join(function(f"static bool {self._names[type]}", parameters, self._body(shape)))
            )
        return "\n\n".join(texts)

    def _body(self, shape: Items | Record | OneOf) -> list[str]:
        types = self._types
        if isinstance(shape, Items):
            same = self.same("a->items[i]", "b->items[i]", shape.item)
            loop = block(f"while (i < a->count && i < b->count && {same})", ["i++;"])
            return ["size_t i = 0;", *loop, "return i == a->count && i == b->count;"]
        if isinstance(shape, OneOf):
            lines = [*block("if (a->kind != b->kind)", ["return false;"]), "switch (a->kind) {"]
            for case in shape.cases:
                same = self.same_case("*a", "*b", shape, case)
                lines += [f"case {types.kinds[shape, case]}:", f"    return {same};"]
            return [*lines, "}", "return false;"]
        tests = []
        for field in shape.fields:
            is_pointer = types.is_boxed(field.shape) and not isinstance(field.shape, Maybe)
            left, right = (f"{'*' * is_pointer}{each}->{types.field(field)}" for each in "ab")
            tests.append(self.same(left, right, field.shape))
        if not tests:
            return ["(void)a;", "(void)b;", "return true;"]
        return ("return " + "\n    && ".join(tests) + ";").splitlines()
