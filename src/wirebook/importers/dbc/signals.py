"""The signals of one message, as members that state their place."""

import keyword
from fractions import Fraction

from wirebook.description.faults import Faults
from wirebook.description.model import Node
from wirebook.importers.dbc.names import Names, tidy
from wirebook.importers.dbc.parser import CanMessage, Signal
from wirebook.importers.dbc.statements import Slip
from wirebook.importers.dbc.tables import Enums
from wirebook.layout.types import Int
from wirebook.lowering.parsing import MAX_EXPRESSION_LENGTH
from wirebook.runtime.scales import Scale

MAX_MULTIPLEXING_DEPTH = 8

_RESERVED = "remaining", "true", "false"
"""In a guard, these would not mean the multiplexer."""


def members_of(message: CanMessage, enums: Enums, faults: Faults) -> list[Node]:
    """In the order of their bits, but each multiplexer before what it switches."""
    signals = _Signals(message, enums, faults)
    for signal in sorted(message.signals, key=_at):
        signals.add(signal)
    members = [member for member in signals.members.values() if member]
    if members:
        members[0].attributes["word"] = str(8 * message.size)
    return members


class _Signals:
    def __init__(self, message: CanMessage, enums: Enums, faults: Faults) -> None:
        self._message, self._enums, self._faults = message, enums, faults
        self._by_name = {signal.name: signal for signal in reversed(message.signals)}
        self._multiplexers = [signal for signal in message.signals if signal.is_multiplexer]
        self._switching = {
            *self._multiplexers,
            *(self._by_name.get(s.multiplexer or "") for s in message.signals),
        }
        self._names, self._open = Names(), list[Signal]()
        self._conditions: dict[Signal, list[str]] = {}
        self.members: dict[Signal, Node | None] = {}
        """None for one that is left out."""

    def add(self, signal: Signal) -> Node | None:
        if signal not in self.members:
            self._open.append(signal)
            try:
                self.members[signal] = self._member(signal)
            except Slip as slip:
                self._faults.warning(signal.position, f"{signal.name:.60} {slip}", "the signal is left out")
                self.members[signal] = None
            self._open.pop()
        return self.members[signal]

    def _member(self, signal: Signal) -> Node:
        if not 1 <= signal.bits <= 64 or (signal.is_float and signal.bits not in (32, 64)):
            raise Slip(f"has {signal.bits} bits, where a number has 1 to 64, and a float 32 or 64")
        if signal.start < 0 or _at(signal) + signal.bits > 8 * self._message.size:
            raise Slip(f"does not fit in the message's {self._message.size} bytes")
        scale, offset = _decimal(signal.scale), _decimal(signal.offset)
        is_scaled = (scale, offset) != ("1", "0")
        if scale == "0":
            raise Slip("has the factor 0")
        if signal in self._switching and (is_scaled or signal.is_float):
            self._faults.warning(
                signal.position, "a multiplexer must be a plain integer", "it is read as one"
            )
            is_scaled = signal.is_float = False
        self._conditions[signal] = self._condition(signal)
        if len(guard := " and ".join(self._conditions[signal])) > MAX_EXPRESSION_LENGTH:
            raise Slip("depends on too many ranges of its multiplexer")
        wish = signal.full_name
        if (
            name := self._names.claim(wish + "_" * (signal in self._switching and wish in _RESERVED))
        ) != wish:
            self._faults.warning(signal.position, f"the name {wish!r:.60} is taken", f"it is called {name}")
        type = f"{'f' if signal.is_float else 'i' if signal.is_signed else 'u'}{signal.bits}"
        steps: dict[str, str] = {}
        if is_scaled:
            steps |= {"scale": scale} if scale != "1" else {}
            steps |= {"offset": offset} if offset != "0" else {}
            steps |= {} if signal.is_float else {"round": "true"}
        table = signal.table if _takes_names(signal, is_scaled) else None
        enum = self._enums.enum_for(signal, table, {"type": type} | steps) if table else None
        given = {"name": name, "type": enum.name if enum else type, "at": str(_at(signal))}
        given |= {"byte-order": "little"} if signal.is_little else {}
        given |= steps  # also beside its enum, so that the reference and `diff` tell of them at the signal
        given |= {"unit": unit} if (unit := tidy(signal.unit)) else {}
        given |= {"guard": guard} if guard else _default(signal, is_scaled, enum)
        return Node("member", given, _prose(signal, is_scaled), signal.position)

    def _condition(self, signal: Signal) -> list[str]:
        """All that must hold for it to be there."""
        if not signal.cases:
            return []
        if signal.multiplexer:
            found = [self._by_name[signal.multiplexer]] if signal.multiplexer in self._by_name else []
        else:
            found = [each for each in self._multiplexers if each is not signal and not each.cases]
        if len(found) != 1:
            raise Slip(
                "is multiplexed, but " + ("several signals could switch it" if found else "by no signal")
            )
        if (
            found[0] in self._open
            or len(self._open) + len(self._conditions.get(found[0], ())) > MAX_MULTIPLEXING_DEPTH
        ):
            raise Slip(f"has multiplexers that go in a circle, or over {MAX_MULTIPLEXING_DEPTH} deep")
        if not (member := self.add(found[0])):
            raise Slip("has lost its multiplexer")
        is_plain = member.name.isascii() and member.name.isidentifier() and not keyword.iskeyword(member.name)
        name = member.name if is_plain else f"`{member.name}`"
        single = [str(least) for least, most in signal.cases if least == most]
        tests = (
            [f"{name} in ({', '.join(single)})" if single[1:] else f"{name} == {single[0]}"] if single else []
        )
        tests += [f"{least} <= {name} <= {most}" for least, most in signal.cases if least != most]
        return [*self._conditions[found[0]], f"({' or '.join(tests)})" if tests[1:] else tests[0]]


def _at(signal: Signal) -> int:
    """Big-endian bits count from the high end of each byte, so DBC's 7 is our 0."""
    return signal.start if signal.is_little else signal.start ^ 7


def _decimal(text: str) -> str:
    """As short as a double allows: tools write 0.1 as 0.100000000000000006."""
    if (number := float(text)) and not 1e-30 < abs(number) < 1e30:
        raise Slip(f"has a factor or offset that is out of all proportion: {text:.30}")
    return repr(number + 0.0).removesuffix(".0")


def _physical(signal: Signal, raw: int) -> str:
    value = raw * Fraction(_decimal(signal.scale)) + Fraction(_decimal(signal.offset))
    return repr(float(value)).removesuffix(".0")


def _takes_names(signal: Signal, is_scaled: bool) -> bool:
    """A float does not, nor a scaled integer with labels so far out that doubles skip steps there."""
    if signal.is_float or not (is_scaled and signal.table):
        return not signal.is_float
    safe = Scale.of(Fraction(_decimal(signal.scale)), Fraction(_decimal(signal.offset))).safe
    return all(abs(raw) <= safe for raw in signal.table.labels)


def _default(signal: Signal, is_scaled: bool, enum: Node | None) -> dict[str, str]:
    start, (least, most) = (
        signal.attributes.get("GenSigStartValue", ""),
        Int(signal.bits, signal.is_signed).span,
    )
    if signal.is_float or not start.removeprefix("-").isdecimal() or not least <= float(start) <= most:
        return {}
    text = _physical(signal, int(start)) if is_scaled else str(int(start))
    names = {value.name for value in enum.children("value")} if enum else ()
    # A label that looks like this number, as "1" for 0 may, would be taken in its place.
    spellings = text, f"{float(text):.17e}" if is_scaled else f"{int(start):#x}"
    return next(({"default": each} for each in spellings if each not in names), {})


def _prose(signal: Signal, is_scaled: bool) -> list[Node | str]:
    least, most = map(float, signal.limits)
    is_plain = not (is_scaled or signal.is_float)
    says_nothing = least == most or (is_plain and (least, most) == Int(signal.bits, signal.is_signed).span)
    notes = [] if says_nothing else [f"From {least:.10g} to {most:.10g}."]
    if signal.table and not _takes_names(signal, is_scaled):
        labels = sorted(signal.table.labels.items())
        notes += [f"{_physical(signal, raw)} means “{label.strip()}”." for raw, label in labels]
    notes += [f"Received by {', '.join(signal.receivers)}."] * bool(signal.receivers)
    return [Node("p", content=[text]) for text in (signal.comment.strip(), " ".join(notes)) if text]
