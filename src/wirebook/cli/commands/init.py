import enum
import shlex
from pathlib import Path
from typing import Annotated

import typer

from wirebook.cli.files import write_files
from wirebook.cli.traffic import Transport
from wirebook.compiler.compiled import compile_bytes
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.typed_text import printable
from wirebook.tools.skeleton import skeleton


class ByteOrder(enum.StrEnum):
    big = "big"
    little = "little"


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The protocol's name. Writes NAME.xml.")],
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The server's port.")] = None,
    transport: Annotated[Transport, typer.Option(case_sensitive=False)] = Transport.tcp,
    byte_order: Annotated[ByteOrder, typer.Option(case_sensitive=False)] = ByteOrder.big,
) -> None:
    """Write a description that has only a frame, to start from."""
    path = Path(name if name.lower().endswith(".xml") else f"{name}.xml")
    if not path.name[:-4].strip() or not name.isprintable():
        raise typer.BadParameter("a name is printable text", param_hint="NAME")
    text = skeleton(path.stem, transport.value, port, byte_order.value)
    compile_bytes(text.encode(), str(path))
    if path.exists() and (path.stat().st_size or not path.is_file()):
        raise WirebookError(f"{path} exists already")
    write_files({path: text})
    print(printable(f"Wrote {path}. Next: wirebook survey {shlex.quote(str(path))} CAPTURE --segments"))
