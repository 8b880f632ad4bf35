"""A frame's bytes, beside the members that they hold."""

import itertools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import assert_never
from xml.sax.saxutils import escape, quoteattr

from rich.text import Text

from wirebook.compiler.tracing import Attempt, Span, Tracer
from wirebook.display import shown, with_unit
from wirebook.layout.types import (
    Align,
    Array,
    Choice,
    Coded,
    Field,
    Float,
    Int,
    Leaving,
    Nothing,
    Sized,
    String,
    Struct,
    Type,
    unwrapped,
)
from wirebook.runtime.errors import DecodeError, WirebookError, counted
from wirebook.runtime.message import Message, Origin, Unknown
from wirebook.runtime.state import State
from wirebook.runtime.typed_text import printable
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy, censored
from wirebook.tools.traffic.values import HIDDEN_TEXT

MAX_FRAME = 1024 * 1024
MAX_MEMBER_LINES = 64
MAX_VALUE = 200
"""In characters."""

_LINE = 12  # bytes
_COLOURS = ("cyan", "green", "magenta", "blue")


@dataclass
class _Row:
    """The bytes from `start` to `stop`, and what to say beside them."""

    start: int
    stop: int
    label: str
    value: str = ""
    style: str = ""
    is_hidden: bool = False
    member: Field | None = None


class Explainer:
    def __init__(self, secrecy: Secrecy) -> None:
        self._secrecy, self._anatomy = secrecy, secrecy.anatomy
        self._tracer = Tracer(secrecy.anatomy.layout)

    def explain(self, observed: ObservedFrame, where: str) -> Iterator[Text]:
        """A heading, a line for each member, and on a failure the reason of each candidate."""
        frame, visible = observed.frame, self._secrecy.visible(observed)
        yield Text.assemble(
            (self._title(observed), "bold"), f", {counted(len(frame))}", (f"  ({where})", "dim")
        )
        if len(frame) > MAX_FRAME:
            yield Text(f"  not shown: the limit is {MAX_FRAME} bytes", "yellow")
            return
        attempts = self._tracer.trace(observed.origin, frame, observed.when) if visible != 0 else []
        errors = [a.error if visible is None else censored(a.error, visible) for a in attempts if a.error]
        failed = len(errors) == len(attempts)
        attempt = furthest(attempts) if attempts else None
        rows = list(_rows(attempt.spans, None, self._secrecy.hides)) if attempt else []
        self._mark_unknown(observed, rows)
        if visible is not None:
            rows = [row for row in rows if row.stop <= visible]
        runs = [row.member.run_around(row.start) for row in rows if row.member and row.member.is_placed]
        done = max([0, *(row.stop for row in rows), *(stop for _, stop in runs)])
        if failed and errors:
            blamed = max(error.offset for error in errors)
            for row in rows:
                row.style = "red" if row.start <= blamed < row.stop else row.style
        if visible is not None:
            rows.append(_Row(done, len(frame), "(may hold a secret)", "use --show-secrets", "yellow", True))
        elif done < len(frame):
            rows.append(_Row(done, len(frame), "(not understood)", _letters(frame[done:]), "red"))
        yield from _table(
            frame, rows, attempt.secret_bytes(len(frame)) if attempt and self._secrecy.hides else set()
        )
        for error in errors if failed else ():
            yield Text(f"  ✗ {printable(str(error))}", "red")

    def _mark_unknown(self, observed: ObservedFrame, rows: list[_Row]) -> None:
        """An id that no message has is looked up by its hex, and its body is no member of the user's."""
        if isinstance(message := observed.message, Unknown):
            frame = self._anatomy.layout.frames[observed.origin, observed.phase]
            selector = frame.id_field and frame.id_field.name
            for row in rows:
                if row.label == selector and row.value == str(message.id):
                    row.value = self._anatomy.id_text(observed, message.id)
                elif row.label == "bytes" and row.style == "yellow":
                    row.label = "(body)"

    def _title(self, observed: ObservedFrame) -> str:
        message, id = observed.message, self._secrecy.id(observed)
        if isinstance(message, Message) and not isinstance(message, Unknown):
            what = self._anatomy.messages[type(message)].name
        else:
            what = "frame" if id is None else f"id {self._anatomy.id_text(observed, id)}"
            what += " (fits no message)" if isinstance(message, DecodeError) else " (unknown)"
        return printable(f"{observed.origin} {what}")


def as_example(observed: ObservedFrame, secrecy: Secrecy) -> str:
    """The frame in its plain form, as an element for its message. Secrets are overwritten."""
    codec, layout = secrecy.anatomy.codec, secrecy.anatomy.messages.get(type(observed.message))
    if not layout:
        raise WirebookError("only a frame that a message fits can be an example")
    if (frame := secrecy.overwritten(observed)) is None:
        raise WirebookError("the frame is no example without its secret: use --show-secrets")
    message = codec.decode(observed.origin, frame, observed.when)
    origin = layout.origin if layout.source.attributes.get("origin") == "both" else None
    fields = codec.to_json(message)["fields"]
    return example_element(codec.encode(message, observed.when), fields, observed.state, origin)


def example_element(frame: bytes, fields: object, state: State | None, origin: Origin | None = None) -> str:
    attributes = f' origin="{origin}"' if origin else ""
    changed = (
        [f"{name}={n}" for name, n in state.remembered.items() if n != state.space.start[name]]
        if state
        else []
    )
    if changed:
        attributes += f" remember={quoteattr(', '.join(changed))}"
    return f'<example{attributes} bytes="{frame.hex(" ")}">{escape(json.dumps(fields))}</example>'


def furthest(attempts: Sequence[Attempt]) -> Attempt:
    """The candidate that fits, or else the one that read most before it failed."""
    return max(attempts, key=lambda attempt: attempt.error.offset if attempt.error else MAX_FRAME + 1)


def _rows(spans: Sequence[Span], holder: Type | None, hide_secrets: bool) -> Iterator[_Row]:
    for span in spans:
        type = span.member.type if span.member else None
        if span.name.startswith("[") and isinstance(holder, Array):
            type = holder.item
        inner = None if type is None else unwrapped(type)
        if span.secret and hide_secrets:
            if span.end is not None:
                yield _Row(span.start, span.end, span.path, HIDDEN_TEXT, "yellow", is_hidden=True)
            continue
        yield from _rows(span.children, inner, hide_secrets)
        if span.end is None:
            continue
        start = max((child.end or 0 for child in span.children), default=span.start)
        match inner:
            case None:
                yield _Row(start, span.end, span.path, _prefix_value(span, holder), "dim")
            case Int() | Float() | String() | Array(item=Int(is_bit_field=True)):
                yield _leaf(span, start, span.end, inner)
            case Array() | Struct() | Choice() | Align() | Nothing() | Sized() | Leaving() | Coded():
                yield from _after_children(span, start, span.end)
            case _:
                assert_never(inner)


def _after_children(span: Span, start: int, stop: int) -> Iterator[_Row]:
    """What a list or struct has beyond its members: padding, an end mark, or the fact that it is empty."""
    if start < stop:
        is_padding = span.member is not None and span.member.role is not None
        yield _Row(start, stop, span.path if is_padding else f"{span.path}.(end)", style="dim")
    elif span.value is None or span.value == []:
        yield _Row(start, start, span.path, "null" if span.value is None else "[]")


def _leaf(span: Span, start: int, stop: int, type: Type) -> _Row:
    if isinstance(type, Array) and span.value is not None:
        value = f"[{', '.join(shown(item, type.item) for item in span.value[:MAX_VALUE])}]"
    else:
        value = shown(span.value, type) if span.value is None else with_unit(shown(span.value, type), type)
    role = span.member.role if span.member else None
    if (value.startswith("<") and not span.is_coded) or (span.value is None and role):  # the hex says it all
        value = counted(stop - start)
        if isinstance(span.value, bytes) and not role:
            value += f"  {_letters(span.value)}"
    style = "dim" if role else "yellow" if isinstance(type, String) and type.unknown else ""
    value += " (a guess)" * bool(span.member and span.member.source.is_guess)
    return _Row(start, stop, span.path, value, style, member=None if span.is_coded else span.member)


def _letters(data: bytes) -> str:
    """The bytes as ASCII, as in a hex dump, if they may hold a word."""
    letters = "".join(chr(byte) if 32 <= byte < 127 else "·" for byte in data[: MAX_VALUE + 1])
    return letters if re.search("[A-Za-z0-9]{3}", letters) else ""


def _prefix_value(span: Span, holder: Type | None) -> str:
    if span.name == "(tag)" and isinstance(holder, Choice):
        names = [case.struct.name for case in holder.union.cases if span.value in case.tags]
        return " ".join([*names, f"({span.value:d})"])
    return str(span.value)


def _bits(frame: bytes, row: _Row) -> str:
    """For a bit field within one byte, its own bits: `..01....`."""
    member = row.member
    if not (member and member.bits and isinstance(member.type, Int)) or row.stop - row.start != 1:
        return ""
    own = range(member.bits.shift % 8, member.bits.shift % 8 + member.type.bits)
    return " " + "".join(str(frame[row.start] >> bit & 1) if bit in own else "." for bit in range(7, -1, -1))


def _table(frame: bytes, rows: list[_Row], also_hidden: set[int]) -> Iterator[Text]:
    hidden = also_hidden | {at for row in rows if row.is_hidden for at in range(row.start, row.stop)}
    bits = [_bits(frame, row) if row.start not in hidden else "" for row in rows]
    widths = [3 * (row.stop - row.start) + len(each) for row, each in zip(rows, bits, strict=True)]
    hex_width = min(3 * _LINE, max(widths, default=0))
    label_width = min(40, max((len(row.label) for row in rows), default=0))
    for row, own_bits, colour in zip(rows, bits, itertools.cycle(_COLOURS)):
        starts = range(row.start, max(row.stop, row.start + 1), _LINE)
        style = row.style or colour
        for start in starts[:MAX_MEMBER_LINES]:
            offsets = range(start, min(row.stop, start + _LINE))
            digits = " ".join("**" if at in hidden else f"{frame[at]:02x}" for at in offsets) + own_bits
            line = Text.assemble((f"{start:6}  ", "dim"), (digits.ljust(hex_width), style))
            if start == row.start:
                value = row.value[:MAX_VALUE] + "…" * (len(row.value) > MAX_VALUE)
                line.append(f" {printable(row.label):<{label_width}}  ", style).append(printable(value))
            line.rstrip()
            yield line
        if rest := starts[MAX_MEMBER_LINES:]:
            yield Text(f"{'':8}… {row.stop - rest.start} more bytes", "dim")
