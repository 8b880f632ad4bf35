"""A procedure as a JavaScript function. One that scans is a generator, which yields each length to wait for.

A writer throws whatever it throws on a value of the wrong type or range. The codec then looks for the member
at fault, so the path of success pays nothing for it.
"""

from collections.abc import Sequence
from typing import assert_never

from wirebook.generate.typescript.code import Code, boolean, comment, string
from wirebook.generate.typescript.integers import Js
from wirebook.generate.typescript.pieces import checked, stored
from wirebook.generate.typescript.terms import BUFFERS, Range, Terms, is_big
from wirebook.generate.typescript.unit import Unit, integer, needs_bigint
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Integer,
    Items,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Text,
)
from wirebook.plan.statements import (
    Accept,
    Append,
    Call,
    Close,
    DecodeText,
    Each,
    FailIf,
    Failure,
    Format,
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
    Piece,
    Procedure,
    Recode,
    Remember,
    Repeat,
    Return,
    Statement,
    Store,
    Switch,
    Table,
    TracedMember,
    Uncode,
    Wait,
    While,
    Within,
    walk,
)
from wirebook.plan.terms import Length, Slice, Var, item_shape, shape_of


def _keys_are_big(table: Table) -> bool:
    return any(isinstance(tag, int) and needs_bigint(tag, tag) for tag in table.procedures)


def table_function(unit: Unit, table: Table, code: Code) -> None:
    """It calls the procedure for a tag or a case's name. For a tag that has none, it gives undefined."""
    arguments = ", ".join([BUFFERS[table.first.mode], *(f"a{n}" for n in range(len(table.first.parameters)))])
    with code.block(f"function {unit.function(table)}(key, {arguments}) {{"), code.block("switch (key) {"):
        is_big = _keys_are_big(table)
        for tag, procedure in table.procedures.items():
            label = string(tag.name) if isinstance(tag, Record) else integer(tag, is_big)
            code.add(f"case {label}: return {unit.function(procedure)}({arguments});")
        if table.default:
            code.add(f"default: return {unit.function(table.default)}({arguments});")
        elif table.first.mode == "write":
            code.add('default: throw invalid("is no case of this union");')
    code.add("")


class Function:
    def __init__(self, unit: Unit, procedure: Procedure) -> None:
        self._unit, self._procedure, self._code = unit, procedure, Code()
        self._terms = Terms(unit, procedure)

    def write(self, code: Code) -> None:
        procedure, terms = self._procedure, self._terms
        parameters = [terms.name(each) for each in procedure.parameters]
        if procedure.mode in ("encode", "write"):
            self._accept_fields(procedure.parameters[0])
        self._all(procedure.body)
        if procedure.source.line:
            code.add(f"// {comment(procedure.source.place)}")
        keyword = "function*" if procedure.mode == "scan" else "function"
        signature = ", ".join(filter(None, [terms.buffer, *parameters]))
        with code.block(f"{keyword} {self._unit.function(procedure)}({signature}) {{"):
            if own := terms.locals[len(parameters) :]:
                code.add(f"let {', '.join(own)};")
            code.add(*self._code.lines)
        code.add("")

    def _accept_fields(self, value: Var) -> None:
        """The plan accepts a struct, but takes a message or a case to be known by its class."""
        record = value.shape
        assert isinstance(record, Record)
        type, name = self._unit.type(record), self._terms.name(value)
        if record in self._unit.cases:
            self._code.add(f'if (!{name}.fields) {name} = {{ fields: fieldsOf({name}, ["case"]) }};')
            self._code.add(f"{type}.raw({name}.fields);")
        elif self._procedure.mode == "encode":
            self._code.add(f"{type}.raw({name});")

    def _all(self, statements: list[Statement]) -> None:
        for statement in statements:
            self._statement(statement)

    def _block(self, opening: str, statements: list[Statement]) -> None:
        with self._code.block(f"{opening} {{"):
            self._all(statements)

    def _set(self, target: Var, number: Js) -> None:
        self._code.add(f"{self._terms.name(target)} = {number.to(is_big(target.shape)).code};")

    def _statement(self, statement: Statement) -> None:
        add, terms = self._code.add, self._terms
        match statement:
            case Let(target, value):
                add(f"{terms.name(target)} = {terms.value(value, target.shape)};")
            case NewList(target):
                add(f"{terms.name(target)} = [];")
            case Append(items, value):
                add(f"{terms.name(items)}.push({terms.value(value, item_shape(items))});")
            case FailIf(condition, failure):
                add(f"if ({terms.test(condition)}) throw {self._failure(failure)};")
            case If(condition, body, otherwise):
                self._block(f"if ({terms.test(condition)})", body)
                if otherwise:
                    self._block("else", otherwise)
            case While(condition, body):
                self._block(f"while ({terms.test(condition)})", body)
            case Repeat(count, body):
                left = terms.local("left")
                self._block(f"for ({left} = {terms.number(count)}; {left} > 0; {left}--)", body)
            case Each(index, item, items, body):
                at, values = terms.name(index), terms.value(items)
                with self._code.block(f"for ({at} = 0; {at} < {values}.length; {at}++) {{"):
                    add(f"{terms.name(item)} = {values}[{at}];")
                    self._all(body)
            case Within(path, index, secret, body):
                self._block("try", body)
                more = [terms.number(index) if index else "null", "true"][: 2 if secret else bool(index)]
                with self._code.block("catch (error) {"):
                    add(f"throw inside({', '.join(['error', string(path), *more])});")
            case Call():
                self._call(statement)
            case Return(values):
                first, *others = [*map(terms.value, values, self._procedure.results)] or [""]
                add(*(f"alsoReturned[{index}] = {code};" for index, code in enumerate(others)))
                add(f"return {first}".rstrip() + ";")
            case Remember(slot, value):
                add(
                    f"current.numbers[{slot}] = {terms.integer(value).to(slot in self._unit.big_slots).code};"
                )
            case Need(at, end, members):
                run = ", ".join(f"[{string(path)}, {size}]" for path, size in members)
                error = f"cutShort({terms.number(at)}, {terms.number(end)}, [{run}])"
                add(f"if ({terms.test(at + statement.size > end)}) throw {error};")
            case Wait(length):
                self._wait(terms.test(Length() < length), terms.value(length))
            case Load():
                self._load(statement)
            case LoadList():
                self._load_list(statement)
            case LoadVarint(target, after, at, end, bits, path):
                room = f"{terms.bytes}, {terms.number(at)}, {terms.number(end or Length())}, {bits}"
                if not end:
                    self._wait(f"lacksVarint({room})", f"{terms.length} + 1")
                self._set(target, Js(f"varint({room}, {string(path)})", "bigint" if bits > 53 else "number"))
                add(f"{terms.name(after)} = alsoReturned[0];")
            case DecodeText(target, data, at, path):
                assert isinstance(target.shape, Text)
                arguments = f"{terms.range(data)}, {string(path)}, {terms.number(at)}"
                add(f"{terms.name(target)} = {self._unit.encoding(target.shape)}.decode({arguments});")
            case Uncode():
                add(f"{terms.name(statement.target)} = {self._uncoded(statement)};")
            case Inside():
                self._inside(statement)
            case Recode():
                add(f"{self._recoded(statement)};")
            case NewIndex():
                add("out.places = undefined;")
            case Note(Slice(start, stop), link):
                add(f"note(out, {', '.join(map(terms.number, (start, stop, link)))});")
            case Accept():
                self._accept(statement)
            case Store(pieces):
                self._store(pieces)
            case Patch(at, size, pieces):
                add(f"{(mark := terms.local('mark'))} = out.length;")
                terms.length = mark
                self._store(pieces)
                add(f"moveBack(out, {mark}, {terms.number(at)}, {terms.number(size)});")
                terms.length = "out.length"
            case Open(TracedMember() as member, at):
                add(f"$TRACE.open({terms.number(at)}, $MEMBERS[{self._unit.member_numbers[member]}]);")
            case Open(subject, at):
                assert not isinstance(subject, TracedMember)
                name = string(f"({subject})") if isinstance(subject, str) else terms.number(subject)
                add(f"$TRACE.open({terms.number(at)}, {name});")
            case Close(value, at):
                shown = f", {terms.value(value)}, {self._unit.type(shape_of(value))}" if value else ""
                add(f"$TRACE.close({terms.number(at)}{shown});")
            case _:
                assert_never(statement)

    def _failure(self, failure: Failure) -> str:
        terms = self._terms
        arguments = [
            string(failure.code),
            string(failure.path),
            terms.number(failure.at) if failure.at else "0",
        ]
        arguments += [f"[{', '.join(map(terms.value, failure.values))}]", *["true"] * failure.in_hex]
        return f"new Fault({', '.join(arguments)})" + ".conceal()" * failure.secret

    def _call(self, call: Call) -> None:
        add, terms, callee = self._code.add, self._terms, call.callee
        procedure = callee.table.first if isinstance(callee, Switch) else callee
        shapes = [each.shape for each in procedure.parameters]
        arguments = [terms.bytes if procedure.mode == "read" else terms.buffer]
        arguments += map(terms.value, call.arguments, shapes)
        if isinstance(callee, Switch):
            code = f"{self._unit.function(callee.table)}({', '.join([self._key(callee), *arguments])})"
        else:
            code = f"{self._unit.function(callee)}({', '.join(arguments)})"
        if not call.targets and procedure.mode != "scan":
            add(f"{code};")
            return
        result, *others = [*map(terms.name, call.targets)] or [terms.local("scan")]
        add(f"{result} = {code};")
        if isinstance(callee, Switch) and callee.otherwise:
            add(f"if (!{result}) throw {self._failure(callee.otherwise)};")
        if procedure.mode == "scan" and self._procedure.mode == "measure":
            add(f"if (!({result} = {result}.next()).done) return 0;", f"{result} = {result}.value;")
        elif procedure.mode == "scan":
            add(f"{result} = yield* {result};")
        add(*(f"{name} = alsoReturned[{index}];" for index, name in enumerate(others)))

    def _key(self, switch: Switch) -> str:
        if isinstance(shape_of(switch.key), OneOf):
            return f"{self._terms.value(switch.key)}.case"
        return self._terms.integer(switch.key).to(_keys_are_big(switch.table)).code

    def _wait(self, is_lacking: str, length: str) -> None:
        if self._procedure.mode == "measure":
            self._code.add(f"if ({is_lacking}) return 0;")
        else:
            self._code.add(f"while ({is_lacking}) yield Number({length});")

    def _loaded(self, format: Format, at: str) -> Js:
        order = "" if format.size == 1 else "le" if format.little else "be"
        code = f"{format.kind[0].replace('s', 'i')}{format.bits}{order}({self._terms.bytes}, {at})"
        return Js(code, "bigint" if format.bits == 64 else "number")

    def _load(self, load: Load) -> None:
        at, terms = load.at, self._terms
        for target, format in load.parts:
            if target and format.kind == "bytes":
                self._code.add(f"{(start := terms.local(f'{target.name}_at'))} = {terms.number(at)};")
                terms.slots[target] = Range(terms.bytes, start, f"{start} + {format.size}")
            elif target:
                value = _as_item(self._loaded(format, terms.number(at)), target.shape)
                self._code.add(f"{terms.name(target)} = {value};")
            at += format.size

    def _load_list(self, load: LoadList) -> None:
        add, terms, format = self._code.add, self._terms, load.format
        items, at, count = terms.name(load.target), terms.number(load.at), terms.number(load.count)
        if format.bits % 8:
            packing = f"{format.bits}, {boolean(format.little)}, {boolean(format.kind == 'signed')}"
            item = _as_item(Js("$ITEM", "bigint" if format.bits > 53 else "number"), item_shape(load.target))
            conversion = f".map(($ITEM) => {item})" * (item != "$ITEM")
            add(f"{items} = unpackBits({terms.bytes}, {at}, {count}, {packing}){conversion};")
            return
        index = terms.local("index")
        item = _as_item(self._loaded(format, f"({at}) + {format.size} * {index}"), item_shape(load.target))
        add(f"{items} = new Array({count});")
        add(f"for ({index} = 0; {index} < {items}.length; {index}++) {items}[{index}] = {item};")

    def _uncoded(self, step: Uncode) -> str:
        terms, data = self._terms, self._terms.range(step.data)
        match step.coding:
            case "zlib" | "deflate":
                most = terms.number(step.argument)
                return f"inflated({string(step.coding)}, {data}, {most}, {string(step.path)})"
            case "xor":
                return f"xored({terms.value(step.data)}, {terms.view(step.argument)})"
            case "zeros":
                return f"withZeros({data}, {terms.number(step.argument)})"
        assert_never(step.coding)

    def _recoded(self, step: Recode) -> str:
        terms, start = self._terms, self._terms.number(step.start)
        match step.coding:
            case "zlib" | "deflate":
                return f"deflate({string(step.coding)}, out, {start})"
            case "xor":
                assert step.key
                return f"xored({terms.view(Slice(step.start, Length()))}, {terms.view(step.key)})"
            case "zeros":
                return f"cutZeros(out, {start})"
        assert_never(step.coding)

    def _inside(self, step: Inside) -> None:
        add, terms, is_traced = self._code.add, self._terms, bool(self._unit.member_numbers)
        place = (
            f"{terms.number(step.place.start)}, {terms.number(step.place.stop)}, {terms.test(step.aligned)}"
        )
        outer = terms.bytes, terms.length
        terms.bytes, terms.length = terms.name(step.data), f"{terms.name(step.data)}.length"
        add(*[f"$TRACE.enter({place});"] * is_traced)
        self._block("try", step.body)
        with self._code.block("catch (error) {"):
            add(f"throw movedOut(error, {place});")
        add(*["$TRACE.leave();"] * is_traced)
        terms.bytes, terms.length = outer

    def _store(self, pieces: Sequence[Piece]) -> None:
        terms, length = self._terms, self._terms.length
        if any(isinstance(node, Length) for node in walk(pieces[1:])):  # It means the length before them all.
            self._code.add(f"{(before := terms.local('length'))} = {length};")
            terms.length = before
        self._code.add(*(stored(piece, terms) for piece in pieces))
        terms.length = length

    def _accept(self, accept: Accept) -> None:
        terms, shape = self._terms, shape_of(accept.value)
        value, target = terms.value(accept.value), terms.name(accept.target)
        match shape:
            case Integer() | Boolean() | Scaled() | Real():
                self._set(accept.target, checked(value, shape, terms))
            case Text() | Binary() | Record():
                self._code.add(f"{target} = {self._unit.type(shape)}.raw({value});")
            case Items():
                self._code.add(f"{target} = asList({value});")
            case Maybe() | OneOf():
                raise AssertionError("a plan tests these by Exists and Switch")
            case _:
                assert_never(shape)


def _as_item(loaded: Js, shape: Shape) -> str:
    """What is loaded is a plain integer, a float or a boolean."""
    if isinstance(shape, Boolean):
        return f"!!{loaded.code}"
    return loaded.code if isinstance(shape, Real) else loaded.to(is_big(shape)).code
