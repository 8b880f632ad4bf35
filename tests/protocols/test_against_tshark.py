"""Wireshark's own MQTT and Modbus dissectors must find the same values in every example as we do."""

import subprocess
import xml.etree.ElementTree as ElementTree
from importlib.resources import files

import pytest

from tests.support import program
from wirebook.protocols import modbus, mqtt

# For each of tshark's fields, the names of ours that it shows. It leaves some Modbus values as bytes.
MQTT = {
    "mqtt.msgtype": "id",
    "mqtt.dupflag": "dup",
    "mqtt.qos": "qos",
    "mqtt.retain": "retain",
    "mqtt.ver": "level",
    "mqtt.conflag.uname": "has_user_name",
    "mqtt.conflag.passwd": "has_password",
    "mqtt.conflag.retain": "will_retain",
    "mqtt.conflag.qos": "will_qos",
    "mqtt.conflag.willflag": "has_will",
    "mqtt.conflag.cleansess": "clean_session",
    "mqtt.kalive": "keep_alive",
    "mqtt.clientid": "client_id",
    "mqtt.willtopic": "will.topic",
    "mqtt.willmsg": "will.payload",
    "mqtt.username": "user_name",
    "mqtt.passwd": "password",
    "mqtt.conack.flags.sp": "session_present",
    "mqtt.conack.val": "code",
    "mqtt.topic": "topic subscriptions.filter filters",
    "mqtt.msgid": "packet_id",
    "mqtt.msg": "payload",
    "mqtt.sub.qos": "subscriptions.qos",
    "mqtt.suback.qos": "grants",
}
MQTT_5 = {name: MQTT[name] for name in ("mqtt.msgtype", "mqtt.topic", "mqtt.msgid", "mqtt.msg")} | {
    **{f"mqtt.{name}.reason_code": "reason" for name in ("puback", "disconnect", "auth")},
    "mqtt.connack.reason_code": "code",
    "mqtt.suback.reason_code": "grants",
    "mqtt.unsuback.reason_code": "reasons",
    "mqtt.subscription_options_retain": "subscriptions.retain_handling",
    "mqtt.subscription_options_rap": "subscriptions.retain_as_published",
    "mqtt.subscription_options_nl": "subscriptions.no_local",
    "mqtt.subscription_options_qos": "subscriptions.qos",
    "mqtt.prop_number": "properties.value",
    "mqtt.prop_key": "properties.name",
}
MODBUS = {
    "mbtcp.trans_id": "transaction",
    "mbtcp.unit_id": "unit",
    "modbus.reference_num": "address",
    "modbus.read_reference_num": "read_address",
    "modbus.read_word_cnt": "read_quantity",
    "modbus.write_reference_num": "write_address",
    "modbus.bit_cnt": "quantity",
    "modbus.word_cnt": "quantity ranges.quantity",
    "modbus.bitval": "values",
    "modbus.regval_uint16": "values",
    "modbus.and_mask": "and_mask",
    "modbus.or_mask": "or_mask",
    "modbus.diagnostic_code": "sub_function",
    "modbus.ev_status": "status",
    "modbus.ev_count": "event_count",
    "modbus.ev_msg_count": "message_count",
    "modbus.read_device_id": "scope",
    "modbus.conformity_level": "conformity",
    "modbus.more_follows": "more_follows",
    "modbus.next_object_id": "next_object_id",
    "modbus.object_id": "object_id objects.object_id",
    "modbus.object_str_value": "objects.value",
    "modbus.exception_code": "code",
}


def examples(name, remember=None):
    root = ElementTree.fromstring((files("wirebook.protocols") / f"{name}.xml").read_bytes())
    return [
        (origin, bytes.fromhex(example.get("bytes")))
        for message in root.iter("message")
        for example in message.iter("example")
        for origin in ("client", "server")
        if message.get("origin") in (origin, "both") and example.get("remember") == remember
    ]


def dissected(frames, port, capture):
    dump = "".join(
        f"{'I' if origin == 'client' else 'O'} 0000 {frame.hex(' ')}\n" for origin, frame in frames
    )
    options = {"check": True, "capture_output": True}
    subprocess.run(
        [program("text2pcap"), "-D", "-T", f"40000,{port}", "-", capture], input=dump.encode(), **options
    )
    pdml = subprocess.run([program("tshark"), "-r", capture, "-T", "pdml"], **options).stdout
    return list(ElementTree.fromstring(pdml).iter("packet"))


def values_at(value, path):
    if isinstance(value, list):
        return [each for item in value for each in values_at(item, path)]
    if value is None:
        return []
    return values_at(getattr(value, path[0], None), path[1:]) if path else [value]


def read_like(ours, field):
    if isinstance(ours, bytes):
        return bytes.fromhex(field.get("value"))
    shown = field.get("show")
    return shown if isinstance(ours, str) else int({"True": "1", "False": "0"}.get(shown, shown), 0)


@pytest.mark.parametrize(("protocol", "names"), [(mqtt, MQTT), (modbus, MODBUS)], ids=["mqtt", "modbus"])
def test_tshark_reads_the_examples_as_we_do(protocol, names, tmp_path):
    first, *others = examples(protocol.CODEC.name)
    frames = [first, *sorted(others, key=lambda each: each[1][0] == 0x10)]  # A CONNECT changes the version.
    compare(protocol, frames, names, tmp_path)


def test_tshark_reads_the_examples_of_mqtt_5_as_we_do(tmp_path):
    connect = "client", bytes.fromhex("10 0d 0004 4d515454 05 02 003c 00 0000")
    frames = [each for each in examples("mqtt", "version=5") if each[1] != b"\x20\2\0\1"]  # 3.1.1's refusal
    compare(mqtt, [connect, *frames], MQTT_5, tmp_path, mqtt.CODEC.state(version=5))


def compare(protocol, frames, names, tmp_path, state=None):
    compared = set()
    packets = dissected(frames, protocol.CODEC.port, tmp_path / "examples.pcapng")
    for (origin, frame), packet in zip(frames, packets, strict=True):
        message = protocol.CODEC.decode(origin, frame, state)
        assert packet.find("proto[@name='_ws.malformed']") is None, message
        for name, paths in names.items():
            ours = [value for path in paths.split() for value in values_at(message, path.split("."))]
            ours = [protocol.to_json(message)["id"]] if paths == "id" else ours
            theirs = packet.findall(f".//field[@name='{name}']")
            if ours and theirs:
                if name == "modbus.bitval":
                    ours = ours[: len(theirs)]  # tshark knows from the request which bits only fill up
                assert [read_like(ours[0], field) for field in theirs] == ours, (name, message)
                compared.add(name)
    assert compared == set(names)
