"""A procedure that reads, as a Lua function over lua/reader.lua."""

from collections.abc import Iterator
from typing import assert_never

from wirebook.generate.wireshark.literals import Lua, keyed, literal, table
from wirebook.generate.wireshark.terms import LuaTerms
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import Binary, Boolean, Record, Text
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
)
from wirebook.plan.terms import Term, item_shape, shape_of
from wirebook.runtime.typed_text import printable


class Functions:
    """They refer to one another, to members and to a union's cases by numbers, in tables of `protocol`."""

    def __init__(self, plan: Plan) -> None:
        self._procedures = {procedure: number for number, procedure in enumerate(plan.procedures, 1)}
        self._members = {member: number for number, member in enumerate(plan.members, 1)}
        self._tables: dict[Table, int] = {}
        self._term = LuaTerms()

    def name(self, procedure: Procedure | None) -> Lua | None:
        return Lua(f"procedures[{self._procedures[procedure]}]") if procedure else None

    def statements(self) -> Iterator[str]:
        for procedure in self._procedures:
            self._term = LuaTerms()
            names = [self._term(each).removeprefix("v.") for each in procedure.parameters]
            lines = [
                f"-- {printable(procedure.name)}"
                + f", {printable(procedure.source.place)}" * bool(procedure.source.line),
                f"{self.name(procedure)} = function({', '.join(['r', *names])})",
                f"  local v = {{{', '.join(f'{name} = {name}' for name in names)}}}",
                *self._block(procedure.body),
                "end",
            ]
            yield "\n".join(lines)
        for cases, number in self._tables.items():
            entries = [
                keyed(tag, self.name(each))
                for tag, each in cases.procedures.items()
                if not isinstance(tag, Record)
            ]
            yield f"cases[{number}] = {table(*entries)}"

    def _block(self, statements: list[Statement]) -> list[str]:
        return [f"  {line}" for statement in statements for line in self._statement(statement)]

    def _statement(self, statement: Statement) -> list[str]:
        term = self._term
        match statement:
            case Let(target, value):
                return [f"{term(target)} = {term(value)}"]
            case NewList(target):
                return [f"{term(target)} = {{n = 0}}"]
            case Append(items, value):
                return [f"Reader.append({term(items)}, {term(value)})"]
            case FailIf(condition, failure):
                return [f"if {term.test(condition)} then {self._failure(failure)} end"]
            case If(condition, body, otherwise):
                rest = ["else", *self._block(otherwise)] if otherwise else []
                return [f"if {term.test(condition)} then", *self._block(body), *rest, "end"]
            case While(condition, body):
                return [f"while {term.test(condition)} do", *self._block(body), "end"]
            case Repeat(count, body):
                return [f"for _ = 1, {term(count)} do", *self._block(body), "end"]
            case Each(index, item, items, body):
                turn = f"  {term(index)}, {term(item)} = i - 1, {term(items)}[i]"
                return [f"for i = 1, {term(items)}.n do", turn, *self._block(body), "end"]
            case Within(path, index, secret, body):
                place = table(
                    path=path,
                    index=Lua(f"function() return {term(index)} end") if index else None,
                    secret=secret,
                )
                return [f"r:enter({place})", *self._block(body), "r:leave()"]
            case Call(targets, callee, arguments):
                function = self._choice(callee) if isinstance(callee, Switch) else self.name(callee)
                return [
                    f"{', '.join(map(term, targets))} = {function}({', '.join(['r', *map(term, arguments)])})"
                ]
            case Return(values):
                return [f"return {', '.join(map(term, values))}".rstrip()]
            case Remember(slot, value):
                return [f"r.state[{slot + 1}] = {term(value)}"]
            case Need(at, end, members):
                return [f"r:need({term(at)}, {term(end)}, {table(*(table(*each) for each in members))})"]
            case Wait(length):
                return [f"r:wait({term(length)})"]
            case Load(at, parts):
                lines = []
                for loaded, format in parts:
                    if loaded:
                        lines.append(f"{term(loaded)} = r:load({term(at)}, {_format(format)})")
                    at += format.size
                return lines
            case LoadList(target, at, count, format):
                are_booleans = literal(isinstance(item_shape(target), Boolean))
                given = f"{term(at)}, {term(count)}, {_format(format)}, {are_booleans}"
                return [f"{term(target)} = r:load_list({given})"]
            case LoadVarint(target, after, at, end, bits, path):
                given = f"{term(at)}, {term(end) if end else 'nil'}, {bits}, {literal(path)}"
                return [f"{term(target)}, {term(after)} = r:load_varint({given})"]
            case DecodeText(target, data, at, path):
                assert isinstance(target.shape, Text)
                given = f"{term(data)}, {_encoding(target.shape)}, {literal(path)}, {term(at)}"
                return [f"{term(target)} = r:decode_text({given})"]
            case Open(TracedMember() as member, at):
                return [f"r:open({term(at)}, members[{self._members[member]}])"]
            case Open(subject, at):
                assert not isinstance(subject, TracedMember)
                return [
                    "r:open_mark()"
                    if isinstance(subject, str)
                    else f"r:open({term(at)}, nil, {term(subject)})"
                ]
            case Close(value, at):
                return [f"r:close({term(at)}, {term(value) if value else 'nil'})"]
            case Uncode(target, coding, data, argument, path):
                given = (
                    f"{literal(coding)}, {term(data)}, {term(argument)}, {literal(path)}, {term(data.start)}"
                )
                return [f"{term(target)} = r:uncode({given})"]
            case Inside(plain, place, aligned, body):
                given = f"{term(plain)}, {term(place.start)}, {term(place.stop)}, {term.test(aligned)}"
                return [f"r:enter_buffer({given})", *self._block(body), "r:leave_buffer()"]
            case Accept() | Store() | Patch() | Recode() | NewIndex() | Note():
                raise AssertionError("a traced plan has no writers")
        assert_never(statement)

    def _choice(self, switch: Switch) -> str:
        number = self._tables.setdefault(switch.table, len(self._tables) + 1)
        otherwise = self._failure(switch.otherwise) if switch.otherwise else self.name(switch.table.default)
        return f"(cases[{number}][{self._term(switch.key)}] or {otherwise})"

    def _failure(self, failure: Failure) -> str:
        """Bytes and words are strings, as big integers are, so each value says what it is."""
        values = [table(self._term(each), kind=_kind(each)) for each in failure.values]
        at = self._term(failure.at) if failure.at else 0
        details = table(*values, in_hex=failure.in_hex, secret=failure.secret)
        return f"r:fail({literal(failure.code.value)}, {literal(failure.path)}, {at}, {details})"


def _kind(value: Term) -> str | None:
    shape = shape_of(value)
    return "words" if isinstance(shape, Text) else "bytes" if isinstance(shape, Binary) else None


def _encoding(text: Text) -> Lua:
    codes = text.table and text.table.encode("utf-16be")
    return table(text.encoding, codes=codes, keeps_invalid=text.keeps_invalid)


def _format(format: Format) -> Lua:
    return table(format.kind, format.bits, format.little)
