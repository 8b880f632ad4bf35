"""Each verdict is held against what the two real codecs do with frames of OLD."""

import sys

import pytest

from tests.tools.diff.edits import EDITS, description
from tests.tools.diff.witness import compiled, diff, samples, witness


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_of_its_kind(edit):
    changes = diff(description(edit.old), description(edit.new)).changes
    said = [f"{change.kind}: {change.text}" for change in changes]
    assert (changes[0].kind if changes else None) == edit.kind, said
    assert not edit.says or any(edit.says in change.text for change in changes if change.kind == edit.kind), (
        said
    )


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_the_codecs_disagree_on_breaks_and_on_nothing_else(edit):
    if "0005017fa00001" in edit.frames and sys.version_info >= (3, 14):
        pytest.skip("this Python keeps a signalling NaN, though earlier ones and JavaScript do not")
    old, new = compiled(description(edit.old)), compiled(description(edit.new))
    frames = [*(("client", bytes.fromhex(frame), None) for frame in edit.frames), *samples(old, 60)]
    found = witness(old, new, frames)
    assert frames and (found is not None) == (edit.kind == "wire"), found


@pytest.mark.parametrize(
    "text",
    [
        "{a u16 %s}",
        "{a u16 count='2' %s}",
        "{a u32 word-order='little' %s}",
        "{a f32 %s}",
        "{a u4 at='2' %s}",
        "<type name='t' type='u16' %s/>|{a t}",
        "<enum name='e' type='u8' %s><value name='none' is='255'/></enum>|{a e}",
    ],
)
@pytest.mark.parametrize(
    ("old", "new", "kind", "says"),
    [
        ("unit='mm'", "unit='cm'", "wire", "unit mm → cm"),
        ("", "unit='cm'", "prose", "unit none → cm"),
        ("scale='2'", "scale='4'", "wire", "2"),
        ("offset='2'", "offset='4'", "wire", "2"),
    ],
)
def test_another_meaning_of_the_same_bytes_is_a_break(text, old, new, kind, says):
    (change,) = diff(description(text % old), description(text % new)).changes
    assert change.kind == kind and says in change.text


def test_another_epoch_is_a_break():
    (change,) = diff(description("{a u32 epoch='1900'}"), description("{a u32 display='time'}")).of_kind(
        "wire"
    )
    assert change.text == "epoch 1900-01-01T00:00:00Z → 1970-01-01T00:00:00Z"
