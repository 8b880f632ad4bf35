import pytest

import wirebook
from tests.importers.cantools_oracle import check_file, check_signals_alone
from tests.random_databases import random_database
from tests.support import DATA, run
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.tools.convert import convert
from wirebook.tools.diff.comparison import compare
from wirebook.tools.diff.text import as_text
from wirebook.tools.sampler.sampler import Sampler

TRACTOR = DATA / "dbc" / "tractor.dbc"
TEXT = TRACTOR.read_text()


def changed(old, new):
    assert old in TEXT
    return compile_bytes(TEXT.replace(old, new, 1).encode(), "tractor.dbc")


def fields(compiled, frame):
    return compiled.codec.to_json(compiled.codec.server.decode(bytes.fromhex(frame)))["fields"]


def test_the_sample_gives_the_values_of_cantools_and_encodes_back():
    tally = check_file(TRACTOR, 20)
    assert tally["frames"] == 261 and tally["labels of scaled signals"] >= 1


NO_SENSOR = "00000100 08 000000 0000ff0100000000"


def test_a_label_of_a_scaled_signal_is_its_name_and_still_its_number():
    tractor = wirebook.load(TRACTOR)
    drive = tractor.server.decode(bytes.fromhex(NO_SENSOR))
    assert drive.Coolant is tractor.CoolantValues.NO_SENSOR and drive.Coolant + 1 == 216
    line = tractor.to_json(drive)
    assert line["fields"]["Coolant"] == "No sensor"
    for typed in ("No sensor", " no Sensor", 215):
        again = tractor.from_json(line | {"fields": line["fields"] | {"Coolant": typed}})
        assert again.Coolant is drive.Coolant and tractor.encode(again) == bytes.fromhex(NO_SENSOR)


def test_a_signal_keeps_its_name_in_python_beside_its_table():
    tractor = wirebook.load(TRACTOR)
    assert (
        tractor.server.decode(bytes.fromhex("00000200 04 000000 00000000")).Kind is tractor.KindValues.PLOUGH
    )


def test_people_are_shown_the_label_without_a_unit(tmp_path):
    (log := tmp_path / "a.log").write_text(
        "(1.0) can0 100#0000ff0100000000\n(2.0) can0 100#0000fe0100000000\n"
    )
    first, second = run("wirebook", "decode", TRACTOR, log, "--text").stdout.splitlines()
    assert "Coolant=No sensor " in first and "Coolant=214.0 " in second
    lines = run("wirebook", "explain", TRACTOR, log).stdout.splitlines()
    assert [line.partition("Coolant")[2].strip() for line in lines if "Coolant" in line] == [
        "No sensor",
        "214.0 degC",
    ]


@pytest.mark.parametrize("scale", ["1,0", "1,10", "0.5,0"])
def test_a_start_value_is_not_taken_for_a_label_that_looks_like_it(scale):
    text = f"""BO_ 1 M: 1 A\n SG_ s : 0|8@1+ ({scale}) [0|0] "" A
        BA_ "GenSigStartValue" SG_ 1 s 2;\nVAL_ 1 s 5 "1" 6 "2" 7 "12" ;"""
    module = compile_bytes(text.encode(), "a.dbc").module
    assert module.encode(module.server.M())[8:] == b"\2"


def test_a_label_that_no_double_can_stand_for_stays_prose():
    text = b'BO_ 1 M: 8 A\n SG_ s : 0|64@1+ (0.5,0) [0|0] "" A\nVAL_ 1 s 18446744073709551615 "None" ;'
    compiled = compile_bytes(text, "a.dbc")
    assert compiled.faults == [] and "means “None”" in convert(compiled)


@pytest.mark.parametrize("seed", range(3))
def test_so_do_signals_of_any_width_order_and_place_that_overlap(seed, tmp_path):
    (path := tmp_path / "random.dbc").write_text(random_database(seed))
    assert compile_spec(path).faults == []
    assert check_signals_alone(path, 5) > 150


def test_a_signal_outside_its_range_decodes_and_an_encoder_rounds():
    assert fields(compile_spec(TRACTOR), "00000100 08 000000 ffff000300000000")["Speed"] == 655.35
    tractor = wirebook.load(TRACTOR)
    frame = tractor.encode(tractor.client.Drive(Speed=0.026, Gear=0, Torque=0, Tilt=0))
    assert frame[8:11].hex() == "03003c"  # and Coolant has its start value


def test_a_frame_may_be_longer_than_its_message_but_not_shorter():
    assert fields(compile_spec(TRACTOR), "00000200 08 000000 00000003 ffffffff") == {"Kind": "Not used (3)"}
    with pytest.raises(wirebook.DecodeError, match="needs 4 bytes"):
        fields(compile_spec(TRACTOR), "00000200 03 000000 000000")


def test_samples_agree_where_signals_overlap():
    compiled = compile_bytes(
        b'BO_ 1 M: 4 A\n SG_ a : 0|32@1- (1,0) [0|0] "" A\n SG_ b : 5|20@0+ (2,0) [0|0] "" A', "a.dbc"
    )
    sampler = Sampler(compiled.layout, compiled.codec)
    samples = [sampler.seeded(compiled.layout.messages[0], 1, number) for number in range(30)]
    assert len({each.frame for each in samples}) > 10
    assert all(compiled.codec.server.decode(each.frame) == each.message for each in samples)


SAVED = TEXT.replace("degC", "°C")


@pytest.mark.parametrize(
    "data",
    [
        SAVED.encode("windows-1252"),
        SAVED.encode("utf-8-sig"),
        SAVED.encode("utf-16"),
        SAVED.replace("\n", "\r\n").encode(),
        SAVED.replace("\n", "\r").encode(),
        SAVED.replace(";\n", "\n").replace("ground\n", "ground;\n").encode(),
        SAVED.replace(";\nVAL_", "; VAL_").encode(),
        SAVED.replace(" : ", ":").replace("@1+ ", " @ 1 + ").replace("(0.", "( .").encode(),
        SAVED.replace("\n SG_", "\n\n\tsg_").replace("BO_ 512", "// a remark\nBO_ 512").encode(),
        SAVED.replace("CM_ BO_ 256", "CM_ 256")
        .replace('256 Gear 0 "Neutral" 1 "Low" 2 "High"', "256 Gear Gears")
        .encode(),
        SAVED.replace("(0.1,0)", "(1.00000000000000006E-001,0.0)").encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    compiled = compile_bytes(data, "tractor.DBC")
    assert compiled.faults == []
    assert convert(compiled) == convert(compile_bytes(SAVED.encode(), "tractor.DBC"))


@pytest.mark.parametrize(
    ("old", "new", "line", "words", "signals"),
    [
        ("52|11@1-", "60|11@1-", 20, "does not fit", 11),
        ("52|11@1-", "52|0@1-", 20, "has 0 bits", 11),
        ("52|11@1-", "52|11@2-", 20, "byte order", 11),
        ("52|11@1- (1,0)", "52|11@1- (1;0)", 20, "expected ','", 11),
        ("52|11@1- (1,0)", "52|11@1- (0,0)", 20, "the factor 0", 11),
        ('Tilt : 52|11@1- (1,0) [0|0] "" Cab', "Tilt", 20, "found no more", 11),
        ("SG_ Tilt", "SG_ Torque", 20, "is taken", 12),
        ('"km/h"', '"km/h', 16, "in quotes", 11),
        ("BO_ 768", "BO_ 99999", 33, "over 11 bits", 12),
        ("BO_ 768", "BO_ 1073741824", 33, "over 29 bits", 12),
        ("BO_ 768", "BO_ 512", 26, "is given again", 7),
        ("Wake: 0", "Wake: 65", 33, "65 bytes", 12),
        ("BO_ 2566844926", "B0_ 2566844926", 22, "no keyword", 10),
        ("BO_ 2566844926 Position:", "BO_ 2566844926 Position", 22, "expected ':'", 10),
        ("VAL_ 256 Gear", "VAL_ 256 Geer", 43, "has no signal", 12),
        ("VAL_ 256 Gear", "VAL_ 257 Gear", 43, "no message 257", 12),
        ("VAL_ 256 Gear 0", "VAL_ 256 Gear 4", 43, "cannot be 4", 12),
        ('tractor moves."', "tractor moves.", 36, "in quotes", 12),
        ("Fault Nozzle", "Fault Fault", 30, "in a circle", 11),
        ("Fault Nozzle", "Fault Hose", 30, "by no signal", 11),
    ],
)
def test_a_slip_gets_a_warning_with_its_line_and_the_rest_is_read(old, new, line, words, signals):
    compiled = changed(old, new)
    assert any(each.line == line and words in each.message for each in compiled.faults), compiled.faults
    assert sum(len(message.body.values) for message in compiled.layout.sent_by("client")) == signals


@pytest.mark.parametrize("name", ["2017_5", "if", "remaining", "größe", "u8"])
def test_any_name_will_do_for_a_multiplexer(name):
    compiled = compile_bytes(TEXT.replace("Kind", name).encode(), "a.dbc")
    assert list(fields(compiled, "00000200 04 000000 0a000000").values()) == ["Plough", 1.0]


@pytest.mark.parametrize("data", [b"", b'VERSION ""', bytes(range(256)), b"<html></html>"])
def test_what_is_no_database_is_a_fault(data):
    with pytest.raises(wirebook.DescriptionError, match="describes no message"):
        compile_bytes(data, "a.dbc")


def test_the_converted_database_is_the_same_protocol(tmp_path):
    (path := tmp_path / "ours.xml").write_text(run("wirebook", "convert", TRACTOR).stdout, encoding="utf-8")
    assert compile_spec(path).faults == []
    assert compare(compile_spec(TRACTOR).layout, compile_spec(path).layout).changes == []


@pytest.mark.parametrize(
    ("old", "new", "words", "breaks"),
    [
        (
            " SG_ Tilt",
            ' SG_ Horn : 26|2@1+ (1,0) [0|0] "" Cab\n SG_ Tilt',
            "Horn: added (u2) in bits that were free",
            False,
        ),
        (" SG_ Tilt", ' SG_ Horn : 25|2@1+ (1,0) [0|0] "" Cab\n SG_ Tilt', "Horn: added", True),
        ('"km/h"', '"mph"', "Speed: unit km/h → mph", True),
        ("(1,-40)", "(1,-50)", "offset -40.0 → -50.0", True),
        ("BO_ 768", "BO_ 2147484416", "id 0x300 (768) → 0x00000300 (768, extended)", True),
        ("BO_ 768", "BO_ 516 Horn: 0 Cab\nBO_ 768", "added, with id 0x204 (516)", False),
        ("SG_ Tilt", "SG_ Lean", "Lean: renamed from Tilt", False),
        ("16|8@1+", "23|8@0+", "No changes", False),
        (
            "0|16@1+",
            "7|16@0+",
            "Speed: 16 bits from bit 0 little-endian → 16 bits from bit 7 big-endian",
            True,
        ),
        ("24|2@1+", "26|2@1+", "Gear: 2 bits from bit 24 little-endian → 2 bits from bit 26", True),
        ("24|2@1+", "48|2@1+", "1 break", True),
        ("(0.5,0)", "(0.25,0)", "Torque", True),
        ("(1,-40)", "(1,-50)", "Coolant: offset -40.0 → -50.0", True),
        ('255 "No sensor"', '254 "Shorted" 255 "No sensor"', "Shorted", False),
        ('255 "No sensor"', '254 "No sensor"', "No sensor", True),
        ("Tool: 4", "Tool: 8", "4 → 8", True),
        ("Depth Kind 0-0", "Depth Kind 2-2", "guard", True),
        (' SG_ Tilt : 52|11@1- (1,0) [0|0] "" Cab', "", "Tilt: removed", True),
    ],
)
def test_diff_goes_by_the_bits_of_each_signal(old, new, words, breaks):
    report = compare(compile_spec(TRACTOR).layout, changed(old, new).layout)
    assert words in as_text(report) and report.breaks_wire == breaks
