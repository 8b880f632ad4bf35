import re

import pytest

import wirebook
from tests.support import document_2004, kgs_vectors
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.compiler.reference import page_of

# A document of our own in the dialect, for when the real ones are absent.
SAMPLE = b"""<html><head><title>Tea</title></head><body>
<h1>$Revision: 1.5 $</h1>
<type name="tag" type="A" length="3"/> <p>A short tag.</p>
<type name="warmth" type="I16" multiplier="2"/>
<enum name="LEAF"><member name="GREEN " value=" 6 / 4"/></enum>
<struct name="cup"><member name="full" type="I8"/>
  <member name="note" type="STRING" guard-member="full" guard-cond="&lt; 0"/></struct>
<div><message type="0001" name="pour" send="yes">Asks for <ref reply="result"/>, <blink>now</blink>.
  <member name="tag" type="tag" value='"tea"'/> Who asks.
  <member name="tag" type="U8 " value="time"/>
  <member name="warmth" type="warmth" default="0.5"/>
</message></div>
<message type="0002" name="result" src="server"><member name="cups" type="cup" array="yes"/></message>
<message type="000A" name="result" src="server">
  <member name="why" type="CONSTANT" value="one cup"/><member name="cup" type="cup"/></message>
<message type="0003" name="tree" src="server"><member name="tree" type="TREE"/></message>
</body></html>"""


@pytest.fixture
def sample():
    return compile_bytes(SAMPLE, "tea.xml")


def as_listed(value):
    """Our JSON form, put as the vectors put it: a repeated member once, a tree record as its values."""
    if isinstance(value, list):
        return [as_listed(item) for item in value]
    if isinstance(value, dict) and value.keys() == {"case", "fields"}:
        return as_listed(list(value["fields"].values()))
    if isinstance(value, dict):
        repeats = [name for name in value if name.endswith("_2") and value[name] == value.get(name[:-2])]
        return {name: as_listed(item) for name, item in value.items() if name not in repeats}
    return value


def as_json(name, value):
    if name == "tree":
        return [record["values"] for record in value]
    return str(value) if isinstance(value, int) and value > 2**53 else value


def test_every_vector_decodes_to_its_values_and_encodes_to_its_bytes():
    compiled = compile_spec(document_2004("1.78"))
    codec, vectors = compiled.codec, kgs_vectors()
    tags = {case.struct.name: case.tags[0] for case in compiled.layout.declarations["tree_record"].cases}
    assert len(vectors) == 454
    for vector in vectors:
        frame = bytes.fromhex(vector["frame"])
        line = codec.to_json(codec.decode(vector["origin"], frame))
        assert (line["message"], line["id"]) == (vector["name"], vector["id"])
        assert as_listed(line["fields"]) == {name: as_json(name, v) for name, v in vector["fields"].items()}
        found_tags = [tags[record["case"]] for record in line["fields"].get("tree", [])]
        assert found_tags == [record["tag"] for record in vector["fields"].get("tree", [])]
        assert codec.encode(codec.from_json(line)) == frame


@pytest.mark.parametrize("revision", ["1.68", "1.78"])
def test_real_revisions_load_with_warnings_only(revision):
    compiled = compile_spec(document_2004(revision))
    assert len(compiled.layout.messages) == 131
    assert [fault.message for fault in compiled.faults] == [
        "the link to 'notify_upd' leads nowhere",
        "idle_err can never be chosen",
    ]
    kgs = compiled.module
    assert kgs.encode(kgs.client.AddTime(3, 60, 1)) == bytes.fromhex("0b00 0d44 0300 3c000000 01")


def test_repeated_members_are_numbered_and_literal_defaults_kept(sample):
    tea = sample.module
    assert tea.encode(tea.client.Pour(tag_2=7)) == bytes.fromhex("0a00 0100 746561 07 0100")


def test_a_string_has_its_terminator_only_where_something_can_follow(sample):
    tea, cup = sample.module, sample.module.Cup(-1, "A")
    assert tea.encode(tea.server.Result([cup])) == bytes.fromhex("0900 0200 ff 4100 0000")
    assert tea.encode(tea.server.Result000a(cup)) == bytes.fromhex("0700 0a00 ff 4100")
    assert tea.server.decode(bytes.fromhex("0900 0a00 ff 4100 0000")) == tea.server.Result000a(cup)


def test_the_id_tells_messages_of_one_name_apart(sample):
    tea, fields = sample.module, {"cup": {"full": 1}}
    assert tea.from_json({"message": "result", "id": 10, "fields": fields}) == tea.server.Result000a(
        tea.Cup(1)
    )
    with pytest.raises(wirebook.EncodeError, match='the "id" of result must be 2 or 10'):
        tea.from_json({"message": "result", "fields": fields})


def test_prose_goes_to_what_it_follows_and_replies_are_linked(sample):
    layout = sample.layout
    pour = layout.messages[0]
    assert pour.source.paragraphs == ["Asks for result, result_000a, now."]
    assert pour.body.fields[0].source.paragraphs == ["Who asks."]
    assert layout.declarations["tag"].source.paragraphs == ["A short tag."]
    assert [link.attributes for link in pour.source.children("ref")] == [
        {"reply": "result"},
        {"reply": "result_000a"},
    ]
    assert layout.revision == "1.5"


def revision(declarations):
    return compile_bytes(f"<html>{declarations}</html>".encode(), "revision.xml")


def sending(members, origin="client", id=1):
    return f'<message type="{id}" name="m" src="{origin}">{members}</message>'


def test_members_inside_markup_are_not_lost():
    codec = revision(sending('<ul><li><member name="a" type="U8"/> Some prose.</li></ul>')).module
    assert codec.client.decode(bytes.fromhex("0500 0100 07")) == codec.client.M(7)


def test_a_guard_tests_the_last_member_of_its_name():
    twice = '<member name="n" type="U8"/>' * 2
    codec = revision(
        sending(twice + '<member name="x" type="U8" guard-member="n" guard-cond="== 1"/>')
    ).module
    assert codec.client.decode(bytes.fromhex("0700 0100 00 01 09")) == codec.client.M(0, 1, 9)


def test_what_may_hold_a_credential_is_secret():
    members = '<member name="p" type="password"/><member name="_unused1" type="U64"/>'
    codec = revision(sending(members + '<member name="n" type="U64"/>')).module
    fields = codec.to_json(codec.client.M(1, 2, 3), hide_secrets=True)["fields"]
    assert fields == {"p": {"hidden": True}, "_unused1": {"hidden": True}, "n": 3}


def test_what_does_not_touch_the_bytes_is_no_fault():
    compiled = revision(
        '<set name="MASKS"><member name="KIND" value="3"/></set>'
        '<enum name="wide"><member name="TOP" value="0x80000000"/></enum><type name="wide" type="U8"/>'
        + sending('<member name="a" type="wide" value="-1" aray="no"/>')
        + sending("", "both", 2)
    )
    codec = compiled.module
    assert [fault.message for fault in compiled.faults] == [
        "the attribute 'aray' is ignored",
        "the default is dropped: the value cannot be -1",
    ]
    assert (codec.Masks.KIND, codec.Wide2.TOP) == (3, 2**31)
    assert codec.client.decode(bytes.fromhex("0400 0200")) == codec.client.M2()


def test_built_in_types_come_with_what_they_need(sample):
    tea = sample.module
    (stone,) = tea.server.decode(bytes.fromhex("0800 0300 10 01 02 03")).tree
    assert stone == tea.tree_record.SetStone(1, 2, 3)
    assert tea.encode(tea.server.Tree([stone])) == bytes.fromhex("0800 0300 11 01 02 03")
    assert tea.Leaf.GREEN == 6


@pytest.mark.parametrize(
    ("origin", "words", "is_reply"),
    [
        ("client", "Results in a", True),
        ("client", "Send in\n response to", False),
        ("server", "For more, send another", False),
        ("server", "Reply with", True),
    ],
)
def test_a_link_is_a_reply_only_if_the_other_message_answers(origin, words, is_reply):
    other = "server" if origin == "client" else "client"
    compiled = revision(sending(f'{words} <ref reply="m"/>.', origin) + sending("", other))
    (link,) = compiled.layout.messages[0].source.children("ref")
    assert link.attributes == ({"reply": "m"} if is_reply else {"message": "m", "origin": other})


def test_constants_get_no_width_that_the_document_does_not_give(sample):
    assert not sample.layout.declarations["LEAF"].has_type
    assert "i32" not in re.search(r'id="type-LEAF".*?GREEN', page_of(sample), re.S)[0]


def test_the_indentation_and_escapes_of_the_markup_are_not_content():
    compiled = revision(
        "<head><!-- Ann &lt;ann@example.org&gt; --></head>"
        + sending("<pre>\n     a <b>b\n       c</b>\n   </pre>")
        + sending("""<member name="why" type="CONSTANT" value='no "%s"'/>""", id=2)
    )
    assert compiled.layout.description.notices == ["Ann <ann@example.org> "]
    assert compiled.layout.messages[0].source.children("pre")[0].text == "\na b\n  c\n"
    assert "no &#34;%s&#34;" in page_of(compiled)
