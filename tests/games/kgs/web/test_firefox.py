"""The main flows in a stock Firefox."""

from marionette_driver import Keys

from tests.firefox import Window, firefox
from tests.games.kgs.web.visitor import LETTERS

__all__ = ["firefox"]

ON_SCREEN = """
const toScreen = document.querySelector(".goban .board").getScreenCTM();
const { x, y } = new DOMPoint(...arguments).matrixTransform(toScreen);
return [Math.round(x), Math.round(y)];
"""


class Player(Window):
    def click(self, point):
        """On a 9x9 board."""
        self.shows(".shield")
        place = self.run(ON_SCREEN, LETTERS.index(point[0]), 9 - int(point[1:]))
        self.driver.actions.sequence("pointer", "mouse").pointer_move(*place).click().perform()

    def play(self, point):
        self.shows(".headline", "Your move")
        self.press("Pass") if point == "pass" else self.click(point)


def test_a_game_its_review_and_a_file(kgsd, firefox, tmp_path):
    kgsd.restart("--limit", "linger_seconds=1")
    ann, bob, cy = (Player(firefox, kgsd.url) for _ in range(3))
    for window, name in ((ann, "ann"), (bob, "bob"), (cy, "cy")):
        window.type("[name=name]", name + Keys.ENTER)
        window.shows("h1", "Main")
    ann.press("New game")
    ann.shows("dialog h2", "New game")
    ann.type("[type=number]", "9")  # the size
    ann.press("Offer game")
    bob.press("Play"), bob.press("Start game"), ann.press("Accept")
    for turn, point in enumerate(["E5", "A1", "C3", "pass", "pass"]):
        (bob, ann)[turn % 2].play(point)
    bob.shows(".headline", "White leads by 6.5")
    bob.click("A1")
    for player in (ann, bob):
        player.shows(".headline", "Black leads by 73.5")  # 79 points and a prisoner
        player.press("Accept score")
    bob.shows(".headline", "Black wins by 73.5 points")

    for label in ("Watch", "First move (Home)", "Forward (→)", "Review"):
        cy.press(label)
    bob.press("Join")
    cy.shows(".headline", "Review · B+73.5")
    cy.click("G7")
    bob.shows(".mark.number", "1")
    cy.type(".chat input", "Not in the corner." + Keys.ENTER)
    bob.shows(".comment.here .prose", "Not in the corner.")
    bob.press("Close vs ann")
    assert bob.run("return faults") == []
    bob.driver.refresh()
    bob.shows(".detail", "cy has the board. A variation after move 1.")

    link = ann.driver.get_url()
    ann.press("Close vs bob")
    ann.shows(".cards button", "Watch")  # of the review alone, once the game has closed
    ann.run("location.href = arguments[0]", link)
    ann.shows(".actions button", "Review", "Review alone")

    (file := tmp_path / "problem.sgf").write_text("(;SZ[9]C[Black to live.]AB[ba](;B[ab])(;B[bb]))")
    ann.press("Lobby"), ann.press("Open SGF")
    ann.shows("dialog h2", "Open an SGF file")
    ann.type("[name=file]", str(file))
    ann.press("Open")
    ann.shows(".comment.here .prose", "Black to live.")
    ann.shows(".mark.variation", "a")
    assert ann.run("return faults") == cy.run("return faults") == []
