"""Prose as HTML. Its text is escaped, and its markup cannot close the page's own elements."""

import itertools
import re
from collections.abc import Iterable

from markupsafe import Markup, escape

from wirebook.description.model import BLOCK_TAGS, PROSE_TAGS, Node
from wirebook.generate.html.links import Links

_SAFE_LINK = re.compile(r"(https?://|mailto:|#)", re.IGNORECASE)
# What is a link without being marked as one: an address, and a name such as MAV_CMD, which is no plain word.
_MENTION = re.compile(r"""(\bhttps?://[^\s<>"()]*[\w/]|\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b)""")
_RENAMED = {"tt": "code", "h2": "h4", "h3": "h4"}
_HOMES = {"tr": ("table",), "td": ("tr",), "th": ("tr",), "li": ("ul", "ol"), "dt": ("dl",), "dd": ("dl",)}
_WRAPPED = {"table": Markup("<tr><td>{}</td></tr>"), "tr": Markup("<td>{}</td>")}


class Prose:
    """Of one declaration, which decides what its links mean."""

    def __init__(self, links: Links, holder: Node) -> None:
        self._links, self._holder = links, holder
        self._open_links = 0

    def of(self, node: Node) -> Markup:
        return self.blocks(node.content)

    def blocks(self, content: Iterable[Node | str]) -> Markup:
        """Loose text becomes paragraphs, which end at a block or a declaration."""
        found = []
        for is_loose, items in itertools.groupby(content, is_inline):
            html = self._join(items, "div")
            if html.strip():
                found.append(Markup("<p>{}</p>").format(html.strip()) if is_loose else html)
        return Markup("").join(found)

    def inline(self, node: Node) -> Markup:
        return self._join(node.content, node.tag)

    def _join(self, content: Iterable[Node | str], parent: str) -> Markup:
        parts = []
        for item in content:
            if isinstance(item, str) or item.tag in PROSE_TAGS:
                html = self._text(item) if isinstance(item, str) else self._element(item, parent)
                is_at_home = isinstance(item, Node) and parent in _HOMES.get(item.tag, ())
                if parent in _WRAPPED and not is_at_home and html.strip():
                    html = _WRAPPED[parent].format(html)
                parts.append(html)
        return Markup("").join(parts)

    def _text(self, text: str) -> Markup:
        if self._open_links:
            return escape(text)
        parts = _MENTION.split(text)
        return Markup("").join(self._mention(part) if at % 2 else part for at, part in enumerate(parts))

    def _mention(self, text: str) -> Markup:
        if text.startswith("http"):
            return Markup('<a href="{0}" rel="noreferrer">{0}</a>').format(text)
        anchor = text != self._holder.name and self._links.of_name(text)
        return Markup('<a href="#{}">{}</a>').format(anchor, text) if anchor else escape(text)

    def _element(self, node: Node, parent: str) -> Markup:
        tag = _RENAMED.get(node.tag, node.tag)
        if parent not in _HOMES.get(tag, (parent,)):
            tag = "div"
        self._open_links += (is_link := tag in ("a", "ref"))
        inner = self._join(node.content, tag)
        self._open_links -= is_link
        match tag:
            case "br":
                return Markup("<br>") + inner
            case "a" if _SAFE_LINK.match(href := node.attributes["href"]):
                return Markup('<a href="{}" rel="noreferrer">{}</a>').format(href, inner or href)
            case "a":
                return inner
            case "ref":
                inner = inner or Markup("<code>{}</code>").format(node.text)
                target = self._links.target(node, self._holder)
                link = target and Markup('<a href="#{}">{}</a>').format(self._links.to(target).anchor, inner)
                return link or inner
            case "p" if not all(map(is_inline, node.content)):
                return self.blocks(node.content)
            case "table":
                return Markup('<div class="scrolls"><table>{}</table></div>').format(inner)
        return Markup("<{0}>{1}</{0}>").format(tag, inner)


def breakable(name: str) -> Markup:
    """A name that may go on in the next line between its words: after `_`, or before a capital."""
    return Markup("<wbr>").join(re.split(r"(?<=_)|(?<=[a-z])(?=[A-Z])", name))


def is_inline(item: Node | str) -> bool:
    return isinstance(item, str) or (
        item.tag in PROSE_TAGS - BLOCK_TAGS - _HOMES.keys() and all(map(is_inline, item.content))
    )
