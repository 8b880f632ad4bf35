"""Decoding with span recording switched on: which bytes hold which member."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from wirebook.compiler.garbage import collector_paused
from wirebook.compiler.postponed import run_postponing
from wirebook.compiler.running import pieces_of
from wirebook.generate.python.module import generate
from wirebook.layout.protocol import Layout, Message
from wirebook.layout.types import Field
from wirebook.planning.planner import Planner
from wirebook.planning.protocol import plan_with
from wirebook.runtime.codec import Codec
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.runtime.state import When


@dataclass
class Span:
    """A member, an item of a list, or a mark such as `(size)`, `(tag)` or `(pointer)`.

    Bytes of a span that none of its children covers are its own: content, a terminator, padding.
    Bit fields of one run may share bytes.
    """

    name: str
    path: str
    start: int
    member: Field | None
    """None for an item or a prefix."""
    secret: bool
    """It would reveal a secret, or is part of something that would."""
    end: int | None = None
    """None if reading failed inside it."""
    value: Any = None
    children: list["Span"] = field(default_factory=list)
    is_coded: bool = False
    """The frame's bytes are not its plain bytes. If they are compressed, the span is empty."""

    def walk(self) -> Iterator["Span"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass
class Attempt:
    """One try at a frame. The frame's members and the body's are siblings in `spans`."""

    message: Message | None
    """None for a frame whose id is unknown (its body is then one member, `bytes`) or cannot be read."""
    spans: list[Span]
    error: DecodeError | None
    value: Any = None

    def walk(self) -> Iterator[Span]:
        for span in self.spans:
            yield from span.walk()

    def secret_bytes(self, size: int) -> set[int]:
        """The offsets, in a frame of this size, of the bytes that would reveal a secret."""
        spans = list(self.walk())
        secrets = [span for span in spans if span.secret]
        hidden = {at for span in secrets for at in range(span.start, size if span.end is None else span.end)}
        if secrets and any(span.is_coded for span in spans):
            # Compression spreads a secret over all its bytes, and masked bytes beside their plain value give
            # the key away. So only members outside codings are safe.
            plain = (span for span in spans if not (span.is_coded or span.children or span.name == "(coded)"))
            hidden |= set(range(size)) - {at for span in plain for at in range(span.start, span.end or 0)}
        return hidden


class _Recorder:
    def __init__(self, planner: Planner) -> None:
        self._members, self._fields = planner.members, planner.fields
        self.restart()

    def restart(self) -> list[Span]:
        self._open = [Span("", "", 0, None, False)]
        self._codings: list[tuple[int, int, int]] = []
        return self._open[0].children

    def open(self, name: str | int, pos: int, member_number: int | None) -> None:
        holder = self._open[-1]
        member = None if member_number is None else self._members[member_number]
        field = self._fields[member] if member else None
        step = f"[{name}]" if isinstance(name, int) else name
        path = holder.path + ("." if holder.path and isinstance(name, str) else "") + step
        span = Span(step, path, self._in_frame(pos), field, holder.secret or bool(member and member.secret))
        span.is_coded = bool(self._codings)
        holder.children.append(span)
        self._open.append(span)

    def close(self, pos: int, value: object) -> None:
        span = self._open.pop()
        span.end, span.value = self._in_frame(pos), value

    def enter(self, start: int, stop: int, aligned: int) -> None:
        self._codings.append((start, stop, aligned))
        self._open[-1].is_coded = True

    def leave(self) -> None:
        self._codings.pop()

    def _in_frame(self, pos: int) -> int:
        for start, stop, aligned in reversed(self._codings):
            pos = min(start + pos, stop) if aligned else stop
        return pos


class Tracer:
    """For one thread at a time. Its values are of its own `codec`'s classes."""

    @collector_paused()
    def __init__(self, layout: Layout) -> None:
        planner = Planner(layout, traced=True)
        plan = replace(plan_with(planner, postpones=True), transform=None)
        self._recorder = _Recorder(planner)
        module = run_postponing(
            pieces_of(generate(plan)), layout.name, lambda: (planner, plan), _trace=self._recorder
        )
        self.codec: Codec[Any, Any] = module.CODEC
        self._messages = {
            kind.cls: message
            for origin in ORIGINS
            for kind, message in zip(self.codec.side(origin).kinds, layout.sent_by(origin), strict=True)
        }

    def trace(self, origin: Origin, frame: bytes, phase: When = None) -> list[Attempt]:
        """Each candidate in turn. The frame decodes if the last attempt has no error."""
        framing = self.codec.framing(origin, phase)
        header = self._attempt(None, framing.identify, frame)
        if header.error:
            return [header]
        attempts = []
        for kind in framing.candidates(header.value):
            attempts.append(self._attempt(self._messages[kind.cls], kind.read, frame))
            if not attempts[-1].error:
                break
        return attempts or [self._attempt(None, lambda _: framing.unclaimed(header.value, frame), frame)]

    def _attempt(self, message: Message | None, read: Callable[[bytes], Any], frame: bytes) -> Attempt:
        spans = self._recorder.restart()
        try:
            return Attempt(message, spans, None, read(frame))
        except DecodeError as error:
            error.message_name = message.name if message else ""
            return Attempt(message, spans, error)
