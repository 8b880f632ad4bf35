import itertools
from collections.abc import Iterable
from typing import Annotated

import typer
from rich.text import Text

from wirebook.cli import common, traffic
from wirebook.cli.common import HexOption, InputFile, OriginOption, PhaseOption, RememberOption, Spec
from wirebook.cli.hex_input import hex_frames
from wirebook.compiler.compiled import compile_spec
from wirebook.runtime.errors import DecodeError, WirebookError
from wirebook.runtime.message import Message
from wirebook.tools.explain import Explainer, as_example
from wirebook.tools.traffic.lines import place
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy


def _id(text: str) -> int:
    try:
        return int(text, 16 if "x" in text.lower() else 10)
    except ValueError:
        raise typer.BadParameter(f"{text!r} is not a number like 130 or 0x82") from None


def command(
    spec: Spec,
    file: InputFile = None,
    hex: HexOption = False,
    origin: OriginOption = None,
    phase: PhaseOption = None,
    remember: RememberOption = None,
    frame: Annotated[int | None, typer.Option(min=1, help="Only the frame with this `number`.")] = None,
    packet: Annotated[
        int | None, typer.Option(min=1, help="Only the frames that end in this packet.")
    ] = None,
    id: Annotated[
        int | None, typer.Option(parser=_id, metavar="ID", help="Only frames with this id.")
    ] = None,
    only: traffic.Only = None,
    failed: Annotated[bool, typer.Option("--failed", help="Only frames that do not decode.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, help="Stop after this many.")] = None,
    example: Annotated[bool, typer.Option("--example", help="Print each as an `example` element.")] = False,
    port: traffic.Ports = None,
    transform: traffic.TransformOption = None,
    midstream: traffic.Midstream = False,
    raw: traffic.Raw = False,
    show_secrets: traffic.ShowSecrets = False,
) -> None:
    """Show the bytes of frames beside the members that they hold."""
    traffic.check_hex_options(hex, origin, packet, port, transform, midstream, raw)
    compiled = compile_spec(spec)
    compiled.has_little_to_do = hex
    secrecy = traffic.secrecy_of(compiled, show_secrets or hex)
    wanted = traffic.filter_of(secrecy, origin, only, None)

    hex_name = common.input_name(file) if hex else None

    def is_chosen(observed: ObservedFrame) -> bool:
        if not (hex or observed.flow):  # a fault of the file, which may be why the frame is not found
            return True
        if frame not in (None, observed.number) or packet not in (None, observed.packet):
            return False
        if not observed.is_frame:
            return wanted.passes(observed)
        is_failed = isinstance(observed.message, DecodeError)
        fits = id is None or id == secrecy.id(observed)
        return fits and wanted.names(observed) and wanted.passes(observed) and (is_failed or not failed)

    def explain(frames: Iterable[ObservedFrame]) -> bool:
        return _print(
            filter(is_chosen, frames), 1 if frame else limit, secrecy, example, hex_name, may_be_none=failed
        )

    if hex and origin:
        fine = explain(
            hex_frames(
                compiled.codec, file, origin.origin, common.checked_state(compiled.codec, phase, remember)
            )
        )
    else:
        with traffic.open_source(
            compiled,
            file,
            port,
            transform,
            midstream,
            phase,
            remember,
            side=origin,
            raw=raw,
            prints_meanwhile=True,
        ) as source:
            fine = explain(source)
    raise typer.Exit(not fine)


def _print(
    frames: Iterable[ObservedFrame],
    limit: int | None,
    secrecy: Secrecy,
    as_examples: bool,
    hex_name: str | None,
    may_be_none: bool,
) -> bool:
    explainer, show = Explainer(secrecy), traffic.text_printer()
    fine, count = True, 0
    for observed in frames:
        fine &= isinstance(observed.message, Message)
        if not observed.is_frame:
            where = f"{hex_name}:{observed.number}: " if hex_name else place(observed)
            common.complain(f"{where}{secrecy.error(observed)}")
            continue
        where = f"{'line' if hex_name else 'frame'} {observed.number}"
        where += f", packet {observed.packet}" * bool(observed.packet)
        if as_examples:
            try:
                print(as_example(observed, secrecy))
            except WirebookError as error:
                fine = False
                common.complain(f"{where}: {error}")
        else:
            for line in itertools.chain([Text()] * (count > 0), explainer.explain(observed, where)):
                show(line)
        if (count := count + 1) == limit:
            break
    if fine and not count:
        common.complain(
            "no such frame fails; unknown ids are not counted" if may_be_none else "there is no such frame"
        )
        return may_be_none
    return fine
