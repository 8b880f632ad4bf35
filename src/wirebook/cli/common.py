"""The arguments that commands share, and their line-by-line input and output.

To fail, raise WirebookError (status 1) or typer.BadParameter (status 2).
"""

import enum
import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from wirebook.compiler.loading import load
from wirebook.compiler.specs import bundled_names
from wirebook.runtime.codec import Codec
from wirebook.runtime.errors import DecodeError, WirebookError
from wirebook.runtime.message import Origin
from wirebook.runtime.state import State
from wirebook.runtime.typed_text import did_you_mean, printable

MAX_LINE = 128 * 1024 * 1024


class Side(enum.StrEnum):
    client = "client"
    server = "server"

    @property
    def origin(self) -> Origin:
        return "client" if self is Side.client else "server"


Spec = Annotated[
    str,
    typer.Argument(
        metavar="SPEC", help=f"A description's file, or a bundled one: {', '.join(bundled_names())}."
    ),
]
InputFile = Annotated[Path | None, typer.Argument(metavar="FILE", help="By default, standard input.")]
OriginOption = Annotated[
    Side | None, typer.Option("--origin", case_sensitive=False, help="Who sent the frames.")
]
PhaseOption = Annotated[
    str | None, typer.Option("--phase", help="The phase to start in, where the start is not in the input.")
]
RememberOption = Annotated[
    list[str] | None,
    typer.Option(
        "--remember",
        metavar="NAME=VALUE",
        help="What the connection remembers, where the start is not in the input. Repeatable.",
    ),
]
HexOption = Annotated[bool, typer.Option("--hex", help="Frames are in hex, with any transform undone.")]


def load_codec(spec: str) -> Codec[Any, Any]:
    codec: Codec[Any, Any] = load(spec).CODEC
    return codec


def checked_phase(codec: Codec[Any, Any], phase: str | None) -> str | None:
    if phase is not None and phase not in codec.phases:
        raise typer.BadParameter(
            f"there is no such phase; {did_you_mean(phase, codec.phases)}", param_hint="--phase"
        )
    return phase


def checked_values(codec: Codec[Any, Any], settings: list[str] | None) -> dict[str, int]:
    """Of `--remember version=5`. A value is a number or a name."""
    values = {}
    for setting in (each for listed in settings or () for each in listed.split(",") if each.strip()):
        name, is_setting, text = (part.strip() for part in setting.rpartition("="))
        if not is_setting:
            example = f"{next(iter(codec.variables), 'version')}=5"
            raise typer.BadParameter(f"write NAME=VALUE, such as {example}", param_hint="--remember")
        values[name] = text
    try:
        state = codec.start.remembering(values)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--remember") from None
    return {name: state[name] for name in values}


def checked_state(codec: Codec[Any, Any], phase: str | None, settings: list[str] | None) -> State:
    return codec.state(checked_phase(codec, phase), **checked_values(codec, settings))


def input_name(file: Path | None) -> str:
    return "<stdin>" if file is None or str(file) == "-" else str(file)


def input_lines(file: Path | None) -> Iterator[tuple[int, str]]:
    """The numbered lines, but for empty ones and `#` comments. Bytes that are no UTF-8 come as surrogates."""
    is_stdin = file is None or str(file) == "-"
    source = sys.stdin.fileno() if file is None or is_stdin else file
    with open(source, "rb", closefd=not is_stdin) as stream:
        yield from lines_in(stream, input_name(file))


def lines_in(file: BinaryIO, name: str) -> Iterator[tuple[int, str]]:
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise WirebookError(f"{name}:{number}: the line is over {MAX_LINE} characters long")
            if "\0" in line:
                raise WirebookError(f"{name}:{number}: this is binary or UTF-16, not UTF-8 text")
            if line.strip() and not line.lstrip().startswith("#"):
                yield number, line.rstrip()


def error_json(origin: Origin, error: DecodeError) -> dict[str, Any]:
    """The line for a frame that does not decode. The caller adds `frame`."""
    return {"origin": origin, "error": str(error), "path": error.path, "offset": error.offset}


def complain(text: str) -> None:
    print(printable(text), file=sys.stderr)
