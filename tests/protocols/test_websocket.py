"""The bundled description, against the `websockets` library as a server and as a client."""

import asyncio
import base64
import hashlib
import os

import pytest
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

import wirebook
from wirebook.protocols.websocket import CloseCode, client, server

websocket = wirebook.load("websocket")
SIZES = (0, 125, 126, 65535, 65536)  # the edges of the three forms of length
UPGRADE = ["Upgrade: websocket", "Connection: Upgrade"]


async def echo(peer):
    async for message in peer:
        await peer.send(message)


async def test_our_client_talks_to_their_server():
    async with serve(echo, "127.0.0.1", 0) as listener:
        port = listener.sockets[0].getsockname()[1]
        async with wirebook.connect(websocket, port=port) as connection:
            key = ["Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==", "Sec-WebSocket-Version: 13"]
            await connection.send(client.Upgrade(target="/", headers=["Host: localhost", *UPGRADE, *key]))
            assert (
                "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" in (await connection.receive()).headers
            )
            for size in SIZES:
                await connection.send(client.Binary(mask=os.urandom(4), data=(data := os.urandom(size))))
                assert await connection.receive() == server.Binary(data=data)
            await connection.send(client.TextStart(mask=b"abcd", data="grü".encode()[:-1]))
            await connection.send(client.Ping(mask=b"efgh", data=b"between"))
            await connection.send(client.Continuation(mask=b"ijkl", data="üß".encode()[1:]))
            assert await connection.receive() == server.Pong(data=b"between")
            assert await connection.receive() == server.Text(text="grüß")
            await connection.send(client.Close(mask=b"mnop", code=CloseCode.NORMAL, reason="bye"))
            assert await connection.receive() == server.Close(code=CloseCode.NORMAL, reason="bye")


async def test_their_server_may_refuse():
    async with serve(echo, "127.0.0.1", 0) as listener:
        port = listener.sockets[0].getsockname()[1]
        async with wirebook.connect(websocket, port=port) as connection:
            await connection.send(client.Upgrade(target="/", headers=["Host: localhost"]))
            assert (await connection.receive()).status == "1.1 426 Upgrade Required"


async def test_their_client_talks_to_our_server():
    async def handle(connection):
        headers = dict(line.split(": ", 1) for line in (await connection.receive()).headers)
        digest = hashlib.sha1(f"{headers['Sec-WebSocket-Key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11".encode())
        proof = f"Sec-WebSocket-Accept: {base64.b64encode(digest.digest()).decode()}"
        await connection.send(server.Accept(headers=[*UPGRADE, proof]))
        async for message in connection:
            match message:
                case client.Text(text=text, mask=bytes()):
                    await connection.send(server.Text(text=text.upper()))
                case client.Close(code=code):
                    await connection.send(server.Close(code=code))
                    return

    async with wirebook.serve(websocket, handle, port=0) as listener:
        async with connect(f"ws://127.0.0.1:{listener.port}/", proxy=None) as peer:
            for size in SIZES:
                await peer.send("a" * size)
                assert await asyncio.wait_for(peer.recv(), 60) == "A" * size
        assert peer.close_code == 1000


def test_a_reason_needs_a_code():
    with pytest.raises(wirebook.EncodeError):
        websocket.encode(server.Close(reason="bye"))
