import io
import stat
import sys
import threading
import webbrowser
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from os import fstat
from pathlib import Path
from typing import Annotated

import typer

from wirebook.cli import common, traffic
from wirebook.cli.common import HexOption, PhaseOption, RememberOption, Side, Spec
from wirebook.cli.hex_input import frames_in_lines
from wirebook.cli.ports import bus_frames, is_port, opened_port
from wirebook.compiler.compiled import Compiled
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.message import Origin
from wirebook.tools.capture.files import CaptureError
from wirebook.tools.traffic.live import is_pipe
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.source import Source
from wirebook.tools.viewer.inputs import Decode, Input, Medium, Opened, Recording, Saved
from wirebook.tools.viewer.server import Server
from wirebook.tools.viewer.viewer import Viewer
from wirebook.tools.viewer.watching import Watched


def command(
    spec: Spec,
    capture: Annotated[
        Path | None,
        typer.Argument(
            metavar="CAPTURE", help="Whatever `decode` reads. By default a pipe, if there is one."
        ),
    ] = None,
    web_port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.")] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the page's address.")] = False,
    hex: HexOption = False,
    origin: Annotated[
        Side | None, typer.Option(case_sensitive=False, help="Who sent a raw stream, a log or hex.")
    ] = None,
    phase: PhaseOption = None,
    remember: RememberOption = None,
    port: traffic.Ports = None,
    transform: traffic.TransformOption = None,
    midstream: traffic.Midstream = False,
    raw: traffic.Raw = False,
    baud: traffic.Baud = None,
    bus: traffic.Bus = None,
    show_secrets: traffic.ShowSecrets = False,
) -> None:
    """Open a page that shows traffic beside its meaning, and follows the description as you edit it."""
    traffic.check_hex_options(hex, origin, port, transform, midstream, raw, baud, bus)
    size = capture.stat().st_size if capture and capture.is_file() else 0
    watched, factory = Watched(spec, size), traffic.load_transform(transform)
    common.checked_state(watched.compiled.codec, phase, remember)
    name = bus or common.input_name(capture)

    def decode(compiled: Compiled, opened: Opened) -> Iterable[ObservedFrame]:
        with _for_the_page():
            assumed = traffic.assumptions(compiled, midstream, phase, remember)
            if not isinstance(opened, io.BufferedReader):
                sender = origin.origin if origin else None
                return Source(compiled, opened, transform=factory, assumed=assumed, raw=sender)
            is_live = not isinstance(opened.raw, io.BytesIO) and is_pipe(opened)
            return traffic.source_in(compiled, opened, name, port, factory, assumed, origin, raw, is_live)

    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if bus:
            traffic.check_bus(watched.compiled, capture)
        input = None
        if medium := _medium(capture, origin, baud, bus, stack):
            input = Input(name, medium, _hex(origin.origin, phase, remember) if hex and origin else decode)
            if medium.size is not None:  # A file of the wrong kind is refused here, and not on the page.
                with medium.open(threading.Event()) as opened:
                    input.decode(watched.compiled, opened)
        # Threads take turns more often, so that the page is answered quickly while frames are read.
        sys.setswitchinterval(0.001)
        viewer = stack.enter_context(closing(Viewer(watched, input, _hex, show_secrets)))
        server = stack.enter_context(Server(viewer, web_port))
        print(f"The viewer is at {server.url}", flush=True)
        if not no_open:
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def _medium(
    capture: Path | None, side: Side | None, baud: int | None, bus: str | None, stack: ExitStack
) -> Medium | None:
    if bus:
        return Recording.of_bus(stack.enter_context(bus_frames(bus)))
    is_stdin = capture is None or str(capture) == "-"
    if baud or (not is_stdin and is_port(str(capture))):
        traffic.port_origin(is_stdin, side)
        return Recording.of_port(stack.enter_context(opened_port(str(capture), baud)))
    if capture and not is_stdin:
        if capture.is_file():
            return Saved(capture)
        return Recording.of_pipe(stack.enter_context(io.FileIO(capture)).fileno())
    # A terminal and the null device are no input.
    return None if sys.stdin is None or stat.S_ISCHR(fstat(0).st_mode) else Recording.of_pipe(0)


def _hex(origin: Origin, phase: str | None, remember: list[str] | None) -> Decode:
    def decode(compiled: Compiled, opened: Opened) -> Iterable[ObservedFrame]:
        assert isinstance(opened, io.BufferedReader)
        with _for_the_page():
            state = common.checked_state(compiled.codec, phase, remember)
        for observed in frames_in_lines(compiled.codec, common.lines_in(opened, "hex"), "hex", origin, state):
            if not observed.is_frame:
                observed.message = CaptureError(f"line {observed.number}: {observed.message}")
            yield observed

    return decode


@contextmanager
def _for_the_page() -> Iterator[None]:
    """An option may stop fitting when the description changes, and then the page must say so."""
    try:
        yield
    except typer.BadParameter as error:
        raise WirebookError(error.message) from None
