import io
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from wirebook.cli import common, traffic
from wirebook.cli.common import HexOption, InputFile, OriginOption, PhaseOption, RememberOption, Spec
from wirebook.cli.hex_input import hex_frames
from wirebook.compiler.compiled import compile_spec
from wirebook.runtime.codec import Codec
from wirebook.runtime.errors import DecodeError, EncodeError, counted
from wirebook.runtime.json_text import json_line
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.state import State
from wirebook.tools.tables.folder import ERRORS, TableFolder
from wirebook.tools.tables.formats import Format
from wirebook.tools.traffic.export import Export, may_replace
from wirebook.tools.traffic.observed import ObservedFrame


def command(
    spec: Spec,
    file: InputFile = None,
    hex: HexOption = False,
    origin: OriginOption = None,
    phase: PhaseOption = None,
    remember: RememberOption = None,
    port: traffic.Ports = None,
    transform: traffic.TransformOption = None,
    midstream: traffic.Midstream = False,
    raw: traffic.Raw = False,
    baud: traffic.Baud = None,
    bus: traffic.Bus = None,
    only: traffic.Only = None,
    skip: traffic.Skip = None,
    text: Annotated[bool, typer.Option("--text", help="Print lines for people, as `trace` does.")] = False,
    show_secrets: traffic.ShowSecrets = False,
    export: Annotated[
        Path | None, typer.Option(metavar="PLAIN.pcapng", help="Also write every plain frame to a capture.")
    ] = None,
    parquet: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a Parquet table for each message, not lines.")
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="DIR", help="The same as CSV.")] = None,
) -> None:
    """Decode a capture, one side's raw stream, a serial port, or frames in hex, into JSON lines or tables."""
    traffic.check_hex_options(
        hex, origin, port, transform, midstream, raw, baud, bus, only, skip, text, export, parquet, csv
    )
    if hex and origin:
        codec = common.load_codec(spec)
        raise typer.Exit(
            not _decode_hex(codec, file, origin.origin, common.checked_state(codec, phase, remember))
        )
    if export and export.exists() and os.path.samestat(export.stat(), _input_stat(file)):
        raise typer.BadParameter("that would overwrite the input", param_hint="--export")
    if export and not may_replace(export):
        raise typer.BadParameter("that file is no export, so it is not replaced", param_hint="--export")
    compiled = compile_spec(spec)
    if export and "can" in compiled.codec.transports:
        raise typer.BadParameter("it writes TCP and UDP, and not CAN", param_hint="--export")
    secrecy = traffic.secrecy_of(compiled, show_secrets)
    wanted, show = traffic.filter_of(secrecy, origin, only, skip), traffic.line_printer(secrecy, not text)
    folders: dict[Format, Path | None] = {"parquet": parquet, "csv": csv}
    tables = [TableFolder(path, format, secrecy) for format, path in folders.items() if path]
    prints = text or not tables
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Lines are flushed before each wait for input, so PYTHONUNBUFFERED would only cost time.
        sys.stdout.reconfigure(write_through=False)
    faults, skipped, exporter = 0, 0, None
    reading = traffic.open_source(
        compiled,
        file,
        port,
        transform,
        midstream,
        phase,
        remember,
        side=origin,
        raw=raw,
        baud=baud,
        bus=bus,
        prints_meanwhile=prints,
    )
    with reading as source, ExitStack() as stack:
        for folder in tables:
            stack.enter_context(folder)
        if export:
            exporter = Export(stack.enter_context(traffic.create_private(export)), secrecy)
            source.follower.on_end = exporter.end
        for observed in source:
            if wanted.passes(observed):
                try:
                    if prints:
                        show(observed)
                except BrokenPipeError:
                    if not (exporter or tables):
                        raise
                    traffic.discard(sys.stdout)
                for folder in tables:
                    folder.add(observed)
                if isinstance(observed.message, Exception):
                    faults += 1
                    skipped += observed.message.size if isinstance(observed.message, Noise) else 0
            if exporter:
                exporter.add(observed)
    traffic.summarize(source)
    if skipped:
        sys.stdout.flush()
        common.complain(f"skipped as noise: {counted(skipped)}")
    for folder in tables:
        common.complain(folder.summary())
        faults += ERRORS in folder.counts
    if exporter and exporter.altered:
        common.complain(
            f"{export}: secrets removed from {counted(exporter.altered, 'frame')}; see --show-secrets"
        )
    raise typer.Exit(faults > 0)


def _input_stat(file: Path | None) -> os.stat_result:
    return os.fstat(0) if file is None or str(file) == "-" else file.stat()


def _decode_hex(codec: Codec[Any, Any], file: Path | None, origin: Origin, state: State) -> bool:
    all_fine = True
    for observed in hex_frames(codec, file, origin, state):
        message, frame = observed.message, {"frame": observed.frame.hex()}
        if isinstance(message, Message):
            line = codec.to_json(message) | {"origin": origin}
            line |= {} if _encodes_alike(codec, message, observed) else frame
            if observed.state and observed.state.remembered != codec.start.remembered:
                line["remembered"] = observed.state.to_json()
        elif isinstance(message, DecodeError):
            line = common.error_json(origin, message) | {"line": observed.number} | frame
        else:
            line = {"origin": origin, "error": str(message), "line": observed.number}
        all_fine &= isinstance(message, Message)
        print(json_line(line), flush=file is None)
    return all_fine


def _encodes_alike(codec: Codec[Any, Any], message: Message, observed: ObservedFrame) -> bool:
    """It does not where the frame holds more than its fields, such as padding that is not zero."""
    try:
        return codec.encode(message, observed.when) == observed.frame
    except EncodeError:
        return False
