"""A traced frame as the page's tree: each member with its bits, its value and its prose."""

import os
from collections.abc import Sequence
from typing import Literal

import msgspec

from wirebook.compiler.tracing import Attempt, Span
from wirebook.description.model import Node
from wirebook.display import shown, with_unit
from wirebook.layout.facts import nested_types
from wirebook.layout.protocol import Layout
from wirebook.layout.types import (
    Array,
    Choice,
    Coded,
    Field,
    Float,
    Int,
    Names,
    Nothing,
    Padding,
    String,
    Struct,
    Type,
    unwrapped,
)
from wirebook.runtime.errors import counted
from wirebook.runtime.typed_text import printable
from wirebook.tools.traffic.values import HIDDEN_TEXT, holds
from wirebook.wording import can_id_text, clipped, type_name, type_notes, value_notes

MAX_BRANCHES = 5000
MAX_VALUE = 1000
"""In characters."""

_MAX_LITERAL = 200


class Branch(msgspec.Struct, rename="camel"):
    """A member, an item or a mark. The tree is a list of these, parents first."""

    name: str
    path: str
    depth: int
    start: int
    end: int
    kind: Literal["value", "computed", "unknown", "hidden", "failed"] = "value"
    value: str = ""
    type: str = ""
    masks: list[int] = []
    """Of a bit field: its bits in each of its first bytes."""
    notes: list[str] = []
    about: str = ""
    """The key of its prose."""
    is_coded: bool = False
    is_elsewhere: bool = False
    """A pointer led to it."""
    unit: str | None = None
    """Of a number, which can be plotted; None for all else."""
    literal: str | None = None
    """Its value as a filter takes it."""


class Tree:
    """Of one attempt. `visible` is as `Secrecy` gives it."""

    def __init__(self, layout: Layout, attempt: Attempt, size: int, visible: int | None, hides: bool) -> None:
        self._layout, self._hides = layout, hides
        self._has_can_id = all(frame.has_can_id for frame in layout.frames.values())
        self.branches: list[Branch] = []
        self.prose: dict[str, list[str]] = {}
        self.left_out = 0
        spans = attempt.spans
        if visible is not None:
            spans = [span for span in spans if span.end is not None and span.end <= visible]
        self._failed_at = min(attempt.error.offset, size) if attempt.error else size
        # Cut zeros, as in MAVLink, leave the other bytes as they are.
        self._is_plain = attempt.message is not None and not holds(attempt.message.whole.fields, _is_recoded)
        self._add_all(spans, None, 0, 0, False)
        self.hidden = attempt.secret_bytes(size) if hides else set()
        """The offsets of the bytes that must not be shown."""

    def _add_all(
        self, spans: Sequence[Span], holder: Type | None, depth: int, start: int, elsewhere: bool
    ) -> None:
        """`start` is where the bytes begin that no earlier span has taken."""
        for span in spans:
            type = span.member.type if span.member else None
            if span.name.startswith("[") and isinstance(holder, Array):
                type = holder.item
            if span.member and span.member.role == Padding() and span.start == span.end:
                continue
            if len(self.branches) >= MAX_BRANCHES:
                self.left_out += sum(1 for _ in span.walk())
                continue
            end = max(self._failed_at, span.start) if span.end is None else span.end
            branch = Branch(printable(span.name), span.path, depth, span.start, end)
            branch.is_coded, branch.is_elsewhere = span.is_coded and not self._is_plain, elsewhere
            if span.is_coded and span.start == end:  # compressed, so any of those bytes may hold it
                branch.start = min(start, end)
            else:
                start = span.start if span.name == "(coded)" else max(start, end)
            self.branches.append(branch)
            self._describe(branch, span, type)
            if span.secret and self._hides:
                branch.kind, branch.value = "hidden", HIDDEN_TEXT
                continue
            inner = None if type is None else unwrapped(type)
            if span.end is None:
                branch.kind = "failed"
            else:
                _set_value(branch, span, inner, holder)
                if span.member and span.member.is_id and self._has_can_id:
                    branch.value = can_id_text(span.value)
            self._add_all(span.children, inner, depth + 1, branch.start, elsewhere)
            elsewhere |= span.name == "(pointer)"

    def _describe(self, branch: Branch, span: Span, type: Type | None) -> None:
        branch.type = printable(type_name(type)) if type else ""
        if not (member := span.member):
            return
        source = member.source
        if member.role == Padding():
            branch.name = "padding"
        if member.bits and span.end and span.end > span.start:
            branch.masks = _masks(member.positions)
        declared = self._layout.declarations.get(source.attributes.get("type", ""))
        sources = [source, declared.source] if declared else [source]
        branch.notes = [note for each in sources for note in (*value_notes(each), *type_notes(each))]
        branch.notes += [f"only if {member.guard_text}"] * bool(member.guard_text) + [
            "a guess"
        ] * source.is_guess
        branch.notes += [f"{os.path.basename(source.position.file)}:{source.line}"] * bool(source.line)
        if isinstance(declared, Names) and not (span.secret and self._hides):
            sources += _named_values(declared, span.value)
        branch.about = "-".join(str(id(each)) for each in sources)
        if branch.about not in self.prose:
            self.prose[branch.about] = [
                f"{each.name}: {text}" if each.tag == "value" else text
                for each in sources
                for text in each.paragraphs
            ]


def _masks(positions: list[int]) -> list[int]:
    offsets = range(min(positions) // 8, max(positions) // 8 + 1)
    return [sum(1 << bit % 8 for bit in positions if bit // 8 == offset) for offset in offsets]


def _named_values(names: Names, value: object) -> list[Node]:
    if not isinstance(value, int):
        return []
    held = {name for name, n in names.values.items() if (value & n if names.is_set else value == n)}
    return [node for node in names.source.children("value") if node.name in held]


def _is_recoded(field: Field) -> bool:
    return any(isinstance(type, Coded) and type.coding != "zeros" for type in nested_types(field.type))


def _set_value(branch: Branch, span: Span, type: Type | None, holder: Type | None) -> None:
    value, is_computed = span.value, type is None or bool(span.member and span.member.role)
    if is_computed:
        branch.kind = "computed"
    if value is None:
        branch.value = counted(branch.end - branch.start) if is_computed else "null"
    elif span.name == "(coded)":
        branch.value = str(value)
    elif type is None:
        cases = holder.union.cases if span.name == "(tag)" and isinstance(holder, Choice) else []
        names = [printable(case.struct.name) for case in cases if value in case.tags]
        branch.value = f"to byte {value}" if span.name == "(pointer)" else " ".join([f"{value:d}", *names])
    elif isinstance(type, Int | Float | String | Nothing):
        text = shown(value[: MAX_VALUE + 1] if isinstance(value, str | bytes) else value, type)
        branch.value = printable(clipped(with_unit(text, type), MAX_VALUE))
        if isinstance(type, String) and type.unknown:
            branch.kind = "unknown"
        if isinstance(type, Int | Float):
            branch.unit = type.unit or ""
        if not is_computed:
            branch.literal = _literal(value, text)
    elif isinstance(type, Array):
        branch.value = _listed(value, type, is_secret=any(each.secret for each in span.children))
    elif isinstance(type, Choice):
        branch.value = printable(_case_name(type, span))


def _literal(value: object, text: str) -> str | None:
    if isinstance(value, str | bytes):
        typed = value.hex() if isinstance(value, bytes) else value
        return typed if typed.isprintable() and 0 < len(typed) <= _MAX_LITERAL else None
    return text if text.isidentifier() else str(int(value) if isinstance(value, int) else value)


def _listed(items: Sequence[object], type: Array, is_secret: bool) -> str:
    if is_secret or not isinstance(unwrapped(type.item), Int | Float | String):
        return counted(len(items), "item")
    texts = (shown(item, type.item) for item in items[:MAX_VALUE])
    return printable(clipped(with_unit(f"[{', '.join(texts)}]", type.item), MAX_VALUE))


def _case_name(choice: Choice, span: Span) -> str:
    def is_its(struct: Struct, tags: Sequence[int]) -> bool:
        return any(
            each.value in tags
            if each.name == "(tag)"
            else any(each.member is field for field in struct.fields)
            for each in span.children
        )

    return next((case.struct.name for case in choice.union.cases if is_its(case.struct, case.tags)), "")
