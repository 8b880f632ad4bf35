"""Fills the templates, which are C in which `proto_` and `PROTO_` stand for the protocol's prefix."""

import functools
import re
from importlib.resources import files

import jinja2

from wirebook.runtime.message import ORIGINS


def _text(template: str) -> str:
    return files(__package__).joinpath("templates", template).read_text(encoding="utf-8")


def with_prefix(text: str) -> str:
    return text.replace("proto_", "{{ prefix }}_").replace("PROTO_", "{{ prefix | upper }}_")


@functools.cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda template: with_prefix(_text(template))),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(template: str, prefix: str, **values: object) -> str:
    return _environment().get_template(template).render(values, prefix=prefix)


def fixed_names(prefix: str) -> set[str]:
    """Those that every header may declare, so that a description's own must avoid them."""
    found = set()
    for origin in ORIGINS:
        text = _text("header.h").replace("{{ side.name }}", origin).replace("{{ side.name | upper }}", origin)
        found |= {prefix + name for name in re.findall(r"\bproto(_\w+)", text)}
        found |= {(prefix + name).upper() for name in re.findall(r"\bPROTO(_\w+)", text)}
    return found
