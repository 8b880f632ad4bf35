import gzip
import json
import signal
import threading
from datetime import datetime

import can
import pyarrow.parquet
import pytest

import wirebook
from tests.can_frames import FRAMES, write_capture
from tests.support import DATA, run
from wirebook.cli.ports import opened_bus
from wirebook.compiler.compiled import compile_spec
from wirebook.tools.traffic.source import Source

TRACTOR = DATA / "dbc" / "tractor.dbc"
tractor = wirebook.load(TRACTOR)
DRIVE = tractor.server.Drive(Speed=12.5, Coolant=85, Gear=1, Torque=25, Tilt=0)
POSITION = tractor.server.Position(Height=1.5, Area=5)
WANTED = [DRIVE, POSITION, wirebook.Unknown("server", 0x80000100, bytes.fromhex("80000100 01 000000 01"))]


@pytest.mark.parametrize("name", ["a.log", "a.log.gz", "a.asc", "a.asc.gz", "a.BLF", "227.pcap", "113.pcap"])
def test_every_kind_of_log_gives_the_same(name, tmp_path):
    path = tmp_path / name
    if path.suffix == ".pcap":
        write_capture(path, int(path.stem))
    else:
        with can.Logger(path) as writer:
            for frame in FRAMES:
                writer(frame)
    found = list(wirebook.read_capture(TRACTOR, path))
    assert [each.message for each in found] == WANTED
    assert [round(each.time - found[0].time, 3) for each in found] == [0, 2, 3]
    assert found[0].time == 1.7e9 or ".asc" in name  # whose writer takes the date from the clock


@pytest.mark.parametrize(
    "line",
    [
        "\ufeff(1.5) can0 100#e2047d0100c80000 R\r\n\r\n",
        "(1.5) can0 100##1E2047D0100C80000",
        "(1.5) can0 100#E2047D0100C80000_F",
        "  can0  100   [8]  E2 04 7D 01 00 C8 00 00\n",
        " (001.500000)  can0  RX - -  100  [08]  E2 04 7D 01 00 C8 00 00   '..}.....'\n",
    ],
)
def test_candump_is_read_in_its_usual_forms(line, tmp_path):
    (path := tmp_path / "dump").write_bytes(line.encode())
    assert [(each.message, each.bus) for each in wirebook.read_capture(TRACTOR, path)] == [(DRIVE, "can0")]


def test_bad_lines_are_named_and_what_holds_no_data_is_counted():
    lines = [
        "can0 100 [8] E2",
        "(1) can0 300#",
        "x" * 9000,
        "(2) can0 300#R",
        "(3) can0 20000004#00",
        "(4) can0 100#E2",
    ]
    result = run("wirebook", "decode", TRACTOR, input="\n".join(lines))
    found = [each.get("error") or each["message"] for each in map(json.loads, result.stdout.splitlines())]
    assert [each[:6] for each in found] == ["line 1", "Wake", "line 3", "Drive."]
    assert result.returncode == 1 and "remote frame ×1, error frame ×1" in result.stderr


@pytest.mark.parametrize(("name", "words"), [("a.txt", "no candump log"), ("a.blf", "python-can stopped")])
def test_what_is_no_log_is_refused_with_the_cause(name, words, tmp_path):
    (path := tmp_path / name).write_text("date Thu Jan 1\n" * 50)
    result = run("wirebook", "decode", TRACTOR, path)
    assert (
        result.returncode == 1 and words in result.stdout + result.stderr and "Traceback" not in result.stderr
    )


def test_dates_explained_errors_and_lines_for_cansend_are_read(tmp_path):
    lines = [
        " (2023-11-14 22:13:20.250000)  can0  300   [0] ",
        "  can0  20000004   [8]  00 04 00 00 00 00 00 00   ERRORFRAME",
        "\tcontroller-problem{rx-error-warning}",
        "100#E2047D0100C80000",
        " (2023-13-14 22:13:20.250000)  can0  300   [0] ",
    ]
    (path := tmp_path / "dump").write_text("\n".join(lines))
    wake, drive, fault = wirebook.read_capture(TRACTOR, path)
    assert wake.time == datetime(2023, 11, 14, 22, 13, 20, 250000).timestamp()
    assert (drive.message, drive.bus) == (DRIVE, None) and "line 5" in str(fault.message)


@pytest.mark.parametrize(("name", "words"), [("a.blf", "is cut off"), ("a.log.gz", "gzip data is damaged")])
def test_a_log_that_is_cut_off_gives_its_start_and_says_so(name, words, tmp_path):
    with can.Logger(path := tmp_path / name) as writer:
        for number in range(500):
            writer(can.Message(1.7e9 + number**2 / 7, 0x300, is_extended_id=False))
    path.write_bytes(path.read_bytes()[:-300])
    *frames, fault = wirebook.read_capture(TRACTOR, path)
    assert len(frames) > 100 and words in str(fault.message)


def test_a_german_asc_file_is_read_and_its_other_lines_are_counted(tmp_path):
    lines = [
        "date Mit Mär 15 10:00:00.000 2023",
        "base hex  timestamps absolute",
        "internal events logged",
        "// Prüfstand",
        " 0.100000 1  100  Rx   d 8 E2 04 7D 01 00 C8 00 00",
        " 0.2#0000 1  100  Rx   d 8 E2 04 7D 01 00 C8 00 00",
        "",
        " 0.300000 1  300  Rx   d 0",
    ]
    (path := tmp_path / "a.asc").write_bytes("\r\n".join(lines).encode("cp1252"))
    result = run("wirebook", "decode", TRACTOR, path)
    found = [(each["packet"], each["message"]) for each in map(json.loads, result.stdout.splitlines())]
    assert found == [(5, "Drive"), (8, "Wake")]
    assert "1 left out: packets that are lines without a CAN frame; the first is 6" in result.stderr


def test_a_log_without_frames_says_so(tmp_path):
    (path := tmp_path / "a.log.gz").write_bytes(gzip.compress(b"\n"))
    assert [str(each.message) for each in wirebook.read_capture(TRACTOR, path)] == ["the log holds no frame"]


def test_a_log_becomes_tables(tmp_path):
    wirebook.write_tables(TRACTOR, DATA / "dbc" / "field.log", tmp_path)
    (row,) = pyarrow.parquet.read_table(tmp_path / "server.Tool.parquet").drop_columns("time").to_pylist()
    assert (row["bus"], row["Kind"], row["Flow"], row["Depth"]) == ("can0", "Sprayer", 0x1234, None)


def test_messages_go_to_python_can_and_back():
    for message, frame in (DRIVE, FRAMES[0]), (POSITION, FRAMES[2]):
        assert wirebook.to_can(tractor, message).equals(frame, timestamp_delta=None, check_channel=False)
        assert wirebook.from_can(tractor, frame) == message
    with pytest.raises(wirebook.DecodeError, match="remote"):
        wirebook.from_can(tractor, FRAMES[1])


def test_a_live_bus_is_read_until_it_is_interrupted():
    name = f"bus{threading.get_ident()}"
    with opened_bus(f"virtual:{name}") as live, can.Bus(name, "virtual") as sender:
        sender.send(FRAMES[0])
        observed = iter(Source(compile_spec(TRACTOR), live))
        assert next(observed).message == DRIVE
        signal.raise_signal(signal.SIGINT)
        assert list(observed) == []


def test_lines_for_people_name_the_bus_and_no_connection():
    lines = run("wirebook", "decode", TRACTOR, DATA / "dbc" / "field.log", "--text").stdout.splitlines()
    assert [line.split(" ", 1)[1] for line in lines[::2]] == [
        "can0 Drive  Speed=12.5 Coolant=85.0 Gear=Low Torque=25.0 Tilt=0",
        "can1 unknown 0x7df (2015)  000007df020000000201",
    ]
