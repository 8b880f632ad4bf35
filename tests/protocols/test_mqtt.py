"""The bundled description and the example client, against mosquitto."""

import asyncio
import subprocess
import sys
from types import SimpleNamespace

import pytest

import wirebook
from tests.runtime.net.support import free_port
from tests.support import ROOT, program, run
from wirebook.protocols import mqtt
from wirebook.protocols.mqtt import client, packet_property, server, session_property


@pytest.fixture
def broker(tmp_path):
    """A mosquitto on a free port. `log` gives its lines up to one that holds some text."""
    port = free_port()
    (tmp_path / "conf").write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\n")
    command = [program("mosquitto"), "-v", "-c", tmp_path / "conf"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:

        def log(until):
            lines = [""]
            while until not in lines[-1]:
                lines.append(process.stderr.readline())
                assert lines[-1], "".join(lines)
            return "".join(lines)

        try:
            log(until="running")
            yield SimpleNamespace(port=port, log=log)
        finally:
            process.terminate()


def logged_in(broker, **fields):
    connection = wirebook.connect_blocking(mqtt, port=broker.port, timeout=30)
    connection.send(client.Connect(**fields))
    assert connection.receive().code == mqtt.ConnectCode.ACCEPTED
    return connection


def subscribe(connection, filter):
    connection.send(client.Subscribe(packet_id=1, subscriptions=[mqtt.Subscription(filter=filter)]))
    assert connection.receive() == server.Suback(packet_id=1, grants=[mqtt.Grant.QOS_0])


def test_its_examples_hold():
    result = run("wirebook", "check", "mqtt")
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_example_publishes_and_subscribes_at_every_qos(broker):
    command = [sys.executable, ROOT / "examples" / "mqtt_client.py", str(broker.port)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [f"demo at QoS {qos} b'hi'" for qos in (0, 1, 2)]
    log = broker.log(until="Received DISCONNECT")
    for packet in ("PUBACK", "PUBREC", "PUBREL", "PUBCOMP"):
        assert f"Received {packet}" in log
        assert f"Sending {packet}" in log


def test_a_will_a_password_a_ping_and_unsubscribing(broker):
    with logged_in(broker, client_id="heir") as heir:
        subscribe(heir, "wills/+")
        will = mqtt.Will(topic="wills/ännchen", payload=b"all yours")
        secrets = {"has_user_name": True, "user_name": "ann", "has_password": True, "password": b"\xff\0"}
        logged_in(broker, client_id="ann", keep_alive=300, has_will=True, will=will, **secrets).close()
        assert heir.receive() == server.Publish(topic=will.topic, payload=will.payload)
        assert "as ann (p2, c1, k300, u'ann')" in broker.log(until="as ann")
        heir.send(client.Unsubscribe(packet_id=2, filters=["wills/+", "other"]))
        heir.send(client.Pingreq())
        assert [heir.receive(), heir.receive()] == [server.Unsuback(packet_id=2), server.Pingresp()]


def test_a_refusal_is_read(broker):
    with wirebook.connect_blocking(mqtt, port=broker.port, timeout=30) as connection:
        connection.send(client.Connect(client_id="", clean_session=False))
        assert list(connection) == [server.Connack(code=mqtt.ConnectCode.IDENTIFIER_REJECTED)]


def test_lengths_of_one_to_four_bytes_pass_through_the_broker(broker):
    with logged_in(broker, client_id="big") as connection:
        subscribe(connection, "t")
        for length in (127, 128, 16_383, 16_384, 2_097_151, 2_097_152):
            connection.send(client.Publish(topic="t", payload=bytes(length - 3)))
            assert connection.receive().payload == bytes(length - 3)


@pytest.mark.parametrize(
    "frame",
    [
        "36 05 0001 61 0001",
        "32 05 0001 61 0000",
        "80 06 0001 0001 61 00",
        "82 02 0001",
        "60 02 0001",
        "c0 01 00",
        "10 0f 0004 4d515454 04 42 0000 0000 0001 78",
        "10 0c 0004 4d515454 04 0a 0000 0000",
        "10 0c 0004 4d515454 03 02 0000 0000",
        "38 03 0001 61",
        "30 02 0000",
    ],
    ids=[
        "qos 3",
        "id 0",
        "subscribe's flags",
        "no filter",
        "pubrel's flags",
        "ping with a body",
        "lone password",
        "a will's qos without a will",
        "3.1 by the wrong name",
        "dup at qos 0",
        "no topic",
    ],
)
def test_what_the_standard_forbids_does_not_decode(frame):
    with pytest.raises(wirebook.DecodeError):
        client.decode(bytes.fromhex(frame))


def test_a_password_cannot_be_sent_without_a_user_name():
    with pytest.raises(wirebook.EncodeError, match=r"password.*has_user_name"):
        mqtt.encode(client.Connect(client_id="", has_password=True, password=b"pw"))


def test_the_password_is_secret():
    connect = client.Connect(
        client_id="", has_user_name=True, user_name="a", has_password=True, password=b"pw"
    )
    assert b"pw".hex() in str(mqtt.to_json(connect))
    assert b"pw".hex() not in str(mqtt.to_json(connect, hide_secrets=True))


VERSIONS = {"mqttv31": {"protocol_name": "MQIsdp", "level": 3}, "mqttv311": {}, "mqttv5": {"level": 5}}


def mosquitto_pub(port, version, *options):
    return [
        program("mosquitto_pub"),
        "-h",
        "127.0.0.1",
        "-p",
        str(port),
        "-V",
        version,
        "-t",
        "a/b",
        *options,
    ]


@pytest.mark.parametrize("version", VERSIONS)
def test_one_program_speaks_every_version(broker, version):
    with logged_in(broker, client_id="me", **VERSIONS[version]) as connection:
        assert connection.state["version"] == VERSIONS[version].get("level", 4)
        if version == "mqttv5":
            connection.send(client.Subscribe5(packet_id=1, subscriptions=[mqtt.Subscription5("a/b", qos=2)]))
        else:
            connection.send(client.Subscribe(1, [mqtt.Subscription("a/b", 2)]))
        assert connection.receive().grants == [mqtt.Grant.QOS_2]
        connection.send(client.Publish(topic="a/b", payload=b"\0own"))
        assert connection.receive() == server.Publish(topic="a/b", payload=b"\0own")
        subprocess.run(mosquitto_pub(broker.port, version, "-q", "2", "-m", "hi"), check=True, timeout=30)
        assert connection.receive() == server.Publish(qos=2, topic="a/b", packet_id=1, payload=b"hi")
        connection.send(client.Pubrec(1))
        assert connection.receive() == server.Pubrel(1)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_server_reads_each_version_by_its_connect(version):
    received = []

    async def handle(peer):
        async for message in peer:
            received.append(message)
            if isinstance(message, client.Connect):
                await peer.send(server.Connack(code=mqtt.ConnectCode.ACCEPTED))
            elif isinstance(message, client.Publish):
                await peer.send(server.Puback(message.packet_id))

    async def main():
        async with wirebook.serve(mqtt, handle, port=0) as ours:
            command = mosquitto_pub(ours.port, version, "-q", "1", "-m", "hi")
            await asyncio.to_thread(subprocess.run, command, check=True, timeout=30)

    wirebook.run(main())
    assert received[0].level == VERSIONS[version].get("level", 4)
    assert received[1] == client.Publish(qos=1, topic="a/b", packet_id=1, payload=b"hi")


def test_properties_as_mosquitto_writes_them(broker):
    options = "payload-format-indicator 1", "content-type t/p", "response-topic r", "correlation-data c"
    options = [word for each in (*options, "user-property k v") for word in ("-D", "publish", *each.split())]
    with logged_in(broker, client_id="me", level=5) as connection:
        number = packet_property.SubscriptionIdentifier(300)
        wishes = [mqtt.Subscription5("a/b", no_local=True)]
        connection.send(client.Subscribe5(packet_id=1, properties=[number], subscriptions=wishes))
        connection.receive()
        connection.send(client.Publish(topic="a/b", payload=b"not for me"))
        subprocess.run(mosquitto_pub(broker.port, "mqttv5", "-m", "hi", *options), check=True, timeout=30)
        message = connection.receive()
    assert (message.payload, set(message.properties)) == (
        b"hi",
        {
            number,
            packet_property.PayloadFormatIndicator(True),
            packet_property.ContentType("t/p"),
            packet_property.ResponseTopic("r"),
            packet_property.CorrelationData(b"c"),
            packet_property.UserProperty("k", "v"),
        },
    )


def test_reasons_of_version_5(broker):
    with wirebook.connect_blocking(mqtt, port=broker.port, timeout=30) as connection:
        connection.send(client.Connect(level=5, client_id=""))
        assert session_property.AssignedClientIdentifier in map(type, connection.receive().properties)
        alias = [packet_property.TopicAlias(1)]
        connection.send(client.Publish(qos=1, topic="nobody", packet_id=1, properties=alias, payload=b""))
        connection.send(client.PublishByAlias(qos=1, packet_id=2, properties=alias, payload=b""))
        for id in 1, 2:
            assert connection.receive() == server.Puback(id, mqtt.Reason.NO_MATCHING_SUBSCRIBERS)
        connection.send(client.Unsubscribe5(packet_id=3, filters=["x"]))
        assert connection.receive().reasons == [mqtt.Reason.NO_SUBSCRIPTION_EXISTED]
        connection.send(client.PublishByAlias(properties=[packet_property.TopicAlias(999)], payload=b""))
        assert connection.receive() == server.ServerDisconnect(mqtt.Reason.TOPIC_ALIAS_INVALID)
    with wirebook.connect_blocking(mqtt, port=broker.port, timeout=30) as connection:
        method = [session_property.AuthenticationMethod("X"), session_property.AuthenticationData(b"pw")]
        connection.send(client.Connect(level=5, client_id="a", properties=method))
        assert connection.receive().code == mqtt.ConnectCode.BAD_AUTHENTICATION_METHOD
        assert "pw" not in repr(method)


def test_version_5_is_refused_without_its_connect():
    with pytest.raises(wirebook.EncodeError, match="auth: can be sent only if version == 5"):
        wirebook.Connection.client(mqtt).send(client.Auth())
    assert mqtt.encode(client.Auth(), mqtt.CODEC.state(version=5)) == b"\xf0\0"
    assert isinstance(client.decode(b"\xf0\0"), wirebook.Unknown)
