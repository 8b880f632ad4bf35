from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from wirebook.cli import common, traffic
from wirebook.cli.common import HexOption, OriginOption, PhaseOption, RememberOption, Spec
from wirebook.cli.hex_input import hex_frames
from wirebook.compiler.compiled import compile_spec
from wirebook.runtime.net.errors import StreamError
from wirebook.tools.survey.groups import Survey
from wirebook.tools.traffic.lines import place

MAX_FAULTS = 10


def command(
    spec: Spec,
    capture: Annotated[
        Path | None, typer.Argument(metavar="CAPTURE", help="By default, standard input.")
    ] = None,
    hex: HexOption = False,
    phase: PhaseOption = None,
    remember: RememberOption = None,
    segments: Annotated[
        bool,
        typer.Option(
            "--segments", help="Ignore the description's frame, and survey the bytes as they were sent."
        ),
    ] = False,
    origin: OriginOption = None,
    port: traffic.Ports = None,
    transform: traffic.TransformOption = None,
    midstream: traffic.Midstream = False,
    raw: traffic.Raw = False,
    show_secrets: traffic.ShowSecrets = False,
) -> None:
    """Show what the frames of each id that is not yet understood have in common."""
    traffic.check_hex_options(hex, origin, segments, port, transform, midstream, raw)
    compiled = compile_spec(spec)
    secrecy = traffic.secrecy_of(compiled, show_secrets or hex)
    survey, wanted = Survey(secrecy), traffic.filter_of(secrecy, origin, None, None)
    faults, broke = 0, False
    with ExitStack() as stack:
        if hex and origin:
            frames = hex_frames(
                compiled.codec, capture, origin.origin, common.checked_state(compiled.codec, phase, remember)
            )
        else:
            source = stack.enter_context(
                traffic.open_source(
                    compiled, capture, port, transform, midstream, phase, remember, side=origin, raw=raw
                )
            )
            frames = source.segments() if segments else iter(source)
        for observed in filter(wanted.passes, frames):
            if observed.is_frame:
                (survey.add_segment if segments else survey.add)(observed)
                continue
            faults += 1
            broke |= isinstance(observed.message, StreamError)
            if faults <= MAX_FAULTS:
                where = f"{common.input_name(capture)}:{observed.number}: " if hex else place(observed)
                common.complain(f"{where}{secrecy.error(observed)}")
    if faults > MAX_FAULTS:
        common.complain(f"and {faults - MAX_FAULTS} more faults, which `decode` lists")
    if broke:
        common.complain("If the description's frame is wrong, --segments shows the bytes as they were sent.")
    if lines := list(survey.lines()) or ["Every frame is understood."] * (not faults):
        print(*lines, sep="\n")
    raise typer.Exit(faults > 0)
