"""The files that `build` writes."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from wirebook.compiler.compiled import Compiled
from wirebook.compiler.examples import example_faults, with_plain_examples
from wirebook.compiler.garbage import collector_paused
from wirebook.compiler.reference import page_of
from wirebook.description.faults import DescriptionError, Faults
from wirebook.description.model import Position
from wirebook.generate.c.files import c_files
from wirebook.generate.python.code import Namer, snake_case
from wirebook.generate.python.module import generate
from wirebook.generate.typescript.files import typescript_files
from wirebook.generate.unsupported import Unsupported
from wirebook.generate.wireshark.dissector import dissector
from wirebook.plan.protocol import Plan
from wirebook.planning.protocol import plan_of


@dataclass
class Build:
    """What a target is made from."""

    compiled: Compiled
    transform: str | None
    """As `module:Class`. It becomes code as it is."""

    @property
    def name(self) -> str:
        return snake_case(self.compiled.layout.name)

    @property
    def module(self) -> str:
        """A module named `struct` or `wirebook` would hide the one that it imports."""
        return Namer([*sys.stdlib_module_names, "wirebook", "msgspec"]).claim(self.name)

    def plan(self, *, traced: bool = False) -> Plan:
        return replace(plan_of(self.compiled.layout, traced=traced), transform=self.transform)


TARGETS: dict[str, Callable[[Build], dict[str, str]]] = {
    "python": lambda build: {f"{build.module}.py": generate(build.plan())},
    "html": lambda build: {"index.html": page_of(build.compiled)},
    "wireshark": lambda build: {f"{build.module}.lua": dissector(build.plan(traced=True))},
    "c": lambda build: c_files(build.name, with_plain_examples(build.plan(), build.compiled.codec)),
    "typescript": lambda build: typescript_files(build.name, build.plan()),
}
"""Each gives the texts of its files by name, or raises Unsupported."""

USUAL_TARGETS = ("python", "html", "wireshark")


@collector_paused()
def outputs_of(
    compiled: Compiled, transform: str | None, targets: Iterable[str] = USUAL_TARGETS
) -> dict[str, str]:
    """Their texts by name. Raises DescriptionError, also for a failing example: the page would show it."""
    if failing := example_faults(compiled):
        raise DescriptionError(failing)
    texts: dict[str, str] = {}
    faults = Faults(compiled.layout.description.file, compiled.lines)
    for target in dict.fromkeys(targets):
        try:
            texts |= TARGETS[target](Build(compiled, transform))
        except Unsupported as refusal:
            where = Position(refusal.source.file, refusal.source.line)
            faults.error(where, f"the {target} target cannot {refusal.what}", refusal.hint)
    if refusals := faults.sorted():
        raise DescriptionError(refusals)
    return texts
