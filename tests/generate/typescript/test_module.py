"""The generated module as a JavaScript program uses it."""

import json
import shutil

from tests.generate.typescript.node import PROGRAMS, node, run_program
from tests.snippets import NODE, SHAPE, members, one_message
from tests.support import DATA, program, protocol
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.generate.typescript.files import typescript_files


def compiled(text):
    return compile_bytes(text.encode(), "test.xml")


def test_values_are_javascripts_own(tmp_path):
    types = (
        SHAPE
        + '<set name="bits" type="u40"><value name="low" is="1"/><value name="top" is="0x8000000000"/></set>'
    )
    fields = members(
        small="i48", big="u64", few='u64 max="9"', bits="bits", shape="shape",
        data='bytes prefix="i8" null="-1"', extra='u8 guard="few"', mood='u8 default="7"',
    )  # fmt: skip
    run_program(tmp_path, "values", codec=compiled(one_message(fields, types)))


def test_secrets_limits_and_connections(tmp_path):
    tree = compiled(one_message(members(root="node"), NODE))
    run_program(tmp_path, "connections", mqtt=compile_spec("mqtt"), kgs=compile_spec("kgs"), tree=tree)


def test_noise_time_tls_and_shared_messages(tmp_path):
    run_program(
        tmp_path,
        "links",
        ubx=compile_spec("ubx"),
        postgresql=compile_spec("postgresql"),
        rover=compile_spec(DATA / "mavlink" / "rover.xml"),
    )


def test_compression_works_with_zlib_both_ways_and_is_bounded(tmp_path):
    codec, raw = (
        compiled(one_message(members(data=f'bytes coding="{coding}" max-plain-size="100000"')))
        for coding in ("zlib", "deflate")
    )
    run_program(tmp_path, "compression", codec=codec, raw=raw)


ODD_NAMES = [
    "__proto__",
    "constructor",
    "toString",
    "class",
    "data",
    "out",
    "find",
    "u8",
    "error",
    "undefined",
]
ODD_NAMES += ["*/ throw 1 /*", "</script>", "${x}`", '"', "\\", "a b", "名前", "0", "fields", "case"]


def odd_description():
    def escaped(text):
        return text.replace("<", "&lt;").replace('"', "&quot;")

    prose = "*/ throw 1; /* \u2028 throw 2; &lt;/script> @ts-nocheck"
    names = [*map(escaped, ODD_NAMES)]
    fields = "".join(f'<member name="{name}" type="u8" default="9">{prose}</member>' for name in names)
    values = "".join(f'<value name="{name}" is="{n}">{prose}</value>' for n, name in enumerate(names))
    cases = "".join(f'<case name="{name}" tag="{n}">{prose}</case>' for n, name in enumerate(names))
    structs = "".join(
        f'<struct name="{name}">{members(x="u8")}</struct>'
        for name in ["Message", "array", "json", "名前", "1"]
    )
    messages = "".join(
        f'<message name="{name}" origin="both" id="{n}">{fields}</message>' for n, name in enumerate(names)
    )
    frame = '<frame><member name="id" type="u8" selects="message"/><body/></frame>'
    last = (
        f'<message name="unknown" origin="client" id="99">{prose}{members(a="e", b="u", c="array")}</message>'
    )
    types = f'<enum name="e" type="u8">{values}</enum><union name="u" tag="u8">{cases}</union>{structs}'
    return compiled(f"<!-- a notice\nthrow 3\u2028throw 4 -->\n{protocol(frame + types + messages + last)}")


def test_any_name_works_and_prose_stays_text(tmp_path):
    run_program(tmp_path, "names", json.dumps(ODD_NAMES), codec=odd_description())
    assert "</script" not in (tmp_path / "codec.mjs").read_text(encoding="utf-8")


def test_the_declarations_pass_tsc_and_narrow_on_a_name(tmp_path):
    for name, each in {
        "kgs": compile_spec("kgs"),
        "mqtt": compile_spec("mqtt"),
        "odd": odd_description(),
    }.items():
        (tmp_path / f"{name}.d.ts").write_text(
            typescript_files(name, each.plan)[f"{name}.d.ts"], encoding="utf-8"
        )
    shutil.copy(PROGRAMS / "typed.ts", tmp_path)
    options = (
        "--strict --exactOptionalPropertyTypes --noEmit --target es2022 --lib es2022 --skipDefaultLibCheck"
    )
    node(program("tsc"), *options.split(), "typed.ts", cwd=tmp_path)
