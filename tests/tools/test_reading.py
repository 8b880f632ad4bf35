import io
import os
import pickle
from contextlib import closing

import pytest

import wirebook
from tests.tools.capture.packets import Tcp, pcap
from tests.tools.traffic.test_decode import ANSWER, TURNS
from tests.tools.traffic.test_secrecy import DAMAGED, leaks, mqtt_capture
from wirebook.protocols import modbus
from wirebook.tools import reading


def test_messages_come_with_their_place_and_faults_in_theirs(tmp_path):
    packets = Tcp(ports=(40000, 1502)).talk(*TURNS * 2)
    (tmp_path / "capture").write_bytes(pcap(packets[:2] + packets[3:])[:-1])
    found = list(wirebook.read_capture("modbus", tmp_path / "capture", ports=[1502]))
    message = modbus.server.ReadHoldingRegisters(transaction=1, unit=17, values=[555, 0, 100])
    peers = "192.0.2.1:40000", "192.0.2.2:1502"
    assert found[0] == wirebook.Captured(message, "server", 1_700_000_002.0005, 3, 1, *peers, None, ANSWER)
    faults = [each for each in found if isinstance(each.message, wirebook.CaptureError)]
    assert (len(found), [fault.connection for fault in faults]) == (5, [None, 1])
    assert str(pickle.loads(pickle.dumps(found))) == str(found)  # as a worker of a cluster sends them


def test_printing_a_known_message_or_a_fault_shows_no_secret(tmp_path):
    (tmp_path / "capture").write_bytes(mqtt_capture(*DAMAGED))
    for each in wirebook.read_capture("mqtt", tmp_path / "capture"):
        if not isinstance(each.message, wirebook.Unknown):
            assert not leaks(f"{each.message} {each.message!r}")
        assert "frame=" not in repr(each).replace(repr(each.message), "")


def test_wrong_arguments_raise(tmp_path):
    (tmp_path / "capture").write_text("hello")
    with pytest.raises(wirebook.CaptureError, match="neither pcap nor pcapng"):
        next(wirebook.read_capture("modbus", tmp_path / "capture"))
    with pytest.raises(ValueError, match="no phase 'x'"):
        next(wirebook.read_capture("modbus", tmp_path / "capture", phase="x"))


@pytest.mark.parametrize("claims_to_seek", [False, True], ids=["posix", "windows"])
def test_a_pipe_is_read_as_it_comes(claims_to_seek, monkeypatch):
    class Pipe(io.BufferedReader):
        def seekable(self):
            return claims_to_seek

    source, sink = os.pipe()
    monkeypatch.setattr(reading, "open", lambda *_: Pipe(io.FileIO(source)), raising=False)
    with open(sink, "wb", buffering=0) as writer:
        writer.write(pcap(Tcp(ports=(40000, 502)).talk(*TURNS)))
        os.set_blocking(source, False)  # Reading on would fail, and not hang.
        with closing(wirebook.read_capture("modbus", "pipe")) as found:
            assert next(found).origin == "client"
