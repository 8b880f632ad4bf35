from pathlib import Path
from typing import Annotated

import typer

from wirebook.cli import traffic
from wirebook.cli.common import OriginOption, PhaseOption, RememberOption, Spec
from wirebook.runtime.errors import counted
from wirebook.runtime.typed_text import printable


def command(
    spec: Spec,
    against: Annotated[
        Path | None, typer.Option(metavar="CAPTURE", help="Also report how much of a capture it explains.")
    ] = None,
    origin: OriginOption = None,
    port: traffic.Ports = None,
    transform: traffic.TransformOption = None,
    midstream: traffic.Midstream = False,
    phase: PhaseOption = None,
    remember: RememberOption = None,
    raw: traffic.Raw = False,
    show_secrets: traffic.ShowSecrets = False,
) -> None:
    """Report every fault in a description, and run its examples."""
    from wirebook.compiler.compiled import compile_spec
    from wirebook.compiler.examples import example_faults
    from wirebook.description.faults import DescriptionError
    from wirebook.tools.coverage import Coverage

    if not against and any((origin, port, transform, midstream, phase, remember, raw)):
        raise typer.BadParameter("the options for captures need --against CAPTURE")
    try:
        compiled = compile_spec(spec, despite_faults=True)
        compiled.has_little_to_do = not against
        faults = sorted([*compiled.faults, *example_faults(compiled)], key=lambda fault: fault.position)
    except DescriptionError as error:
        faults = list(error.faults)
    for fault in faults:
        print(fault)
    if errors := [fault for fault in faults if not fault.is_warning]:
        print(printable(f"{errors[0].file}: {counted(len(errors), 'fault')}"))
        raise typer.Exit(1)
    layout = compiled.layout
    examples = sum(len(message.examples) for message in layout.messages)
    totals = [
        counted(len({each.owner for each in layout.messages}), "message"),
        counted(examples, "example"),
        "no faults",
    ]
    totals += [counted(len(faults), "warning")] if faults else []
    print(printable(f"{layout.description.file}: {', '.join(totals)}"))
    if against:
        secrecy = traffic.secrecy_of(compiled, show_secrets)
        coverage, wanted = Coverage(secrecy), traffic.filter_of(secrecy, origin, None, None)
        with traffic.open_source(
            compiled, against, port, transform, midstream, phase, remember, side=origin, raw=raw
        ) as source:
            for observed in filter(wanted.passes, source):
                coverage.add(observed)
        print(*coverage.lines(source.account), sep="\n")
        raise typer.Exit(not coverage.is_complete)
