import pytest

from tests.can_frames import write_capture
from tests.support import DATA
from wirebook.compiler.compiled import compile_spec


@pytest.mark.parametrize("link_type", [227, 113])
def test_the_dissector_claims_the_frames_that_it_knows(link_type, tshark):
    tshark.load(compile_spec(DATA / "dbc" / "tractor.dbc"))
    write_capture(tshark.capture, link_type)
    drive, position = tshark.info("tractor")
    assert drive.startswith("Drive Speed=12.5") and position.startswith("Position Height=1.5")
    assert tshark.column("frame.number", "-Y", "tractor.drive.coolant > 80") == ["1"]


def test_a_named_value_of_a_scaled_signal_is_shown_by_name_and_filtered_by_number(tshark):
    tshark.load(compile_spec(DATA / "dbc" / "tractor.dbc"))
    write_capture(tshark.capture, 227)
    tshark.capture.write_bytes(tshark.capture.read_bytes().replace(b"\xe2\x04\x7d", b"\xe2\x04\xff"))
    assert "Coolant=No sensor" in tshark.info("tractor")[0]
    assert "Coolant: No sensor (215 degC)" in tshark.run("-V")
    assert tshark.column("frame.number", "-Y", "tractor.drive.coolant == 215") == ["1"]


def test_a_unit_follows_the_number_and_not_its_label(tshark, tmp_path):
    text = (DATA / "dbc" / "tractor.dbc").read_text().replace('[0|2] ""', '[0|2] "step"')
    (database := tmp_path / "tractor.dbc").write_text(text)
    tshark.load(compile_spec(database))
    write_capture(tshark.capture, 227)
    assert "Gear: Low (1 step)\n" in tshark.run("-V")
