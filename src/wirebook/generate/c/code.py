"""Lines of C, and names, comments and literals that are safe to put in them."""

import re
import textwrap
import unicodedata
from collections.abc import Container, Iterable, Sequence

from wirebook.runtime.typed_text import printable

_KEYWORDS = (
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await co_return "
    "co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete "
    "do double dynamic_cast else enum explicit export extern false float for friend goto if inline int long "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct "
    "switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union "
    "unsigned using virtual void volatile wchar_t while xor xor_eq"
)
_OF_THE_LIBRARY = (
    "NULL EOF BUFSIZ NAN INFINITY I NDEBUG assert complex errno i386 imaginary linux memcmp memcpy memmove "
    r"memset mips noreturn offsetof sparc stderr stdin stdout sun unix (u?int|char)\w+_t size_t "
    r"[A-Z\d_]+_(MAX|MIN|WIDTH|BIT) SEEK_\w+ EXIT_\w+"
)
_TAKEN = re.compile("|".join([*_KEYWORDS.split(), *_OF_THE_LIBRARY.split()]))
_WIDTH = 100
_LONGEST_STRING = 500
"""In bytes. C99 promises only 4,095 characters in a string literal."""


class Namer:
    """Hands out each name once, and none that C, C++ or their headers have a use for."""

    def __init__(self, outer: Container[str] = (), taken: Iterable[str] = ()) -> None:
        self._outer, self.taken = outer, set(taken)
        self._last_number: dict[str, int] = {}

    def claim(self, wish: str) -> str:
        wish = f"x{wish}" if wish.lower().startswith("wb_") else wish  # as all helpers' names do
        name = f"{wish}_" if _TAKEN.fullmatch(wish) else wish
        while name in self.taken or name in self._outer:
            self._last_number[wish] = self._last_number.get(wish, 1) + 1
            name = f"{wish.rstrip('_')}_{self._last_number[wish]}"
        self.taken.add(name)
        return name


def _ascii(name: str) -> str:
    """`größe` is `grosse`, and `名` is `u540d`."""
    letters = unicodedata.normalize("NFKD", name.replace("ß", "ss"))
    return "".join(
        char if char.isascii() else f"u{ord(char):x}" if char.isalnum() else "_"
        for char in letters
        if not unicodedata.combining(char)
    )


def identifier(name: str) -> str:
    """The name itself if C can take it. `__x` and `_X` belong to the compiler."""
    text = re.sub(r"[\W_]+", "_", _ascii(name))
    return text if re.match("[A-Za-z]|_[a-z]", text) else f"x{text}"


def words(name: str) -> str:
    """In lower case, to follow a prefix."""
    return "_".join(re.findall("[a-z0-9]+", _ascii(name).lower())) or "x"


def comment(paragraphs: Iterable[str]) -> list[str]:
    """A stranger's prose can neither end the comment nor form a trigraph."""
    lines: list[str] = []
    for text in filter(None, paragraphs):
        safe = re.sub(r"\*(?=/)|/(?=\*)|\?(?=\?)", r"\g<0> ", printable(" ".join(text.split())))
        lines += [""] * bool(lines) + textwrap.wrap(safe, _WIDTH - 10, break_on_hyphens=False)
    if len(lines) < 2:
        return [f"/* {line} */" for line in lines]
    return [f"/* {lines[0]}", *(f" * {line}".rstrip() for line in lines[1:]), " */"]


def indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" if line and line[0] != "#" else line for line in lines]


def block(opening: str, lines: Iterable[str], closing: str = "") -> list[str]:
    return [f"{opening} {{", *indented(lines), f"}}{closing}"]


def function(head: str, parameters: Sequence[str], body: Iterable[str]) -> list[str]:
    lines = [f"{head}({parameters[0]}"]
    for parameter in parameters[1:]:
        if len(lines[-1]) + len(parameter) + 3 > _WIDTH:
            lines[-1:] = [f"{lines[-1]},", f"    {parameter}"]
        else:
            lines[-1] += f", {parameter}"
    return [*lines[:-1], f"{lines[-1]})", "{", *indented(body), "}"]


def declaration(type: str, name: str) -> str:
    return type + name if type.endswith("*") else f"{type} {name}"


def member(holder: str, name: str) -> str:
    """A value that a pointer leads to is written `*pointer`, and its members `pointer->name`."""
    return f"{holder[1:]}->{name}" if holder.startswith("*") else f"{holder}.{name}"


def address(value: str) -> str:
    return value[1:] if value.startswith("*") else f"&{value}"


def pointer_to(data: bytes, type: str = "uint8_t") -> str:
    """An expression of type `const TYPE *`."""
    if len(data) <= _LONGEST_STRING and re.fullmatch(b"[ -~]*", data):
        text = re.sub(r'["\\?]', r"\\\g<0>", data.decode())
        return f'"{text}"' if type == "char" else f'(const {type} *)"{text}"'
    array = f"(const uint8_t[]){{{', '.join(f'{byte:#04x}' for byte in data)}}}"
    return array if type == "uint8_t" else f"(const {type} *){array}"
