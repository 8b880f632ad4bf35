"""The page of a DBC file, and of other members that state their place."""

import cantools
import pytest
from playwright.sync_api import expect

import wirebook
from tests.generate.html.test_browser import listed, overflows
from tests.generate.html.test_page import assert_links_lead_somewhere, parsed, table, texts, words
from tests.generate.html.test_trial import hex_box, paste, value_of
from tests.support import DATA
from tests.tools.diff.edits import description

TRACTOR = DATA / "dbc" / "tractor.dbc"


def bits_in_grids(article):
    """For each name, the positions of the cells that bear it."""
    found = {}
    for cell in article.xpath(".//div[contains(@class, 'grid')]/*[self::i or self::a or self::span]"):
        if cell.tag == "i":
            ends, bit = [int(each) for each in words(cell).split("–") if each], 8
            continue
        bit -= (width := int(cell.get("class")[-1]))
        for byte in range(ends[0], ends[-1] + 1):
            found.setdefault(words(cell), set()).update(range(8 * byte + bit, 8 * byte + bit + width))
    return found


@pytest.mark.parametrize("message", cantools.database.load_file(TRACTOR).messages, ids=lambda m: m.name)
def test_a_message_has_the_id_size_and_bits_that_cantools_gives(message):
    page, anchor = parsed(TRACTOR), f"client-{message.name}"
    assert_links_lead_somewhere(page)
    id = message.frame_id
    given = f"0x{id:08x} ({id}, extended)" if message.is_extended_frame else f"0x{id:03x} ({id})"
    assert texts(page, anchor, "header") == [f"{message.name} id {given} {message.length} bytes"]
    rows = {row[2]: row for row in table(page, anchor) if row[0] != "only if"}
    drawn = bits_in_grids(page.get_element_by_id(anchor))
    assert rows.keys() == {signal.name for signal in message.signals}
    for signal in message.signals:
        assert rows[signal.name][:2] == [f"bit {signal.start}", f"{signal.length} bits"]
        assert signal.byte_order.replace("_", "-") in rows[signal.name][3]
        flip = 7 * (signal.byte_order == "big_endian")
        assert drawn[signal.name] == {(signal.start ^ flip) + at ^ flip for at in range(signal.length)}


def test_units_scales_and_short_value_tables_stand_in_the_row():
    rows = {row[2]: row[4:] for row in table(parsed(TRACTOR), "client-Drive")}
    assert rows["Speed"][:2] == ["km/h", "raw × 0.01"]
    assert rows["Coolant"][1].startswith("raw − 40")
    assert rows["Gear"][2].endswith("Received by Cab. 0 Neutral 1 Low 2 High")


def test_members_are_grouped_by_guard_and_those_that_overlap_are_all_drawn():
    members = "{n u8 at='0'}{c u8 at='8' guard='n == 10'}{b u8 at='8' guard='n == 2'}{a u4 at='4'}"
    page = parsed(description(members))
    assert texts(page, "client-m", ".//tbody//th") == ["n", "a", "n == 2", "b", "n == 10", "c"]
    assert texts(page, "client-m", ".//div[contains(@class, 'grid')]/*[self::a or self::code]") == [
        *("n", "a"),
        *("n == 2", "b"),
        *("n == 10", "c"),
    ]


def test_the_filter_and_the_panel_take_what_candump_prints(show):
    page = show(wirebook.reference_page(TRACTOR), width=375)
    assert not overflows(page)
    for id in ("18FEF1FE", "419361278", "2566844926"):  # The last is as the file has it.
        page.fill("#filter", id)
        expect(listed(page)).to_have_text(["Position"])
    page.press("#filter", "Escape")
    for line in ("200#07123401", "(1.5) can0 200##107123401 R", "  can0  200   [4]  07 12 34 01   '..4.'"):
        paste(page, line)
        expect(hex_box(page)).to_have_value("00 00 02 00 04 00 00 00 07 12 34 01")
        expect(value_of(page, "Flow")).to_have_text("4660 ml/s")
    paste(page, "18FEF1FE#" + "00" * 12)
    expect(page.locator("#trial .verdict a")).to_have_text("Position")


def test_the_panel_shows_the_right_bits_where_the_first_bytes_are_unused(show):
    page = show(wirebook.reference_page(TRACTOR))
    paste(page, "200#ffffff02")
    expect(page.locator("#trial .run > code")).to_have_text("ff ff ff 02")
    expect(page.locator("#trial .bits")).to_have_text(["10"])
    expect(page.locator("#trial .verdict")).not_to_contain_text("also reads as")


def test_a_blank_form_has_the_signals_that_its_multiplexer_picks(show):
    page = show(wirebook.reference_page(TRACTOR))
    page.get_by_role("button", name="Try Tool").click()
    expect(value_of(page, "Depth")).to_have_text("0 cm")
    expect(page.locator("#trial .problem")).to_have_count(0)
