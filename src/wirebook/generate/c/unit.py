"""What the functions of one generated file share."""

from collections.abc import Callable, Hashable

from wirebook.generate.c.code import Namer, identifier, words
from wirebook.generate.c.declarations import Declarations
from wirebook.generate.c.equality import Equality
from wirebook.generate.c.templating import fixed_names
from wirebook.generate.c.types import Types
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import Enumeration
from wirebook.plan.statements import Inside, Recode, Uncode, walk
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.limits import MAX_FRAME_SIZE
from wirebook.runtime.message import ORIGINS

MAX_BUFFER = 2**28 - 2
"""The most bytes of a frame, or of what it inflates to. So an `int32_t` can count even their bits."""


class Unit:
    def __init__(self, plan: Plan, name: str) -> None:
        self.plan, self.name = plan, name
        prefix = words(name)
        self.prefix = f"x{prefix}" if prefix[0].isdigit() or f"{prefix}_".startswith("wb_") else prefix
        errors = [self.error(code) for code in ErrorCode]
        self.types = types = Types(plan, self.prefix, [*fixed_names(self.prefix), *errors])
        self.phases = {phase: types.constant(f"phase {phase}") for phase in plan.phases}
        remembered = Namer(types.namer.taken)
        self.variables = {each.name: remembered.claim(identifier(each.name)) for each in plan.variables}
        self.state = [f"{origin}_phase" for origin in ORIGINS]
        """The member of the codec for each integer of the connection's state."""
        self.state += [f"remembered.{name}" for name in self.variables.values()]

        self.declarations = Declarations(types)
        for item in (*plan.declarations, *types.sides.values()):
            if isinstance(item, Enumeration):
                self.declarations.add_enumeration(item)
        for item in (*plan.declarations, *types.sides.values()):
            if not isinstance(item, Enumeration):
                self.declarations.add(item)
        self.public_types = self.declarations.take()

        self.functions = {each: types.namer.claim(words(each.name)) for each in plan.procedures}
        self.equality = Equality(types)
        self.helpers: list[str] = []
        """Those that are made to measure, such as a CRC."""
        self._helper_names: dict[Hashable, str] = {}

        nodes = list(walk([each.body for each in plan.procedures]))
        self.has_views = any(isinstance(node, Inside) for node in nodes)
        self.codings = {node.coding for node in nodes if isinstance(node, Uncode | Recode)}
        self.compresses = bool(self.codings & {"zlib", "deflate"})
        self.largest_frame = max(each.frame.max_size for each in plan.dispatch.values())
        wanted = MAX_BUFFER if self.compresses else max(MAX_FRAME_SIZE, self.largest_frame)
        self.max_buffer = min(wanted, MAX_BUFFER)
        self.max_count = 8 * self.max_buffer + 8
        """No position, size or count is greater. A user's that is counts as this much, and fits no buffer."""

    def error(self, code: ErrorCode | str) -> str:
        return f"{self.prefix.upper()}_ERROR_{code.upper()}"

    def helper(self, key: Hashable, wish: str, define: Callable[[str], list[str]]) -> str:
        if key not in self._helper_names:
            number = sum(name.startswith(f"wb_{wish}") for name in self._helper_names.values())
            name = self._helper_names[key] = f"wb_{wish}" + f"_{number + 1}" * bool(number)
            self.helpers.append("\n".join(define(name)))
        return self._helper_names[key]
