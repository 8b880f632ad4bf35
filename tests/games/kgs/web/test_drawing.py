"""What the page works out for itself must agree with the server's rules."""

import itertools
import random

from playwright.sync_api import expect

import wirebook
from tests.browsers import eventually
from tests.games.kgs.web.visitor import LETTERS, receive
from wirebook.games.kgs import go
from wirebook.games.kgs.go import clock
from wirebook.protocols import kgs


def test_a_long_random_game_too_big_for_one_frame(kgsd, guest):
    rules, chance = go.make_rules(7, kgs.Ruleset.NEW_ZEALAND), random.Random(1)
    position = go.Position(rules)
    with wirebook.connect_blocking(kgs, port=kgsd.port) as tcp:
        tcp.send(kgs.client.Login(name="teacher"))
        room = receive(tcp, kgs.server.UpdRooms).rooms[0].channel
        tcp.send(kgs.client.JoinRoom(channel=room, user=kgs.User(name="")))
        tcp.send(kgs.client.NewGame(channel=room, gametype=kgs.Gametype.DEMONSTRATION, rules=rules))
        channel = receive(tcp, kgs.server.NewGame).channel
        suicides = 0
        for _ in range(300):
            x, y = point = chance.choice(position.legal_moves())
            position.play(point)
            suicides += position.board.at(point) == kgs.Colour.NONE
            tcp.send(kgs.client.GameMove(channel=channel, x=x, y=y))
            tcp.send(kgs.client.MsgGame(channel=channel, message="so " * 60))
        tcp.send(kgs.client.ReqStats())
        receive(tcp, kgs.server.Stats)
        assert suicides

        watcher = guest("ann")
        watcher.press("Watch")
        expect(watcher.page.locator(".comment")).to_have_count(300)
        stones = {
            colour.name.lower(): {f"{LETTERS[x]}{7 - y}" for x, y in position.board.points(colour)}
            for colour in go.PLAYERS
        }
        eventually(watcher.stones, stones)
        expect(watcher.page.locator(".captures")).to_have_text([f"{n} captures" for n in position.captures])


def test_clocks_show_what_the_server_counts(kgsd, open_page):
    cases, expected = [], []
    systems = (kgs.Timesys.ABSOLUTE, kgs.Timesys.BYO_YOMI, kgs.Timesys.CANADIAN)
    for timesys, main_time, elapsed in itertools.product(
        systems, (20, 45), (0, 5.5, 19, 20, 21, 29.5, 30, 41, 49)
    ):
        rules = go.make_rules(timesys=timesys, time=main_time, interval=10, count=3)
        start = clock.initial(rules)
        if elapsed < clock.allowance(rules, start):
            terms = {"timesys": timesys.name.lower(), "interval": 10, "count": 3}
            cases.append([terms, {"time": start.time, "count": start.periods_or_stones}, elapsed])
            expected.append(clock.after_thinking(rules, start, elapsed).face(rules))
    cases.append([{"timesys": "byo_yomi", "interval": 5, "count": 3}, {"time": 64, "count": 1}, 2])
    expected.append((62, 1))  # a minute was added to the last period
    faces = open_page(kgsd.url).page.evaluate(
        "async cases => { const {face} = await import('./static/js/model/clock.js');"
        "return cases.map(one => face(...one)); }",
        cases,
    )
    assert [(face["seconds"], face["count"]) for face in faces] == expected
