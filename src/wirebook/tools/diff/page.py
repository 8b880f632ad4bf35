"""A report as one HTML page, with OLD beside NEW."""

import difflib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from wirebook.description.model import Node
from wirebook.generate.html.entries import Entries, Entry
from wirebook.generate.html.links import Links, escaped
from wirebook.generate.html.members import Row, drawn
from wirebook.generate.html.rendering import render
from wirebook.layout.protocol import Layout
from wirebook.tools.diff.changes import Change, Impact, Report, Subject
from wirebook.tools.diff.text import HEADINGS, MOST_NAMED_MESSAGES, reached, side_name, verdict, word_changes
from wirebook.wording import type_notes, value_notes

_RED, _GREEN = 5, 1
"""Of the reference's hues."""


@dataclass(frozen=True)
class Line:
    """A member, case or value on one side."""

    node: Node
    place: str
    name: str
    says: str


@dataclass
class Card:
    """A subject with all its changes. It is filed under the gravest."""

    subject: Subject
    anchor: str
    changes: list[Change]
    old: Entry | None = None
    new: Entry | None = None
    lines: list[tuple[Line | None, Line | None, bool]] = field(default_factory=list)
    """Side by side, and whether they differ."""
    diagrams: list[list[list[Row]]] = field(default_factory=list)


def as_page(report: Report) -> str:
    old, new = _entries(report.old), _entries(report.new)
    by_subject: dict[Subject, list[Change]] = {}
    for change in report.changes:
        by_subject.setdefault(change.subject, []).append(change)
    cards, taken = [], dict[str, int]()
    for subject, changes in by_subject.items():
        anchor = escaped(subject.title.replace(" ", "-"))
        taken[anchor] = taken.get(anchor, 0) + 1
        card = Card(subject, anchor + f"~{taken[anchor]}" * (taken[anchor] > 1), changes)
        if changes[0].kind != Impact.PROSE:
            card.old, card.new = old.get(subject.old), new.get(subject.new)
            card.lines = list(_side_by_side(card, report.partners))
            card.diagrams = [_diagram(card.old, card, _RED), _diagram(card.new, card, _GREEN)]
        cards.append(card)
    return render(
        __package__,
        "diff.html",
        report=report,
        groups=[(kind, list(group)) for kind, group in itertools.groupby(cards, lambda c: c.changes[0].kind)],
        headings=HEADINGS,
        most_named=MOST_NAMED_MESSAGES,
        names=(side_name(report.old), side_name(report.new)),
        verdict=verdict(report),
        reached=reached,
        word_changes=word_changes,
    )


def _entries(layout: Layout) -> dict[Node | None, Entry]:
    return {entry.node: entry for entry in Entries(layout, Links(layout), {}).all}


def _side_by_side(
    card: Card, partners: Mapping[Node, Node]
) -> Iterator[tuple[Line | None, Line | None, bool]]:
    marked = {node for change in card.changes for node in (change.old, change.new) if node}
    is_paired = card.old and card.new
    old, new = (
        list(_lines(entry, marked if is_paired else None, partners)) for entry in (card.old, card.new)
    )
    by_name = {
        line.name: line.node for line in old if line.node.tag == "value" or line.node is card.subject.old
    }
    before = [line.node for line in old]
    after = [partners.get(line.node) or by_name.get(line.name, line.node) for line in new]
    for tag, a, b, c, d in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for left, right in itertools.zip_longest(old[a:b], new[c:d]):
            is_same = left and right and tag == "equal" and (left.name, left.says) == (right.name, right.says)
            yield left, right, not is_same or right.node in marked


def _diagram(entry: Entry | None, card: Card, hue: int) -> list[list[Row]]:
    """Grey but for what differs."""
    differing = {line.node for *sides, differs in card.lines for line in sides if line and differs}
    rows = entry.diagram if entry else []
    return drawn(
        [replace(row, anchor="", hue=hue if row.field.source in differing else None) for row in rows]
    )


def _lines(entry: Entry | None, marked: set[Node] | None, partners: Mapping[Node, Node]) -> Iterator[Line]:
    """Of a union, only the cases that hold something marked, unless that is None."""
    if entry is None:
        return
    if "type" in entry.node.attributes:
        yield Line(entry.node, "", entry.name, _says(entry.node))
    rows = [row for row in entry.rows if not row.is_label]
    yield from (Line(row.field.source, row.offset or "·", row.name, _says(row.field.source)) for row in rows)
    for part in entry.parts:
        nodes = [part.node, *part.node.descendants()]
        if part.node.tag == "value" or marked is None or _touches(nodes, marked, partners):
            yield Line(part.node, part.number, part.node.name, "" if part.node.tag == "value" else "case")
            yield from (Line(row.field.source, "", row.name, _says(row.field.source)) for row in part.rows)


def _touches(nodes: Sequence[Node], marked: set[Node], partners: Mapping[Node, Node]) -> bool:
    return any(node in marked or partners.get(node) in marked for node in nodes)


def _says(node: Node) -> str:
    given = node.attributes
    notes = [given.get("type", ""), *type_notes(node), *value_notes(node)]
    notes += [f"size {given['size']}"] if node.tag != "type" and given.get("size", "").isdigit() else []
    words = {"bits": "bits", "constant": "always", "default": "default", "guard": "if"}
    return ", ".join(
        filter(None, [*notes, *(f"{word} {given[name]}" for name, word in words.items() if name in given)])
    )
