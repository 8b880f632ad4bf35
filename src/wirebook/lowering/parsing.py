"""Text to expressions. Python's parser reads the text; nothing evaluates it but our own table."""

import ast
import re
import warnings
from collections.abc import Callable
from typing import TypeAlias

from wirebook.layout.expressions import Expression, Number, Operation
from wirebook.lowering.context import Mistake
from wirebook.plan.operators import OPERATORS
from wirebook.runtime.limits import MAX_SHIFT

MAX_EXPRESSION_LENGTH = 400
"""So that no product has more digits than Python will print in an error."""
MAX_EXPRESSION_DEPTH = 50

Resolver: TypeAlias = Callable[[tuple[str, ...]], Expression]
ListResolver: TypeAlias = Callable[[tuple[str, ...], Expression | None, tuple[str, ...]], Expression]
"""Takes `a[i].b` as the path `a`, the index and the path `b`, and `len(a)` as `a` without an index."""

_WORDS = {"and", "or", "not", "in", "if", "else"}
_TOKEN = re.compile(r"""'(?:\\.|[^'])*'|"(?:\\.|[^"])*"|\d\w*|`(?P<quoted>[^`]+)`|(?P<name>[^\W\d]\w*)""")
_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]*|0x[0-9a-fA-F]+")
_SYMBOLS: dict[type[ast.AST], str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.And: "and", ast.Or: "or"},
}
_SYNTAX_HINT = "write integer arithmetic as in Python: == to compare, and/or/not, no leading zeros"


def parse_expression(text: str, resolve: Resolver, of_list: ListResolver | None = None) -> Expression:
    """`resolve` says what a name, or a dotted path, stands for. Constant parts are folded."""
    expressions = parse_list(text, resolve, of_list)
    if len(expressions) != 1:
        raise Mistake(f"{text!r:.60} is a list, where one value belongs", "leave out the commas")
    return expressions[0]


def parse_list(text: str, resolve: Resolver, of_list: ListResolver | None = None) -> list[Expression]:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise Mistake(f"the expression is longer than {MAX_EXPRESSION_LENGTH} characters", "simplify it")
    if _PLAIN_NUMBER.fullmatch(text):  # as nearly all are
        return [Number(int(text, 0))]
    names: dict[str, str] = {}

    def disguise(token: re.Match[str]) -> str:
        # Every name gets a stand-in, so that Python's keywords are names like any other.
        if not token["quoted"] and (not token["name"] or token["name"] in _WORDS):
            return token[0]
        stand_in = f"n{len(names)}"
        names[stand_in] = token["quoted"] or token["name"]
        return f" {stand_in} "

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_TOKEN.sub(disguise, text).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Mistake(f"cannot read the expression {text!r:.60}", _SYNTAX_HINT) from None
    converter = _Converter(text, names, resolve, of_list)
    items = tree.elts if isinstance(tree, ast.Tuple) and tree.elts else [tree]
    return [converter.convert(item, 0) for item in items]


class _Converter:
    def __init__(
        self, text: str, names: dict[str, str], resolve: Resolver, of_list: ListResolver | None
    ) -> None:
        self._text, self._names, self._resolve, self._of_list = text, names, resolve, of_list

    def convert(self, node: ast.expr, depth: int) -> Expression:
        if depth > MAX_EXPRESSION_DEPTH:
            raise Mistake(f"the expression nests deeper than {MAX_EXPRESSION_DEPTH}", "simplify it")

        def apply(symbol: str, *operands: ast.expr) -> Expression:
            return _operation(symbol, *(self.convert(operand, depth + 1) for operand in operands))

        match node:
            case ast.Constant(value=int(number)):
                return Number(number)
            case ast.Constant(value=str(character)) if len(character) == 1:
                return Number(ord(character))
            case ast.Constant(value=str(code)) if code.isascii() and 1 < len(code) <= 8:
                return Number(int.from_bytes(code.encode(), "big"))
            case ast.Name() | ast.Attribute() | ast.Subscript():
                return self._named(node, depth)
            case ast.Call(ast.Name(name), [items], []) if self._names.get(name) == "len" and self._of_list:
                return self._of_list(self._path(items), None, ())
            case ast.UnaryOp(op=ast.Not()):
                return apply("not", node.operand)
            case ast.UnaryOp(op=op):
                start, symbol = {ast.USub: (0, "-"), ast.Invert: (-1, "-")}.get(type(op), (0, "+"))
                return apply(symbol, ast.Constant(start), node.operand)
            case ast.BinOp(op=ast.Div()):
                raise Mistake("/ would not give an integer", "write // for division that rounds down")
            case ast.BinOp(op=ast.Pow()):
                raise Mistake("there is no ** in an expression", "write 2 ** 16 as 0x10000 or 1 &lt;&lt; 16")
            case ast.BinOp(op=op) if type(op) in _SYMBOLS:
                return apply(_SYMBOLS[type(op)], node.left, node.right)
            case ast.BoolOp(op=op, values=[first, *others]):
                return apply(_SYMBOLS[type(op)], first, ast.BoolOp(op, others) if others[1:] else others[0])
            case ast.IfExp():
                return apply("if", node.test, node.body, node.orelse)
            case ast.Compare(
                ops=[ast.In() | ast.NotIn() as op], comparators=[ast.Tuple(elts=[_, *_] as items)]
            ):
                among = apply("in", node.left, *items)
                return among if isinstance(op, ast.In) else _operation("not", among)
            case ast.Compare(ops=[op], comparators=[right]) if type(op) in _SYMBOLS:
                return apply(_SYMBOLS[type(op)], node.left, right)
            case ast.Compare(ops=[op, _, *_], comparators=[ast.Name() | ast.Attribute() as middle, *others]):
                return apply(
                    "and", ast.Compare(node.left, [op], [middle]), ast.Compare(middle, node.ops[1:], others)
                )
        raise self._unsupported()

    def _named(self, node: ast.expr, depth: int) -> Expression:
        start, inside = node, tuple[str, ...]()
        while isinstance(start, ast.Attribute) and start.attr in self._names:
            inside = (self._names[start.attr], *inside)
            start = start.value
        if isinstance(start, ast.Subscript) and self._of_list:
            return self._of_list(self._path(start.value), self.convert(start.slice, depth + 1), inside)
        return self._resolve(self._path(node))

    def _path(self, node: ast.expr) -> tuple[str, ...]:
        if isinstance(node, ast.Name) and node.id in self._names:
            return (self._names[node.id],)
        if isinstance(node, ast.Attribute) and node.attr in self._names:
            return (*self._path(node.value), self._names[node.attr])
        raise self._unsupported()

    def _unsupported(self) -> Mistake:
        hint = "an expression holds integers, 'c' characters, members, operators and len; no floats"
        return Mistake(f"{self._text!r:.60} is not an integer expression", hint)


def _operation(symbol: str, *operands: Expression) -> Expression:
    if isinstance(right := operands[-1], Number):
        if symbol in ("//", "%") and right.value == 0:
            raise Mistake("the expression divides by zero", "use another divisor")
        if symbol in ("<<", ">>") and not 0 <= right.value <= MAX_SHIFT:
            raise Mistake(f"the expression shifts by {right.value}", f"shift by 0 to {MAX_SHIFT} bits")
    numbers = [operand.value for operand in operands if isinstance(operand, Number)]
    if len(numbers) == len(operands):
        return Number(int(OPERATORS[symbol](*numbers)))
    return Operation(symbol, operands)
