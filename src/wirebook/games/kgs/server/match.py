"""A game between two players: turns, clocks, undo, counting and the result."""

import math
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property

from wirebook.protocols import kgs
from wirebook.protocols.kgs import Colour, GameFlag, Gametype, tree_record

from .. import go
from . import ratings
from .absence import Absences
from .game import Game
from .history import final_result, may_see, summary
from .limits import DAY
from .people import Person, Session
from .room import Room
from .stopwatch import Stopwatch
from .storage import Count, Record
from .timers import Timer

AGREEMENT_LOST = 0x8000_0000  # in the id of `game_done`


class Match(Game):
    def __init__(self, room: Room, record: Record) -> None:
        super().__init__(room, record)
        self.is_restored = False  # nobody has joined it since the server started
        self.undo_wanted_by: Colour | None = None
        self._absences = Absences(self.world, record)
        self._silence = Stopwatch()  # since the last move or agreement, while both are here
        self._undo_to = 0
        self._agreement_lost = False
        self._flag = Timer(self.world.timers, self._flag_falls)

    @cached_property
    def clocks(self) -> go.Clocks:
        return go.Clocks(self.tree.rules, *self.record.clocks)

    @property
    def live(self) -> bool:
        return self.record.outcome is None

    @property
    def adjourned(self) -> bool:
        return not all(player.session in self.members for player in self.hosts)

    @property
    def timed(self) -> bool:
        return self.tree.rules.timesys != kgs.Timesys.NONE

    def colour_of(self, person: Person) -> Colour:
        return go.PLAYERS[self.hosts.index(person)]

    def occupies(self, person: Person) -> bool:
        gives_simul = self.record.kind == Gametype.SIMUL and person.id == self.record.host
        return self.live and not self.adjourned and not gives_simul

    def _progress(self) -> tuple[int, GameFlag]:
        if self.record.outcome is not None:
            return self.record.outcome, GameFlag.SCORED
        return self._moves, GameFlag.ADJOURNED if self.adjourned else GameFlag(0)

    def _move_number(self) -> int:
        return self.tree.position.move_number

    def _state(self, session: Session) -> list[kgs.server.Message]:
        state = [self._times(), *super()._state(session)]
        if self.record.counting:
            state.append(self._agreement())
        if self.undo_wanted_by is not None and session.person is self.hosts[go.opponent(self.undo_wanted_by)]:
            state.append(kgs.server.ReqUndo(channel=self.channel))
        return [*state, *self.final_result()]

    def _hint_state(self, session: Session) -> None:
        super()._hint_state(session)
        if self.undo_wanted_by is not None:
            self.hint_undo([session])

    # Coming and going

    def join(self, session: Session) -> None:
        if self.is_restored and self.live:
            self._take_up()
        self.is_restored = False
        super().join(session)

    def _welcome(self, session: Session) -> None:
        is_back = self.live and session.person in self.hosts
        if is_back:
            self.run_clocks()
        super()._welcome(session)
        if is_back:
            others = [member for member in self.members if member is not session]
            self.world.broadcast(others, kgs.server.UpdGame(channel=self.channel, game=self.line()))
            self.world.broadcast(others, self._times())
            self.room.show_table(self)
            for player in self.hosts:
                self.world.announce(player)

    def leave(self, session: Session) -> None:
        super().leave(session)
        if not (self.live and session.person in self.hosts):
            return
        if not session.closed:
            self._absences.walk_out(self.colour_of(session.person))
        self.run_clocks()
        self.update()
        self.tell(self._times())
        for player in self.hosts:
            self.world.announce(player)

    @property
    def _unused(self) -> bool:
        return self.adjourned if self.live else not self.members

    def _closing_time(self, unused_since: float) -> float:
        soonest = super()._closing_time(unused_since)
        days = 1 if any(player.guest for player in self.hosts) else self.world.limits.adjourned_days
        return max(soonest, unused_since + days * DAY) if self.live else soonest

    def expire(self) -> None:
        """A claim that was due and never made still decides the game."""
        deserter = self._absences.forfeited()
        if self.live and deserter is not None and not self.record.counting:
            self.lose_on_time(deserter)
        elif self.live and deserter is not None and go.opponent(deserter) in self.record.agreed:
            self.finish_by_count()
        elif self.live:
            self.finish(go.Result(kgs.Outcome.UNKNOWN))
        super().expire()

    def close(self) -> None:
        self._flag.discard()
        self._absences.discard()
        super().close()

    # Clocks

    def run_clocks(self) -> None:
        """Run the clock of the player to move if play can go on, and store both as they stand."""
        now = self.world.now
        if self.live and not (self.adjourned or self.record.counting or self.teacher):
            self.clocks.start(self.tree.position.turn, now)
        else:
            self.clocks.stop(now)
        self._flag.set(self.clocks.deadline)
        self._silence.run_if(not self.adjourned, now)
        present = [colour for colour in go.PLAYERS if self.hosts[colour].session in self.members]
        self._absences.note(present if self.live else [])
        self.record.clocks = tuple(self.clocks.reading(colour, now) for colour in go.PLAYERS)
        self.save()

    def _times(self) -> kgs.server.SetGametime:
        black, white = (self.clocks.reading(colour, self.world.now) for colour in go.PLAYERS)
        return kgs.server.SetGametime(
            channel=self.channel,
            black_time=black.time,
            black_moves=black.periods_or_stones,
            white_time=white.time,
            white_moves=white.periods_or_stones,
        )

    def add_time(self, colour: Colour, seconds: int) -> None:
        self.clocks.add_time(colour, seconds, self.world.now)
        self.run_clocks()
        self.tell(self._times())

    def _flag_falls(self) -> None:
        assert self.clocks.running is not None
        self.lose_on_time(self.clocks.running)

    # Moves

    def play(self, colour: Colour, point: go.Point) -> None:
        was_counting, now, position = self.record.counting, self.world.now, self.tree.position
        # The player who passed last may dispute the count too, with a stone in place of that pass.
        instead = colour != position.turn
        if instead and not (was_counting and point != go.PASS and position.last_move == (colour, go.PASS)):
            raise go.GoError("it is not your turn")
        reading = self.clocks.reading_on_move(colour, now) if self.timed else None
        self.feed.change(self.tree.move_records(point, reading, instead=instead), self.members)
        self.clocks.moved(colour, now)
        self.record.counting = False
        self._changed_for(self.members)
        if self.tree.position.endless:
            self.finish(go.Result.NO_RESULT)
        else:
            self.carry_on(show_clocks=was_counting)

    def ask_for_undo(self, colour: Colour, own_move: bool) -> None:
        """For the last move, or with `own_move` for this player's last move and any answer to it."""
        for node in (self.tree.nodes[number] for number in reversed(self.tree.line())):
            if node.move and node.parent >= 0 and (node.move.colour == colour or not own_move):
                self.undo_wanted_by, self._undo_to = colour, node.parent
                return
        raise go.GoError("there is no move to take back")

    def hint_undo(self, sessions: Iterable[Session]) -> None:
        """`req_undo` says neither who asks nor how far back."""
        assert self.undo_wanted_by is not None
        asker = self.hosts[self.undo_wanted_by].name
        self.world.hint(sessions, "undo_asked", self.channel, f"{asker} {self._undo_to}")

    def undo(self) -> None:
        self.record.counting = False
        self.change([tree_record.SetCurrent(node=self._undo_to)])
        self.carry_on()

    def set_teacher(self, person: Person | None) -> None:
        super().set_teacher(person)
        if self.live:
            self.record.counting = False
            self.carry_on()

    def carry_on(self, show_clocks: bool = True) -> None:
        """Go on from the current node: with the next move or, after two passes, with the count."""
        self.undo_wanted_by, self._silence = None, Stopwatch()
        if self.tree.position.passes >= 2 and not self.teacher:
            self.record.agreed.clear()
            with suppress(go.GoError):  # a tree with no room for the marks can only be resigned
                self.recount(self.tree.nodes[self.tree.current].dead)
        self.run_clocks()
        if show_clocks or self.record.counting:
            self.tell(self._times())

    def _take_up(self) -> None:
        """Go on after a restart."""
        node = self.tree.nodes[self.tree.current]
        if not self.record.counting:
            self.carry_on()  # a teacher may have left the board anywhere
            return
        shown = {(score.colour, score.points) for score in node.find(tree_record.Score)}
        score = go.count(self.tree.position, node.dead)
        if shown != {(Colour.BLACK, score.black.total), (Colour.WHITE, score.white.total)}:
            with suppress(go.GoError):  # an earlier kgsd counted otherwise, and nobody agreed to this
                self.recount(node.dead)

    # Counting

    def recount(self, dead: Collection[go.Point]) -> None:
        record = self.record
        self.feed.change(self.tree.score_records(go.count(self.tree.position, dead)), self.members)
        record.counting, record.count_id = True, record.count_id % (AGREEMENT_LOST - 1) + 1
        self._agreement_lost = bool(record.agreed)
        record.agreed.clear()
        self.save()
        self._changed_for(self.members)

    def _agreement(self) -> kgs.server.GameDone:
        id = self.record.count_id | (AGREEMENT_LOST if self._agreement_lost else 0)
        black, white = (colour in self.record.agreed for colour in go.PLAYERS)
        return kgs.server.GameDone(channel=self.channel, id=id, black=black, white=white)

    def _changed_for(self, audience: Collection[Session]) -> None:
        super()._changed_for(audience)
        if self.record.counting:
            self.world.broadcast(audience, self._agreement())

    def agree(self, colour: Colour) -> None:
        if colour not in self.record.agreed:
            self._silence = Stopwatch()
        self.record.agreed.add(int(colour))
        self.run_clocks()
        self.tell(self._agreement())
        if len(self.record.agreed) == len(go.PLAYERS):
            self.finish_by_count()

    def final_result(self) -> list[kgs.server.Message]:
        return final_result(self.record, self.channel)

    # The end

    def claim(self, colour: Colour) -> None:
        """End the game on an opponent who has left, ignores the count or, with no clock, does not move."""
        limits, other, counting = self.world.limits, go.opponent(colour), self.record.counting
        is_on = not (self.adjourned or self.teacher)
        if self._absences.awaited == other:
            if counting and colour not in self.record.agreed:
                raise go.GoError("accept the count first, or resume play")
            self._check_waited(self._absences.of(other), limits.absence_seconds)
            self.finish_by_count() if counting else self.lose_on_time(other)
        elif is_on and counting and colour in self.record.agreed:
            self._check_waited(self._silence, limits.absence_seconds)
            self.finish_by_count()
        elif is_on and not counting and not self.timed and self.tree.position.turn == other:
            self._check_waited(self._silence, limits.thinking_seconds)
            self.lose_on_time(other)
        else:
            raise go.GoError("there is nothing to claim")

    def _check_waited(self, wait: Stopwatch, seconds: int) -> None:
        if (left := seconds - wait.read(self.world.now)) > 0:
            raise go.GoError(f"your opponent has {math.ceil(left)} seconds left to respond")

    def finish_by_count(self) -> None:
        score = go.count(self.tree.position, self.tree.nodes[self.tree.current].dead)
        self.record.count = tuple(
            Count(
                tally.total,
                len(tally.territory) + tally.stones,
                tally.prisoners,
                tally.komi + tally.compensation,
            )
            for tally in (score.black, score.white)
        )
        self.finish(go.Result.by_score(score.lead), *self.final_result())

    def resign(self, loser: Colour) -> None:
        news = kgs.server.ResignGame(channel=self.channel, player=loser)
        self.finish(go.Result.by_resignation(go.opponent(loser)), news)

    def lose_on_time(self, loser: Colour) -> None:
        self.finish(
            go.Result.by_time(go.opponent(loser)), kgs.server.OutOfTime(channel=self.channel, player=loser)
        )

    def finish(self, result: go.Result, *news: kgs.server.Message) -> None:
        record = self.record
        record.outcome, record.counting, self.undo_wanted_by = int(result.halves), False, None
        record.last_node, record.played_nodes = self.tree.current, len(self.tree.nodes)
        with suppress(go.GoError):  # a game whose tree is full must still be able to end
            self.change([tree_record.Result(outcome=record.outcome)])
        self.run_clocks()
        self.mind_expiry()
        self.world.store.set_counter("results", self.world.store.counter("results") + 1)
        if record.kind == Gametype.RATED and (result.winner is not None or record.count):
            black, white = (player.rating for player in self.hosts)
            new = ratings.after_game(black, white, self.tree.rules, result.winner)
            for player, rating in zip(self.hosts, new, strict=True):
                self.world.store.accounts.set_rating(player, rating, self.world.now)
        for message in news:
            self.tell(message)
        self.update()
        for player in self.hosts:
            self._report_to(player)

    def _report_to(self, player: Person) -> None:
        if player.session and player.session in self.members:
            self.feed.reveal(player.session)
        elif player.session and player.session.ours:  # its login listed the game as unfinished
            self.world.send(player.session, kgs.server.UpdGame2(game=self.line()))
        self.world.announce(player)
        if followers := [
            one for one in self.world.followers_of(player) if may_see(self.world, one.person, self.record)
        ]:
            entry = summary(self.world.store, self.record)
            event = kgs.server.NotifyEvent(event=kgs.Event.RESULT, user=player.user, gamerecord=entry)
            self.world.broadcast(followers, event)
