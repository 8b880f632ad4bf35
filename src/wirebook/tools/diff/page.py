"""A report as one HTML page, with OLD beside NEW."""

import difflib
import itertools
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from wirebook.description.model import Node
from wirebook.generate.html.diagrams import Grid, drawn
from wirebook.generate.html.entries import Entries, Entry
from wirebook.generate.html.links import Links, escaped
from wirebook.generate.html.members import Row
from wirebook.generate.html.rendering import render
from wirebook.layout.protocol import Layout
from wirebook.tools.diff.changes import Change, Impact, Passage, Report, Subject
from wirebook.tools.diff.text import (
    HEADINGS,
    MOST_NAMED_MESSAGES,
    has_sides,
    reached,
    side_name,
    verdict,
    with_origins,
)
from wirebook.tools.diff.words import Word, word_changes
from wirebook.wording import type_notes, value_notes

_RED, _GREEN = 5, 1
"""Of the reference's hues."""
_MOST_LINES, _CONTEXT_LINES = 24, 2
"""A card with more lines shows only those near a change."""


@dataclass(frozen=True)
class Line:
    """A member, case or value on one side."""

    node: Node
    place: str
    name: str
    says: str


@dataclass
class Card:
    """A subject with its own changes, and for a message the changed declarations that reach it."""

    subject: Subject
    anchor: str
    impact: Impact = Impact.PROSE
    """The gravest, under which it is filed."""
    changes: list[Change] = field(default_factory=list)
    causes: dict[Subject, Impact] = field(default_factory=dict)
    old: Entry | None = None
    new: Entry | None = None
    lines: list[tuple[Line | None, Line | None, bool]] = field(default_factory=list)
    """Side by side, and whether they differ."""
    diagrams: list[list[list[Row] | Grid]] = field(default_factory=list)

    @property
    def stretches(self) -> Iterator[tuple[bool, list[tuple[Line | None, Line | None, bool]]]]:
        """Its lines, in runs that are shown or only counted."""

        def is_shown(at: int) -> bool:
            near = self.lines[max(0, at - _CONTEXT_LINES) : at + _CONTEXT_LINES + 1]
            return len(self.lines) <= _MOST_LINES or any(differs for *_, differs in near)

        for shown, run in itertools.groupby(range(len(self.lines)), is_shown):
            yield shown, [self.lines[at] for at in run]

    def place(self, report: Report) -> str:
        """Its line, and its file if that is an included one."""
        file, line = self.subject.node.position
        top = (report.new if self.subject.new else report.old).description.file
        name = os.path.basename(file)
        if self.subject.new:
            return f"line {line}" + f" of {name}" * (file != top)
        return f"line {line} of the old {name if file != top else 'file'}"

    @property
    def keywords(self) -> str:
        """What the filter box looks in: the names and ids of both sides."""
        words = [self.subject.title, *(entry.keywords for entry in (self.old, self.new) if entry)]
        return " ".join(
            dict.fromkeys(" ".join([*words, *(each.member for each in self.changes)]).lower().split())
        )

    @property
    def ids(self) -> str:
        return " ".join(dict.fromkeys(entry.ids for entry in (self.old, self.new) if entry and entry.ids))


def as_page(report: Report) -> str:
    old, new = _entries(report.old), _entries(report.new)
    cards = _cards(report)
    for card in cards.values():
        card.old, card.new = old.get(card.subject.old), new.get(card.subject.new)
        if card.changes and card.changes[0].kind != Impact.PROSE:
            card.lines = list(_side_by_side(card, report.partners))
            card.diagrams = [_diagram(card.old, card, _RED), _diagram(card.new, card, _GREEN)]
    groups = {impact: [card for card in cards.values() if card.impact == impact] for impact in Impact}
    return render(
        __package__,
        "diff.html",
        report=report,
        cards=cards,
        groups=[(impact, group) for impact, group in groups.items() if group],
        headings=HEADINGS,
        most_named=MOST_NAMED_MESSAGES,
        names=(side_name(report.old), side_name(report.new)),
        verdict=verdict(report),
        has_sides=has_sides(report),
        reached=lambda card: with_origins(reached(card.subject, card.changes)),
        marked_paragraphs=_marked_paragraphs,
    )


def _cards(report: Report) -> dict[Subject, Card]:
    """A message breaks when its struct does, so it gets a card even if its own text is as it was."""
    cards: dict[Subject, Card] = {}
    taken = Counter[str]()

    def card_of(subject: Subject, impact: Impact) -> Card:
        if subject not in cards:
            taken[anchor := escaped(subject.title.replace(" ", "-"))] += 1
            cards[subject] = Card(subject, anchor + f"~{taken[anchor]}" * (taken[anchor] > 1))
        cards[subject].impact = min(cards[subject].impact, impact, key=list(Impact).index)
        return cards[subject]

    for change in report.changes:
        card_of(change.subject, change.kind).changes.append(change)
    for change in report.changes:
        for message in reached(change.subject, [change]):
            card_of(report.subjects[message], change.kind).causes.setdefault(change.subject, change.kind)
    return cards


def _marked_paragraphs(passage: Passage) -> list[list[tuple[bool, list[tuple[bool, str]]]]]:
    """For each side its paragraphs: whether one is preformatted, and its text in same and changed runs."""
    stretches, sides = word_changes(passage), []
    for side in (0, 1):
        words = [(is_same, word) for is_same, old, new in stretches for word in (old, new)[side]]
        paragraphs = [list(run) for is_text, run in itertools.groupby(words, _is_text) if is_text]
        sides.append([(each[0][1].is_preformatted, _runs(each)) for each in paragraphs])
    return sides


def _is_text(marked: tuple[bool, Word]) -> bool:
    return bool(marked[1].text)


def _runs(words: Sequence[tuple[bool, Word]]) -> list[tuple[bool, str]]:
    """The space before a changed run is no part of the change."""
    runs = []
    for is_same, run in itertools.groupby(words, lambda marked: marked[0]):
        text = "".join(word.space + word.text for _, word in run)
        runs += [(True, text[: len(text) - len(text.lstrip())]), (is_same, text.lstrip())]
    return runs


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
        line.name: line.node
        for line in old
        if line.node.tag in ("value", "pin") or line.node is card.subject.old
    }
    before = [line.node for line in old]
    after = [partners.get(line.node) or by_name.get(line.name, line.node) for line in new]
    for tag, a, b, c, d in difflib.SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        for left, right in itertools.zip_longest(old[a:b], new[c:d]):
            is_same = left and right and tag == "equal" and (left.name, left.says) == (right.name, right.says)
            yield left, right, not is_same or right.node in marked


def _diagram(entry: Entry | None, card: Card, hue: int) -> list[list[Row] | Grid]:
    """Grey but for what differs."""
    differing = {line.node for *sides, differs in card.lines for line in sides if line and differs}
    rows = entry.diagram if entry else []
    if card.old and card.new:  # a frame's member that the message fixes otherwise: its id, or by a pin
        before, after = ({row.name: row.constant for row in each.diagram} for each in (card.old, card.new))
        differing |= {
            row.field.source
            for row in rows
            if before.get(row.name, row.constant) != after.get(row.name, row.constant)
        }
    return drawn(
        [replace(row, anchor="", hue=hue if row.field.source in differing else None) for row in rows]
    )


def _lines(entry: Entry | None, marked: set[Node] | None, partners: Mapping[Node, Node]) -> Iterator[Line]:
    """Of a union, only the cases that hold something marked, unless that is None."""
    if entry is None:
        return
    if "type" in entry.node.attributes:
        yield Line(entry.node, "", entry.name, _says(entry.node))
    for pin in entry.node.children("pin"):
        yield Line(pin, "pin", pin.attributes["member"], f"always {pin.attributes['is']}")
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
