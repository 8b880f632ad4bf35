"""A teacher and a pupil."""

from pathlib import Path

from playwright.sync_api import expect
from sgfmill import sgf

import wirebook
from tests.games.kgs.web.visitor import PHONE, alternate, receive, start_game
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

LESSON = """(;FF[4]CA[Shift_JIS]SZ[9]PB[Honinbo Shusaku]PW[幻庵]BR[4d]RE[B+2]C[十表]AR[aa:bb]
;B[cg](;W[gc]C[The game.];B[gg])(;W[ee]TR[cg]C[Better.]))""".encode("shift_jis")


def test_a_teacher_who_did_not_play_reviews_a_game_that_has_just_ended(guest):
    white, pupil = guest("ann"), guest("bob", **PHONE)
    start_game(white, pupil, Size=9)
    alternate(pupil, white, "C3 G7 G3")
    teacher = guest("cy", pupil.page.url)
    expect(teacher.page.get_by_text("players see watchers' chat only after the game")).to_be_visible()
    white.resign()

    teacher.press("Back (←)")
    teacher.press("Review")
    expect(teacher.headline).to_have_text("Review · B+R")
    teacher.sees(black="C3", white="G7")
    white.page.goto(teacher.copied_link("Share"))
    pupil.follow("Join")
    expect(pupil.detail).to_contain_text("cy has the board")
    assert white.page.url == pupil.page.url == teacher.page.url

    teacher.click("E5")
    for follower in (teacher, white, pupil):
        follower.sees(black="C3 E5", white="G7")
    teacher.say("The centre is bigger.")
    expect(pupil.page.locator(".caption")).to_have_text("cy The centre is bigger.")
    expect(pupil.page.locator(".caption")).to_be_in_viewport(ratio=1)
    expect(pupil.detail).to_contain_text("A variation after move 2.")

    teacher.press("Hand over")
    teacher.press("bob")
    expect(pupil.page.get_by_role("group", name="Tools")).to_be_visible()
    pupil.tap("E7")
    teacher.sees(black="C3 E5", white="G7 E7")
    teacher.press("Take the board")
    expect(pupil.detail).to_contain_text("cy has the board")

    # The variation is now the longer line, and the one last seen, but the game is still the way forward.
    teacher.press("Back to the game")
    pupil.sees(black="C3", white="G7")
    teacher.press("Last move (End)")
    pupil.sees(black="C3 G3", white="G7")
    with pupil.page.expect_download() as download:
        pupil.press("Download SGF")
    game = sgf.Sgf_game.from_bytes(Path(download.value.path()).read_bytes())
    assert [node.get_move()[1] for node in game.get_main_sequence()[1:]] == [(2, 2), (6, 6), (2, 6)]


def play_old_games(kgsd, count):
    """Between ann and bob. In each, Black plays one stone on the top line and resigns."""
    with (
        wirebook.connect_blocking(kgs, port=kgsd.port) as ann,
        wirebook.connect_blocking(kgs, port=kgsd.port) as bob,
    ):
        black, white, rules = kgs.User(name="ann"), kgs.User(name="bob"), kgs.Rules(size=9, komi=6.5)
        for tcp, user in ((ann, black), (bob, white)):
            tcp.send(client.Login(name=user.name))
            tcp.send(client.JoinRoom(channel=1, user=user))
        for x in range(count):
            bob.send(client.NewGame(channel=1, gametype=kgs.Gametype.FREE, rules=rules))
            channel = receive(bob, server.NewGame).channel
            terms = client.Challenge(
                channel=channel, black=black, white=white, gametype=kgs.Gametype.FREE, rules=rules
            )
            ann.send(client.JoinGame(channel=channel, user=black))
            ann.send(terms)
            receive(bob, server.Challenge)
            bob.send(terms)
            receive(ann, server.SetTree)
            ann.send(client.GameMove(channel=channel, x=x, y=0))
            ann.send(client.ResignGame(channel=channel, player=kgs.Colour.BLACK))
            receive(bob, server.ResignGame)


def test_an_old_game_is_looked_at_unseen_and_its_review_lasts(kgsd, guest):
    kgsd.restart("--limit", "linger_seconds=1")
    play_old_games(kgsd, 6)
    teacher, pupil = guest("cy"), guest("dee")
    cards = pupil.page.locator(".cards li")
    expect(cards).to_have_count(0)
    for row, column in enumerate("FEDCBA"):
        teacher.page.goto(f"{kgsd.url}#/user/ann")
        teacher.page.locator(".history a").nth(row).click()
        teacher.sees(black=f"{column}9")
    expect(teacher.headline).to_have_text("White wins by resignation")
    expect(cards).to_have_count(0)

    teacher.press("Review")
    expect(cards).to_contain_text(["Review by cy"])
    expect(teacher.headline).to_have_text("Review · W+R")
    teacher.click("E5")
    teacher.sees(black="A9", white="E5")
    teacher.say("White would take the centre.")
    expect(teacher.log).to_contain_text("the centre")
    link = teacher.copied_link()
    teacher.press("Close Review: ann – bob")
    expect(teacher.notice("kept on your profile")).to_be_visible()
    expect(cards).to_have_count(0)

    # The pupil is early, and is taken into the lesson when it goes on.
    pupil.page.goto(link)
    pupil.sees(black="A9", white="E5")
    expect(pupil.log).to_contain_text("cy White would take the centre.")
    teacher.follow("Your profile")
    expect(teacher.page.locator(".history .name")).to_have_text(["ann", "bob"])
    expect(teacher.page.locator(".history .tag")).to_have_text("W+R")
    teacher.page.locator(".history a").click()
    teacher.press("Continue")
    expect(pupil.detail).to_contain_text("cy has the board")
    teacher.click("C3")
    pupil.sees(black="A9 C3", white="E5")
    assert teacher.page.url == link

    teacher.press("Delete")
    teacher.dialog.get_by_role("button", name="Delete").click()
    expect(pupil.notice("has closed")).to_be_visible()
    assert pupil.page.request.get(link.replace("#/game", "games") + ".sgf").status == 404


def test_an_sgf_file_is_brought_to_a_lesson(guest, console):
    teacher, pupil = guest("cy"), guest("dee")
    teacher.open_file(b"(;SZ[9];B[aa])" + LESSON, Private=True)
    expect(teacher.dialog.get_by_role("alert")).to_contain_text("This file holds 2 games")
    console[:] = [line for line in console if "422" not in line]
    teacher.fill(Game_number=2)
    teacher.press("Open")
    expect(teacher.headline).to_have_text("Private review · B+2")
    expect(teacher.notice("Left out of this file: arrows.")).to_be_visible()
    expect(teacher.page.locator(".player .name")).to_have_text(["Honinbo Shusaku", "幻庵"])
    expect(teacher.page.locator(".comment.here .line")).to_have_text("十表")
    expect(pupil.page.locator(".cards li")).to_have_count(0)

    teacher.press("Share")
    pupil.page.goto(teacher.copied_link("Open it to everyone"))
    teacher.press("Last move (End)")
    pupil.sees(black="C3 G3", white="G7")
    teacher.page.keyboard.press("ArrowDown")
    pupil.sees(black="C3", white="E5")
    expect(pupil.board.locator(".triangle")).to_have_count(1)
    expect(pupil.page.locator(".comment.here .line")).to_have_text("Better.")

    teacher.press("Stone")  # again, for the other colour
    teacher.click("A1")
    teacher.sees(black="C3", white="E5 A1")
    teacher.press("Set up")
    teacher.click("C3")
    pupil.sees(white="C3 E5 A1")


def test_only_the_teacher_of_a_teaching_game_can_stop_it(guest):
    teacher, pupil = guest("cy"), guest("dee")
    start_game(teacher, pupil, Size=9, Game="Teaching")
    alternate(pupil, teacher, "A1 E5")
    expect(pupil.page.get_by_role("button", name="Teach")).to_have_count(0)
    teacher.press("Teach")
    expect(pupil.headline).to_have_text("cy is teaching")
    teacher.press("First move (Home)")
    pupil.sees()
    teacher.press("Play on")
    pupil.play("C3")
    teacher.sees(black="C3")
