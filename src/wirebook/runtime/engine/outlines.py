"""Tells `c/json.c` how values become their JSON form.

An outline is `(kind, method, detail)`. The kind names the plain values that C deals with. Any other goes to
the method, which is the shape's own `to_json`, so the rules themselves stay in `runtime.shapes`.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from wirebook.runtime import shapes
from wirebook.runtime.kinds import Kind
from wirebook.runtime.message import Flags

BY_METHOD, AS_IT_IS, INTEGER, FINITE, BOOLEAN, HEX, MAYBE, ITEMS, BY_CLASS = range(9)

Outline: TypeAlias = tuple[int, Callable[[Any, shapes.Walk], Any], object]
Field: TypeAlias = tuple[str, str | None, Outline, bool, bool]
"""Its key, its attribute or None for the value itself, its outline, whether None is left out, and secrecy."""
ByClass: TypeAlias = dict[type, tuple[dict[str, Any], tuple[Field, ...]]]
"""For each class, the dict to start from and the fields to put in it."""

_LEAVES = {shapes.Integer: INTEGER, shapes.Scaled: AS_IT_IS, shapes.Real: FINITE}
_LEAVES |= {shapes.Boolean: BOOLEAN, shapes.Binary: HEX}


class Outlines:
    def __init__(self, records: shapes.Records) -> None:
        self._tables: dict[type, ByClass] = {cls: {} for cls in records}  # first, as a record may hold itself
        for cls, slots in records.items():
            fields = ((s.name, s.attribute, self._of(s.shape), s.guarded, s.secret) for s in slots)
            self._tables[cls][cls] = {}, tuple(fields)

    def of_messages(
        self, forms: Iterable[tuple[Kind, dict[str, Any]]], method: Callable[[Any, shapes.Walk], Any]
    ) -> Outline:
        """Each form is that of a kind's messages, before their fields and their own id are put in."""
        id, table = self._of(shapes.Maybe(shapes.Integer(0, 0))), ByClass()
        for kind, form in forms:
            own_id = [("id", kind.id_field, id, False, False)] if kind.id_field else []
            table[kind.cls] = form, (*own_id, self._inside(kind.cls))
        return BY_CLASS, method, table

    def _inside(self, cls: type) -> Field:
        return "fields", None, self._of(shapes.Nested(cls)), False, False

    def _of(self, shape: shapes.Shape) -> Outline:
        match shape:
            case shapes.Named() if not issubclass(shape.cls, Flags):
                return INTEGER, shape.to_json, shape.by_number
            case shapes.Text(errors="strict"):
                return AS_IT_IS, shape.to_json, None
            case shapes.Maybe(inner=inner):
                return MAYBE, shape.to_json, self._of(inner)
            case shapes.Items(item=item):
                return ITEMS, shape.to_json, self._of(item)
            case shapes.Nested(cls=cls):
                return BY_CLASS, shape.to_json, self._tables[cls]
            case shapes.OneOf(cases=cases):
                table = {cls: ({"case": name}, (self._inside(cls),)) for name, cls in cases.items()}
                return BY_CLASS, shape.to_json, table
        return _LEAVES.get(type(shape), BY_METHOD), shape.to_json, None
