import re

import pytest

from tests.support import DATA, document_2004, kgs_vectors, run
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.compiler.reference import page_of
from wirebook.tools.convert import WIDTH, convert
from wirebook.tools.diff.comparison import compare

SMALL = DATA / "descriptions" / "dialect_2004_small.xml"


def converted(path):
    old = compile_spec(path)
    text = convert(old)
    return old, text, compile_bytes(text.encode(), "converted.xml")


@pytest.mark.parametrize("revision", ["small", "1.68", "1.78"])
def test_only_what_our_language_cannot_say_changes(revision):
    old, text, new = converted(SMALL if revision == "small" else document_2004(revision))
    assert not new.faults and not new.layout.description.imported_from
    assert new.layout.description.notices == old.layout.description.notices != []
    for change in compare(old.layout, new.layout).changes:
        is_link_to_nothing = revision == "small" and change.subject.name == "req_games"
        expected = "prose changed" if is_link_to_nothing else r"renamed from \w+ in JSON|removed; .* anyway"
        assert change.kind != "wire" and re.fullmatch(expected, change.text)
    assert all(len(line) <= WIDTH or line.lstrip().startswith("constant=") for line in text.splitlines())


def test_every_vector_reads_and_writes_as_before():
    old, _, new = converted(document_2004("1.78"))
    vectors = kgs_vectors()
    for vector in vectors:
        origin, frame = vector["origin"], bytes.fromhex(vector["frame"])
        message = new.codec.decode(origin, frame)
        assert new.codec.encode(message) == frame
        before, after = old.codec.to_json(old.codec.decode(origin, frame)), new.codec.to_json(message)
        assert (after["id"], after["fields"]) == (vector["id"], before["fields"])
    assert len(vectors) == 454


def test_the_layout_is_a_person_s():
    _, text, _ = converted(SMALL)
    assert (
        '  <type name="username" type="text" encoding="ascii" size="10">'
        "Ten ASCII characters at most.</type>\n"
        '  <type name="komi" type="i16" multiplier="2"/>\n'
    ) in text
    assert (
        '\n\n  <message name="add_time" origin="client" id="0x440d">\n'
        "    <p>Not tried yet.</p>\n"
        '    <member name="channel" type="u16"/>\n'
        '    <member name="time" type="seconds"/>\n'
        '    <member name="player" type="u8" default="0"/>\n'
        "  </message>\n\n"
    ) in text
    assert "<pre>\nlength &lt; 65536\n  id   &gt;= 0\n</pre>" in text


def test_all_of_the_prose_survives():
    prose = """<ul><li>one <b>bold</b>ly</li><li><p>two</p><ol><li>deep</li></ol></li></ul>
        a<br/>b\u00a0c ]]&gt; <table><tr><th>k</th><td/><td><ref ref="game"/></td></tr></table>
        <h4>&#x9b;2J</h4><font>plain</font>"""
    text = SMALL.read_text(encoding="utf-8").replace("Not tried yet.", prose + " word" * 60)
    old = compile_bytes(text.encode(), "old.xml")
    new = compile_bytes(convert(old).encode(), "new.xml")
    assert "add_time" not in [change.subject.name for change in compare(old.layout, new.layout).changes]
    assert "\u00a0" in convert(old) and "\x9b" not in convert(old)


def test_the_notice_reaches_the_page_of_the_result():
    assert "Keep this notice &lt;with&gt; the document" in page_of(converted(SMALL)[2])


def test_a_message_that_can_never_be_chosen_is_kept_in_a_comment():
    result = run("wirebook", "convert", SMALL)
    assert result.returncode == 0 and "dozed_off can never be chosen" in result.stderr
    (inside,) = re.findall(r"takes all its frames\.\n(.*?)-->", result.stdout, re.S)
    opened = result.stdout.replace("</protocol>", inside.replace("0x001c", "0x001d") + "</protocol>")
    message = compile_bytes(opened.encode(), "opened.xml").layout.messages[-1]
    assert message.source.paragraphs == ["Shares its id -- and its layout -- with the one above."]


def test_our_own_language_is_refused():
    result = run("wirebook", "convert", "cow")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "wirebook: cow.xml is in Wirebook's language already\n"
