"""Trying a frame on the reference page, in Chromium."""

import functools

import pytest
from playwright.sync_api import expect

import wirebook
from tests.generate.html.test_browser import HOSTILE, compiled, hostile, overflows
from tests.snippets import NODE, SHAPE, members, one_message, struct
from tests.support import protocol
from wirebook.compiler.reference import page_of
from wirebook.generate.html import trial

bundled = functools.cache(wirebook.reference_page)

# MQTT 3.1.1, section 3.1: client "c", user "ann", password "hunter2".
CONNECT = "10 1b 00 04 4d 51 54 54 04 c2 00 3c 00 01 63 00 03 61 6e 6e 00 07 68 75 6e 74 65 72 32"


def paste(page, text):
    if not page.locator("#trial").count():
        page.get_by_role("button", name="Try a frame").click()
    fire = """(box, text) => {
        box.value = text;
        box.dispatchEvent(new InputEvent("input", {inputType: "insertFromPaste"}));
    }"""
    hex_box(page).evaluate(fire, text)


def hex_box(page):
    return page.locator("#trial textarea")


def control(page, label):
    return page.locator("#trial").get_by_label(label, exact=True)


def value_of(page, name):
    return page.locator("#trial .piece", has=page.locator(f"> small:text-is('{name}')")).locator("> b")


def all_shown(page):
    gather = "all => [all.textContent, ...[...all.querySelectorAll('input, textarea')].map(x => x.value)]"
    return " ".join(page.locator("#trial").evaluate(gather))


def test_pasted_bytes_are_cut_up_in_any_usual_form(show):
    page = show(bundled("mqtt"))
    for text in [
        "30 13 0003 612f62 " + b"from a  sensor".hex(),
        "0000   30 13 00 03 61 2f 62 66 72 6f 6d 20 61 20 20 73   0...a/bfrom a  s\n"
        "0010   65 6e 73 6f 72                                    ensor\n",
        "00000000  30 13 00 03 61 2f 62 66  72 6f 6d 20 61 20 20 73  |0...a/bfrom a  s|\r\n"
        "00000010  65 6e 73 6f 72                                    |ensor|\r\n00000015\r\n",
        "00000000: 3013 0003 612f 6266 726f 6d20 6120 2073  0...a/bfrom a  s\n00000010: 656e 736f 72  ensor",
        "{" + ", ".join(map(hex, b"\x30\x13\0\3a/bfrom a  sensor")) + "};",
    ]:
        paste(page, text)
        expect(page.locator("#trial .verdict a")).to_have_text("publish")
        assert value_of(page, "payload").text_content() == 'b"from a  sensor"'
        expect(control(page, "topic")).to_have_value("a/b")
    for text, problem in [
        ("30 0g", "'g' at column 5 is not hex"),
        ("0000 30 00", "may be an offset or bytes"),
        ("0000  30 13\n0010  00", "line 2 should start with the offset 0x2"),
        ("30 05 0003 612fff", "publish.topic at byte 6: is not utf-8 text"),
    ]:
        paste(page, text)
        expect(page.locator("#trial .problem")).to_contain_text(problem)
    expect(page.locator("#trial .failed > small")).to_have_text("topic")


def test_a_changed_value_gives_new_bytes_or_the_reason_why_not(show):
    page = show(bundled("mqtt"), width=375)
    page.locator("#client-publish figure button").first.click()
    control(page, "topic").fill("é/\\n")
    expect(hex_box(page)).to_have_value("31 08 00 04 c3 a9 2f 0a 68 69")
    control(page, "qos").fill("1")
    expect(page.locator("#trial .problem")).to_contain_text("packet_id: is needed")
    expect(page.locator("#trial .blamed > span")).to_have_text("packet_id")
    control(page, "packet_id is present").check()
    control(page, "packet_id").fill("0x1234")
    expect(hex_box(page)).to_have_value("33 0a 00 04 c3 a9 2f 0a 12 34 68 69")
    control(page, "version").fill("5")
    expect(hex_box(page)).to_have_value("33 0b 00 04 c3 a9 2f 0a 12 34 00 68 69")
    control(page, "topic").press("/")  # It is no shortcut here.
    expect(control(page, "topic")).to_be_focused()
    assert not overflows(page)
    page.keyboard.press("Escape")
    expect(page.locator("#client-publish figure button").first).to_be_focused()


def test_a_message_without_an_example_is_filled_in_from_nothing(show):
    fields = members(
        shapes='shape count-prefix="u8"',
        tree="node",
        big="u64",
        volts='i16 scale="0.5" unit="V"',
        few='u8 count="2"',
    )
    page = show(page_of(compiled(one_message(fields, SHAPE + NODE))))
    page.get_by_role("button", name="Try m").click()
    expect(value_of(page, "few")).to_have_text("[0, 0]")
    control(page, "few").fill("1, 2, 3")
    expect(page.locator("#trial .problem")).to_have_text("m.few: has 3 items; it must have 2")
    control(page, "few").fill("7, 8")
    for label in ("Add to shapes", "Add to shapes", "Remove shapes[0]", "Add to tree.children"):
        control(page, label).click()
    control(page, "shapes[0]").select_option("line")
    for label, text in ("shapes[0].length", "5"), ("big", str(2**64 - 1)), ("volts", "-1.5"):
        control(page, label).fill(text)
    expect(hex_box(page)).to_have_value("01 4c 05 00 01 00 00" + " ff" * 8 + " ff fd 07 08")
    expect(value_of(page, "volts")).to_have_text("-1.5 V")


def test_both_sides_and_all_phases_are_tried(show):
    text = protocol(
        f"""<phase name="hello"/><phase name="play"/>
        <message name="greet" origin="client" phase="hello">{members(a='u8 max="3"')}</message>
        <message name="move" origin="server" phase="play">{members(b="u8")}</message>"""
    )
    page = show(page_of(compiled(text)))
    paste(page, "09")
    expect(page.locator("#trial .verdict")).to_have_text("moveserver → clientin phase play1 byte")
    paste(page, "01")
    page.get_by_role("button", name="the server’s move in phase play").click()
    expect(value_of(page, "b")).to_have_text("1")


def test_secrets_stay_hidden_until_asked_for(show):
    page = show(bundled("mqtt"))
    damaged = CONNECT.replace("00 01 63", "00 0f 63")  # The client's id would swallow the password.
    for text in (damaged, CONNECT[:-3], f"c0 00 {CONNECT}", f"00 00 {CONNECT}", CONNECT):
        paste(page, text)
        assert "** **" in hex_box(page).input_value()
        assert not any(part in all_shown(page) for part in ("hunter", "68 75 6e", "68756e")), text
    expect(value_of(page, "user_name")).to_have_text('"ann"')

    # They are still there after a change of the bytes, and after one of the values.
    hex_box(page).fill(hex_box(page).input_value().replace("00 3c", "00 3d"))
    control(page, "client_id").fill("d")
    assert "hunter" not in all_shown(page) and "68 75" not in all_shown(page)
    page.get_by_label("Show secrets").check()
    expect(hex_box(page)).to_have_value(CONNECT.replace("00 3c 00 01 63", "00 3d 00 01 64"))
    expect(value_of(page, "password")).to_have_text('b"hunter2"')


def test_of_two_messages_that_fit_the_one_with_a_secret_is_taken(show):
    text = protocol(
        f"""<message name="say" origin="client">{members(n="u8", words='text size="n"')}</message>
        <message name="ok" origin="server">{members(n="u8", key='text size="n" secret="true"')}</message>"""
    )
    paste(page := show(page_of(compiled(text))), "02 6869")
    expect(hex_box(page)).to_have_value("02 ** **")


def test_what_would_give_a_secret_away_is_hidden_with_it(show):
    fields = members(
        flag="u4",
        pin='u4 secret="true"',
        check='u8 checksum-of="flag..pin" algorithm="sum"',
        box='login coding="deflate"',
    )
    page = show(page_of(compiled(one_message(fields, struct("login", user="u8", key='text secret="true"')))))
    paste(page, "a7 a7 01 0300 fcff 09 6b65")  # a stored block of three bytes
    expect(hex_box(page)).to_have_value(" ".join(["**"] * 10))
    expect(page.locator("#trial .bits")).to_have_text(["1010", "****"])
    expect(value_of(page, "user")).to_have_text("9")
    assert "167" not in all_shown(page) and '"ke"' not in all_shown(page)


def test_hostile_names_and_bytes_stay_text(show):
    page = show(page_of(compiled(hostile('"u8"'))), width=375)
    paste(page, "01" + f"{HOSTILE}\u202e".encode().hex())
    expect(page.locator("#trial .verdict a")).to_have_text(HOSTILE)
    expect(control(page, "w" * 100)).to_have_value(HOSTILE + "\\u{202e}")
    control(page, HOSTILE).fill(HOSTILE)
    expect(page.locator("#trial .problem")).to_contain_text("expected an integer, not '</script>")
    assert page.locator("img").count() == 0 and not overflows(page)


# Opens an example, makes the form encode it again, and reports it if it does not come back.
CHECK_EXAMPLE = """async (figure) => {
    await figure.querySelector("button").onclick();
    const panel = document.getElementById("trial");
    panel.querySelector(".settings [type=checkbox]")?.click();
    panel.querySelector(".values input:not([type=checkbox])")?.dispatchEvent(new InputEvent("input"));
    const found = panel.querySelector(".problem")?.textContent ?? panel.querySelector("textarea").value;
    const isSame = found.replaceAll(" ", "") === JSON.parse(figure.dataset.frame).hex;
    const isRead = panel.querySelector(".verdict a")?.hash === `#${figure.closest("article").id}`;
    return isSame && isRead && !panel.querySelector(".unread") ? [] : [figure.dataset.frame + found];
}"""


@pytest.mark.parametrize("name", ["mqtt", "dns", "websocket"])
def test_each_example_comes_back_through_the_form(show, name):
    page = show(bundled(name))
    assert page.locator("figure button").count() > 1
    assert not any(each.evaluate(CHECK_EXAMPLE) for each in page.locator("figure[data-frame]").all())


def test_the_page_reads_the_same_without_scripts_or_with_too_large_a_one(show, monkeypatch):
    page = show(bundled("mqtt"), java_script_enabled=False)
    assert page.locator("main button").count() == 0 and page.locator("figure .piece").count() > 100
    monkeypatch.setattr(trial, "MOST_CHARACTERS", 1000)
    page = show(wirebook.reference_page("cow"))
    expect(page.locator("footer")).to_contain_text("too large for this page to try frames")
    assert page.locator("main button").count() == 0


def test_a_blank_form_has_as_many_items_and_bytes_as_there_must_be(show):
    body = members(a='u8 count="3"', b='bytes size="2"', c='pair count-prefix="u8" min-count="1"')
    page = show(page_of(compiled(one_message(body, struct("pair", x='u8 count="2"')))))
    page.get_by_role("button", name="Try m").click()
    expect(hex_box(page)).to_have_value("00 00 00 00 00 01 00 00")


def test_the_panel_takes_keys(show):
    page = show(page_of(compiled(one_message(members(a="u8", b="u8")))))
    page.get_by_role("button", name="Try m").click()
    expect(control(page, "a")).to_be_focused()
    for key in ("End", "Backspace", "7", "Tab", "9"):
        page.keyboard.press(key)
    expect(hex_box(page)).to_have_value("07 09")
    page.keyboard.press("Escape")
    expect(page.locator("#trial")).to_have_count(0)
