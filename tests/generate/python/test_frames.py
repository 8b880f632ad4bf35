"""How a frame finds its message."""

import pickle

import pytest

import wirebook
from tests.laws import check_framing, first_frame
from tests.snippets import members, struct
from tests.support import protocol
from wirebook.compiler.compiled import compile_bytes
from wirebook.protocols import kgs

ID = members(id='u8 selects="message"')


def codec_of(declarations, attributes=""):
    return compile_bytes(protocol(declarations, attributes).encode(), "frames.xml").module


def message(name, attributes, content=""):
    return f'<message name="{name}" origin="client" {attributes}>{content}</message>'


def test_an_unknown_id_keeps_its_bytes():
    frame = bytes.fromhex("0600 3412 aabb")
    unknown = kgs.client.decode(frame)
    assert unknown == wirebook.Unknown("client", 0x1234, frame)
    assert kgs.encode(kgs.from_json(kgs.to_json(unknown))) == frame


def test_an_unknown_frame_must_still_be_well_formed():
    with pytest.raises(wirebook.DecodeError, match="length at byte 0: gives a size of 7 bytes"):
        kgs.client.decode(bytes.fromhex("0700 3412 aabb"))
    with pytest.raises(wirebook.EncodeError, match="would decode as req_stats"):
        kgs.encode(wirebook.Unknown("client", 0x14, bytes.fromhex("0400 1400")))


@pytest.mark.parametrize("kind", [bytearray, memoryview])
def test_any_buffer_decodes_to_immutable_values(kind):
    message = kgs.client.decode(kind(bytes.fromhex("0f00 2100" + "61" * 10 + "ff")))
    assert type(message.data) is bytes


def test_when_no_candidate_fits_each_says_why():
    with pytest.raises(wirebook.DecodeError) as raised:
        kgs.client.decode(bytes.fromhex("0500 0700 61"))
    assert [attempt.message_name for attempt in raised.value.attempts] == ["req_userinfo", "update_userinfo"]
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


def test_exact_masked_and_open_ids_are_tried_in_order():
    codec = codec_of(
        f"<frame>{ID}<body/></frame>"
        + message("high", 'id="0x80" mask="0x80"', members(code="u8"))
        + message("exact", 'id="0x81"', members(code="u16"))
        + message("any", "", members(rest="bytes"))
    )
    decoded = [codec.client.decode(bytes.fromhex(frame)) for frame in ("81 02", "81 0002", "81", "01 02")]
    client = codec.client
    assert decoded == [client.High(0x81, 2), client.Exact(2), client.Any(0x81, b""), client.Any(1, b"\2")]
    with pytest.raises(wirebook.EncodeError, match="would decode as high"):
        codec.encode(client.Any(0x80, b"\2"))


def test_a_masked_message_alone_refuses_a_foreign_id():
    codec = codec_of(f"<frame>{ID}<body/></frame>" + message("high", 'id="0x80" mask="0x80"'))
    with pytest.raises(wirebook.EncodeError, match=r"high\.id"):
        codec.encode(codec.client.High(0x01))


def test_header_members_are_carried_pinned_and_seen_from_inside_structs():
    codec = codec_of(
        f"<frame>{ID}{members(version='u8')}<body/></frame>"
        + struct("point", x="u8", z='u8 guard="version > 1"')
        + message("old", 'id="1"', '<pin member="version" is="0"/>')
        + message("path", 'id="1"', members(points='point repeat="rest"'))
    )
    for frame, value in {
        "01 00": codec.client.Old(),
        "01 01 05 06": codec.client.Path(1, [codec.Point(5), codec.Point(6)]),
        "01 02 05 06": codec.client.Path(2, [codec.Point(5, 6)]),
    }.items():
        assert codec.client.decode(bytes.fromhex(frame)) == value
        assert codec.encode(value) == bytes.fromhex(frame)


def test_a_phase_has_its_own_frame_and_messages():
    # PostgreSQL: the startup message alone has no type byte.
    codec = codec_of(
        f"""<phase name="startup"/><phase name="ready"/>
        <frame phase="startup" origin="client">{members(length='i32 size-of="length..body"')}<body/></frame>
        <frame>{ID}{members(length='i32 size-of="length..body"')}<body/></frame>"""
        + message("startup", 'phase="startup"', members(version="u32") + '<next phase="ready"/>')
        + message("query", """phase="ready" id="'Q'" """, members(text='text terminator="0"'))
    )
    startup = codec.client.decode(bytes.fromhex("00000008 00030000"))
    assert codec.CODEC.next_phase(startup, "startup") == "ready"
    assert codec.client.decode(b"Q\0\0\0\x06;\0", "ready") == codec.client.Query(";")
    with pytest.raises(wirebook.EncodeError, match="cannot be sent in phase ready"):
        codec.encode(startup, "ready")


def test_a_frame_past_the_limit_is_refused_both_ways():
    codec = codec_of('<frame max-size="4"><body/></frame>' + message("m", "", members(data="bytes")))
    with pytest.raises(wirebook.DecodeError, match="the limit is 4"):
        codec.client.decode(bytes(5))
    with pytest.raises(wirebook.EncodeError, match="the limit is 4"):
        codec.encode(codec.client.M(bytes(5)))


def test_an_origin_must_be_one_of_the_two():
    with pytest.raises(ValueError, match="client or server, not 'Client'"):
        kgs.CODEC.decode("Client", bytes.fromhex("0400 1400"))
    with pytest.raises(wirebook.EncodeError, match="origin: must be client or server"):
        kgs.encode(wirebook.Unknown("peer", 0x1234, bytes.fromhex("0400 3412")))


def test_an_unknown_frame_must_be_unknown_in_the_phase_that_it_is_sent_in():
    codec = codec_of(
        f'<phase name="a"/><phase name="b"/><frame>{ID}<body/></frame>' + message("m", 'id="1" phase="b"')
    )
    with pytest.raises(wirebook.EncodeError, match="would decode as m"):
        codec.encode(codec.client.decode(b"\1"), "b")


SHORT_AND_LONG = message("short", "", members(a='u8 max="9"')) + message("long", "", members(a="u16"))


def test_a_frame_that_a_stream_would_split_elsewhere_is_refused():
    codec = codec_of(SHORT_AND_LONG, 'transport="tcp"')
    check_framing(codec.CODEC, "client", codec.encode(codec.client.Long(0x0A00)))
    with pytest.raises(wirebook.EncodeError, match="on a stream"):
        codec.encode(codec.client.Long(0x0900))


def test_without_a_transport_it_is_refused_only_for_a_stream():
    codec = codec_of(SHORT_AND_LONG)
    assert codec.encode(codec.client.Long(0x0900)) == b"\x09\x00"
    with pytest.raises(wirebook.EncodeError, match="on a stream"):
        codec.encode(codec.client.Long(0x0900), on_stream=True)


def test_on_a_stream_a_checksum_tells_rivals_apart():
    trailer = members(sum='u8 checksum-of="body" algorithm="sum"')
    codec = codec_of(f"<frame><body/>{trailer}</frame>{SHORT_AND_LONG}", 'transport="serial"').CODEC
    for stream, size in {"01 01 ff": 2, "01 02 03 ff": 3, "01 02 04 ff": 2}.items():
        assert first_frame(codec.framing("client"), bytes.fromhex(stream), 1) == size


@pytest.mark.parametrize("long", ['text constant="SUBSCRIBE"', 'u64 constant="1"', 'bytes prefix="u8" '])
def test_a_short_frame_does_not_wait_for_a_rival_that_it_cannot_be(long):
    rivals = message("long", "", members(a=long)) + message("short", "", members(a='text constant="OK"'))
    codec = codec_of(f'<frame max-size="16"><body/></frame>{rivals}', 'transport="tcp"')
    check_framing(codec.CODEC, "client", codec.encode(codec.client.Short()))


def test_a_header_with_a_size_of_its_own_may_arrive_in_pieces():
    header = members(n='u8 size-of="route"', route='u28 encoding="varint"', length='u8 size-of="body"')
    codec = codec_of(f"<frame>{header}<body/></frame>" + message("m", "", members(a="bytes")))
    check_framing(codec.CODEC, "client", bytes.fromhex("04 80808001 01 aa"))


def test_flag_sets_do_not_remember_every_combination_that_a_peer_sends():
    for flags in range(20_000):
        frame = bytes.fromhex("1400 0243 0100") + bytes(10) + flags.to_bytes(4, "little")
        assert kgs.server.decode(frame).user.flags == flags
    assert len(kgs.UserFlag._value2member_map_) < 5000
