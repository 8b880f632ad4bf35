from typing import Annotated

import typer

from wirebook.cli.common import complain


def command(
    spec: Annotated[str, typer.Argument(metavar="SPEC", help="MAVLink XML, a DBC file or a 2004 document.")],
) -> None:
    """Print a description of another format in Wirebook's own language, prose included."""
    from wirebook.compiler.compiled import compile_spec
    from wirebook.tools.convert import convert

    compiled = compile_spec(spec)
    print(convert(compiled), end="")
    for message in compiled.layout.messages:
        if message.displaced_by:
            which = f"the {message.origin}'s {message.key}"
            complain(f"{message.source.position}: {which} can never be chosen, and is commented out")
    if compiled.transform:
        complain(
            "the result cannot name the greeting, compression and masking; build it, and read captures, with"
        )
        complain(f"  --transform {compiled.transform}")
