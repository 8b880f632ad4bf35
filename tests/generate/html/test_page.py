"""What the page says, read from its HTML."""

import os
import re
import subprocess
import sys

import lxml.html
import pytest

import wirebook
from tests.conformance.suite import each
from tests.random_descriptions import sound_description
from tests.support import DATA, document_2004, protocol
from tests.tools.diff.edits import description, expanded, message
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.compiler.reference import page_of
from wirebook.compiler.specs import bundled_names

DESCRIPTIONS = DATA / "descriptions"


def html_of(text):
    return page_of(compile_bytes(text.encode(), "test.xml"))


def parsed(spec):
    is_text = isinstance(spec, str) and spec.startswith("<")
    html = html_of(spec) if is_text else wirebook.reference_page(spec)
    return lxml.html.fromstring(html.replace("<wbr>", ""))  # It parts no words.


def words(element):
    return " ".join(" ".join(element.itertext()).split())


def texts(page, anchor, path):
    return [words(each) for each in page.get_element_by_id(anchor).xpath(path)]


def table(page, anchor):
    return [[words(cell) for cell in row] for row in page.get_element_by_id(anchor).xpath("table/tbody/tr")]


def example_hex(figure):
    return "".join("".join(code.itertext()) for code in figure.xpath(".//code[not(@class='bits')]")).replace(
        " ", ""
    )


def assert_links_lead_somewhere(page):
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {href[1:] for href in page.xpath("//a/@href") if href.startswith("#")} <= set(ids)


@pytest.mark.parametrize("spec", [*bundled_names(), *sorted(DESCRIPTIONS.glob("*.xml")), "1.78"], ids=str)
def test_every_declaration_is_there_in_order_with_its_prose(spec):
    spec = document_2004(spec) if spec == "1.78" else spec
    page, root = parsed(spec), compile_spec(spec).layout.description.root
    declared = root.children(
        "type", "enum", "set", "struct", "union", "envelope", "frame", "phase", "variable", "message"
    )
    assert [words(each) for each in page.xpath("//article/header/h3")] == [n.name or n.tag for n in declared]
    said = "".join(page.find(".//main").text_content().split())
    for node in (root, *root.descendants()):
        if node.tag != "example":
            assert all("".join(paragraph.split()) in said for paragraph in node.paragraphs)
    assert_links_lead_somewhere(page)


@pytest.mark.parametrize("seed", range(30))
def test_random_descriptions_have_sound_pages(seed):
    assert_links_lead_somewhere(lxml.html.fromstring(page_of(sound_description(seed)[1])))


def test_a_message_has_its_origin_id_table_and_diagram():
    page = parsed(DESCRIPTIONS / "dialect_2004_small.xml")
    assert texts(page, "client-add_time", "header") == ["add_time id 0x440d client → server 11 bytes"]
    assert table(page, "client-add_time") == [
        ["4", "2", "channel", "u16", "", ""],
        ["6", "4", "time", "seconds u32 fixed point", "", ""],
        ["10", "1", "player", "u8", "default 0", ""],
    ]
    assert texts(page, "client-add_time", ".//div[@class='group']") == [
        "0 length u16",
        "2 id = 0x440d",
        "4 channel u16",
        "6 time u32",
        "10 player u8",
    ]
    assert table(page, "type-game")[-1] == [
        "15",
        "0+",
        "notes",
        "ZSTRING text terminator",
        "",
        "handicap < 0",
    ]
    assert "Never read: its frames go to login_001c" in texts(page, "server-dozed_off", "dl/div")


def test_replies_link_both_ways():
    page = parsed("cow")
    assert texts(page, "client-guess", "dl/div") == ["Answered by score , win , new_game"]
    assert page.xpath("//*[@id='server-new_game']/dl//a/@href") == ["#client-guess", "#client-start"]


def test_bit_fields_have_the_places_that_the_standard_gives():
    """MQTT 3.1.1, figure 3.4: the flags are the eighth byte after the fixed header."""
    rows = {
        row[2]: row[:2]
        for row in table(parsed(DESCRIPTIONS.parent / "language_1" / "mqtt.xml"), "client-connect")
    }
    assert rows["has_user_name"] == ["+7", "bit 7"]
    assert rows["will_qos"] == ["+7", "bits 4–3"]
    assert rows["keep_alive"] == ["+8", "2"]
    assert rows["user_name"][0] == "·"


def test_low_bits_alignment_and_trailers():
    frame = "<frame>{id u8 selects='message'}<body/>{sum u16 checksum-of='id..body' algorithm='sum'}</frame>|"
    page = parsed(
        description(frame + "{a u3 bit-order='low'}{b u13 bit-order='low'}<padding align='4'/>{c u8}")
    )
    assert [row[:2] for row in table(page, "client-m")] == [
        ["1", "bits 0–2"],
        ["1", "bits 3–15"],
        ["3", "2"],
        ["5", "1"],
    ]
    assert table(page, "frame")[-1][:5] == ["−2", "2", "sum", "u16 sum", "sum checksum of id..body"]


def test_alignment_in_a_case_counts_its_tag():
    union = "<union name='u' tag='u8'><case name='c' tag='1'><padding align='4'/>{v u8}</case></union>"
    rows = table(parsed(description(union + "|{a u}")), "type-u")
    assert [row[:3] for row in rows] == [["tag 1", "c", ""], ["1", "3", "padding"], ["4", "1", "v"]]


def test_a_message_in_two_frames_is_drawn_in_each():
    frames = (
        "<frame origin='client'>{token u32}<body/></frame><frame origin='server'>{status u8}<body/></frame>"
    )
    page = parsed(description(f"{frames}|<message name='m' origin='both'>{{a u8}}</message>"))
    assert texts(page, "client-m", "div[@class='diagram']") == ["0 token u32 +0 a u8", "0 status u8 +0 a u8"]


def test_phases_list_their_messages_and_messages_their_switches():
    page = parsed(DESCRIPTIONS / "minecraft.xml")
    assert texts(page, "phase-status", "dl/div") == ["Messages status_request , status_response , ping"]
    assert texts(page, "client-handshake", "dl/div") == [
        "In phase handshaking",
        "Remembers protocol = version",
        "Next phase status if purpose == intent.status",
        "Next phase login otherwise",
    ]
    assert page.get_element_by_id("server-ping").getparent().get("id") == "client-ping"


def test_guesses_and_secrets_are_marked():
    page = parsed(
        description(message("{a u8 guess='true'}{b u8 secret='true'}{c u8}", "m", "id='1' guess='true'"))
    )
    assert [row[2] for row in table(page, "client-m")] == ["a guess", "b secret", "c"]
    assert texts(page, "client-m", "header/span[contains(@class, 'mark')]") == ["guess"]


def test_an_example_ties_bytes_to_members():
    page = parsed("cow")
    pieces = page.xpath("//*[@id='client-guess']/figure/div/span")
    assert [words(each) for each in pieces] == ["78 56 34 12 game 0x12345678", "55 12 digits 0x1255"]
    rows = page.xpath("//*[@id='client-guess']//tbody/tr")
    assert (
        [each.get("class").split()[1] for each in pieces]
        == [row.get("class").split()[1] for row in rows]
        == ["hue0", "hue1"]
    )
    assert texts(page, "server-score", "figure[1]/div") == ["12 0001 exact 1 0010 near 2"]


@each("frames", lambda entry: entry.data)
def test_an_example_shows_each_byte_once(case, entry):
    text = re.sub(r"(<message [^>]*)/>", r"\1></message>", case.xml)
    page = parsed(text.replace("</message>", f'<example bytes="{entry.hex}"/></message>', 1))
    figure = page.xpath("//figure")[0]
    assert example_hex(figure) == entry.data.hex()
    if len(case.compiled.layout.messages) == 1:
        assert ("not this message" in words(figure)) == bool(entry.error or entry.message == "unknown")


def test_a_long_example_keeps_its_bytes_and_not_its_members():
    text = protocol(
        expanded(
            "<struct name='p'>{x u8}</struct>"
            + message(f"{{a p repeat='rest'}}<example bytes='{'07' * 5000}'/>", "m", "")
        )
    )
    (figure,) = parsed(text).xpath("//figure")
    assert example_hex(figure) == "07" * 5000 and len(figure.xpath(".//span")) < 10


def test_anchors_outlast_other_edits_and_keep_names_apart():
    names = ["a b", "a-b", "a_b", "A b", "a.b", "a~20~b", "名前"]
    messages = [message("", name, f"id='{id}'") for id, name in enumerate(names)]
    before, after = (
        parsed(description("".join(each))).xpath("//article/@id") for each in (messages, messages[::-1])
    )
    assert sorted(before) == sorted(after) and len(set(before)) == len(names) + 1


@pytest.mark.parametrize(
    "href",
    [
        "javascript:alert(1)",
        " JavaScript:x",
        "java&#9;script:x",
        "data:text/html,x",
        "//x.example",
        "file:///x",
    ],
)
def test_links_to_other_schemes_are_text(href):
    page = parsed(description(f"<a href='{href}'>there</a> <a href='HTTPS://x.example/?a=&quot;'>here</a>"))
    assert texts(page, "client-m", "div[@class='prose']") == ["there here"]
    assert page.xpath("//div[@class='prose']//a/@href") == ['HTTPS://x.example/?a="']


def test_the_page_is_the_same_each_time():
    script = "import wirebook; print(ascii(wirebook.reference_page('mqtt')))"
    runs = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert len(set(runs)) == 1


def test_the_page_grows_no_faster_than_the_description():
    def size(n):
        """Everything that a message could repeat grows too."""
        header = "".join(f"{{h{at} u8}}" for at in range(n))
        values = "".join(f"<value name='v{at}' is='{at}'/>" for at in range(n))
        shared = f"<enum name='e' type='u16'>{'word ' * n}{values}</enum>"
        shared += (
            f"<struct name='s'>{header}</struct><frame>{{id u16 selects='message'}}{header}<body/></frame>"
        )
        messages = "".join(message("{a e}{b s}", f"m{at}", f"id='{at}'") for at in range(n))
        return html_of(description(f"{shared}|{messages}")).index("<script>")  # which has a limit of its own

    small, middle, large = size(20), size(40), size(80)
    assert large - middle < 2.1 * (middle - small)


def test_a_number_is_shown_in_the_base_that_it_was_written_in():
    page = parsed(description("{a u8 constant='0xa5'}{b u8 constant='165'}{c u8 default='0b101'}"))
    cells = [words(page.get_element_by_id(f"client-m.{name}")).split()[-1] for name in "abc"]
    assert cells == ["0xa5", "165", "0b101"]


def test_each_encoding_that_is_used_is_explained_once_and_linked():
    page = parsed("mqtt")
    assert "207 is cf 01" in words(page.get_element_by_id("encoding-varint"))
    assert page.get_element_by_id("frame.length").xpath(".//a[@href='#encoding-varint']")
    assert not page.xpath("//*[@id='encoding-zigzag' or @id='encoding-slot']")


@pytest.mark.parametrize(
    ("members", "key", "value", "data"),
    [
        ("{a u28 encoding='varint'}", "varint", 207, "cf 01"),
        ("{a i32 encoding='zigzag'}", "zigzag", -65, "81 01"),
        ("{a u16}", "integer", 258, "01 02"),
        ("{a f32}", "float", 1.5, "3f c0 00 00"),
        ("{a text size='5'}", "slot", "ann", "61 6e 6e 00 00"),
        ("{a text terminator='0'}", "terminator", "hi", "68 69 00"),
        ("{a text prefix='u8'}", "prefix", "hi", "02 68 69"),
        ("{a u4} {b u4 constant='1'}", "bits", 3, "31"),
        ("{b u4 constant='1' bit-order='low'} {a u12 bit-order='low'}", "little-endian-bits", 0x234, "41 23"),
    ],
)
def test_the_explanations_show_the_bytes_that_the_codec_writes(members, key, value, data):
    text = protocol(expanded(message(members, attributes="")))
    assert data in words(parsed(text).get_element_by_id(f"encoding-{key}"))
    codec = compile_bytes(text.encode(), "test.xml").codec
    assert codec.encode(codec.from_json({"message": "m", "fields": {"a": value}})).hex(" ") == data


def test_a_crc_is_given_by_its_parameters():
    page = parsed(description("{a u8} {c u16 checksum-of='a' algorithm='crc-16/modbus'}"))
    said = words(page.get_element_by_id("encoding-crc16-modbus"))
    assert all(each in said for each in ("polynomial 0x8005", "initial value 0xffff", "it is 0x4b37"))


def test_sizes_are_those_that_can_occur():
    assert texts(parsed("mqtt"), "client-pingreq", "header/span[@class='extent']") == ["2 bytes"]
    frame = "<frame max-size='20'>{n u8 size-of='body'} {id u8 selects='message'} <body/></frame>|"
    page = parsed(description(frame + "{a u16 count-prefix='u8'}"))
    assert texts(page, "client-m", "header/span[@class='extent']") == ["3–19 bytes"]
    assert table(page, "client-m")[0][1] == "1–17"
    frame = "<frame>{id u8 selects='message'} {n u28 encoding='varint' size-of='body'} <body/></frame>|"
    page = parsed(description(frame + "{a bytes max-size='200'}"))
    assert texts(page, "client-m", "header/span[@class='extent']") == ["2–203 bytes"]


def test_a_label_reads_as_prose():
    page = parsed(description("""{note label constant='No user "%s".'}"""))
    assert texts(page, "client-m.note", "td[@class='about']//q") == ['No user "%s".']
    assert "Takes no bytes" in words(page.get_element_by_id("encoding-label"))


def test_a_long_name_may_break_at_an_underscore_and_stays_text():
    member = '<member name="target_&lt;i&gt;" type="u8"/>'
    assert "target_<wbr>&lt;i&gt;" in html_of(
        protocol(f'<message name="m" origin="client">{member}</message>')
    )


@pytest.mark.parametrize(("coding", "size"), [("zeros", "2–9 bytes"), ("zlib", "1+ bytes")])
def test_the_size_of_a_message_with_a_coded_body_is_that_on_the_wire(coding, size):
    frame = f'<frame><member name="v" type="u8"/><body coding="{coding}"/></frame>'
    message = '<message name="m" origin="client"><member name="a" type="u64"/></message>'
    assert texts(parsed(protocol(frame + message)), "client-m", ".//*[@class='extent']") == [size]


def test_a_dialect_gives_its_sizes_extensions_and_warnings_as_its_users_know_them():
    page = parsed(DATA / "mavlink" / "rover.xml")
    assert texts(page, "client-ROVER_STATE", "header") == [
        "ROVER_STATE id 200 body of 5 bytes, 8 bytes with extensions"
    ]
    assert texts(page, "client-ROVER_STATE", "div[@class='prose']/p")[0].startswith("Deprecated")
    assert page.xpath("//*[@id='client-ROVER_STATE']/div/p/a/@href") == ["#client-ROVER_LOG"]
    rows = table(page, "client-ROVER_STATE")
    assert (rows[0][2:5], rows[3][2]) == (["speed", "i16", "cm/s"], "wheels extension")


def test_addresses_and_names_in_capitals_are_links_but_not_within_one():
    enum = "<enum name='e' type='u8'><value name='GO_ON' is='1'/><value name='go_off' is='2'/></enum>|"
    prose = "GO_ON, go_off, NO_SUCH (https://x.example/a?b&amp;c). <a href='#frame'><b>GO_ON</b></a>"
    page = parsed(description(enum + prose))
    links = page.xpath("//div[@class='prose']//a/@href")
    assert links == ["#type-e.GO_ON", "https://x.example/a?b&c", "#frame"]
