import pytest

from tests.conformance.suite import CASES
from tests.random_descriptions import sound_description
from tests.snippets import members, struct
from tests.support import document_2004, protocol
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.compiler.specs import bundled_names
from wirebook.tools.sampler.choices import SeededChoices
from wirebook.tools.sampler.sampler import NoSample, Sampler

HEADER = members(length='u8 size-of="body"', id='u8 selects="message"', version="u32")
FRAME = f"<frame>{HEADER}<body/></frame>"


def compiled(body, types="", attributes=""):
    message = f'<message name="m" origin="client" {attributes}>{body}</message>'
    return compile_bytes(protocol(types + message, 'transport="udp"').encode(), "test.xml")


def made(description, *, tries=1, count=80, max_size=None):
    """The fields of samples of `m`. With one try each, no value can have been found by luck."""
    sampler = Sampler(description.layout, description.codec, max_size=max_size)
    (message,) = sampler.select(["m"], None)
    samples = [sampler.make(message, SeededChoices(str(seed)), tries) for seed in range(count)]
    return [description.codec.to_json(sample.message)["fields"] for sample in samples]


def check_every_message(description, count):
    sampler = Sampler(description.layout, description.codec)
    for message in sampler.select((), None):
        for number in range(count):
            sample = sampler.seeded(message, 0, number)
            assert description.codec.decode(message.origin, sample.frame, sample.phase) == sample.message


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_message(name):
    check_every_message(compile_spec(name), 5)


def test_every_message_of_the_2004_document_that_can_be_chosen():
    check_every_message(compile_spec(document_2004("1.78")), 2)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_every_codec_case(case):
    check_every_message(compile_bytes(case.xml.encode(), "case.xml"), 10)


def test_random_descriptions():
    """Some of their messages have no valid frame at all."""
    found = []
    for seed in range(60):
        _, description = sound_description(seed)
        sampler = Sampler(description.layout, description.codec)
        for message in sampler.select((), None):
            try:
                sample = sampler.make(message, SeededChoices(str(seed)), 50)
            except NoSample:
                found.append(False)
            else:
                found.append(True)
                assert description.codec.decode(message.origin, sample.frame) == sample.message
    assert sum(found) > 0.9 * len(found)


@pytest.mark.parametrize(
    "guard",
    [
        "event == 2",
        "event == 0xdeadbeef",
        "event != other",
        "event - other == 77777",
        "(event >> 12) &amp; 0xfff == 0xabc",
        "event * 3 + 1 == 3000001",
        "event // 1000 == 31337",
        "event ^ 0x5a5a5a == 1",
        "event in (70000, 80000)",
        "1000 &lt; event &lt; 1003",
        "not (event + 5 == 1000000 or other == 31337)",
        "inner.kind == 123456",
        "version == 20040704",
    ],
)
def test_both_sides_of_a_guard_are_reached(guard):
    body = members(other="u16", event="u32", inner="inner", extra=f'u8 guard="{guard}"')
    present = ["extra" in fields for fields in made(compiled(body, FRAME + struct("inner", kind="u32")))]
    assert 10 <= sum(present) <= 70


def test_a_guard_of_two_members():
    body = members(a="u32", b="u32", extra='u8 guard="a == 70001 and b == 90001"')
    assert {"extra" in fields for fields in made(compiled(body))} == {True, False}


def test_a_header_that_only_a_nested_struct_reads():
    types = FRAME + struct("inner", extra='u8 guard="version == 987654"', last="u8")
    items = [item for fields in made(compiled(members(x='inner count="2"'), types)) for item in fields["x"]]
    assert {"extra" in item for item in items} == {True, False}


def test_every_case_of_a_switch_is_reached():
    cases = "".join(f'<case name="c{tag}" tag="{tag}"/>' for tag in (7, 70000, 4000000))
    body = members(kind="u32", value='choice switch="kind >> 2"')
    found = made(compiled(body, f'<union name="choice">{cases}</union>'))
    assert {fields["value"]["case"] for fields in found} == {"c7", "c70000", "c4000000"}


@pytest.mark.parametrize(
    "body",
    [
        members(n="u32", data='bytes size="n"'),
        members(n="i32", words='text encoding="utf-16le" size="n - 1000"'),
        members(n="u32", items='u32 repeat="rest" size="n" min-count="2"'),
        members(n="u64", items='u16 count="n * 2 + 1" max-count="9"'),
        members(n="u8", data='bytes size="12 // n"'),
        members(n='u8 count-of="items" min="3" max="5"', items="u64"),
        members(n='u8 size-of="data" unit="4" min="2"', data="bytes"),
        members(n='u3 size-of="a..b"', rest="u5", a='text terminator="0"', b="text"),
        members(words='text terminator="13, 10" min-size="5000" max-size="5001"'),
        members(words='text size="6" pad="48" encoding="utf-16be"'),
        members(items='u8 until="0"', wide='u16 until="0, 0"', texts='line until="0"'),
        members(bits='u3 repeat="rest"'),
        members(items='line repeat="rest" size="40"'),
        members(items='u8 count="3000"'),
        members(n='u64 multiplier="1000"', m='i7 min="-3" max="-2"', flag="bool1"),
    ],
)
def test_sizes_and_bounds_are_met_at_the_first_try(body):
    found = made(compiled(body, '<type name="line" type="text" terminator="0"/>'), count=40)
    assert len({str(fields) for fields in found}) > 10


def test_optional_members_at_the_end_come_in_every_number():
    body = members(**dict.fromkeys("abcdef", 'u16 guard="remaining > 0"'))
    assert {len(fields) for fields in made(compiled(body), count=400)} == set(range(7))


def test_a_guard_on_the_frames_length():
    body = members(a="u16", b='u32 guard="length >= 6"')
    assert {len(fields) for fields in made(compiled(body, FRAME, 'id="1"'), tries=20)} == {2, 3}


def test_recursion_branches_and_ends():
    types = struct("node", kind="u32", left='node guard="kind != 5"', right='node guard="kind != 5"')

    def depth(node):
        return 1 + max(depth(node["left"]), depth(node["right"])) if "left" in node else 1

    depths = {depth(fields["tree"]) for fields in made(compiled(members(tree="node"), types))}
    assert min(depths) == 1
    assert 4 <= max(depths) <= 10


def test_an_id_under_a_mask_varies_and_avoids_earlier_messages():
    earlier = "".join(f'<message name="e{n}" origin="client" id="{n}"/>' for n in range(0x80, 0xFE))
    found = made(compiled("", FRAME + earlier, 'id="0x80" mask="0x80"'))
    assert {fields["id"] for fields in found} == {0xFE, 0xFF}


def test_frames_stay_under_a_limit_and_reach_it():
    description = compiled(members(a='text prefix="u8"', b='u16 count-prefix="u8"', c="bytes"))
    codec = description.codec
    lines = [{"message": "m", "fields": fields} for fields in made(description, max_size=12)]
    assert max(len(codec.encode(codec.from_json(line))) for line in lines) == 12


def test_a_message_with_no_valid_frame_is_named():
    first = '<message name="first" origin="client"><member name="n" type="u8" max="9"/></message>'
    with pytest.raises(NoSample, match=r"no m from the client .* would decode as first"):
        made(compiled(members(n='u8 max="5"'), first), tries=10)
