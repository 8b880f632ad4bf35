"""The module being generated: the private names of its functions, tables and constants."""

from collections.abc import Sequence

from wirebook.generate.python.code import Code, Namer, ascii_name
from wirebook.generate.python.names import PythonNames
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import Record, Shape
from wirebook.plan.statements import Format, Mode, Procedure, Table, TracedMember

_CODES = {"unsigned": "BHIQ", "signed": "bhiq", "float": " efd"}


def struct_code(format: Format) -> str:
    if format.kind == "bytes":
        return f"{format.size}s"
    return _CODES[format.kind][format.size.bit_length() - 1]


def byte_order(format: Format) -> str | None:
    """As `struct` writes it, or None if it makes no difference."""
    return None if format.kind == "bytes" or format.size == 1 else "<" if format.little else ">"


class Unit:
    def __init__(self, plan: Plan) -> None:
        self.names = PythonNames(plan)
        self.remembers = bool(plan.variables)
        """If so, every function takes the state first."""
        self.constants, self.tables = Code(), Code()
        self.member_numbers: dict[TracedMember, int] = {}
        self.is_traced = plan.is_traced
        self.has_index = plan.has_index
        """Pointers need places in the whole frame, so all writers then share one buffer."""
        self._private = Namer(["_records", "_BIT", "_STATES", "_ENGINE", "_index", "_postponed"])
        self.functions: dict[Procedure, str] = {}
        self._members = plan.members
        self._named: dict[object, str] = {}
        self.admit([*plan.procedures, *plan.postponed])

    def admit(self, procedures: Sequence[Procedure]) -> None:
        """Names those that are new, and numbers the members that came with them."""
        for procedure in procedures:
            if procedure not in self.functions:
                self.functions[procedure] = self._private.claim(f"_{ascii_name(procedure.name)}")
        known = len(self.member_numbers)
        self.member_numbers |= {member: number for number, member in enumerate(self._members[known:], known)}

    def constant(self, wish: str, code: str, annotation: str = "", *, names_functions: bool = False) -> str:
        if code not in self._named:
            name = self._named[code] = self._private.claim(f"_{ascii_name(wish).upper()}")
            line = f"{name}: {annotation} = {code}" if annotation else f"{name} = {code}"
            (self.tables if names_functions else self.constants).add(line)
        return self._named[code]

    def packer(self, format: str, method: str) -> str:
        return self.constant(method.removesuffix("_from"), f"_struct.Struct({format!r}).{method}")

    def table(self, table: Table, results: str) -> str:
        if table not in self._named:
            keys = {
                key: self.names.classes[key] if isinstance(key, Record) else key for key in table.procedures
            }
            lines = "".join(
                f"    {keys[key]}: {self.functions[each]},\n" for key, each in table.procedures.items()
            )
            key_type = "type" if any(isinstance(key, Record) for key in keys) else "int"
            name = self._named[table] = self._private.claim(f"_{ascii_name(table.name).upper()}")
            self.tables.add(f"{name}: dict[{key_type}, _typing.Callable[..., {results}]] = {{\n{lines}}}")
        return self._named[table]

    def results(self, mode: Mode, shapes: Sequence[Shape]) -> str:
        """The annotation of what a function gives."""
        each = [self.names.annotation(shape) for shape in shapes]
        text = f"tuple[{', '.join(each)}]" if each[1:] else each[0] if each else "None"
        if mode == "scan":
            return f"_typing.Generator[int, None, {text}]"
        return "bytes" if mode == "encode" or (mode == "write" and not self.has_index) else text
