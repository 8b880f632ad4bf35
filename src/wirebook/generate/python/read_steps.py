"""The longer steps of a reader as Python code."""

from typing import assert_never

from wirebook.generate.python.code import Code
from wirebook.generate.python.pieces import by_byte_order
from wirebook.generate.python.terms import Terms
from wirebook.generate.python.unit import Unit, byte_order, struct_code
from wirebook.plan.shapes import Boolean, Text
from wirebook.plan.statements import (
    DecodeText,
    Load,
    LoadList,
    Uncode,
)
from wirebook.plan.terms import Slice, item_shape


def text_codec(unit: Unit, encoding: str, verb: str) -> str | None:
    """For UTF-16 and UTF-32, at a third of the cost of `bytes.decode`, which looks the codec up each time."""
    if encoding.startswith(("utf-16", "utf-32")):
        return unit.constant(f"{verb}_text", f"_codecs.utf_{encoding[4:6]}_{encoding[6:]}_{verb}")
    return None


def codec_arguments(text: Text) -> str:
    return repr(text.encoding) + f", {text.errors!r}" * text.keeps_invalid


def load(step: Load, term: Terms, code: Code) -> None:
    at = step.at
    for order, run in by_byte_order(step.parts):
        size = sum(format.size for _, format in run)
        used = [index for index, (target, _) in enumerate(run) if target]
        if used:
            start = at + sum(format.size for _, format in run[: used[0]])
            run = run[used[0] : used[-1] + 1]
            codes = "".join(struct_code(format) if target else f"{format.size}x" for target, format in run)
            targets = [term(target) for target, _ in run if target]
            if codes == "B":
                code.add(f"{targets[0]} = {term.buffer}[{term(start)}]")
            else:
                left = ", ".join(targets) if targets[1:] else f"({targets[0]},)"
                unpack = term.unit.packer(order + codes, "unpack_from")
                code.add(f"{left} = {unpack}({term.buffer}, {term(start)})")
        at += size


def load_list(load: LoadList, term: Terms, code: Code) -> None:
    format, count = load.format, term(load.count)
    is_boolean = isinstance(item_shape(load.target), Boolean)
    data = term(Slice(load.at, load.at + (load.count * format.bits + 7) // 8))
    if not format.bits % 8:
        codes = f"{byte_order(format) or '>'}{{{term.atom(load.count)}:d}}{struct_code(format)}"
        items = f"list(_struct.unpack_from(f'{codes}', data, {term(load.at)}))"
    elif is_boolean and format.bits == 1:
        items = f"_reading.unpack_booleans({data}, {count}, {format.little})"
    else:
        packing = f"{format.bits}, {format.little}, {format.kind == 'signed'}"
        items = f"_reading.unpack_bits({data}, {count}, {packing})"
        items = f"[each != 0 for each in {items}]" if is_boolean else items
    code.add(f"{term(load.target)} = {items}")


def decode_text(step: DecodeText, term: Terms, code: Code) -> None:
    assert isinstance(step.target.shape, Text)
    encoding = step.target.shape.encoding
    text = f"{term.atom(step.data)}.decode({codec_arguments(step.target.shape)})"
    if function := text_codec(term.unit, encoding, "decode"):
        text = f"{function}({term(step.data)}, None, True)[0]"
    error = f"_DecodeError(_Code.NOT_TEXT, {step.path!r}, {term(step.at)} + error.start, [{encoding!r}])"
    code.add("try:", f"    {term(step.target)} = {text}")
    code.add("except UnicodeDecodeError as error:", f"    raise {error} from None")


def uncoded(step: Uncode, term: Terms) -> str:
    data, argument = term(step.data), term(step.argument)
    match step.coding:
        case "zlib" | "deflate":
            place = f"{step.path!r}, {term(step.data.start)}"
            return f"_codings.inflated({step.coding!r}, {data}, {argument}, {place})"
        case "xor":
            return f"_codings.xored({data}, {argument})"
        case "zeros":
            return f"{data}.ljust({argument}, b'\\0')"
    assert_never(step.coding)
