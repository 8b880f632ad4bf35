"""Phases, varints, versions and compression. The bytes follow the community's description of the protocol."""

import uuid
import zlib

import pytest

import wirebook
from tests.runtime.net.support import outcomes, splits
from tests.support import DATA

HANDSHAKE = bytes.fromhex("13 00 ffffffff0f 09") + b"localhost" + bytes.fromhex("63dd 01")
PING = bytes.fromhex("09 01 fffffffffffffffe")
CLIENT_STREAM = HANDSHAKE + bytes.fromhex("01 00") + PING
STATUS = '{"description": "%s"}' % ("x" * 181)
STATUS_RESPONSE = bytes.fromhex("cb01 00 c801") + STATUS.encode()


@pytest.fixture(scope="module")
def minecraft():
    return wirebook.load(DATA / "descriptions" / "minecraft.xml")


def handshake(minecraft, purpose):
    return minecraft.client.Handshake(host="localhost", port=25565, purpose=minecraft.Intent[purpose])


def questions(minecraft):
    return [
        handshake(minecraft, "STATUS"),
        minecraft.client.StatusRequest(),
        minecraft.client.Ping(payload=-2),
    ]


def test_the_phase_switches_between_two_frames_of_one_buffer(minecraft):
    for pieces in splits(CLIENT_STREAM):
        assert outcomes(wirebook.Connection.server(minecraft), pieces) == questions(minecraft)


def test_the_clients_own_message_switches_how_it_reads(minecraft):
    for pieces in splits(STATUS_RESPONSE + PING):
        client = wirebook.Connection.client(minecraft)
        for message in questions(minecraft):
            client.send(message)
        assert client.data_to_send() == CLIENT_STREAM
        assert outcomes(client, pieces) == [
            minecraft.server.StatusResponse(json=STATUS),
            minecraft.server.Ping(payload=-2),
        ]


def test_the_same_bytes_mean_something_else_in_another_phase(minecraft):
    client = wirebook.Connection.client(minecraft)
    client.send(handshake(minecraft, "LOGIN"))
    assert outcomes(client, [STATUS_RESPONSE]) == [minecraft.server.Disconnect(reason=STATUS)]


def test_a_message_of_another_phase_is_not_sent(minecraft):
    with pytest.raises(wirebook.EncodeError, match="cannot be sent in phase handshaking"):
        wirebook.Connection.client(minecraft).send(minecraft.client.StatusRequest())


def test_a_length_that_never_ends_is_refused(minecraft):
    for pieces in splits(b"\xff" * 6):
        [error] = outcomes(wirebook.Connection.server(minecraft), pieces)
        assert error.startswith("length at byte")


UUID = uuid.UUID("069a79f4-44e9-4726-a5be-fca90e38aaf5")


def compressed(packet):
    """For packets of under 128 bytes."""
    data = bytes([len(packet)]) + zlib.compress(packet)
    return bytes([len(data)]) + data


@pytest.mark.parametrize(
    ("version", "spelled", "fields", "chat_id"),
    [
        (340, b"\x24" + str(UUID).encode(), {"uuid_text": str(UUID)}, 2),
        (754, UUID.bytes, {"uuid": UUID.bytes}, 3),
    ],
)
def test_a_login_with_compression(minecraft, version, spelled, fields, chat_id):
    stream = bytes.fromhex("02 03 10") + compressed(b"\2" + spelled + b"\3ann")
    for pieces in splits(stream):
        client = wirebook.Connection.client(minecraft)
        client.send(wirebook.replace(handshake(minecraft, "LOGIN"), version=version))
        client.send(minecraft.client.LoginStart(name="ann"))
        assert client.data_to_send().endswith(b"\5\0\3ann")
        assert outcomes(client, pieces) == [
            minecraft.server.SetCompression(least=16),
            minecraft.server.LoginSuccess(name="ann", **fields),
        ]
    for text in ("hi", "a" * 30):
        client.send(minecraft.from_json({"message": "chat", "id": chat_id, "fields": {"text": text}}))
    sent = client.data_to_send()
    assert sent[:6] == bytes([5, 0, chat_id, 2]) + b"hi"  # below the threshold
    assert (sent[6], sent[7]) == (len(sent) - 7, 32)
    assert zlib.decompress(sent[8:]) == bytes([chat_id, 30]) + b"a" * 30
