"""What the planning of all procedures shares: the types' shapes, and the procedures asked for so far."""

from collections.abc import Callable, Hashable, Iterable

from wirebook.description.model import Node
from wirebook.layout.expressions import Header
from wirebook.layout.facts import nested_types
from wirebook.layout.protocol import Layout
from wirebook.layout.types import (
    Array,
    Constant,
    Field,
    Float,
    Int,
    Nothing,
    Padding,
    Sized,
    String,
    Struct,
    Type,
    Union,
    unwrapped,
)
from wirebook.plan import shapes
from wirebook.plan.statements import Mode, Procedure, Table, TracedMember
from wirebook.plan.terms import Const, Term
from wirebook.planning.builder import Builder
from wirebook.planning.scope import Scope
from wirebook.planning.shapes import Shapes, source_of
from wirebook.runtime.limits import MAX_DEPTH

_MOST_INLINED_MEMBERS = 64
_DEPTH = shapes.Integer(0, MAX_DEPTH + 1)


class Planner:
    def __init__(self, layout: Layout, *, traced: bool = False, writes: bool = False) -> None:
        self.layout, self.traced = layout, traced
        self.writes = writes or not traced
        """A traced plan has writers only if asked."""
        self.shapes = Shapes(layout)
        self.records, self.shape = self.shapes.records, self.shapes.of
        self.largest_frame = max(frame.max_size for frame in layout.frames.values())
        unions = [item for item in layout.declarations.values() if isinstance(item, Union)]
        self.union_of = {case.struct: union for union in unions for case in union.cases}
        self.fields: dict[TracedMember, Field] = {}
        """What each member of a traced plan is in the layout."""
        self.members: list[TracedMember] = []
        self._procedures: dict[Hashable, Procedure] = {}
        self._tables: dict[Hashable, Table] = {}
        self._members: dict[Hashable, TracedMember] = {}
        self._undefined: dict[Procedure, Callable[[Procedure], None]] = {}
        self._waiting: list[Procedure] = []
        self._flat_members: dict[Struct, int] = {}

    def procedure(
        self,
        subject: Hashable,
        name: str,
        mode: Mode,
        node: Node,
        results: tuple[shapes.Shape, ...],
        define: Callable[[Procedure], None],
    ) -> Procedure:
        """Made once for a subject and a name. It is defined later, so that structs may hold themselves."""
        if (subject, name) not in self._procedures:
            self._procedures[subject, name] = procedure = Procedure(
                name, mode, source_of(node), results=results
            )
            self._undefined[procedure] = define
            self._waiting.append(procedure)
        return self._procedures[subject, name]

    def table(self, key: Hashable, make: Callable[[], Table]) -> Table:
        if key not in self._tables:
            self._tables[key] = make()
        return self._tables[key]

    @property
    def undefined(self) -> list[Procedure]:
        return list(self._undefined)

    def define(self, procedures: Iterable[Procedure]) -> list[Procedure]:
        """Gives bodies to these and to the new ones that they call. Returns all that got one."""
        self._waiting = [each for each in procedures if each in self._undefined]
        for procedure in self._waiting:  # which grows meanwhile
            self._undefined.pop(procedure)(procedure)
        defined, self._waiting = self._waiting, []
        return defined

    def label(self, struct: Struct) -> str:
        return "_".join(self.owner(struct)[1:])

    def owner(self, struct: Struct) -> tuple[str, ...]:
        union = self.union_of.get(struct)
        return ("case", union.name, struct.name) if union else ("struct", struct.name)

    def member(self, field: Field, owner: tuple[str, ...], is_secret: bool) -> TracedMember:
        key = id(field), is_secret
        if key not in self._members:
            *_, leaf = nested_types(field.type)
            label = (
                field.role.value if isinstance(field.role, Constant) and isinstance(leaf, Nothing) else None
            )
            is_packed = (
                isinstance(unwrapped(field.type), Array) and isinstance(leaf, Int) and leaf.is_bit_field
            )
            self._members[key] = member = TracedMember(
                field.name,
                owner,
                None if field.role == Padding() or isinstance(leaf, Nothing) else self.shape(field.type),
                source_of(field.source),
                is_given=field.role is None and not field.is_id,
                secret=is_secret,
                label=None if label is None else str(label),
                item_bits=leaf.bits if is_packed and isinstance(leaf, Int) else 0,
            )
            self.fields[member] = field
            self.members.append(member)
        return self._members[key]

    def take_extras(self, code: Builder, struct: Struct) -> tuple[Scope, Term]:
        """Adds the parameters for `extras`, then the struct's own. Gives its scope and its depth."""
        counts_depth, headers = self._needs(struct)
        depth = code.parameter("depth", _DEPTH) if counts_depth else Const(0)
        given = {each: code.parameter("_".join(each.path), self._header_shape(each)) for each in headers}
        scope = Scope(given.__getitem__)
        for each in struct.parameters:
            assert isinstance(each.type, Int)
            scope.parameters[each.name] = code.parameter(each.name, shapes.Integer(*each.type.allowed))
        return scope, depth

    def extras(self, struct: Struct, scope: Scope, depth: Term, *, before_sizes: bool = False) -> list[Term]:
        """What a struct's procedure is passed beyond its place or its value."""
        counts_depth, headers = self._needs(struct)
        numbers = [Const(0) if before_sizes and each.late else scope.header(each) for each in headers]
        return [depth + 1] * counts_depth + numbers

    def _needs(self, struct: Struct) -> tuple[bool, list[Header]]:
        """The cases of a union are called through one table, so they all take the same."""
        owner = self.union_of.get(struct, struct)
        return owner.recursive, sorted(owner.facts.headers, key=lambda header: header.path)

    def _header_shape(self, header: Header) -> shapes.Integer:
        """Wide enough for that member of any frame."""
        ends = [0]
        for frame in dict.fromkeys(self.layout.frames.values()):
            type: Type | None = frame.struct
            for name in header.path:
                field = type.field_named(name) if isinstance(type, Struct) else None
                type = unwrapped(field.type) if field else None
            ends += type.span if isinstance(type, Int) else ()
        return shapes.Integer(min(ends), max(ends))

    def is_flat(self, struct: Struct) -> bool:
        """Small and of fixed size, so that it can join its holder's run of fixed members."""
        return self._count_flat(struct) <= _MOST_INLINED_MEMBERS

    def _count_flat(self, struct: Struct) -> int:
        if struct.facts.size is None or struct.facts.headers or struct.parameters:
            return _MOST_INLINED_MEMBERS + 1
        if struct not in self._flat_members:
            self._flat_members[struct] = 1 + sum(map(self._count_field, struct.fields))
        return self._flat_members[struct]

    def _count_field(self, field: Field) -> int:
        if field.guard is None and isinstance(field.role, Constant | Padding | None):
            match field.type:
                case Int() | Float() | Nothing() | Sized(inner=String()):
                    return 1
                case Struct():
                    return self._count_flat(field.type)
        return _MOST_INLINED_MEMBERS + 1
