import enum
from typing import Annotated

import typer

from wirebook.runtime.json_text import json_line

_SIDE = "description: a file in either dialect, or a bundled one."


class ReportFormat(enum.StrEnum):
    text = "text"
    json = "json"
    html = "html"


def command(
    old: Annotated[str, typer.Argument(metavar="OLD", help=f"The earlier {_SIDE}")],
    new: Annotated[str, typer.Argument(metavar="NEW", help=f"The later {_SIDE}")],
    format: Annotated[
        ReportFormat,
        typer.Option("--format", case_sensitive=False, help="html is a page with both side by side."),
    ] = ReportFormat.text,
) -> None:
    """Say what changed between two descriptions. The status is 1 if the wire format broke."""
    from wirebook.compiler.compiled import compile_spec
    from wirebook.tools.diff.comparison import compare
    from wirebook.tools.diff.text import as_json, as_text

    report = compare(compile_spec(old).layout, compile_spec(new).layout)
    if format is ReportFormat.html:
        from wirebook.tools.diff.page import as_page

        print(as_page(report), end="")
    elif format is ReportFormat.json:
        print(json_line(as_json(report)))
    else:
        print(as_text(report), end="")
    if report.breaks_wire:
        raise typer.Exit(1)
