"""Compares what only readers see: prose, examples, labels and marks."""

import contextlib
import json
import textwrap
from collections.abc import Hashable, Iterator, Mapping

from wirebook.description.hex.reader import read_frame
from wirebook.description.model import PROSE_TAGS, Description, Node
from wirebook.tools.diff.changes import Passage
from wirebook.tools.diff.pairing import pair_up

_PARTS = ("member", "value", "case", "padding", "body", "pin", "next", "rule", "parameter")


def sections(description: Description) -> dict[Node, Node]:
    """For each heading, and for the root: the prose that stands under it, outside any declaration."""
    found = {description.root: (section := Node("section"))}
    for item in description.root.content:
        if isinstance(item, Node) and item.tag in ("h2", "h3"):
            found[item] = section = Node("section")
        else:
            section.content.append(item if isinstance(item, str) or item.tag in PROSE_TAGS else Node("gap"))
    return found


def compare_front_matter(old: Description, new: Description) -> Iterator[Passage]:
    """The revision is left out: it names the two sides, and is no change between them."""
    titles = [tuple(filter(None, [side.root.attributes.get("title")])) for side in (old, new)]
    if titles[0] != titles[1]:
        yield Passage("title", *titles)
    notices = [tuple(" ".join(text.split()) for text in side.notices) for side in (old, new)]
    if notices[0] != notices[1]:
        yield Passage("notice", *notices)


def compare_prose(old: Node, new: Node, partners: Mapping[Node, Node], about: str = "") -> Iterator[Passage]:
    """Of a declaration and its parts. `partners` finds the parts that were renamed."""
    before, after = _said(old), _said(new)
    if before != after:
        yield Passage(about, before, after)
    elif _markup(old) != _markup(new):
        yield Passage(f"{about} (links or markup)".strip(), before, after)
    parts = pair_up(
        old.children(*_PARTS),
        new.children(*_PARTS),
        lambda node: partners.get(node, node),
        lambda node: (node.tag, node.name),
    )
    for a, b in parts.both:
        yield from compare_prose(a, b, partners, ".".join(filter(None, [about, b.name or b.tag])))
    yield from (Passage(node.name, _said(node), ()) for node in parts.removed if _is_label(node))
    yield from (Passage(node.name, (), _said(node)) for node in parts.added if _is_label(node))
    examples = [tuple(map(_example, side.children("example"))) for side in (old, new)]
    if examples[0] != examples[1]:
        yield Passage("examples", *examples)


def paragraphs(node: Node) -> tuple[str, ...]:
    """Only preformatted ones hold line breaks, and each of those ends in one."""
    blocks = (each for item in node.children(*PROSE_TAGS) for each in (item, *item.descendants()))
    as_written = {" ".join(each.text.split()): each.text for each in blocks if each.tag == "pre"}
    return tuple(
        textwrap.dedent(as_written[text]).strip("\n").rstrip() + "\n" if text in as_written else text
        for text in node.paragraphs
    )


def _is_label(node: Node) -> bool:
    return node.attributes.get("type", "").lower() == "label"


def _said(node: Node) -> tuple[str, ...]:
    marks = ["(a guess)"] * node.is_guess
    marks += [f"(shown as {node.attributes['display']})"] if "display" in node.attributes else []
    marks += [f'"{node.attributes["constant"]}"'] if _is_label(node) and "constant" in node.attributes else []
    return (*marks, *paragraphs(node))


def _markup(node: Node) -> list[Hashable]:
    elements = (inner for item in node.children(*PROSE_TAGS) for inner in (item, *item.descendants()))
    return [(each.tag, frozenset(each.attributes.items())) for each in elements if each.tag != "p"]


def _example(node: Node) -> str:
    data, fields = node.attributes["bytes"], " ".join(node.text.split())
    with contextlib.suppress(ValueError, RecursionError):
        data = read_frame(data).hex(" ")
        fields = json.dumps(json.loads(node.text.strip() or "{}"), ensure_ascii=False, sort_keys=True)
    return " ".join(filter(None, [node.attributes.get("title"), data, fields]))
