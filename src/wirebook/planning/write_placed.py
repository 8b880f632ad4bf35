"""Plans the writing of a run of members that each state their place."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext

from wirebook.layout.types import Field, Float, Int
from wirebook.plan.shapes import Integer
from wirebook.plan.statements import Fixed, If, Let
from wirebook.plan.terms import Const, Term, Var, exists, inner, op
from wirebook.planning.builder import joined
from wirebook.planning.output import Output
from wirebook.planning.scope import Scope
from wirebook.planning.words import Word, gathered, stored_run, stretches, word_shape, words_of
from wirebook.planning.write_leaves import accepted_integer
from wirebook.runtime.error_codes import ErrorCode

_DISAGREES = "members that overlap must agree on the bits that they share"


def write_placed(out: Output, run: Sequence[Field], scope: Scope, path: str) -> None:
    """Each sets its bits. One that shares some is then read back: a 1 for its 0 shows that they disagree."""
    first = run[0].bits
    assert first
    with out.concealing(any(field.secret for field in run)):
        words = [
            (word, out.let("word", Const(0), word_shape(word[1])))
            for word in words_of(first.size, first.little)
        ]
        numbers = [
            _set_bits(out, field, words, first.little, scope, joined(path, field.name)) for field in run
        ]
        uses = Counter(position for field in run for position in field.positions)
        for field, number in zip(run, numbers, strict=True):
            if field.bits and any(uses[position] > 1 for position in field.positions):
                type = field.type.carrier if isinstance(field.type, Float) else field.type
                assert isinstance(type, Int)
                differs = gathered(words, first.little, field.bits, type).differs(number)
                is_wrong = op("and", exists(scope.values[field.name]), differs)
                out.fail_if(is_wrong, ErrorCode.BROKEN_RULE, joined(path, field.name), None, _DISAGREES)
    out.put(*(Fixed(variable, format) for (_, format), variable in words))


def _set_bits(
    out: Output, field: Field, words: Sequence[tuple[Word, Var]], little: bool, scope: Scope, path: str
) -> Term:
    """Gives its raw integer, which is 0 if it is absent."""
    assert field.bits and isinstance(field.type, Int | Float)
    value = scope.values[field.name]
    branch = If(scope.evaluate(field.guard, out, path, None)) if field.guard else None
    span = (field.type.carrier if isinstance(field.type, Float) else field.type).span
    kept = out.let(path, Const(0), Integer(*span)) if branch else None
    with out.inside(branch) if branch else nullcontext():
        out.fail_if(op("not", exists(value)), ErrorCode.NEEDED, path, None, field.guard_text)
        number = accepted_integer(out, inner(value), path)
        if kept:
            out.add(Let(kept, number))
        parts = [
            (number >> low, shift, bits)
            for low, shift, bits in stretches(field.bits, field.type.bits, little)
        ]
        for (_, variable), piece in zip(words, stored_run([word for word, _ in words], parts), strict=True):
            if isinstance(piece, Fixed) and piece.value != Const(0):
                out.add(Let(variable, variable | piece.value))
    if branch:
        with out.inside(branch, otherwise=True):
            out.fail_if(exists(value), ErrorCode.UNWANTED, path, None, field.guard_text)
    return kept or number
