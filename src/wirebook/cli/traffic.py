"""What the commands that read traffic share: their options, their input and their output."""

import enum
import errno
import io
import os
import runpy
import signal
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TextIO

import typer
from rich.console import Console
from rich.text import Text

from wirebook.cli.common import Side, checked_phase, checked_values, complain, input_name
from wirebook.cli.ports import is_port, opened_bus, opened_port
from wirebook.compiler.compiled import Compiled
from wirebook.description.hex.reader import looks_like_hex
from wirebook.runtime.errors import WirebookError, counted
from wirebook.runtime.message import Origin
from wirebook.runtime.net.transform import Transform, TransformFactory
from wirebook.tools.capture.files import is_capture
from wirebook.tools.logs.formats import log_in
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.filters import Filter
from wirebook.tools.traffic.lines import Lines
from wirebook.tools.traffic.live import is_pipe
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy
from wirebook.tools.traffic.source import Source
from wirebook.tools.traffic.state import Assumptions

_READ_SIZE = 64 * 1024
_COMPRESSED = {b"\x28\xb5\x2f\xfd": "zstd", b"\x04\x22\x4d\x18": "lz4", b"\xfd7zX": "xz"}
_MAGIC_SIZE = 4


class Transport(enum.StrEnum):
    tcp = "tcp"
    udp = "udp"


Ports = Annotated[
    list[int] | None,
    typer.Option("--port", min=0, max=65535, help="The server's port, if not the description's. Repeatable."),
]
TransformOption = Annotated[
    str | None,
    typer.Option(
        "--transform", metavar="MODULE:CLASS", help="Undoes masking or compression; `none` turns that off."
    ),
]
Midstream = Annotated[
    bool,
    typer.Option(
        "--midstream",
        help="Trust that a frame starts right after a missing start or a gap.",
    ),
]
Raw = Annotated[
    bool, typer.Option("--raw", help="The file is the bytes that --origin sent, whatever it looks like.")
]
Baud = Annotated[
    int | None,
    typer.Option(min=1, max=2**31 - 1, help="The speed, if FILE is a serial port. By default 9600."),
]
Bus = Annotated[
    str | None,
    typer.Option(
        metavar="[INTERFACE:]CHANNEL", help="Read a live CAN bus with python-can: can0, pcan:PCAN_USBBUS1."
    ),
]
ShowSecrets = Annotated[bool, typer.Option("--show-secrets", help="Show the members marked `secret`.")]
Only = Annotated[
    list[str] | None,
    typer.Option("--only", metavar="NAMES", help="Show only these messages, as in `login,msg_*`."),
]
Skip = Annotated[list[str] | None, typer.Option("--skip", metavar="NAMES", help="Leave these messages out.")]


def check_hex_options(hex: bool, side: Side | None, *for_traffic: object) -> None:
    if hex and not side:
        raise typer.BadParameter("--hex needs --origin client or --origin server")
    if hex and any(for_traffic):
        raise typer.BadParameter("with --hex, the options for captures and streams have no meaning")


def secrecy_of(compiled: Compiled, show_secrets: bool) -> Secrecy:
    return Secrecy(Anatomy(compiled), show_secrets)


def filter_of(secrecy: Secrecy, side: Side | None, only: list[str] | None, skip: list[str] | None) -> Filter:
    try:
        return Filter(secrecy.anatomy, side.origin if side else None, only or (), skip or ())
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


def load_transform(name: str | None) -> TransformFactory | None:
    if name is None or name.lower() == "none":
        return None if name is None else Transform
    module, _, attribute = name.rpartition(":")
    if not module:
        raise typer.BadParameter("expected MODULE:CLASS, FILE.py:CLASS or none", param_hint="--transform")
    sys.path.append(os.getcwd())
    try:
        names = runpy.run_path(module) if module.endswith(".py") else vars(import_module(module))
        factory: TransformFactory = names[attribute]
        is_transform = isinstance(factory(), Transform)
    except Exception as error:
        reason = f"{module} has no {attribute}" if error.args == (attribute,) else f"{name} fails: {error}"
        raise typer.BadParameter(reason, param_hint="--transform") from None
    if not is_transform:
        raise typer.BadParameter(f"{name} is no subclass of wirebook.Transform", param_hint="--transform")
    return factory


class _Watched(io.RawIOBase):
    """Flushes the output before each read, which may wait on a live capture, and counts what is read."""

    def __init__(self, file: io.FileIO, advance: Callable[[int], None] | None) -> None:
        self._file, self._advance = file, advance
        self._least = _MAGIC_SIZE  # the first read must show what kind of file it is, even from a pipe

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._file.fileno()

    def readinto(self, buffer: Any) -> int:
        with suppress(BrokenPipeError):  # a later write finds that out too
            sys.stdout.flush()
        size = self._file.readinto(buffer) or 0
        while 0 < size < self._least and (more := self._file.readinto(memoryview(buffer)[size:])):
            size += more
        self._least = 0
        if self._advance:
            self._advance(size)
        return size


@contextmanager
def open_source(
    compiled: Compiled,
    file: Path | None,
    ports: list[int] | None,
    transform: str | None,
    midstream: bool,
    phase: str | None,
    remember: list[str] | None,
    *,
    side: Side | None = None,
    raw: bool = False,
    baud: int | None = None,
    bus: str | None = None,
    prints_meanwhile: bool = False,
) -> Iterator[Source]:
    """A capture or a raw stream, with a progress bar unless that would run through the output."""
    factory, name = load_transform(transform), input_name(file)
    assumed = assumptions(compiled, midstream, phase, remember)
    if "can" in compiled.codec.transports and compiled.faults:
        warnings = counted(len(compiled.faults), "warning")
        complain(f"{compiled.layout.description.file} has {warnings}, which `wirebook check` lists")
    if bus:
        check_bus(compiled, file)
        with opened_bus(bus) as live:
            yield Source(compiled, live, assumed=assumed, raw=side.origin if side else None)
        return
    is_stdin = file is None or str(file) == "-"
    if is_stdin and sys.stdin.isatty():
        raise typer.BadParameter("give a capture file, or pipe one in")
    if baud or (not is_stdin and is_port(name)):
        origin = port_origin(is_stdin, side)
        with opened_port(name, baud) as port:
            yield Source(compiled, port, transform=factory, assumed=assumed, raw=origin)
        return
    with ExitStack() as stack:
        opened = stack.enter_context(io.FileIO(0 if is_stdin else name, closefd=not is_stdin))
        if is_live := is_pipe(opened):
            _outlast_interrupt()
        advance = None
        if sys.stderr.isatty() and not (prints_meanwhile and not stat.S_ISREG(os.fstat(1).st_mode)):
            advance = stack.enter_context(_progress(os.fstat(opened.fileno()).st_size))
        reader: io.BufferedReader = io.BufferedReader(_Watched(opened, advance), _READ_SIZE)
        yield (source := source_in(compiled, reader, name, ports, factory, assumed, side, raw, is_live))
    if len(source.selection.unasked) > 1:
        complain(source.selection.doubt())


def assumptions(
    compiled: Compiled, midstream: bool, phase: str | None, remember: list[str] | None
) -> Assumptions:
    return Assumptions(
        midstream, checked_phase(compiled.codec, phase), checked_values(compiled.codec, remember)
    )


def check_bus(compiled: Compiled, file: Path | None) -> None:
    if file or "can" not in compiled.codec.transports:
        raise typer.BadParameter("it takes the place of a file, and needs a CAN database", param_hint="--bus")


def port_origin(is_stdin: bool, side: Side | None) -> Origin:
    if is_stdin or not side:
        raise typer.BadParameter("to read a serial port, give its name, and --origin for who sends")
    return side.origin


def source_in(
    compiled: Compiled,
    reader: io.BufferedReader,
    name: str,
    ports: list[int] | None,
    transform: TransformFactory | None,
    assumed: Assumptions,
    side: Side | None,
    raw: bool,
    is_live: bool,
) -> Source:
    """For whichever kind of file it is."""
    log = None if raw else log_in(reader, name, compiled.codec)
    origin = (side.origin if side else None) if log else _raw_origin(reader.peek()[:1024], name, side, raw)
    return Source(
        compiled,
        log or reader,
        ports=ports or (),
        transform=transform,
        assumed=assumed,
        raw=origin,
        is_live=is_live,
    )


def summarize(source: Source) -> None:
    """Say what became of the packets, unless every connection was read from its start and none is left."""
    if source.account.skipped or source.account.late_starts:
        sys.stdout.flush()
        for line in source.account.lines():
            complain(line)


def _outlast_interrupt() -> None:
    """Ctrl-C stops the pipe's writer too. Wait for that end, so that gaps and reports are still printed."""
    if (usual := signal.getsignal(signal.SIGINT)) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, usual))


def _raw_origin(start: bytes, name: str, side: Side | None, raw: bool) -> Origin | None:
    if raw and not side:
        raise typer.BadParameter("--raw needs --origin client or --origin server")
    if raw and side:
        return side.origin
    if is_capture(start):
        return None
    if compression := _COMPRESSED.get(start[:_MAGIC_SIZE]):
        raise WirebookError(f"{name} is compressed with {compression}: unpack it first, or give --raw")
    if looks_like_hex(start):
        raise WirebookError(f"{name} looks like hex, which is read with --hex; if it is not, give --raw")
    if not side:
        what = (
            "is neither pcap nor pcapng; for the raw bytes of one side, give --origin"
            if start
            else "is empty"
        )
        raise WirebookError(f"{name} {what}")
    return side.origin


@contextmanager
def _progress(size: int) -> Iterator[Callable[[int], None]]:
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    columns = BarColumn(), DownloadColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task("", total=size or None)
        yield lambda count: progress.advance(task, count)


def create_private(path: Path, buffering: int = -1) -> BinaryIO:
    """A file for traffic, which only its owner can read."""
    file = open(path, "wb", buffering, opener=lambda name, flags: os.open(name, flags, 0o600))  # noqa: SIM115
    if path.is_file():
        path.chmod(0o600)
    return file


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError(
            errno.EPIPE, os.strerror(errno.EPIPE)
        )  # Rich would exit, and cut an export short


def text_printer() -> Callable[[Text], None]:
    """Prints in colour at a terminal."""
    console = _Console(soft_wrap=True, highlight=False)
    return console.print if console.is_terminal else lambda text: print(text.plain)


def line_printer(secrecy: Secrecy, as_json: bool) -> Callable[[ObservedFrame], object]:
    lines, write, print_text = Lines(secrecy), sys.stdout.write, text_printer()
    if as_json:
        return lambda observed: write(lines.json(observed) + "\n")
    return lambda observed: print_text(lines.text(observed))


def discard(stream: TextIO) -> None:
    """Send what is still written to a stream that failed nowhere, so that other work can go on."""
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
