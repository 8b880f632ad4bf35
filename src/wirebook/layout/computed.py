"""The order in which an encoder works out sizes and checksums."""

import graphlib
from collections.abc import Sequence

from wirebook.layout.types import ChecksumOf, Field, Int, SizeOf


def has_varying_size(field: Field) -> bool:
    """Of a computed member: its own size is known only once its value is."""
    return field.guard is not None or (isinstance(field.type, Int) and field.type.packing != "fixed")


def encoding_order(fields: Sequence[Field]) -> list[int]:
    """The indexes of the sizes and checksums, each after those that it depends on."""
    roles = {i: f.role for i, f in enumerate(fields) if isinstance(f.role, SizeOf | ChecksumOf)}
    needs = {
        index: [
            other
            for other in roles
            if role.first <= other <= role.last
            and (has_varying_size(fields[other]) or (isinstance(role, ChecksumOf) and other != index))
        ]
        for index, role in roles.items()
    }
    return list(graphlib.TopologicalSorter(needs).static_order())
