"""What tests of connections share."""

import asyncio
import random
import socket
import ssl
import subprocess

import wirebook
from tests.support import program


def note(text):
    """The frame of a `note`, in the `notes` protocol."""
    body = b"\x01" + text.encode()
    return len(body).to_bytes(4, "big") + body


BAD_NUMBER = bytes.fromhex("00000002 02 07")  # one byte short


def splits(data, random_ones=10):
    """The data whole, byte by byte, and at seeded random cuts."""
    yield [data]
    yield [data[index : index + 1] for index in range(len(data))]
    for seed in range(random_ones):
        cuts = sorted(random.Random(seed).choices(range(len(data) + 1), k=1 + seed * 3))
        yield [data[start:end] for start, end in zip([0, *cuts], [*cuts, len(data)], strict=True)]


def outcomes(connection, pieces):
    """All that a stream gives: messages, the frames that do not decode, and why it broke off, if it did."""
    results = []
    for piece in [*pieces, None]:
        connection.feed_eof() if piece is None else connection.feed(piece)
        while True:
            try:
                results.extend(connection)
                break
            except wirebook.DecodeError as error:
                results.append(error.frame)
            except wirebook.StreamError as error:
                return [*results, str(error)]
    return results


def echo_of(notes):
    async def echo(connection):
        async for message in connection:
            await connection.send(notes.server.Note(text=message.text))

    return echo


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.005)


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as sock:
        sock.bind(("127.0.0.1", 0))
        return sock.getsockname()[1]


def tls_contexts(folder):
    """A server's context, and that of a client which trusts it. Leaves key.pem and cert.pem there."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    names = "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([program("openssl"), *f"{request} {names}".split()], cwd=folder, check=True)
    server = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    server.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return server, ssl.create_default_context(cafile=folder / "cert.pem")
