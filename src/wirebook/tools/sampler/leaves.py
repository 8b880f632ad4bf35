"""Numbers, text and bytes, in their JSON form."""

import itertools

from wirebook.layout.types import Float, Int, String
from wirebook.runtime.scales import Scale
from wirebook.tools.sampler.choices import Choices
from wirebook.tools.sampler.size_ranges import SizeRange, Stuck

_HIGHEST = {"ascii": 0x7F, "latin-1": 0xFF}


def bounds(type: Int) -> tuple[int, int]:
    """The integers on the wire that a value can give."""
    least, most = (0, 1) if type.boolean else type.allowed
    if type.scale and (safe := max(0, type.scale.safe)) >= least and most >= -safe:
        return max(least, -safe), min(most, safe)
    return least, most


def any_integer(choices: Choices, type: Int) -> int:
    least, most = bounds(type)
    if type.names and choices.index(8) < (2 if type.scale else 7):  # Of a quantity, names are the exception.
        named = [number for number in type.names.values.values() if least <= number <= most]
        if named and not type.names.is_set:
            return named[choices.index(len(named))]
        chosen = choices.index(1 << len(named))
        if least <= (number := sum({bit for at, bit in enumerate(named) if chosen >> at & 1})) <= most:
            return number
    return choices.integer(least, most)


def json_value(type: Int, number: int) -> bool | int | float:
    return bool(number) if type.boolean else type.scale.value(number) if type.scale else number


def real(choices: Choices, type: Float) -> float:
    """One that is read back as it is, whatever its width and scale."""
    if type.bits > 16 and not type.scale:
        return choices.real(type.bits)
    return (type.scale or Scale()).value(choices.integer(-2048, 2048) / 8)


def integer_size(type: Int, number: int) -> int:
    if type.packing == "fixed":
        return type.bits // 8
    if type.escapes:
        is_short = number < min(marker for marker, _ in type.escapes)
        wider = (wide.bits for _, wide in type.escapes if number <= wide.span[1])
        return (type.bits + (0 if is_short else next(wider, type.width))) // 8
    if type.packing == "zigzag":
        number = 2 * (~number if number < 0 else number) + (number < 0)
    return max(1, ((number % (1 << type.bits)).bit_length() + 6) // 7)


def starts_like(type: Int, number: int, mark: bytes) -> bool:
    """Whether a reader could take this item for the mark that ends its list, as 0 for `until="00"`."""
    if not mark or type.is_bit_field:
        return False
    if type.packing != "fixed":
        return number == mark[0]
    spelled = type.to_bytes(number)
    return spelled[: len(mark)] == mark[: len(spelled)]


def string(choices: Choices, type: String, room: SizeRange, *, stretch: int) -> tuple[str, int]:
    """The value and its size on the wire. It is made `stretch` bytes long if there is room."""
    ending = type.terminator or b""
    if type.pad:
        content = SizeRange(0, room.most - len(ending) * (type.at_end == "required"))
    else:
        ending = b"" if room.is_last and type.at_end == "omitted" else ending
        content = room.after(len(ending))
    content = content.within(max(type.min_size, bool(room.mark)), type.max_size)
    if content.least > content.most:
        raise Stuck
    encoding = type.encoding or "latin-1"
    drawn = (
        choices.text(_HIGHEST.get(encoding, 0x10FFFF)) if type.encoding else choices.data().decode(encoding)
    )
    banned = [units for units in (type.terminator, room.mark[: type.unit]) if units]
    text = _fitted(drawn, encoding, banned, type.pad, content, stretch)
    size = room.most if type.pad else len(text.encode(encoding)) + len(ending)
    return text if type.encoding else text.encode(encoding).hex(), size


def _fitted(
    text: str, encoding: str, banned: list[bytes], pad: bytes | None, room: SizeRange, stretch: int
) -> str:
    """Cut or repeat a drawn text to a size that the room holds."""

    def size(part: str) -> int:
        return len(part.encode(encoding))

    def allowed(char: str) -> bool:
        # Without its first unit, a terminator of several cannot appear either.
        return not any(units.startswith(char.encode(encoding)) for units in banned)

    text = "".join(filter(allowed, text.encode(encoding, "ignore").decode(encoding)))
    filler = next(char for char in "0abc" if allowed(char) and char.encode(encoding) != pad)
    goal = room.within(min(max(size(text), stretch), room.most - room.step + 1)).least
    goal = min(-(-goal // size(filler)), room.most // size(filler)) * size(filler)
    whole, left = divmod(goal, size(text := text or filler))
    text = text * whole + text[: sum(end <= left for end in itertools.accumulate(map(size, text)))]
    text += filler * ((goal - size(text)) // size(filler))
    return text[:-1] + filler if pad and text[-1:].encode(encoding) == pad else text
