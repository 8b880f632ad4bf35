"""`kill -9` while people register, play and finish rated games. Nothing announced may be lost."""

import asyncio
import random
from contextlib import closing, suppress

from tests.games.kgs.server.club import PASSWORD
from tests.games.kgs.server.wire import Peer, kgsd, start
from wirebook.games.kgs import go
from wirebook.games.kgs.server import Store, ratings
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server

KILLS, MOVES_A_GAME = 20, 40
RULES = go.make_rules(9, timesys=kgs.Timesys.ABSOLUTE, time=3600)


class Pair:
    """Two players, and all that the server has ever told them."""

    def __init__(self, number, chance):
        self.names, self.tokens, self.chance = (f"black{number}", f"white{number}"), [0, 0], chance
        self.views, self.channel, self.resumed = [], None, 0

    async def come_back(self, port):
        self.peers = [await Peer.log_in(port, *login) for login in zip(self.names, self.tokens, strict=True)]
        for colour, peer in enumerate(self.peers):
            if not self.tokens[colour]:
                await peer.register(PASSWORD)
                self.tokens[colour] = peer.state.token
        self.channel = next((game.channel for game in self.peers[0].state.unfinished), None)
        if self.channel:
            times = await self.peers[0].join(self.channel, server.SetGametime)
            tree = self.peers[0].state.games[self.channel].tree
            for colour, time in enumerate((times.black_time, times.white_time)):
                at_last_move = (tree.reading(colour) or go.Reading(3600)).time
                assert at_last_move - 30 < time <= at_last_move
            await self.peers[1].join(self.channel, server.SetGametime)
            self.resumed += 1

    async def play_until_cut_off(self):
        with suppress(OSError):
            while True:
                self.channel = self.channel or await start(*self.peers, RULES, kgs.Gametype.RATED)
                self.views += [peer.state.games[self.channel] for peer in self.peers]
                await self.play(self.views[-1])
                for peer in self.peers:
                    await peer.connection.send(client.PartGame(channel=self.channel, name=peer.state.name))
                    await peer.catch_up()
                self.channel = None

    async def play(self, game):
        while game.position.move_number < MOVES_A_GAME:
            x, y = self.chance.choice(game.position.legal_moves())
            await self.peers[game.position.turn].connection.send(
                client.GameMove(channel=self.channel, x=x, y=y)
            )
            for peer in self.peers:
                await peer.until(server.UpdTree)
        resignation = client.ResignGame(channel=self.channel, player=kgs.Colour.NONE)
        await self.chance.choice(self.peers).ask(resignation, server.ResignGame)

    def check(self, store):
        for view in self.views:
            id = int(view.tree.nodes[0].find(kgs.tree_record.GameId)[0].text)
            stored = store.games.tree(id).records()
            assert stored[: len(view.tree.records())] == view.tree.records()
        self.views.clear()
        black, white = map(store.accounts.find, self.names)
        expected = (None, None)
        for record in reversed(list(store.games.of(black.id, before=2**63))):
            if record.outcome is not None:
                expected = ratings.after_game(*expected, RULES, go.Result(record.outcome).winner)
        assert (black.rating, white.rating) == expected


async def register_until_cut_off(port, prefix, accounts):
    with suppress(OSError):
        while True:
            peer = await Peer.log_in(port, f"{prefix}x{len(accounts)}")
            with closing(peer.connection):
                await peer.register(PASSWORD)
                accounts.append(peer.state.name)


async def test_twenty_kills_at_random_moments(tmp_path):
    chance, accounts = random.Random(5), []
    pairs = [Pair(number, chance) for number in range(2)]
    for kill in range(KILLS):
        with kgsd(tmp_path) as process:
            for pair in pairs:
                await pair.come_back(process.port)
            asyncio.get_running_loop().call_later(chance.uniform(0.02, 0.7), process.kill)
            registering = register_until_cut_off(process.port, f"k{kill}", accounts)
            await asyncio.gather(registering, *(pair.play_until_cut_off() for pair in pairs))
            assert process.wait() == -9
            assert [line for line in process.stderr if kill or "Made a new" not in line] == []
        with closing(Store(tmp_path)) as store:
            assert not any(store.accounts.find(name).guest for name in accounts)
            for pair in pairs:
                pair.check(store)
                for peer in pair.peers:
                    peer.connection.abort()
            results = store.counter("results")
    assert results and all(pair.resumed >= KILLS / 4 for pair in pairs)
