"""Gathers the statements of one procedure."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from wirebook.plan.shapes import POSITION, Integer, Shape, Text
from wirebook.plan.statements import (
    Call,
    Each,
    FailIf,
    Failure,
    If,
    Inside,
    Let,
    Load,
    Procedure,
    Repeat,
    Statement,
    Switch,
    While,
    Within,
    walk,
)
from wirebook.plan.terms import FALSE, Const, Get, Given, Item, Make, Op, Size, Term, Var, shape_of
from wirebook.runtime.error_codes import ErrorCode

Block = If | While | Repeat | Each | Within | Inside
WORDS = Text("utf-8")


def joined(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def is_secret(term: Term) -> bool:
    """Whether its value follows from a secret. How long something is does not: the wire shows that."""
    match term:
        case Var():
            return term.secret
        case Get():
            return term.field.secret or is_secret(term.record)
        case Item():
            return is_secret(term.items) or is_secret(term.index)
        case Op():
            return any(map(is_secret, term.operands))
        case Size() | Make():
            return False
    return any(isinstance(part, Var | Get) and is_secret(part) for part in walk(term))


class Builder:
    def __init__(self, procedure: Procedure) -> None:
        self.procedure = procedure
        self._statements = procedure.body
        self.in_secret = False

    def add(self, statement: Statement) -> None:
        self._statements.append(statement)

    def var(self, name: str, shape: Shape) -> Var:
        return Var(name or "item", shape, self.in_secret and shape is not POSITION)

    def parameter(self, name: str, shape: Shape) -> Var:
        self.procedure.parameters.append(variable := self.var(name, shape))
        return variable

    def let(self, name: str, value: Term, shape: Shape | None = None) -> Var:
        self.add(Let(variable := self.var(name, shape or shape_of(value)), value))
        variable.secret |= shape is not POSITION and is_secret(value)
        return variable

    def keep(self, name: str, value: Term) -> Term:
        """A term that is cheap to use again."""
        return value if isinstance(value, Var | Const) else self.let(name, value)

    def failure(
        self, code: ErrorCode, path: str, at: Term | None, *values: Term | int | str, in_hex: bool = False
    ) -> Failure:
        """Text among the values is from the description."""
        terms = tuple(
            Given(value, WORDS)
            if isinstance(value, str)
            else Const(value)
            if isinstance(value, int)
            else value
            for value in values
        )
        return Failure(code, path, at, terms, in_hex, secret=self.in_secret or any(map(is_secret, terms)))

    def fail_if(
        self,
        condition: Term,
        code: ErrorCode,
        path: str,
        at: Term | None,
        *values: Term | int | str,
        in_hex: bool = False,
    ) -> None:
        if condition != FALSE:
            self.add(FailIf(condition, self.failure(code, path, at, *values, in_hex=in_hex)))

    def check_bounds(
        self, number: Term, what: str, least: int, most: int | None, path: str, at: Term | None
    ) -> None:
        self.fail_if(number < least, ErrorCode.TOO_SMALL, path, at, what, number, least)
        if most is not None:
            self.fail_if(number > most, ErrorCode.TOO_LARGE, path, at, what, number, most)

    def call(
        self, targets: tuple[Var, ...], callee: Procedure | Switch, arguments: list[Term], path: str
    ) -> None:
        """The callee serves secret and plain members alike, so its errors are concealed here."""
        secret = self.in_secret or any(is_secret(each) for each in arguments if _is_number(each))
        with self.inside(Within(path, None, secret)) if path or secret else nullcontext():
            self.add(Call(targets, callee, tuple(arguments)))

    @contextmanager
    def inside(self, block: Block, *, otherwise: bool = False) -> Iterator[None]:
        """Adds the block, and fills it. With `otherwise`, fills the other branch of an If that was added."""
        if not otherwise:
            self.add(block)
        outer = self._statements
        self._statements = block.otherwise if otherwise and isinstance(block, If) else block.body
        yield
        self._statements = outer

    @contextmanager
    def concealing(self, secret: bool) -> Iterator[None]:
        outer, self.in_secret = self.in_secret, self.in_secret or secret
        yield
        self.in_secret = outer

    def finish(self) -> None:
        _drop_unused(self.procedure.body, set())


def _is_number(term: Term) -> bool:
    return isinstance(shape_of(term), Integer)


def _drop_unused(statements: list[Statement], used: set[Var]) -> None:
    """So that the planner may name whatever might be needed. It goes backwards, gathering what is `used`."""
    kept: list[Statement] = []
    for statement in reversed(statements):
        match statement:
            case Let(target, value) if target not in used or value is target:
                continue
            case Load():
                statement.parts = [(name if name in used else None, form) for name, form in statement.parts]
                if not any(name for name, _ in statement.parts):
                    continue
            case If(Const(condition), body, otherwise):
                _drop_unused(taken := body if condition else otherwise, used)
                kept += reversed(taken)
                continue
            case If():
                _drop_unused(statement.otherwise, used)
                _drop_unused(statement.body, used)
                used |= _variables(statement.condition)
            case While() | Repeat() | Each():  # A turn may use what the turn before it set.
                used |= _variables(statement)
                _drop_unused(statement.body, used)
            case Within():
                _drop_unused(statement.body, used)
                used |= _variables(statement.index)
            case Inside():
                _drop_unused(statement.body, used)
                used |= _variables((statement.data, statement.place, statement.aligned))
        if not isinstance(statement, Block):
            used |= _variables(statement)
        kept.append(statement)
    statements[:] = reversed(kept)


def _variables(node: object) -> set[Var]:
    """Those that it reads."""
    reads: dict[Var, int] = {}
    for part in walk(node):
        if type(part) is Var:
            reads[part] = reads.get(part, 0) + 1
        elif type(part) is Let:
            reads[part.target] = reads.get(part.target, 0) - 1
    return {variable for variable, count in reads.items() if count > 0}
