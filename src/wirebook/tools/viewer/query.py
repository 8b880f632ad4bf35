"""The filter box's language: `publish from:client qos>0 -topic~test`. Every term must hold."""

import fnmatch
import ipaddress
import math
import operator
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, TypeAlias, get_args

from wirebook.runtime.errors import WirebookError
from wirebook.runtime.message import ORIGINS, Flags
from wirebook.runtime.shapes import Named, NamedScaled, Shape
from wirebook.runtime.typed_text import did_you_mean, parse_hex
from wirebook.tools.viewer.members import Members, steps_of
from wirebook.tools.viewer.reading import Reading
from wirebook.tools.viewer.store import Entry, Status

MAX_QUERY = 1000
"""In characters."""

Test: TypeAlias = Callable[[Entry], bool]

_TEXT = r'"(?:[^"\\]|\\.)*"'
_TERM = re.compile(
    rf"(?P<negated>-(?=\S))?(?:(?P<key>{_TEXT}|[^\s\":=!<>~]+)(?P<sign>:|\s*(?:[=!<>]=|[=<>~]))\s*)?"
    rf"(?P<value>{_TEXT}?|\S+|$)"
)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_KEYS = "message", "from", "connection", "phase", "is", "left"


class QueryError(WirebookError):
    """The filter cannot be understood."""


class Queries:
    def __init__(self, reading: Reading, members: Members) -> None:
        self._reading, self._members = reading, members
        self._messages = reading.secrecy.anatomy.messages
        self._names = dict.fromkeys(message.name for message in self._messages.values())

    def test(self, query: str) -> Test | None:
        """None if it lets everything pass. Raises QueryError."""
        if len(query) > MAX_QUERY:
            raise QueryError(f"a filter has at most {MAX_QUERY} characters")
        terms = [term for term in _TERM.finditer(query) if term[0]]
        # Those that need no decoding go first.
        terms.sort(key=lambda term: term["sign"] != ":" and not self._named(term[0].lstrip("-")))
        tests = [_negated(self._term(term)) if term["negated"] else self._term(term) for term in terms]
        if len(tests) <= 1:
            return next(iter(tests), None)
        return lambda entry: all(test(entry) for test in tests)

    def _term(self, term: re.Match[str]) -> Test:
        sign, value = (term["sign"] or "").strip(), _unquoted(term["value"])
        if sign and not term["value"]:
            raise QueryError(f"a value must follow {term[0].strip()}")
        if sign == ":":
            return self._property(term["key"].lower(), value)
        if sign:
            return self._comparison(_unquoted(term["key"]), sign, value)
        if value == term["value"] and (names := self._named(value)):
            return lambda entry: entry.name in names
        wanted = value.casefold()
        return lambda entry: wanted in " ".join(self._reading.words(entry)).casefold()

    def _named(self, patterns: str) -> set[str]:
        """For each pattern, the messages that it matches, or else those whose names have it as a part."""
        found: set[str] = set()
        for pattern in filter(None, patterns.lower().split(",")):
            matching = {name for name in self._names if fnmatch.fnmatchcase(name.lower(), pattern)}
            found |= matching or {name for name in self._names if pattern in name.lower()}
        return found

    def _property(self, key: str, value: str) -> Test:
        match key:
            case "message":
                names = {value} if value in self._names else _among(value, self._names, "message")
                return lambda entry: entry.name in names
            case "from":
                origins = _among(value, ORIGINS, "side")
                return lambda entry: entry.origin in origins
            case "connection" if re.fullmatch(r"#?\d+(,#?\d+)*", value):
                numbers = set(map(int, re.findall(r"\d+", value)))
                return lambda entry: entry.connection in numbers
            case "connection":
                return lambda entry: any(value in (end, end.rpartition(":")[0]) for end in entry.ends or ())
            case "phase":
                phases, state = (
                    _among(value, self._reading.compiled.codec.phases, "phase"),
                    self._reading.state,
                )
                return lambda entry: bool(
                    entry.origin and (s := state(entry)) and s.phase(entry.origin) in phases
                )
            case "is":
                wanted = _among(value, [*get_args(Status), "left"], "state")
                is_left = "left" in wanted
                return lambda entry: entry.status in wanted or (is_left and entry.is_left)
            case "left":
                return lambda entry: value in entry.left
        raise QueryError(
            f"there is no {key + ':'!r:.40}; {did_you_mean(key, [f'{each}:' for each in _KEYS])}"
        )

    def _comparison(self, path: str, sign: str, text: str) -> Test:
        members, steps, names = self._members, steps_of(path), set(self._names)
        if steps[1:] and steps[0] in names and steps[0] not in members.names:
            names, steps = {str(steps[0])}, steps[1:]
        if not steps or isinstance(steps[0], int):
            raise QueryError(f"a value's name must stand before {sign}")
        steps = tuple(step if isinstance(step, int) else self._member(step) for step in steps)
        holders = members.holders(str(steps[0]))
        names &= {message.name for cls, message in self._messages.items() if cls in holders}
        holds, message_of = _Comparison(sign, text).holds, self._reading.message

        def test(entry: Entry) -> bool:
            if entry.name not in names or entry.visible is not None:
                return False
            return any(holds(value, shape) for value, shape in members.anywhere(message_of(entry), steps))

        return test

    def _member(self, typed: str) -> str:
        names = self._members.names
        alike = [typed] if typed in names else [name for name in names if name.lower() == typed.lower()]
        if not alike:
            raise QueryError(f"no message has a value {typed!r:.40}; {did_you_mean(typed, sorted(names))}")
        return min(alike)


class _Comparison:
    """What was typed is read in every way that a member's type might call for."""

    def __init__(self, sign: str, text: str) -> None:
        self._sign, self._text = sign, text.casefold()
        self._number: float | None = {"true": 1, "false": 0}.get(self._text)
        self._data = [text.encode(errors="replace")]
        with suppress(ValueError):
            self._data.append(parse_hex(text.replace("-", "")))
        with suppress(ValueError):
            address = ipaddress.ip_address(text)
            self._data.append(address.packed)
            self._number = int(address)
        with suppress(ValueError):
            self._number = number if not math.isnan(number := float(text)) else None
        with suppress(ValueError):
            self._number = int(text, 16 if "x" in self._text else 10)
        if sign in _ORDERS and self._number is None:
            raise QueryError(f"{sign} needs a number, not {text!r:.40}")

    def holds(self, value: Any, shape: Shape) -> bool:
        if order := _ORDERS.get(self._sign):
            return isinstance(value, int | float) and bool(order(value, self._number or 0))
        return self._matches(value, shape) != (self._sign == "!=")

    def _matches(self, value: Any, shape: Shape) -> bool:
        fits: Callable[[Any, Any], bool] = operator.contains if self._sign == "~" else operator.eq
        if isinstance(value, str):
            return fits(value.casefold(), self._text)
        if isinstance(value, bytes):
            return any(fits(value, data) for data in self._data)
        if isinstance(shape, Named | NamedScaled) and self._number is None:
            has = operator.and_ if issubclass(shape.cls, Flags) else operator.eq
            return any(has(value, n) and fits(name.casefold(), self._text) for name, n in shape.names.items())
        return bool(value == self._number)


def _negated(test: Test) -> Test:
    return lambda entry: not test(entry)


def _unquoted(text: str) -> str:
    if not text.startswith('"'):
        return text
    return re.sub(r'\\(.)|"', lambda found: found[1] or "", text)


def _among(listed: str, choices: Collection[str], noun: str) -> set[str]:
    found = set()
    for word in filter(None, listed.split(",")):
        if not (alike := {choice for choice in choices if choice.lower() == word.lower()}):
            raise QueryError(f"there is no {noun} {word!r:.40}; {did_you_mean(word, choices)}")
        found |= alike
    return found
