"""Looks for a break with the real codecs, knowing nothing of how `diff` reasons."""

import contextlib
import enum

import msgspec

import wirebook
from wirebook.compiler.compiled import compile_bytes
from wirebook.tools.diff.comparison import compare
from wirebook.tools.sampler.choices import SeededChoices
from wirebook.tools.sampler.sampler import NoSample, Sampler


def compiled(text):
    return compile_bytes(text.encode(), "test.xml")


def diff(old, new):
    return compare(compiled(old).layout, compiled(new).layout)


def samples(old, count):
    sampler = Sampler(old.layout, old.codec, max_size=600)
    for message in old.layout.messages:
        with contextlib.suppress(NoSample):
            for number in range(count):
                sample = sampler.make(message, SeededChoices(f"{message.key} {number}"), 50)
                yield message.origin, sample.frame, sample.phase


def witness(old, new, frames):
    """Why the first of these frames of OLD shows a break, or None if none does."""
    for origin, frame, phase in frames:
        sent = old.codec.decode(origin, frame, phase)
        renamed = dict(zip(old.layout.phases, new.layout.phases, strict=False))
        new_phase = phase if phase in new.layout.phases else renamed.get(phase)
        try:
            read = new.codec.decode(origin, frame, new_phase)
            answer = old.codec.decode(origin, new.codec.encode(read, new_phase), phase)
        except (wirebook.DecodeError, wirebook.EncodeError) as error:
            return f"{frame.hex()}: {error}"
        if (
            repr(answer) != repr(sent)
            or isinstance(read, wirebook.Unknown)
            or misread(sent, read, new.module)
        ):
            return f"{frame.hex()}: {sent} is read as {read}, and comes back as {answer}"
        before, after = old.codec.next_phase(sent, phase), new.codec.next_phase(read, new_phase)
        if new_phase and after != (before if before in new.layout.phases else renamed.get(before)):
            return f"{frame.hex()}: the phase becomes {after}, not {before}"
    return None


def misread(old, new, module):
    """Whether anything that has kept its name has another value. Other Python types cannot be told."""
    if isinstance(old, msgspec.Struct) and isinstance(new, msgspec.Struct):
        name = type(old).__name__
        if isinstance(old, wirebook.Message) and name != type(new).__name__ and hasattr(module, name):
            return True
        shared = set(old.__struct_fields__) & set(new.__struct_fields__)
        return any(misread(getattr(old, name), getattr(new, name), module) for name in shared)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) != len(new) or any(misread(a, b, module) for a, b in zip(old, new, strict=True))
    if isinstance(old, enum.Enum):
        names = getattr(getattr(module, type(old).__name__, None), "__members__", {})
        if isinstance(new, int) and names.get(old.name, old) != old.value:
            return True
    if isinstance(old, bool) and isinstance(new, int):
        new = bool(new)
    kinds = (int | float, str, bytes)
    if any(isinstance(old, kind) and isinstance(new, kind) for kind in kinds):
        return old != new and not (old != old and new != new)
    return (old is None) != (new is None)
