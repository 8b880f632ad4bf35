"""The command `kgsd`: run the Go server, or look after its data."""

import argparse
import asyncio
import dataclasses
import getpass
import logging
import os
import signal
import sqlite3
import ssl
import sys
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, closing, contextmanager, suppress
from pathlib import Path

import wirebook

from .extra import needs_extra

with needs_extra("kgsd"):
    from .client import password_in, password_number
    from .server import Limits, StorageError, Store, garbage, history, open_hub, passwords, serve_tcp, storage
    from .server.people import Person

log = logging.getLogger("kgsd")

SPARE_FILES, MACOS_OPEN_MAX = 1000, 10_240
LIMIT_NAMES = [field.name for field in dataclasses.fields(Limits)]


class Failure(Exception):
    """Ends the command with this message."""


def _port(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 0xFFFF:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _limit(text: str) -> tuple[str, int]:
    name, _, value = (part.strip() for part in text.lower().partition("="))
    name = name.replace("-", "_")
    if name not in LIMIT_NAMES:
        raise argparse.ArgumentTypeError(f"there is no limit {name!r}; there are {', '.join(LIMIT_NAMES)}")
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(
            f"{name} needs a whole number, as in {name}={getattr(Limits(), name)}"
        )
    return name, int(value)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("kgsd", description="A Go server that speaks the KGS protocol of 2004.")
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address to listen on; :: is all (default: %(default)s)")
    add("--port", type=_port, default=2379, help="for KGS clients and bots; 0 is any (default: %(default)s)")
    add("--web-port", type=_port, metavar="PORT", help="serve the browser board on this port")
    add(
        "--data",
        type=Path,
        default="kgsd-data",
        metavar="DIR",
        help="where all is kept (default: %(default)s)",
    )
    add("--tls-cert", type=Path, metavar="FILE", help="a PEM certificate chain: every port then speaks TLS")
    add("--tls-key", type=Path, metavar="FILE", help="its private key, unless that is in the same file")
    add(
        "--tls-port",
        type=_port,
        metavar="PORT",
        help="speak TLS here, and leave --port plain for 2004 clients",
    )
    add(
        "--web-origin",
        action="append",
        default=[],
        metavar="URL",
        help="a public address of the browser board",
    )
    add(
        "--trusted-proxy",
        action="append",
        default=[],
        metavar="NET",
        help="believe X-Forwarded-For from here",
    )
    add("--limit", type=_limit, action="append", default=[], metavar="NAME=N", help="change a limit")

    commands = parser.add_subparsers(
        title="commands, which also work while the server runs", metavar="[COMMAND]"
    )
    for run, argument in ((admin, "name"), (password, "name"), (backup, "folder"), (export, "folder")):
        command = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        command.add_argument(argument, metavar=argument.upper(), type=Path if argument == "folder" else str)
        command.add_argument("--data", type=Path, default=argparse.SUPPRESS, metavar="DIR")
        command.set_defaults(run=run)
    commands.choices["admin"].add_argument("--remove", action="store_true", help="take the right away")
    return parser


def _account(store: Store, name: str) -> Person:
    person = store.accounts.find(name)
    if person is None or person.guest:
        raise Failure(f"no account is called {name!r}: register it from a client first")
    return person


@contextmanager
def _changing(options: argparse.Namespace) -> Iterator[Store]:
    with closing(Store(options.data)) as store:
        yield store
        store.commit()


def admin(options: argparse.Namespace) -> str:
    """make an account an administrator"""
    with _changing(options) as store:
        person = _account(store, options.name)
        store.accounts.set_admin(person, not options.remove)
    return f"{person.name} is {'no longer' if options.remove else 'now'} an administrator."


def password(options: argparse.Namespace) -> str:
    """give an account a new password, read from the terminal or standard input"""
    with _changing(options) as store:
        person = _account(store, options.name)
        store.accounts.set_password(person, passwords.protect(password_number(_new_password())), time.time())
    return f"{person.name} has a new password."


def _new_password() -> str:
    if not sys.stdin.isatty():
        try:
            return password_in(sys.stdin.buffer.read())
        except ValueError as error:
            raise Failure(f"standard input {error}") from None
    if not (text := getpass.getpass("New password: ")):
        raise Failure("the password is empty")
    if getpass.getpass("The same again: ") != text:
        raise Failure("the two passwords differ")
    return text


def backup(options: argparse.Namespace) -> str:
    """copy the data to a new folder, which --data can then name"""
    if storage.back_up(options.data, options.folder):
        return f"The data is copied to {options.folder}, without the changes in its missing -wal file."
    return f"The data is copied to {options.folder}."


def export(options: argparse.Namespace) -> str:
    """write every public game on record as an SGF file"""
    with closing(Store(options.data, read_only=True)) as store:
        options.folder.mkdir(parents=True, exist_ok=True)
        records = [record for record in store.games.kept() if not record.hidden]
        for record in records:
            (options.folder / f"{record.id}.sgf").write_bytes(history.sgf(store, record))
    return f"Games written to {options.folder}: {len(records)}."


def _maintain(options: argparse.Namespace) -> None:
    if not (options.data / storage.FILE_NAME).exists():
        raise Failure(f"{options.data} holds no kgsd data: name the server's folder with --data")
    print(options.run(options))


def _tls(options: argparse.Namespace) -> ssl.SSLContext | None:
    if options.tls_cert is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(options.tls_cert, options.tls_key)
    except OSError as error:
        files = " and ".join(str(file) for file in (options.tls_cert, options.tls_key) if file)
        raise Failure(f"cannot read a PEM certificate and its key from {files}: {error.strerror}") from None
    return context


def _allow_many_sockets(connections: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    # macOS says that its hard limit is infinite, but refuses more than OPEN_MAX or a setting of the kernel.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for files in (hard, connections + SPARE_FILES, MACOS_OPEN_MAX):
        with suppress(ValueError, OSError):
            if files > soft:
                resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
                soft = files
    if 0 <= soft < connections:
        log.warning("The system allows only %d open files, so fewer than %d connections", soft, connections)


async def _serve(options: argparse.Namespace, limits: Limits) -> None:
    tls, host = _tls(options), options.host
    shown = f"[{host}]" if ":" in host else host
    listeners = (
        [(options.port, tls)] if options.tls_port is None else [(options.port, None), (options.tls_port, tls)]
    )
    async with open_hub(options.data, limits) as hub, AsyncExitStack() as stack:
        stack.callback(asyncio.create_task(garbage.collect_rarely(hub)).cancel)
        lines = []
        try:
            for port, context in listeners:
                server = await stack.enter_async_context(serve_tcp(hub, host, port, context))
                lines.append(f"KGS protocol{' with TLS' if context else ''} on {shown}:{server.port}")
            if (port := options.web_port) is not None:
                with needs_extra("kgsd"):
                    from .web import serve_web  # aiohttp takes a while to import

                board = serve_web(
                    hub, host, port, origins=options.web_origin, proxies=options.trusted_proxy, tls=tls
                )
                port = await stack.enter_async_context(board)
                lines.append(f"Browser board on {'https' if tls else 'http'}://{shown}:{port}/")
        except OSError as error:
            reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or error
            raise Failure(f"cannot listen on {shown}:{port}: {reason}") from None
        except ValueError as error:  # a bad --web-origin or --trusted-proxy
            raise Failure(error) from None
        with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, hub.stop)
        print(*lines, sep="\n", flush=True)
        await hub.stopped.wait()


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.tls_cert is None and (options.tls_key or options.tls_port is not None):
        parser.error("--tls-key and --tls-port need --tls-cert")
    try:
        limits = Limits(**dict(options.limit))
    except ValueError as error:
        parser.error(str(error))
    logging.basicConfig(format="%(asctime)s %(message)s")
    log.setLevel(logging.INFO)
    try:
        if "run" in options:
            _maintain(options)
        else:
            _allow_many_sockets(limits.connections)
            wirebook.run(_serve(options, limits))
    except (Failure, StorageError, OSError, sqlite3.Error) as error:
        sys.exit(f"kgsd: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
