"""Places bit fields in their runs.

A run is one integer of whole bytes, shared by its members. With `u1` and `u15`, and the bytes `00 01`:

    bit-order="high"             0x0001, big-endian, from its high end     gives 0, 1
    bit-order="low"              0x0100, little-endian, from its low end   gives 0, 128
    bit-order="low" word="16"    0x0001 if byte-order is big; low end      gives 1, 0
"""

from dataclasses import replace
from itertools import islice, takewhile

from wirebook.layout.expressions import is_late
from wirebook.layout.types import BitPlace, Field, Int, Padding, Struct, carrier_of
from wirebook.lowering.attributes import bounded
from wirebook.lowering.context import Context, Mistake
from wirebook.lowering.scopes import constant

MAX_BIT_RUN = 512


def place_bits(context: Context, struct: Struct) -> None:
    fields, start = struct.fields, 0
    with context.recording(struct.source, struct):
        while start < len(fields):
            word = _word(context, fields[start])
            if stated := list(takewhile(_states_place, islice(fields, start, None))):
                fields[start : start + len(stated)] = _as_stated(context, stated, word)
                start += len(stated)
                continue
            run = _run_from(fields, start, word)
            if run:
                with context.recording(run[-1][0].source, struct):
                    fields[start : start + len(run)] = _placed(context, run, word)
            start += len(run) or 1


def _word(context: Context, field: Field) -> int | None:
    """The width of the word that this member starts, if it states one."""
    if "word" not in field.source.attributes:
        return None
    try:
        bits = bounded("word", constant(context, field.source.attributes["word"]), 8, MAX_BIT_RUN)
        if bits % 8:
            raise Mistake(f"a word of {bits} bits ends inside a byte", "write 16 or 32, say")
        if not ((type := carrier_of(field.type)) and type.packing == "fixed"):
            raise Mistake("only a number or padding of fixed bits can start a word", "leave word out")
    except Mistake as mistake:
        raise Mistake(mistake.message, mistake.hint, field.source) from None
    return bits


def _states_place(field: Field) -> bool:
    return "at" in field.source.attributes


def _as_stated(context: Context, run: list[Field], word: int | None) -> list[Field]:
    """Members with `at`. They share the word, or without one the bytes up to the last that any reaches."""
    spans = []
    for field in run:
        try:
            spans.append(_span(context, field, word or MAX_BIT_RUN, is_first=field is run[0]))
        except Mistake as mistake:
            raise Mistake(mistake.message, mistake.hint, field.source) from None
    size = ((word or max(at + type.bits for at, type in spans)) + 7) // 8
    placed = []
    for field, (at, type) in zip(run, spans, strict=True):
        shift = at if type.low_first else 8 * size - at - type.bits
        place = BitPlace(size, type.low_first, shift, field is run[0], field is run[-1], at=at)
        placed.append(replace(field, bits=place))
    return placed


def _span(context: Context, field: Field, room: int, is_first: bool) -> tuple[int, Int]:
    type = carrier_of(field.type)
    if not type or type.packing != "fixed" or type.bcd or type.words_swapped or field.role or field.is_id:
        raise Mistake("only a field that is a binary number of fixed bits can have at", "leave at out")
    if field.guard and (field.default is not None or is_late(field.guard)):
        raise Mistake(
            "beside at, a guard cannot read a size or go with a default", "let it read other fields"
        )
    if "word" in field.source.attributes and not is_first:
        raise Mistake("neighbours with at share one word", "give word only to the first")
    if type.bits > 8 and type.little != type.low_first:
        hint = f'write bit-order="{"low" if type.little else "high"}" on it'
        raise Mistake("its byte order and its bit order disagree", hint)
    at = bounded("at", constant(context, field.source.attributes["at"]), 0, MAX_BIT_RUN)
    if at + type.bits > room:
        raise Mistake(f"{field.name} runs past the end of its word", f"that has {room} bits")
    return at, type


def _run_from(fields: list[Field], start: int, word: int | None) -> list[tuple[Field, Int]]:
    """The members that fill the word, or without one reach a byte boundary. Empty if none starts here."""
    first = fields[start].type
    if not (word or (isinstance(first, Int) and first.is_bit_field)):
        return []
    run: list[tuple[Field, Int]] = []
    used = 0
    for field in fields[start:]:
        type = carrier_of(field.type)
        starts_another = _states_place(field) or (run and "word" in field.source.attributes)
        if not (type and type.packing in ("fixed", "escaped")) or starts_another:
            break
        if run and run[-1][1].escapes:
            hint = "the wider integer follows at once, so make it the last of its bit fields"
            raise Mistake("an integer with escapes must end on a byte boundary", hint, run[-1][0].source)
        run.append((field, type))
        used += type.bits
        if word and used > word:
            hint = f"only {word - used + type.bits} of the word's {word} bits are left"
            raise Mistake(f"{field.name} runs past the end of its word", hint, field.source)
        if used == word or (not word and used % 8 == 0):
            return run
    hint = f'add <padding bits="{word - used if word else -used % 8}"/> after it'
    raise Mistake(f"the bit fields end inside a {'word' if word else 'byte'}", hint, run[-1][0].source)


def _placed(context: Context, run: list[tuple[Field, Int]], word: int | None) -> list[Field]:
    total = sum(type.bits for _, type in run)
    # Padding has no orders of its own, unless there is nothing else.
    deciding = [(field, type) for field, type in run if field.role != Padding()] or run
    first, orders = deciding[0]
    low_first, has_byte_order = orders.low_first, bool(word) and total > 8
    little = orders.little if has_byte_order else low_first
    if any(type.low_first != low_first for _, type in deciding):
        raise Mistake("these bit fields are packed from both ends", "give them all the same bit-order")
    if total > MAX_BIT_RUN:
        hint = "end the run on a byte boundary"
        raise Mistake(f"these bit fields run for over {MAX_BIT_RUN} bits", hint)
    placed, used = [], 0
    for field, type in run:
        if type.words_swapped:
            raise Mistake("a bit field cannot have a word-order", "start it on a byte boundary", field.source)
        if field.guard:
            hint = "put whole bytes of bit fields in a struct, and guard that"
            raise Mistake("a bit field cannot have a guard", hint, field.source)
        if (
            (has_byte_order or type.bits > 8)
            and type.little != little
            and "byte-order" in field.source.attributes
        ):
            hint = f"{first.name} gives the word its byte order" if word else _word_hint(total, type.little)
            raise Mistake("its byte-order differs from that of its bit fields", hint, field.source)
        shift = used if low_first else total - used - type.bits
        place = BitPlace(total // 8, little, shift, used == 0, used + type.bits == total, little != low_first)
        placed.append(replace(field, bits=place))
        used += type.bits
    is_stated = "byte-order" in context.root.attributes
    if total > 8 and is_stated and all(type.little != little for _, type in deciding):
        doubt = (
            f"these bit fields are a {_endian(little)} number, though the byte order is {_endian(not little)}"
        )
        agreement = f'byte-order="{"little" if little else "big"}"'
        hint = f"{_word_hint(total, not little)}; if it is meant, write {agreement} on {first.name!r}"
        context.faults.warning(run[0][0].source, doubt, hint)
    return placed


def _word_hint(bits: int, little: bool) -> str:
    return f'for a {_endian(little)} word filled in this bit order, give its first member word="{bits}"'


def _endian(little: bool) -> str:
    return "little-endian" if little else "big-endian"
