"""What a writer stores, as Python code. Neighbouring numbers share one `pack`."""

import itertools
from collections.abc import Iterator, Sequence
from typing import TypeVar, assert_never

from wirebook.generate.python.terms import Terms
from wirebook.generate.python.unit import byte_order, struct_code
from wirebook.plan.statements import Bytes, Fill, Fixed, Format, Packed, Piece, Varint, When
from wirebook.plan.terms import Const, binary, item_shape

T = TypeVar("T")


def by_byte_order(parts: Sequence[tuple[T, Format]]) -> Iterator[tuple[str, list[tuple[T, Format]]]]:
    """Splits a run where `struct` would need another byte order."""
    order: str | None = None
    run: list[tuple[T, Format]] = []
    for part in parts:
        own = byte_order(part[1])
        if own and order and own != order:
            yield order, run
            run = []
        order = own or order
        run.append(part)
    if run:
        yield order or ">", run


def bytes_of(pieces: Sequence[Piece], terms: Terms) -> list[str]:
    """Expressions that give bytes."""
    found = []
    for is_fixed, group in itertools.groupby(map(_as_fixed, pieces), lambda piece: isinstance(piece, Fixed)):
        if not is_fixed:
            found += [_other(piece, terms) for piece in group]
            continue
        for order, run in by_byte_order(
            [(each.value, each.format) for each in group if isinstance(each, Fixed)]
        ):
            pack = terms.unit.packer(order + "".join(struct_code(format) for _, format in run), "pack")
            found.append(f"{pack}({', '.join(terms(value) for value, _ in run)})")
    return found


def joined(parts: Sequence[str]) -> str:
    return f"b''.join(({', '.join(parts)}))" if len(parts) > 3 else " + ".join(parts) or "b''"


def _as_fixed(piece: Piece) -> Piece:
    """So that padding does not split a run."""
    match piece:
        case Fill(b"\0", Const(count)) if count > 0:
            return Fixed(binary(b""), Format("bytes", 8 * count))
    return piece


def _other(piece: Piece, terms: Terms) -> str:
    match piece:
        case Bytes(value):
            return terms.atom(value)
        case Fill(pattern, count):
            return repr(pattern) if count == Const(1) else f"{pattern!r} * {terms.atom(count)}"
        case Varint(value):
            return f"_writing.varint({terms(value)})"
        case Packed(items, format) if format.bits % 8:
            numbers = f"[{terms.raw('each', item_shape(items))} for each in {terms(items)}]"
            return f"_writing.pack_bits({numbers}, {format.bits}, {format.little})"
        case Packed(items, format):
            codes = f"{byte_order(format) or '>'}{{len({terms(items)})}}{struct_code(format)}"
            return f"_struct.pack(f'{codes}', *{terms(items)})"
        case When(condition, pieces):
            return f"({joined(bytes_of(pieces, terms))} if {terms.atom(condition)} else b'')"
        case Fixed():
            raise AssertionError("it belongs to a run")
    assert_never(piece)
