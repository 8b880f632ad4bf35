"""The hand-written JavaScript in `js/`, of which a generated module takes only what it uses.

Each file is a list of declarations with an empty line between them. Their names are unique across the files,
so a module needs no imports.
"""

import functools
import re
from importlib.resources import files

from wirebook.generate.typescript.code import string
from wirebook.runtime import limits
from wirebook.runtime.error_codes import REVEALS_NOTHING, ErrorCode

_FILES = """errors words bytes arithmetic loading storing text checksums codings deflate integers floats types
state envelopes framing names codec json_form intake resync reader connection tracing"""
"""In an order in which they can run."""

_DECLARED = re.compile(r"^(?:const|class|function\*?) (\w+)", re.MULTILINE)
_TYPES = re.compile(r"^ */\*\*(?:(?!\*/).)*\*/\n|/\*\* @type .*?\*/ ", re.MULTILINE | re.DOTALL)
_NAME = re.compile(r"(?m)^ *//.*|(?<![\w$])(?<![^.]\.)([A-Za-z_]\w*)")
"""Not in a line of comment, and no property."""


def _given() -> list[str]:
    """What `js/given.d.ts` declares."""
    wordings = "".join(f"  {code.value}: {string(code.wording)},\n" for code in ErrorCode)
    return [
        f"const WORDINGS = {{\n{wordings}}};",
        f"const REVEALS_NOTHING = [{', '.join(map(string, sorted(REVEALS_NOTHING)))}];",
        *(f"const {name} = {value};" for name, value in vars(limits).items() if name.isupper()),
    ]


@functools.cache
def declarations() -> dict[str, str]:
    """By name, without their types."""
    parts = _given()
    for name in _FILES.split():
        source = files(__package__).joinpath("js", f"{name}.js").read_text(encoding="utf-8")
        parts += re.split(r"\n\n+(?=\S)", re.sub(r"(?m)^export ", "", _TYPES.sub("", source)))
    named = [(found[1], part.strip()) for part in parts if (found := _DECLARED.search(part))]
    assert len(dict(named)) == len(named), "two declarations share a name"
    return dict(named)


@functools.cache
def _needs(name: str) -> set[str]:
    return _names_in(declarations()[name])


def _names_in(code: str) -> set[str]:
    return declarations().keys() & _NAME.findall(code)


def used_by(code: str) -> str:
    """The declarations that this code needs."""
    waiting, needed = _names_in(code), set[str]()
    while waiting:
        needed.add(name := waiting.pop())
        waiting |= _needs(name) - needed
    return "\n\n".join(text for name, text in declarations().items() if name in needed)
