"""JSON as the commands print it: on one line, with a space after each comma and colon."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec

from wirebook.runtime.engine import program

# JSON escapes only the first 32 control characters; the others could steer a terminal too.
_UNSAFE = re.compile("[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")


def _text_of(value: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _in_python(*parts: dict[str, Any]) -> str:
    whole: dict[str, Any] = {}
    for part in parts:
        whole |= part
    return _text_of(whole)


json_line: Callable[..., str] = (
    partial(program.machine.json_text, msgspec.json.encode, _text_of) if program.IS_IN_USE else _in_python
)
"""One object, with the keys of any number of dicts, which must share none."""
