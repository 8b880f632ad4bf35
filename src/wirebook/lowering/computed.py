"""Members that are worked out from others: sizes, counts and checksums."""

import graphlib
from dataclasses import replace

from wirebook.layout.checksums import algorithm_names, find_algorithm
from wirebook.layout.computed import encoding_order, has_varying_size
from wirebook.layout.types import (
    Align,
    ChecksumOf,
    CountOf,
    Field,
    Int,
    PresenceOf,
    Role,
    SizeOf,
    Struct,
    Type,
    is_nullable,
)
from wirebook.lowering.attributes import bounded
from wirebook.lowering.context import Context, Mistake
from wirebook.lowering.scopes import constant, constants
from wirebook.runtime.typed_text import did_you_mean

COMPUTED = ("size-of", "count-of", "presence-of", "checksum-of")
MAX_COMPUTED = 200

_MISPLACED_INTERNET = (
    "the internet checksum cannot be part of a little-endian number",
    "give it a u16 of its own",
)


def computed_role(context: Context, field: Field, names: list[str]) -> Role | None:
    given, type = field.source.attributes, field.type
    if given.keys().isdisjoint(COMPUTED):
        return None
    if "presence-of" in given:
        return _presence(field, _index(given["presence-of"], names), names)
    if not isinstance(type, Int) or type.boolean or type.names or type.scale:
        raise Mistake("a computed member must be a plain integer", "give it a type such as u16")
    if "size-of" in given:
        unit = bounded("unit", constant(context, given.get("unit", "1")), 1, 2**32)
        plus = bounded("plus", constant(context, given.get("plus", "0")), -(2**32), 2**32)
        return SizeOf(*_range(given["size-of"], names), unit, plus)
    if "count-of" in given:
        index = _index(given["count-of"], names)
        if index <= names.index(field.name):
            raise Mistake("a count must come before its list", 'a list can also say repeat="rest"')
        return CountOf(index)
    name = given.get("algorithm", "")
    try:
        algorithm = find_algorithm(name)
    except ValueError as error:
        raise Mistake(str(error), 'write "width=16 poly=0x1021 init=0xffff refin=false", say') from None
    if not algorithm:
        problem = f"there is no checksum algorithm {name!r:.40}" if name else "checksum-of needs an algorithm"
        raise Mistake(problem, did_you_mean(name, sorted(algorithm_names(), reverse=True)))
    proper, width = algorithm
    if type.signed or type.bcd or type.packing != "fixed" or type.bits < (width or 0):
        raise Mistake(f"the member cannot hold {name}", f"give it the type u{width or 8}")
    return ChecksumOf(*_range(given["checksum-of"], names), proper, salt_of(context, given.get("salt")))


def salt_of(context: Context, text: str | None) -> bytes | None:
    """None for `message`."""
    if text is None:
        return b""
    if text.lower() == "message":
        return None
    return bytes(bounded("a byte of the salt", number, 0, 255) for number in constants(context, text))


def _presence(field: Field, index: int, names: list[str]) -> PresenceOf:
    if not (isinstance(field.type, Int) and field.type.boolean):
        raise Mistake("only a boolean says whether a member is there", "give it the type bool or bool1")
    if index <= names.index(field.name) or field.guard:
        raise Mistake("the flag must always be there, before its member", "or guard a struct that holds both")
    return PresenceOf(index)


def internet_checksum_type(type: Type) -> Int:
    """RFC 1071 gives the same two bytes on every machine: `22 0d` for `00 01 f2 03 f4 f5 f6 f7`.

    The algorithm gives them as a big-endian number, so they are stored as one in any protocol.
    """
    assert isinstance(type, Int)
    if type.little and type.bits != 16:
        raise Mistake(*_MISPLACED_INTERNET)
    return replace(type, little=False)


def _index(name: str, names: list[str]) -> int:
    if name not in names:
        raise Mistake(f"there is no member {name!r:.60}", did_you_mean(name, names))
    return names.index(name)


def _range(text: str, names: list[str]) -> tuple[int, int]:
    first, _, last = (text, "", text) if text in names or ".." not in text else text.partition("..")
    start, stop = _index(first.strip(), names), _index(last.strip(), names)
    if start > stop:
        raise Mistake(f"the range {text!r} runs backwards", f"write {last.strip()}..{first.strip()}")
    return start, stop


def check_computed(context: Context, struct: Struct) -> None:
    fields = struct.fields
    computed = [
        i
        for i, field in enumerate(fields)
        if isinstance(field.role, SizeOf | CountOf | PresenceOf | ChecksumOf)
    ]
    if len(computed) > MAX_COMPUTED:
        context.error(struct.source, struct, f"over {MAX_COMPUTED} members are computed", "use structs")
        return
    for index in computed:
        with context.recording(fields[index].source, struct):
            _check_one(fields, index)
    try:
        encoding_order(fields)
    except graphlib.CycleError as cycle:
        hint = "a varint or guarded member cannot be in its own range, nor two members in each other's"
        context.error(fields[cycle.args[1][0]].source, struct, "its value would depend on itself", hint)


def _check_one(fields: list[Field], index: int) -> None:
    field = fields[index]
    role = field.role
    if isinstance(role, PresenceOf):
        target = fields[role.index]
        if target.role or is_nullable(target.type) or any(other.role == role for other in fields[:index]):
            hint = "it must be a field that cannot be null, with no other flag"
            raise Mistake(f"no flag can say whether {target.name} is there", hint)
        return
    if isinstance(role, CountOf):
        if fields[role.index].source.tag != "member":
            raise Mistake("only a member can be counted", "use size-of")
        if is_nullable(fields[role.index].type):
            raise Mistake("a list that may be null cannot be counted from outside", "use count-prefix")
        if any(other.role == role for other in fields[:index]):
            raise Mistake(f"{fields[role.index].name} is counted twice", "keep one count-of")
        if fields[role.index].guard != field.guard:
            raise Mistake("a count and its list need the same guard", "or guard a struct that holds both")
        return
    assert isinstance(role, SizeOf | ChecksumOf)
    first, last = fields[role.first].bits, fields[role.last].bits
    if (first and not first.is_first) or (last and not last.is_last):
        raise Mistake("the range starts or ends inside a byte", "take in the whole run of bit fields")
    if isinstance(role, ChecksumOf) and field.bits and role.first <= index <= role.last:
        raise Mistake("a checksum in its own range must fill whole bytes", "leave it out of the range")
    if isinstance(role, ChecksumOf) and role.algorithm == "internet" and field.bits and field.bits.little:
        raise Mistake(*_MISPLACED_INTERNET)
    measured = fields[role.first : role.last + 1]
    if isinstance(role, SizeOf) and field.guard and any(other.guard != field.guard for other in measured):
        raise Mistake("a guarded size and its range need the same guard", "or guard a struct that holds both")
    if has_varying_size(field) and any(isinstance(later.type, Align) for later in fields[index:]):
        raise Mistake("padding cannot align after a computed member of varying size", "align inside a struct")
