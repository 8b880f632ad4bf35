"""The bot's part in one game: moves, undos, the count and any dispute over it."""

import time
from contextlib import suppress

from wirebook.games.kgs import go
from wirebook.games.kgs.client import Client, Game, Refused
from wirebook.protocols.kgs import Colour, Gametype, Timesys

from .engine import Engine
from .gtp import EngineError, log, vertex
from .settings import Patience

MAX_DISPUTES = 3  # without a move; then stones that the engine will not capture are taken to be alive


class Seat:
    def __init__(self, client: Client, game: Game, engine: Engine, patience: Patience) -> None:
        assert game.colour is not None and game.info
        self.game = game
        self._client, self._engine, self._patience = client, engine, patience
        self._colour: Colour = game.colour
        self._allows_undo = game.info.type not in (Gametype.RATED, Gametype.PRIVATE_RATED)
        self._handicap: list[go.Point] | None = None
        self._hold_until = 0.0
        self._situation = (-1, False, False)  # the node, and whether the game is adjourned or awaits the bot
        self._waiting_since = 0.0
        self._cleaning_up = False
        self._counted_node = -1
        self._dead: set[go.Point] = set()  # in the engine's opinion, at that node
        self._marks: set[go.Point] = set()  # as last seen on the board
        self._marks_since = 0.0
        self._disputes = 0
        self._engine_has_failed = False

    async def act(self) -> bool:
        """Take one step in the game, or say that it is for the opponent to act."""
        if self.game.undo_requested:
            await self._answer_undo()
            return True
        if self.game.my_turn and time.monotonic() >= self._hold_until:
            await self._move()
            return True
        if self.game.awaits_agreement and await self._count():
            return True
        return await self._claim_if_abandoned()

    async def recover(self, failure: EngineError) -> None:
        """Give the engine a second try at this game, and then give the game up."""
        await self._engine.restart(failure)
        self._counted_node = -1
        if self._engine_has_failed and self.game.in_play:
            await self.say("Sorry, my engine cannot play on these terms.")
            await self._client.resign(self.game)
        self._engine_has_failed = True

    async def say(self, text: str) -> None:
        with suppress(Refused):  # manners are not worth failing for
            await self._client.say(self.game, text)

    async def _answer_undo(self) -> None:
        self.game.undo_requested = False
        if not self._allows_undo:
            await self.say("Sorry, no undo in a rated game.")
            return
        await self._client.grant_undo(self.game)
        # The 2004 client takes back one move at a time, so the one that it regrets may still be on the board.
        self._hold_until = time.monotonic() + self._patience.second_undo if self.game.my_turn else 0
        self._counted_node = -1

    async def _move(self) -> None:
        game, node = self.game, self.game.tree.current
        point = await (self._handicap_stone() if game.position.handicap_left else self._think())
        if game.tree.current != node or not game.my_turn or (game.undo_requested and self._allows_undo):
            return
        if point is None:
            await self._client.resign(game)
            return
        try:
            game.position.check(point)
        except go.IllegalMove as error:
            log.warning("passing in place of %s: %s", vertex(point, game.tree.rules.size), error)
            point = go.PASS
        await self._client.play(game, point)

    async def _think(self) -> go.Point | None:
        assert self.game.clocks
        clock = self.game.clocks.reading(self._colour, time.monotonic())
        # A copy, because the game's own position may change while the engine is being told of it.
        return await self._engine.move(
            self.game.tree.replay(), self._colour, clock, cleanup=self._cleaning_up
        )

    async def _handicap_stone(self) -> go.Point:
        if self._handicap is None:
            self._handicap = await self._engine.handicap(self.game.tree.rules)
        legal = self.game.position.legal_moves()
        if planned := [point for point in self._handicap if point in legal]:
            return planned[0]
        point = await self._think()
        return point if point and point in legal else legal[len(legal) // 2]  # a pass is not allowed

    async def _count(self) -> bool:
        game, now = self.game, time.monotonic()
        if self._counted_node != game.tree.current:
            self._counted_node, self._disputes = game.tree.current, 0
            self._dead = await self._engine.dead_stones(game.tree.replay())
            await self._mark(self._dead)
            return True
        if game.dead != self._marks:
            self._marks, self._marks_since = game.dead, now
        # A person may be half-way through marking, so other marks are judged only once they are meant.
        has_agreed = game.done is not None and (game.done.black or game.done.white)
        is_meant = has_agreed or now > self._marks_since + self._patience.marking
        if self._marks == self._dead or (is_meant and self._can_live_with(self._marks)):
            await self._client.agree(game)
        elif is_meant:
            await self._dispute()
        else:
            return False
        return True

    def _can_live_with(self, marks: set[go.Point]) -> bool:
        """Whether these marks leave the bot no worse off as to who wins."""

        def outcome(dead: set[go.Point]) -> int:
            lead = go.count(self.game.position, dead).lead * (1 if self._colour == Colour.BLACK else -1)
            return (lead > 0) - (lead < 0)

        return outcome(marks) >= outcome(self._dead)

    async def _dispute(self) -> None:
        """Settle it on the board: capture what the engine calls dead, or ask the opponent to play on."""
        game = self.game
        # Where territory counts, each stone that is played to capture costs a point, and proves nothing.
        self._cleaning_up = game.position.rule_set.counts_area
        self._disputes += 1
        point = await self._think()
        if not self._is_counting():
            return
        if point and point != go.PASS:
            with suppress(Refused):
                await self._client.play(game, point)
                await self.say("We disagree about the dead stones, so let us play it out.")
                return
        if self._cleaning_up and self._disputes >= MAX_DISPUTES:
            self._dead &= game.dead | set(game.position.board.points(self._colour))
        elif self._disputes == 1:
            await self.say("I see it differently. To settle it, play a stone and the game goes on.")
        await self._mark(self._dead)

    def _is_counting(self) -> bool:
        return self.game.scoring and self.game.tree.current == self._counted_node

    async def _mark(self, dead: set[go.Point]) -> None:
        for point in sorted(dead ^ self.game.dead):
            if self._is_counting() and (point in dead) != (point in self.game.dead):
                await self._client.mark_dead(self.game, point, point in dead)
        self._marks_since = time.monotonic()

    async def _claim_if_abandoned(self) -> bool:
        game, now = self.game, time.monotonic()
        situation = (game.tree.current, game.adjourned, game.my_turn or game.awaits_agreement)
        has_no_deadline = game.scoring or game.tree.rules.timesys == Timesys.NONE
        if situation != self._situation:
            self._situation, self._waiting_since = situation, now
        elif (game.adjourned or has_no_deadline) and now > self._waiting_since + self._patience.absence:
            self._waiting_since = now
            await self._client.claim_win(game)
            return True
        return False
