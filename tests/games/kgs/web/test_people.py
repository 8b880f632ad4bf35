"""Accounts, chat and profiles in Chromium, against a real kgsd."""

from playwright.sync_api import expect

import wirebook
from tests.browsers import PATIENCE
from tests.games.kgs.web.visitor import PASSWORD, alternate, start_game
from wirebook.protocols import kgs

MARKUP = """<img src=x onerror="console.error(1)"><b>&amp;</b>"""


def test_markup_stays_text_wherever_people_write(member, guest):
    ann, bob = member("ann"), guest("bob")

    def shows_as_text(selector):
        expect(bob.page.locator(selector).last).to_contain_text(MARKUP)
        expect(bob.page.locator("main img, main b")).to_have_count(0)

    ann.say(MARKUP)
    shows_as_text(".line")

    start_game(ann, bob, Size=9, Note=MARKUP)
    ann.say(MARKUP)
    shows_as_text(".game .line")

    ann.page.get_by_role("link", name="Your profile").click()
    ann.press("Edit")
    ann.page.get_by_label("About you").fill(MARKUP)
    ann.press("Save")
    expect(ann.page.locator(".profile")).to_contain_text(MARKUP)
    bob.card("white").get_by_role("link").click()
    shows_as_text(".profile .prose")

    bob.page.get_by_role("link", name="Message").click()
    expect(bob.page.locator(".conversation")).to_be_visible()
    bob.say(MARKUP)
    shows_as_text(".conversation .line")
    ann.page.get_by_role("link", name="@bob").click()
    expect(ann.page.get_by_role("log")).to_have_text(f"bob {MARKUP}")

    ann.follow("Lobby")
    ann.press("New room")
    ann.dialog.get_by_label("Name").fill(MARKUP[:50])
    ann.dialog.get_by_label("Description").fill(MARKUP)
    ann.press("Create")
    expect(ann.page.get_by_role("heading", level=1)).to_have_text(MARKUP[:50])
    bob.page.goto(ann.page.url)
    shows_as_text(".listings header")


def test_an_account_keeps_no_password_in_the_browser_and_works_over_tcp(kgsd, member, guest):
    ann = member("ann")
    wire_form = sum(ord(letter) * 1055**place for place, letter in enumerate(reversed(PASSWORD))) % 2**64
    ann.page.reload()
    expect(ann.page.get_by_role("link", name="Your profile")).to_have_text("ann")
    kept = ann.page.evaluate("JSON.stringify([localStorage, sessionStorage, document.cookie])")
    assert "token" in kept and PASSWORD not in kept and str(wire_form) not in kept

    ann.page.get_by_role("link", name="Your profile").click()
    ann.press("Log out")
    expect(ann.page.locator(".welcome")).to_be_visible()
    assert "token" not in ann.page.evaluate("JSON.stringify(localStorage)")

    bob = member("bob")
    bob.page.goto(f"{kgsd.url}#/chat/ann")
    expect(bob.page.get_by_text("your message will wait")).to_be_visible()
    bob.say("see you on Friday")
    expect(bob.page.get_by_role("log")).to_contain_text("see you on Friday")

    ann.enter("ANN")
    expect(ann.page.get_by_role("alert")).to_contain_text("Somebody has this name")
    ann.enter("ann", "wrong", "Log in")
    expect(ann.page.get_by_role("alert")).to_contain_text("not the password")
    ann.enter("ann", PASSWORD, "Log in")
    ann.page.get_by_role("link", name="@bob").click()
    expect(ann.page.get_by_role("log")).to_have_text("bob see you on Friday")

    with wirebook.connect_blocking(kgs, port=kgsd.port) as tcp:
        tcp.send(kgs.client.Login(name="ann", password=wire_form, guest=False))
        assert isinstance(tcp.receive(timeout=PATIENCE), kgs.server.LoginOk)


def test_a_rated_game_shows_on_the_profile_and_opens_from_it(member):
    white, black = member("ann"), member("bob")
    start_game(white, black, Size=19, Game="Rated")
    alternate(black, white, "D4 Q16")
    black.resign()
    expect(white.headline).to_have_text("White wins by resignation")

    white.press("Close vs bob")
    white.page.get_by_role("link", name="Your profile").click()
    rank = white.page.locator("h1 .rank").inner_text().removesuffix("?")
    expect(white.page.get_by_role("img", name=f"Rank graph, from {rank} to {rank}")).to_be_visible()
    expect(white.page.locator(".history .won")).to_have_text("W+R")
    white.page.locator(".history a").click()
    white.sees(black="D4", white="Q16")


def test_what_the_server_refuses_stays_as_typed(member):
    ann, bob = member("ann"), member("bob")
    ann.press("New game")
    ann.fill(Size=9, Handicap=12, Note="any rank")
    ann.press("Offer game")
    ann.fill(Handicap=2)
    expect(ann.dialog.get_by_label("Note")).to_have_value("any rank")
    ann.press("Offer game")
    expect(bob.page.locator(".cards li")).to_contain_text("any rank")

    bob.page.locator(".people").get_by_role("link", name="ann").click()
    bob.follow("Message")
    expect(bob.page.locator(".conversation")).to_be_visible()
    bob.say("hello")
    expect(bob.log).to_have_text("bob hello")
    bob.hold("part_room")
    ann.page.close()
    bob.page.wait_for_function("() => wire.held.length")
    bob.say("are you there?")
    bob.release()
    expect(bob.page.get_by_text("your message will wait")).to_be_visible()
    expect(bob.log).to_contain_text("bob are you there?")
    expect(bob.notice("ann will get your message")).to_be_visible()
    expect(bob.page.locator(".notice.error")).to_have_count(0)


def test_the_focus_stays_on_an_offer_while_others_come(guest):
    ann, bob, cy = guest("ann"), guest("bob"), guest("cy")
    ann.offer(Size=19)
    play = cy.page.locator(".cards li", has_text="ann").get_by_role("button")
    play.focus()
    bob.offer(Size=9)
    expect(cy.page.locator(".cards li")).to_contain_text(["bob", "ann"])
    expect(play).to_be_focused()


def test_past_200_conversations_the_oldest_read_one_goes(kgsd, open_page):
    names = open_page(kgsd.url).page.evaluate(
        """async () => {
            const { conversationWith, talk } = await import('./static/js/model/talk.js');
            conversationWith('unread').unread = 1;
            for (let number = 0; number < 200; number++) conversationWith(`u${number}`);
            return talk.conversations.map(({ name }) => name);
        }"""
    )
    assert names == ["unread", *(f"u{number}" for number in range(1, 200))]
