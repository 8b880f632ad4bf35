"""The server without its socket: games, and the reply to each request. Time is an argument.

Requests carry no sequence number, so a game counts its *distinct* guesses. A copy of any earlier guess,
however late, gets the same reply and changes nothing. It tells the player nothing new, so it is no way to
cheat.
"""

import logging
import secrets
import sys
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

import wirebook
from wirebook.games.cow.limiter import Limiter
from wirebook.games.cow.rules import SECRETS, score
from wirebook.protocols import cow

ENCOURAGEMENT = "Right! Now find it in fewer guesses to earn a token."
WON_GAME_LIFE = 300.0
"""Seconds for which a win can be asked for again, so that a token lost on its way is not lost for good."""
FULL_WARNING_INTERVAL = 60.0

# Most replies are one of these few, so they are encoded once.
SCORE_DATAGRAMS = [
    [cow.encode(cow.server.Score(exact, near)) for near in range(5 - exact)] for exact in range(5)
]

Guess = cow.client.Guess
log = logging.getLogger("cowd")


@dataclass(frozen=True)
class Settings:
    max_guesses: int = 100
    game_life: float = 300
    starts_per_second: float = 1
    """For each address, or each /64 of IPv6. Zero lifts the limit."""
    burst: int = 60
    max_games: int = 100_000


@dataclass(slots=True)
class Game:
    host: str
    secret: int
    ends: float
    max_guesses: int
    guesses: str = ""
    """A character for each: far smaller than a set, and as quick to search."""


class Referee:
    def __init__(self, tokens: Sequence[str], settings: Settings) -> None:
        self._tokens = tokens
        self._settings = settings
        # Each table is in the order of its games' ends.
        self._open: OrderedDict[int, Game] = OrderedDict()
        self._won: OrderedDict[int, Game] = OrderedDict()
        self._limiter = (
            Limiter(settings.starts_per_second, settings.burst, settings.max_games)
            if settings.starts_per_second
            else None
        )
        self._next_full_warning = float("-inf")

    def answer(self, request: cow.client.Message, host: str, now: float) -> bytes | None:
        """The datagram that answers a request from this host. None declines to start a game."""
        if type(request) is not Guess:
            return self._start(host, now)
        game_id, digits = request.game, request.digits
        game = self._open.get(game_id) or self._won.get(game_id)
        if game is None or game.host != host or now >= game.ends:
            return self._start(host, now)
        if (guess := chr(digits)) not in game.guesses:
            if len(game.guesses) >= game.max_guesses:
                return self._start(host, now)
            game.guesses += guess
            if digits == game.secret:
                self._record_win(game_id, now)
        if digits == game.secret:
            return cow.encode(cow.server.Win(token=self._prize(len(game.guesses))))
        exact, near = score(game.secret, digits)
        return SCORE_DATAGRAMS[exact][near]

    def _record_win(self, game_id: int, now: float) -> None:
        game = self._won[game_id] = self._open.pop(game_id)
        game.ends, game.max_guesses = now + WON_GAME_LIFE, 0
        if len(self._won) > self._settings.max_games:
            self._won.popitem(last=False)
        guesses = len(game.guesses)
        prize = f"token {guesses}" if guesses <= len(self._tokens) else "no token"
        log.info("%s won in %d %s: %s", game.host, guesses, "guess" if guesses == 1 else "guesses", prize)

    def _prize(self, guesses: int) -> str:
        return self._tokens[guesses - 1] if guesses <= len(self._tokens) else ENCOURAGEMENT

    def _start(self, host: str, now: float) -> bytes | None:
        for games in self._open, self._won:
            while games and next(iter(games.values())).ends <= now:
                games.popitem(last=False)
        if len(self._open) >= self._settings.max_games:
            self._warn_full(now)
            return None
        if self._limiter and not self._limiter.allow(wirebook.network_of(host), now):
            return None
        game_id = 0
        while not game_id or game_id in self._open or game_id in self._won:
            game_id = secrets.randbits(32)
        ends = now + self._settings.game_life
        self._open[game_id] = Game(
            sys.intern(host), secrets.choice(SECRETS), ends, self._settings.max_guesses
        )
        return cow.encode(cow.server.NewGame(game=game_id))

    def _warn_full(self, now: float) -> None:
        if now >= self._next_full_warning:
            self._next_full_warning = now + FULL_WARNING_INTERVAL
            log.warning("%d games are open (--max-games): no more start until one ends", len(self._open))
