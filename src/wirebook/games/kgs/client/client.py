"""What a player does, as methods. Each returns once the state shows its effect, or raises `Refused`."""

import wirebook
from wirebook.games.kgs import go
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

from .game import COUNT_ID_BITS, Game
from .passwords import password_number
from .session import Refused, Session
from .state import Room


class Client(Session):
    async def register(self, password: str) -> None:
        """Turn this guest into an account, with an empty profile."""
        if kgs.UserFlag.GUEST not in self.user.flags:
            raise Refused(f"{self.name} has an account already")
        await self.request(client.UpdateUserinfo(setpass=True, password=password_number(password)))
        self.user = wirebook.replace(self.user, flags=self.user.flags & ~kgs.UserFlag.GUEST)

    async def join_room(self, name: str | None = None) -> Room:
        """Enter the room of this name, in any letter case, or the server's main room."""
        rooms = {room.info.name.casefold(): room for room in self.rooms.values()}
        room = self.default_room if name is None else rooms.get(name.strip().casefold())
        if room is None:
            names = ", ".join(sorted(repr(room.info.name) for room in rooms.values()))
            raise Refused(f"there is no room called {name!r}; the server has {names}")
        if not room.joined:
            await self.request(client.JoinRoom(channel=room.channel, user=self.user))
        return room

    async def offer(
        self,
        rules: kgs.Rules,
        *,
        room: Room | None = None,
        gametype: kgs.Gametype = kgs.Gametype.FREE,
        notes: str = "",
        to_all: bool = False,
    ) -> Game:
        """Offer a game, by default in the main room. Whoever wants it turns up in its `challenges`."""
        room = room or await self.join_room()
        flags = kgs.OfferFlag.GLOBAL if to_all else kgs.OfferFlag(0)
        offer = client.NewGame(channel=room.channel, gametype=gametype, flags=flags, rules=rules, notes=notes)
        for answer in await self.request(offer):
            if isinstance(answer, server.NewGame) and answer.channel in self.games:
                return self.games[answer.channel]
        raise Refused("the offer closed as soon as it was made")

    async def join(self, channel: int) -> Game:
        """Enter a game, to watch it or to play on, or an offer, whose terms are then in its `challenges`."""
        await self.request(client.JoinGame(channel=channel, user=self.user))
        if not (game := self.games.get(channel)):
            raise Refused("the game closed as soon as it was joined")
        await self.until(lambda: game.loaded or game.is_offer or not game.joined)
        return game

    async def leave(self, game: Game) -> None:
        if game.joined:
            await self.request(client.PartGame(channel=game.channel, name=self.name))

    async def accept(self, game: Game, challenge: server.Challenge | None = None) -> None:
        """Agree to terms, by default those that have waited longest. An offer's owner has the last word."""
        await self.propose(game, challenge or _oldest_challenge(game))

    async def propose(self, game: Game, terms: server.Challenge) -> None:
        """Answer a challenge with other terms: a copy of it, changed with `wirebook.replace`."""
        self._answered(game, terms)
        await self.request(
            client.Challenge(
                channel=game.channel,
                black=terms.black,
                white=terms.white,
                gametype=terms.gametype,
                cid=terms.cid,
                rules=terms.rules,
            )
        )

    async def decline(self, game: Game, challenge: server.Challenge | None = None) -> None:
        terms = challenge or _oldest_challenge(game)
        name = self._answered(game, terms)
        await self.request(
            client.RejectChallenge(
                channel=game.channel, name=name, gametype=terms.gametype, cid=terms.cid, rules=terms.rules
            )
        )

    def _answered(self, game: Game, terms: server.Challenge) -> str:
        name = game.challenger(terms)
        game.challenges.pop(name, None)
        return name

    async def play(self, game: Game, point: go.Point) -> None:
        """Play a stone, or `go.PASS`. During scoring, a stone disputes the count and resumes play."""
        await self.request(client.GameMove(channel=game.channel, x=point[0], y=point[1]))

    async def resign(self, game: Game) -> None:
        await self.request(client.ResignGame(channel=game.channel, player=_own_colour(game)))

    async def ask_undo(self, game: Game) -> None:
        await self.request(client.ReqUndo(channel=game.channel))

    async def grant_undo(self, game: Game) -> None:
        game.undo_requested = False
        await self.request(client.GrantUndo(channel=game.channel))

    async def add_time(self, game: Game, seconds: int) -> None:
        """Give the opponent more time."""
        player = go.opponent(_own_colour(game))
        await self.request(client.AddTime(channel=game.channel, time=seconds, player=player))

    async def claim_win(self, game: Game) -> None:
        """Claim the game from an opponent who has stayed away, or left a count unanswered, too long."""
        await self.request(client.ClaimWin(channel=game.channel, player=_own_colour(game)))

    async def mark_dead(self, game: Game, point: go.Point, dead: bool = True) -> None:
        """Mark the chain on a point as dead, or as alive again."""
        await self.request(client.MarkDead(channel=game.channel, x=point[0], y=point[1], dead=dead))

    async def agree(self, game: Game) -> None:
        """Agree to the count as it stands. If it changes first, the server asks again."""
        if game.done is None:
            raise Refused("there is no count to agree to")
        await self.request(client.GameDone(channel=game.channel, id=game.done.id & COUNT_ID_BITS))

    async def say(self, where: Game | Room | str, text: str) -> None:
        """Speak in a game, in a room, or to the user of this name."""
        match where:
            case Game(channel=channel):
                await self.request(client.MsgGame(channel=channel, message=text))
            case Room(channel=channel):
                await self.request(client.MsgRoom(channel=channel, name=self.name, message=text))
            case name:
                await self.request(client.MsgChat(name=self.name, name2=name, message=text))


def _oldest_challenge(game: Game) -> server.Challenge:
    if not game.challenges:
        raise Refused("no challenge is waiting")
    return next(iter(game.challenges.values()))


def _own_colour(game: Game) -> kgs.Colour:
    if game.colour is None:
        raise Refused("only a player may do that")
    return game.colour
