"""A C function for each CRC and each sum that a protocol uses."""

import textwrap

from wirebook.generate.c.code import block, comment, function
from wirebook.generate.c.integers import IntType, Number, cast, literal, storage_type
from wirebook.plan.terms import CrcModel, Sum

_XOR = CrcModel(width=8, poly=1)


def _reflected(number: int, width: int) -> int:
    return int(f"{number:0{width}b}"[::-1], 2)


def crc_type(model: CrcModel) -> IntType:
    return storage_type((0, 2**model.width - 1))


def _over_bytes(step: list[str]) -> list[str]:
    inner = block(
        "for (size_t i = 0; i < parts[part].size; i++)", ["uint8_t byte = parts[part].data[i];", *step]
    )
    return block("for (size_t part = 0; part < count; part++)", inner)


def _table(model: CrcModel, name: str, bytes: range) -> list[str]:
    """Some entries of the usual table, which has one for each byte."""
    type, entries = crc_type(model), []
    for byte in bytes:
        register = byte if model.refin else byte << type.bits - 8
        for _ in range(8):
            if model.refin:
                register = register >> 1 ^ (register & 1) * _reflected(model.poly, model.width)
            else:
                carry, register = divmod(register << 1, 1 << type.bits)
                register ^= carry * model.poly << type.bits - model.width
        entries.append(f"0x{register:0{type.bits // 4}x},")
    return block(
        f"static const {type.name} {name}[{len(bytes)}] =", textwrap.wrap(" ".join(entries), 88), ";"
    )


def _by_goal(small: list[str], fast: list[str]) -> list[str]:
    return ["#ifdef __OPTIMIZE_SIZE__", *small, "#else", *fast, "#endif"]


def crc_function(name: str, model: CrcModel, bytes_type: str) -> list[str]:
    """A CRC is linear, so at -Os two tables of 16 entries do the work of one of 256."""
    type, parameters = crc_type(model), [f"const {bytes_type} *parts", "size_t count"]
    if model == _XOR:
        body = ["uint8_t sum = 0;", *_over_bytes(["sum ^= byte;"]), "return sum;"]
        return [
            "/* All bytes, combined by exclusive or. */",
            *function(f"static uint8_t {name}", parameters, body),
        ]
    spare = 0 if model.refin else type.bits - model.width  # An unreflected CRC is kept at the top.
    start = _reflected(model.init, model.width) if model.refin else model.init << spare
    front = "crc" if model.refin or type.bits == 8 else f"(crc >> {type.bits - 8})"
    rest = "" if type.bits == 8 else f"(crc {'>>' if model.refin else '<<'} 8) ^ "
    small, fast = (
        [f"crc = ({type.name})({rest}{entry});"]
        for entry in ("low[byte & 15] ^ high[byte >> 4]", "table[byte]")
    )
    step = [f"byte ^= (uint8_t){front};", *_by_goal(small, fast)]
    halves = _table(model, "low", range(16)) + _table(model, "high", range(0, 256, 16))
    body = _by_goal(halves, _table(model, "table", range(256)))
    body += [f"{type.name} crc = {literal(start, type.promoted, in_hex=True).text};", *_over_bytes(step)]
    body += [f"crc >>= {spare};"] * bool(spare)
    if model.refin != model.refout:
        body.append(f"crc = ({type.name})wb_reflect(crc, {model.width});")
    result = Number("crc", type)
    if model.xorout:
        result = Number(f"crc ^ {literal(model.xorout, type.promoted, in_hex=True).text}", type.promoted, "^")
    title = (
        f"CRC: width={model.width} poly={model.poly:#x} init={model.init:#x} "
        + f"refin={model.refin} refout={model.refout} xorout={model.xorout:#x}".lower()
    )
    return comment([title]) + function(
        f"static inline {type.name} {name}", parameters, [*body, f"return {cast(result, type).text};"]
    )


def sum_function(name: str, sum: Sum, type: IntType, bytes_type: str) -> list[str]:
    """If the modulus is a power of two, the sum may wrap around in `type`."""
    assert sum.word == 1 or not sum.running
    wraps, modulus = sum.modulus.bit_count() == 1, literal(sum.modulus, type).text

    def add(total: str, term: str) -> list[str]:
        if wraps:
            return [f"{total} += {term};"]
        if sum.word == 1 and sum.modulus >= 255:  # Small processors cannot divide.
            return [f"{total} += {term};", f"{total} -= {total} >= {modulus} ? {modulus} : 0;"]
        return [f"{total} = ({total} + ({term})) % {modulus};"]

    is_wide, result = sum.word > 1, "total" if sum.running else "sum"
    step = add("sum", f"({type.name})byte << 8 * (~place++ % {sum.word})" if is_wide else "byte")
    body = [f"{type.name} sum = 0{', total = 0' * sum.running};", *["unsigned place = 0;"] * is_wide]
    body += _over_bytes(step + add("total", "sum") * sum.running)
    body.append(
        f"return {result} % {modulus};" if wraps and sum.modulus < 2**type.bits else f"return {result};"
    )
    what = "the sums after each byte" if sum.running else "big-endian words" if is_wide else "bytes"
    return comment([f"The sum of {what}."]) + function(
        f"static {type.name} {name}", [f"const {bytes_type} *parts", "size_t count"], body
    )
