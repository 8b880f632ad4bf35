"""Reassembly, direction, phase and what a person sees, in real tshark."""

import random
import subprocess

import pytest

import wirebook
from tests.generate.wireshark.tshark import Oracle, described, flow, mutated, samples
from tests.random_descriptions import sound_description
from tests.runtime.net.test_noise import damaged, device
from tests.snippets import members, struct
from tests.support import DATA, program, run
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_spec
from wirebook.protocols import kgs

MINECRAFT = DATA / "descriptions" / "minecraft.xml"
PASSES = pytest.mark.parametrize("passes", [(), ("-2",)], ids=["one pass", "two passes"])
TCP = 'transport="tcp" port="9999"'
BY_LENGTH = f"""<frame max-size="200000">{members(length='u32 size-of="body"')}<body/></frame>"""


def message(body, name="m"):
    return f'<message name="{name}" origin="both">{body}</message>'


def streamed_descriptions():
    real = map(compile_spec, ["mqtt", "modbus", "modbus_rtu"])
    made_up = (make(seed)[1] for make in (sound_description, tangled_description) for seed in range(30))
    return [c for c in (*real, *made_up) if all(f.delimited != "datagram" for f in c.layout.frames.values())]


def in_pieces(data, rng, longest):
    while data:
        size = rng.randint(1, longest)
        yield data[:size]
        data = data[size:]


@PASSES
def test_streams_cut_anywhere_give_the_frames_that_python_finds(tshark, passes):
    streamed = streamed_descriptions()
    rng, packets, expected = random.Random(1), [], []
    for number, compiled in enumerate(streamed):
        tshark.load(compiled, name=f"job{number}", port=40000 + number, transports=("tcp",))
        oracle, frames = Oracle(compiled), samples(compiled, 2)
        for origin, longest in (("client", 3), ("server", 80)):
            data = b"".join(frame for sender, frame in frames if sender == origin)
            seen = list(wirebook.Watcher(compiled.module).feed(origin, data))
            if not any(isinstance(each.message, wirebook.StreamError) for each in seen):
                connection = flow("tcp", 40000 + number)
                packets += [(connection, origin, piece) for piece in in_pieces(data, rng, longest)]
                expected += [(oracle, origin, each) for each in seen]
    shown = tshark.record(packets).frames([f"job{n}" for n in range(len(streamed))], *passes)
    assert len(expected) > 250
    for fields, (oracle, origin, each) in zip(shown, expected, strict=True):
        oracle.check(fields, origin, each.frame, each.state)


@pytest.mark.parametrize("passes", [(), ("-2", "-Ytcp")], ids=["one pass", "two passes"])
def test_each_connection_has_its_own_phase_even_inside_a_segment(tshark, passes):
    status, login = flow("tcp", 25565), flow("tcp", 25565)
    again = flow("tcp", 25565, status.client.port)
    hello = "07 00 2f 0161 63dd"
    packets = [
        (status, "client", "07 00 2f"),
        (login, "client", hello + "02"),
        (status, "client", "0161 63dd 01" + "01 00" + "09 01"),
        (login, "server", "03 00 0178"),
        (status, "server", "03 00 0178"),
        (status, "client", "0000000000000005"),
        (again, "client", hello + "01"),
    ]
    tshark.load(compile_spec(MINECRAFT)).record(
        (f, origin, bytes.fromhex(data)) for f, origin, data in packets
    )
    shown = [(dict(each)["phase"], dict(each)["message"]) for each in tshark.frames(["minecraft"], *passes)]
    assert shown == [
        ("handshaking", "handshake"),
        ("handshaking", "handshake"),
        ("status", "status_request"),
        ("login", "disconnect"),
        ("status", "status_response"),
        ("status", "ping"),
        ("handshaking", "handshake"),
    ]


def test_damaged_streams_are_followed_as_far_as_python_follows_them(tshark):
    packets, expected = [], []
    for number, compiled in enumerate(streamed_descriptions()):
        tshark.load(compiled, name=f"job{number}", port=40000 + number, transports=("tcp",))
        oracle = Oracle(compiled)
        if any(frame.resync for frame in compiled.layout.frames.values()):
            continue  # the next test's
        for origin, frame in mutated(samples(compiled, 4)):
            seen = list(wirebook.Watcher(compiled.module).feed(origin, frame * 2))
            packets.append((flow("tcp", 40000 + number), origin, frame * 2))
            expected += [(oracle, origin, each) for each in seen]
    shown = tshark.record(packets).frames([f"job{n}" for n in range(number + 1)])
    assert sum(isinstance(each.message, wirebook.StreamError) for *_, each in expected) > 10
    for fields, (oracle, origin, each) in zip(shown, expected, strict=True):
        if isinstance(each.message, wirebook.StreamError):
            assert fields == [("error", "")], each
        else:
            oracle.check(fields, origin, each.frame, each.state)


@PASSES
@pytest.mark.parametrize("name", ["ubx", "modbus_rtu", "rtcm3", "hdlc_link"])
def test_every_untouched_frame_is_found_among_noise(tshark, name, passes):
    compiled, origin, wires = device(name)
    rng, data, untouched = random.Random(1), b"", []
    for frame, wire in rng.choices(wires, k=60):
        data += damaged(wire, rng) * (rng.random() < 0.4) + wire
        untouched.append(frame)
    tshark.load(
        compiled, name="job", port=40000, transports=("tcp", "serial"), envelopes=compiled.plan.envelopes
    )
    connection = flow("tcp", 40000)
    shown = tshark.record((connection, origin, piece) for piece in in_pieces(data, rng, 60)).frames(
        ["job"], *passes
    )
    names = [dict(fields)["message"] for fields in shown if not {"noise", "error"} & dict(fields).keys()]
    watcher = wirebook.Watcher(compiled.module)
    found = [each.message for each in (*watcher.feed(origin, data), *watcher.feed_eof(origin))]
    seen = [each for each in found if isinstance(each, wirebook.Message)]
    assert names == [compiled.codec.to_json(each)["message"] for each in seen]
    assert len(names) >= len(untouched)


def test_the_info_column_lists_each_frame_of_a_packet(tshark):
    connection = flow("tcp", 1883)
    data = bytes.fromhex("3005 0001 61 6869" + "c000" + "4002 0007")
    tshark.load(compile_spec("mqtt")).record(
        [(connection, "client", data[:3]), (connection, "client", data[3:])]
    )
    assert tshark.info("mqtt_wb") == [
        'publish topic="a" payload=b"hi" dup=false qos=0 retain=false; pingreq; puback packet_id=7'
    ]


@pytest.mark.parametrize(
    ("name", "port", "frame"), [("mqtt", 1883, "c000"), ("modbus", 502, "000100000006110300000001")]
)
def test_it_loads_beside_a_built_in_dissector_of_its_name(tshark, name, port, frame):
    tshark.load(compile_spec(name)).record([(flow("tcp", port), "client", bytes.fromhex(frame))])
    assert tshark.column("frame.protocols", "-Ytcp.len>0") == [f"raw:ip:tcp:{name}_wb"]
    built_in = f"-dtcp.port=={port},{'mbtcp' if name == 'modbus' else name}"
    assert tshark.column("frame.protocols", "-Ytcp.len>0", built_in)[0].endswith(f":{name}")


@pytest.mark.parametrize("transport", ["tcp", "udp"])
@pytest.mark.parametrize("port", ['port="9999"', ""])
def test_decode_as_makes_that_port_the_servers(tshark, transport, port):
    connection = flow(transport, 61234)
    tshark.load(described(message(members(n="u8")), port))
    tshark.record([(connection, "server", b"\1"), (connection, "client", b"\2")])
    assert tshark.column("test.origin") == []
    assert tshark.column("test.origin", f"-d{transport}.port==61234,test") == ["server", "client"]


def test_between_equal_ports_the_first_to_speak_is_the_client(tshark):
    connection = flow("udp", 9999, 9999)
    tshark.load(described(message(members(n="u8"))))
    tshark.record([(connection, origin, b"\1") for origin in ("client", "server", "client")])
    assert tshark.column("test.origin", "-2") == ["client", "server", "client"]


def test_a_serial_capture_by_its_link_type(tshark):
    tshark.load(described(message(members(n="u8")), 'transport="serial"'))
    text = "O\n0 01 02\nI\n0 03\n"
    command = [program("text2pcap"), "-q", "-D", "-l147", "-", tshark.capture]
    subprocess.run(command, input=text, text=True, check=True, capture_output=True)
    link = '-ouat:user_dlts:"User 0 (DLT=147)","test","0","","0",""'
    assert tshark.column("test.m.n", link) == ["1,2", "3"]
    assert tshark.column("test.origin", link) == ["client,client", "server"]


def test_a_bad_frame_keeps_what_was_read_and_the_stream_goes_on(tshark):
    types = struct("pair", a="u8", b='u8 max="9"')
    tshark.load(described(BY_LENGTH + types + message(members(pairs='pair repeat="rest"')), TCP))
    tshark.record([(flow("tcp", 9999), "client", bytes.fromhex("00000004 0102 034d" + "00000002 0506"))])
    assert tshark.column("_ws.expert.message", "-Ytest.error") == [
        "pairs[1].b: its value is 77; the most is 9 (at byte 7)"
    ]
    assert tshark.column("test.pair.a") == ["1,3,5"]


def test_a_stream_that_starts_wrong_is_told_its_constant(tshark):
    magic = '<member name="magic" type="text" size="2" constant="GH"/><member'
    tshark.load(described(BY_LENGTH.replace("<member", magic, 1) + message(members(n="u8")), TCP))
    tshark.record([(flow("tcp", 9999), "client", b"GET / HTTP/1.1")])
    assert tshark.info("test") == ["[magic: is 'GE', but must be 'GH']"]


def test_an_impossible_length_is_noted_without_waiting_for_it(tshark):
    connection = flow("tcp", 9999)
    tshark.load(described(BY_LENGTH + message(members(n="u8")), TCP))
    tshark.record([(connection, "client", b"\x7f\0\0\0"), (connection, "client", b"\0\0\0\1\5")])
    assert tshark.info("test") == [
        "[length: the frame has 2130706436 bytes or more; the limit is 200000]",
        "m n=5",
    ]


def test_a_frame_that_the_capture_lacks_the_rest_of_is_no_error(tshark):
    tshark.load(described(BY_LENGTH + message(members(data="bytes")), TCP))
    tshark.record([(flow("tcp", 9999), "client", b"\0\0\0\x20" + bytes(20))])
    assert tshark.info("test.incomplete", "-otcp.desegment_tcp_streams:FALSE") == ["[incomplete frame]"]
    whole = tshark.capture.rename(tshark.folder / "whole.pcapng")
    subprocess.run([program("editcap"), "-s50", whole, tshark.capture], check=True)
    assert tshark.info("test.incomplete && !test.error") == ["[incomplete frame]"]


def test_a_huge_list_is_checked_to_its_end_but_shown_in_part(tshark):
    tshark.load(described(BY_LENGTH + message(members(items='u8 max="9" repeat="rest"')), TCP))
    frames = [(60000).to_bytes(4) + bytes(59999) + last for last in (b"\0", b"\x0a")]
    tshark.record((flow("tcp", 9999), "client", frame) for frame in frames)
    assert tshark.info("test.abridged") == [
        "m items=[60000]",
        "m [items[59999]: its value is 10; the most is 9]",
    ]


def test_filters_by_name_flag_case_and_wide_value(tshark):
    types = """<enum name="mood" type="i8"><value name="calm" is="0"/><value name="low" is="-1"/></enum>
    <set name="bits" type="u64"><value name="first" is="1"/><value name="top" is="0x8000000000000000"/></set>
    <union name="shape" tag="u8"><case name="dot" tag="0"/>
      <case name="line" tag="1"><member name="length" type="u8"/></case></union>"""
    tshark.load(described(types + message(members(mood="mood", bits="bits", shape="shape"))))
    frames = ["00 0000000000000001 00", "ff 8000000000000001 01 09"]
    tshark.record((flow("udp", 9999), "client", bytes.fromhex(frame)) for frame in frames)
    calm = 'test.m.mood == "calm" && test.m.bits.top == 0 && test.m.shape == "dot"'
    assert tshark.info(calm) == ["m mood=calm bits=first shape=dot"]
    low = "test.m.mood == -1 && test.m.bits == 0x8000000000000001 && test.shape.line.length == 9"
    assert tshark.info(low) == ["m mood=low bits=first|top shape=line"]


def test_display_hints(tshark):
    body = members(
        a='u16 display="hex"',
        b='u8 display="char"',
        c='u32 display="time"',
        d='u32 display="ipv4"',
        e='i16 multiplier="10"',
        f='u32 display="char"',
    )
    tshark.load(described(message(body)))
    tshark.record([(flow("udp", 9999), "client", bytes.fromhex("00ab 51 3b9aca00 c0a80001 fffd 49484452"))])
    assert tshark.info("test.m.d == 192.168.0.0/16") == [
        "m a=0x00ab b='Q' c=2001-09-09T01:46:40Z d=192.168.0.1 e=-0.3 f='IHDR'"
    ]


def test_info_gives_the_members_of_the_message_before_those_of_the_frame(tshark):
    tshark.load(described(f"<frame>{members(seq='u8')}<body/></frame>" + message(members(a="u8"))))
    tshark.record([(flow("udp", 9999), "client", b"\7\1")])
    assert tshark.info("test") == ["m a=1 seq=7"]


def test_units_and_epochs(tshark):
    tshark.load(described(message(members(a='u8 scale="0.4" unit="%"', b='u32 epoch="1900"'))))
    tshark.record([(flow("udp", 9999), "client", bytes.fromhex("7d 83aa7e81"))])
    tree = tshark.run("-V")
    assert "a: 50 %" in tree and "b: 1970-01-01T00:00:01Z (2208988801)" in tree


def test_secrets_show_only_when_asked_for(tshark):
    types = struct("keys", pin='u32 max="7777777"')
    tshark.load(
        described(types + message(members(word='text size="6" secret="true"', keys='keys secret="true"')))
    )
    tshark.record((flow("udp", 9999), "client", b"sesame" + pin.to_bytes(4)) for pin in (7654321, 8765432))
    secrets = ["sesame", "7654321", "8765432"]
    hidden, shown = tshark.run("-P", "-V"), tshark.run("-P", "-V", "-otest.show_secrets:TRUE")
    assert "keys.pin: its value is <secret>" in hidden
    assert [secret for secret in secrets if secret in hidden] == []
    assert [secret for secret in secrets if secret in shown] == secrets


@pytest.mark.parametrize("stray", ["", message(members(a="bytes"))])
def test_a_login_after_a_missed_change_of_phase_is_hidden(tshark, stray):
    frame = f"""<frame>{members(id='u8 selects="message"')}<body/></frame>"""
    word = members(word='text secret="true"')
    login = f'<message name="login" origin="client" id="2" phase="b">{word}</message>'
    tshark.load(described(f'<phase name="a"/><phase name="b"/>{frame}{login}{stray}'))
    tshark.record([(flow("udp", 9999), "client", b"\2hunter2")])
    assert "hunter2" not in tshark.run("-P", "-V")
    assert "hunter2" in tshark.run("-P", "-V", "-otest.show_secrets:TRUE")


def test_a_message_that_takes_any_bytes_is_shown_if_no_secret_has_its_id(tshark):
    frame = f"""<frame>{members(id='u8 selects="message"')}<body/></frame>"""
    word, words = members(word='text secret="true"'), members(words="text")
    login = f'<message name="login" origin="client" id="2" phase="b">{word}</message>'
    say = f'<message name="say" origin="client" id="3">{words}</message>'
    tshark.load(described(f'<phase name="a"/><phase name="b"/>{frame}{login}{say}'))
    tshark.record([(flow("udp", 9999), "client", b"\3hello")])
    assert 'words: "hello"' in tshark.run("-V")


def test_the_checksum_of_a_secret_is_one_too(tshark):
    body = members(pin='u8 secret="true"', sum='u8 checksum-of="pin" algorithm="sum"')
    tshark.load(described(message(body)))
    tshark.record((flow("udp", 9999), "client", frame) for frame in (b"\xd3\xd3", b"\xd3\0"))
    assert tshark.info("test && !test.m.sum") == ["m", "m [sum: is <secret>, but the bytes give <secret>]"]


def test_a_peers_text_cannot_steer_the_terminal(tshark):
    tshark.load(described(message(members(words="text"))))
    tshark.record([(flow("udp", 9999), "client", "\x1b[2J\x9b\u202e%s\n\0é".encode())])
    assert '    words: "\\u001b[2J\\u009b\\u202e%s\\n\\u0000é"\n' in tshark.run("-Otest")


def test_a_raw_capture_of_a_transformed_protocol_says_so_and_its_export_is_read(tshark):
    client, server = wirebook.Connection.client(kgs), wirebook.Connection.server(kgs)
    connection = flow("tcp", 2379)
    client.send(kgs.client.AddTime(channel=3, time=60, player=kgs.Colour.WHITE))
    sent = client.data_to_send()
    server.feed(sent)
    server.send(kgs.server.Ping())
    packets = [(connection, "client", sent), (connection, "server", server.data_to_send())]
    tshark.load(compile_spec("kgs")).record(packets, interface="eth0")
    assert tshark.info("kgs.transformed") == ["[transformed: use wirebook decode --export]"] * 2
    assert "--transform wirebook.protocols" in tshark.column("_ws.expert.message", "-Ykgs.transformed")[0]
    raw = tshark.capture.rename(tshark.folder / "raw.pcapng")
    assert run("wirebook", "decode", "kgs", raw, "--export", tshark.capture).returncode == 0
    assert tshark.info("kgs") == ["add_time channel=3 time=60 player=white", "ping"]
    assert tshark.column("kgs.message", "-2") == ["add_time", "ping"]


def test_a_preference_reads_plain_frames_from_any_capture(tshark):
    frame = kgs.encode(kgs.server.Ping())
    tshark.load(compile_spec("kgs")).record([(flow("tcp", 2379), "server", frame)], interface="eth0")
    assert tshark.info("kgs", "-okgs.plain:TRUE") == ["ping"]
