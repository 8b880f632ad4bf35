"""Gathers the commands, and turns errors into messages and exit statuses."""

import gc
import io
import os
import pkgutil
import sys
from importlib import import_module

import typer

from wirebook.cli import commands
from wirebook.description.faults import DescriptionError
from wirebook.runtime.engine.program import default_engine
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.typed_text import printable


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"wirebook {version('wirebook')}, {default_engine()} engine")
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False, "--version", help="Show the version.", callback=_version, is_eager=True
    ),
) -> None:
    """Write a binary protocol down once; get a codec, a reference page, a dissector and tools.

    Exit status: 0 fine, 1 the input has faults, 2 wrong usage.
    """


def _application() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    # Importing only the command that was asked for keeps start-up quick.
    for name in [name for name in names if name in sys.argv[1:2]] or names:
        app.command(name)(import_module(f"{commands.__name__}.{name}").command)
    return app


def main() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by the shell, as with >&-
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            _application()(prog_name="wirebook")
        finally:
            gc.freeze()  # or Python would search all that was loaded for garbage before it exits
            sys.stdout.flush()
    except DescriptionError as error:
        sys.exit(str(error))
    except WirebookError as error:
        sys.exit(f"wirebook: {printable(str(error))}")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(printable(f"wirebook: {place}{error.strerror or error}"))
