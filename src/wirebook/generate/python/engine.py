"""The native engine's program, as a generated module carries it."""

import base64
import zlib
from contextlib import suppress

from wirebook.generate.native.assembler import Cases, Constant, Helper, TooLarge
from wirebook.generate.native.program import program_of
from wirebook.generate.python.code import Code
from wirebook.generate.python.unit import Unit
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import Enumeration, Record

_LINE = 104


def engine_code(plan: Plan, unit: Unit, is_native: bool) -> Code:
    code = Code()
    program = None
    if is_native and not plan.is_traced:
        with suppress(TooLarge):
            program = program_of(plan)
    if not program:
        code.add("_ENGINE = None")
        return code
    text = base64.b64encode(zlib.compress(program.code, 1)).decode()
    code.add("# The same procedures for the native engine. Another version of it ignores them.")
    with code.block("_ENGINE = _program.load("):
        code.add(
            f"{program.version:#x},", *(repr(text[at : at + _LINE]) for at in range(0, len(text), _LINE))
        )
        code.add(f", {program.entries!r},", "lambda: (")
        code.add(*(f"    {_constant(each, unit)}," for each in program.constants), "),")
    code.add(")")
    return code


def _constant(constant: Constant, unit: Unit) -> str:
    classes = unit.names.classes
    match constant:
        case Record():
            return classes[constant]
        case Enumeration():
            return f"_helpers.members({classes[constant]})"
        case Cases(records):
            return f"_helpers.numbered({', '.join(classes[each] for each in records)})"
        case Helper(name, arguments):
            return f"_helpers.{name}" + ("" if arguments is None else f"({', '.join(map(repr, arguments))})")
        case float():
            return f"_builtins.float({repr(constant)!r})"
    return repr(constant)
