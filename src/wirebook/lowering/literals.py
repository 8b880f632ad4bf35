"""The values of `default`, `constant` and `pin`."""

import functools
import math
import operator
import struct

from wirebook.layout.literals import as_bytes
from wirebook.layout.types import Float, Int, Nothing, Sized, String, Type, Value, unwrapped
from wirebook.lowering.attributes import bounded
from wirebook.lowering.context import Context, Mistake
from wirebook.lowering.scopes import constant, constants
from wirebook.runtime.errors import EncodeError, counted
from wirebook.runtime.reading import before
from wirebook.runtime.scales import Scale
from wirebook.runtime.typed_text import did_you_mean, parse_hex
from wirebook.runtime.writing import FLOAT_CODES


def literal(context: Context, text: str, type: Type) -> Value:
    """The value that this text stands for in this type, if the type can hold it."""
    match unwrapped(type):
        case Int(scale=Scale() as scale) as scaled:
            return _scaled(text, scaled, scale)
        case Int() as integer:
            return _integer(context, text, integer)
        case Float() as real:
            return _real(text, real.bits, real.scale)
        case String() as string:
            return _string(text, string, type.constant if isinstance(type, Sized) else None)
        case Nothing():
            return text
    raise Mistake("only numbers, text and bytes can be given a value", "give it to the members inside")


def _integer(context: Context, text: str, type: Int) -> int:
    if type.boolean:
        return bool(bounded("a boolean", constant(context, text), 0, 1))
    if type.names and type.names.is_set:
        number = functools.reduce(operator.or_, constants(context, text.strip() or "0", type.names))
    else:
        number = constant(context, text, type.names)
    return bounded("the value", number, *type.allowed)


def _real(text: str, bits: int, scale: Scale | None = None) -> float:
    code, scale = FLOAT_CODES[bits], scale or Scale()
    try:
        value = scale.value(struct.unpack(code, struct.pack(code, scale.steps(float(text))))[0])
    except (ValueError, OverflowError):
        value = math.nan
    if not math.isfinite(value):
        raise Mistake(f"{text!r:.40} is no finite f{bits}", "write a number such as 6.5")
    return value


def _scaled(text: str, type: Int, scale: Scale) -> float:
    names = type.names.values if type.names else {}
    try:
        number = names[text.strip()] if text.strip() in names else scale.raw(_real(text, 64))
    except Mistake:
        if names:
            raise Mistake(f"{text!r:.40} is no number or name", did_you_mean(text, names)) from None
        raise
    except (EncodeError, OverflowError):
        start = f" from {float(scale.offset)}" if scale.plus else ""
        raise Mistake(f"{text!r:.40} is no multiple of {abs(scale.step)}{start}", "round it") from None
    least, most = type.allowed
    return scale.value(bounded("its integer", number, max(least, -scale.safe), min(most, scale.safe)))


def _string(text: str, type: String, slot: int | None) -> str | bytes:
    try:
        value = text if type.encoding else parse_hex(text)
        raw = as_bytes(value, type)
    except ValueError:
        raise Mistake(f"{text!r:.40} is not {type.encoding or 'hex'}", "write a value of this type") from None
    least, most = type.min_size, type.max_size
    if slot is not None:
        room = slot - (len(type.terminator or b"") if type.at_end == "required" else 0)
        least, most = max(least, 0 if type.pad else room), min(room, room if most is None else most)
    if len(raw) < least or (most is not None and len(raw) > most):
        bound = f"at least {least}" if len(raw) < least else f"at most {most}"
        raise Mistake(f"the value has {counted(len(raw))}", f"the member takes {bound}")
    if type.terminator and len(before((raw + type.terminator)[:slot], type.terminator, type.unit)) < len(raw):
        raise Mistake("the value holds its own terminator", "leave the terminator out")
    if type.pad and not type.terminator and raw.endswith(type.pad):
        raise Mistake("the value ends in its padding", "leave the padding out")
    return value
