"""A small protocol with one of everything that the viewer shows, and traffic for it, built by hand."""

import struct

from tests.tools.capture.packets import Tcp, pcap

HOSTILE = "<img src=x onerror=alert(1)>"
PASSWORD = b"hunter2"

DESCRIPTION = """<protocol name="station" title="Weather station" transport="tcp" port="7000">
  <frame>
    <member name="kind" type="u8" selects="message"/>
    <member name="length" type="u8" size-of="body"/>
    <body/>
  </frame>
  <enum name="sky" type="u3">
    <value name="clear" is="0"/>
    <value name="rain" is="5">Take an umbrella.</value>
  </enum>
  <message name="login" origin="client" id="1">
    <member name="user" type="text" prefix="u8"/>
    <member name="password" type="text" prefix="u8" secret="true"/>
  </message>
  <message name="reading" origin="server" id="2">
    <p>Sent once a second.</p>
    <member name="charging" type="u1"/>
    <member name="sky" type="sky"/>
    <member name="battery" type="u4"/>
    <member name="temperature" type="i16" scale="0.1" unit="°C">In the shade.</member>
  </message>
  <message name="note" origin="server" id="3"><member name="text" type="text"/></message>
  <message name="short_alarm" origin="server" id="4">
    <member name="form" type="u8" constant="1"/>
  </message>
  <message name="long_alarm" origin="server" id="4">
    <member name="form" type="u8" constant="2"/>
    <member name="level" type="u8"/>
    <member name="since" type="u32"/>
  </message>
  <!-- more -->
</protocol>
"""
WIND = """<message name="wind" origin="server" id="9">
    <member name="count" type="u8"/><member name="speed" type="f32" unit="m/s"/>
  </message>"""


def frame(kind, body):
    return bytes([kind, len(body)]) + body


def reading(tenths):
    return frame(2, struct.pack(">Bh", 0b0_101_1001, tenths))


def capture(readings=60):
    """Frame 1 logs in. Readings and winds then take turns, from 2 on. Last come a note, an alarm that is cut
    short, and a reading on a second connection."""
    turns = [("client", frame(1, b"\x03ann\x07" + PASSWORD))]
    for index in range(readings):
        wind = frame(9, struct.pack(">Bf", index % 256, 1.5))
        turns += [("server", reading(200 + index)), ("server", wind)]
    turns += [("server", frame(3, HOSTILE.encode())), ("server", frame(4, b"\x02\x07\x00"))]
    return pcap([*Tcp().talk(*turns), *Tcp(ports=(50001, 7000)).talk(("server", reading(-55)))])


SERIAL = """<protocol name="sensor" transport="serial">
  <frame>
    <member name="sync" type="u16" constant="0xaa55"/>
    <member name="kind" type="u8" selects="message"/>
    <member name="length" type="u8" size-of="body"/>
    <body/>
    <member name="sum" type="u8" checksum-of="kind..body" algorithm="sum"/>
  </frame>
  <message name="level" origin="server" id="1"><member name="depth" type="u16" unit="mm"/></message>
</protocol>
"""


def level(depth, sync=b"\xaa\x55"):
    covered = struct.pack(">BBH", 1, 2, depth)
    return sync + covered + bytes([sum(covered) % 256])


NOISY_LOG = b"".join(
    [
        b"boot v1.2\r\n",
        *(level(depth, b"\xaa\x56") for depth in (1, 2, 3)),  # noise, until the description takes this sync
        level(100),
        level(200)[:-1] + b"\x00",
        level(300),
        level(400),
    ]
)
