"""The steps of a writer as C."""

import itertools
from collections.abc import Sequence
from typing import assert_never

from wirebook.generate.c.code import block, member
from wirebook.generate.c.integers import U32, U64, IntType, Number, cast, literal
from wirebook.generate.c.read_steps import word_name
from wirebook.generate.c.steps import Steps
from wirebook.generate.c.text import first_bad_byte
from wirebook.generate.c.types import is_integer
from wirebook.plan.shapes import Binary, Boolean, Integer, Items, Maybe, OneOf, Real, Record, Scaled, Text
from wirebook.plan.statements import (
    Accept,
    Bytes,
    Fill,
    Fixed,
    Format,
    Packed,
    Patch,
    Piece,
    Recode,
    Varint,
    When,
)
from wirebook.plan.terms import Given, Raw, Size, Term, Var, binary, item_shape, shape_of
from wirebook.runtime.error_codes import ErrorCode


class WriteSteps(Steps):
    def accept(self, step: Accept) -> list[str]:
        target, value, shape = step.target, step.value, shape_of(step.value)
        match shape:
            case Integer() | Scaled() | Boolean() | Real():
                return [*self._check_range(value), *self.let(target, Raw(value))]
            case Text():
                check = first_bad_byte(self.unit, shape)
                lines = (
                    self.fail_if(f"{check.format(self.term(value))} >= 0", ErrorCode.INVALID) if check else []
                )
                return lines + (
                    self.set(target, self.term.bytes(value)) if self.variables.is_needed(target) else []
                )
            case Binary() | Items() | Record():
                return [] if target is value else self.let(target, value)
            case Maybe() | OneOf():
                raise AssertionError("a plan tests these by Exists and Switch")
        assert_never(shape)

    def _check_range(self, value: Term) -> list[str]:
        """Its C type may hold more than its shape allows."""
        shape = shape_of(value)
        if not isinstance(shape, Integer | Scaled) or isinstance(value, Given):
            return []
        type = self.term.int_type(value)
        if isinstance(value, Var) and isinstance(self.term.only_values.get(value), Given):
            return []
        tests = [
            f"{self.term(value)} {symbol} {literal(bound, type.promoted).text}"
            for symbol, bound, end in zip("<>", (shape.least, shape.most), type.span, strict=True)
            if bound != end
        ]
        return self.fail_if(" || ".join(tests) or "false", ErrorCode.OUT_OF_RANGE)

    def store(self, pieces: Sequence[Piece]) -> list[str]:
        """Neighbours of fixed size share one test for room."""
        lines = []
        for is_fixed, group in itertools.groupby(pieces, lambda piece: isinstance(piece, Fixed)):
            if not is_fixed:
                lines += [line for piece in group for line in self._piece(piece)]
                continue
            run = [each for each in group if isinstance(each, Fixed)]
            lines += [line for each in run if each.path is not None for line in self._check_range(each.value)]
            if size := sum(each.format.size for each in run):
                lines += self._reserve(str(size)) + self._run(run)
        return lines

    def _reserve(self, size: str) -> list[str]:
        return [*self.fail_if(f"!wb_fits(out, {size})", "buffer_full"), f"at = wb_advance(out, {size});"]

    def _run(self, run: Sequence[Fixed]) -> list[str]:
        lines, offset = [], 0
        for piece in run:
            lines += [self._word(piece.value, piece.format, str(offset))] * bool(piece.format.size)
            offset += piece.format.size
        return lines

    def _word(self, value: Term, format: Format, offset: str) -> str:
        term, pointer = self.term, "at" if offset == "0" else f"at + {offset}"
        if format.kind == "bytes":
            return f"wb_store_padded({pointer}, {format.size}, {term(value)});"
        number = term.to(
            value if is_integer(shape_of(value)) else Raw(value), IntType(format.bits, False)
        ).text
        return (
            f"at[{offset}] = {number};"
            if format.bits == 8
            else f"wb_store{word_name(format)}({pointer}, {number});"
        )

    def _piece(self, piece: Piece) -> list[str]:
        term = self.term
        match piece:
            case Bytes(value):
                return [f"WB_TRY(wb_put(out, {term(value)}));"]
            case Fill(pattern, count):
                if term.constant(count) == 1:
                    return self._piece(Bytes(binary(pattern)))
                return [f"WB_TRY(wb_fill(out, {term(binary(pattern))}, {term.to(count).text}));"]
            case Varint(value):
                type = U32 if term.span(value)[1] < 2**32 else U64
                return [f"WB_TRY(wb_put_varint{type.bits}(out, {term.to(value, type).text}));"]
            case Packed():
                return self._packed(piece)
            case When(condition, pieces):
                test = term.truth(condition).text
                return [] if test == "false" else block(f"if ({test})", self.store(pieces))
            case Fixed():
                raise AssertionError("it belongs to a run")
        assert_never(piece)

    def _packed(self, piece: Packed) -> list[str]:
        term, format, shape = self.term, piece.format, item_shape(piece.items)
        items, count = member(term(piece.items), "items"), term.to(Size(piece.items)).text
        if format.bits == 8 and self.types.of(shape) == "uint8_t":
            return [f"WB_TRY(wb_put(out, wb_bytes({items}, {count})));"]
        lines = self.fail_if(f"!wb_fits_items(out, {count}, {format.bits})", "buffer_full")
        number = member(term(piece.items), "count")
        self.variables.alias(item := Var("item", shape), f"{items}[i]")
        self.term.in_memory.add(item)
        if format.bits % 8:
            value = cast(Number(f"{items}[i]"), U64).text
            step = (
                f"wb_store_bits(at, i * {format.bits}, {format.bits}, {str(format.little).lower()}, {value});"
            )
            size = f"({number} * {format.bits} + 7) / 8"
        else:
            step, size = self._word(item, format, f"{format.size} * i"), f"{number} * {format.size}"
        return [
            *lines,
            f"at = wb_advance(out, {size});",
            *block(f"for (size_t i = 0; i < {number}; i++)", [step]),
        ]

    def patch(self, patch: Patch) -> list[str]:
        term, run = self.term, [each for each in patch.pieces if isinstance(each, Fixed)]
        if run == patch.pieces and term.constant(patch.size) == sum(each.format.size for each in run):
            return [f"at = {term.pointer(patch.at)};", *self._run(run)] if run else []
        lines = []
        if term.constant(patch.size) != 0:
            lines.append(f"wb_remove(out, {term.to(patch.at).text}, {term.to(patch.size).text});")
        if patch.pieces:
            tail = self.variables.local("tail")
            lines += [f"int32_t {tail} = out->size;", *self.store(patch.pieces)]
            lines.append(f"wb_move_back(out, {tail}, {term.to(patch.at).text});")
        return lines

    def recode(self, step: Recode) -> list[str]:
        start = self.term.to(step.start).text
        match step.coding:
            case "zlib" | "deflate":
                return [f"WB_TRY(wb_deflate(out, {start}, {str(step.coding == 'deflate').lower()}));"]
            case "xor":
                assert step.key
                return [f"wb_xor(out->data + {start}, out->size - ({start}), {self.term(step.key)});"]
            case "zeros":
                return [f"wb_cut_zeros(out, {start});"]
        assert_never(step.coding)
