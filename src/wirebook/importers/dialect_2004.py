"""Translates the KGS protocol document of 2003-2004, in any revision, into our own language."""

import functools
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from wirebook.description.faults import Faults
from wirebook.description.model import PROSE_TAGS, Description, Node
from wirebook.importers.supplied import supplied
from wirebook.protocols import TRANSFORMS
from wirebook.runtime.typed_text import did_you_mean

_DECLARATIONS = ("type", "enum", "set", "struct", "message")
_HEADINGS = {"h1": "h2", "h2": "h2", "h3": "h3", "h4": "h3", "h5": "h3", "h6": "h3"}
_REVISION = re.compile(r"\$Revision:\s*(\S+)\s*\$")
_INTEGER_TYPE = re.compile(r"[UI]\d+")
_NUMBER = re.compile(r"-?(\d+(\.\d+)?|0x[\da-fA-F]+)")
_UNDERSTOOD = {
    "name",
    "type",
    "length",
    "multiplier",
    "array",
    "value",
    "default",
    "guard-member",
    "guard-cond",
}
_INTEGER = re.compile(r"-?([1-9][0-9]{0,30}|0|0x[0-9a-fA-F]+)")
_MOST_REPLIES = 50
_FIXED_TEXT = {"A": ("ascii", 1), "S": ("utf-16le", 2)}


def translate(html: Node, notices: list[str], faults: Faults) -> Description:
    root = supplied(Path(__file__).with_suffix(".xml"), html.position.file)
    frame, supplies = root.children("frame"), root.children("type", "struct", "union")
    root.position, root.content = html.position, []
    titles = [node for node in html.descendants() if node.tag == "title"]
    if titles:
        root.attributes["title"] = " ".join(titles[0].text.split())
    owner = root
    for item in _flatten(html, _DECLARATIONS):
        if isinstance(item, Node) and item.tag in _DECLARATIONS:
            root.content.append(declared := _declaration(item, faults))
            # A type is an empty element, and its prose follows it.
            owner = declared if item.tag == "type" else root
        elif isinstance(item, Node) and item.tag in _HEADINGS:
            owner = root
            if revision := _REVISION.search(item.text):
                root.attributes["revision"] = revision[1]
            elif " ".join(item.text.split()) != root.attributes.get("title"):
                root.content += _prose(item)
        else:
            owner.content += _prose(item)
    if not root.children("message"):
        raise faults.fatal(html, "this HTML page holds no <message>", "a description starts with <protocol>")
    root.content += [Node("h2", content=["Built into the dialect"]), *frame, *_used(supplies, root)]
    _name_apart(root)
    _resolve_links(root, faults)
    from xml.sax.saxutils import unescape  # Only here, since it brings urllib and ssl with it.

    # Its author escaped < and > in comments too, where XML does not undo that.
    notices = [unescape(textwrap.dedent(notice)) for notice in notices]
    return Description(root, notices, "the 2004 dialect", lenient=True, transform=TRANSFORMS["kgs"])


def _flatten(node: Node, tags: tuple[str, ...]) -> Iterator[Node | str]:
    """The content, with these elements lifted out of whatever markup surrounds them."""
    for item in node.content:
        if isinstance(item, str) or item.tag in tags:
            yield item
        elif item.tag == "body" or any(inner.tag in tags for inner in item.descendants()):
            yield from _flatten(item, tags)
        elif item.tag != "head":
            yield item


def _prose(item: Node | str) -> list[Node | str]:
    """Markup that we lack gives way to its content."""
    if isinstance(item, str):
        return [item]
    tag = _HEADINGS.get(item.tag, item.tag)
    content = [part for inner in item.content for part in _prose(inner)]
    if tag not in PROSE_TAGS or (tag == "a" and "href" not in item.attributes):
        return content
    kept = {"a": ("href",), "ref": ("ref", "reply")}.get(tag, ())
    attributes = {key: item.attributes[key].strip() for key in kept if key in item.attributes}
    node = Node(tag, attributes, content, item.position)
    if tag == "pre":
        _dedent(node)
    return [node]


def _dedent(pre: Node) -> None:
    """The document indents preformatted text with the markup around it."""
    margin = min(map(len, re.findall(r"\n([ \t]*)\S", pre.text)), default=0)
    for node in (pre, *pre.descendants()):
        node.content = [
            re.sub(rf"\n[ \t]{{0,{margin}}}", "\n", item) if isinstance(item, str) else item
            for item in node.content
        ]


def _declaration(old: Node, faults: Faults) -> Node:
    given = _stripped(old)
    new = Node(old.tag, {key: given[key] for key in ("name",) if key in given}, position=old.position)
    if old.tag == "type":
        new.attributes |= _type_attributes(given)
        if new.name == "password":
            new.attributes["secret"] = "true"
    elif old.tag == "message":
        new.attributes |= _message_attributes(old, given, faults)
    owner, names, latest = new, dict[str, int](), dict[str, str]()
    for item in _flatten(old, ("member",)):
        if isinstance(item, Node) and item.tag == "member":
            owner = _value(item) if old.tag in ("enum", "set") else _member(item, latest, faults)
            if name := owner.name:
                owner.attributes["name"] = latest[name] = _unused(name, names)
            new.content.append(owner)
            owner.content += [part for inner in item.content for part in _prose(inner)]
            # A member whose tag was left open holds those after it.
            for inner in (node for node in item.descendants() if node.tag == "member"):
                faults.error(inner, "<member> cannot stand in <member>", "an empty element ends in />")
        else:
            owner.content += _prose(item)
    if old.tag in ("enum", "set"):
        new.tag = "set" if old.tag == "set" and _are_single_bits(new) else "enum"
        new.attributes |= _type_attributes(given)
    return new


def _are_single_bits(names: Node) -> bool:
    texts = [value.attributes.get("is", "") for value in names.children("value")]
    numbers = [int(text, 0) for text in texts if _INTEGER.fullmatch(text)]
    return all(number > 0 and number.bit_count() == 1 for number in numbers)


def _stripped(node: Node) -> dict[str, str]:
    return {name: value.strip() for name, value in node.attributes.items()}


def _unused(name: str, taken: dict[str, int]) -> str:
    """`taken` has the last number given to each name."""
    unused = name
    while unused in taken:
        taken[name] += 1
        unused = f"{name}_{taken[name]}"
    taken[unused] = 1
    return unused


def _message_attributes(old: Node, given: dict[str, str], faults: Faults) -> dict[str, str]:
    attributes = {"id": "0x" + given["type"].lower().removeprefix("0x")} if "type" in given else {}
    if not attributes:
        faults.error(old, "<message> needs the attribute 'type'", "it is the id, in hex")
    # Early revisions speak from the client's side: send="yes", recv="yes".
    sides = [side for side, verb in (("client", "send"), ("server", "recv")) if given.get(verb) == "yes"]
    if origin := given.get("src") or ("both" if len(sides) == 2 else "".join(sides)):
        attributes["origin"] = origin.lower()
    return attributes


def _type_attributes(given: dict[str, str]) -> dict[str, str]:
    match given.get("type"):
        case None:
            return {}
        case "A" | "S" as kind:
            encoding, width = _FIXED_TEXT[kind]
            length = given.get("length", "")
            size = str(int(length) * width) if re.fullmatch(r"[0-9]{1,9}", length) else length
            return {"type": "text", "encoding": encoding, "size": size}
        case "TREE":
            return {"type": "tree_record", "repeat": "rest"}
        case "CONSTANT":
            return {"type": "label", "constant": given.get("value", "")}
        case name:
            attributes = {"type": name.lower() if _INTEGER_TYPE.fullmatch(name) else name}
            if given.get("multiplier", "1") != "1":
                attributes["multiplier"] = given["multiplier"]
            return attributes


def _member(old: Node, latest: dict[str, str], faults: Faults) -> Node:
    """`latest` has, for each name so far, what its last bearer is now called."""
    given = _stripped(old)
    for name in sorted(given.keys() - _UNDERSTOOD):
        faults.warning(old, f"the attribute {name!r:.40} is ignored", did_you_mean(name, sorted(_UNDERSTOOD)))
    if "guard-cond" in given and "guard-member" not in given:
        faults.error(old, "guard-cond needs a guard-member", "name the member that it tests")
    attributes = {key: given[key] for key in ("name",) if key in given} | _type_attributes(given)
    if given.get("type") == "U64" and given.get("name", "").startswith("_unused"):
        attributes["secret"] = "true"  # a password's slot: kgsd sends its resume token in one
    if given.get("array") == "yes":
        attributes["repeat"] = "rest"
    if "guard-member" in given:
        name = latest.get(given["guard-member"], given["guard-member"])
        attributes["guard"] = f"{name if name.isidentifier() else f'`{name}`'} {given.get('guard-cond', '')}"
    elif not attributes.keys() & {"constant", "repeat"}:
        # Defaults were Perl expressions. Literals carry over.
        default = given.get("value", given.get("default", ""))
        if text := re.fullmatch(r'"([^"]*)"', default):
            attributes["default"] = text[1].encode().hex() if given.get("type") == "DATA" else text[1]
        elif _NUMBER.fullmatch(default) and given.get("type") != "DATA":
            attributes["default"] = default
    return Node("member", attributes, position=old.position)


def _value(old: Node) -> Node:
    given = _stripped(old)
    new = Node("value", {key: given[key] for key in ("name",) if key in given}, position=old.position)
    if "value" in given:
        # Some revisions give a score after scaling, as a fraction. The wire holds its numerator.
        number, _, divisor = given["value"].partition("/")
        new.attributes["is"] = number.strip()
        if divisor:
            new.content.append(f"Stands for {number.strip()} / {divisor.strip()}. ")
    return new


def _used(supplies: list[Node], root: Node) -> list[Node]:
    declared = {node.name for node in root.children("type", "enum", "set", "struct")}
    unused = {node.name: node for node in supplies if node.name not in declared}
    waiting, used = [root], []
    while waiting:
        for node in waiting.pop().descendants():
            if supply := unused.pop(node.attributes.get("type", ""), None):
                used.append(supply)
                waiting.append(supply)
    return [node for node in supplies if node in used]


def _name_apart(root: Node) -> None:
    types = dict.fromkeys((node.name for node in root.children("type", "struct")), 1)
    for names in root.children("enum", "set"):
        if names.name:
            names.attributes["name"] = _unused(names.name, types)
    taken: dict[str, dict[str, int]] = {"client": {}, "server": {}}
    for message in filter(lambda node: node.name, root.children("message")):
        sides = [keys for side, keys in taken.items() if message.attributes.get("origin") in (side, "both")]
        if any(message.name in keys for keys in sides):
            message.shared_name = message.name
            message.attributes["name"] += "_" + message.attributes.get("id", "")[2:]
        for keys in sides:
            message.attributes["name"] = _unused(message.name, keys)


def _resolve_links(root: Node, faults: Faults) -> None:
    bearers: dict[str, list[Node]] = {}
    for message in root.children("message"):
        bearers.setdefault(message.shared_name or message.name, []).append(message)
    types = {node.name for node in root.children("type", "enum", "set", "struct")}
    listed: set[tuple[Node, str]] = set()

    @functools.cache
    def others_named(name: str, origin: str | None) -> list[Node]:
        return [each for each in bearers.get(name, []) if each.attributes.get("origin", "") != origin]

    def resolved(link: Node, holder: Node, words_before: str) -> list[Node | str]:
        name, origin = (
            link.attributes.get("reply") or link.attributes.get("ref", ""),
            holder.attributes.get("origin"),
        )
        others = others_named(name, origin)
        if "reply" in link.attributes and origin and others and _is_answer(origin, words_before):
            link.attributes = {"reply": others[0].name}
            # A name may stand for several answers, as `login` does. Its first link in a message lists them.
            more = [] if (holder, name) in listed else others[1:_MOST_REPLIES]
            listed.add((holder, name))
            links = [Node("ref", {"reply": other.name}, position=link.position) for other in more]
            return [link, *(part for each in links for part in (", ", each))]
        if name in bearers:
            sender = others[0].attributes.get("origin") if origin and others else None
            link.attributes = {"message": name} | ({"origin": sender} if sender else {})
        elif name in types:
            link.attributes = {"type": name}
        else:
            faults.warning(link, f"the link to {name!r} leads nowhere", "it is shown as plain text")
            link.tag, link.attributes, link.content = "code", {}, [name]
        return [link]

    def resolve_in(node: Node, holder: Node) -> None:
        content: list[Node | str] = []
        for item in node.content:
            if isinstance(item, Node):
                resolve_in(item, item if item.tag == "message" else holder)
            before = content[-1] if content and isinstance(content[-1], str) else ""
            content += (
                resolved(item, holder, before) if isinstance(item, Node) and item.tag == "ref" else [item]
            )
        node.content = content

    resolve_in(root, root)


def _is_answer(origin: str, words_before: str) -> bool:
    """The document writes `reply=` for any message of the other side, so the words before it must tell.

    What a client's message names answers it, unless it is "sent in response to" that. What a server's names
    answers it only after such words as "reply with".
    """
    last_words = " ".join(words_before.lower().split()[-3:])
    if origin == "server":
        return bool(re.search(r"(repl|answer|respond)\w* (with|by)\b", last_words))
    return not re.search(r"(response|reply|answer) to\b", last_words)
