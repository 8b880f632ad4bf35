"""A procedure as a C function. It returns a code, and gives its results through pointers."""

import re
from collections.abc import Iterator, Sequence
from typing import assert_never

from wirebook.generate.c.code import address, block, comment, declaration, function, indented, member
from wirebook.generate.c.integers import WIDE, TooWide, literal, working_type
from wirebook.generate.c.read_steps import ReadSteps
from wirebook.generate.c.terms import Terms
from wirebook.generate.c.types import is_integer
from wirebook.generate.c.unit import Unit
from wirebook.generate.c.variables import Usage, Variables
from wirebook.generate.c.write_steps import WriteSteps
from wirebook.generate.unsupported import Unsupported
from wirebook.plan.shapes import POSITION, Integer, Maybe, OneOf, Record, Shape
from wirebook.plan.statements import (
    Accept,
    Append,
    Call,
    Close,
    DecodeText,
    Each,
    FailIf,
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
    Uncode,
    Wait,
    While,
    Within,
    walk,
)
from wirebook.plan.terms import Size, Term, Var, bounds, shape_of
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.state import PHASE_SLOTS


def function_of(unit: Unit, procedure: Procedure) -> str:
    usage: Usage | None = None
    own = {node for node in walk(procedure.body) if isinstance(node, Var)}
    try:
        while True:
            variables = Variables(unit.types.namer, usage)
            lines = _Function(unit, procedure, variables).lines()
            variables.usage.read &= own  # A printing may make up variables, which the next would not know.
            if variables.usage == usage:
                return "\n".join(lines)
            usage = variables.usage
    except TooWide:
        what = f"work with numbers of more than {WIDE.bits} bits, as an expression here may need"
        hint = "give the members in it a `max`, or narrower types"
        raise Unsupported(procedure.source, what, hint) from None


def result_type(unit: Unit, shape: Shape) -> str:
    if isinstance(shape, Integer):
        return "int32_t" if shape is POSITION else working_type((shape.least, shape.most)).name
    return unit.types.of(shape)


def _flat(statements: Sequence[Statement]) -> Iterator[Statement]:
    """An error in C has no path, so `Within` is no block."""
    for statement in statements:
        yield from _flat(statement.body) if isinstance(statement, Within) else [statement]


def _fills(statement: Statement, items: Var) -> bool:
    return any(isinstance(node, Append) and node.items is items for node in walk(statement))


class _Function:
    def __init__(self, unit: Unit, procedure: Procedure, variables: Variables) -> None:
        self._unit, self._types, self._procedure, self._variables = unit, unit.types, procedure, variables
        self._term = term = Terms(unit, procedure, variables)
        self._read, self._write = ReadSteps(term), WriteSteps(term)
        self._growing: set[Var] = set()
        self._results = ["result", variables.local("after")][: len(procedure.results)]

    def lines(self) -> list[str]:
        procedure, term, variables = self._procedure, self._term, self._variables
        head, parameters = self._signature()
        body = self._all(procedure.body)
        if procedure.mode != "inspect" and not any(isinstance(each, Return) for each in procedure.body):
            body += self._return(())
        top = [
            f"{declaration(term.type_of(each), variables.name(each))} = {self._read.zero(each)};"
            for each in variables.at_top
        ]

        def mentions(name: str) -> bool:
            code = re.sub(r'"(?:\\.|[^"\\])*"', "", "\n".join(top + body))
            return bool(re.search(rf"(?<![.\w])(?<!->){name}\b", code))

        top += ["const uint8_t *data = in->data;"] * mentions("data") + ["uint8_t *at;"] * mentions("at")
        names = [re.split("[ *]", each)[-1] for each in parameters]
        top += [f"(void){name};" for name in names if not mentions(name)]
        title = comment([procedure.source.place] * bool(procedure.source.line))
        return title + function(head, parameters, top + body)

    def _signature(self) -> tuple[str, list[str]]:
        unit, procedure, term = self._unit, self._procedure, self._term
        if procedure.mode == "inspect":
            type = "bool" if procedure.results else "void"
            parameters = [f"{'const ' * bool(procedure.results)}{unit.prefix}_codec *codec"]
        else:
            type, parameters = (
                f"{unit.prefix}_code",
                ["wb_writer *out" if term.is_writer else "wb_reader *in"],
            )
        for each in procedure.parameters:
            name = self._variables.name(each)
            if isinstance(each.shape, Record):
                self._variables.alias(each, f"*{name}")
                parameters.append(f"const {self._types.of(each.shape)} *{name}")
            else:
                parameters.append(f"{result_type(unit, each.shape)} {name}")
        if procedure.mode != "inspect":
            results = zip(procedure.results, self._results, strict=True)
            parameters += [f"{result_type(unit, shape)} *{name}" for shape, name in results]
        is_hot = any(procedure is each.frame.read_id for each in unit.plan.dispatch.values())
        return f"static {'inline ' * is_hot}{type} {unit.functions[procedure]}", parameters

    def _all(self, statements: Sequence[Statement]) -> list[str]:
        """A list gets its memory just before the loop that fills it, whose count is known by then."""
        lines: list[str] = []
        new_lists: list[Var] = []
        for statement in _flat(statements):
            if isinstance(statement, NewList) and self._variables.is_needed(statement.target):
                new_lists.append(statement.target)
            filled = next((each for each in new_lists if _fills(statement, each)), None)
            if not filled:
                lines += self._statement(statement)
                continue
            new_lists.remove(filled)
            count = statement.count if isinstance(statement, Repeat) else None
            count = Size(statement.items) if isinstance(statement, Each) else count
            if not count:
                self._growing.add(filled)
            lines += self._read.open_list(filled, count) + self._statement(statement)
            lines += [] if count else self._read.close_list(filled)
        return lines

    def _inner(self, statements: Sequence[Statement]) -> list[str]:
        with self._variables.block():
            return self._all(statements)

    def _statement(self, statement: Statement) -> list[str]:
        term, read, write = self._term, self._read, self._write
        match statement:
            case Let(target, value):
                return read.let(target, value)
            case NewList(target):
                return read.new_list(target)
            case Append(items, value):
                return (
                    read.append(items, value, items in self._growing)
                    if self._variables.is_needed(items)
                    else []
                )
            case FailIf(condition, failure):
                if failure.code is ErrorCode.FRAME_TOO_LARGE and self._procedure.mode == "measure":
                    refusal = f"return WB_TOO_LARGE(in, {read.capped(failure.values[0])});"
                    return (
                        []
                        if (test := term.truth(condition).text) == "false"
                        else block(f"if ({test})", [refusal])
                    )
                if failure.code is ErrorCode.IMPRECISE:  # C keeps the raw integer, which is exact.
                    return []
                return read.fail_if(condition, failure.code, failure.at)
            case If():
                return self._if(statement)
            case While(condition, body):
                return block(f"while ({term.truth(condition).text})", self._inner(body))
            case Repeat(count, body):
                return self._for(self._variables.local("turn"), count, self._inner(body))
            case Each():
                return self._each(statement)
            case Call(targets, Procedure() as callee, arguments):
                lines = [line for each in targets for line in self._target(each)]
                results = [f"&{self._variables.name(each)}" for each in targets]
                return [*lines, *self._check_pointer(arguments[0]), self._call(callee, arguments, results)]
            case Call():
                return self._switch(statement)
            case Return(values):
                return self._return(values)
            case Remember(slot, value):
                if slot in PHASE_SLOTS.values():
                    new = f"({self._unit.prefix}_phase){term.to(value).atom}"
                else:
                    new = term.to(value, term.variable_type(slot)).text
                return [f"codec->{self._unit.state[slot]} = {new};"]
            case Need():
                return read.need(statement)
            case Wait(length):
                return read.wait(length)
            case Load():
                return read.load(statement)
            case LoadList():
                return read.load_list(statement)
            case LoadVarint():
                return read.load_varint(statement)
            case DecodeText():
                return read.decode_text(statement)
            case Uncode():
                return read.uncode(statement)
            case Inside():
                return self._inside(statement)
            case Accept():
                return write.accept(statement)
            case Store(pieces):
                return write.store(pieces)
            case Patch():
                return write.patch(statement)
            case Recode():
                return write.recode(statement)
            case NewIndex():
                return []  # Every writer starts with an empty one.
            case Note(data, link):
                numbers = (term.to(each).text for each in (data.start, data.stop, link))
                return [f"wb_note(out, {', '.join(numbers)});"]
            case Within() | Open() | Close():
                raise AssertionError("it is flattened, or only in a traced plan")
        assert_never(statement)

    def _if(self, step: If) -> list[str]:
        if (known := self._term.constant(step.condition)) is not None:
            return self._all(step.body if known else step.otherwise)
        body, otherwise = self._inner(step.body), self._inner(step.otherwise)
        if not (body or otherwise):
            return []
        lines = block(f"if ({self._term.truth(step.condition).text})", body)
        return lines[:-1] + block("} else", otherwise) if otherwise else lines

    def _for(self, index: str, count: Term, body: list[str]) -> list[str]:
        return (
            block(f"for (int32_t {index} = 0; {index} < {self._term.to(count).atom}; {index}++)", body)
            if body
            else []
        )

    def _each(self, loop: Each) -> list[str]:
        index = self._variables.name(loop.index)
        # Only a loop that has something to do reads its list.
        items = self._variables.name(loop.items) if isinstance(loop.items, Var) else self._term(loop.items)
        self._variables.alias(loop.item, f"{member(items, 'items')}[{index}]")
        self._term.in_memory.add(loop.item)
        return self._for(index, Size(loop.items), self._inner(loop.body))

    def _inside(self, step: Inside) -> list[str]:
        term, outer = self._term, self._variables.local("outer")
        place = f"{term.to(step.place.start).text}, {term.to(step.place.stop).text}"
        enter = f"data = wb_enter(in, {term(step.data)}, {place}, {term.truth(step.aligned).text});"
        return [
            f"wb_reader {outer} = *in;",
            enter,
            *self._all(step.body),
            f"*in = {outer};",
            "data = in->data;",
            "(void)data;",
        ]

    def _return(self, values: tuple[Term, ...]) -> list[str]:
        if self._procedure.mode == "inspect":
            return [f"return {self._term.truth(values[0]).text};"]
        lines = []
        for name, shape, value in zip(self._results, self._procedure.results, values, strict=True):
            if isinstance(shape, Integer):
                lines.append(
                    f"*{name} = {self._term.to(value, working_type((shape.least, shape.most))).text};"
                )
            else:
                lines += self._read.assign(f"*{name}", shape, value)
        return [*lines, f"return {self._unit.prefix.upper()}_OK;"]

    def _target(self, target: Var) -> list[str]:
        lines = self._read.declare(target)
        self._variables.read(target)
        return lines

    def _check_pointer(self, value: Term) -> list[str]:
        """A user's message may hold NULL where a type holds itself."""
        shape = shape_of(value)
        if is_integer(shape) or isinstance(shape, Maybe) or not (text := self._term(value)).startswith("*"):
            return []
        return self._write.fail_if(f"{text[1:]} == NULL", ErrorCode.NEEDED)

    def _call(self, callee: Procedure, arguments: Sequence[Term], results: list[str], arm: str = "") -> str:
        term, passed = self._term, [self._term.io]
        for parameter, argument in zip(callee.parameters, arguments, strict=True):
            if isinstance(parameter.shape, Record):
                passed.append(address(member(term(argument), arm) if arm else term(argument)))
            else:
                passed.append(term.to(argument, working_type(bounds(parameter))).text)
        return f"WB_TRY({self._unit.functions[callee]}({', '.join(passed + results)}));"

    def _switch(self, call: Call) -> list[str]:
        switch = call.callee
        assert isinstance(switch, Switch)
        term, types, table = self._term, self._types, switch.table
        union = call.targets[0].shape if call.targets else shape_of(switch.key)
        assert isinstance(union, OneOf)
        if not call.targets:
            lines = [*self._check_pointer(switch.key), f"switch ({member(term(switch.key), 'kind')}) {{"]
            for case, callee in table.procedures.items():
                assert isinstance(case, Record)
                step = self._call(callee, call.arguments, [], f"as.{types.arms[union, case]}")
                lines += [f"case {types.kinds[union, case]}:", *indented([step, "break;"])]
            return [*lines, "default:", *indented([self._write.fail(ErrorCode.WRONG_TYPE)]), "}"]

        lines = [line for each in call.targets for line in self._target(each)]
        value, after = map(self._variables.name, call.targets)

        def read_case(callee: Procedure) -> list[str]:
            case = callee.results[0]
            assert isinstance(case, Record)
            step = self._call(callee, call.arguments, [f"&{value}.as.{types.arms[union, case]}", f"&{after}"])
            return indented([f"{value}.kind = {types.kinds[union, case]};", step, "break;"])

        (least, most), tag = term.span(switch.key), term.number(switch.key)
        if tag.type == WIDE:
            raise Unsupported(self._procedure.source, "switch on more than 64 bits", "narrow the expression")
        labels: dict[Procedure, list[str]] = {}
        for number, callee in table.procedures.items():
            if isinstance(number, int) and least <= number <= most:
                labels.setdefault(callee, []).append(f"case {literal(number, tag.type.promoted).text}:")
        lines.append(f"switch ({f'(int){tag.atom}' if (least, most) == (0, 1) else tag.text}) {{")
        for callee, cases in labels.items():
            lines += cases + read_case(callee)
        if switch.otherwise:
            return [
                *lines,
                "default:",
                *indented([self._read.fail(switch.otherwise.code, switch.otherwise.at)]),
                "}",
            ]
        return [*lines, "default:", *read_case(table.first), "}"]
