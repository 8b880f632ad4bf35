"""Which function tests a text. C keeps text in the encoding that it has on the wire."""

from wirebook.generate.c.code import block, comment, function
from wirebook.generate.c.unit import Unit
from wirebook.plan.shapes import Text


def first_bad_byte(unit: Unit, text: Text) -> str | None:
    """A call, with `{}` for the text, that gives that byte's index or -1. None if no byte can be bad."""
    if text.keeps_invalid or text.encoding == "latin-1":
        return None
    if text.table is not None:
        bad = [byte for byte, character in enumerate(text.table) if character == "\ufffd"]
        return (
            unit.helper(text.table, "bad_in_page", lambda name: _in_page(unit, name, text, bad)) + "({})"
            if bad
            else None
        )
    if text.encoding.startswith(("utf-16", "utf-32")):
        return f"wb_bad_utf{text.encoding[4:6]}({{}}, {str(text.encoding.endswith('le')).lower()})"
    return {"utf-8": "wb_bad_utf8({})", "ascii": "wb_bad_ascii({})"}[text.encoding]


def _in_page(unit: Unit, name: str, text: Text, bad: list[int]) -> list[str]:
    cases = [
        "switch ((uint8_t)text.data[i]) {",
        *(f"case {byte:#x}:" for byte in bad),
        "    return (int32_t)i;",
        "}",
    ]
    body = [*block("for (size_t i = 0; i < text.size; i++)", cases), "return -1;"]
    title = comment([f"The first byte that stands for no character in {text.encoding}."])
    return title + function(f"static int32_t {name}", [f"{unit.types.of(text)} text"], body)
