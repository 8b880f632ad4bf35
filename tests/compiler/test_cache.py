import errno
import subprocess
import sys
from unittest import mock

import pytest

import wirebook
from tests.support import protocol
from wirebook.compiler import cache, compiled
from wirebook.compiler.specs import BUNDLED, bundled_names
from wirebook.generate.python import module
from wirebook.runtime.engine.program import default_engine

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
        with mock.patch.object(module, "generate", wraps=module.generate) as generate:
            return result.module.encode(result.module.client.M1()).hex(), generate.called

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
    for path in (tmp_path / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert [load(), load()] == [("01", True), ("01", False)]


@pytest.mark.skipif(sys.platform == "win32", reason="modes are those of POSIX")
def test_a_folder_that_others_can_write_is_not_read(load, tmp_path):
    load()
    (tmp_path / "cache").chmod(0o777)
    assert load() == ("01", True)


def test_a_cache_on_a_read_only_disk_is_used(load):
    load()
    refusal = OSError(errno.EROFS, "Read-only file system")
    with mock.patch("os.utime", side_effect=refusal), mock.patch("os.open", side_effect=refusal):
        assert load() == ("01", False)


def test_a_copy_that_cannot_be_stored_leaves_nothing_behind(load, tmp_path):
    load()
    for path in (names := set((tmp_path / "cache").iterdir())):
        path.unlink()
        path.mkdir()
    assert load() == ("01", True) and set((tmp_path / "cache").iterdir()) == names


@pytest.mark.parametrize("folder", ["", "big.xml/cache"])
def test_it_loads_without_a_cache(load, tmp_path, monkeypatch, folder):
    monkeypatch.setenv("WIREBOOK_CACHE", folder and str(tmp_path / folder))
    assert [load(), load()] == [("01", True)] * 2


def test_only_the_latest_are_kept_and_no_other_file_is_touched(load, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_KEPT", 2)
    load()
    (tmp_path / "cache" / "notes").write_text("mine")
    load("u16")
    assert len(list((tmp_path / "cache").iterdir())) == 3 and load("u16") == ("0001", False)


def test_each_engine_has_its_own_codec(load, tmp_path, monkeypatch):
    usual = default_engine()
    with mock.patch.dict("os.environ", WIREBOOK_ENGINE="python"):
        load()
    load()
    assert wirebook.load(tmp_path / "big.xml").CODEC.engine == usual


def test_from_the_cache_the_compiler_is_imported_only_to_word_an_error(load, tmp_path):
    load()
    script = """
import sys, wirebook
codec = wirebook.load(sys.argv[1])
print([name for name in ("lowering", "layout", "planning") if f"wirebook.{name}" in sys.modules])
try:
    codec.client.decode(b"\\x01\\x00")
except wirebook.DecodeError as error:
    print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "big.xml"], capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["[]", "m1 at byte 1: 1 byte left over"], done.stderr


def test_faults_and_warnings_come_from_the_cache_with_the_name_that_was_given(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    more = '<type name="t" type="u8" display="mac"/>\n<type name="wrong" type="u99"/>'
    (tmp_path / "big.xml").write_text(protocol(FRAME.format("u8") + MESSAGES + more, 'transport="udp"'))
    found = []
    for name in ("big.xml", "big.xml", "./big.xml"):
        monkeypatch.setattr(compiled, "_loaded", {})
        result = compiled.compile_spec(name, despite_faults=True)
        found.append(result.faults)
        assert [(fault.file, fault.is_warning) for fault in result.faults] == [(name, True), (name, False)]
        with pytest.raises(wirebook.DescriptionError, match="u99"):
            wirebook.load(name)
    assert found[0] == found[1] and len(list((tmp_path / "cache").iterdir())) == 2


@pytest.mark.parametrize("name", bundled_names())
def test_a_layout_from_the_cache_gives_the_same_codec(name, tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "LARGE", 1)
    monkeypatch.setenv("WIREBOOK_CACHE", str(tmp_path))
    sources = []
    for _ in range(2):
        monkeypatch.setattr(compiled, "_loaded", {})
        sources.append(compiled.compile_spec(BUNDLED / f"{name}.xml").source)
    assert sources[0] == sources[1] and list(tmp_path.iterdir())


def test_structs_that_nest_too_deep_to_be_stored_still_load(load, tmp_path):
    chain = "".join(
        f'<struct name="s{n}"><member name="a" type="s{(n + 1) % 400}" count-prefix="u8"/></struct>'
        for n in range(400)
    )
    (tmp_path / "big.xml").write_text(
        protocol(f'<include file="frame.xml"/>{MESSAGES}{chain}', 'transport="udp"')
    )
    assert [load(), load()] == [("01", True), ("01", False)]
