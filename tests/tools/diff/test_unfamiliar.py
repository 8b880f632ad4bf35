"""A feature that `diff` has never heard of is a break, wherever in the layout it turns up."""

import dataclasses
from dataclasses import dataclass, replace

import pytest

from tests.tools.diff.edits import description, message
from tests.tools.diff.witness import compiled
from wirebook.layout.expressions import Operation
from wirebook.layout.types import Int
from wirebook.tools.diff.comparison import compare
from wirebook.tools.diff.page import as_page
from wirebook.tools.diff.unfamiliar import FAMILIAR, NOT_ON_THE_WIRE, is_unfamiliar

EVERYTHING = description(
    """<frame>{length u16 size-of='id..body'} {id u8 selects='message'} {v u8} <body/>
      {sum u8 checksum-of='body' algorithm='sum'}</frame>
    <variable name='kept' type='u8' default='4'/>
    <enum name='e' type='u8'><value name='x' is='1'/></enum>
    <struct name='s'>{hi u4} {lo u4} {t text terminator='0'} <padding align='4'/></struct>
    <union name='u' tag='u8'><case name='c' tag='1'>{f f32 scale='2'}</case></union>|"""
    + message(
        """{k u8 constant='7'} {e e} {s s} {u u} {n u8 count-of='items'} {items u16} {p bytes prefix='u8'}
        {l label constant='note'} {z u8 until='0'} {g u8 guard='e + 1 > v'} <padding size='2'/>
        {r u8 guard='remaining > kept'} {rest bytes} {tail u8}"""
    )
)


def records(value, seen):
    """Every dataclass instance of a message's layout."""
    if isinstance(value, list | tuple):
        for item in value:
            yield from records(item, seen)
    elif type(value) in FAMILIAR and id(value) not in seen:
        seen.add(id(value))
        yield value
        for field in dataclasses.fields(value):
            if field.name not in NOT_ON_THE_WIRE.get(type(value), "").split():
                yield from records(getattr(value, field.name), seen)


@pytest.fixture
def word_order(monkeypatch):
    """Gives every class of the layout one more attribute, and returns what sets it."""
    field = dataclasses.fields(dataclasses.make_dataclass("New", [("word_order", str, "high")]))[0]
    field.init = False
    for cls in FAMILIAR:
        monkeypatch.setitem(cls.__dataclass_fields__, "word_order", field)
        monkeypatch.setattr(cls, "word_order", "high", raising=False)
    return lambda record, value: object.__setattr__(record, "word_order", value)


def said(old, new):
    return [(change.kind, change.text) for change in compare(old, new).changes]


def test_a_new_attribute_anywhere_is_a_break(word_order):
    old, new = compiled(EVERYTHING).layout, compiled(EVERYTHING).layout
    assert not said(old, new)
    shared = {id(each) for each in records(old, set())}  # such as the built-in types
    own = [each for each in records(new, set()) if id(each) not in shared]
    # A frame's fields are compared as each message has them, in `whole`.
    skipped = {id(each) for each in records(new.messages[0].frame.struct.fields, set())}
    skipped -= {id(each) for each in records(new.messages[0].whole, set())}
    missed = []
    for record in (each for each in own if id(each) not in skipped):
        word_order(record, "low")
        if not (compare(old, new).breaks_wire and compare(new, old).breaks_wire):
            missed.append(record)
        word_order(record, "high")
    assert not missed
    assert {type(each) for each in own} == set(FAMILIAR)


def layouts(*texts):
    return [compiled(description(text)).layout for text in texts]


def change(layout, index, **attributes):
    fields = layout.messages[0].body.fields
    fields[index] = replace(fields[index], **attributes)
    return fields[index]


def with_low_words(layout, word_order):
    word_order(change(layout, 0, type=replace(layout.messages[0].body.fields[0].type)).type, "low")
    return layout


def test_it_is_named_and_is_no_change_where_both_sides_have_it(word_order):
    old, new, renamed = layouts("{a u32}", "{a u32}", "{b u32 display='hex'}")
    assert said(old, with_low_words(new, word_order)) == [("wire", "word order high → low")]
    assert "word order high → low" in as_page(compare(old, new))
    assert said(with_low_words(old, word_order), new) == []
    assert said(old, with_low_words(renamed, word_order))[0] == ("api", "renamed from a")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<padding size='4'/>", "{a u32 default='0'}"),
        ("{raw bytes size='4'}", "{a u32}"),
        ("{a u32 max='5'}", "{a u32 max='9'}"),
        ("", "{a u32 guard='remaining'}"),
        ("{a bytes prefix='u16'}", "{n u16 size-of='a'} {a bytes}"),
    ],
)
def test_no_rule_excuses_a_member_that_has_it(word_order, before, after):
    old, new = layouts(before, after)
    assert not compare(old, new).breaks_wire
    assert compare(old, with_low_words(new, word_order)).breaks_wire


def test_nothing_can_be_added_at_the_end_of_a_frame_that_has_it(word_order):
    old, new = layouts("{a u8}", "{a u8} {b u8 guard='remaining'}")
    for layout in old, new:
        word_order(layout.messages[0].frame, "low")
    assert compare(old, new).breaks_wire


@dataclass(frozen=True)
class Bcd(Int):
    """A subclass only so that the layout can tell its size."""


@dataclass(frozen=True)
class ParityOf:
    index: int


@dataclass(frozen=True)
class Remembered:
    name: str


@pytest.mark.parametrize(
    ("one", "another"),
    [
        ({"type": Bcd(16)}, {"type": Bcd(16, little=True)}),
        ({"type": Int(16, packing="bcd")}, {"type": Int(16, packing="bcd", little=True)}),
        ({"role": ParityOf(0)}, {"role": ParityOf(1)}),
        ({"guard": Operation("not", (Remembered("a"),))}, {"guard": Operation("not", (Remembered("b"),))}),
    ],
)
def test_a_new_type_role_or_expression_is_a_break_unless_both_sides_have_the_same(one, another):
    plain, first, same, other = layouts(*["{a u16} {b u16}"] * 4)
    for layout, attributes in (first, one), (same, one), (other, another):
        change(layout, 1, **attributes)
    assert said(first, same) == []
    assert all(compare(*pair).breaks_wire for pair in [(plain, first), (first, plain), (first, other)])


def test_the_rules_know_all_that_the_first_language_has():
    assert not is_unfamiliar(compiled(EVERYTHING).layout, deep=True)
