"""A procedure as a Python function.

A writer lets a value of the wrong type or range raise whatever it raises. The runtime then looks for the
member at fault, so the path of success pays nothing for it.
"""

from typing import assert_never

from wirebook.generate.python.code import Code
from wirebook.generate.python.pieces import by_byte_order, bytes_of, joined
from wirebook.generate.python.terms import Terms
from wirebook.generate.python.unit import Unit, byte_order, struct_code
from wirebook.plan.shapes import Binary, Boolean, Integer, Items, Maybe, OneOf, Real, Record, Scaled, Text
from wirebook.plan.statements import (
    Accept,
    Append,
    Call,
    Close,
    DecodeText,
    Each,
    FailIf,
    Failure,
    If,
    Inside,
    Let,
    Load,
    LoadList,
    LoadVarint,
    Need,
    NewIndex,
    NewList,
    Note,
    Open,
    Patch,
    Procedure,
    Recode,
    Remember,
    Repeat,
    Return,
    Statement,
    Store,
    Switch,
    TracedMember,
    Uncode,
    Wait,
    While,
    Within,
    walk,
)
from wirebook.plan.terms import Convert, Length, Slice, Term, item_shape, shape_of

_BUFFERS = {
    "read": "data: bytes",
    "scan": "data: bytes | bytearray",
    "measure": "data: bytes | bytearray",
    "write": "out: bytearray",
}


def _text_codec(unit: Unit, encoding: str, verb: str) -> str | None:
    """For UTF-16 and UTF-32, at a third of the cost of `bytes.decode`, which looks the codec up each time."""
    if encoding.startswith(("utf-16", "utf-32")):
        return unit.constant(f"{verb}_text", f"_codecs.utf_{encoding[4:6]}_{encoding[6:]}_{verb}")
    return None


def _codec_arguments(text: Text) -> str:
    return repr(text.encoding) + f", {text.errors!r}" * text.keeps_invalid


class Function:
    def __init__(self, unit: Unit, procedure: Procedure, code: Code) -> None:
        self._unit, self._procedure, self._code = unit, procedure, code
        self._term = Terms(unit, procedure.mode)
        self._error = "_EncodeError" if self._term.buffer == "out" else "_DecodeError"
        self._yields = False

    def write(self) -> None:
        procedure, code, term = self._procedure, self._code, self._term
        parameters = [_BUFFERS[procedure.mode]] if procedure.mode in _BUFFERS else []
        if procedure.mode == "inspect" and not procedure.results:
            parameters.insert(0, "state: _builtins.list[int]")
        elif self._unit.remembers:
            parameters.insert(0, "state: _builtins.tuple[int, ...]")
        parameters += [
            f"{term(each)}: {self._unit.names.annotation(each.shape)}" for each in procedure.parameters
        ]
        code.cite(procedure.source)
        name = self._unit.functions[procedure]
        with code.block(
            f"def {name}({', '.join(parameters)}) -> {self._unit.results(procedure.mode, procedure.results)}:"
        ):
            if procedure.mode == "encode":
                self._encode(procedure.body)
            elif procedure.mode == "measure":
                self._block("try:", procedure.body)
                code.add(
                    "except _DecodeError as error:",
                    f"    error.offset -= {term(procedure.parameters[0])}",
                    "    raise",
                )
            else:
                self._all(procedure.body)
            if procedure.mode == "scan" and not self._yields:
                code.add("yield from ()  # makes it a generator")
        code.add("", "")

    def _encode(self, body: list[Statement]) -> None:
        """Most small messages are stored all at once, and need no buffer."""
        *steps, last = body if body and isinstance(body[-1], Store) else [*body, Store([])]
        assert isinstance(last, Store)
        needs_buffer = any(
            isinstance(node, Store | Patch | Recode | Call | Length | Slice) for node in walk(steps)
        )
        if needs_buffer:
            self._code.add("out = _writing.Indexed()" if NewIndex() in steps else "out = bytearray()")
        self._all(steps)
        parts = bytes_of(last.pieces, self._term)
        if needs_buffer:
            self._code.add(f"return b''.join((out, {', '.join(parts)}))" if parts else "return bytes(out)")
        else:
            self._code.add(f"return {joined(parts)}")

    def _all(self, statements: list[Statement]) -> None:
        for statement in statements:
            self._statement(statement)

    def _block(self, opening: str, statements: list[Statement]) -> None:
        with self._code.block(opening):
            self._all(statements)

    def _statement(self, statement: Statement) -> None:
        add, term, names = self._code.add, self._term, self._unit.names
        match statement:
            case Let(target, value):
                is_declared = isinstance(target.shape, Maybe) and term.is_new(target)
                annotation = f": {names.annotation(target.shape)}" if is_declared else ""
                add(f"{term(target)}{annotation} = {term(value)}")
            case NewList(target):
                add(f"{term(target)}: {names.annotation(target.shape)} = []")
            case Append(items, value):
                add(f"{term(items)}.append({term(value)})")
            case FailIf(condition, failure):
                add(f"if {term(condition)}:", f"    raise {self._failure(failure)}")
            case If(condition, body, otherwise):
                self._block(f"if {term(condition)}:", body)
                if otherwise:
                    self._block("else:", otherwise)
            case While(condition, body):
                self._block(f"while {term(condition)}:", body)
            case Repeat(count, body):
                self._block(f"for _ in range({term(count)}):", body)
            case Each(index, item, items, body):
                self._block(f"for {term(index)}, {term(item)} in _builtins.enumerate({term(items)}):", body)
            case Within(path, index, secret, body):  # A `try` costs nothing until an error is raised.
                self._block("try:", body)
                place = repr(path) + (f", {term(index)}" if index else "")
                add(
                    f"except {self._error} as error:",
                    f"    error.inside({place}){'.conceal()' * secret}",
                    "    raise",
                )
            case Call():
                self._call(statement)
            case Return(values):
                self._return(values)
            case Remember(slot, value):
                add(f"state[{slot}] = int({term(value)})")
            case Need(at, end, members):
                run = self._unit.constant("run", repr(tuple(members)))
                add(
                    f"if {term(at + statement.size > end)}:",
                    f"    raise _reading.cut_short({term(at)}, {term(end)}, {run})",
                )
            case Wait(length):
                self._wait(term(Length() < length), term(length))
            case Load():
                self._load(statement)
            case LoadList():
                self._load_list(statement)
            case LoadVarint():
                self._load_varint(statement)
            case DecodeText():
                self._decode_text(statement)
            case Uncode():
                add(f"{term(statement.target)} = {self._uncoded(statement)}")
            case Inside():
                self._inside(statement)
            case Recode():
                add(f"out[{term(statement.start)}:] = {self._recoded(statement)}")
            case NewIndex():
                pass  # `_encode` has seen it.
            case Note(Slice(start, stop), link):
                add(f"_writing.note(out, {term(start)}, {term(stop)}, {term(link)})")
            case Accept():
                self._accept(statement)
            case Store(pieces):
                add(*(f"out += {part}" for part in bytes_of(pieces, term)))
            case Patch(at, size, pieces):
                add(f"out[{term(at)}:{term(at + size)}] = {joined(bytes_of(pieces, term))}")
            case Open(TracedMember() as member, at):
                add(f"_trace.open({member.name!r}, {term(at)}, {self._unit.member_numbers[member]})")
            case Open(subject, at):
                assert not isinstance(subject, TracedMember)
                name = repr(f"({subject})") if isinstance(subject, str) else term(subject)
                add(f"_trace.open({name}, {term(at)}, None)")
            case Close(value, at):
                add(f"_trace.close({term(at)}, {term(value) if value else None})")
            case _:
                assert_never(statement)

    def _failure(self, failure: Failure) -> str:
        arguments = [f"_Code.{failure.code.name}", repr(failure.path)]
        if self._error == "_DecodeError":
            arguments.append(self._term(failure.at) if failure.at else "0")
        if failure.values:
            arguments.append(f"[{', '.join(map(self._term, failure.values))}]")
        arguments += ["in_hex=True"] * failure.in_hex
        return f"{self._error}({', '.join(arguments)})" + ".conceal()" * failure.secret

    def _return(self, values: tuple[Term, ...]) -> None:
        code = ", ".join(map(self._term, values))
        if len(values) == 1 and isinstance(shape_of(values[0]), Integer) and not code.lstrip("-").isdigit():
            # To a type checker, what `struct` gave is Any.
            self._code.add(f"{(result := self._term.local('result'))}: int = {code}")
            code = result
        self._code.add(f"return {code}".rstrip())

    def _call(self, call: Call) -> None:
        add, term, callee = self._code.add, self._term, call.callee
        if isinstance(callee, Switch):
            function, mode = self._choose(callee, call), callee.table.first.mode
        else:
            function, mode = self._unit.functions[callee], callee.mode
        arguments = [*["state"] * self._unit.remembers, term.buffer, *map(term, call.arguments)]
        code = f"{function}({', '.join(arguments)})"
        if mode == "scan" and self._procedure.mode == "measure":
            add(
                f"if ({(scanned := term.local('scanned'))} := _reading.without_waiting({code})) is None:",
                "    return 0",
            )
            code = scanned
        elif mode == "scan":
            code, self._yields = f"yield from {code}", True
        add(f"{', '.join(map(term, call.targets))} = {code}" if call.targets else code)

    def _choose(self, switch: Switch, call: Call) -> str:
        unit, key, default = self._unit, self._term(switch.key), switch.table.default
        table = unit.table(
            switch.table, unit.results(switch.table.first.mode, [each.shape for each in call.targets])
        )
        if isinstance(shape_of(switch.key), OneOf):
            return f"{table}[type({key})]"
        function = self._term.local("read_case")
        self._code.add(f"{function} = {table}.get({key})", f"if {function} is None:")
        if switch.otherwise:
            self._code.add(f"    raise {self._failure(switch.otherwise)}")
        elif default:
            self._code.add(f"    {function} = {unit.functions[default]}")
        return function

    def _wait(self, is_lacking: str, length: str) -> None:
        if self._procedure.mode == "measure":
            self._code.add(f"if {is_lacking}:", "    return 0")
        else:
            self._code.add(f"while {is_lacking}:", f"    yield {length}")
            self._yields = True

    def _load(self, load: Load) -> None:
        at, term = load.at, self._term
        for order, run in by_byte_order(load.parts):
            size = sum(format.size for _, format in run)
            used = [index for index, (target, _) in enumerate(run) if target]
            if used:
                start = at + sum(format.size for _, format in run[: used[0]])
                run = run[used[0] : used[-1] + 1]
                codes = "".join(
                    struct_code(format) if target else f"{format.size}x" for target, format in run
                )
                targets = [term(target) for target, _ in run if target]
                if codes == "B":
                    self._code.add(f"{targets[0]} = {term.buffer}[{term(start)}]")
                else:
                    left = ", ".join(targets) if targets[1:] else f"({targets[0]},)"
                    unpack = self._unit.packer(order + codes, "unpack_from")
                    self._code.add(f"{left} = {unpack}({term.buffer}, {term(start)})")
            at += size

    def _load_list(self, load: LoadList) -> None:
        term, format, count = self._term, load.format, self._term(load.count)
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
        self._code.add(f"{term(load.target)} = {items}")

    def _load_varint(self, load: LoadVarint) -> None:
        term, code = self._term, self._code
        number, after, at, end = (
            term(load.target),
            term(load.after),
            term(load.at),
            term(load.end or Length()),
        )
        code.add(f"if {at} < {end} and ({number} := data[{at}]) < {min(128, 2**load.bits)}:")
        code.add(f"    {after} = {term(load.at + 1)}")
        with code.block("else:"):
            if not load.end:
                self._wait(f"_reading.lacks_varint(data, {at}, {load.bits})", "len(data) + 1")
            code.add(
                f"{number}, {after} = _reading.read_varint(data, {at}, {end}, {load.bits}, {load.path!r})"
            )

    def _decode_text(self, step: DecodeText) -> None:
        assert isinstance(step.target.shape, Text)
        term, encoding = self._term, step.target.shape.encoding
        text = f"{term.atom(step.data)}.decode({_codec_arguments(step.target.shape)})"
        if function := _text_codec(self._unit, encoding, "decode"):
            text = f"{function}({term(step.data)}, None, True)[0]"
        error = f"_DecodeError(_Code.NOT_TEXT, {step.path!r}, {term(step.at)} + error.start, [{encoding!r}])"
        self._code.add("try:", f"    {term(step.target)} = {text}")
        self._code.add("except UnicodeDecodeError as error:", f"    raise {error} from None")

    def _uncoded(self, step: Uncode) -> str:
        data, argument = self._term(step.data), self._term(step.argument)
        match step.coding:
            case "zlib" | "deflate":
                place = f"{step.path!r}, {self._term(step.data.start)}"
                return f"_codings.inflated({step.coding!r}, {data}, {argument}, {place})"
            case "xor":
                return f"_codings.xored({data}, {argument})"
            case "zeros":
                return f"{data}.ljust({argument}, b'\\0')"
        assert_never(step.coding)

    def _recoded(self, step: Recode) -> str:
        start = self._term(step.start)
        match step.coding:
            case "zlib" | "deflate":
                return f"_codings.deflated({step.coding!r}, out[{start}:])"
            case "xor":
                assert step.key
                return f"_codings.xored(out[{start}:], {self._term(step.key)})"
            case "zeros":
                return f"out[{start}:].rstrip(b'\\0') or out[{start}:][:1]"
        assert_never(step.coding)

    def _inside(self, step: Inside) -> None:
        add, term, outer = self._code.add, self._term, self._term.local("outer")
        start, stop, aligned = term.atom(step.place.start), term(step.place.stop), term.atom(step.aligned)
        add(f"{outer}, data = data, {term(step.data)}")
        add(*[f"_trace.enter({start}, {stop}, {aligned})"] * self._unit.is_traced)
        self._block("try:", step.body)
        offset = f"min({start} + error.offset, {stop}) if {aligned} else {start}"
        add("except _DecodeError as error:", f"    error.offset = {offset}", "    raise", f"data = {outer}")
        add(*["_trace.leave()"] * self._unit.is_traced)

    def _accept(self, accept: Accept) -> None:
        add, term, shape = self._code.add, self._term, shape_of(accept.value)
        value, target = term.atom(accept.value), term(accept.target)
        match shape:
            case Boolean():
                add(f"{target} = _BIT[{value}]")
            case Integer():  # A plain int: a flag set's operators are slow, and NumPy's integers wrap.
                add(f"{target} = _operator.index({value})")
            case Scaled(scale=scale):
                add(f"{target} = {term.raw(value, shape)}")
                if not scale.rounds:
                    exact = self._unit.constant("scale", f"_scales.{scale!r}")
                    add(f"if {term(Convert(accept.target, shape))} != {value}:")
                    add(f"    {target} = {exact}.raw({value}, {accept.path!r})")
            case Real():
                add(f"{target} = {term.raw(value, shape)}")
            case Text(encoding):
                function = _text_codec(self._unit, encoding, "encode")
                add(
                    f"{target} = {function}({value})[0]"
                    if function
                    else f"{target} = {value}.encode({_codec_arguments(shape)})"
                )
            case Binary():
                add(
                    f"if not isinstance({value}, (bytes, bytearray)):",
                    "    raise TypeError",
                    f"{target} = bytes({value})",
                )
            case Items() | Record():
                kinds = self._unit.names.classes[shape] if isinstance(shape, Record) else "(list, tuple)"
                add(*[f"{target} = {value}"] * (target != value))
                add(f"if not isinstance({target}, {kinds}):", "    raise TypeError")
            case Maybe() | OneOf():
                raise AssertionError("a plan tests these by Exists and Switch")
            case _:
                assert_never(shape)
        if isinstance(shape, Integer | Scaled):
            add(f"if not {shape.least} <= {target} <= {shape.most}:", "    raise ValueError")
