"""The files of `build --target c`, as their users meet them."""

import re
import subprocess

import pytest

from tests.generate.c.programs import STRICT, cc
from tests.support import program, protocol, run
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.compiler.outputs import outputs_of

AWKWARD = """<protocol name="string" transport="udp" title="Ends */ early ??/">
  <p>*/ #error prose ??/</p>
  <enum name="code" type="u64">
    <value name="ok" is="0"><p>/* wb_load64be(</p></value> <value name="OK" is="0xffffffffffffffff"/>
  </enum>
  <struct name="codec">
    <member name="class" type="u8"/> <member name="class_" type="u8"/> <member name="NULL" type="u8"/>
    <member name="uint8_t" type="u8"/> <member name="errno" type="u8"/> <member name="größe" type="u8"/>
    <member name="__LINE__" type="u8"/> <member name="STRING_OK" type="u8"/> <member name="INT8_MAX"
      type="u8"/>
    <member name="wb_bytes" type="u8"/> <member name="string_text" type="code"/> <member name="in" type="u8"/>
  </struct>
  <message name="message" origin="both">
    <member name="data" type="codec" count="1"/>
    <member name="2nd" type="text" size="5" constant="&quot;??/\\"/>
    <example bytes="0102030405060708090a ffffffffffffffff 0b 223f3f2f5c">{"data": [{"class": 1, "class_": 2,
      "NULL": 3, "uint8_t": 4, "errno": 5, "größe": 6, "__LINE__": 7, "STRING_OK": 8, "INT8_MAX": 9,
      "wb_bytes": 10, "string_text": "OK", "in": 11}]}</example>
  </message>
</protocol>"""


def write(compiled, folder):
    """Gives the files' stem."""
    files = outputs_of(compiled, None, ["c"])
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    return next(iter(files)).removesuffix(".h")


def run_examples(stem, folder, *flags, compiler="gcc"):
    cc(*STRICT, *flags, "-I.", f"{stem}.c", f"{stem}_test.c", "-lz", cwd=folder, compiler=compiler)
    return subprocess.run([folder / "a.out"], capture_output=True, text=True)


@pytest.mark.parametrize(
    ("spec", "compiler", "level"),
    [
        ("dns", "gcc", "-Os"),
        ("modbus_rtu", "gcc", "-Os"),
        ("mqtt", "clang", "-O0"),
        ("websocket", "clang", "-O0"),
    ],
)
def test_the_examples_pass_without_a_warning(spec, compiler, level, tmp_path):
    compiled = compile_spec(spec)
    count = sum(len(message.examples) for message in compiled.layout.messages)
    result = run_examples(write(compiled, tmp_path), tmp_path, level, compiler=compiler)
    assert (result.returncode, result.stdout) == (0, f"{count} of {count} examples passed\n")


def test_the_test_program_notices_a_wrong_codec(tmp_path):
    source = tmp_path / f"{write(compile_spec('modbus'), tmp_path)}.c"
    source.write_text(source.read_text().replace("at[0] << 8 | at[1]", "at[0] << 8 | (at[1] & 0xfe)"))
    result = run_examples("modbus", tmp_path)
    assert result.returncode == 1
    assert re.search(r"modbus.xml:\d+: \w+: the bytes decode as other values", result.stdout)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_any_name_and_any_prose_work(compiler, tmp_path):
    stem = write(compile_bytes(AWKWARD.encode(), "awkward.xml"), tmp_path)
    assert run_examples(stem, tmp_path, compiler=compiler).stdout == "2 of 2 examples passed\n"


def test_headers_work_together_from_cpp(tmp_path):
    stems = [
        write(each, tmp_path) for each in (compile_bytes(AWKWARD.encode(), "a.xml"), compile_spec("dns"))
    ]
    (tmp_path / "main.cpp").write_text(
        "".join(f'#include "{stem}.h"\n' for stem in stems)
        + """int main() {
            dns_codec codec;
            dns_client_message message;
            const uint8_t frame[] = {0};
            dns_init(&codec, nullptr, 0);
            return dns_client_decode(&codec, frame, sizeof frame, &message) != DNS_ERROR_CUT_SHORT;
        }"""
    )
    cc(*STRICT, "-c", "dns.c", cwd=tmp_path, compiler="gcc")
    cc(*STRICT[1:], "-std=c++11", "main.cpp", "dns.o", cwd=tmp_path, compiler="g++")
    assert subprocess.run([tmp_path / "a.out"]).returncode == 0


def test_it_has_no_mutable_globals_and_calls_only_string_functions(tmp_path):
    cc(
        *STRICT,
        "-fno-stack-protector",
        "-c",
        f"{write(compile_spec('mqtt'), tmp_path)}.c",
        cwd=tmp_path,
        compiler="gcc",
    )
    listing = subprocess.run([program("nm"), "mqtt.o"], cwd=tmp_path, capture_output=True, text=True).stdout
    symbols = [line.split()[-2:] for line in listing.splitlines()]
    assert {kind.lower() for kind, _ in symbols} <= {"t", "r", "u"}
    assert {name for kind, name in symbols if kind == "U"} <= {"memcmp", "memcpy", "memmove", "memset"}


def test_what_c_cannot_work_out_is_refused_with_its_line(tmp_path):
    members = '<member name="a" type="u64"/> <member name="b" type="u8" guard="a * a * a * a > 5"/>'
    (tmp_path / "vast.xml").write_text(
        protocol(f'<message name="m" origin="client">{members}</message>', 'transport="udp"')
    )
    result = run("wirebook", "build", "vast.xml", "-o", "out", "--target", "c", cwd=tmp_path)
    assert result.returncode == 1
    assert "vast.xml:2" in result.stderr and "more than 192 bits" in result.stderr
    assert not (tmp_path / "out").exists()
