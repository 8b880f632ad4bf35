from tests.support import protocol, run
from tests.tools.capture.packets import Tcp, pcap

DECLARATIONS = """
<frame><member name="size" type="u8" size-of="id..body"/>
  <member name="id" type="u8" selects="message"/><body/></frame>
<message name="plain" origin="client" id="1"><member name="n" type="u8" max="9"/></message>
<message name="padded" origin="client" id="2"><padding size="1"/></message>
<message name="partial" origin="client" id="3"><member name="n" type="u8"/>
  <member name="rest" type="unknown"/></message>
<message name="silent" origin="both" id="4"/>
"""


def check(tmp_path, frames):
    (tmp_path / "spec.xml").write_text(protocol(DECLARATIONS, 'transport="tcp"'))
    (tmp_path / "capture").write_bytes(pcap(Tcp().talk(("client", bytes.fromhex(frames)))))
    result = run("wirebook", "check", "spec.xml", "--against", "capture", cwd=tmp_path)
    return result.returncode, [" ".join(line.split()) for line in result.stdout.splitlines()[1:] if line]


def test_every_shortfall_is_counted(tmp_path):
    frames = "020105 0108 0109 0109 040105aabb 02010a 0202ff 050301aabbcc 0501"
    assert check(tmp_path, frames) == (
        1,
        [
            "frames explained: 3 of the 8 that could be read",
            "bytes explained: 9 of the 26 that could be read",
            "Not read, and so not counted above",
            "packet 4, connection 1, client: the stream ends inside a frame (at byte 26 of the stream)",
            "Unknown ids",
            "client 0x09 ×2 4 bytes first in frame 3",
            "client 0x08 ×1 2 bytes first in frame 2",
            "Bytes left over",
            "client plain ×1 2 bytes first in frame 5",
            "Frames that do not fit",
            "client plain.n ×1 3 bytes first in frame 6: its value is 10; the most is 9",
            "Members of type unknown",
            "client partial.rest ×1 3 bytes first in frame 8",
            "Frames that do not encode back the same",
            "client padded ×1 first in frame 7: differs from byte 2",
            "Never seen",
            "client: silent",
            "server: silent",
        ],
    )


def test_nearly_all_is_not_all(tmp_path):
    status, lines = check(tmp_path, "0104" * 9999 + "0109")
    assert (status, lines[0]) == (1, "frames explained: 9999 of 10000 (99.9%)")
