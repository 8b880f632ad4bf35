"""Plans the working out of sizes and checksums, once what they cover has been written."""

from collections.abc import Mapping
from contextlib import nullcontext

from wirebook.layout.checksums import checksum_of
from wirebook.layout.types import ChecksumOf, Field, Int, SizeOf
from wirebook.plan.statements import If
from wirebook.plan.terms import Slice, Term, Var, binary, op
from wirebook.planning.output import Hole, Output
from wirebook.planning.scope import Scope
from wirebook.runtime.error_codes import ErrorCode


def write_computed(
    out: Output, field: Field, hole: Hole, starts: Mapping[int, Term], scope: Scope, path: str
) -> None:
    """`starts` has the position of the fields at the edges of its range."""
    role, type, number = field.role, field.type, scope.values[field.name]
    assert isinstance(role, SizeOf | ChecksumOf) and isinstance(type, Int) and isinstance(number, Var)
    start, stop = starts[role.first], starts[role.last + 1]
    if field.guard or isinstance(role, ChecksumOf):
        out.flush()
    with out.inside(If(scope.evaluate(field.guard, out, path, None))) if field.guard else nullcontext():
        if isinstance(role, SizeOf):
            value = _size(out, role, type, out.keep("size", stop - start), path)
        else:
            parts = (Slice(start, stop), binary(role.salt)) if role.salt else (Slice(start, stop),)
            value = out.keep("checksum", checksum_of(role.algorithm, parts, type.bits))
            out.check_bounds(value, "value", *type.allowed, path, None)
        out.fill(hole, number, value)


def _size(out: Output, role: SizeOf, type: Int, size: Term, path: str) -> Term:
    least, most = ((bound - role.plus) * role.unit for bound in type.allowed)
    is_outside = op("or", size < least, size > most) if least > 0 else size > most
    out.fail_if(is_outside, ErrorCode.CANNOT_MEASURE, path, None, max(least, 0), most, size)
    out.fail_if(size % role.unit, ErrorCode.UNEVEN_SIZE, path, None, role.unit, size)
    return size // role.unit + role.plus
