"""Writes an imported description in our own language, laid out as a person would."""

import copy
import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from wirebook.compiler.compiled import Compiled
from wirebook.description.model import Node
from wirebook.generate.html.prose import is_inline
from wirebook.layout.protocol import Layout, Message
from wirebook.runtime.errors import WirebookError

WIDTH = 110

_INDENT = "  "
_FIRST_ATTRIBUTES = ("language", "name", "title", "revision", "origin", "id", "type")
_IN_ATTRIBUTES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
# XML's own white space: a no-break space is part of a word. A tag is never cut.
_WORD = re.compile(r"(?:<[^>]*>|[^ \t\r\n<])+")
_CONTROLS = re.compile("[\r\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def convert(compiled: Compiled) -> str:
    layout = compiled.layout
    if not layout.description.imported_from:
        raise WirebookError(f"{layout.description.file} is in Wirebook's language already")
    root, displaced = _without_dead_ends(layout)
    lines = ['<?xml version="1.0" encoding="utf-8"?>']
    lines += [f"<!--{_plain(notice)}-->" for notice in layout.description.notices]
    lines += _start_tag(root, "", ">")
    note = f"Converted from {layout.description.imported_from}."
    if compiled.transform:  # The option's two hyphens cannot stand in a comment.
        note += " A description cannot name the greeting, compression and masking of a connection, so give"
        note += f" the commands the option `transform`: {compiled.transform}"
    lines += _comment(note)
    was_short = False
    for item in _blocks(root):
        block = list(_lines(item, _INDENT))
        if item in displaced:
            reason = f"This message can never be chosen: {displaced[item].key} takes all its frames."
            block = _comment(reason, block)
        is_short = len(block) == 1 and item.tag == "type"
        lines += block if is_short and was_short else ["", *block]
        was_short = is_short
    return "\n".join([*lines, "</protocol>", ""])


def _without_dead_ends(layout: Layout) -> tuple[Node, dict[Node, Message]]:
    """A copy of the model, and the messages in it that can never be chosen, with what displaces each."""
    copies: dict[int, Node] = {}
    root = copy.deepcopy(layout.description.root, copies)
    live = [message for message in layout.messages if not message.displaced_by]
    displaced = {copies[id(m.source)]: m.displaced_by for m in layout.messages if m.displaced_by}
    for message in live:
        if displaced.pop(node := copies[id(message.source)], None):
            node.attributes["origin"] = message.origin
    sent = {(message.key, origin) for message in live for origin in (message.origin, "both")}
    for holder in root.content:
        if not isinstance(holder, Node):
            continue
        answerer = {"client": "server", "server": "client"}.get(holder.attributes.get("origin", ""), "both")
        for ref in (holder, *holder.descendants()):
            if ref.tag == "ref" and "type" not in ref.attributes:
                origin = answerer if "reply" in ref.attributes else ref.attributes.get("origin", "both")
                if (ref.attributes.get("reply") or ref.attributes["message"], origin) not in sent:
                    ref.tag, ref.attributes, ref.content = "code", {}, ref.content or [ref.text]
    return root, displaced


def _blocks(node: Node) -> list[Node]:
    """Its content, with each stretch of loose text as a paragraph. Empty paragraphs are dropped."""
    blocks: list[Node] = []
    for is_loose, items in itertools.groupby(node.content, is_inline):
        if is_loose:
            blocks.append(Node("p", content=list(items)))
            continue
        for item in items:
            assert isinstance(item, Node)
            blocks += _blocks(item) if item.tag == "p" else [item]
    return [block for block in blocks if block.tag != "p" or _words(block.content)]


def _lines(node: Node, indent: str) -> Iterator[str]:
    if node.tag == "pre":
        yield indent + _inline(node)
        return
    blocks = [] if node.tag == "p" else _blocks(node)
    if len(blocks) == 1 and blocks[0].tag == "p" and node.tag not in ("message", "struct"):
        words = _words(blocks[0].content)
    else:
        words = _words(node.content) if node.tag == "p" else []
    if not blocks and not words:
        yield from _start_tag(node, indent, "/>")
        return
    *start, last = _start_tag(node, indent, ">")
    yield from start
    end = f"</{node.tag}>"
    if words and len(line := last + " ".join(words) + end) <= WIDTH:
        yield line
    elif node.tag == "p":
        words[0] = last.strip() + words[0]
        words[-1] += end
        yield from _filled(words, indent, indent + _INDENT)
    else:
        yield last
        if words:
            yield from _filled(words, indent + _INDENT, indent + _INDENT)
        else:
            yield from (line for block in blocks for line in _lines(block, indent + _INDENT))
        yield indent + end


def _start_tag(node: Node, indent: str, close: str) -> list[str]:
    words = [f"<{node.tag}", *_attributes(node)]
    words[-1] += close
    return list(_filled(words, indent, indent + " " * (len(node.tag) + 2)))


def _attributes(node: Node) -> list[str]:
    names = dict.fromkeys([*filter(node.attributes.__contains__, _FIRST_ATTRIBUTES), *node.attributes])
    return [f'{name}="{_escaped(node.attributes[name], _IN_ATTRIBUTES)}"' for name in names]


def _filled(words: Sequence[str], first_indent: str, indent: str) -> Iterator[str]:
    line = first_indent + words[0]
    for word in words[1:]:
        if len(line) + 1 + len(word) > WIDTH:
            yield line
            line = indent + word
        else:
            line += f" {word}"
    yield line


def _words(content: Sequence[Node | str]) -> list[str]:
    return _WORD.findall("".join(map(_inline, content)))


def _inline(item: Node | str) -> str:
    if isinstance(item, str):
        return _escaped(item, {})
    start = " ".join([item.tag, *_attributes(item)])
    return f"<{start}>{''.join(map(_inline, item.content))}</{item.tag}>" if item.content else f"<{start}/>"


def _escaped(text: str, more: dict[str, str]) -> str:
    return _plain(escape(text, more))


def _plain(text: str) -> str:
    """Without characters that could steer the terminal that it is printed on."""
    return _CONTROLS.sub(lambda found: f"&#{ord(found[0])};", text)


def _comment(text: str, xml: Sequence[str] = ()) -> list[str]:
    """A comment cannot hold two hyphens in a row. Written this way, they come back when it is opened."""
    lines = textwrap.wrap(text, WIDTH - 4, initial_indent=" " * 7, subsequent_indent=" " * 7)
    first, *others = [line.replace("--", "-&#45;") for line in (*lines, *xml)]
    lines = [f"{_INDENT}<!-- {first.lstrip()}", *others]
    return [*lines, f"{_INDENT}-->"] if xml else [*lines[:-1], f"{lines[-1]} -->"]
