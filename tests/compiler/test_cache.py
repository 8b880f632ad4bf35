import sys

import pytest

from tests.support import protocol
from wirebook.compiler import cache, compiled

MESSAGES = "".join(f'<message name="m{id}" origin="both" shared="true" id="{id}"/>' for id in range(50))
FRAME = '<frame><member name="id" type="{}" selects="message"/><body/></frame>'


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Loads as a new process would. Gives the frame of m1, and whether the codec had to be generated."""
    monkeypatch.setenv("WIREBOOK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "big.xml").write_text(protocol(f'<include file="frame.xml"/>{MESSAGES}', 'transport="udp"'))

    def load(id_type="u8"):
        (tmp_path / "frame.xml").write_text(protocol(FRAME.format(id_type)))
        monkeypatch.setattr(compiled, "_loaded", {})
        result = compiled.compile_spec(tmp_path / "big.xml")
        return result.module.encode(result.module.client.M1()).hex(), "source" in vars(result)

    return load


def test_a_large_codec_is_generated_once_for_each_state_of_its_files(load):
    assert [load(), load(), load("u16"), load()] == [
        ("01", True),
        ("01", False),
        ("0001", True),
        ("01", False),
    ]


def test_another_version_of_wirebook_generates_it_again(load, monkeypatch):
    load()
    monkeypatch.setattr(cache, "_toolkit", lambda: b"newer")
    assert load() == ("01", True)


def test_a_damaged_copy_is_replaced(load, tmp_path):
    load()
    (path,) = (tmp_path / "cache").iterdir()
    path.write_bytes(path.read_bytes()[:-9])
    assert [load(), load()] == [("01", True), ("01", False)]


@pytest.mark.skipif(sys.platform == "win32", reason="modes are those of POSIX")
def test_a_folder_that_others_can_write_is_not_read(load, tmp_path):
    load()
    (tmp_path / "cache").chmod(0o777)
    assert load() == ("01", True)


@pytest.mark.parametrize("folder", ["", "big.xml/cache"])
def test_it_loads_without_a_cache(load, tmp_path, monkeypatch, folder):
    monkeypatch.setenv("WIREBOOK_CACHE", folder and str(tmp_path / folder))
    assert [load(), load()] == [("01", True)] * 2


def test_only_the_latest_are_kept_and_no_other_file_is_touched(load, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_KEPT", 1)
    load()
    (tmp_path / "cache" / "notes").write_text("mine")
    load("u16")
    assert len(list((tmp_path / "cache").iterdir())) == 2 and load("u16") == ("0001", False)
