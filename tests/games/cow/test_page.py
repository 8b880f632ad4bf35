import html
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.games.cow.farm import TOKENS, cowd, mock_server
from tests.support import SCRIPTS, program, run
from wirebook.games.cow.page import players_page
from wirebook.games.cow.referee import ENCOURAGEMENT, Settings


def test_the_page_in_a_browser_and_its_player_against_a_server(tmp_path):
    path = tmp_path / "players.html"
    options = ["--port", 4000, "--game-life", 45, "--max-guesses", 12, "--page", path]
    assert run("cowd", "2001:db8::7", *options).returncode == 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        page.goto(path.as_uri())
        for words in (
            "The server is at 2001:db8::7, UDP port 4000.",
            "A game lasts 45 seconds and allows 12 guesses.",
            r"socat 'EXEC:cowcli 2001\:db8\:\:7 --port 4000' EXEC:./mysolution",
            "The 2012 program of that name was a trap",
            "78 56 34 12 44 12",
        ):
            expect(page.locator("body")).to_contain_text(words)
        page.get_by_text("The full reference").click()
        reference = page.frame_locator("iframe")
        reference.locator("a[href^='#']:visible", has_text="new_game").last.click()
        expect(reference.locator(":target")).to_contain_text("new_game")
        expect(reference.locator("body")).not_to_contain_text("3782")
        player = page.locator("#player").text_content()
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.get_by_text("All zero: start a game.").bounding_box()["width"] > 200
    with cowd() as server:
        result = run("cowcli", "::1", "--port", server.port, "--", sys.executable, "-c", player)
    assert result.stderr.strip() in [*TOKENS, ENCOURAGEMENT]


def client_from_page(tmp_path, host, port):
    page = players_page(host, port, Settings())
    (tmp_path / "cow.py").write_text(html.unescape(re.search(r'id="client">(.*?)</pre>', page, re.S)[1]))
    return [sys.executable, "-I", "-S", tmp_path / "cow.py"]  # with no package but Python's own


def finished(command, guesses=""):
    return subprocess.run(command, input=guesses, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("host", ["::1", "localhost"])
def test_the_pages_client_runs_a_player(tmp_path, host):
    with cowd() as server:
        result = finished(
            [*client_from_page(tmp_path, host, server.port), SCRIPTS / "cowsolve", "--games", "2"]
        )
    assert result.returncode == 0
    assert [token in TOKENS[:5] for token in result.stderr.split()] == [True, True]


def test_the_pages_client_resends_and_starts_over_and_explains_its_failures(tmp_path):
    replies = iter([None, b"game", b"\x12", b"next", b"moo:\x1bwon"])
    requests = []

    def answer(datagram, address):
        requests.append(datagram)
        if reply := next(replies):
            yield reply, address

    with mock_server(answer) as port:
        client = client_from_page(tmp_path, "127.0.0.1", port)
        result = finished(client, "1244\r\n\n1111\n1255\nmoo\n")
    assert requests == [bytes(6), bytes(6), b"game\x44\x12", b"game\x11\x11", b"next\x55\x12"]
    assert (result.stdout, result.stderr[:20]) == ("12\nNEW GAME\nmoo:won\n", "'moo' is not a guess")
    assert finished(client, "1111\n").stderr.startswith(f"Cannot play at 127.0.0.1 port {port}")


def test_numbers_are_written_out():
    words = " ".join(players_page("::1", 1, Settings(1, 1.0, 1e6, 1)).split())
    assert "lasts 1 second and allows 1 guess." in words
    assert "start 1 game at once, and then 1,000,000 games a second" in words


@pytest.mark.parametrize(
    ("address", "message"),
    [("::", "players cannot connect to ::"), ("x; <b>", "'x; <b>' is neither a host name nor an address")],
)
def test_an_address_that_is_no_use_to_players_is_refused(tmp_path, address, message):
    result = run("cowd", address, "--page", tmp_path / "players.html")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert message in result.stderr
