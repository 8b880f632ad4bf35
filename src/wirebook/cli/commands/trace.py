import os
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from wirebook.cli import common, traffic
from wirebook.cli.common import Side, Spec
from wirebook.compiler.compiled import compile_spec
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.net.addresses import LOOPBACK, TransportName
from wirebook.tools.capture.flows import TRACE_INTERFACE, Endpoint
from wirebook.tools.capture.writing import CaptureWriter
from wirebook.tools.traffic.follower import Follower
from wirebook.tools.traffic.source import transports_of


def command(
    spec: Spec,
    listen: Annotated[
        str, typer.Option(metavar="[HOST:]PORT", help="Where clients connect. Port 0 is a free one.")
    ],
    to: Annotated[
        str, typer.Option(metavar="HOST[:PORT]", help="The server. By default on the description's port.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON lines, as `decode` does.")] = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE.pcapng", help="Save the original bytes, secrets and all.")
    ] = None,
    origin: Annotated[
        Side | None, typer.Option(case_sensitive=False, help="Show only what this side sends.")
    ] = None,
    only: traffic.Only = None,
    skip: traffic.Skip = None,
    transport: Annotated[
        traffic.Transport | None, typer.Option(case_sensitive=False, help="By default, the description's.")
    ] = None,
    transform: traffic.TransformOption = None,
    show_secrets: traffic.ShowSecrets = False,
) -> None:
    """Stand between clients and a server, and print what passes. Ctrl-C stops it."""
    from wirebook.tools.trace import session
    from wirebook.tools.trace.backlog import Backlog
    from wirebook.tools.trace.proxy import Proxy

    compiled = compile_spec(spec)
    own, target = _address(listen, None, "--listen"), _address(to, compiled.codec.port, "--to")
    secrecy = traffic.secrecy_of(compiled, show_secrets)
    wanted, show = traffic.filter_of(secrecy, origin, only, skip), traffic.line_printer(secrecy, as_json)
    follower = Follower(compiled, traffic.load_transform(transform))
    transports: list[TransportName] = transports_of(compiled.module)
    if transport:
        transports = ["udp" if transport is traffic.Transport.udp else "tcp"]
    if record and record.is_file() and record.stat().st_size:
        raise WirebookError(f"{record} exists already, and a recording cannot be made again")
    if record and record.exists() and not record.is_file():
        raise WirebookError(f"{record} is no file, and a slow reader there would hold the traffic up")
    listeners = session.listen(*own, transports)
    if session.leads_back(listeners, *target):
        raise typer.BadParameter("that is the proxy's own address", param_hint="--to")

    def print_all() -> None:
        _note(f"listening on {Endpoint.of_socket(listeners[0].getsockname())} ({', '.join(transports)})")
        chunks = backlog.pieces(_note, ticks=any(frame.resync for frame in compiled.layout.frames.values()))
        for observed in filter(wanted.passes, follower.follow(chunks)):
            try:
                show(observed)
                sys.stdout.flush()
            except OSError as error:
                traffic.discard(sys.stdout)
                backlog.failed |= not isinstance(error, BrokenPipeError)
                _note(f"nothing more is shown: {error.strerror}")
                break
        for _ in chunks:  # no longer decoded, but the notes among them still are shown
            pass

    with ExitStack() as stack:
        writer = None
        if record:
            writer = CaptureWriter(
                stack.enter_context(traffic.create_private(record, buffering=0)), TRACE_INTERFACE
            )
            common.complain(f"recording to {record}" + ", secrets included" * secrecy.hides)
        backlog = Backlog(writer)
        proxy = Proxy(*target, backlog, compiled.codec.any_reply_port)
        is_all_shown = session.run_trace(listeners, proxy, backlog, print_all)
    if not is_all_shown:
        # The printing thread may be stuck in a write, with the lock that a normal exit would wait for.
        farewell = threading.Thread(target=_note, args=["stopped before all traffic was shown"])
        farewell.start()
        farewell.join(0.2)  # standard error may be stuck too
        os._exit(1)
    raise typer.Exit(backlog.failed)


def _note(text: str) -> None:
    try:
        common.complain(text)
    except OSError:
        traffic.discard(sys.stderr)


def _address(text: str, usual_port: int | None, option: str) -> tuple[str, int]:
    host, colon, port = text.strip().rpartition(":")
    if port.endswith("]") or not (colon or port.isdecimal()):
        host, port = text.strip(), str(usual_port)
    if (
        not port.isdecimal()
        or len(port) > 5
        or int(port) > 65535
        or (":" in host and not host.startswith("["))
    ):
        raise typer.BadParameter("expected HOST:PORT, as in 127.0.0.1:7000 or [::1]:7000", param_hint=option)
    return host.strip("[]") or LOOPBACK, int(port)
