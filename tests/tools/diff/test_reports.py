import json
import re

import pytest

from tests.support import DATA, document_2004, protocol, run
from tests.tools.diff.edits import FRAME, description, expanded, message
from tests.tools.diff.witness import compiled, diff, samples, witness
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import BUNDLED, bundled_names
from wirebook.runtime.message import ORIGINS
from wirebook.tools.diff.comparison import compare
from wirebook.tools.diff.page import as_page
from wirebook.tools.diff.text import as_json, as_text

SMALL = (DATA / "descriptions" / "dialect_2004_small.xml").read_text(encoding="utf-8")
KGS = (BUNDLED / "kgs.xml").read_text(encoding="utf-8")
MORE_COMMENTS = """<message type="442d" name="more_comments" src="{}">
  <member name="channel" type="U16"/> <member name="node" type="U32"/>
</message>"""


def summary(report):
    return [(change.kind, change.subject.title, change.member, change.text) for change in report.changes]


def reach(change):
    return [f"{each.origin} {each.key}" for each in change.messages]


def run_diff(tmp_path, old, new, *options):
    for name, text in (("old.xml", old), ("new.xml", new)):
        (tmp_path / name).write_text(text, encoding="utf-8")
    return run("wirebook", "diff", "old.xml", "new.xml", *options, cwd=tmp_path)


def small_pair():
    added = MORE_COMMENTS.format("client") + MORE_COMMENTS.format("server")
    new = SMALL.replace("</body>", f"{added}</body>").replace("Not tried yet.", "Gives a player time.")
    return SMALL, new.replace("1.64", "1.65")


def real_pair():
    new = document_2004("1.68").read_text(encoding="utf-8")
    old, removed = re.subn(r'<message type="442d".*?</message>', "", new, flags=re.S)
    old, reworded = re.subn(r'(<message [^>]*name="add_time"[^>]*>)', r"\1<p>Not tried yet.</p>", old)
    assert (removed, reworded) == (2, 1)
    return old.replace("Revision: 1.68", "Revision: 1.64"), new


@pytest.mark.parametrize("pair", [small_pair, real_pair])
def test_what_happened_between_revisions_1_64_and_1_65(pair, tmp_path):
    result = run_diff(tmp_path, *pair(), "--format", "json")
    found = [(c["kind"], c["origin"], c["name"]) for c in json.loads(result.stdout)["changes"]]
    assert found == [
        ("addition", "client", "more_comments"),
        ("addition", "server", "more_comments"),
        ("prose", "client", "add_time"),
    ]
    assert result.returncode == 0


def test_the_text_form(tmp_path):
    assert run_diff(tmp_path, *small_pair()).stdout == (
        "old.xml (1.64) → new.xml (1.65)\n\n"
        "Compatible additions\n"
        "  client message more_comments: added (id 0x442d)\n"
        "  server message more_comments: added (id 0x442d)\n\n"
        "Prose only\n"
        "  client message add_time\n"
        "    [-Not tried yet.-] {+Gives a player time.+}\n\n"
        "The wire holds: 2 additions, 1 prose change.\n"
    )


def test_the_json_form():
    report = as_json(diff(SMALL, SMALL.replace('type="I8"', 'type="I16"')))
    line = SMALL.splitlines().index('      <member name="handicap" type="I8"/>') + 1
    assert report["breaks_wire"] and report["counts"] == {"wire": 1, "api": 0, "addition": 0, "prose": 0}
    assert report["changes"] == [
        {
            "kind": "wire",
            "element": "struct",
            "name": "game",
            "origin": None,
            "member": "handicap",
            "text": "i8 → i16",
            "old_line": line,
            "new_line": line,
            "messages": [{"origin": "server", "message": "upd_games"}],
            "prose": [],
        }
    ]


@pytest.mark.parametrize("format", ["text", "JSON", "html"])
def test_a_break_gives_status_1_in_every_format(format, tmp_path):
    old, new = reversed(small_pair())
    result = run_diff(tmp_path, old, new, "--format", format)
    assert (result.returncode, result.stderr) == (1, "") and "removed (id 0x442d)" in result.stdout


def test_a_faulty_side_is_named(tmp_path):
    result = run_diff(tmp_path, SMALL, description("{a u99}"))
    assert (result.returncode, result.stdout) == (1, "") and result.stderr.startswith("new.xml:2: ")


def test_the_real_revisions_break_where_their_codecs_do():
    old, new = (compiled(document_2004(each).read_text(encoding="utf-8")) for each in ("1.68", "1.78"))
    report = compare(old.layout, new.layout)
    broken = {name for change in report.of_kind("wire") for name in reach(change)}
    sides = (zip(old.codec.side(side).kinds, old.layout.sent_by(side), strict=True) for side in ORIGINS)
    names = {kind.cls: f"{each.origin} {each.key}" for side in sides for kind, each in side}
    game_ended = "server", bytes.fromhex("4e00 0202 02000000") + bytes(70), None
    telling = [sample for sample in (*samples(old, 8), game_ended) if witness(old, new, [sample])]
    shown = {names[type(old.codec.decode(*sample))] for sample in telling}
    assert broken == shown and "server game_record" in broken
    assert {
        ("wire", "struct game_record", "score", "multiplier 4 → 2 (type score16 → score16_2)"),
        ("api", "server message login_done", "", "renamed from unknown_030c"),
        (
            "api",
            "server message add_global_challenges",
            "games",
            "is now a list, of which older frames hold one item",
        ),
        ("prose", "type score16_4", "", "renamed from score16"),
    } <= set(summary(report))


@pytest.mark.parametrize("name", bundled_names())
def test_a_file_saved_another_way_has_no_changes(name, tmp_path):
    for file in BUNDLED.glob("*.xml"):  # also those that it includes
        text = "\ufeff" + file.read_text(encoding="utf-8").replace("\n", "\r\n\r\n\t")
        (tmp_path / file.name).write_bytes(text.encode())
    old, new = (compile_spec(spec).layout for spec in (name, tmp_path / f"{name}.xml"))
    assert as_text(compare(old, new)).endswith("No changes.\n")


def test_a_changed_type_is_named_once_and_followed_into_its_messages():
    (change,) = diff(KGS, KGS.replace('type="i16" multiplier="2"', 'type="i16" multiplier="4"')).changes
    assert (change.kind, change.subject.title, change.text) == ("wire", "type komi", "multiplier 2 → 4")
    # By way of a struct in a struct in a list, and of a union's case.
    assert {"server add_global_challenges", "server upd_tree", "client new_game"} <= set(reach(change))
    assert "client add_time" not in reach(change)


def test_the_byte_order_of_the_protocol_is_named_once():
    assert summary(diff(KGS, KGS.replace('byte-order="little"', 'byte-order="big"'))) == [
        ("wire", "protocol kgs", "", "byte order little → big"),
        ("wire", "protocol kgs", "", "bit order low → high"),
    ]


def test_one_edit_can_break_one_message_and_spare_another():
    users = message("{p point}", "last") + message("{p point}{z u8}", "inside", "id='2'")
    old, new = (
        description(f"<struct name='point'>{{x u8}}{more}</struct>|{users}")
        for more in ("", "{y u8 guard='remaining'}")
    )
    found = [(change.kind, reach(change)) for change in diff(old, new).changes]
    assert found == [("wire", ["client inside"]), ("addition", ["client last"])]


def test_unknown_bytes_may_shrink_under_their_name():
    report = diff(description("{rest unknown size='4'}"), description("{a u16}{rest unknown size='2'}"))
    assert {change.kind for change in report.changes} == {"api"}


def test_constants_of_the_2004_dialect_are_on_the_wire():
    report = diff(SMALL, SMALL.replace('name="WHITE" value="1"', 'name="WHITE" value="2"'))
    assert summary(report) == [("wire", "enum COLOUR", "WHITE", "1 → 2")]


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ('transport="tcp"', 'transport="udp"', "wire"),
        ('transport="tcp"', 'transport="tcp udp"', "addition"),
        ('port="1"', 'port="2"', "api"),
        ('title="A"', 'title="B"', "prose"),
        ('revision="1"', 'revision="2"', None),
    ],
)
def test_the_attributes_of_the_protocol(old, new, kind):
    report = diff(*(protocol(expanded(FRAME + message()), each) for each in (old, new)))
    assert [change.kind for change in report.changes] == ([kind] if kind else [])


def test_on_a_stream_without_lengths_a_shorter_message_ahead_cuts_frames_short():
    long, short = message("{a u8}{b u8}", "long", ""), message("{a u8 max='9'}", "short", "")
    for transport, breaks in (("tcp", True), ("udp", False)):
        sides = (protocol(expanded(each), f'transport="{transport}"') for each in (long, short + long))
        assert diff(*sides).breaks_wire == breaks


def test_structs_that_double_at_each_level_are_compared_once_each():
    levels = "".join(f"<struct name='s{n}'>{{a s{n + 1}}}{{b s{n + 1}}}</struct>" for n in range(23))
    types = f"<frame>{{id u8 selects='message'}}<body/></frame>{levels}<struct name='s23'>{{a u8}}</struct>|"
    old, new = description(types + "{a s0}"), description(types.replace("{a u8}", "{a i8}") + "{a s0}")
    assert [change.subject.name for change in diff(old, new).changes] == ["s23"]
    assert not diff(description(types + f"{{a unknown size='{2**23}'}}"), old).breaks_wire


def test_a_change_in_very_long_prose_is_found_between_its_common_ends():
    old, new = (description("word " * 3000 + f"{middle} " + "more " * 3000) for middle in ("cold", "hot"))
    assert "… word word word word [-cold-] {+hot+} more more more more …" in as_text(diff(old, new))


def test_prose_and_names_stay_text():
    name = "&lt;img/src=x&gt;"
    report = diff(description("Old.{a u8}"), description(f"&#x9b;2J&lt;script&gt;{{{name} u16}}"))
    assert "\x9b" not in as_text(report) and "\\x9b2J" in as_text(report)
    assert "<img" not in as_page(report) and as_page(report).count("<script>") == 1
