"""The steps of a reader as C."""

from typing import assert_never

from wirebook.generate.c.code import block
from wirebook.generate.c.integers import IntType, Number, cast
from wirebook.generate.c.steps import Steps
from wirebook.generate.c.terms import Terms
from wirebook.generate.c.text import first_bad_byte
from wirebook.plan.shapes import Boolean, Real, Text
from wirebook.plan.statements import DecodeText, Format, Load, LoadList, LoadVarint, Need, Uncode
from wirebook.plan.terms import Const, Length, Slice, Term, Var, item_shape, op
from wirebook.runtime.error_codes import ErrorCode

_MOST_SIZES = 200


def word_name(format: Format) -> str:
    return f"{format.bits}{'le' if format.little else 'be'}"


def _loaded(format: Format, pointer: str, byte: str) -> Number:
    """A float comes as its bits."""
    unsigned = IntType(format.bits, False)
    word = Number(byte if format.bits == 8 else f"wb_load{word_name(format)}({pointer})", unsigned)
    return cast(word, IntType(format.bits, format.kind == "signed"))


def _as_value(format: Format, number: Number) -> str:
    return (
        f"wb_float{format.bits}({number.text})"
        if format.kind == "float" and format.bits > 16
        else number.text
    )


class ReadSteps(Steps):
    def __init__(self, term: Terms) -> None:
        super().__init__(term)
        self._items: dict[Var, str] = {}
        """For each list that is being filled, a pointer to its items that is not const."""

    def need(self, need: Need) -> list[str]:
        """One test for the run. Only if it fails are the members' sizes looked at, for the offset."""
        lines, at, sizes = [], need.at, list[int]()
        for number, (_, size) in enumerate(need.members, 1):
            if size < 256 and number < len(need.members) and len(sizes) < _MOST_SIZES:
                sizes += [size] * bool(size)
                continue
            stop, offset = at + (sum(sizes) + size), self.term.to(at).text
            if sizes:
                listed = "".join(f"\\{each:o}" for each in sizes)
                offset = f'wb_first_cut({offset}, {self.term.to(need.end).text}, "{listed}")'
            lines += self.fail_if(stop > need.end, ErrorCode.CUT_SHORT, offset)
            at, sizes = stop, []
        return lines

    def wait(self, length: Term) -> list[str]:
        if (test := self.term.truth(Length() < length).text) == "false":
            return []
        return block(f"if ({test})", [f"return WB_WAIT(in, {self.capped(length)});"])

    def capped(self, size: Term) -> str:
        most = self.unit.max_count
        is_small = self.term.span(size)[1] < 2**31
        return self.term.to(size if is_small else op("if", size > most, most, size)).text

    def load(self, load: Load) -> list[str]:
        lines, at, term = [], load.at, self.term
        for target, format in load.parts:
            if target and self.variables.is_needed(target):
                if format.kind == "bytes":
                    value = term(Slice(at, at + format.size))
                else:
                    value = _as_value(format, _loaded(format, term.pointer(at), f"data[{term.to(at).text}]"))
                lines += self.set(target, value)
            at += format.size
        return lines

    def load_varint(self, load: LoadVarint) -> list[str]:
        """A reader of a stream has no end, and passes -1."""
        bits, term = 32 if load.bits <= 32 else 64, self.term
        number, end = self.variables.local("varint"), term.to(load.end or Const(-1)).text
        lines = [f"uint{bits}_t {number} = 0;", *self.set(load.after, term.to(load.at).text)]
        after = self.variables.read(load.after)
        lines.append(f"WB_TRY(wb_load_varint{bits}(in, &{after}, {end}, {load.bits}, &{number}));")
        if self.variables.is_needed(load.target):
            lines += self.set(
                load.target, cast(Number(number, IntType(bits, False)), term.int_type(load.target)).text
            )
        return lines

    def decode_text(self, step: DecodeText) -> list[str]:
        text = step.target.shape
        assert isinstance(text, Text)
        check = first_bad_byte(self.unit, text)
        if not (check or self.variables.is_needed(step.target)):
            return []
        lines = self.set(step.target, f"wb_text({self.term(step.data)})")
        if check:
            bad = check.format(self.variables.read(step.target))
            lines += self.fail_if(f"{bad} >= 0", ErrorCode.NOT_TEXT, f"{self.term.to(step.at).atom} + {bad}")
        return lines

    def uncode(self, step: Uncode) -> list[str]:
        term = self.term
        match step.coding:
            case "zlib" | "deflate":
                is_raw = str(step.coding == "deflate").lower()
                arguments = f"{is_raw}, {self.capped(step.argument)}, {term.to(step.data.start).text}"
                name = "inflate"
            case "xor":
                name, arguments = "unmask", term(step.argument)
            case "zeros":
                name, arguments = "add_zeros", term.to(step.argument).text
            case _:
                assert_never(step.coding)
        lines = self.set(step.target, term(step.data))
        return [*lines, f"WB_TRY(wb_{name}(in, &{self.variables.read(step.target)}, {arguments}));"]

    # Lists

    def load_list(self, load: LoadList) -> list[str]:
        if not self.variables.is_needed(load.target):
            return []
        term, format, shape = self.term, load.format, item_shape(load.target)
        count, start = term.to(load.count), term.pointer(load.at)
        lines, name = self.declare(load.target), self.variables.name(load.target)
        if format.bits == 8 and self.types.of(shape) == "uint8_t":  # They can stay where they are.
            return [*lines, f"{name}.items = {start};", f"{name}.count = (size_t){count.atom};"]
        if format.bits % 8:
            bits = f"wb_load_bits({start}, i * {format.bits}, {format.bits}, {str(format.little).lower()})"
            if format.kind == "signed":
                bits = f"wb_sign_extend({bits}, {format.bits})"
            item = f"{bits} != 0" if isinstance(shape, Boolean) else f"({self.types.of(shape)}){bits}"
        else:
            pointer = f"{start} + i" if format.bits == 8 else f"{start} + {format.size} * i"
            item = _as_value(format, _loaded(format, pointer, f"*({pointer})"))
            assert isinstance(shape, Real) == (format.kind == "float")
        lines += self._allocate(load.target, load.count)
        lines += block(
            f"for (int32_t i = 0; i < {count.atom}; i++)", [f"{self._items[load.target]}[i] = {item};"]
        )
        return [*lines, f"{name}.count = (size_t){count.atom};"]

    def _new_items(self, target: Var, memory: str) -> list[str]:
        name, type = self.variables.name(target), self.unit.declarations.add(item_shape(target))
        items = self._items[target] = self.variables.local(f"{name} items")
        return [f"{type}{' ' * (type[-1] != '*')}*{items} = {memory};", f"{name}.items = {items};"]

    def _allocate(self, target: Var, count: Term) -> list[str]:
        size, number = f"sizeof({self.types.of(item_shape(target))})", f"(size_t){self.term.to(count).atom}"
        if self.term.constant(count) == 0:
            return self._new_items(target, "NULL")
        lines = self.fail_if(f"{number} > wb_room(in->codec) / {size}", "no_memory")
        return lines + self._new_items(target, f"wb_take(in->codec, {number} * {size})")

    def new_list(self, target: Var) -> list[str]:
        if not self.variables.is_needed(target):
            return []
        name = self.variables.name(target)
        if self.variables.write(target):
            return [f"{self.term.type_of(target)} {name} = {{NULL, 0}};"]
        return [f"{name}.count = 0;"]

    def open_list(self, target: Var, count: Term | None) -> list[str]:
        """Without a count, it grows at the low end of the memory, until `close_list` moves it."""
        return self._allocate(target, count) if count else self._new_items(target, "wb_free(in->codec)")

    def append(self, target: Var, value: Term, grows: bool) -> list[str]:
        items, count = self._items[target], f"{self.variables.name(target)}.count"
        lines = [f"WB_TRY(wb_grow(in->codec, {items}, ({count} + 1) * sizeof *{items}));"] * grows
        return [*lines, *self.assign(f"{items}[{count}]", item_shape(target), value), f"{count}++;"]

    def close_list(self, target: Var) -> list[str]:
        items, name = self._items[target], self.variables.name(target)
        return [f"{name}.items = wb_keep(in->codec, {items}, {name}.count * sizeof *{items});"]
