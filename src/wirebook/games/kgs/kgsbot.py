"""The `kgsbot` command."""

import asyncio
import logging
import os
import re
import signal
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NoReturn
from urllib.parse import urlsplit

import typer
from typer import Argument, BadParameter, Option

import wirebook
from wirebook.games.kgs.extra import needs_extra
from wirebook.protocols import kgs

with needs_extra("kgsbot"):
    from wirebook.games.kgs import go
    from wirebook.games.kgs.bot import (
        PASSWORD_VARIABLE,
        EngineError,
        Patience,
        Settings,
        parse_time_control,
        play,
    )
    from wirebook.games.kgs.client import LoggedOut, Refused, password_in

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(no_args_is_help=True)
def kgsbot(
    engine: Annotated[list[str], Argument(metavar="-- ENGINE...", help="The engine's command line.")],
    server: Annotated[str, Option(metavar="HOST:PORT", help="Where kgsd listens.")] = "127.0.0.1:2379",
    name: Annotated[str | None, Option(help="By default, the engine's own.")] = None,
    password_file: Annotated[
        Path | None,
        Option(help=f"Holds the password; or set {PASSWORD_VARIABLE}. Without one the bot is a guest."),
    ] = None,
    tls: Annotated[bool, Option("--tls", help="Connect with TLS.")] = False,
    tls_ca: Annotated[Path | None, Option(help="Connect with TLS, and trust this certificate.")] = None,
    room: Annotated[str | None, Option(help="By default, the server's main room.")] = None,
    size: Annotated[int, Option(help="The board to offer.")] = 9,
    rules: Annotated[str, Option(help="japanese, chinese, aga or new-zealand.")] = "japanese",
    handicap: Annotated[int, Option(help="The stones to offer to Black.")] = 0,
    komi: Annotated[float | None, Option(help="By default, the usual one.")] = None,
    time: Annotated[
        str, Option(help="none, 10m, 10m+5x30s (byo-yomi) or 10m+25/5m (Canadian).")
    ] = "30m+5x60s",
    rated: Annotated[bool, Option("--rated", help="Offer and accept rated games.")] = False,
    notes: Annotated[str | None, Option(help="Shown with the offer.")] = None,
    accept: Annotated[bool, Option("--accept", help="Take up others' offers, and make none.")] = False,
    opponent: Annotated[str | None, Option(help="Play only this user.")] = None,
    games: Annotated[int | None, Option(min=1, help="Stop after this many games.")] = None,
    engine_timeout: Annotated[
        float, Option(min=0.1, help="Seconds after which a silent engine counts as hung.")
    ] = Patience.engine,
    verbose: Annotated[
        bool, Option("--verbose", help="Show what the engine is asked, and its answers.")
    ] = False,
) -> None:
    """Let a GTP engine play on a kgsd server, as in: kgsbot -- gnugo --mode gtp"""
    password = _password(password_file)
    if rated and password is None:
        raise BadParameter(
            f"a guest cannot play rated games: give --password-file or set {PASSWORD_VARIABLE}"
        )
    if name is not None and not re.fullmatch(r"[A-Za-z][\w-]{0,9}", name, re.ASCII):
        raise BadParameter("a name is a letter, then up to nine letters, digits, _ or -", param_hint="--name")
    host, port = _address(server)
    settings = Settings(
        host=host,
        port=port,
        ssl=_tls_context(tls_ca) if tls or tls_ca else None,
        name=name,
        password=password,
        room=room,
        rules=_terms(size, rules, handicap, komi, time),
        rated=rated,
        notes=notes,
        accept=accept,
        opponent=opponent,
        games=games,
        patience=Patience(engine=engine_timeout),
    )
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("kgsbot").setLevel(logging.DEBUG if verbose else logging.INFO)
    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(_play_until_stopped(settings, engine))
    except (EngineError, Refused, LoggedOut, wirebook.EncodeError) as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"cannot reach a server at {server}: {error}")


async def _play_until_stopped(settings: Settings, engine: list[str]) -> None:
    playing = asyncio.create_task(play(settings, engine))
    signal.signal(signal.SIGTERM, lambda *_: playing.get_loop().call_soon_threadsafe(playing.cancel))
    await playing


def _fail(reason: str) -> NoReturn:
    typer.echo(f"kgsbot: {wirebook.printable(reason)}", err=True)
    raise typer.Exit(1)


def _password(file: Path | None) -> str | None:
    if file is None:
        return os.environ.get(PASSWORD_VARIABLE) or None
    try:
        return password_in(file.read_bytes())
    except OSError as error:
        raise BadParameter(f"cannot read {file}: {error.strerror}", param_hint="--password-file") from None
    except ValueError as error:
        raise BadParameter(f"{file} {error}", param_hint="--password-file") from None


def _address(text: str) -> tuple[str, int | None]:
    with suppress(ValueError):
        address = urlsplit(f"//{text}")
        if address.hostname and address.netloc == text:
            return address.hostname, address.port
    raise BadParameter(f"{text!r} is not like HOST, HOST:PORT or [::1]:PORT", param_hint="--server")


def _tls_context(authority: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=authority)
    except OSError as error:
        raise BadParameter(f"cannot use {authority}: {error.strerror}", param_hint="--tls-ca") from None


def _terms(size: int, rules: str, handicap: int, komi: float | None, time: str) -> kgs.Rules:
    ruleset = kgs.Ruleset.__members__.get(re.sub("[- ]", "_", rules.strip().upper()))
    if ruleset is None:
        raise BadParameter(f"{rules!r} is not japanese, chinese, aga or new-zealand", param_hint="--rules")
    try:
        timesys, seconds, interval, count = parse_time_control(time)
        return go.make_rules(
            size,
            ruleset,
            handicap=handicap,
            komi=komi,
            timesys=timesys,
            time=seconds,
            interval=interval,
            count=count,
        )
    except ValueError as error:
        raise BadParameter(str(error)) from None


def main() -> None:
    app()
