"""Loads the conformance suite, whose format README.md gives, and compares values as it says."""

import functools
import json
import math
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from wirebook.compiler.compiled import compile_bytes


@dataclass
class Entry:
    """A frame, a value or a stream. A key that is misspelt in the JSON is a TypeError here."""

    origin: str = "client"
    phase: str | None = None
    remembered: dict = field(default_factory=dict)
    hex: str = ""
    message: str | None = None
    id: int | None = None
    fields: dict | None = None
    encodes: str | bool = True
    error: dict | None = None
    frames: list = field(default_factory=list)
    end: str | None = None
    transport: str = "tcp"
    noise: bool = False

    def __post_init__(self):
        self.data = bytes.fromhex(self.hex)
        self.frames = [Entry(self.origin, **frame) for frame in self.frames]

    def state(self, codec):
        return codec.state(self.phase, **self.remembered)

    @property
    def plain(self):
        """What its values encode as, or None if they are refused. Not for `encodes: "any"`."""
        return bytes.fromhex(self.hex if self.encodes is True else self.encodes) if self.encodes else None

    @property
    def line(self):
        """The JSON form, without the id where a known message's name implies it."""
        line = {"origin": self.origin, "message": self.message} | ({} if self.id is None else {"id": self.id})
        if self.fields is None:
            return line | {"frame": self.data.hex()}
        return line | {"fields": self.fields}


class Case:
    def __init__(self, name, description, frames=(), values=(), streams=()):
        self.name, self.xml = name, "\n".join(description)
        self.frames, self.values, self.streams = (
            [Entry(**entry) for entry in entries] for entries in (frames, values, streams)
        )

    @functools.cached_property
    def compiled(self):
        return compile_bytes(self.xml.encode(), "case.xml")


CASES = [
    Case(**case)
    for path in sorted(Path(__file__).parent.glob("*.json"))
    for case in json.loads(path.read_text(encoding="utf-8"))
]
BY_NAME = {case.name: case for case in CASES}
assert len(BY_NAME) == len(CASES), "two cases share a name"


def each(key, wanted=lambda entry: True):
    """Runs a test with `case` and `entry`, for the entries under this key."""
    return pytest.mark.parametrize(
        ("case", "entry"),
        [
            pytest.param(case, entry, id=f"{case.name} {number}")
            for case in CASES
            for number, entry in enumerate(getattr(case, key))
            if wanted(entry)
        ],
    )


def same_json(found, expected):
    """Stricter than ==, for which True is 1 and -0.0 is 0.0."""
    match found, expected:
        case dict(), dict():
            return found.keys() == expected.keys() and all(same_json(found[k], expected[k]) for k in found)
        case list(), list():
            return len(found) == len(expected) and all(map(same_json, found, expected))
        case (bool(), _) | (_, bool()):
            return found is expected
        case (int() | float(), int() | float()):
            return found == expected and math.copysign(1, found) == math.copysign(1, expected)
    return found == expected
