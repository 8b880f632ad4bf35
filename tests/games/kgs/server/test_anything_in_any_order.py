"""Many clients send anything at any time. Nothing may crash, and what each one knows must be what is so."""

import random
from collections import Counter

import pytest

from tests.games.kgs.server.club import MAIN, PASSWORD, Club, refusal
from wirebook.games.kgs import go
from wirebook.games.kgs.server import roster
from wirebook.games.kgs.server.game import Game
from wirebook.games.kgs.server.match import Match
from wirebook.games.kgs.server.requests import HANDLERS
from wirebook.games.kgs.server.room import Room
from wirebook.games.kgs.server.table import Table
from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, Gametype, client
from wirebook.protocols.kgs import tree_record as record

NAMES = ["root", "ann", "bob", "cat", "dan", "eve", "fay"]
SEEDS, STEPS = range(3), 2500


class Crowd:
    def __init__(self, seed):
        self.random, self.club = random.Random(seed), Club(boards_per_user=2, games=10, rooms=4)
        self.pick = self.random.choice
        self.latest = {"root": self.club.admin(), **{name: self.club.member(name) for name in NAMES[1:4]}}
        self.accepted = Counter()

    def chance(self, probability):
        return self.random.random() < probability

    def step(self):
        name = self.pick(NAMES)
        visitor = self.latest.get(name)
        if visitor is None or visitor.closed or self.chance(0.003):
            self.log_in(name, visitor)
        elif visitor.unsent and self.chance(0.3):
            visitor.send(visitor.unsent.pop(0))
        elif self.chance(0.003):
            visitor.drop()
        elif self.chance(0.001):
            self.club.crash()
        elif self.chance(0.03):
            self.club.wait(self.pick([0.2, 1, 1, 5, 20, 150, 400 if self.chance(0.9) else 4000]))
        else:
            request = (self.chance(0.6) and self.sensible(visitor)) or self.arbitrary(visitor)
            self.accepted[type(request)] += not refusal(visitor.send(request))

    def log_in(self, name, before):
        password = self.pick([0, PASSWORD, before.state.token if before else 0])
        spelling = name.upper() if self.chance(0.2) else name
        visitor = self.club.login(
            spelling, password, ours=self.chance(0.8), address=f"192.0.2.{NAMES.index(name)}"
        )
        if visitor.state.logged_in:
            self.latest[name] = visitor
            self.accepted[client.Login] += 1
            visitor.answers = self.chance(0.5)  # the others are slow to ask for more of a tree
            visitor.join_room(MAIN)
        else:
            visitor.drop()

    def point(self):
        return go.PASS if self.chance(0.3) else (self.random.randrange(4), self.random.randrange(4))

    def rules(self):
        clock = {
            "timesys": self.pick(list(kgs.Timesys)),
            "time": self.pick([30, 900]),
            "interval": 30,
            "count": 2,
        }
        size, ruleset = self.pick([2, 3, 4, 4, 7]), self.pick(list(kgs.Ruleset))
        return kgs.Rules(
            size=size, ruleset=ruleset, handicap=self.pick([0, 0, 0, 1, 2]), komi=self.pick([0, 6.5]), **clock
        )

    def text(self):
        return "碁" * 17_000 if self.chance(0.3) else self.pick(["hi", "a\nb", "", "😀"])

    def tree_record(self):
        (x, y), node, colour = self.point(), self.random.randrange(-1, 5), self.pick(list(Colour))
        return self.pick(
            [
                record.AddNode(parent=node),
                record.SetCurrent(node=node),
                record.SelectNode(node=node),
                record.Move(colour=colour, x=x, y=y),
                record.SetStone(colour=colour, x=x, y=y),
                record.Label(x=x, y=y, text="A"),
                record.Dead(x=x, y=y),
                record.RemoveCircle(x=x, y=y),
                record.Comment(text="see"),
                record.Rules(rules=self.rules()),
                record.Result(outcome=3),
            ]
        )

    def sensible(self, visitor):
        """What a player would do next, so that games get somewhere."""
        games = list(visitor.state.games.values())
        playing = kgs.UserFlag.PLAYING in visitor.state.user.flags
        self.random.shuffle(games)
        for game in games:
            channel, (x, y) = game.channel, self.point()
            if game.undo_requested and self.chance(0.7):
                return client.GrantUndo(channel=channel)
            if game.my_turn:
                return client.GameMove(channel=channel, x=x, y=y)
            if game.awaits_agreement and self.chance(0.4):
                return client.MarkDead(channel=channel, x=x, y=y, dead=self.chance(0.7))
            if game.awaits_agreement:
                return client.GameDone(channel=channel, id=game.done.id & 0x7FFFFFFF)
            if game.challenges and not playing and self.chance(0.7):
                terms = self.pick(list(game.challenges.values()))
                fields = {name: getattr(terms, name) for name in client.Challenge.__struct_fields__}
                return client.Challenge(**fields)
        for game in games:
            is_for_me = game.is_offer or game in visitor.state.unfinished
            if not game.joined and self.chance(0.7 if is_for_me else 0.05):
                return client.JoinGame(channel=game.channel, user=visitor.state.user)
            if game.joined and not (is_for_me or game.in_play) and self.chance(0.1):
                return client.PartGame(channel=game.channel, name="")
            if game.in_play and self.chance(0.1):
                return client.MsgGame(channel=game.channel, message=self.text())
        if not visitor.state.unfinished and self.chance(0.3):
            gametype = self.pick([Gametype.FREE, Gametype.RATED, Gametype.TEACHING, Gametype.PRIVATE_FREE])
            return client.NewGame(channel=MAIN, gametype=gametype, rules=self.rules())
        return None

    def arbitrary(self, visitor):
        """Any message, with values that are often, but not always, the right ones."""
        kind = self.pick(
            [*HANDLERS, *[client.NewGame, client.UpdTree, client.MsgGame, client.SetTeacher] * 3]
        )
        if kind in (client.Quit, client.ResignGame) and self.chance(0.7):
            kind = client.ReqUndo
        world, (x, y) = self.club.world, self.point()
        joined = [game.channel for game in visitor.state.games.values() if game.joined]
        in_room = "Room" in kind.__name__ or kind in (
            client.NewGame,
            client.LoadGame,
            client.ReqGames,
            client.ReqDesc,
        )
        likely = list(Room.all(world)) if in_room or self.chance(0.1) else joined
        name = visitor.name if self.chance(0.5) else self.pick([*NAMES, "", "kgsd"])
        command = self.pick(
            ["close ann", "close bob", "rank ann 5k", "block fay", "unblock fay", "unblock fay"]
        )
        values = {
            "channel": self.pick(likely if likely and self.chance(0.9) else [0, *Table.all(world)]),
            **dict.fromkeys(["user", "black"], kgs.User(name=name)),
            "white": kgs.User(name=self.pick(NAMES)),
            **dict.fromkeys(["name", "owner"], name),
            "othername": self.pick(NAMES),
            "name2": self.pick([*NAMES, "kgsd", "kgsd"]),
            "message": command if kind is client.MsgChat else self.text(),
            **dict.fromkeys(["msg", "notice", "notes"], "hello"),
            **dict.fromkeys(["private", "quiet", "dead", "setpass"], self.chance(0.4)),
            "password": PASSWORD,
            "data": b"\xff\xd8\xff",
            "group": self.pick(list(kgs.RoomGroup)),
            "gametype": self.pick([*Gametype, Gametype.FREE, Gametype.RATED, Gametype.TEACHING, 77]),
            "flags": self.pick([0, 2, 0x10]),
            "rules": self.rules(),
            "tree": [self.tree_record() for _ in range(self.random.randrange(3))],
            "timestamp": self.pick([0, *(game.id for game in world.store.games.kept())]),
            "time": self.pick([1, 60, 2**32 - 1]),
            "player": self.pick(list(Colour)),
            **dict.fromkeys(["node", "id"], self.random.randrange(3)),
            "x": x,
            "y": y,
        } | ({"user": name} if kind is client.LoadGame else {})
        return kind(**{field: values[field] for field in kind.__struct_fields__ if field in values})


def lasting(line):
    """A game's line without the parts that change unannounced."""
    moves = line.moves if kgs.GameFlag.SCORED in line.flags else None
    names = [user.name.lower() for user in (line.black, line.white, line.owner)]
    return line.type, names, line.size, line.handicap, line.komi, line.flags, line.saved, line.notes, moves


def users(place):
    return {member.person.name: member.person.user for member in place.members}


def check_view(club, visitor):
    world, state, session = club.world, visitor.state, visitor.session
    assert set(state.rooms) == {
        channel for channel, room in Room.all(world).items() if room.admits(session.person)
    }
    assert {room.channel for room in state.rooms.values() if room.joined} == {
        room.channel for room in Room.joined_by(session)
    }
    for room in Room.joined_by(session):
        assert state.rooms[room.channel].users == users(room)
        listed = {
            channel: lasting(table.line())
            for channel, table in room.tables.items()
            if table.admits(session.person)
        }
        assert {
            channel: lasting(game.info) for channel, game in state.rooms[room.channel].games.items()
        } == listed
    assert state.global_offers == {
        channel for channel, table in Table.all(world).items() if getattr(table, "is_global", False)
    }
    assert {game.channel for game in state.games.values() if game.joined} == {
        table.channel for table in Table.joined_by(session)
    }
    for table in Table.joined_by(session):
        view = state.games[table.channel]
        assert table.admits(session.person)
        assert (view.observers, lasting(view.info)) == (users(table), lasting(table.line()))
        if isinstance(table, Game) and not visitor.unsent:
            check_game(club, session, view, table)


def check_game(club, session, view, game):
    if game.live and session.person in game.hosts:
        assert view.tree == go.Tree(game.feed.records(with_asides=False))
    else:
        assert view.tree == game.tree
    assert (view.teacher.lower(), view.quiet) == (
        game.teacher.name.lower() if game.teacher else "",
        game.record.quiet,
    )
    if isinstance(game, Match) and game.live:
        assert (view.scoring, view.clocks.running) == (game.record.counting, game.clocks.running)
        if view.scoring:
            agreed = {colour for colour in go.PLAYERS if (view.done.black, view.done.white)[colour]}
            assert (view.done.id & 0x7FFFFFFF, agreed) == (game.record.count_id, game.record.agreed)
        if game.tree.rules.timesys != kgs.Timesys.NONE:
            for colour in go.PLAYERS:
                assert view.clocks.reading(colour, club.now) == pytest.approx(
                    game.clocks.reading(colour, club.now), abs=0.02
                )


def check_storage(club):
    assert sum(game.tree.footprint for game in Game.all(club.world).values()) == club.world.tree_bytes
    stored = {record.id: record for record in club.store.games.open()}
    assert stored == {game.record.id: game.record for game in Game.all(club.world).values()}
    for game in Game.all(club.world).values():
        id = game.record.id
        assert club.store.games.tree(id) == game.tree


@pytest.mark.parametrize("seed", SEEDS)
def test_every_view_equals_the_servers(seed):
    crowd = Crowd(seed)
    for step in range(STEPS):
        crowd.step()
        for visitor in crowd.club.visitors.values():
            check_view(crowd.club, visitor)
        if step % 25 == 0:
            check_storage(crowd.club)
    assert crowd.club.store.counter("results") >= 10
    assert len(+crowd.accepted) >= len(HANDLERS) - 6


def test_every_view_catches_up_when_news_is_gathered(monkeypatch):
    monkeypatch.setattr(roster, "CROWD", 1)
    monkeypatch.setattr(roster, "GATHERING_SECONDS", 0.0001)  # so that no flag falls while the news goes out
    crowd = Crowd(len(SEEDS))
    for _ in range(STEPS // 10):
        for _ in range(10):
            crowd.step()
        crowd.club.wait(0.00013)
        for visitor in crowd.club.visitors.values():
            check_view(crowd.club, visitor)
