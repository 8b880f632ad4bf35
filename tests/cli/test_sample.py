import json
import subprocess
import sys
import tracemalloc

from tests.support import DATA, protocol, run
from wirebook.compiler.compiled import compile_bytes


def sample(*arguments):
    result = run("wirebook", "sample", *arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def test_each_line_encodes_to_its_frame():
    printed = sample("kgs", "--count", 2)
    frames = [json.loads(line)["frame"] for line in printed.splitlines()]
    assert run("wirebook", "encode", "kgs", "--hex", input=printed).stdout.split() == frames
    assert sample("kgs", "--count", 2, "--hex").split() == frames


def test_a_seed_fixes_each_sample_whatever_else_is_asked_for():
    everything = sample("mqtt", "--seed", 7, "--count", 3).splitlines()
    some = sample("mqtt", "publish", "--origin", "SERVER", "--seed", 7, "--count", 2).splitlines()
    assert len(some) == 2
    assert set(some) < set(everything)
    assert set(some).isdisjoint(sample("mqtt", "--seed", 8).splitlines())


def test_lines_name_their_phase():
    printed = sample(DATA / "descriptions" / "minecraft.xml", "--phase", "status")
    assert {json.loads(line)["phase"] for line in printed.splitlines()} == {"status"}


def test_an_unknown_message_is_wrong_usage():
    result = run("wirebook", "sample", "cow", "gues")
    assert (result.returncode, result.stdout) == (2, "")
    assert "guess" in result.stderr


def test_a_message_without_a_valid_frame_is_reported_once_and_the_rest_go_on(tmp_path):
    message = '<message name="{}" origin="client"><member name="n" type="u8" max="{}"/></message>'
    (tmp_path / "p.xml").write_text(protocol(message.format("wide", 9) + message.format("narrow", 5)))
    result = run("wirebook", "sample", tmp_path / "p.xml", "--count", 3)
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 3)
    assert result.stderr.count("found no narrow from the client") == 1


def test_it_needs_no_hypothesis():
    script = "import sys; sys.modules['hypothesis'] = None; from wirebook.cli.main import main; main()"
    result = subprocess.run([sys.executable, "-c", script, "sample", "cow"], capture_output=True, text=True)
    assert result.stdout == sample("cow")


def test_a_large_codec_is_compiled_without_holding_its_whole_syntax_tree():
    members = '<member name="a" type="u8"/><member name="b" type="text" prefix="u8"/>'
    messages = "".join(
        f'<message name="m{n}" origin="client" id="{n}">{members}</message>' for n in range(500)
    )
    frame = '<frame><member name="id" type="u16" selects="message"/><body/></frame>'
    compiled = compile_bytes(protocol(frame + messages).encode(), "large.xml")
    size = len(compiled.source)
    tracemalloc.start()
    try:
        assert compiled.codec.decode("client", bytes.fromhex("01f3 07 01 61")).b == "a"
        assert tracemalloc.get_traced_memory()[1] < 40 * size  # in one piece it takes about 100 times
    finally:
        tracemalloc.stop()
