"""A reload or a dropped connection loses nothing."""

import re

import pytest
from playwright.sync_api import expect

import wirebook
from tests.browsers import PATIENCE, eventually
from tests.games.kgs.web.visitor import PASSWORD, alternate, start_game
from wirebook.protocols import kgs


def test_a_game_goes_on_after_a_reload_and_a_server_restart(kgsd, guest, open_page, console):
    white, black = guest("ann"), guest("bob")
    black.say("anyone for a game?")
    start_game(white, black, Size=9)
    alternate(black, white, "C3 G7")
    white.say("have fun")
    expect(black.log).to_contain_text("ann have fun")

    black.draft.fill("you to")
    black.page.reload()
    black.sees(black="C3", white="G7")
    expect(black.log).to_contain_text("ann have fun")
    expect(black.draft).to_have_value("you to")
    black.play("G3")
    white.sees(black="C3 G3", white="G7")

    kgsd.kill()
    expect(white.headline).to_have_text("Not connected")
    white.sees(black="C3 G3", white="G7")
    kgsd.start()
    white.play("C7")
    black.sees(black="C3 G3", white="G7 C7")
    console[:] = [line for line in console if not re.search("WebSocket connection|ERR_CONNECTION", line)]

    black.follow("Lobby")
    expect(black.log).to_contain_text("bob anyone for a game?")

    again = open_page(kgsd.url, beside=black)
    expect(again.headline).to_have_text("Your move")
    expect(black.page.get_by_text("connected from another tab")).to_be_visible()


def test_the_lobby_keeps_an_offer_and_a_line_being_typed(guest):
    ann = guest("ann")
    ann.offer(Size=9)
    ann.page.reload()
    expect(ann.page.get_by_text("Waiting for an opponent")).to_be_visible()

    ann.draft.fill("who wants")
    ann.drop()
    ann.draft.press("Enter")
    ann.release()
    expect(ann.page.get_by_text("Connecting to the server")).to_be_hidden()
    ann.page.keyboard.type(" a game?\n")
    expect(ann.log).to_have_text("ann who wants a game?")

    bob = guest("bob")
    bob.take_offer("ann")
    bob.press("Start game")
    ann.press("Accept")
    expect(bob.headline).to_have_text("Your move")


def test_every_stage_of_a_game_comes_back(guest):
    white, black = guest("ann"), guest("bob")
    start_game(white, black, Size=9)
    alternate(black, white, "C3 G7 G3")

    watcher = guest("cy", black.page.url)
    watcher.press("Back (←)")
    watcher.follow("Lobby")
    expect(watcher.page.locator(".listings")).to_be_visible()
    watcher.page.reload()
    watcher.page.locator(".bar").get_by_role("link", name="bob").click()
    watcher.sees(black="C3", white="G7")

    black.press("Undo")
    expect(white.headline).to_have_text("bob asks for an undo")
    white.page.reload()
    white.press("Play on")

    alternate(white, black, "pass pass")
    expect(black.headline).to_contain_text("leads")
    black.click("G7")
    expect(black.board.locator(".dead")).to_have_count(1)
    black.press("Accept score")
    white.drop()
    white.release()
    expect(white.detail).to_have_text("bob has accepted this count.")
    white.press("Accept score")

    white.press("Review")
    expect(white.headline).to_contain_text("Review")
    white.press("First move (Home)")
    watcher.sees()
    white.page.reload()
    expect(white.headline).to_contain_text("Review")
    white.click("E5")
    watcher.sees(black="E5")


def test_two_tabs_stay_two_people(kgsd, open_page):
    white = open_page(kgsd.url)
    black = open_page(kgsd.url, beside=white)
    white.enter("ann")
    black.enter("bob")
    start_game(white, black, Size=9)
    for player, opponent in ((white, "bob"), (black, "ann")):
        player.page.reload()
        expect(player.page.locator(".tab.current")).to_have_text(f"vs {opponent}")


def test_a_login_that_has_ended_says_so(kgsd, member, open_page):
    here, there = member("ann"), open_page(kgsd.url)
    there.enter("ann", PASSWORD, "Log in")
    there.follow("Your profile")
    there.press("Password")
    for present, again, answer in (
        ("a guess", "another", "not your password"),
        (PASSWORD, "anothre", "passwords differ"),
        (PASSWORD, "another", "Your password is changed"),
    ):
        for label, text in (("Present", present), ("New", "another"), ("The same again", again)):
            there.dialog.get_by_label(label).fill(text)
        there.press("Change")
        expect(there.page.get_by_role("alert").last).to_contain_text(answer)
    expect(there.dialog).to_be_hidden()
    here.press("Continue here")
    expect(here.page.get_by_role("alert")).to_have_text("Your login has expired.")


@pytest.mark.parametrize("closes_the_tab", [False, True])
def test_logging_out_while_the_server_is_down_ends_the_token(kgsd, member, console, closes_the_tab):
    ann = member("ann")
    token = int(ann.page.evaluate("JSON.parse(localStorage['wirebook.login']).token"))
    ann.follow("Your profile")
    expect(ann.page.get_by_text("No games yet")).to_be_visible()
    kgsd.kill()
    ann.press("Log out")
    expect(ann.page.get_by_role("alert")).to_contain_text("will be told when it is back")
    if closes_the_tab:
        ann.page.goto("about:blank")
    kgsd.start()
    if closes_the_tab:
        ann.page.goto(kgsd.url)
    eventually(lambda: str(token) in str(ann.page.context.storage_state()), False)
    expect(ann.page.locator(".welcome")).to_be_visible()
    with wirebook.connect_blocking(kgs, port=kgsd.port) as tcp:
        tcp.send(kgs.client.Login(name="ann", password=token, guest=False))
        assert isinstance(tcp.receive(timeout=PATIENCE), kgs.server.LoginWrongPassword)
    console[:] = [line for line in console if not re.search("WebSocket connection|ERR_CONNECTION", line)]


def test_past_games_asked_for_together_keep_their_own_links(kgsd, guest):
    white, black = guest("ann"), guest("bob")
    links = {}
    for point in ("C3", "G7"):
        start_game(white, black, Size=9)
        black.play(point)
        links[point] = black.page.url
        black.resign()
        for player, opponent in ((white, "bob"), (black, "ann")):
            expect(player.headline).to_contain_text("by resignation")
            player.press(f"Close vs {opponent}")
    for player in (white, black):
        player.page.close()
    kgsd.kill()
    kgsd.start("--limit", "linger_seconds=1")

    reader = guest("cy")
    expect(reader.page.locator(".cards li")).to_have_count(0)
    reader.hold("upd_observers")
    for link in links.values():
        reader.page.goto(link)
        expect(reader.page.locator("main.profile")).to_be_attached()
    reader.release()
    for point, link in links.items():
        reader.page.goto(link)
        reader.sees(black=point)
