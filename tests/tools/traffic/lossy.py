"""Seeded conversations, cut into segments, of which a capture then misses some.

Frames are packed here by their specifications. Payloads are what makes finding frames hard: zeros, small
numbers, floats, text and random bytes.
"""

import itertools
import json
import struct
from collections import Counter
from random import Random

from tests.support import protocol
from tests.tools.capture.packets import PORT, Tcp, opened, pcap
from wirebook.runtime.message import Message, Unknown
from wirebook.tools.traffic.source import Source

WORDS = "id", "Alice", "paid", "shipped", "C", "Zed", "2024-05-17", "42", "3.14", "AND", "world", "t", ""
PHASED = protocol(
    """<phase name="login"/><phase name="idle"/><phase name="play"/>
    <frame><member name="magic" type="u16" constant="0xcafe"/><member name="size" type="u8" size-of="body"/>
      <member name="id" type="u8" selects="message"/><body/></frame>
    <message name="hello" origin="client" phase="login" id="1"><next phase="idle"/></message>
    <message name="join" origin="client" phase="idle" id="2"><next phase="play"/></message>
    <message name="ping" origin="both" id="3"/>
    <message name="rooms" origin="server" phase="idle" id="4"><member name="n" type="u8"/></message>
    <message name="score" origin="server" phase="play" id="4"><member name="n" type="u8"/></message>
    <message name="move" origin="both" phase="play" id="5"/>""",
    f'transport="tcp" port="{PORT}"',
)
"""Id 4 is another message in each of two phases."""


def modbus_turns(random):
    for number in itertools.count(random.randrange(2) * random.randrange(60_000)):
        count, address = random.choice([1, 2, 10, 60, 120]), random.randrange(100)
        most = random.choice([1, 100, 1000, 65536])
        values = struct.pack(f">B{count}H", 2 * count, *(random.randrange(most) for _ in range(count)))
        span = struct.pack(">HH", address, count)
        function, *bodies = random.choice([(3, span, values), (16, span + values, span), (6, span, span)])
        for origin, body in zip(("client", "server"), bodies, strict=True):
            yield origin, [struct.pack(">3H2B", number % 65536, 0, len(body) + 2, 1, function) + body]


def _mqtt(first, body):
    size = bytes([len(body) % 128 | 128, len(body) // 128]) if len(body) > 127 else bytes([len(body)])
    return bytes([first]) + size + body


def _mqtt_payload(random):
    size = random.choice([1, 4, 20, 100, 500])
    return random.choice(
        [
            lambda: json.dumps({"t": [random.randrange(300) for _ in range(size // 4)]}).encode(),
            lambda: struct.pack(f">{size}f", *(random.uniform(-4, 4) for _ in range(size))),
            lambda: struct.pack(f"<{size}H", *(random.randrange(256) for _ in range(size))),
            lambda: random.randbytes(4 * size),
        ]
    )()


def mqtt_turns(random, version=4):
    def properties(*choices):
        return random.choice(choices) if version == 5 else b""

    yield "client", [_mqtt(0x10, b"\0\4MQTT%c\2\0\x3c%b\0\2me" % (version, properties(b"\0")))]
    yield "server", [_mqtt(0x20, b"\0\0" + properties(b"\0"))]
    numbers = itertools.count(1)
    while True:
        sender, receiver = random.sample(["client", "server"], 2)
        topic = random.choice([b"a/b", b"home/hall/lamp", b"plant/7/line/3/temperature"])
        ids = [
            struct.pack(">H", next(numbers)) * random.randrange(2) for _ in range(random.choice([1, 1, 8]))
        ]
        head = struct.pack(">H", len(topic)) + topic
        extra = properties(b"\0", b"\0", b"\5\2\0\0\0\x3c", b"\x0d\3\0\x0atext/plain")
        yield sender, [_mqtt(0x30 + len(id), head + id + extra + _mqtt_payload(random)) for id in ids]
        yield receiver, [_mqtt(0x40, id) for id in ids if id]
        if random.random() < 0.1:
            yield from [("client", [b"\xc0\0"]), ("server", [b"\xd0\0"])]


def mqtt_trial(compiled, version, cut, seed):
    """A payload that is read in the wrong version counts as false too."""

    def is_right(observed):
        return observed.frame[0] >> 4 != 3 or observed.state["version"] == version

    return trial(compiled, lambda random: mqtt_turns(random, version), cut, seed, is_right=is_right)


def _typed(kind, body):
    return kind + struct.pack(">I", 4 + len(body)) + body


def postgresql_turns(random):
    start = struct.pack(">I", 3 << 16) + b"user\0ann\0\0"
    yield "client", [struct.pack(">I", 4 + len(start)) + start]
    yield "server", [_typed(b"R", b"\0\0\0\3")]
    yield "client", [_typed(b"p", b"open sesame\0")]
    yield "server", [_typed(b"R", bytes(4)), _typed(b"S", b"TimeZone\0UTC\0"), _typed(b"Z", b"I")]
    for number in itertools.count():
        yield "client", [_typed(b"Q", f"SELECT * FROM orders WHERE day = {number};\0".encode())]
        width, height = random.randint(1, 6), random.choice([0, 1, 1, 5, 60])
        column = b"c\0" + struct.pack(">IhIhih", 16455, 1, 25, -1, -1, 0)
        frames = [_typed(b"T", struct.pack(">H", width) + column * width)]
        for _ in range(height):
            cells = [random.choice(WORDS).encode() for _ in range(width)]
            row = b"".join(struct.pack(">I", len(cell)) + cell for cell in cells)
            frames.append(_typed(b"D", struct.pack(">H", width) + row))
        yield "server", [*frames, _typed(b"C", f"SELECT {height}\0".encode()), _typed(b"Z", b"I")]


def phased_turns(random):
    """Of PHASED."""
    for switch, ids in (None, [3]), (1, [3, 4]), (2, [3, 4, 5]):
        yield "client", [bytes([0xCA, 0xFE, 0, switch or 3])]
        for id in random.choices(ids, k=19):
            body = random.randbytes(id == 4)
            yield (
                random.choice(["server", "server" if id == 4 else "client"]),
                [bytes([0xCA, 0xFE, len(body), id]) + body],
            )


CUTS = {
    "as written": lambda random: 1460,
    "anywhere": lambda random: random.randint(1, 200),
}
"""The size of the next segment. A turn always ends its last one."""


def trial(compiled, turns, cut, seed, loss=0.05, is_right=lambda observed: True):
    """One capture, which may start anywhere. Counts its frames as `whole`, `found` of those, and `false`."""
    random, tcp = Random(seed), Tcp(ports=(40000, compiled.codec.port))
    packets, first = tcp.handshake() * (seed % 4 == 0), 0 if seed % 4 == 0 else random.randrange(20)
    whole, index, captured = Counter(), 0, 0
    for origin, frames in itertools.islice(turns(random), 60):
        data, carriers = b"".join(frames), []
        while len(carriers) < len(data):
            part = data[len(carriers) : len(carriers) + cut(random)]
            packet, index = tcp.send(origin, part), index + 1
            is_kept = index > first and random.random() >= loss
            packets += [packet] * is_kept
            captured += len(part) * is_kept
            carriers += [len(packets) * is_kept] * len(part)
        ends = list(itertools.accumulate(map(len, frames)))
        for frame, end in zip(frames, ends, strict=True):
            whole[origin, frame, carriers[end - 1]] += all(carriers[end - len(frame) : end])
    source = list(Source(compiled, opened(pcap(packets + tcp.close()))))
    told = sum(len(each.frame) + getattr(each.message, "skipped", 0) for each in source)
    assert 0 <= captured - told <= 2, (
        "a captured byte is in a frame or a fault, but for each side's keep-alive"
    )
    frames = [each for each in source if each.is_frame]
    out = Counter((each.origin, each.frame, each.packet) for each in frames)
    decoded = Counter((each.origin, each.frame, each.packet) for each in frames if is_message(each))
    false = (out - whole).total() + sum(not is_right(each) for each in frames)
    return Counter(whole=whole.total(), found=(whole & decoded).total(), false=false)


def is_message(observed):
    return isinstance(observed.message, Message) and not isinstance(observed.message, Unknown)
