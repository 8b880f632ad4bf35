"""The reference and the page of a diff, in Chromium."""

from xml.sax.saxutils import escape, quoteattr

import pytest
from playwright.sync_api import expect

import wirebook
from tests.support import protocol
from tests.tools.diff.edits import description, message
from wirebook.compiler.compiled import compile_bytes
from wirebook.compiler.reference import page_of
from wirebook.compiler.specs import BUNDLED, bundled_names
from wirebook.tools.diff.comparison import compare
from wirebook.tools.diff.page import as_page

HOSTILE = "</script></title>\"'><img src=x onerror=alert(1)>{{7*7}}"


def compiled(text):
    return compile_bytes(text.encode(), "test.xml")


def listed(page):
    return page.locator("#index li:not(.section):visible span")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_the_filter_finds_names_ids_and_members(show):
    page = show(wirebook.reference_page("kgs"))
    everything = listed(page).count()
    page.keyboard.press("/")
    for typed, found in [
        (" ADD_time ", ["add_time"]),
        ("0x440d", ["add_time"]),
        ("17421", ["add_time"]),
        ("clientver", ["login"]),
        ("more_comments server", ["more_comments"]),
        ("nothing(like)this", []),
    ]:
        page.fill("#filter", typed)
        expect(listed(page)).to_have_text(found)
    expect(page.get_by_text("Nothing matches.")).to_be_visible()
    page.fill("#filter", "room")
    page.keyboard.press("Enter")
    expect(page.locator("#type-room h3")).to_be_in_viewport()
    expect(page.locator("#index [aria-current] span")).to_have_text("room")
    page.press("#filter", "Escape")
    expect(listed(page)).to_have_count(everything)


def test_pointing_at_bytes_lights_up_their_member(show):
    page = show(wirebook.reference_page("cow"))
    page.locator("#client-guess figure").get_by_text("55 12").hover()
    expect(page.locator("tr.lit .name")).to_have_text("digits")
    expect(page.locator(".cell.lit b")).to_have_text("digits")


def test_selecting_an_example_gives_its_hex_alone(show):
    page = show(wirebook.reference_page("mqtt"))
    select = "pieces => { getSelection().selectAllChildren(pieces); return getSelection().toString(); }"
    copied = page.locator("#client-publish figure > .pieces").first.evaluate(select)
    assert " ".join(copied.split()) == "31 07 00 03 61 2f 62 68 69"


def test_light_and_dark_follow_the_system_and_the_button(show):
    def is_dark(page):
        return page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128")

    page = show(wirebook.reference_page("cow"), color_scheme="dark")
    assert is_dark(page)
    page.click("#theme")
    assert not is_dark(page)
    page.click("#theme")
    page.emulate_media(media="print")
    assert not is_dark(page)
    expect(page.locator("nav")).to_be_hidden()


@pytest.mark.parametrize("name", bundled_names())
def test_nothing_sticks_out_at_any_width(name, show):
    page = show(wirebook.reference_page(name))
    for width in (320, 900, 1200):
        page.set_viewport_size({"width": width, "height": 700})
        assert not overflows(page), width


def test_on_a_phone_the_index_unfolds_from_the_filter(show):
    page = show(wirebook.reference_page("mqtt"), width=375)
    expect(page.locator("#index")).to_be_hidden()
    page.click("#filter")
    page.locator("#index").get_by_text("unsuback", exact=True).click()
    expect(page.locator("#index")).to_be_hidden()
    expect(page.locator("#server-unsuback h3")).to_be_in_viewport()


def test_the_index_works_without_scripts(show):
    page = show(wirebook.reference_page("mqtt"), width=375, java_script_enabled=False)
    expect(page.locator("#filter")).to_be_hidden()
    page.locator("#index").get_by_text("unsuback", exact=True).click()
    assert page.url.endswith("#server-unsuback")


def hostile(type):
    name, text = quoteattr(HOSTILE), escape(HOSTILE)
    return protocol(
        f"""<h2>{text}</h2><phase name={name}/>
        <enum name={name} type="u8"><value name={name} is="1">{text}</value></enum>
        <message name={name} origin="both">{text}<ref type={name}/><ref reply={name}/>
          <member name={name} type={type}>{text}</member>
          <member name="{"w" * 100}" type="text" guard={quoteattr(f"`{HOSTILE}`")}/>
          <example title={name} bytes="01{HOSTILE.encode().hex()}"/>
        </message>""",
        f"title={name} revision={name}",
    )


def test_hostile_names_stay_text(show):
    page = show(page_of(compiled(hostile(quoteattr(HOSTILE)))), width=375)
    assert page.title() == HOSTILE and not overflows(page)
    expect(page.locator("article h3")).to_have_text([HOSTILE] * 3)
    assert page.locator("img").count() == 0 and page.locator("script").count() == 1
    page.fill("#filter", f"{HOSTILE} message")
    page.keyboard.press("Enter")
    expect(page.locator("article.message:target")).to_have_count(1)


def test_stray_markup_in_prose_stays_in_its_cell(show):
    stray = (
        "<tr><td>a</td></tr><li>b</li><table><table>c</table>d<tr><tr>e</tr></tr></table><p><ul>f</ul></p>"
    )
    members = f'<member name="x" type="u8">{stray}</member><member name="y" type="u8"/>'
    page = show(page_of(compiled(protocol(f'<message name="m" origin="client">{members}</message>'))))
    expect(page.locator(".members > tbody > tr > .name")).to_have_text(["x", "y"])
    assert "".join(page.locator(".about").first.inner_text().split()) == "abcdef"


def test_a_diff_has_the_two_sides_beside_each_other(show):
    old = (BUNDLED / "cow.xml").read_text(encoding="utf-8")
    new = old.replace('name="exact" type="u4"', 'name="right" type="u4"').replace('size="2"', 'size="4"')
    page = show(as_page(compare(compiled(old).layout, compiled(new.replace("was right", "hit")).layout)))
    expect(page.locator("h2")).to_have_text(["Breaks the wire", "Changes the Python API", "Prose only"])
    gone, come = (page.locator(f"#server-message-score .{side} b") for side in ("gone", "come"))
    assert (gone.inner_text(), come.inner_text()) == ("exact", "right")
    assert gone.bounding_box()["y"] == come.bounding_box()["y"]
    expect(page.locator("#server-message-win :is(del, ins)")).to_have_text(["was right,", "hit,"])
    page.fill("#filter", "right")
    expect(listed(page)).to_have_text(["score"])
    page.set_viewport_size({"width": 375, "height": 700})
    assert not overflows(page)


def test_hostile_names_stay_text_in_a_diff(show):
    page = show(as_page(compare(*(compiled(hostile(type)).layout for type in ('"u8"', '"u16"')))))
    expect(page.locator("article h3")).to_have_text([HOSTILE])
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("name", "typed", "anchor"),
    [
        ("mqtt", "3", "client-publish"),
        ("mqtt", "0x03", "client-publish"),
        ("mqtt", "13", "server-pingresp"),
        ("modbus", "0f", "client-write_multiple_coils"),
        ("modbus", "server 0F", "server-write_multiple_coils"),
    ],
)
def test_enter_opens_the_message_with_the_id(show, name, typed, anchor):
    page = show(wirebook.reference_page(name))
    page.fill("#filter", typed)
    page.keyboard.press("Enter")
    expect(page.locator("article:target")).to_have_id(anchor)


def test_the_filter_finds_members_of_cases(show):
    union = "<union name='u' tag='u8'><case name='c' tag='1'>{depth u8}</case></union>|{a u}"
    page = show(page_of(compiled(description(union))))
    page.fill("#filter", "depth")
    expect(listed(page)).to_have_text(["u"])


def test_typing_on_a_phone_leaves_the_page_where_it_is(show):
    page = show(wirebook.reference_page("mqtt"), width=375)
    article = page.locator("#client-subscribe")
    article.evaluate("element => element.scrollIntoView()")
    before = article.bounding_box()["y"]
    page.mouse.click(100, 25)
    page.keyboard.type("pubrel")
    expect(listed(page)).to_have_text(["pubrel"])
    assert article.bounding_box()["y"] == before


def test_the_choice_of_light_or_dark_outlasts_a_reload(show):
    page = show(wirebook.reference_page("cow"), color_scheme="light")
    page.click("#theme")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_a_diff_shows_all_that_a_change_reaches(show):
    def revision(member, id, pin, word):
        frame = "<frame>{id u16 selects='message'} {flag u8} <body/></frame>"
        prose = f"<p>{word}</p><p>Second.</p><pre>a  b\n  c</pre>"
        messages = message("{at point}" + prose, "move", "id='0x043a'") + message(
            "{at point}", "mark", "id='2'"
        )
        messages += message(f"<pin member='flag' is='{pin}'/>", "ping", f"id='{id}'")
        return compiled(description(f"{frame}<struct name='point'>{member}</struct>|{messages}")).layout

    page = show(as_page(compare(revision("{flags1 u8}", 7, 0, "Old."), revision("{x u16}", 8, 1, "New."))))
    expect(page.locator("h2")).to_have_text(["Breaks the wire"])
    for typed, found in ("mark", "mark"), ("0x043a", "move"), ("flags1", "point"), ("0x7", "ping"):
        page.fill("#filter", typed)
        expect(listed(page)).to_have_text([found])
    page.locator("#struct-point").get_by_role("link", name="mark").click()
    expect(page.locator("article:target .changes")).to_contain_text("through struct point")
    expect(page.locator("#client-message-ping .come")).to_have_text(["8", "pin", "flag always 1"])
    expect(page.locator("#client-message-ping .cell.hue1 b")).to_have_text(["id", "flag"])
    paragraphs = page.locator("#client-message-move .words > div").last.locator("p")
    assert paragraphs.all_inner_texts() == ["New.", "Second.", "a  b\n  c"]


def test_a_long_page_lays_out_what_is_in_sight_and_reaches_the_rest(show):
    frame = "<frame>{id u16 selects='message'}{x u8}{y u8}{z u8}{w u8}{v u8}{u u8}{t u8}<body/></frame>|"
    messages = (
        message(f"{'word ' * 9 * (at % 40)}{{depth_{at} u8}}", f"m{at}", f"id='{at}'") for at in range(210)
    )
    page = show(page_of(compiled(description(frame + "".join(messages)))))
    last = page.locator("#client-m209 table")
    is_laid_out = "element => element.checkVisibility({contentVisibilityAuto: true})"
    assert not last.evaluate(is_laid_out)
    assert page.locator("#client-m0 .cell b").all_text_contents() == ["header", "depth_0"]

    page.goto(f"{page.url}#client-m150")
    expect(page.locator("#client-m150 h3")).to_be_in_viewport()
    page.wait_for_function("() => history.state?.at > 0")
    page.reload()
    expect(page.locator("#client-m150 h3")).to_be_in_viewport()
    expect(page.locator("#index [aria-current] span")).to_have_text("m150")
    page.fill("#filter", "depth_77")
    page.keyboard.press("Enter")
    expect(page.locator("tr:target .name")).to_have_text("depth_77")
    expect(page.locator("tr:target")).to_be_in_viewport()
    page.go_back()
    expect(page.locator("#client-m150 h3")).to_be_in_viewport()
    assert page.evaluate("find('depth_190')")
    page.emulate_media(media="print")
    assert last.evaluate(is_laid_out)


def test_a_diff_of_a_long_enum_shows_the_values_near_a_change(show):
    def revision(numbers):
        values = "".join(f"<value name='v{number}' is='{number}'/>" for number in numbers)
        return compiled(description(f"<enum name='e' type='u8'>{values}</enum>|{{a e}}")).layout

    page = show(as_page(compare(revision([*range(20), *range(21, 50)]), revision(range(50)))))
    shown = page.locator("#enum-e tr > td:last-child").all_inner_texts()
    assert [each.strip() for each in shown] == [
        "19 unchanged",
        "v18",
        "v19",
        "v20",
        "v21",
        "v22",
        "27 unchanged",
    ]
