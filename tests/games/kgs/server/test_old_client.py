"""A real kgsd, used as the 2004 client uses a server."""

import itertools

import pytest

import wirebook
from tests.games.kgs.server.old_client import PASS, OldClient, hashed
from tests.games.kgs.server.wire import kgsd
from tests.support import document_2004

MAIN, FREE = 1, 4
RULES = {
    "ruleset": 0,
    "size": 5,
    "handicap": 0,
    "komi": 0.5,
    "timesys": 2,
    "time": 600,
    "interval": 30,
    "count": 5,
}
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def connect(tmp_path_factory):
    protocol = wirebook.load(document_2004("1.78"))
    clients = []

    def connect(name=None, password=""):
        clients.append(OldClient(protocol, process.port, name or f"Old{next(NUMBERS)}", password))
        return clients[-1]

    with kgsd(tmp_path_factory.mktemp("data")) as process:
        yield connect
        for client in clients:
            client.socket.close()


@pytest.fixture
def black(connect):
    return connect()


@pytest.fixture
def white(connect):
    return connect()


def offer(owner, **changes):
    owner.join("room", MAIN)
    names = owner.do(
        "new_game", channel=MAIN, cid=7, gametype=FREE, flags=0, rules=RULES | changes, notes="hi"
    )
    assert names == ["upd_games", "upd_observers", "new_game"] and owner.last("new_game")["cid"] == 7
    [line] = owner.last("upd_games")["games"]
    assert (line["handicap"], line["owner"]["name"], line["notes"]) == (-1, owner.name, "hi")
    owner.do("part_room", channel=MAIN, name=owner.name)
    return line["channel"]


def start(black, white, **changes):
    channel = offer(white, **changes)
    assert black.join("game", channel) == ["upd_observers", "upd_game", "challenge"]
    black.press_ok(channel)
    assert white.press_ok(channel)[:3] == black.news()[:3] == ["upd_game", "set_tree", "set_gametime"]
    line = black.windows[channel].game
    assert [line[part]["name"] for part in ("black", "white", "owner")] == [black.name, white.name, ""]
    return channel


def play(channel, first, second, *points):
    for player, point in zip(itertools.cycle([first, second]), points):
        assert player.click(channel, point)[0] == "upd_tree"


def test_registering_and_logging_in(connect, black, white):
    profile = {"realname": "", "email": "", "info": "", "homepage": ""}
    for one in (black, white):
        assert one.do("update_userinfo", setpass=1, password=hashed("sesame"), **profile) == [
            "upd_userinfo_result"
        ]
    black.send("quit")
    assert not black.socket.recv(1)
    assert white.do("send_memo", name=black.name, cid=1, msg="Thursday?") == ["memo_sent"]
    assert connect(black.name, "wrong").login["id"] == 4
    again = connect(black.name, "sesame")
    assert [name for name, _ in again.heard] == ["login", "upd_rooms", "chal_defaults", "memo", "login_done"]
    assert [room["channel"] for room in again.last("upd_rooms")["rooms"] if room["flags"] & 4] == [MAIN]
    again.join("room", MAIN)
    assert again.name in [user["name"] for user in again.last("join_room")["users"]]


def test_a_whole_game_with_an_observer(connect, black, white):
    channel, observer = start(black, white), connect()
    play(channel, black, white, (2, 2), (4, 4))
    assert observer.join("game", channel) == ["upd_observers", "upd_game", "set_tree", "set_gametime"]
    colour, periods, seconds = observer.windows[channel].path[1].clock
    assert (colour, periods) == (0, 5) and 600 < seconds <= 750
    assert black.do("add_time", channel=channel, time=1000, player=0) == ["set_gametime"]
    assert black.last("set_gametime")["black_time"] <= 750 < black.last("set_gametime")["white_time"]

    white.do("req_undo", channel=channel)
    assert black.news() == ["req_undo"]
    black.do("grant_undo", channel=channel)
    assert black.windows[channel].current == 1
    play(channel, white, black, (0, 0), PASS, PASS)
    observer.do("msg_game", channel=channel, message="dead")
    white.press_done(channel)
    assert black.do("mark_dead", channel=channel, x=0, y=0, dead=1) == ["upd_tree", "game_done"]
    assert black.windows[channel].path[-1].scores == {0: 25, 1: 0.5} and black.windows[channel].done_id >> 31
    assert black.do("msg_game", channel=channel, message="ok?") == ["upd_tree", "game_done"]
    assert black.windows[channel].path[-1].comment == f"{black.name} [-]: ok?\n"
    black.press_done(channel)
    ending = [name for name in white.press_done(channel) if name not in ("upd_observers", "upd_tree")]
    assert ending == ["game_done", "final_result", "upd_game", "set_comments"]
    assert [white.windows[channel].game[part] for part in ("flags", "moves")] == [1, 49]
    observer.news()
    assert white.windows[channel].nodes == observer.windows[channel].nodes


def test_a_counter_offer_and_a_fixed_handicap(black, white):
    channel = offer(white, size=9)
    black.join("game", channel)
    black.press_ok(channel, handicap=3)
    white.press_ok(channel, handicap=2)
    assert black.press_ok(channel)[:2] == ["upd_game", "set_tree"]
    assert sorted(black.windows[channel].nodes[0].stones) == [(2, 6), (6, 2)]
    play(channel, white, black, (4, 4))


def test_a_tree_in_pieces(connect, black, white):
    channel, observer = start(black, white), connect()
    for _ in range(3):
        black.do("msg_game", channel=channel, message="x" * 30_000)
    names = observer.join("game", channel)
    assert names[2] == names[-3] == "add_tree" and names[-2:] == ["set_tree", "set_gametime"]
    assert observer.windows[channel].nodes == black.windows[channel].nodes


def test_an_offer_closes_on_those_in_it(black, white):
    channel = offer(white)
    black.join("game", channel)
    white.do("part_game", channel=channel, name=white.name)
    assert black.news() == ["del_observer", "del_game"]


@pytest.mark.parametrize("disputer", [0, 1])
def test_it_can_play_on_when_a_count_is_disputed(black, white, disputer):
    channel, players = start(black, white), [black, white]
    play(channel, black, white, (2, 2), (0, 0), PASS, PASS)
    players[disputer].do("game_move", channel=channel, x=1, y=1)  # as a newer client would
    play(channel, players[1 - disputer], players[disputer], (3, 3), (4, 4), PASS, PASS)
    assert players[disputer].windows[channel].scoring


def test_it_can_choose_again_after_an_illegal_move(black, white):
    channel = start(black, white, size=9, ruleset=1)
    play(channel, black, white, (0, 7), (1, 8), (1, 7), (2, 7), (1, 6), (3, 8), (0, 6), (0, 8), (2, 8))
    assert "superko" in white.click(channel, (1, 8))
    play(channel, white, black, (5, 5))


def test_it_can_come_back_to_an_offer_that_turned_it_down(black, white):
    channel = offer(white)
    black.join("game", channel)
    black.press_ok(channel)
    white.do("reject_challenge", channel=channel, name=black.name, gametype=FREE, cid=0, rules=RULES)
    assert black.news() == ["reject_challenge"] and not black.windows
    assert black.join("game", channel)[-1] == "challenge"


def test_its_offer_stays_open_when_a_visitor_turns_it_down(black, white):
    channel = offer(white)
    black.join("game", channel)
    black.do("reject_challenge", channel=channel, name=white.name, gametype=FREE, cid=0, rules=RULES)
    white.news()
    assert channel in white.windows


def test_it_can_come_back_to_its_game_after_asking_for_a_second(black, white):
    channel = start(black, white)
    black.join("room", MAIN)
    black.do("new_game", channel=MAIN, cid=8, gametype=FREE, flags=0, rules=RULES, notes="")
    assert not black.windows
    assert [black.join("game", channel).count("set_tree") for _ in range(2)] == [1, 0]
    play(channel, black, white, (2, 2))


def test_a_guests_seat_goes_to_no_stranger(connect, black, white):
    start(black, white)
    assert "register" in black.last("msg_chat")["message"]
    black.send("quit")
    assert not black.socket.recv(1)
    assert not connect(black.name).logged_in
