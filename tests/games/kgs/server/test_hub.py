"""The server under asyncio, over sockets, in this process."""

import asyncio
import gc
import random
import threading
import weakref
from contextlib import closing, suppress

import pytest

import wirebook
from tests.games.kgs.server.club import BYO_YOMI, MAIN, PASSWORD, play
from tests.games.kgs.server.wire import Peer, start
from wirebook.games.kgs import go
from wirebook.games.kgs.server import (
    Limits,
    Session,
    StorageError,
    Store,
    garbage,
    open_hub,
    passwords,
    serve_tcp,
)
from wirebook.games.kgs.server.outbox import Delivery
from wirebook.games.kgs.server.post import Post
from wirebook.games.kgs.server.requests import HANDLERS
from wirebook.games.kgs.server.table import Table
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server


@pytest.fixture
async def port(tmp_path):
    limits = Limits(queue_bytes=200_000, message_rate=1_000_000, message_burst=10**9)
    async with open_hub(tmp_path, limits) as hub, serve_tcp(hub, "127.0.0.1", 0) as listener:
        yield listener.port


async def test_a_flag_falls_with_nobody_sending_anything(port):
    ann, bob = [await Peer.log_in(port, name) for name in ("ann", "bob")]
    await start(ann, bob, go.make_rules(9, timesys=kgs.Timesys.ABSOLUTE, time=1))
    assert (await bob.until(server.OutOfTime)).player == kgs.Colour.BLACK


@pytest.mark.parametrize(
    "garbage",
    [b"GET / HTTP/1.1\r\n\r\n", b"\x04\x01\x00\x00\x00", b"\x04\x05\x00\x00\x00\xff"],
    ids=["http", "length", "body"],
)
async def test_garbage_costs_only_its_connection(port, garbage):
    ann = await Peer.log_in(port, "ann")
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    with closing(writer), suppress(ConnectionResetError):
        writer.write(garbage)
        await asyncio.wait_for(reader.read(), 30)
    assert (await ann.ask(client.ReqStats(), server.Stats)).users_cur == 1


async def test_a_reader_that_falls_behind_is_dropped_and_nobody_else(port):
    ann = await Peer.log_in(port, "ann")
    with await asyncio.to_thread(wirebook.connect_blocking, kgs, "127.0.0.1", port) as slow:
        slow.send(client.Login(name="slow"))
        slow.send(client.JoinRoom(channel=MAIN, user=kgs.User(name="slow")))
        await ann.until(server.JoinRoom)
        chance, letters = random.Random(1), [chr(code) for code in range(0x4E00, 0x9F00)]
        for _ in range(5000):
            noise = "".join(chance.choices(letters, k=4000))  # which zlib cannot shrink
            await ann.ask(client.MsgRoom(channel=MAIN, name="ann", message=noise), server.MsgRoom)
            if "slow" not in ann.state.rooms[MAIN].users:
                return
    pytest.fail("the slow reader is still there")


async def test_others_are_served_while_a_password_is_hashed(port, monkeypatch):
    ann, bob = [await Peer.log_in(port, name) for name in ("ann", "bob")]
    started, may_finish, protect = threading.Event(), threading.Event(), passwords.protect
    monkeypatch.setattr(
        passwords, "protect", lambda password: started.set() or (may_finish.wait(60) and protect(password))
    )
    await ann.connection.send(client.UpdateUserinfo(setpass=True, password=PASSWORD))
    await ann.connection.send(client.ReqUserinfo(name="ann"))
    await asyncio.to_thread(started.wait, 60)
    assert (await bob.ask(client.ReqStats(), server.Stats)).accts_cur == 0
    may_finish.set()
    assert (await ann.until(server.Userinfo)).regdate  # her next request waited its turn


async def test_requests_past_the_rate_wait_and_none_is_lost(tmp_path):
    limits = Limits(message_rate=100, message_burst=10)
    async with open_hub(tmp_path, limits) as hub, serve_tcp(hub, "127.0.0.1", 0) as listener:
        ann, began = await Peer.log_in(listener.port, "ann"), asyncio.get_running_loop().time()
        for number in range(60):
            await ann.connection.send(client.MsgRoom(channel=MAIN, name="ann", message=str(number)))
        assert [int((await ann.until(server.MsgRoom)).message) for _ in range(60)] == list(range(60))
        assert asyncio.get_running_loop().time() - began > 0.45


async def test_a_fault_in_a_handler_costs_only_that_connection(port, monkeypatch, caplog):
    ann, bob = [await Peer.log_in(port, name) for name in ("ann", "bob")]
    monkeypatch.setitem(HANDLERS, client.ReqDesc, lambda *_: 1 / 0)
    await ann.connection.send(client.ReqDesc(channel=MAIN))
    assert (await bob.until(server.PartRoom)).user.name == "ann"
    assert "ZeroDivisionError" in caplog.text


async def test_a_move_that_cannot_be_stored_is_told_to_nobody(tmp_path):
    with pytest.raises(StorageError, match=r"cannot write .* disk is full"):
        async with open_hub(tmp_path) as hub, serve_tcp(hub, "127.0.0.1", 0) as listener:
            ann, bob = [await Peer.log_in(listener.port, name) for name in ("ann", "bob")]
            channel = await start(ann, bob, go.make_rules(38))
            hub.core.world.store._db.execute("PRAGMA max_page_count = 1")  # no more pages than it has
            with pytest.raises(OSError):
                for x, y in ((x, y) for y in range(38) for x in range(38)):
                    await (ann, bob)[x % 2].connection.send(client.GameMove(channel=channel, x=x, y=y))
                    await ann.until(server.UpdTree)
            assert hub.stopped.is_set()
    with closing(Store(tmp_path)) as store:
        [record] = store.games.open()
        assert store.games.tree(record.id) == ann.state.games[channel].tree


async def test_stopping_stores_the_clocks_as_they_stand(tmp_path):
    async with open_hub(tmp_path) as hub, serve_tcp(hub, "127.0.0.1", 0) as listener:
        ann, bob = [await Peer.log_in(listener.port, name) for name in ("ann", "bob")]
        await start(ann, bob, go.make_rules(9, timesys=kgs.Timesys.ABSOLUTE, time=600))
        await asyncio.sleep(0.2)
        hub.stop()
    with closing(Store(tmp_path)) as store:
        black, white = store.games.open()[0].clocks
        assert black.time <= 599.81 and white.time == 600


class Recorder(list):
    send = list.append

    def close(self):
        self.append("closed")


async def test_a_crowd_is_served_in_slices_and_a_move_overtakes_it_without_disorder():
    post, crowd = Post(), [Session("::1", 0) for _ in range(1000)]
    post.links = {session: Recorder() for session in crowd}
    heard = list(post.links.values())
    post.deliver([Delivery(crowd, "news"), Delivery(crowd[-2:], "move"), Delivery(crowd[-3:-2], None)])
    assert heard[-3:] == [["news", "closed"], ["news", "move"], ["news", "move"]]
    assert 10 < sum(map(bool, heard)) < 100
    while not all(heard):
        await asyncio.sleep(0)
    assert heard[:-3] == [["news"]] * 997
    post.deliver([Delivery(crowd, "goodbye")])
    post.close_all()
    assert heard[:-3] == [["news", "goodbye", "closed"]] * 997


def test_games_that_close_leave_nothing_for_the_garbage_collector(club):
    def an_evening():
        ann, bob = club.guest("ann"), club.guest("bob")
        channel = club.start(ann, bob, BYO_YOMI)
        play(channel, ann, bob, (1, 1), (2, 2))
        ann.resign(channel)
        ann.offer(gametype=kgs.Gametype.DEMONSTRATION)
        ann.offer()
        made = [
            weakref.ref(part) for table in Table.all(club.world).values() for part in (table, table.members)
        ]
        ann.drop(), bob.drop()
        club.wait(3600)
        return made

    gc.disable()
    try:
        assert [reference() for reference in an_evening()] == [None] * 6
    finally:
        gc.enable()


async def test_a_full_pass_of_the_collector_waits_for_closed_connections(tmp_path, monkeypatch):
    passes, thresholds = asyncio.Event(), gc.get_threshold()
    monkeypatch.setattr(gc, "collect", passes.set)
    monkeypatch.setattr(garbage, "LOOK_SECONDS", 1)
    async with open_hub(tmp_path) as hub:
        collecting = asyncio.create_task(garbage.collect_rarely(hub))
        await asyncio.sleep(0)
        # An incremental collector, as in Python 3.14.0, has no full passes and gives 0 here.
        assert gc.get_threshold()[2] == (thresholds[2] and garbage.NEVER) and not passes.is_set()
        for _ in range(garbage.LEAST_CLOSED):
            hub.disconnect(hub.connect("::1", Recorder()))
        await asyncio.wait_for(passes.wait(), 60)
        collecting.cancel()
        await asyncio.wait([collecting])
    assert gc.get_threshold() == thresholds


def test_a_restart_lists_open_games_without_reading_their_trees(club, ann, bob):
    channel = club.start(ann, bob)
    play(channel, ann, bob, (1, 1), (2, 2))
    club.crash()
    cat = club.guest("cat")
    assert (cat.game(channel).info.moves, cat.game(channel).info.size, club.world.tree_bytes) == (2, 9, 0)
    cat.join(channel)
    assert cat.game(channel).position.move_number == 2 and club.world.tree_bytes
