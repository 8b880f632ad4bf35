"""The page that an organiser hands to players: one HTML file that needs nothing else."""

import ipaddress
import re
from contextlib import suppress
from decimal import Decimal
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2

import wirebook
from wirebook.games.cow.command import PORT
from wirebook.games.cow.lines import CowError
from wirebook.games.cow.referee import Settings
from wirebook.games.cow.rules import score
from wirebook.protocols import cow

SECRET = 0x1255
MISSES = (0x1111, 0x2222, 0x4444, 0x4244, 0x1244)


def players_page(host: str, port: int, settings: Settings) -> str:
    _check_host(host)
    if port == 0:
        raise CowError("players cannot connect to port 0: give --page the port that they use")
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    return environment.from_string(_source("page.html")).render(
        host=host,
        port=port,
        cowcli=f"cowcli {host}" + (f" --port {port}" if port != PORT else ""),
        settings=settings,
        misses=[(f"{guess:x}", *score(SECRET, guess)) for guess in MISSES],
        client=_source("example_client.py").replace(f'("127.0.0.1", {PORT})', f'("{host}", {port})'),
        player=_source("example_player.py"),
        cow=cow,
        counted=_counted,
        reference=_reference(port),
    )


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _counted(number: float, noun: str, plural: str = "s") -> str:
    """`1 second`, `0.5 seconds` or `1,000,000 seconds`: never with an exponent."""
    return f"{Decimal(str(number)).normalize():,f} {noun}{'' if number == 1 else plural}"


def _reference(port: int) -> str:
    description = files("wirebook.protocols").joinpath("cow.xml").read_text(encoding="utf-8")
    with TemporaryDirectory() as folder:
        path = Path(folder, "cow.xml")
        path.write_text(description.replace(f'port="{PORT}"', f'port="{port}"'), encoding="utf-8")
        page = wirebook.reference_page(path)
    # Without this, a link within the embedded page would lead to the page around it.
    return page.replace("<head>", '<head><base href="about:srcdoc">', 1)


def _check_host(host: str) -> None:
    """Players will paste it into a shell."""
    if not re.fullmatch(r"[\w:][\w.:%-]*", host):
        raise CowError(f"{host!r} is neither a host name nor an address")
    with suppress(ValueError):
        if ipaddress.ip_address(host).is_unspecified:
            raise CowError(f"players cannot connect to {host}: give --page the name or address that they use")
