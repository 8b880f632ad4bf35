"""Value tables. Signals of one type and scale with the same table share an enum."""

from collections.abc import Iterable

from wirebook.description.faults import Faults
from wirebook.description.model import Node
from wirebook.generate.python.code import camel_case
from wirebook.importers.dbc.names import Names, numbered, tidy
from wirebook.importers.dbc.parser import CanMessage, Signal, Table
from wirebook.layout.types import Int
from wirebook.lowering.types import is_built_in


class Enums:
    def __init__(self, named: dict[str, Table], messages: Iterable[CanMessage], faults: Faults) -> None:
        self._faults, self._names = faults, Names()
        self._signals = {signal.full_name for message in messages for signal in message.signals}
        self._titles = {frozenset(table.labels.items()): name for name, table in named.items()}
        self.declared: dict[object, Node] = {}

    def enum_for(self, signal: Signal, table: Table, number: dict[str, str]) -> Node | None:
        """`number` has the attributes for its type and scale. None if no label is of use."""
        least, most = Int(signal.bits, signal.is_signed).span
        labels = {raw: label for raw, label in sorted(table.labels.items()) if least <= raw <= most}
        if len(labels) < len(table.labels):
            problem = f"{signal.name:.60} cannot be {min(table.labels.keys() - labels.keys())}"
            self._faults.warning(table.position, problem, "the label for that is left out")
        labels = {raw: label for raw, label in labels.items() if tidy(label)}
        if not labels:
            return None
        if (key := (*number.items(), *labels.items())) not in self.declared:
            wish = self._titles.get(frozenset(table.labels.items()), signal.name)
            name = self._names.claim(wish + "_" * is_built_in(wish))
            if camel_case(name) in self._signals:  # In Python, a field would give its name up to the class.
                name = self._names.claim(f"{name}_values")
            self.declared[key] = Node("enum", {"name": name} | number, _values(labels, table), table.position)
        return self.declared[key]


def _values(labels: dict[int, str], table: Table) -> list[Node | str]:
    """A label that stands twice is numbered from then on, so that a value still encodes as it was."""
    values: list[Node | str] = []
    taken: set[str] = set()
    for number, label in labels.items():
        name = tidy(label)
        prose: list[Node | str] = [label] if name.endswith("…") else []
        while name in taken:
            name = numbered(name, number) if name == tidy(label) else numbered(f"_{name}", number)
        taken.add(name)
        values.append(Node("value", {"name": name, "is": str(number)}, prose, table.position))
    return values
