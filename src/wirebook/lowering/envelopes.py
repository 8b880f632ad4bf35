"""Envelopes: which stream has which, and what their attributes mean."""

from collections.abc import Sequence

from wirebook.description.model import Node
from wirebook.layout.protocol import Layout
from wirebook.lowering.attributes import bounded
from wirebook.lowering.context import Context, Mistake, listed
from wirebook.lowering.scopes import constant, constants
from wirebook.lowering.types import counting_type
from wirebook.runtime.envelopes import Cobs, Delimited, Envelope, Escaped, Prefixed

_STREAMS = ("tcp", "serial")
_MARKS = ("delimiter", "start", "escape", "escaped", "xor", "codes")

_PRESETS = {
    "slip": {"delimiter": "0xc0", "start": "0xc0", "escape": "0xdb", "codes": "0xdc, 0xdd"},
    "hdlc": {"delimiter": "0x7e", "start": "0x7e", "escape": "0x7d", "xor": "0x20"},
    "cobs": {"delimiter": "0"},
}


def lower_envelopes(context: Context, layout: Layout) -> None:
    streams = [name for name in layout.transports or _STREAMS if name in _STREAMS]
    for node in context.root.children("envelope"):
        # Even a faulty envelope is one, or each message would be blamed for showing no end.
        envelope: Envelope = Prefixed(4)
        with context.recording(node):
            envelope = _envelope(context, node)
        with context.recording(node):
            for name in _transports(node, streams):
                if name in layout.envelopes:
                    raise Mistake(f"{name} has an envelope already", "give each its own transport")
                layout.envelopes[name] = envelope


def _transports(node: Node, streams: Sequence[str]) -> Sequence[str]:
    names = listed(node.attributes.get("transport", "").lower().replace(" ", ",")) or streams or ["udp"]
    for name in names:
        if name == "udp":
            raise Mistake("a datagram needs no envelope", "an envelope is for tcp or serial")
        if name not in streams:
            raise Mistake(f"the protocol has no transport {name!r:.40}", "name it on <protocol> too")
    return names


def _envelope(context: Context, node: Node) -> Envelope:
    if "prefix" in node.attributes:
        _refuse(node, ("stuffing", *_MARKS), "a prefix")
        type = counting_type(context, node, node.attributes["prefix"], node.attributes.get("byte-order"))
        if type.signed or type.packing != "fixed" or type.bits not in (8, 16, 24, 32):
            hint = 'any other length is a member of the <frame>, with size-of="body"'
            raise Mistake("an envelope's prefix must be u8, u16, u24 or u32", hint)
        return Prefixed(type.bits // 8, "little" if type.little else "big")
    _refuse(node, ("byte-order",), "a delimiter")
    given = _PRESETS.get(node.attributes.get("stuffing", ""), {}) | node.attributes
    if "delimiter" not in given:
        raise Mistake("the envelope needs a prefix, a stuffing or a delimiter", 'write stuffing="cobs", say')
    end, start = _byte(context, given, "delimiter"), _byte(context, given, "start")
    assert end is not None
    if given.get("stuffing") == "cobs":
        _refuse(node, ("escape", "escaped", "xor", "codes"), "COBS")
        if end or start:
            raise Mistake("COBS frees only the byte 0", "leave the delimiter out")
        return Delimited(end, start, Cobs())
    if "escape" not in given:
        _refuse(node, ("escaped", "xor", "codes"), "an envelope that has no escape")
        return Delimited(end, start)
    return Delimited(end, start, _escapes(context, given, end, start))


def _escapes(context: Context, given: dict[str, str], end: int, start: int | None) -> Escaped:
    escape, xor = _byte(context, given, "escape"), _byte(context, given, "xor")
    assert escape is not None
    marks = [end] if start in (None, end) else [end, start or 0]
    if escape in marks:
        raise Mistake("the escape is also a delimiter", "give it a byte of its own")
    special = bytes(dict.fromkeys([end, escape, *marks, *_bytes(context, given, "escaped")]))
    if (xor is None) == ("codes" not in given):
        raise Mistake("an escape needs either xor or codes", "they say what follows the escape")
    codes = _bytes(context, given, "codes") if xor is None else bytes(each ^ xor for each in special)
    if len(set(codes)) != len(codes) or len(codes) != len(special):
        hint = f"give a different one for each of these bytes, in order: {special.hex(' ')}"
        raise Mistake("the codes do not match the bytes that are escaped", hint)
    if not set(marks).isdisjoint(codes):
        raise Mistake("a delimiter would follow the escape", "a reader would end the frame there")
    return Escaped(escape, special, codes, xor)


def _byte(context: Context, given: dict[str, str], name: str) -> int | None:
    return bounded(name, constant(context, given[name]), 0, 255) if name in given else None


def _bytes(context: Context, given: dict[str, str], name: str) -> bytes:
    numbers = constants(context, given[name]) if name in given else []
    return bytes(bounded(name, number, 0, 255) for number in numbers)


def _refuse(node: Node, names: Sequence[str], what: str) -> None:
    for name in names:
        if name in node.attributes:
            raise Mistake(f"{name} does not go with {what}", "leave it out")
