"""A person at a browser, for tests that drive the page."""

from playwright.sync_api import expect

from tests.browsers import PATIENCE, eventually

LETTERS = "ABCDEFGHJKLMNOPQRST"
PASSWORD = "correct hörse"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

_STONES = """uses => uses.map(use => [use.href.baseVal.slice(1), use.x.baseVal.value, use.y.baseVal.value])"""
# Playwright scrolls when it has to try a button twice, which can take the board off a phone's screen.
_ON_SCREEN = """(svg, [x, y]) => {
    scrollTo(0, 0);
    const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
    return [point.x, point.y];
}"""
# Lets a test hold back the server's messages, from the first of some name on, as a slow network would.
# With `wire.dead`, what the page sends is lost until it connects again.
WIRE = """
window.wire = { holdFrom: "", held: [] };
window.WebSocket = class extends WebSocket {
    constructor(url) {
        super(url);
        Object.assign(wire, { socket: this, held: [], dead: false });
        this.addEventListener("message", event => {
            if (!wire.held.length && JSON.parse(event.data).message !== wire.holdFrom) return;
            event.stopImmediatePropagation();
            wire.held.push(event);
        });
    }
    send(data) {
        if (!wire.dead) super.send(data);
    }
};
"""
_RELEASE = """async () => {
    wire.holdFrom = "";
    while (wire.held.length) {
        await new Promise(resolve => setTimeout(resolve)); // each message is a task of its own
        wire.socket.onmessage(wire.held.shift());
    }
}"""


def receive(tcp, kind):
    while not isinstance(message := tcp.receive(timeout=PATIENCE), kind):
        pass
    return message


class Visitor:
    def __init__(self, page):
        self.page = page
        self.board = page.locator(".goban .board")
        self.headline, self.detail = page.locator(".headline"), page.locator(".detail")
        self.dialog, self.draft = page.get_by_role("dialog"), page.locator(".chat input")
        self.log = page.get_by_role("log")

    def hold(self, message):
        self.page.evaluate("name => wire.holdFrom = name", message)

    def release(self):
        self.page.evaluate(_RELEASE)

    def drop(self):
        """Lose the connection, and do not get it back before `release`."""
        self.hold("login_ok")
        self.page.evaluate("wire.socket.close()")
        expect(self.page.get_by_text("Connecting to the server")).to_be_visible()

    def follow(self, link):
        self.page.get_by_role("link", name=link).click()

    def press(self, label):
        """Press a button: the dialog's, if one is open."""
        self.page.locator("dialog, #app:not(:has(dialog))").get_by_role(
            "button", name=label, exact=True
        ).last.click()

    def enter(self, name, password=None, how="Guest"):
        self.page.locator(".segments").get_by_text(how).click()
        if password:
            self.page.get_by_label("Password").fill(password)
        self.page.get_by_label("Name").fill(name)
        self.page.locator("form .primary").click()

    def offer(self, **terms):
        """Terms go by their labels, as in `Size=9, Main_minutes=1`."""
        self.press("New game")
        self.fill(**terms)
        self.dialog.locator(".primary").click()
        expect(self.page.get_by_role("dialog", name="New game")).to_be_hidden()

    def fill(self, **terms):
        for label, value in terms.items():
            label = label.replace("_", " ")
            if value is True:
                self.dialog.get_by_label(label).check()
            elif isinstance(value, str) and label != "Note":
                self.dialog.get_by_role("combobox", name=label).select_option(label=value)
            else:
                self.dialog.get_by_label(label).fill(str(value))
                self.dialog.get_by_label(label).blur()

    def take_offer(self, owner):
        self.page.locator(".cards li", has_text=owner).get_by_role("button", name="Play").click()

    def say(self, text):
        self.draft.fill(text)
        self.draft.press("Enter")

    @property
    def size(self):
        return int(self.board.locator(".border").get_attribute("width")) + 1

    def where(self, point):
        return self.board.evaluate(_ON_SCREEN, [LETTERS.index(point[0]), self.size - int(point[1:])])

    def settle(self):
        """Waits until a click can no longer be taken for the second half of a double one."""
        expect(self.page.locator(".shield")).to_have_count(0)

    def click(self, point):
        self.settle()
        self.page.mouse.click(*self.where(point))

    def tap(self, point):
        self.settle()
        self.page.touchscreen.tap(*self.where(point))

    def play(self, point):
        """Waits for the move to show, or the next call could take this turn's "Your move" for its own."""
        expect(self.headline).to_have_text("Your move")
        number = self.page.locator(".moves .number")
        before = number.text_content()
        self.press("Pass") if point == "pass" else self.click(point)
        expect(number).not_to_have_text(before)

    def resign(self):
        self.press("Resign")
        self.dialog.get_by_role("button", name="Resign").click()
        expect(self.headline).to_contain_text("by resignation")

    def stones(self):
        size, found = self.size, {"black": set(), "white": set()}
        for colour, x, y in self.board.locator(".stones use").evaluate_all(_STONES):
            found[colour].add(f"{LETTERS[x]}{size - y}")
        return found

    def sees(self, black="", white=""):
        eventually(self.stones, {"black": set(black.split()), "white": set(white.split())})

    def notice(self, text):
        return self.page.locator(".notice", has_text=text)

    def open_file(self, content, **options):
        self.press("Open SGF")
        file = {"name": "lesson.sgf", "mimeType": "application/x-go-sgf", "buffer": content}
        self.dialog.get_by_label("File").set_input_files(file)
        self.fill(**options)
        self.press("Open")

    def copied_link(self, button="Copy link"):
        self.page.evaluate("() => { navigator.clipboard.writeText = text => { window.copied = text; }; }")
        self.press(button)
        return self.page.wait_for_function("() => window.copied").json_value()

    def card(self, colour):
        return self.page.locator(f".player.{colour}")


def start_game(white, black, **terms):
    """White offers a game, and Black takes it."""
    white.offer(**terms)
    black.press("Play")
    black.press("Start game")
    white.press("Accept")
    for player in (white, black):
        expect(player.board).to_be_visible()


def alternate(first, second, points):
    for turn, point in enumerate(points.split()):
        (second if turn % 2 else first).play(point)
