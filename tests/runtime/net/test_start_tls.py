"""TLS from the middle of a connection."""

import asyncio
import ssl
from contextlib import suppress

import pytest

import wirebook
from tests.runtime.net.support import echo_of, note, until
from wirebook import StreamError, connect, connect_blocking, serve
from wirebook.protocols import postgresql
from wirebook.protocols.postgresql import Parameter, client, server

REQUEST = bytes.fromhex("00000008 04d2162f")
STARTUP = client.Startup(parameters=[Parameter("user", "ann")])
FORGED = bytes.fromhex("52 00000008 00000000")  # authentication_ok


def accepting(context, outcomes, before_tls=None):
    async def handle(peer):
        try:
            assert await peer.receive() == client.SslRequest()
            await peer.send(server.SslAccepted())
            if before_tls:
                await before_tls()
            await peer.start_tls(context)
            outcomes.append(await peer.receive())
            await peer.send(server.AuthenticationOk())
        except OSError as error:
            outcomes.append(error)

    return handle


async def ask(connection):
    await connection.send(client.SslRequest())
    assert await connection.receive() == server.SslAccepted()


def ask_blocking(port, context):
    with connect_blocking(postgresql, port=port, timeout=60) as connection:
        connection.send(client.SslRequest())
        assert connection.receive() == server.SslAccepted()
        try:
            connection.start_tls(context)
        except OSError:
            assert connection.closed
            raise
        connection.send(STARTUP)
        return connection.receive()


@pytest.mark.parametrize("delay", [0, 0.1], ids=["at once", "after the peer has begun"])
async def test_both_sides_go_on_in_the_phase_inside_tls(tls, delay):
    outcomes = []
    async with serve(
        postgresql, accepting(tls[0], outcomes, delay and (lambda: asyncio.sleep(delay))), port=0
    ) as ours:
        async with connect(postgresql, port=ours.port) as connection:
            with pytest.raises(ValueError, match="TLS starts in phase tls, not in startup"):
                await connection.start_tls(tls[1])
            await ask(connection)
            with pytest.raises(wirebook.EncodeError, match="cannot be sent in phase tls"):
                await connection.send(STARTUP)
            await connection.start_tls(tls[1])
            await connection.send(STARTUP)
            assert await connection.receive() == server.AuthenticationOk()
        assert await asyncio.to_thread(ask_blocking, ours.port, tls[1]) == server.AuthenticationOk()
    assert outcomes == [STARTUP] * 2


async def test_a_server_never_takes_early_bytes_for_protected(tls):
    outcomes = []
    async with serve(postgresql, accepting(tls[0], outcomes), port=0) as ours:
        _, writer = await asyncio.open_connection(*ours.address)
        writer.write(REQUEST + postgresql.encode(STARTUP))
        await until(lambda: outcomes)
        writer.close()
    assert isinstance(outcomes[0], StreamError)
    assert "18 bytes came unprotected before the TLS handshake" in str(outcomes[0])


async def test_a_client_never_takes_early_bytes_for_protected(tls):
    async def forge(reader, writer):
        await reader.readexactly(len(REQUEST))
        writer.write(b"S" + FORGED)
        with suppress(ConnectionError):
            await reader.read()
        writer.close()

    async with await asyncio.start_server(forge, "127.0.0.1", 0) as forger:
        port = forger.sockets[0].getsockname()[1]
        async with connect(postgresql, port=port) as connection:
            await ask(connection)
            with pytest.raises(StreamError, match="9 bytes came unprotected"):
                await connection.start_tls(tls[1])
            with pytest.raises(StreamError):
                await connection.receive()
        with pytest.raises(StreamError, match="9 bytes came unprotected"):
            await asyncio.to_thread(ask_blocking, port, tls[1])


async def test_a_certificate_that_is_not_trusted_or_not_the_hosts_closes_the_connection(tls):
    outcomes = []
    async with serve(postgresql, accepting(tls[0], outcomes), port=0) as ours:
        for context, name in (ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), None), (tls[1], "example.org"):
            async with connect(postgresql, port=ours.port) as connection:
                await ask(connection)
                with pytest.raises(ssl.SSLCertVerificationError):
                    await connection.start_tls(context, server_hostname=name)
                with pytest.raises(ConnectionAbortedError, match="the TLS handshake failed"):
                    await connection.send(STARTUP)
        with pytest.raises(ssl.SSLCertVerificationError):
            await asyncio.to_thread(ask_blocking, ours.port, ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        await until(lambda: len(outcomes) == 3)
    assert all(isinstance(each, OSError) for each in outcomes)


@pytest.mark.parametrize("timeout", [0.1, 60], ids=["by its time limit", "by the server's closing"])
async def test_a_handshake_that_never_comes_is_ended(tls, timeout):
    outcomes, limits = [], wirebook.Limits(connect_timeout=timeout, shutdown_timeout=60)
    async with (
        serve(postgresql, accepting(tls[0], outcomes), port=0, limits=limits) as ours,
        connect(postgresql, port=ours.port) as connection,
    ):
        await ask(connection)
        if timeout > 1:
            ours.close()
        await until(lambda: outcomes)
    assert isinstance(outcomes[0], ConnectionError)


async def test_it_needs_no_phase_and_holds_back_what_is_sent_meanwhile(notes, tls):
    async def handle(peer):
        await peer.send(notes.server.Note((await peer.receive()).text))
        await peer.start_tls(tls[0])
        await echo_of(notes)(peer)

    async with serve(notes, handle, port=0) as ours, connect(notes, port=ours.port) as connection:
        await connection.send(note("plain"))
        assert (await connection.receive()).text == "plain"
        starting = asyncio.create_task(connection.start_tls(tls[1]))
        await asyncio.sleep(0)
        connection.send_nowait(note("x" * 300_000))
        assert (await connection.receive()).text == "x" * 300_000
        await starting
        with pytest.raises(ValueError, match="has TLS already"):
            await connection.start_tls(tls[1])


def test_a_watcher_says_once_for_each_side_that_the_rest_is_encrypted():
    watcher = wirebook.Watcher(postgresql)
    turns = (
        ("client", REQUEST),
        ("server", b"S"),
        ("client", b"\x16\3\1"),
        ("server", FORGED),
        ("client", b".."),
    )
    seen = [each.message for turn in turns for each in watcher.feed(*turn)]
    assert [each.reason for each in seen[2:]] == ["the rest is encrypted with TLS"] * 2
