"""The TypeScript declarations of a generated module."""

import re
from importlib.resources import files
from typing import assert_never

from wirebook.generate.python.code import Namer, camel_case
from wirebook.generate.typescript.code import Code, key, string
from wirebook.generate.typescript.module import heading
from wirebook.generate.typescript.terms import is_big
from wirebook.generate.typescript.unit import needs_bigint
from wirebook.plan.protocol import Plan
from wirebook.plan.shapes import (
    Binary,
    Boolean,
    Enumeration,
    Integer,
    Items,
    Maybe,
    OneOf,
    Real,
    Record,
    Scaled,
    Shape,
    Text,
    innermost,
    unit_of,
)
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.message import ORIGINS, Origin


def declarations(plan: Plan) -> str:
    """The text of `NAME.d.ts`."""
    api = files(__package__).joinpath("api.d.ts").read_text(encoding="utf-8")
    return f"{heading(plan)}\n\n{_Declarations(plan, api).code}\n{api}"


def _either(types: list[str]) -> str:
    return " | ".join(types) or "never"


def _number(is_bigint: bool) -> str:
    return "bigint" if is_bigint else "number"


def _with_defaults(plan: Plan) -> set[Record | OneOf]:
    """The types in whose values, at any depth, a field may be left out for its default."""
    holders: dict[Shape, list[Record | OneOf]] = {}
    waiting: list[Record | OneOf] = []
    for item in plan.declarations:
        if not isinstance(item, Enumeration):
            for record in item.cases if isinstance(item, OneOf) else [item]:
                for field in record.fields:
                    holders.setdefault(innermost(field.shape), []).append(item)
                    waiting += [item] * (field.default is not None)
    found: set[Record | OneOf] = set()
    while waiting:
        if (item := waiting.pop()) not in found:
            found.add(item)
            waiting += holders.get(item, [])
    return found


class _Declarations:
    """Where defaults make a difference, a type has a second form for what `encode` takes: `UserInit`."""

    def __init__(self, plan: Plan, api: str) -> None:
        self.code = code = Code()
        in_use = re.findall(r"\b[A-Z]\w+", re.sub(r"(?s)/\*.*?\*/", "", api))
        namer = Namer([*in_use, "Array", "Exclude", "Object", "Fields", "FieldsInit"])
        self._names = {item: namer.claim(_type_name(item.name)) for item in plan.declarations}
        has_init = _with_defaults(plan)
        self._inits = {
            item: namer.claim(f"{name}Init") for item, name in self._names.items() if item in has_init
        }
        for item in plan.declarations:
            if isinstance(item, Enumeration):
                self._enumeration(item)
            else:
                for is_init in (False, True)[: 1 + (item in has_init)]:
                    self._compound(item, is_init)
        for origin in ORIGINS:
            self._side(plan, origin)
        code.add(f"export type Phase = {_either([*map(string, plan.phases)])};", "")
        self._variables(plan)
        code.add("export type ErrorCode =", *(f"  | {string(each)}" for each in ErrorCode), "")

    def _variables(self, plan: Plan) -> None:
        numbers = {each.name: _number(needs_bigint(each.least, each.most)) for each in plan.variables}
        with self.code.block("export interface Remembered {"):
            self.code.add(*(f"{key(name)}: {number};" for name, number in numbers.items()))
        with self.code.block("export interface RememberedInit {"):
            for each in plan.variables:
                self.code.add(
                    f"{key(each.name)}?: {_either([numbers[each.name], *map(string, each.names)])};"
                )
        self.code.add("")

    def _enumeration(self, names: Enumeration) -> None:
        notes = [
            f"`{name}`: {' '.join(each.paragraphs)}"
            for name, each in names.value_sources.items()
            if each.paragraphs
        ]
        self.code.document([*names.source.paragraphs, *notes])
        self.code.add(
            f"export type {self._names[names]} = {_either([*map(string, names.values), 'number'])};", ""
        )

    def _compound(self, item: Record | OneOf, is_init: bool) -> None:
        code, name = self.code, self._type(item, is_init)
        code.document(item.source.paragraphs)
        if isinstance(item, Record):
            self._fields(f"export interface {name} ", item, is_init, "")
        else:
            code.add(f"export type {name} =")
            for case in item.cases:
                with code.block("| {"):
                    code.add(f"case: {string(case.name)};")
                    code.document(case.source.paragraphs)
                    self._fields("fields: ", case, is_init, ";")
        code.add("")

    def _fields(self, before: str, record: Record, is_init: bool, after: str) -> None:
        if not record.fields:
            self.code.add(f"{before}{{}}{after}")
            return
        with self.code.block(f"{before}{{", f"}}{after}"):
            for field in record.fields:
                shape, notes = field.shape, [f"Only if {field.condition}."] * bool(field.condition)
                notes += [f"In {unit}."] if (unit := unit_of(shape)) else []
                if field.condition is not None and isinstance(shape, Maybe):
                    declared = f"?: {self._type(shape.inner, is_init)} | undefined"
                else:
                    declared = (
                        "?" * (is_init and field.default is not None) + f": {self._type(shape, is_init)}"
                    )
                self.code.document([*field.source.paragraphs, *notes])
                self.code.add(f"{key(field.name)}{declared};")

    def _side(self, plan: Plan, origin: Origin) -> None:
        code, side = self.code, string(origin)
        has_ids = any(each.frame.read_id for (sender, _), each in plan.dispatch.items() if sender == origin)
        unknown = f" | Unknown<{side}>" * has_ids
        code.document([f"What the {origin} sends."])
        with code.block(f"export namespace {origin} {{"):
            code.document(["Decodes one whole frame, by default in the first state. Throws DecodeError."])
            code.add("function decode(frame: BytesLike, when?: Phase | State): Message;", "")
            with code.block("type Message = {", f"}}[keyof Fields]{unknown};"):
                code.add(
                    f"[Name in keyof Fields]: {{ origin: {side}; message: Name; fields: Fields[Name] }};"
                )
            code.document(["`origin` is needed only for a name that both sides send."])
            with code.block("type MessageInit = {", f"}}[keyof FieldsInit]{unknown};"):
                code.add(f"[Name in keyof FieldsInit]: {{ origin?: {side}; message: Name }}")
                code.add("  & WithFields<FieldsInit[Name]>;")
            for is_init, note in enumerate(
                ["The fields of each message.", "The same, where defaults may be left out."]
            ):
                code.add("")
                code.document([note])
                with code.block(f"interface Fields{'Init' * is_init} {{"):
                    for message in plan.sent_by(origin):
                        code.document(message.record.source.paragraphs)
                        self._fields(f"{key(message.record.name)}: ", message.record, bool(is_init), ";")
        code.add("")

    def _type(self, shape: Shape, is_init: bool) -> str:
        match shape:
            case Integer(names=Enumeration() as names):
                name = self._names[names]
                item = f"Exclude<{name}, number> | bigint" if is_big(shape) else name
                return f"Array<{item}>" if names.is_set else item
            case Integer():
                return _number(is_big(shape))
            case Boolean():
                return "boolean"
            case Scaled():
                return self._names[shape.names] if shape.names else "number"
            case Real():
                return "Float"
            case Text():
                return "LenientText" if shape.keeps_invalid else "string"
            case Binary():
                return "Uint8Array"
            case Maybe(inner):
                return f"{self._type(inner, is_init)} | null"
            case Items(item):
                return f"Array<{self._type(item, is_init)}>"
            case Record() | OneOf():
                return self._inits[shape] if is_init and shape in self._inits else self._names[shape]
        assert_never(shape)


def _type_name(name: str) -> str:
    """ASCII, since Python and each version of TypeScript differ on what else a name may hold."""
    return camel_case(re.sub(r"[^A-Za-z0-9]+", "_", name))
