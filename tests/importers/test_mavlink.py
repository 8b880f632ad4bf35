import gzip
import json
import random
import shutil

import pyarrow.parquet
import pytest
from pymavlink import mavutil

import wirebook
from tests.importers.pymavlink_oracle import DIALECTS, assert_same, check_dialect, oracle, random_message
from tests.support import DATA, run
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.tools.convert import convert
from wirebook.tools.diff.comparison import compare
from wirebook.tools.diff.text import as_text

ROVER = DATA / "mavlink" / "rover.xml"
COMMON = DIALECTS / "common.xml"
rover = wirebook.load(ROVER)


def heartbeats(count):
    link = oracle("minimal").MAVLink(None, 1, 1)
    return [link.heartbeat_encode(2, 3, 81, mode, 4).pack(link) for mode in range(count)]


def changed(tmp_path, old, new):
    """A copy of the rover's dialect with one edit."""
    folder = shutil.copytree(ROVER.parent, tmp_path / "new")
    assert old in ROVER.read_text()
    (folder / ROVER.name).write_text(ROVER.read_text().replace(old, new))
    return folder / ROVER.name


@pytest.mark.parametrize("dialect", ["common", "test", "icarous"])
def test_every_message_gives_the_values_of_pymavlink_and_encodes_back(dialect):
    assert check_dialect(dialect, rounds=2) >= 4


def test_enums_are_merged_and_get_the_types_of_their_fields():
    assert {each.name: each.value for each in rover.RoverTask} == {
        "ROVER_TASK_DIG": 1,
        "ROVER_TASK_REST": 2,
        "ROVER_TASK_DRILL": 300,
    }
    frame = rover.encode(rover.client.RoverState(speed=-5, task=300, lamps=3, all_lamps=256))
    fields = rover.to_json(rover.server.decode(frame))["fields"]
    assert fields["lamps"] == ["ROVER_LAMP_FRONT", "ROVER_LAMP_REAR"]
    assert (fields["task"], fields["all_lamps"]) == ("ROVER_TASK_DRILL", ["ROVER_LAMP_MAST"])


def test_units_and_prose_reach_the_page():
    page = wirebook.reference_page(ROVER)
    for words in (
        "cm/s",
        "Not known if INT16_MAX.",
        "Deprecated since 2024-05",
        "<th>param1</th><td><strong>Depth",
        "_LAMP_NONE",
    ):
        assert words in page
    assert "param2" not in page


def test_the_frame_needs_no_values_and_the_sides_share_their_classes():
    assert rover.client.Heartbeat is rover.server.Heartbeat
    ours = rover.client.Heartbeat(type=6, autopilot=8, base_mode=0, custom_mode=0, system_status=4)
    link = oracle("minimal").MAVLink(None, 255, 190)
    theirs = link.heartbeat_encode(6, 8, 0, 0, 4)
    assert rover.encode(ours) == theirs.pack(link)
    assert rover.encode(wirebook.replace(ours, magic=0xFE)) == theirs.pack(link, force_mavlink1=True)


def test_a_field_keeps_its_name_where_the_frame_has_the_same(tmp_path):
    codec = wirebook.load(changed(tmp_path, '"wheels"', '"magic"'))
    state = codec.client.RoverState(speed=0, task=0, lamps=0, magic=6, packet_magic=0xFE)
    assert codec.encode(state)[0] == 0xFE and codec.client.decode(codec.encode(state)) == state


def test_extensions_that_the_dialect_lacks_are_passed_over(tmp_path):
    newer = wirebook.load(changed(tmp_path, "<extensions/>", '<extensions/><field type="double" name="x"/>'))
    frame = newer.encode(newer.client.RoverState(speed=5, task=0, lamps=0, wheels=4))
    assert rover.client.decode(frame).speed == 5


def test_binary_parameter_values_keep_their_zeros():
    codec, link = wirebook.load(COMMON), oracle("common").MAVLink(None)
    frame = link.param_ext_set_encode(1, 1, b"ISO", b"\0\1", 3).pack(link)
    assert codec.client.decode(frame).param_value == "\0\1"


def test_a_serial_log_with_noise_and_unknown_ids_loses_no_good_frame(tmp_path):
    rng, link, good = random.Random(1), oracle("common").MAVLink(None), heartbeats(200)
    foreign = link.attitude_encode(1, 2, 3, 4, 5, 6, 7).pack(link)
    # The last is the head of an unknown frame, whose length covers many good ones.
    between = [b"", foreign, foreign[:-9], b"\xfe\0boot", b"\xfd\xff\0\0\0\1\1\x1e\0\0"]
    (tmp_path / "log").write_bytes(b"".join(rng.choice(between) + frame for frame in good))
    lines = map(
        json.loads,
        run("wirebook", "decode", ROVER, "--origin", "server", tmp_path / "log").stdout.splitlines(),
    )
    found = [line for line in lines if line.get("message") == "HEARTBEAT"]
    assert [line["fields"]["custom_mode"] for line in found] == list(range(200))
    assert {line["origin"] for line in found} == {"server"}


def records(frames):
    return [(1_700_000_000_000_000 + 250_000 * at).to_bytes(8) + frame for at, frame in enumerate(frames)]


def test_a_tlog_gives_what_pymavlink_reads_in_it(tmp_path, monkeypatch):
    monkeypatch.setenv("MAVLINK20", "1")
    rng, module, path = random.Random(2), oracle("common"), tmp_path / "flight.tlog"
    link, classes = module.MAVLink(None, 1, 1), [module.mavlink_map[id] for id in (0, 24, 30, 253)]
    frames = (random_message(rng.choice(classes), rng).pack(link, rng.random() < 0.3) for _ in range(300))
    path.write_bytes(b"".join(records(frames)))
    theirs = mavutil.mavlink_connection(str(path), dialect="common")
    for ours, wanted in zip(wirebook.read_capture(COMMON, path), iter(theirs.recv_msg, None), strict=True):
        assert_same(wirebook.load(COMMON), ours.message, wanted)
        assert ours.time == pytest.approx(wanted._timestamp, abs=1e-5)
    theirs.close()


def test_damage_in_a_tlog_is_reported_and_costs_only_its_records(tmp_path):
    parts = records(heartbeats(7))
    parts[1], parts[4], parts[6] = parts[1][:-5], parts[4][:-1] + b"\0", parts[6][:12]
    (path := tmp_path / "FLIGHT.TLOG").write_bytes(b"".join(parts))
    found = [
        getattr(each.message, "custom_mode", str(each.message)) for each in wirebook.read_capture(ROVER, path)
    ]
    assert [each for each in found if isinstance(each, int)] == [0, 2, 3, 5]
    assert found[1] == "skipped 24 bytes at byte 29 of the log: no whole record is there"
    assert "checksum" in found[4] and found[6].startswith("skipped 12 bytes")


def test_a_tlog_may_be_gzipped_and_its_clock_may_jump_but_not_for_one_record(tmp_path):
    parts = records(heartbeats(6))
    for at in (1, 4, 5):
        parts[at] = b"\1" + parts[at][1:]
    (path := tmp_path / "flight.tlog.gz").write_bytes(gzip.compress(b"".join(parts)))
    first, fault, *rest = wirebook.read_capture(ROVER, path)
    assert "the time of record 2 is damaged" in str(fault.message)
    assert [each.message.custom_mode for each in (first, *rest)] == list(range(6))
    assert [each.time is None for each in rest] == [True, False, False, False, False]


def test_a_line_for_people_has_the_time_the_message_and_then_the_header(tmp_path):
    (path := tmp_path / "flight.tlog").write_bytes(b"".join(records(heartbeats(1))))
    _, name, *fields = run("wirebook", "decode", ROVER, path, "--text").stdout.split()
    assert (name, fields[0], fields[-1]) == ("HEARTBEAT", "custom_mode=0", "compid=1")


def test_a_tlog_becomes_tables(tmp_path):
    (path := tmp_path / "flight.tlog").write_bytes(b"".join(records(heartbeats(3))))
    assert run("wirebook", "decode", ROVER, path, "--parquet", tmp_path).returncode == 0
    table = pyarrow.parquet.read_table(tmp_path / "server.HEARTBEAT.parquet")
    assert table["custom_mode"].to_pylist() == [0, 1, 2]
    assert table["time"][1].value == 1_700_000_000_250_000_000


def test_a_client_exchanges_heartbeats_and_a_command_with_pymavlink(monkeypatch):
    monkeypatch.setenv("MAVLINK20", "1")
    mav = wirebook.load(COMMON)
    vehicle = mavutil.mavlink_connection("udpin:127.0.0.1:0", source_system=1, dialect="common")
    with (
        vehicle.port,
        wirebook.connect_blocking(mav, port=vehicle.port.getsockname()[1], transport="udp") as link,
    ):
        gcs = mav.MavType.MAV_TYPE_GCS
        link.send(mav.client.Heartbeat(type=gcs, autopilot=8, base_mode=0, custom_mode=0, system_status=0))
        assert vehicle.recv_match(type="HEARTBEAT", blocking=True, timeout=30).type == 6
        vehicle.mav.heartbeat_send(2, 3, 81, 0, 3)
        assert link.receive(30).type is mav.MavType.MAV_TYPE_QUADROTOR
        arm, params = mav.MavCmd.MAV_CMD_COMPONENT_ARM_DISARM, {f"param{n}": n == 1 for n in range(1, 8)}
        link.send(
            mav.client.CommandLong(target_system=1, target_component=1, command=arm, confirmation=0, **params)
        )
        command = vehicle.recv_match(type="COMMAND_LONG", blocking=True, timeout=30)
        assert (command.command, command.param1, command.get_srcSystem()) == (400, 1.0, 255)
        vehicle.mav.command_ack_send(command.command, 0)
        answer = link.receive(30)
        assert (answer.command, answer.result) == (arm, mav.MavResult.MAV_RESULT_ACCEPTED)


def test_the_converted_dialect_is_the_same_protocol(tmp_path):
    (path := tmp_path / "ours.xml").write_text(convert(compile_spec(ROVER)), encoding="utf-8")
    assert compile_spec(path).faults == []
    assert compare(compile_spec(ROVER).layout, compile_spec(path).layout).changes == []


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        (
            'name="all_lamps" enum="ROVER_LAMP"/>',
            'name="all_lamps" enum="ROVER_LAMP"/><field type="int8_t" name="x"/>',
            False,
        ),
        ('units="m"/>', 'units="m"/><extensions/><field type="int8_t" name="x"/>', False),
        ('"wheels"', '"axles"', False),
        ('units="cm/s"', 'units="mm/s"', True),
        ("<extensions/>", '<extensions/><field type="int8_t" name="x"/>', True),
        ("<extensions/>", "", True),
        ('"speed"', '"pace"', True),  # the bytes stay, but CRC_EXTRA does not
    ],
)
def test_diff_knows_what_breaks_a_dialect(tmp_path, old, new, breaks):
    report = compare(compile_spec(ROVER).layout, compile_spec(changed(tmp_path, old, new)).layout)
    assert report.changes and report.breaks_wire == breaks
    assert {change.subject.tag for change in report.changes} == {"message"}


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('id="200"', 'id="600"', ["  message ROVER_STATE: id 200 → 600"]),
        ("</messages>", '<message id="7" name="NEW"/></messages>', ["  message NEW: added (id 7)"]),
        (
            "</enum>",
            '<entry value="9" name="GO"/></enum>',
            ["  enum ROVER_TASK", "    GO: added, for 9", "    reaches ROVER_STATE"],
        ),
    ],
)
def test_diff_tells_each_change_once_and_without_sides(tmp_path, old, new, said):
    report = compare(compile_spec(ROVER).layout, compile_spec(changed(tmp_path, old, new)).layout)
    assert as_text(report).splitlines()[3:-2] == said


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            '<messages><message id="1" name="A"><field type="uint9_t" name="a"/></message></messages>',
            "no type",
        ),
        ('<messages><message id="1" name="A"><feild type="char" name="a"/></message></messages>', "<feild>"),
        ('<messages><message id="1" name="A"><field type="char"/></message></messages>', "no usable name"),
        ('<messages><message id="1" name="A"><field type="char[256]" name="a"/></message></messages>', "256"),
        ('<messages><message id="x" name="A"/></messages>', "a number as its id"),
        ('<messages><message id="1" name="A"/><message id="1" name="B"/></messages>', "the id of B is taken"),
        ('<enums><enum name="E"><entry name="A" value="1+1"/></enum></enums>', "is no number"),
        ("<include>common.xml</include>", "no folder"),
    ],
)
def test_a_damaged_dialect_gets_a_fault_with_its_line(text, words):
    with pytest.raises(wirebook.DescriptionError) as caught:
        compile_bytes(f"<mavlink>\n{text}\n</mavlink>".encode(), "bad.xml")
    (fault,) = caught.value.faults
    assert fault.line == 2 and words in fault.message
