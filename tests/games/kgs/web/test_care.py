"""The page makes no move that was not meant, and keeps quiet about nothing that matters."""

import re

from playwright.sync_api import expect

import wirebook
from tests.browsers import eventually
from tests.games.kgs.server.club import Club
from tests.games.kgs.web.visitor import PASSWORD, PHONE, alternate, receive, start_game
from wirebook.games.kgs.client import password_number
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

# However slow the machine, the half second in which a second click counts as a double one must not run out.
STOP_TIME = """() => {
    const later = setTimeout;
    window.setTimeout = (action, ms) => (ms === 500 ? ((window.due = action), 0) : later(action, ms));
    window.resume = () => ((window.setTimeout = later), due());
}"""
ALL_IS_READY = "() => document.getAnimations().every(one => one.animationName !== 'unready')"


def middle(locator):
    locator.hover()  # which waits until it takes a press
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press_twice(visitor, label, between):
    """A double click, slow enough for the page to have changed under the second."""
    place = middle(visitor.page.get_by_role("button", name=label, exact=True))
    visitor.page.evaluate(STOP_TIME)
    visitor.page.mouse.click(*place)
    between()
    visitor.page.wait_for_function(ALL_IS_READY)
    visitor.page.mouse.click(*place)
    visitor.page.evaluate("resume()")


def test_a_double_click_or_a_tap_on_a_notice_presses_nothing_else(guest):
    ann, bob, cy = guest("ann"), guest("bob", **PHONE), guest("cy")
    ann.offer(Size=19)
    for challenger in (cy, bob):
        challenger.take_offer("ann")
        challenger.press("Start game")
        expect(ann.dialog).to_contain_text("cy wants to play")
    press_twice(ann, "Decline", lambda: expect(ann.dialog).to_contain_text("bob wants to play"))
    ann.press("Accept")

    expect(bob.headline).to_have_text("Your move")
    bob.tap("D4")
    expect(bob.detail).to_have_text("Tap D4 again to play it.")
    bob.play("pass")
    ann.play("Q16")
    expect(bob.detail).to_have_text("White played Q16.")
    bob.tap("Q16")
    expect(bob.detail).to_have_text("There is a stone on that point.")

    ann.say("take your time")
    bob.page.touchscreen.tap(*middle(bob.notice("take your time")))
    expect(bob.notice("take your time")).to_be_hidden()
    bob.press("Back (←)")
    press_twice(bob, "Back to the game", lambda: expect(bob.headline).to_have_text("Your move"))
    bob.say("thinking")
    expect(ann.log).to_contain_text("thinking")
    expect(ann.page.locator(".moves .number")).to_have_text("2")

    bob.play("pass")
    press_twice(
        ann, "Pass", lambda: expect(ann.page.get_by_role("button", name="Accept score")).to_be_enabled()
    )
    ann.say("let me count")
    expect(bob.log).to_contain_text("let me count")
    expect(bob.detail).to_have_text("Select any dead stones, then accept the score.")


def test_older_games_are_listed_once_however_often_they_are_asked_for(kgsd, guest):
    kgsd.kill()
    club = Club(kgsd.data, boards_per_user=101, joined_per_user=102)
    ann = club.guest("ann")
    for _ in range(101):
        ann.move(ann.offer(gametype=kgs.Gametype.DEMONSTRATION), (0, 0))
    club.store.close()
    kgsd.start()

    bob = guest("bob")
    bob.page.goto(f"{kgsd.url}#/user/ann")
    expect(bob.page.locator(".history li")).to_have_count(100)
    bob.hold("game_record")
    bob.page.get_by_role("button", name="Older games").evaluate("one => (one.click(), one.click())")
    bob.page.evaluate("""() => wire.socket.send('{"message": "req_stats", "fields": {}}')""")
    bob.page.wait_for_function("""() => wire.held.some(({ data }) => data.includes('"stats"'))""")
    bob.release()
    expect(bob.page.locator(".history li")).to_have_count(101)


def luminance(colour):
    """WCAG 2's relative luminance of `rgb(150, 86, 10)`."""
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    red, green, blue = (one / 12.92 if one <= 0.04045 else ((one + 0.055) / 1.055) ** 2.4 for one in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_overtime_can_be_read_on_a_phone_in_landscape(guest):
    white, black = guest("ann"), guest("bob", **PHONE | {"viewport": {"width": 667, "height": 375}})
    start_game(white, black, Size=9, Clock="Byo-yomi", Main_minutes=0, Periods=25, Seconds_each=600)
    card = black.card("black")
    text = card.locator(".overtime span")
    expect(text).to_have_text("25 periods")
    inner, outer = text.bounding_box(), card.bounding_box()
    assert inner["x"] + inner["width"] <= outer["x"] + outer["width"]
    assert text.evaluate("one => one.scrollWidth <= one.clientWidth")
    for scheme in ("light", "dark"):
        black.page.emulate_media(color_scheme=scheme)
        ink = text.evaluate("one => getComputedStyle(one).color")
        paper = card.evaluate("one => getComputedStyle(one).backgroundColor")
        darker, lighter = sorted(map(luminance, (ink, paper)))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_a_line_to_somebody_who_has_just_left_becomes_a_memo(kgsd, member):
    ann, memo = member("ann"), "Friday?"
    with wirebook.connect_blocking(kgs, port=kgsd.port) as tcp:
        tcp.send(client.Login(name="bob"))
        tcp.send(client.UpdateUserinfo(setpass=True, password=7))
        tcp.send(client.MsgChat(name="bob", name2="ann", message="bye"))
        ann.follow("@bob")
        expect(ann.log).to_contain_text("bye")
        ann.hold("notify_event")
    ann.page.wait_for_function("""() => wire.held.some(({ data }) => !data.includes('"online"'))""")
    ann.say(memo)
    ann.release()
    expect(ann.notice("bob will get your message")).to_be_visible()
    with wirebook.connect_blocking(kgs, port=kgsd.port) as tcp:
        tcp.send(client.Login(name="bob", password=7, guest=False))
        assert receive(tcp, server.Memo).message == memo


def test_a_move_into_a_dead_connection_is_sent_again_and_an_undo_is_answered(guest):
    white, black = guest("ann"), guest("bob")
    start_game(white, black, Size=9)
    expect(black.headline).to_have_text("Your move")
    black.page.evaluate("wire.dead = true")
    black.click("C3")
    expect(black.headline).to_have_text("Sending your move…")
    white.play("G7")
    black.sees(black="C3", white="G7")

    black.press("Undo")
    expect(white.detail).to_have_text("If you agree, their last move is taken back, and your reply too.")
    white.press("Play on")
    expect(black.notice("ann has declined the undo")).to_be_visible()
    white.page.reload()
    expect(white.headline).to_have_text("Black to play")

    alternate(black, white, "G3 C7")
    watcher = guest("cy", black.page.url)
    watcher.press("Back (←)")
    watcher.sees(black="C3 G3", white="G7")
    said = [f"line {number}" for number in range(20)]
    for line in said[:-1]:
        black.say(line)
    black.press("Undo")
    white.press("Allow undo")
    watcher.sees(black="C3", white="G7")
    expect(watcher.headline).to_have_text("Black to play")
    white.press("Back (←)")
    black.say(said[-1])
    for _ in range(2):
        expect(white.log.locator(".prose")).to_have_text(said)
        expect(white.log.get_by_text(said[-1])).to_be_in_viewport()
        white.page.reload()


def test_offers_and_rooms_say_what_changes(member, guest):
    ann, bob = member("ann"), guest("bob")
    ann.press("New room")
    ann.dialog.get_by_label("Name").fill("Study")
    ann.press("Create")
    bob.follow("Study")
    ann.offer(Size=9, Handicap=3, Main_minutes=7.5)
    expect(bob.page.locator(".cards li .faint").first).to_have_text("9×9 · Free · 3 stones, komi 0.5")
    expect(bob.page.locator(".cards li .clock")).to_have_text("7m30s + 5×30s Byo-yomi")

    ann.press("New game")
    expect(ann.dialog).to_contain_text("This replaces your open 9×9 offer.")
    ann.fill(Handicap=1)
    ann.press("Replace offer")
    expect(bob.page.locator(".cards li .faint").first).to_have_text("9×9 · Free · komi 0.5")
    bob.take_offer("ann")
    for label in ("Change terms", "Play White", "Propose"):
        bob.press(label)
    expect(ann.dialog).to_contain_text("bob proposes other terms.")
    expect(ann.dialog.locator(".changed dd")).to_have_text(["White Black"])
    ann.press("Decline")

    ann.press("Edit room")
    ann.dialog.get_by_label("Name").fill("Go to school")
    ann.press("Rename")
    expect(bob.page.get_by_role("heading", level=1)).to_have_text("Go to school")
    ann.press("Leave")
    expect(ann.notice("Your offer has been withdrawn")).to_be_visible()
    expect(bob.page.locator(".cards li")).to_have_count(0)
    expect(ann.page.get_by_role("link", name="Go to school").locator(".faint")).to_have_text("1")
    ann.say("anyone?")
    expect(bob.page.get_by_role("link", name="Main").get_by_label("Unread")).to_be_visible()

    ann.follow("Go to school")
    for label in ("Edit room", "Close room"):
        ann.press(label)
    expect(ann.dialog).to_contain_text("Everyone leaves it")
    ann.press("Close room")
    expect(bob.log).to_have_text("ann anyone?")
    expect(bob.page.get_by_label("Unread")).to_have_count(0)
    expect(ann.page.locator(".bar .label")).to_have_count(0)  # no chat with kgsd


def test_a_memo_goes_only_when_read_and_a_guests_name_is_not_the_guest(kgsd, open_page):
    def visit(name, *requests, register=False):
        with wirebook.connect_blocking(kgs, port=kgsd.port) as tcp:
            tcp.send(client.Login(name=name))
            if register:
                tcp.send(client.UpdateUserinfo(setpass=True, password=password_number(PASSWORD)))
            for request in (*requests, client.ReqStats()):
                tcp.send(request)
            receive(tcp, server.Stats)

    visit("ann", register=True)
    for writer in ("bob", "cy"):
        visit(writer, client.SendMemo(name="ann", msg="Friday?"), register=True)
    ann = open_page(kgsd.url)
    ann.hold("login_ok")
    ann.enter("ann", PASSWORD, "Log in")
    expect(ann.page.get_by_role("button", name="Logging in…")).to_be_disabled()
    ann.release()
    ann.press("Close @bob")
    ann.follow("@cy")
    expect(ann.log).to_have_text("cy Friday?")
    ann.press("Close @cy")
    eventually(
        lambda: ann.page.evaluate("import('./static/js/model/talk.js').then(one => one.talk.readMemos)"), []
    )
    ann.page.reload()
    expect(ann.page.locator(".bar .label")).to_have_text(["@bob"])

    visit("gus", client.MsgChat(name="gus", name2="ann", message="what is the door code?"))
    ann.follow("@gus")
    expect(ann.page.get_by_text("no message can be left for a guest")).to_be_visible()
    with wirebook.connect_blocking(kgs, port=kgsd.port) as tcp:
        tcp.send(client.Login(name="gus"))
        receive(tcp, server.LoginDone)
        ann.page.reload()
        ann.say("1234")
        expect(ann.log).to_contain_text("gus is somebody else")
        expect(ann.draft).to_have_value("1234")
        ann.say("who are you?")
        assert receive(tcp, server.MsgChat).message == "who are you?"
