"""Any description gives a file that loads, with its names and prose as text."""

from xml.sax.saxutils import escape, quoteattr

import pytest

from tests.generate.wireshark.tshark import described, flow
from tests.snippets import members
from tests.support import run
from wirebook.generate.wireshark.filters import _FATAL_NAMES, protocol_name

ONE_BYTE = f'<message name="m" origin="client">{members(n="u8")}</message>'


def test_names_and_prose_stay_text(tshark):
    text = "\"]]'\\ os.exit(3) %s --[["
    name, prose = quoteattr(text), escape(text) + "\n os.exit(4)"
    compiled = described(
        f"""<phase name={name}/>
        <enum name={name} type="u8"><value name={name} is="1"/></enum>
        <message name={name} origin="client"><member name={name} type={name}>{prose}</member>
          <member name="note" type="label" constant={name}/></message>""",
        f'transport="udp" port="9999" title={name}',
    )
    tshark.load(compiled).record([(flow("udp", 9999), "client", b"\1")])
    shown = tshark.run("-Otest")
    for line in (f"{text} (test), {text}", f"[Phase: {text}]", f"{text}: {text} (1)", f"note: {text}"):
        assert f"{line}\n" in shown.replace("\\\\", "\\")


@pytest.mark.parametrize(
    ("name", "filter"), [("My Proto", "my_proto"), ("../x/9p", "x_9p"), ("9p", "p9p"), ("Größe", "grosse")]
)
def test_the_filter_name(name, filter):
    assert protocol_name(name) == filter


def test_the_file_that_build_writes_loads(tshark):
    assert run("wirebook", "build", "cow", "-o", tshark.folder).returncode == 0
    tshark.record([(flow("udp", 3782), "client", bytes(6))])
    assert tshark.info("cow", "-Xlua_script:cow.lua") == ["start"]


def test_names_that_wireshark_uses_or_forbids(tshark):
    names = [
        *sorted(_FATAL_NAMES),
        "tcp",
        "frame",
        "data",
        "ssl",
        "bootp",
        "text",
        "名前",
        "a",
        "twice",
        "twice",
    ]
    for number, name in enumerate(names):
        tshark.load(described(ONE_BYTE), name=name, port=40000 + number)
    tshark.record((flow("udp", 40000 + number), "client", b"\7") for number in range(len(names)))
    assert tshark.column("_ws.col.Info") == ["m n=7"] * len(names)
    assert tshark.column("_ws.col.Protocol")[-2:] == ["TWICE", "TWICE_WB"]


def test_members_share_a_field_only_if_their_types_agree(tshark):
    compiled = described(
        f"""<message name="m" origin="client">{members(same="u8", other="u8", Same="u8")}</message>
        <message name="m" origin="server">{members(same="u8", other="text")}</message>"""
    )
    connection = flow("udp", 9999)
    tshark.load(compiled).record([(connection, "client", b"\1\2\3"), (connection, "server", b"\4x")])
    assert [frame[2:] for frame in tshark.frames(["test"])] == [
        [("m.same", "1"), ("m.other", "2"), ("m.same_2", "3")],
        [("m.same", "4"), ("m.other_2", "x")],
    ]


def test_a_large_description_meets_none_of_luas_limits(tshark):
    frame = '<frame><member name="id" type="u16" selects="message"/><body/></frame>'
    structs = "".join(f'<struct name="s{n}">{members(n="u8")}</struct>' for n in range(1000))
    messages = "".join(
        f'<message name="m{n}" origin="client" id="{n}">{members(s=f"s{n}")}</message>' for n in range(1000)
    )
    wide = members(**{f"n{n}": "u8" for n in range(1999)}, last=f'u8 guard="{"1 + (" * 45}n0{")" * 45}"')
    tshark.load(
        described(
            f'{frame}{structs}{messages}<message name="wide" origin="client" id="1000">{wide}</message>'
        )
    )
    frames = [(999).to_bytes(2) + b"\7", (1000).to_bytes(2) + bytes(1999) + b"\x08"]
    tshark.record((flow("udp", 9999), "client", frame) for frame in frames)
    assert tshark.column("test.message", "-Ytest.s999.n == 7 || test.wide.last == 8") == ["m999", "wide"]
