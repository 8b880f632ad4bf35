"""What a writer stores, as instructions."""

import itertools
from collections.abc import Iterator
from functools import partial
from typing import assert_never

from wirebook.generate.native.assembler import Helper, Label, Routine, Total, Unfit, Value
from wirebook.generate.native.folding import Accepted
from wirebook.generate.native.operands import fits, format_word, is_number, is_signed
from wirebook.generate.native.terms import Terms
from wirebook.plan import statements as st
from wirebook.plan.shapes import Binary, Text
from wirebook.plan.terms import Const, Length, Op, Slice, Term, Var, bounds, shape_of


class Pieces:
    def __init__(self, code: Routine, terms: Terms) -> None:
        self._code, self._add, self._terms = code, code.add, terms

    def store(self, pieces: list[st.Piece]) -> None:
        add, code, terms = self._add, self._code, self._terms
        for piece in _merged(pieces):
            with code.scope():
                match piece:
                    case st.Fixed(value, format):
                        self._fixed(value, format)
                    case st.Bytes(value):
                        self._put_bytes(value)
                    case st.Fill(pattern, count):
                        add("FILL", code.constant(pattern), terms.number(count))
                    case st.Varint(value):
                        if not fits(bounds(value)):
                            raise Unfit
                        add("PUT_VARINT", terms.register(value))
                    case st.Packed(items, format):
                        add("PUT_LIST", terms.value(items), format_word(format))
                    case st.When(condition, inner):
                        terms.branch(condition, False, after := Label())
                        self.store(inner)
                        code.mark(after)
                    case _:
                        assert_never(piece)

    def _fixed(self, value: Term, format: st.Format) -> None:
        terms, inner = self._terms, self._terms.unfolded(value)
        given = inner.value if isinstance(inner, Accepted) else value
        if format.kind == "bytes":
            self._add("PUT_PADDED", self._bytes(value), format.size)
        elif format.kind == "float":
            self._add("FLOAT_BITS", bits := self._code.new_integer(), terms.value(value), format_word(format))
            self._add("PUT", Total(bits), format_word(format))
        elif is_number(shape_of(given)) and terms.is_object(given) and is_signed(bounds(given)):
            if format.bits == 8 and bounds(given) == (0, 255):
                self._add("PUT_UNBOXED_BYTE", terms.value(given))
            else:
                self._add("PUT_UNBOXED", terms.value(given), *bounds(given), format_word(format))
        elif isinstance(inner, Op) and (inner.operator, inner.operands[1:]) == (
            "&",
            (Const(2**format.bits - 1),),
        ):
            self._add(
                "PUT", terms.number(inner.operands[0]), format_word(format)
            )  # It takes only the low bits.
        else:
            self._add("PUT", terms.number(value), format_word(format))

    def _put_bytes(self, value: Term) -> None:
        inner = self._terms.unfolded(value)
        text = shape_of(inner.value) if isinstance(inner, Accepted) else None
        if (
            isinstance(inner, Accepted)
            and isinstance(text, Text)
            and text.encoding in ("utf-16le", "utf-16be")
        ):
            self._add("PUT_UTF_16", self._terms.value(inner.value), text.encoding == "utf-16le")
        else:
            self._add("PUT_BYTES", self._bytes(value))

    def _bytes(self, value: Term) -> int:
        if not (span := self._terms.span(value)).register:
            self._add("BYTES", register := self._code.new_object(), span)
            return register
        return span.register

    def patch(self, start: Term, size: Term, pieces: list[st.Piece]) -> None:
        place = self._terms.register(start), self._terms.register(size)
        self._add("LENGTH", tail := self._code.new_integer())
        self.store(pieces)
        self._add("PATCH", *place, tail)

    def recode(self, coding: str, start: Term, key: Term | None) -> None:
        terms, coded = self._terms, Var("coded", Binary())
        arguments = [partial(terms.give_bytes, each) for each in (Slice(start, Length()), key) if each]
        terms.places[coded] = Value(terms.python(Helper("recoding", (coding,)), *arguments))
        self.patch(start, Length() - start, [st.Bytes(coded)])


def _merged(pieces: list[st.Piece]) -> Iterator[st.Piece]:
    """With neighbouring constants, such as a tag and padding, as numbers of up to 8 bytes."""
    for is_constant, group in itertools.groupby(pieces, lambda piece: _constant(piece) is not None):
        if not is_constant:
            yield from group
            continue
        data = b"".join(filter(None, map(_constant, group)))
        for word in (data[at : at + 8] for at in range(0, len(data), 8)):
            yield st.Fixed(Const(int.from_bytes(word)), st.Format("unsigned", 8 * len(word)))


def _constant(piece: st.Piece) -> bytes | None:
    match piece:
        case st.Fixed(Const(number), st.Format("unsigned" | "signed", bits, little)):
            return int(number % 2**bits).to_bytes(bits // 8, "little" if little else "big")
        case st.Fill(pattern, Const(count)) if len(pattern) * count <= 16:
            return pattern * count
    return None
