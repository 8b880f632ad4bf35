"""Bytes as source code: `uint8_t a[] = {0x78, 86};`, `[0x78, 0x56]`, `b'xV'` and `"\\x78\\x56"`."""

import ast
import re
import warnings

_STRING = r"""b?"(?:[^"\\]|\\.)*+"?|b?'(?:[^'\\]|\\.)*+'?"""
_TOKEN = re.compile(rf"/\*.*?(?:\*/|$)|(?://|#).*|{_STRING}|\w+|\S")
_START = re.compile(r"""\s*(?:[\[{("]|/[*/]|b['"]|byte(?:s|array)\(|[A-Za-z_][\w\s*:<>\[\];&]*=)""")
_ESCAPES = re.compile(r'"(?:\\x[0-9a-fA-F]{2})*+"')
_BYTE = re.compile(r"0[xX][0-9a-fA-F]{1,2}|0|[1-9][0-9]{0,2}")


def starts_literal(line: str) -> bool:
    return bool(_START.match(line))


class Statement:
    """One statement, given line by line."""

    def __init__(self) -> None:
        self._tokens: list[str] = []
        self._depth = 0

    def add(self, line: str) -> None:
        tokens = [token for token in _TOKEN.findall(line) if not token.startswith(("/*", "//", "#", "\\"))]
        self._depth += sum((token in "([{") - (token in ")]}") for token in tokens)
        self._tokens += tokens

    @property
    def is_open(self) -> bool:
        return self._depth > 0 or self._tokens[-1:] == ["="]

    @property
    def ends_in_c_string(self) -> bool:
        """C joins it to a string on the next line."""
        return bool(self._tokens) and self._tokens[-1].startswith('"')

    def read(self) -> bytes | None:
        """None for a comment, and for the `unsigned int a_len = 4;` of xxd -i. Raises ValueError."""
        if self.is_open:
            raise ValueError("the array's bracket is never closed")
        tokens = self._tokens[:-1] if self._tokens[-1:] in ([";"], [","]) else self._tokens
        split = tokens.index("=") if "=" in tokens else -1
        target, value = tokens[: max(split, 0)], tokens[split + 1 :]
        if not tokens or (target and target[-1].lower().endswith("_len")):
            return None
        for wrapper in ["bytes", "("], ["bytearray", "("], ["("]:
            if value[: len(wrapper)] == wrapper and value[-1] == ")":
                value = value[len(wrapper) : -1]
        if value[:1] + value[-1:] not in (["{", "}"], ["[", "]"]):
            return b"".join(map(_string, value or [""]))
        data = _array(value)
        if (size := re.search(r"\[(\d+)\]$", "".join(target))) and int(size[1]) != len(data):
            raise ValueError(f"the array is declared with {size[1]} items, but lists {len(data)}")
        return data


def _array(tokens: list[str]) -> bytes:
    items, commas = tokens[1:-1:2], tokens[2:-1:2]
    if set(commas) - {","}:
        raise ValueError("an array holds numbers with commas between, as in {0x78, 0x56}")
    for item in items:
        if not _BYTE.fullmatch(item) or int(item, 0) > 255:
            raise ValueError(f"the array's item {item:.20} is no byte like 0x78 or 120")
        # Rust and Go print hex in square brackets without 0x.
        if tokens[0] == "[" and item.isdigit() and int(item) > 9:
            raise ValueError(f"the list's item {item} may be decimal or hex: write 0x, or {{…}} for decimal")
    return bytes(int(item, 0) for item in items)


def _string(token: str) -> bytes:
    if _ESCAPES.fullmatch(token):
        return bytes.fromhex(token[1:-1].replace("\\x", ""))
    if token.startswith(("b'", 'b"')):
        with warnings.catch_warnings(action="error"):  # an unknown escape is only a warning
            try:
                return bytes(ast.literal_eval(token))
            except SyntaxError as error:
                raise ValueError(f"the Python bytes are not valid: {error.msg}") from None
    raise ValueError(f"""{token!r:.20} is neither hex, an array, b'…' nor a string like "\\x78\\x56\"""")
