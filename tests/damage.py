"""Damage to frames and values."""

import math

import wirebook

ODD_VALUES = [
    *[None, 0, 1, 2, -1, 255, 256, 2**70, True, 1.5, 1.0, math.nan, "", "a", "\0", "a\n", "\ud800"],
    *[b"", b"\0", b"\1", b"\1\1", b"\xff" * 3, [], [0], [1, 2], [""], [None], (1,), {}, object()],
]


def damaged(frame, rng):
    cut = rng.randint(0, len(frame))
    return rng.choice(
        [
            frame[:cut],
            frame + rng.randbytes(rng.randint(1, 3)),
            frame[:cut] + rng.choice([b"\0", b"\1", b"\x80", b"\xff", rng.randbytes(1)]) + frame[cut + 1 :],
        ]
    )


def spoiled(value, rng):
    """With an odd value, often of the right type, somewhere inside."""
    if isinstance(value, wirebook.Record) and value.__struct_fields__:
        name = rng.choice(value.__struct_fields__)
        return wirebook.replace(value, **{name: spoiled(getattr(value, name), rng)})
    if isinstance(value, list) and value and rng.random() < 0.8:
        at = rng.randrange(len(value))
        changed = [*value[:at], spoiled(value[at], rng), *value[at + 1 :]]
        return rng.choice([changed, value[:at], [*value, value[at]]])
    alike = [odd for odd in ODD_VALUES if odd is None or type(odd) is type(value)]
    return rng.choice(alike if rng.random() < 0.6 else ODD_VALUES)
