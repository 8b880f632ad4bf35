import asyncio
import socket
import ssl

import pytest

import wirebook
from tests.runtime.net.support import BAD_NUMBER, echo_of, free_port, note, until
from wirebook import Limits, connect, serve, serve_datagrams


def shout(notes):
    return lambda message, address: notes.server.Note(text=message.text.upper()) if message.text else None


def adder(counting):
    async def add(connection):
        total = 0
        async for message in connection:
            total += getattr(message, "value", 0)
            answer = counting.server.Total if connection.phase == "counting" else counting.server.Refused
            await connection.send(answer(value=total))

    return add


async def ask(connection, message):
    await connection.send(message)
    return await connection.receive(timeout=30)


@pytest.mark.parametrize("host", ["127.0.0.1", "::1", "localhost"])
async def test_each_datagram_gets_the_handlers_answer(notes, host):
    async with (
        serve_datagrams(notes, shout(notes), host, 0) as server,
        connect(notes, host, server.port, transport="udp") as client,
    ):
        await client.send(note(""))
        assert await ask(client, notes.client.Note(text="hi")) == notes.server.Note(text="HI")
        assert client.frame == note("HI")


async def test_bad_datagrams_and_a_failing_handler_cost_nothing_else(notes, caplog):
    bad = []
    async with (
        serve_datagrams(notes, shout(notes), port=0, on_error=lambda e, _: bad.append(e.frame)) as server,
        connect(notes, port=server.port, transport="udp") as client,
    ):
        for datagram in (BAD_NUMBER, b"", notes.client.Number(value=1)):
            await client.send(datagram)
        assert (await ask(client, note("a"))).text == "A"
    assert bad == [BAD_NUMBER, b""]
    assert "has no attribute 'text'" in caplog.text


async def test_a_message_too_big_for_a_datagram_is_not_dropped_in_silence(notes, caplog):
    async with (
        serve_datagrams(notes, lambda *_: note("x" * 70_000), port=0) as server,
        connect(notes, port=server.port, transport="udp") as client,
    ):
        with pytest.raises(OSError, match="too long"):
            await client.send(note("x" * 70_000))
        await client.send(note("a"))
        await until(lambda: "too long" in caplog.text)


async def test_a_server_can_send_later_and_a_client_survives_a_bad_datagram(notes):
    peers = []
    async with (
        serve_datagrams(notes, lambda _, address: peers.append(address), port=0) as server,
        connect(notes, port=server.port, transport="udp") as client,
    ):
        await client.send(note("a"))
        await until(lambda: peers)
        server.send(BAD_NUMBER, peers[0])
        server.send(notes.server.Note(text="later"), peers[0])
        with pytest.raises(wirebook.DecodeError):
            await client.receive()
        assert (await client.receive()).text == "later"


async def test_without_state_each_datagram_starts_in_the_first_phase(counting):
    async with (
        serve_datagrams(counting, lambda *_: counting.server.Total(value=0), port=0) as server,
        connect(counting, port=server.port) as first,
        connect(counting, port=server.port) as second,
    ):
        for client in (first, second):
            assert await ask(client, counting.client.Begin()) == counting.server.Total(value=0)


async def test_a_closed_port_is_reported_and_the_client_stays_usable(notes):
    port = free_port(socket.SOCK_DGRAM)
    async with connect(notes, port=port, transport="udp") as client:
        with pytest.raises(ConnectionRefusedError):
            await ask(client, note("a"))
        async with serve_datagrams(notes, shout(notes), port=port):
            assert (await ask(client, note("b"))).text == "B"


async def test_serve_gives_each_peer_its_own_connection_and_phase(counting):
    async with (
        serve(counting, adder(counting), port=0) as server,
        connect(counting, port=server.port) as first,
        connect(counting, port=server.port) as second,
    ):
        await ask(first, counting.client.Begin())
        assert await ask(first, counting.client.Add(value=2)) == counting.server.Total(value=2)
        assert await ask(second, counting.client.Add(value=7)) == counting.server.Refused(value=7)
        assert await ask(first, counting.client.Add(value=3)) == counting.server.Total(value=5)


async def test_a_silent_peer_is_forgotten(counting):
    async with (
        serve(counting, adder(counting), port=0, limits=Limits(peer_timeout=0.5)) as server,
        connect(counting, port=server.port) as client,
    ):
        for _ in range(2):
            assert (await ask(client, counting.client.Add(value=7))).value == 7
            await until(lambda: not server.connections)


async def test_unread_datagrams_past_the_limit_are_dropped(notes):
    limits = Limits(max_queue=2500)
    async with (
        serve(
            notes, lambda connection: connection.wait_closed(), port=0, transport="udp", limits=limits
        ) as s,
        connect(notes, port=s.port, transport="udp") as flood,
        connect(notes, port=s.port, transport="udp") as marker,
    ):
        for _ in range(10):
            await flood.send(note("x" * 1000))
        await marker.send(note(""))
        await until(lambda: len(s.connections) == 2)
        for _ in range(3):
            await s.connections[0].receive(timeout=0)
        with pytest.raises(TimeoutError):
            await s.connections[0].receive(timeout=0)


async def test_closing_ends_a_waiting_loop_and_frees_the_port(counting):
    async with serve(counting, adder(counting), port=0) as server:
        client = await connect(counting, port=server.port)
        asyncio.get_running_loop().call_soon(client.close)
        assert [message async for message in client] == []
        await client.aclose()
    async with serve(counting, adder(counting), port=server.port) as again:
        assert again.port == server.port


def test_tls_is_never_left_off_in_silence(counting):
    with pytest.raises(ValueError, match="TLS needs TCP"):
        connect(counting, port=1, ssl=ssl.create_default_context())


@pytest.mark.parametrize(
    ("listen", "write_to"), [("0.0.0.0", "127.0.0.2"), ("::", "127.0.0.2"), ("::", "::1")]
)
@pytest.mark.parametrize("keeps_peers", [False, True])
async def test_answers_come_from_the_address_that_was_written_to(notes, listen, write_to, keeps_peers):
    if keeps_peers:
        opening = serve(notes, echo_of(notes), listen, 0, transport="udp")
    else:
        opening = serve_datagrams(notes, shout(notes), listen, 0)
    async with opening as server, connect(notes, write_to, server.port, transport="udp") as client:
        assert (await ask(client, note("A"))).text == "A"


async def test_a_busy_handler_still_gets_what_a_silent_peer_had_sent(notes):
    heard = []

    async def dawdle(connection):
        await connection.wait_closed()
        heard.append([message.text async for message in connection])

    async with (
        serve(notes, dawdle, port=0, transport="udp", limits=Limits(peer_timeout=0.05)) as server,
        connect(notes, port=server.port, transport="udp") as client,
    ):
        await client.send(note("a"))
        await until(lambda: heard)
    assert heard == [["a"]]


async def test_a_peer_that_cannot_be_reached_does_not_break_a_broadcast(notes):
    async def relay(speaker):
        async for message in speaker:
            for listener in server.connections:
                listener.send_nowait(note(message.text))

    async with (
        serve(notes, relay, port=0, transport="udp") as server,
        connect(notes, port=server.port, transport="udp") as lost,
        connect(notes, port=server.port, transport="udp") as client,
    ):
        await ask(lost, note("a"))
        server.connections[0]._address = ("127.0.0.1", 0)  # the system refuses to send there
        assert (await ask(client, note("b"))).text == "b"


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
async def test_a_handler_that_closes_its_server_is_the_last_to_run(notes, host):
    heard = []

    def leave(message, address):
        heard.append(message.text)
        server.close()

    async with serve_datagrams(notes, leave, host, 0) as server:
        with socket.socket(type=socket.SOCK_DGRAM) as sock:
            for text in "ab":
                sock.sendto(note(text), ("127.0.0.1", server.port))
        await server.serve_forever()
    assert heard == ["a"]
