"""`wirebook.read_capture` and `wirebook.write_tables`: what `decode` does, for programs."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from wirebook.compiler.compiled import Compiled, compile_spec
from wirebook.compiler.specs import Spec
from wirebook.runtime.message import ORIGINS, Origin
from wirebook.runtime.net.transform import TransformFactory
from wirebook.runtime.state import State
from wirebook.tools.capture.files import CaptureError, is_capture
from wirebook.tools.logs.formats import log_in
from wirebook.tools.tables.folder import TableFolder
from wirebook.tools.tables.formats import Format
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.live import is_pipe
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy
from wirebook.tools.traffic.source import Source
from wirebook.tools.traffic.state import Assumptions

FilePath: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Captured:
    """A message of a capture, or a fault in its place. A fault of the file as a whole has no connection."""

    message: Any
    """One of the protocol's, an `Unknown`, or a `WirebookError`."""
    origin: Origin | None = None
    time: float | None = None
    """Seconds since 1970."""
    packet: int | None = None
    connection: int | None = None
    client: str | None = None
    server: str | None = None
    phase: str | None = None
    frame: bytes = field(default=b"", repr=False)
    state: State | None = field(default=None, repr=False, compare=False)
    bus: str | None = None


def read_capture(
    spec: Spec,
    path: FilePath,
    *,
    ports: Collection[int] = (),
    transform: TransformFactory | None = None,
    midstream: bool = False,
    phase: str | None = None,
    remembered: Mapping[str, int | str] | None = None,
) -> Iterator[Captured]:
    """The messages of a capture or a log, as it is read. Raises CaptureError if it is neither."""
    compiled = compile_spec(spec)
    secrecy = Secrecy(Anatomy(compiled), show=False)
    for observed in _frames(
        compiled, path, ports, transform, Assumptions(midstream, phase, remembered or {})
    ):
        message = secrecy.error(observed) if isinstance(observed.message, Exception) else observed.message
        if flow := observed.flow:
            time = None if observed.time is None else observed.time / 10**9
            client, server = (str(flow.label[side]) if side in flow.label else None for side in ORIGINS)
            peers = flow.number, client, server
            yield Captured(
                message,
                observed.origin,
                time,
                observed.packet,
                *peers,
                observed.phase,
                observed.frame,
                observed.state,
                flow.bus,
            )
        else:
            yield Captured(message)


def write_tables(
    spec: Spec,
    path: FilePath,
    folder: FilePath,
    format: Format = "parquet",
    *,
    ports: Collection[int] = (),
    transform: TransformFactory | None = None,
    midstream: bool = False,
    phase: str | None = None,
    remembered: Mapping[str, int | str] | None = None,
    show_secrets: bool = False,
) -> dict[str, int]:
    """Write a table for each message of a capture, and give each table's number of rows."""
    compiled = compile_spec(spec)
    with TableFolder(Path(folder), format, Secrecy(Anatomy(compiled), show_secrets)) as tables:
        for observed in _frames(
            compiled, path, ports, transform, Assumptions(midstream, phase, remembered or {})
        ):
            tables.add(observed)
    return tables.counts


def _frames(
    compiled: Compiled,
    path: FilePath,
    ports: Collection[int],
    transform: TransformFactory | None,
    assumed: Assumptions,
) -> Iterator[ObservedFrame]:
    compiled.codec.state(assumed.phase, **assumed.remembered)  # raises ValueError for what there is not
    with open(path, "rb") as file:
        log = log_in(file, os.fspath(path), compiled.codec)
        if not (log or is_capture(file.peek())):
            raise CaptureError(f"{os.fspath(path)} is neither pcap nor pcapng")
        yield from Source(
            compiled, log or file, ports=ports, transform=transform, assumed=assumed, is_live=is_pipe(file)
        )
