"""Random edits to the text of a description."""

import contextlib
import random
from xml.etree import ElementTree

TYPES = [
    "u8",
    "i8",
    "u16",
    "i16",
    "u24",
    "u32",
    "f32",
    "bool",
    "text",
    "bytes",
    "unknown",
    "kind",
    "varint",
    "s0",
]
ATTRIBUTES = {
    "byte-order": ["big", "little"],
    "bit-order": ["high", "low"],
    "encoding": ["ascii", "utf-8", "latin-1", "utf-16le", "varint", "zigzag", "bcd", "cp437"],
    "multiplier": ["1", "100"],
    "scale": ["0.5", "-2"],
    "offset": ["0", "-40"],
    "word-order": ["big", "little"],
    "invalid": ["keep", "refuse"],
    "last": ["item", "index == 1"],
    "min": ["0", "1"],
    "max": ["1", "9", "127"],
    "terminator": ["0", "10"],
    "at-end": ["required", "optional", "omitted"],
    "pad": ["0", "32", "none"],
    "min-size": ["0", "1"],
    "max-size": ["2", "8", "255"],
    "size": ["1", "2", "4"],
    "prefix": ["u8", "i8", "i16", "varint"],
    "null": ["-1", "255"],
    "guard": ["remaining", "remaining > 1", "version", "1"],
    "constant": ["0", "7"],
    "count": ["1", "2"],
    "count-prefix": ["u8", "varint"],
    "repeat": ["rest"],
    "max-count": ["1", "9"],
    "plus": ["0", "1"],
}
ADDED = [
    '<member name="new" type="u8"/>',
    '<member name="new" type="bytes"/>',
    '<member name="new" type="word"/>',
    '<member name="new" type="u16" repeat="rest"/>',
    '<member name="new" type="u8" guard="remaining"/>',
    '<padding size="2"/>',
    '<padding align="2"/>',
]


def mutated(text, seed):
    """It may not be sound."""
    rng, root = random.Random(seed), ElementTree.fromstring(text)
    holders = [node for node in root.iter() if node.tag in ("message", "struct", "case", "frame")]
    for _ in range(rng.choice([1, 1, 2])):
        with contextlib.suppress(IndexError):  # It has nothing for this edit to choose from.
            rng.choice(EDITS)(rng, root, rng.choice(holders))
    return ElementTree.tostring(root, encoding="unicode")


def retype(rng, root, holder):
    rng.choice(holder.findall("member")).set("type", rng.choice(TYPES))


def set_attribute(rng, root, holder):
    member = rng.choice(holder.findall("member") + root.findall("type"))
    known = [name for name in member.attrib if name in ATTRIBUTES]
    name = rng.choice(known if known and rng.random() < 0.5 else list(ATTRIBUTES))
    member.set(name, rng.choice(ATTRIBUTES[name]))


def drop_attribute(rng, root, holder):
    node = rng.choice([holder, *holder.findall("member")])
    node.attrib.pop(rng.choice([name for name in node.attrib if name not in ("name", "type")] or [""]), None)


def insert(rng, root, holder):
    holder.insert(
        rng.choice([len(holder), rng.randint(0, len(holder))]), ElementTree.fromstring(rng.choice(ADDED))
    )


def remove(rng, root, holder):
    holder = rng.choice([holder, holder, root, *root.findall("union")])
    if len(holder):
        del holder[rng.randrange(len(holder))]


def swap(rng, root, holder):
    holder = rng.choice([holder, root])
    if len(holder) > 1:
        at = rng.randrange(len(holder) - 1) if holder is not root else len(holder) - 2
        holder[at], holder[at + 1] = holder[at + 1], holder[at]


def rename(rng, root, holder):
    member = rng.choice(holder.findall("member"))
    old = member.get("name")
    member.set("name", "renamed")
    for node in holder:
        for name in ("guard", "size", "count", "switch"):
            if name in node.attrib:
                node.set(name, node.get(name).replace(f"`{old}`", "renamed"))


def extract(rng, root, holder):
    start = rng.randrange(len(holder) or 1)
    stop = rng.randint(start, len(holder))
    ElementTree.SubElement(root, "struct", name="part").extend(holder[start:stop])
    holder[start:stop] = [
        ElementTree.Element("member", name="part", type="part", **rng.choice([{}, {}, {"repeat": "rest"}]))
    ]


def renumber(rng, root, holder):
    node = rng.choice([node for node in root.iter() if node.tag in ("message", "case", "value", "pin")])
    name = {"message": rng.choice(["id", "mask"]), "case": "tag"}.get(node.tag, "is")
    node.set(name, rng.choice(["0", "1", "2", "8", "1, 4", "4, 1"]))


def add_rival(rng, root, holder):
    model = rng.choice(root.findall("message"))
    rival = ElementTree.Element("message", model.attrib | {"name": "rival"})
    rival.append(ElementTree.fromstring(rng.choice(ADDED)))
    root.insert(rng.choice([0, len(root)]), rival)


def reorder_bytes(rng, root, holder):
    root.set(*rng.choice([("byte-order", "big"), ("byte-order", "little"), ("bit-order", "low")]))


EDITS = [
    retype,
    *[set_attribute] * 4,
    drop_attribute,
    insert,
    insert,
    remove,
    swap,
    rename,
    extract,
    renumber,
]
EDITS += [add_rival, reorder_bytes]
