"""Remembered values in captures and commands."""

import json
from collections import Counter

import pytest

from tests.support import run
from tests.tools.capture.packets import Tcp, opened, pcap
from tests.tools.traffic import lossy
from wirebook.compiler.compiled import compile_spec
from wirebook.tools.traffic.source import Source
from wirebook.tools.traffic.state import Assumptions

MQTT = compile_spec("mqtt")
CONNECT_5 = bytes.fromhex("10 0d 0004 4d515454 05 02 003c 00 0000")
TOPIC = b"\0\x0ehome/hall/lamp"
PLAIN_3, PLAIN_5 = b"\x30\x12" + TOPIC + b"hi", b"\x30\x13" + TOPIC + b"\0hi"
TYPED_5 = b"\x30\x20" + TOPIC + b"\x0d\x03\0\x0atext/plainhi"
SUBSCRIBE_5 = b"\x82\x14\0\1\0" + TOPIC + b"\0"


def read(*turns, late=True, **assumed):
    """Turns marked with a third item are lost. Gives each payload, or the fault's text."""
    tcp = Tcp(ports=(40000, 1883))
    packets = tcp.handshake() * (not late)
    packets += [packet for turn in turns if (packet := tcp.send(*turn[:2])) and not turn[2:]]
    found = [each.message for each in Source(MQTT, opened(pcap(packets)), assumed=Assumptions(**assumed))]
    return [str(each) if isinstance(each, Exception) else each.payload for each in found if shows(each)]


def shows(message):
    return isinstance(message, Exception) or hasattr(message, "payload")


@pytest.mark.parametrize(
    "turns",
    [
        [("client", CONNECT_5), ("server", PLAIN_5), ("server", PLAIN_5)],
        [("client", SUBSCRIBE_5), ("server", PLAIN_5), ("server", PLAIN_5)],
        [("server", PLAIN_5), ("server", TYPED_5)],
        [("server", PLAIN_3), ("server", PLAIN_3)],
    ],
    ids=["a connect", "the other side's frame", "a later frame's property", "a payload that is no property"],
)
def test_after_a_late_start_the_version_is_shown_by(turns):
    assert read(*turns) == [b"hi", b"hi"]


def test_a_version_that_nothing_shows_is_not_guessed():
    turns = [("server", PLAIN_5)] * 3
    (fault,) = read(*turns)
    assert fault.endswith("they fit several remembered values, so give --remember version=4|5")
    assert read(*turns, remembered={"version": 5}) == [b"hi"] * 3
    assert read(*turns, remembered={"version": 3}) == [b"\0hi"] * 3


def test_only_the_loss_of_the_first_message_puts_the_version_in_doubt():
    _, *payloads = read(("client", CONNECT_5), ("client", PLAIN_5, "lost"), ("client", PLAIN_5), late=False)
    assert payloads == [b"hi"]
    (fault,) = read(("client", CONNECT_5, "lost"), ("client", PLAIN_5), late=False)
    assert "--remember" in fault


def test_every_command_takes_the_values(tmp_path):
    capture = tmp_path / "capture"
    capture.write_bytes(pcap([Tcp(ports=(40000, 1883)).send("server", PLAIN_5 * 2)]))
    for name, *options in ["decode"], ["explain", "--example"], ["survey"], ["check", "--against"]:
        result = run("wirebook", name, "mqtt", *options, capture, "--remember", "version=5")
        assert result.returncode == 0, result.stdout + result.stderr
        if name == "decode":
            assert (
                run("wirebook", "encode", "mqtt", "--hex", input=result.stdout).stdout.split()
                == [PLAIN_5.hex()] * 2
            )
        elif name == "explain":
            assert 'remember="version=5"' in result.stdout


def test_lines_of_hex_follow_the_state_and_bring_it_to_encode():
    frames = [PLAIN_3.hex(), CONNECT_5.hex(), PLAIN_5.hex()]
    lines = run("wirebook", "decode", "mqtt", "--hex", "--origin", "client", input="\n".join(frames)).stdout
    first, _, last = map(json.loads, lines.splitlines())
    assert (first["fields"], last["remembered"]) == (last["fields"], {"version": 5})
    assert run("wirebook", "encode", "mqtt", "--hex", input=lines).stdout.split() == frames


def test_samples_say_what_they_need_remembered():
    lines = run("wirebook", "sample", "mqtt", "--count", "3").stdout.splitlines()
    samples = list(map(json.loads, lines))
    assert {each["remembered"]["version"] for each in samples if each["message"] == "auth"} == {5}
    assert {each["remembered"]["version"] for each in samples if each["message"] == "publish"} == {4, 5}
    frames = [each.pop("frame") for each in samples]
    again = run("wirebook", "encode", "mqtt", "--hex", input="\n".join(map(json.dumps, samples)))
    assert again.stdout.split() == frames


@pytest.mark.parametrize(
    ("setting", "words"),
    [("5", "write NAME=VALUE"), ("verson=5", "did you mean"), ("version=256", "it is 0 to 255")],
)
def test_a_bad_setting_is_refused(setting, words):
    result = run("wirebook", "sample", "mqtt", "--remember", setting)
    assert (result.returncode, words in " ".join(result.stderr.replace("│", "").split())) == (2, True)


@pytest.mark.parametrize("version", [4, 5])
def test_whatever_is_lost_no_payload_is_read_in_the_wrong_version(version):
    total = sum((lossy.mqtt_trial(MQTT, version, lossy.CUTS["as written"], n) for n in range(20)), Counter())
    assert (total["false"], total["found"] >= 0.95 * total["whole"] > 500) == (0, True), total
