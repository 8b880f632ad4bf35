"""What can be wrong with a frame or a value, and the words for it. All back ends use these words."""

import enum
import re
from collections.abc import Sequence


class ErrorCode(enum.StrEnum):
    """Programs may rely on these. Add new ones at the end: C numbers them in this order."""

    wording: str
    """With a `{}` for each of the error's values."""

    def __new__(cls, name: str, wording: str) -> "ErrorCode":
        code = str.__new__(cls, name)
        code._value_, code.wording = name, wording
        return code

    INVALID = "invalid", "does not fit; it is secret, so its value is not shown"
    """Anything rarer. Such an error brings its own words, and has these only once it is concealed."""

    CUT_SHORT = "cut_short", "needs {} bytes, but has {} left"
    NO_ROOM = "no_room", "needs {} bytes, but has {} left"
    NO_ROOM_FOR_ITEMS = "no_room_for_items", "{} items cannot fit in the {} bytes left"
    NEGATIVE = "negative", "its {} works out as {}"
    LEFT_OVER = "left_over", "{} bytes left over"
    WRONG_SIZE = "wrong_size", "gives a size of {} bytes, but its range has {}"
    TOO_SMALL = "too_small", "its {} is {}; the least is {}"
    TOO_LARGE = "too_large", "its {} is {}; the most is {}"
    VARINT_CUT = "varint_cut", "the bytes end inside a varint"
    VARINT_TOO_LONG = "varint_too_long", "the varint has more than {} bits"
    NOT_TEXT = "not_text", "is not {} text"
    NO_TERMINATOR = "no_terminator", "has no terminator"
    NO_END_MARK = "no_end_mark", "the list has no end mark"
    NO_CASE = "no_case", "no case has the tag {}"
    WRONG_CONSTANT = "wrong_constant", "is {}, but must be {}"
    WRONG_CHECKSUM = "wrong_checksum", "is {}, but the bytes give {}"
    IMPRECISE = "imprecise", "has more digits than a float keeps"
    NO_MESSAGE = "no_message", "the {} sends no message{}"
    NO_END = "no_end", "no message {} is described, so the frame's end is unknown"

    FRAME_TOO_LARGE = "frame_too_large", "the frame has {} bytes or more; the limit is {}"
    TOO_DEEP = "too_deep", "nests deeper than {} levels"
    DIVISION_BY_ZERO = "division_by_zero", "its expression fails: it divides by zero"
    BAD_SHIFT = "bad_shift", "its expression fails: it shifts by {} bits"

    WRONG_TYPE = "wrong_type", "expected {}, not {}"
    OUT_OF_RANGE = "out_of_range", "{} is outside {} to {}"
    TOO_SHORT = "too_short", "has {} {}; the least is {}"
    TOO_LONG = "too_long", "has {} {}; the most is {}"
    WRONG_LENGTH = "wrong_length", "has {} {}; it must have {}"
    NEEDED = "needed", "is needed, because {}"
    UNWANTED = "unwanted", "must be None (left out) unless {}"
    HOLDS_TERMINATOR = "holds_terminator", "holds its own terminator, where a reader would stop"
    CUTS_TERMINATOR = "cuts_terminator", "leaves room for only part of its terminator"
    ENDS_IN_PADDING = "ends_in_padding", "ends in its padding, which a reader would strip"
    LOOKS_NULL = "looks_null", "has {} {}, which a reader would take for null"
    LOOKS_LIKE_END_MARK = "looks_like_end_mark", "starts like the mark that ends the list"
    LAST_BYTE_UNFILLED = (
        "last_byte_unfilled",
        "does not fill its last byte, so a reader would find more items; add some",
    )
    CANNOT_MEASURE = "cannot_measure", "can give a size of {} to {}, but its range has {} bytes"
    UNEVEN_SIZE = "uneven_size", "counts in units of {}, but its range has {} bytes"
    WRONG_CASE = "wrong_case", "is not the case that the tag {} picks"
    TAG_TAKEN = "tag_taken", "belongs to another case, which a reader would take"
    FOREIGN_ID = "foreign_id", "must be {} in the bits {}"
    AMBIGUOUS = "ambiguous", "{}"
    NOT_NOW = "not_now", "can be sent only if {}"

    NOT_CODED = "not_coded", "is not {} data"
    INFLATES_TOO_FAR = "inflates_too_far", "inflates to more than {} bytes"
    BAD_POINTER = "bad_pointer", "points to offset {}, which is not before it"
    NOT_BCD = "not_bcd", "is {}, which has a digit above 9"
    NO_ITEM = "no_item", "its expression fails: it asks for item {} of {} items"
    BROKEN_RULE = "broken_rule", "breaks a rule: {}"
    WRONG_COUNT = "wrong_count", "has {} items, but a reader would {} after {} of them"


REVEALS_NOTHING = frozenset({ErrorCode.CUT_SHORT, ErrorCode.LEFT_OVER, ErrorCode.TOO_DEEP})
"""Their numbers say how long a frame is, which anyone can see. They stay in an error about a secret."""

_LONGEST_QUOTE = 32


def worded(code: ErrorCode, values: Sequence[object], in_hex: bool = False) -> str:
    """A value is a number, bytes from the wire, words from the description, or None for a secret."""
    text = code.wording.format(*(_shown(value, in_hex) for value in values))
    return re.sub(r"(?<![\w-])1 (byte|item)s\b", r"1 \1", text)


def _shown(value: object, in_hex: bool) -> str:
    match value:
        case None:
            return "<secret>"
        case int():
            return hex(value) if in_hex else str(int(value))
        case bytes() | bytearray():
            start, more = bytes(value[:_LONGEST_QUOTE]), "…" * (len(value) > _LONGEST_QUOTE)
            return f"'{start.decode()}{more}'" if re.fullmatch(b"[ -~]*", start) else start.hex(" ") + more
    return str(value)
