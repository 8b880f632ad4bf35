"""The page in Chromium, against the real command."""

import re
import subprocess

from playwright.sync_api import expect

from tests.support import run
from tests.tools.viewer import station


def row(page, number):
    return page.locator(f"#frame-{number}")


def chosen(page):
    return page.locator(".row[aria-selected=true] .number")


def branch(page, name):
    return page.locator(".branch").filter(has=page.locator(".name", has_text=re.compile(f"^{name}$")))


def byte(page, at):
    return page.locator(f".digits [data-byte='{at}']")


def test_a_tcp_capture_follows_edits_and_keeps_its_place(view, visit):
    viewer = view(station.DESCRIPTION, station.capture())
    page = visit(viewer)
    expect(page.locator(".share").first).to_have_text("50.8%63 of 124 frames")
    page.get_by_role("link", name="0x09").click()
    expect(page.locator("#found")).to_have_text("60 of 124")
    expect(chosen(page)).to_have_text("3")
    page.locator("#filter").fill("")
    expect(page.locator("#found")).to_have_text("124 rows")
    page.locator("#frames").press("End")
    row(page, 111).click()
    expect(page.locator("#inspector h2")).to_have_text("unknown 0x09")
    expect(page.locator(".findings button").first).to_contain_text("counts up")
    byte(page, 3).hover()
    page.mouse.down()
    byte(page, 6).hover()
    page.mouse.up()
    expect(page.locator(".guesses tr", has_text="f32").locator("td").first).to_have_text("1.5")
    place = row(page, 111).bounding_box()

    viewer.edit("<!-- more -->", station.WIND.replace("f32", "f33"))
    expect(page.locator("#faults .where")).to_have_text("spec.xml:32")
    expect(page.locator("#faults pre")).to_contain_text('type="f33"')
    expect(page.locator("#faults")).to_contain_text("last good version")
    expect(row(page, 111)).to_contain_text("unknown 0x09")

    viewer.edit("f33", "f32")
    expect(branch(page, "speed")).to_contain_text("1.5 m/s")
    expect(row(page, 111)).to_contain_text("count=54 speed=1.5")
    expect(page.locator("#faults")).to_be_empty()
    expect(page.locator(".share").first).to_have_text("99.1%123 of 124 frames")
    expect(chosen(page)).to_have_text("111")
    assert abs(row(page, 111).bounding_box()["y"] - place["y"]) <= 12

    page.get_by_role("button", name="Copy example").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    example = page.evaluate("navigator.clipboard.readText()")
    assert example == '<example bytes="09 05 36 3f c0 00 00">{"count": 54, "speed": 1.5}</example>'
    viewer.edit('unit="m/s"/>', f'unit="m/s"/>{example}')
    assert "1 example, no faults" in run("wirebook", "check", viewer.spec).stdout


def test_a_noisy_log_keeps_its_place_though_frames_get_other_numbers(view, visit):
    viewer = view(station.SERIAL, station.NOISY_LOG, "--origin", "server")
    page = visit(viewer)
    expect(page.locator(".row .heading").first).to_have_text("skipped 32 bytes")
    expect(page.locator(".dump .letters").first).to_contain_text("boot v1.2")
    row(page, 3).click()
    expect(page.locator(".trouble")).to_contain_text("sum")
    row(page, 4).click()
    branch(page, "depth").click()
    expect(branch(page, "depth")).to_contain_text("300 mm")
    page.keyboard.press("p")
    expect(page.locator("#plot small")).to_have_text("3 points")

    viewer.edit('constant="0xaa55"', 'sync="0xaa55, 0xaa56"')
    expect(page.locator("#plot small")).to_have_text("6 points")
    expect(chosen(page)).to_have_text("7")
    expect(row(page, 1)).to_contain_text("skipped 11 bytes'boot v1.2")
    expect(page.locator(".branch[aria-selected=true]")).to_contain_text("300 mm")


def test_hex_and_tree_light_each_other_down_to_the_bit(weather, visit):
    page = visit(weather, "#frame=2")
    expect(page.locator(".about")).to_have_text("Sent once a second.")
    branch(page, "temperature").hover()
    expect(page.locator(".digits .lit")).to_have_text(["00", "c8"])
    byte(page, 1).hover()
    expect(page.locator(".branch.lit .name")).to_have_text("length")
    branch(page, "sky").click()
    expect(page.locator(".bits b")).to_have_text(list("01011001"))
    assert (
        page.locator(".bits b").evaluate_all("all => all.map(b => +b.matches('.lit')).join('')") == "01110000"
    )
    expect(page.locator(".about")).to_contain_text("byte 2, bits 6–4")
    expect(page.locator(".about")).to_contain_text("rain: Take an umbrella.")
    page.locator(".bits b").last.click()
    expect(page.locator(".branch[aria-selected=true] .name")).to_have_text("battery")


def test_a_failing_frame_shows_how_far_each_candidate_got(weather, visit):
    page = visit(weather, "#frame=123")
    expect(page.locator(".candidate small")).to_have_text(["to byte 2", "to byte 4"])
    expect(page.locator(".branch.failed .name")).to_have_text("since")
    page.locator(".candidate", has_text="short_alarm").click()
    expect(page.locator(".branch.failed .name")).to_have_text("form")


def test_a_plot_has_its_unit_and_leads_to_frames(weather, visit):
    page = visit(weather, "#frame=2")
    branch(page, "temperature").click()
    page.get_by_role("button", name="Plot").click()
    expect(page.locator("#plot h2")).to_have_text("reading.temperature°C")
    expect(page.locator("#plot small")).to_have_text("61 points")
    dots = page.locator("#plot circle:not(.chosen, .nearest)")
    dots.nth(50).click(force=True)
    expect(chosen(page)).to_have_text("102")
    expect(branch(page, "temperature")).to_contain_text("25.0 °C")
    start, end = (dots.nth(index).bounding_box() for index in (10, 19))
    page.mouse.move(start["x"] - 1, start["y"])
    page.mouse.down()
    page.mouse.move(end["x"] + 6, end["y"])
    page.mouse.up()
    expect(page.locator("#plot small")).to_have_text("10 points")


def test_it_can_be_used_by_keyboard_alone(weather, visit):
    page = visit(weather)
    expect(chosen(page)).to_have_text("1")
    for key, number in (("j", 2), ("n", 3), ("n", 5), ("ArrowUp", 4)):
        page.keyboard.press(key)
        expect(page.locator("#inspector .facts").first).to_contain_text(f"frame {number}packet")
    for key in ("Enter", "End", "f"):
        page.keyboard.press(key)
    expect(page.locator("#filter")).to_have_value("temperature=20.1")
    expect(page.locator("#found")).to_have_text("1 of 124")
    page.keyboard.press("/")
    page.keyboard.type("temprature<0")
    expect(page.locator("#rows")).to_contain_text("did you mean 'temperature'?")
    page.locator("#filter").fill("temperature<0")
    page.keyboard.press("Enter")
    expect(page.locator("#inspector .facts").first).to_contain_text("frame 124")
    page.keyboard.press("t")
    expect(page).to_have_url(weather.url + "#filter=temperature%3C0&frame=124")
    page.reload()
    expect(page.locator(".row")).to_have_text([re.compile("temperature=-5.5")])
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 23, 28)")


def test_a_peers_bytes_and_a_descriptions_prose_stay_text(view, visit):
    prose = station.HOSTILE.replace("<", "&lt;")
    viewer = view(station.DESCRIPTION.replace("Weather station", prose), station.capture())
    page = visit(viewer, "#frame=122")
    branch(page, "text").click()
    for selector in ("h1", "#frame-122", ".tree", ".about"):
        expect(page.locator(selector)).to_contain_text(station.HOSTILE)
    expect(page.locator("img")).to_have_count(1)  # the logo


def test_hex_can_be_pasted(view, visit):
    page = visit(view("modbus"))
    page.locator(".empty").get_by_role("button", name="Paste hex").click()
    page.get_by_role("textbox", name="Hex").fill("00 01 zz")
    page.get_by_role("button", name="Decode").click()
    expect(page.get_by_role("alert")).to_contain_text("'z' at column 7 is not hex")
    page.get_by_role("button", name="Cancel").click()
    for text, name in (
        ("0001 0000 0006 11 03 006b 0003", "holding"),
        ("0001 0000 0006 11 01 0013 0025", "coils"),
    ):
        page.evaluate("text => navigator.clipboard.writeText(text)", f"# a request\r\n{text}\r\n")
        page.keyboard.press("Control+V")
        page.get_by_role("button", name="Decode").click()
        expect(page.locator("#inspector h2")).to_contain_text(name)


def test_a_live_pipe_is_followed_and_read_again_after_an_edit(view, visit):
    viewer = view(station.SERIAL, None, "--origin", "server", stdin=subprocess.PIPE)
    page = visit(viewer)
    expect(page.locator("#rows")).to_contain_text("Waiting")
    viewer.process.stdin.write(b"".join(map(station.level, range(100))))
    expect(page.locator("#found")).to_have_text("100 rows")
    page.keyboard.press("End")
    expect(chosen(page)).to_have_text("100")
    viewer.edit("depth", "height")
    expect(row(page, 99)).to_contain_text("height=98")
    viewer.process.stdin.write(b"".join(map(station.level, range(100, 200))))
    expect(row(page, 200)).to_be_in_viewport()
    expect(page.locator(".live")).to_be_visible()
