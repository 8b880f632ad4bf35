"""The sizes that a message can really have, which are narrower than its members' types allow."""

from collections.abc import Sequence
from dataclasses import replace

from wirebook.generate.html.members import Row
from wirebook.layout.facts import facts_of
from wirebook.layout.types import Array, Int, SizeOf, unwrapped


def narrowed(
    header: Sequence[Row], body: Sequence[Row], trailer: Sequence[Row], max_size: int
) -> tuple[list[Row], list[Row], list[Row]]:
    """No member is longer than the frame's limit leaves it, and no varint length longer than it needs."""
    spare = max(0, max_size - sum(row.least for row in (*header, *body, *trailer)))
    header, body, trailer = ([_within(row, spare) for row in rows] for rows in (header, body, trailer))
    body = [_plain_length(row, [[each] for each in body]) if _is_varint_length(row) else row for row in body]
    frame = [*([row] for row in header), body, *([row] for row in trailer)]
    header, trailer = (
        [_plain_length(row, frame) if _is_varint_length(row) else row for row in rows]
        for rows in (header, trailer)
    )
    return header, body, trailer


def _within(row: Row, spare: int) -> Row:
    if row.most is not None and row.most - row.least <= spare:
        return row
    type = unwrapped(row.field.type)
    step = facts_of(type.item).size if isinstance(type, Array) and not row.field.guard else 1
    return replace(row, most=row.least + spare - spare % (step or 1))


def _is_varint_length(row: Row) -> bool:
    type = row.field.type
    is_varint = isinstance(type, Int) and type.packing == "varint"
    return is_varint and isinstance(row.field.role, SizeOf) and not row.field.guard


def _plain_length(row: Row, rows_by_field: Sequence[Sequence[Row]]) -> Row:
    """Before an empty body it is `00`. A reader takes `80 00` too, but nobody writes that."""
    role = row.field.role
    assert isinstance(role, SizeOf)
    covered = [each for rows in rows_by_field[role.first : role.last + 1] for each in rows]
    sizes = sum(each.least for each in covered), sum(each.most or 0 for each in covered)
    least, most = (max(1, ((size // role.unit + role.plus).bit_length() + 6) // 7) for size in sizes)
    return replace(row, least=least, most=min(most, row.most or most))
