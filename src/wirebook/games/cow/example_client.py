"""A Cow client that needs only Python. Give it a program to run, or type the guesses yourself."""

import re
import select
import socket
import subprocess
import sys
from collections.abc import Iterable
from typing import IO

SERVER = ("127.0.0.1", 3782)
TRIES = 20  # a second apart


def ask(request: bytes, address: tuple[str, int]) -> bytes:
    """Each request has its own socket, so that a late reply cannot pass for the next one's."""
    with socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.connect(address)
        for _ in range(TRIES):
            udp.send(request)
            if select.select([udp], [], [], 1)[0]:
                return udp.recv(2048)
    raise OSError(f"no answer in {TRIES} seconds")


def start() -> tuple[bytes, tuple[str, int]]:
    """A game's id, and the first of the server's addresses that gave one."""
    found = socket.getaddrinfo(*SERVER, type=socket.SOCK_DGRAM)
    *others, last = ((socket.getnameinfo(one[4], socket.NI_NUMERICHOST)[0], SERVER[1]) for one in found)
    for address in others:
        try:
            return ask(bytes(6), address), address
        except OSError:
            continue
    return ask(bytes(6), last), last


def play(guesses: Iterable[str], replies: IO[str]) -> None:
    game = b""
    for guess in filter(None, map(str.strip, guesses)):
        if not re.fullmatch("[0-9]{4}", guess):
            sys.exit(f"{guess!r} is not a guess: write four digits, such as 1255")
        if not game:
            game, address = start()
        reply = ask(game + int(guess, 16).to_bytes(2, "little"), address)
        if len(reply) == 1:
            line = reply.hex()
        elif len(reply) == 4:
            game, line = reply, "NEW GAME"
        else:
            game, line = b"", "".join(filter(str.isprintable, reply.decode(errors="replace")))
        print(line, file=replies, flush=True)


if __name__ == "__main__":
    try:
        if len(sys.argv) == 1:
            play(sys.stdin, sys.stdout)
        else:
            pipe = subprocess.PIPE
            with subprocess.Popen(sys.argv[1:], stdin=pipe, stdout=pipe, text=True) as player:
                assert player.stdin and player.stdout
                play(player.stdout, player.stdin)
            sys.exit(player.returncode)
    except OSError as error:
        sys.exit(f"Cannot play at {SERVER[0]} port {SERVER[1]}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
