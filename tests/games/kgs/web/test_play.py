"""Games in Chromium, against a real kgsd."""

import re
import time
from pathlib import Path

from playwright.sync_api import expect
from sgfmill import sgf

import wirebook
from tests.games.kgs.web.visitor import PHONE, alternate, receive, start_game
from wirebook.protocols import kgs


def test_two_browsers_play_to_an_agreed_score(guest):
    white, black = guest("ann"), guest("bob")
    start_game(white, black, Size=5, Clock="Absolute", Main_minutes=60)

    alternate(black, white, "B5 A5 A4")
    white.sees(black="B5 A4")
    expect(white.card("black")).to_contain_text("1 capture")

    white.click("A5")
    expect(white.detail).to_contain_text("suicide")

    alternate(white, black, "E1 C5")
    white.sees(black="B5 A4 C5", white="E1")
    white.press("Undo")
    black.press("Allow undo")
    for player in (white, black):
        player.sees(black="B5 A4")

    for _ in range(2):
        white.press("+1 min")
    expect(black.notice("ann has added 1m to your clock")).to_be_visible()
    for player in (white, black):
        expect(player.card("black").get_by_role("timer")).to_have_text(re.compile(r"1:0(?!0:00)"))

    alternate(white, black, "D5 C5 D4 C4 D3 C3 D2 C2 D1 C1 A1 pass pass")
    white.press("Accept score")
    expect(black.detail).to_contain_text("ann has accepted")
    black.click("A1")
    expect(white.detail).to_contain_text("The count has changed")
    expect(white.page.get_by_role("button", name="Resign")).to_be_visible()
    expect(white.board.locator(".dead")).to_have_count(1)
    expect(white.board.locator(".territory.black")).to_have_count(8)
    for player in (white, black):
        expect(player.headline).to_have_text("White leads by 1.5")
        player.press("Accept score")

    # Black has 8 points and 2 prisoners, White 5 points and 6.5 komi.
    for player in (white, black):
        expect(player.headline).to_have_text("White wins by 1.5 points")
    expect(black.page.locator(".count tbody td")).to_have_text(["8", "2", "0", "10", "5", "0", "6.5", "11.5"])

    with black.page.expect_download() as download:
        black.press("Download SGF")
    game = sgf.Sgf_game.from_bytes(Path(download.value.path()).read_bytes())
    assert (game.get_player_name("b"), game.root.get("RE")) == ("bob", "W+1.5")
    assert len(game.get_main_sequence()) == 1 + 3 + 13


def test_a_browser_plays_a_tcp_client(kgsd, guest):
    browser = guest("ann")
    with wirebook.connect_blocking(kgs, port=kgsd.port) as tcp:
        tcp.send(kgs.client.Login(name="old"))
        room = receive(tcp, kgs.server.UpdRooms).rooms[0].channel
        tcp.send(kgs.client.JoinRoom(channel=room, user=kgs.User(name="old")))
        tcp.send(kgs.client.NewGame(channel=room, rules=kgs.Rules(size=9, komi=6.5)))
        browser.take_offer("old")
        browser.press("Start game")
        terms = receive(tcp, kgs.server.Challenge)
        tcp.send(
            kgs.client.Challenge(
                **{name: getattr(terms, name) for name in kgs.client.Challenge.__struct_fields__}
            )
        )

        browser.play("C3")
        assert (
            kgs.tree_record.Move(colour=kgs.Colour.BLACK, x=2, y=6) in receive(tcp, kgs.server.UpdTree).tree
        )
        tcp.send(kgs.client.GameMove(channel=terms.channel, x=6, y=2))
        browser.sees(black="C3", white="G7")

        browser.resign()
        assert receive(tcp, kgs.server.ResignGame).player == kgs.Colour.BLACK
        expect(browser.headline).to_have_text("White wins by resignation")


def test_a_counter_offer_with_free_handicap_by_touch_and_keyboard(guest):
    owner, phone = guest("ann"), guest("bob", **PHONE)
    owner.offer(Size=9)
    phone.take_offer("ann")
    assert phone.dialog.get_by_text("Change terms").bounding_box()["x"] > phone.dialog.bounding_box()["x"]
    phone.press("Change terms")
    phone.fill(Size=19, Rules="Chinese", Handicap=2)
    phone.press("Propose")
    expect(owner.dialog.locator(".changed dd")).to_have_text(
        ["9×9 19×19", "Japanese Chinese", "None 2", "6.5 0.5"]
    )
    owner.press("Accept")

    expect(phone.detail).to_have_text("Black has 2 handicap stones to place.")
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360
    for point in ("D5", "D4"):
        phone.tap(point)
        expect(phone.detail).to_have_text(f"Tap {point} again to play it.")
    phone.tap("D4")
    phone.sees(black="D4")
    for point in ("Q16", "Q16"):
        phone.tap(point)

    expect(owner.headline).to_have_text("Your move")
    owner.board.focus()
    for key in ("ArrowUp", "ArrowUp", "ArrowLeft", "Enter"):
        owner.page.keyboard.press(key)
    phone.sees(black="D4 Q16", white="J12")


def test_a_disputed_count_resumes_play_and_area_rules_name_their_parts(guest):
    white, black = guest("ann"), guest("bob")
    start_game(white, black, Size=5, Rules="Chinese", Handicap=2)
    for point in ("B2", "B4"):
        black.play(point)
    alternate(white, black, "pass pass")
    white.press("Resume play")
    expect(white.headline).to_have_text("Play on")
    white.click("D3")
    black.sees(black="B2 B4", white="D3")
    black.hold("game_done")
    alternate(black, white, "pass pass")

    # The count is on screen before the id by which to accept it.
    expect(black.page.get_by_role("button", name="Accept score")).to_be_disabled()
    black.release()
    for player in (black, white):
        player.press("Accept score")
    expect(black.page.locator(".count thead th")).to_have_text(["Area", "Handicap", "Komi", "Total"])
    expect(black.page.locator(".count tbody td")).to_have_text(["2", "0", "0", "2", "1", "2", "0.5", "3.5"])


def test_a_clock_warns_then_loses(guest):
    white, black = guest("ann"), guest("bob")
    black.hold("upd_tree")  # which will bring the result
    start_game(white, black, Size=9, Clock="Byo-yomi", Main_minutes=0, Periods=1, Seconds_each=2)
    expect(black.card("black").locator(".urgent")).to_contain_text("last period")
    black.press("Resign")
    expect(black.dialog).to_be_visible()
    black.release()
    expect(black.headline).to_have_text("White wins on time")
    expect(black.dialog).to_be_hidden()
    expect(black.card("black").get_by_role("timer")).to_have_text("0:00out of time")


def test_without_a_clock_a_player_who_never_moves_loses_to_a_claim(kgsd, guest):
    kgsd.kill()
    kgsd.start("--limit", "thinking_seconds=1")
    white, black = guest("ann"), guest("bob")
    start_game(white, black, Size=9, Clock="No clock")
    expect(black.page.get_by_role("button", name="Claim the win")).to_be_disabled()
    time.sleep(1)  # the limit itself
    white.press("Claim the win")
    expect(black.headline).to_have_text("White wins on time")


def test_a_double_click_is_one_move(guest):
    white, black = guest("ann"), guest("bob")
    start_game(white, black, Size=9)
    expect(black.headline).to_have_text("Your move")
    black.hold("upd_tree")
    black.page.mouse.dblclick(*black.where("C3"))
    black.say("hello")
    black.release()
    expect(black.log).to_contain_text("hello")
    expect(black.detail).to_have_text("Black played C3.")


def test_watching_by_a_link_and_reviewing(guest):
    white, black = guest("ann"), guest("bob")
    start_game(white, black, Size=9)
    alternate(black, white, "C3 G7 G3")
    watcher = guest("cy", black.page.url)
    watcher.sees(black="C3 G3", white="G7")
    watcher.say("Black is ahead")
    watcher.click("A1")  # which gives the arrow keys back to the board
    watcher.page.keyboard.press("ArrowLeft")
    watcher.sees(black="C3", white="G7")
    watcher.page.keyboard.press("Home")
    watcher.sees()

    white.resign()
    expect(white.page.get_by_role("log")).to_contain_text("cy Black is ahead")
    white.press("Review")
    expect(white.headline).to_have_text("Review · B+R")
    for _ in range(2):
        white.page.keyboard.press("ArrowLeft")
    watcher.sees(black="C3")
    white.click("E5")
    white.sees(black="C3", white="E5")
    for tool, point in (("Triangle", "C3"), ("Label", "G3"), ("Square", "A1")):
        white.press(tool)
        white.click(point)
    expect(white.board.locator(".square")).to_have_count(1)
    white.click("A1")
    white.say("the centre was better")
    expect(watcher.page.locator(".comment.here")).to_contain_text("ann the centre was better")
    expect(watcher.board.locator(".mark")).to_have_class(
        ["mark triangle on-black", "mark label", "mark number on-white"]
    )

    watcher.page.keyboard.press("ArrowUp")
    watcher.sees(black="C3", white="G7")
    watcher.page.keyboard.press("ArrowLeft")
    expect(watcher.board.locator(".variation")).to_have_text(["a"])
    expect(watcher.board.locator(".played")).to_have_count(1)
    expect(watcher.detail).to_contain_text("The game went on with G7.")
    watcher.press("Follow ann")
    watcher.sees(black="C3", white="E5")

    watcher.press("Review alone")
    expect(watcher.headline).to_have_text("Private review · B+R")
    watcher.click("E4")
    watcher.sees(black="C3 E4", white="E5")
    watcher.page.reload()
    watcher.sees(black="C3 E4", white="E5")
    assert watcher.page.url != white.page.url
    white.sees(black="C3", white="E5")


def test_a_private_game_is_for_its_players_alone(guest, open_page):
    white, black = guest("ann"), guest("bob")
    start_game(white, black, Size=9, Private=True)
    with black.page.expect_download():
        black.press("Download SGF")
    stranger = open_page(black.page.url)
    stranger.enter("cy")
    expect(stranger.page.get_by_role("alert")).to_contain_text("private")
    assert stranger.page.request.get(black.page.url.replace("#/game", "games") + ".sgf").status == 404


def test_sound_and_colours_are_remembered(guest):
    white, black = guest("ann"), guest("bob", color_scheme="dark")
    start_game(white, black, Size=9)
    count_tones = "window.tones = 0; OscillatorNode.prototype.stop = () => tones++; 0"
    white.page.evaluate(count_tones)
    expect(black.page.locator("body")).to_have_css("background-color", "rgb(21, 23, 25)")
    black.press("Light colours")
    black.press("Mute")
    black.page.reload()
    black.page.evaluate(count_tones)
    black.play("C3")
    for player in (white, black):
        player.sees(black="C3")
    assert white.page.evaluate("tones") > 0
    assert black.page.evaluate("tones") == 0
    expect(black.page.locator("body")).to_have_css("background-color", "rgb(243, 240, 233)")


def test_the_count_says_which_points_are_left_out_and_why(guest):
    ann, bob = guest("ann"), guest("bob")
    start_game(bob, ann, Size=5)
    # Each has one eye, and C5 is the liberty that they share.
    black, white = "B5 A4 B4 C4 A3 B3 A2 B2 A1 B1 C1 pass", "D5 D4 E4 C3 D3 E3 C2 D2 E2 D1 E1 pass"
    alternate(ann, bob, " ".join(map(" ".join, zip(black.split(), white.split(), strict=True))))
    expect(ann.board.locator(".mark.label")).to_have_text(["seki", "seki"])
    expect(ann.page.locator(".controls")).to_contain_text("Neither group there has two eyes")
    expect(ann.headline).to_have_text("White leads by 6.5")
