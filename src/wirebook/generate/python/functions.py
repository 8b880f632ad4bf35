"""A procedure as a Python function.

A writer lets a value of the wrong type or range raise whatever it raises. The runtime then looks for the
member at fault, so the path of success pays nothing for it.
"""

from typing import assert_never

from wirebook.generate.python.buffers import buffer_for, gives_one_part
from wirebook.generate.python.code import Code
from wirebook.generate.python.pieces import bytes_of, joined
from wirebook.generate.python.read_steps import decode_text, load, load_list, uncoded
from wirebook.generate.python.terms import Terms
from wirebook.generate.python.unit import Unit
from wirebook.generate.python.write_steps import accept, recoded
from wirebook.plan.shapes import Integer, Maybe, OneOf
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
)
from wirebook.plan.terms import Length, Slice, Term, shape_of

_BUFFERS = {
    "read": "data: bytes",
    "scan": "data: bytes | bytearray",
    "measure": "data: bytes | bytearray",
}


class Function:
    def __init__(self, unit: Unit, procedure: Procedure, code: Code) -> None:
        self._unit, self._procedure, self._code = unit, procedure, code
        self._term = Terms(unit, procedure.mode)
        self._error = "_EncodeError" if self._term.buffer == "out" else "_DecodeError"
        self._yields = False
        self._is_mutable = True
        """Of a writer's buffer."""
        self._parts: str | None = None
        """The list that stands in for the buffer in a loop."""

    def write(self) -> None:
        procedure, code, term = self._procedure, self._code, self._term
        is_lent = procedure.mode == "write" and self._unit.has_index
        parameters = (
            [_BUFFERS[procedure.mode]] if procedure.mode in _BUFFERS else ["out: bytearray"] * is_lent
        )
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
            if term.buffer == "out" and not is_lent:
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
        buffer: str | None = buffer_for(steps)
        if buffer and self._unit.has_index:
            buffer = "_writing.Indexed()"
        self._is_mutable = buffer != "b''"
        self._code.add(*[f"out = {buffer}"] * bool(buffer))
        self._all(steps)
        parts = ["bytes(out)" if self._is_mutable else "out"] * bool(buffer) + bytes_of(
            last.pieces, self._term
        )
        self._code.add(f"return {joined(parts)}")

    def _store(self, parts: list[str]) -> None:
        self._code.add(f"{self._parts}.append({joined(parts)})" if self._parts else f"out += {joined(parts)}")

    def _each(self, loop: Each) -> None:
        term = self._term
        item, items = term(loop.item), term(loop.items)
        if self._unit.has_index or not gives_one_part(loop.body):
            self._block(f"for {term(loop.index)}, {item} in _builtins.enumerate({items}):", loop.body)
            return
        parts = self._parts = term.local("parts")
        term.alias(loop.index, f"len({parts})")
        self._code.add(f"{parts}: list[bytes] = []")
        self._block(f"for {item} in {items}:", loop.body)
        self._parts = None
        self._store([f"b''.join({parts})"])

    def _patch(self, patch: Patch) -> None:
        start, stop = self._term(patch.at), self._term(patch.at + patch.size)
        parts = bytes_of(patch.pieces, self._term)
        if self._is_mutable:
            self._code.add(f"out[{start}:{stop}] = {joined(parts)}")
        else:
            self._code.add(f"out = {joined([f'out[:{start}]', *parts, f'out[{stop}:]'])}")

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
            case Each():
                self._each(statement)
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
                load(statement, term, self._code)
            case LoadList():
                load_list(statement, term, self._code)
            case LoadVarint():
                self._load_varint(statement)
            case DecodeText():
                decode_text(statement, term, self._code)
            case Uncode():
                add(f"{term(statement.target)} = {uncoded(statement, term)}")
            case Inside():
                self._inside(statement)
            case Recode():
                add(f"out[{term(statement.start)}:] = {recoded(statement, term)}")
            case NewIndex():
                pass  # See `Unit.has_index`.
            case Note(Slice(start, stop), link):
                add(f"_writing.note(out, {term(start)}, {term(stop)}, {term(link)})")
            case Accept():
                accept(statement, term, self._code)
            case Store(pieces):
                self._store(bytes_of(pieces, term))
            case Patch():
                self._patch(statement)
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
        gives_bytes = mode == "write" and not self._unit.has_index
        # A stream's bytearray will do for a reader, as a scan drops what that gives.
        is_lent = mode == "read" and self._procedure.mode != "read" and term.buffer == "data"
        arguments = [
            *["state"] * self._unit.remembers,
            *["_typing.cast(bytes, data)" if is_lent else term.buffer] * (not gives_bytes),
            *map(term, call.arguments),
        ]
        code = f"{function}({', '.join(arguments)})"
        if gives_bytes:
            self._store([code])
            return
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

    def _inside(self, step: Inside) -> None:
        add, term, outer = self._code.add, self._term, self._term.local("outer")
        start, stop, aligned = term.atom(step.place.start), term(step.place.stop), term.atom(step.aligned)
        add(f"{outer}, data = data, {term(step.data)}")
        add(*[f"_trace.enter({start}, {stop}, {aligned})"] * self._unit.is_traced)
        self._block("try:", step.body)
        offset = f"min({start} + error.offset, {stop}) if {aligned} else {start}"
        add("except _DecodeError as error:", f"    error.offset = {offset}", "    raise", f"data = {outer}")
        add(*["_trace.leave()"] * self._unit.is_traced)
