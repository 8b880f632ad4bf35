"""An engine as a user of the server: it logs in, finds games, plays them, and comes back after a drop."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress

from wirebook.games.kgs.client import Client, Game, LoggedOut, LoginFailed, Refused
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client as requests
from wirebook.protocols.kgs import server, tree_record

from . import gtp
from .engine import Engine
from .gtp import EngineError, log
from .lobby import Lobby
from .seat import Seat
from .settings import Settings

TICK_SECONDS = 0.25  # how often waits are looked at when the server is silent
FAREWELL_SECONDS = 2
MAX_CHAT = 500  # characters, to and from the engine

_TALK = re.compile(r"(\S+) \[[^]]*\]: (.*)", re.DOTALL)


async def play(settings: Settings, command: Sequence[str]) -> None:
    """Play until `settings.games` are over. It may raise `EngineError`, `Refused` or `OSError`."""
    async with gtp.start(command, settings.patience.engine) as process:
        engine = Engine(process)
        if not settings.accept and not await engine.plays_on(settings.rules.size):
            raise EngineError(f"the engine cannot play on {settings.rules.size}x{settings.rules.size}")
        await Player(engine, settings).run()


class Player:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine, self._settings = engine, settings
        self._name, self._token = settings.name, 0
        self._seats: dict[int, Seat] = {}
        self._finished = 0
        self._last_refusal = ""

    async def run(self) -> None:
        patience, delay = self._settings.patience, None
        while True:
            try:
                async with AsyncExitStack() as stack:
                    client = await self._log_in(stack)
                    self._name, self._token, delay = client.name, client.token, patience.retry
                    return await self._stay(client)
            except OSError as error:
                # A server that was never reached is more likely a slip than an outage.
                if delay is None or isinstance(error, LoggedOut):
                    raise
                log.warning("no connection (%s); trying again in %g s", error, delay)
            await asyncio.sleep(delay)
            delay = min(2 * delay, patience.longest_retry)

    async def _log_in(self, stack: AsyncExitStack) -> Client:
        """With a password it registers if need be. As a guest it makes do with a similar name."""
        settings = self._settings

        async def enter(name: str, password: str | None) -> Client:
            host, port, ssl = settings.host, settings.port, settings.ssl
            client = Client(name, password, host=host, port=port, ssl=ssl, token=self._token, program="bot")
            return await stack.enter_async_context(client)

        name = self._name or _as_user_name(await self._engine.name())
        try:
            return await enter(name, settings.password)
        except LoginFailed as failure:
            if isinstance(failure.answer, server.LoginUnknownUser) and settings.password is not None:
                client = await enter(name, None)
                await client.register(settings.password)
                log.info("registered the account %s", name)
                return client
            if isinstance(failure.answer, server.LoginNameTaken):  # perhaps by an earlier run that was killed
                for number in range(2, 10):
                    with suppress(LoginFailed):
                        return await enter(f"{name[:8]}-{number}", None)
            raise

    async def _stay(self, client: Client) -> None:
        log.info("logged in as %s", client.name)
        lobby = Lobby(client, await client.join_room(self._settings.room), self._engine, self._settings)
        self._finished += len(self._seats.keys() - {game.channel for game in client.unfinished})
        self._seats.clear()
        try:
            while self._settings.games is None or self._finished < self._settings.games:
                await self._step(client, lobby)
        except (EngineError, asyncio.CancelledError):
            with suppress(OSError, Refused):
                await asyncio.wait_for(self._take_leave(client), FAREWELL_SECONDS)
            raise
        client.send(requests.Quit())

    async def _step(self, client: Client, lobby: Lobby) -> None:
        try:
            if not await self._act(client, lobby):
                with suppress(TimeoutError):
                    async with asyncio.timeout(TICK_SECONDS):
                        await client.until(lambda: client.unread)
            while client.unread:  # one reply a step, so that no amount of chat holds up a move
                if talk := self._talk_in(client, client.unread.popleft()):
                    return await self._reply(client, *talk)
        except Refused as refusal:  # mostly a race, such as a move that crossed a resignation
            if str(refusal) != self._last_refusal:
                log.warning("the server refused: %r", str(refusal))
            self._last_refusal = str(refusal)
            await asyncio.sleep(self._settings.patience.retry)

    async def _act(self, client: Client, lobby: Lobby) -> bool:
        for game in client.unfinished:
            if game.channel not in self._seats and (game.loaded or not game.joined):
                await self._sit_down(client, game)
                return True
        for seat in list(self._seats.values()):
            if not seat.game.in_play:
                await self._get_up(client, seat)
                return True
        if any([await self._act_at(seat) for seat in self._seats.values()]):  # a list: every game gets a turn
            return True
        if all(game.adjourned for game in client.unfinished):
            return await lobby.act()
        await lobby.withdraw()
        return False

    async def _act_at(self, seat: Seat) -> bool:
        """An engine that fails on the operator's terms is broken. An opponent's must not end the bot."""
        try:
            return await seat.act()
        except EngineError as failure:
            if seat.game.tree.rules == self._settings.rules:
                raise
            await seat.recover(failure)
            return True

    async def _sit_down(self, client: Client, game: Game) -> None:
        is_new = game.joined
        if not game.joined:
            await client.join(game.channel)
        seat = self._seats[game.channel] = Seat(client, game, self._engine, self._settings.patience)
        log.info("%s: %r (Black) against %r (White)", "playing" if is_new else "resuming", *game.players)
        if is_new:
            await seat.say(f"Hello {game.opponent}, I am {await self._engine.title()}. Have a good game!")

    async def _get_up(self, client: Client, seat: Seat) -> None:
        game = seat.game
        del self._seats[game.channel]
        if game.result:
            self._finished += 1
            log.info("finished: %r (Black) against %r (White), %s", *game.players, game.result)
            await self._engine.game_over()
            await seat.say("Thank you for the game.")
            await client.leave(game)

    async def _take_leave(self, client: Client) -> None:
        """An account can take its games up again. A guest cannot, so nobody is left waiting for one."""
        is_guest = self._settings.password is None
        for seat in self._seats.values():
            await seat.say("Sorry, I have to stop." + ("" if is_guest else " I will play on when I am back."))
            if is_guest and seat.game.in_play:
                await client.resign(seat.game)
        if is_guest:
            client.send(requests.Quit())

    def _talk_in(self, client: Client, message: server.Message) -> tuple[Game | str, str, str] | None:
        """Where something was said to the bot, by whom, and what."""
        match message:
            case server.MsgChat(name=name, message=text) if name not in (client.name, "kgsd"):
                return name, name, text
            case server.UpdTree(channel=channel, tree=[tree_record.Comment(text=text)]) if (
                channel in self._seats
            ):
                game = self._seats[channel].game
                if (talk := _TALK.match(text)) and talk[1] == game.opponent:
                    return game, talk[1], talk[2].strip()
        return None

    async def _reply(self, client: Client, where: Game | str, name: str, text: str) -> None:
        crowds = [game.observers for game in client.games.values()] + [r.users for r in client.rooms.values()]
        if any(name in crowd and kgs.UserFlag.ROBOT in crowd[name].flags for crowd in crowds):
            return  # two engines would answer each other for ever
        kind = "game" if isinstance(where, Game) else "private"
        if answer := await self._engine.chat(kind, name, text[:MAX_CHAT]):
            await client.say(where, answer[:MAX_CHAT].replace("\0", ""))


def _as_user_name(engine_name: str) -> str:
    return re.sub(r"^[^A-Za-z]+|[^A-Za-z0-9]", "", engine_name)[:10] or "engine"
