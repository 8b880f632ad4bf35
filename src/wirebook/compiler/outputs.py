"""The files that `build` writes."""

import sys
from dataclasses import replace

from wirebook.compiler.compiled import Compiled
from wirebook.compiler.examples import example_faults
from wirebook.compiler.reference import page_of
from wirebook.description.faults import DescriptionError
from wirebook.generate.python.code import Namer, snake_case
from wirebook.generate.python.module import generate
from wirebook.generate.wireshark.dissector import dissector
from wirebook.planning.protocol import plan_of


def outputs_of(compiled: Compiled, transform: str | None) -> dict[str, str]:
    """Their texts by name. Raises DescriptionError, also for a failing example: the page would show it.

    `transform` is `module:Class`, and becomes code as it is.
    """
    if faults := example_faults(compiled):
        raise DescriptionError(faults)
    # A module named `struct` or `wirebook` would hide the one that it imports.
    module = Namer([*sys.stdlib_module_names, "wirebook", "msgspec"]).claim(snake_case(compiled.layout.name))
    return {
        f"{module}.py": generate(replace(compiled.plan, transform=transform)),
        "index.html": page_of(compiled),
        f"{module}.lua": dissector(replace(plan_of(compiled.layout, traced=True), transform=transform)),
    }
