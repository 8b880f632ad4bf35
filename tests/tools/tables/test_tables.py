"""`decode --parquet` and `--csv`, read back by DuckDB and by Python's csv."""

import csv
import ipaddress
import resource
import struct
import subprocess
import sys
import tracemalloc
from datetime import UTC, datetime

import duckdb
import pytest
from pyarrow import parquet

import wirebook
from tests.random_descriptions import sound_description
from tests.support import SCRIPTS, protocol, run
from tests.tools.capture.packets import PORT, Tcp, pcap, udp
from tests.tools.traffic.test_any_description import frames
from tests.tools.traffic.test_decode import TURNS
from tests.tools.traffic.test_secrecy import DAMAGED, leaks, mqtt_capture
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import bundled_names
from wirebook.tools.tables import folder
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.secrecy import Secrecy

EVERY_KIND = """
<enum name="mood" type="u8"><value name="calm" is="0"/></enum>
<set name="rights" type="u8"><value name="read" is="1"/></set>
<struct name="point"><member name="x" type="i16"/><member name="pin" type="u8" secret="true"/></struct>
<struct name="tree"><member name="twigs" type="tree" count-prefix="u8"/></struct>
<union name="shape" tag="u8"><case name="none" tag="0"/>
  <case name="circle" tag="1"><member name="radius" type="u8"/></case></union>
<message name="all" origin="client">
  <member name="big" type="u64"/><member name="heat" type="i16" multiplier="10"/>
  <member name="ratio" type="f32"/><member name="on" type="bool"/>
  <member name="moods" type="mood" count="2"/><member name="rights" type="rights"/>
  <member name="host" type="u32" display="ipv4"/><member name="host6" type="bytes" size="16" display="ipv6"/>
  <member name="Time" type="u32" display="time"/><member name="points" type="point" count-prefix="u8"/>
  <member name="shapes" type="shape" count="2"/><member name="tree" type="tree"/>
  <member name="absent" type="u8" guard="not on"/><member name="raw" type="bytes" size="2"/>
  <member name="words" type="text"/>
</message>"""
FRAME = (
    bytes.fromhex("ffffffffffffffff ff83 ff800000 01 0009 05 c0000207")
    + ipaddress.ip_address("2001:db8::7").packed
    + bytes.fromhex("5f5e1000 01fffe63 000107 0100 00ff")
    + "zwölf".encode()
)


@pytest.fixture
def tabulate(tmp_path):
    def write(declarations, datagrams, format="csv"):
        spec, capture = tmp_path / "spec.xml", tmp_path / "capture"
        spec.write_text(protocol(declarations, f'transport="udp" port="{PORT}"'), encoding="utf-8")
        capture.write_bytes(pcap(map(udp, datagrams)))
        return wirebook.write_tables(spec, capture, tmp_path / "out", format)

    return write


def csv_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_parquet_keeps_types_lists_and_structs(tabulate, tmp_path):
    assert tabulate(EVERY_KIND, [FRAME], "parquet") == {"client.all": 1}
    table = duckdb.read_parquet(str(tmp_path / "out" / "client.all.parquet"))
    types = dict(zip(table.columns, map(str, table.types), strict=True))
    assert [types[name] for name in ("big", "heat", "ratio", "raw")] == ["UBIGINT", "DOUBLE", "FLOAT", "BLOB"]
    assert parquet.read_table(tmp_path / "out" / "client.all.parquet").to_pylist() == [
        {
            "number": 1,
            "_time": datetime(2023, 11, 14, 22, 13, 20, 500, UTC),
            "packet": 1,
            "connection": 1,
            "client": "192.0.2.1:50000",
            "server": "192.0.2.2:7000",
            "big": 2**64 - 1,
            "heat": -12.5,
            "ratio": float("-inf"),
            "on": True,
            "moods": ["calm", "9"],
            "rights": ["read", "4"],
            "host": "192.0.2.7",
            "host6": "2001:db8::7",
            "Time": datetime(2020, 9, 13, 12, 26, 40, tzinfo=UTC),
            "points": [{"x": -2, "pin": None}],
            "shapes": [{"case": "none", "circle": None}, {"case": "circle", "circle": {"radius": 7}}],
            "tree": '{"twigs": [{"twigs": []}]}',
            "absent": None,
            "raw": b"\0\xff",
            "words": "zwölf",
        }
    ]


def test_parquet_keeps_units_also_of_lists_and_in_structs(tabulate, tmp_path):
    declarations = """<struct name="pack">
          <member name="amps" type="u16" scale="0.05" offset="-1600" unit="A"/>
        </struct>
        <message name="m" origin="client"><member name="pack" type="pack"/>
          <member name="cells" type="u8" count="2" unit="V"/></message>"""
    tabulate(declarations, [bytes.fromhex("7c06 0304")], "parquet")
    table = parquet.read_table(tmp_path / "out" / "client.m.parquet", columns=["pack", "cells"])
    assert table.to_pylist() == [{"pack": {"amps": -12.5}, "cells": [3, 4]}]
    assert table.field("pack").type.field("amps").metadata == {b"unit": b"A"}
    assert table.field("cells").metadata == {b"unit": b"V"}


def test_a_named_value_of_a_scaled_number_stays_a_number_beside_its_label(tabulate, tmp_path):
    declarations = """<enum name="speed" type="u8" scale="0.5"><value name="invalid" is="255"/></enum>
        <struct name="axle"><member name="wheels" type="speed" count="2"/></struct>
        <message name="m" origin="client">
          <member name="Own" type="speed"/><member name="own_label" type="u8"/>
          <member name="axle" type="axle"/><member name="hidden" type="speed" secret="true"/></message>"""
    tabulate(declarations, [bytes.fromhex("ff 07 03ff ff"), bytes.fromhex("05 08 ff00 00")], "parquet")
    table = parquet.read_table(tmp_path / "out" / "client.m.parquet").to_pydict()
    assert dict(list(table.items())[-6:]) == {
        "Own": [127.5, 2.5],
        "_Own_label": ["invalid", None],
        "own_label": [7, 8],
        "axle": [
            {"wheels": [1.5, 127.5], "wheels_label": [None, "invalid"]},
            {"wheels": [127.5, 0.0], "wheels_label": ["invalid", None]},
        ],
        "hidden": [None, None],
        "hidden_label": [None, None],
    }


def test_csv_has_json_for_what_nests(tabulate, tmp_path):
    tabulate(EVERY_KIND, [FRAME])
    (row,) = csv_rows(tmp_path / "out" / "client.all.csv")
    assert list(row.values())[1:] == [
        *("2023-11-14T22:13:20.000500Z", "1", "1", "192.0.2.1:50000", "192.0.2.2:7000"),
        *("18446744073709551615", "-12.5", "-inf", "true", '["calm", "9"]', '["read", "4"]'),
        *("192.0.2.7", "2001:db8::7", "2020-09-13T12:26:40Z", '[{"x": -2, "pin": null}]'),
        '[{"case": "none"}, {"case": "circle", "circle": {"radius": 7}}]',
        *('{"twigs": [{"twigs": []}]}', "", "00ff", "zwölf"),
    ]


def test_no_text_in_csv_is_a_formula_and_each_can_be_restored(tabulate, tmp_path):
    marked = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1", "\0=1", "＝1", "'quoted"]
    plain = ["a=1", 'a",=1', "a\r\n=1", ""]
    message = '<message name="m" origin="client"><member name="=cmd" type="text"/></message>'
    tabulate(message, [text.encode() for text in marked + plain])
    cells = [row["'=cmd"] for row in csv_rows(tmp_path / "out" / "client.m.csv")]
    assert cells == [f"'{text}" for text in marked] + plain


def test_an_epoch_and_kept_bytes_reach_the_cells(tabulate, tmp_path):
    body = '<member name="at" type="u32" epoch="1900"/><member name="note" type="text" invalid="keep"/>'
    tabulate(f'<message name="m" origin="client">{body}</message>', [bytes.fromhex("83aa7e81 636166e9")])
    (row,) = csv_rows(tmp_path / "out" / "client.m.csv")
    assert (row["at"][:19], row["note"]) == ("1970-01-01T00:00:01", r"caf\xe9")


def test_any_name_gives_a_file_of_its_own_inside_the_folder(tabulate, tmp_path):
    names = "../../up", "a", "A", "unknown", "語" * 100
    frame = '<frame><member name="id" type="u8" selects="message"/><body/></frame>'
    messages = (f'<message name="{name}" origin="client" id="{id}"/>' for id, name in enumerate(names))
    tabulate(frame + "".join(messages), [bytes([id]) for id in range(6)])
    stems = "..%2F..%2Fup", "a", "A~2", "unknown", "unknown~2", "語" * 64
    assert {path.name for path in (tmp_path / "out").iterdir()} == {f"client.{stem}.csv" for stem in stems}


def test_a_time_that_no_calendar_has_is_kept_as_a_fault(tabulate, tmp_path):
    message = '<message name="m" origin="client"><member name="at" type="u64" display="time"/></message>'
    assert tabulate(message, [b"\xff" * 8]) == {"client.m": 1, "errors": 1}
    assert "at is 18446744073709551615" in csv_rows(tmp_path / "out" / "errors.csv")[0]["error"]


def test_the_command_filters_reports_faults_and_replaces_only_its_own(tmp_path):
    packets = Tcp(ports=(40000, 502)).talk(*TURNS * 3)
    (tmp_path / "whole").write_bytes(pcap(packets))
    (tmp_path / "lossy").write_bytes(pcap(packets[:4] + packets[5:]))
    options = "--parquet", "out", "--csv", "out"
    result = run("wirebook", "decode", "modbus", "lossy", *options, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert "out: 5 rows in 2 tables; 1 fault in errors.parquet, first: the capture misses 12" in result.stderr
    assert duckdb.sql(f"select packet, missing from '{tmp_path}/out/errors.parquet'").fetchall() == [(6, 12)]

    assert (
        run("wirebook", "decode", "modbus", "whole", *options, "--origin=server", cwd=tmp_path).returncode
        == 0
    )
    files = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in files] == [f"server.read_holding_registers.{s}" for s in ("csv", "parquet")]
    for path in files:
        assert duckdb.sql(f"select count(*), max(packet) from '{path}'").fetchall() == [(3, 8)]
        assert path.stat().st_mode & 0o777 == 0o600
        path.write_text("mine")
        result = run("wirebook", "decode", "modbus", "whole", f"--{path.suffix[1:]}", "out", cwd=tmp_path)
        assert (result.returncode, "not replaced" in result.stderr, path.read_text()) == (1, True, "mine")


def test_a_run_that_fails_leaves_the_earlier_tables(tabulate, tmp_path):
    tabulate(EVERY_KIND, [FRAME])
    with pytest.raises(wirebook.CaptureError, match="neither pcap nor pcapng"):
        wirebook.write_tables(tmp_path / "spec.xml", tmp_path / "spec.xml", tmp_path / "out", "csv")
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["client.all.csv"]


@pytest.mark.parametrize("show", [False, True])
def test_secrets_stay_hidden(tmp_path, show):
    (tmp_path / "capture").write_bytes(mqtt_capture(*DAMAGED))
    wirebook.write_tables("mqtt", tmp_path / "capture", tmp_path / "out", show_secrets=show)
    tables = [
        parquet.read_table(path).drop_columns(["time", "client"]) for path in (tmp_path / "out").iterdir()
    ]
    assert leaks(str([table.to_pylist() for table in tables])) == show


@pytest.mark.parametrize("source", [*bundled_names(), *range(12)])
def test_every_message_of_any_description_fits_its_table(tmp_path, source):
    compiled = compile_spec(source) if isinstance(source, str) else sound_description(source)[1]
    seen = list(frames(compiled, 1))
    for format, count in (
        ("parquet", lambda p: parquet.read_table(p).num_rows),
        ("csv", lambda p: len(csv_rows(p))),
    ):
        with folder.TableFolder(tmp_path, format, Secrecy(Anatomy(compiled), show=True)) as tables:
            for observed in seen:
                tables.add(observed)
        assert sum(map(count, tmp_path.glob(f"*.{format}"))) == sum(tables.counts.values()) >= len(seen)


@pytest.mark.parametrize("format", ["parquet", "csv"])
def test_memory_does_not_grow_with_the_capture(tmp_path, monkeypatch, format):
    monkeypatch.setattr(folder, "MAX_BUFFERED", 200_000)

    def peak(count):
        (tmp_path / "capture").write_bytes(pcap(Tcp(ports=(40000, 502)).talk(*TURNS * count)))
        tracemalloc.start()
        try:
            wirebook.write_tables("modbus", tmp_path / "capture", tmp_path / "out", format)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    _, small, large = map(peak, (1, 200, 2000))
    assert large < 1.5 * small
    query = f"select count(distinct packet) from '{tmp_path}/out/server.*.{format}'"
    assert duckdb.sql(query).fetchall() == [(2000,)]


def test_there_may_be_more_tables_than_open_files(tmp_path):
    frame = '<frame><member name="id" type="u16" selects="message"/><body/></frame>'
    messages = "".join(f'<message name="m{id}" origin="client" id="{id}"/>' for id in range(100))
    (tmp_path / "spec.xml").write_text(protocol(frame + messages, 'transport="udp"'))
    (tmp_path / "capture").write_bytes(pcap(udp(struct.pack(">H", id)) for id in range(100)))
    command = [SCRIPTS / "wirebook", "decode", "spec.xml", "capture", "--parquet", "out"]
    subprocess.run(
        command,
        cwd=tmp_path,
        check=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)),
    )
    assert len(list((tmp_path / "out").iterdir())) == 100


def test_without_pyarrow_the_extra_is_named(tabulate, monkeypatch):
    monkeypatch.delitem(sys.modules, "wirebook.tools.tables.parquet_file", raising=False)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(wirebook.WirebookError, match=r"\.\[parquet\]"):
        tabulate(EVERY_KIND, [FRAME], "parquet")
