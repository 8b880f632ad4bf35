"""The Cow server."""

import asyncio
import errno
import logging
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

import wirebook
from wirebook.games.cow.command import PORT, bare, note, run, within
from wirebook.games.cow.lines import CowError
from wirebook.games.cow.referee import Referee, Settings, log
from wirebook.games.cow.tokens import read_tokens
from wirebook.protocols import cow

LOOPBACK = ("127.0.0.1", "::1")


def cowd(
    address: Annotated[
        str | None,
        typer.Argument(help="Where to listen; :: is every address, IPv6 and IPv4.", show_default="loopback"),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The UDP port; 0 takes a free one.")] = PORT,
    tokens: Annotated[
        Path | None, typer.Option(help="The file of tokens.", show_default="standard input")
    ] = None,
    max_guesses: Annotated[
        int, typer.Option(min=1, max=10_000, help="The most guesses in a game.")
    ] = Settings.max_guesses,
    game_life: Annotated[
        float, typer.Option(callback=within(0.01, 604_800), help="The seconds that a game lasts.")
    ] = Settings.game_life,
    starts_per_second: Annotated[
        float,
        typer.Option(
            callback=within(0, 10**9), help="New games for each address (each /64 of IPv6); 0 for no limit."
        ),
    ] = Settings.starts_per_second,
    burst: Annotated[
        int, typer.Option(min=1, max=10**9, help="The games that an address may start at once.")
    ] = Settings.burst,
    max_games: Annotated[
        int, typer.Option(min=1, help="The most games open at one time.")
    ] = Settings.max_games,
    page: Annotated[
        Path | None, typer.Option(help="Write the players' page for ADDRESS to this file, and don't serve.")
    ] = None,
) -> None:
    """Serve the Cow game. Tokens come one a line: the first is for a win in one guess, the second for two."""
    settings = Settings(max_guesses, game_life, starts_per_second, burst, max_games)
    host = None if address is None else bare(address)
    if page:
        _write_page(page, host or LOOPBACK[0], port, settings)
        return
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    wirebook.run(_serve(_load_tokens(tokens), settings, host, port))


@asynccontextmanager
async def listening(referee: Referee, host: str | None, port: int) -> AsyncIterator[tuple[list[str], int]]:
    """Answer at the host, or else on loopback. Gives the addresses and the port in use."""

    def answer(request: cow.client.Message, address: wirebook.Address) -> bytes | None:
        return referee.answer(request, address[0], monotonic())

    hosts: list[str] = []
    async with AsyncExitStack() as servers:
        for wanted in LOOPBACK if host is None else [host]:
            try:
                server = await servers.enter_async_context(
                    wirebook.serve_datagrams(cow, answer, wanted, port)
                )
            except (socket.gaierror, UnicodeError) as error:
                raise CowError(f"cannot find the address {wanted!r} ({error})") from None
            except OSError as error:
                if hosts and error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                    continue  # this machine has no IPv6
                raise CowError(error.strerror) from None
            hosts.append(wanted)
            port = server.port
        yield hosts, port


async def _serve(tokens: list[str], settings: Settings, host: str | None, port: int) -> None:
    stop = asyncio.Event()
    if sys.platform != "win32":
        for number in signal.SIGINT, signal.SIGTERM:
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with listening(Referee(tokens, settings), host, port) as (hosts, port):
        print(f"listening on {' and '.join(hosts)}, UDP port {port}", flush=True)
        log.info("the last token is for a win in %d", len(tokens))
        await stop.wait()


def _load_tokens(path: Path | None) -> list[str]:
    try:
        if path:
            with path.open("rb") as file:
                return read_tokens(file)
        if sys.stdin.isatty():
            note("Type the tokens, one a line and the best first, then Ctrl-D. Or use --tokens FILE.")
        return read_tokens(sys.stdin.buffer)
    except OSError as error:
        raise CowError(f"cannot read {path or 'standard input'}: {error.strerror}") from None
    except CowError as error:
        raise CowError(f"{path or 'standard input'}: {error}") from None


def _write_page(path: Path, host: str, port: int, settings: Settings) -> None:
    from wirebook.games.cow.page import players_page  # a running server has no use for the compiler

    try:
        path.write_text(players_page(host, port, settings), encoding="utf-8")
    except OSError as error:
        raise CowError(f"cannot write {path}: {error.strerror}") from None
    note(f"wrote {path}, for a server at {host} port {port}")


def main() -> None:
    run("cowd", cowd)


if __name__ == "__main__":
    main()
