"""What a DBC file says, as it says it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from wirebook.description.faults import Faults
from wirebook.description.model import Position
from wirebook.importers.dbc.statements import Slip, Statement, Words

_MULTIPLEXING = re.compile(r"(?:m(\d{1,20}))?(M)?|(m)", re.ASCII)
_ORDER_AND_SIGN = re.compile(r"([01])([-+])")
_RANGE = re.compile(r"(\d{1,20})-(\d{1,20})", re.ASCII)
# They say nothing about the frames.
_PASSED_OVER = re.compile(
    r"(NS|BS|BU|EV|(EV|ENVVAR)_DATA|BA_(DEF|REL|SGTYPE).*|SIG_(GROUP|TYPE_REF)|SGTYPE.*|CAT.*)_?|FILTER"
)
_NO_NODE = "Vector__XXX", "XXX"


@dataclass
class Table:
    position: Position
    labels: dict[int, str]


@dataclass(eq=False)
class Signal:
    name: str
    position: Position
    start: int = 0
    """Its lowest bit if it is little-endian, and else its highest. Bit 0 of the second byte is 8."""
    bits: int = 0
    is_little: bool = False
    is_signed: bool = False
    is_float: bool = False
    scale: str = "1"
    offset: str = "0"
    limits: tuple[str, str] = "0", "0"
    unit: str = ""
    receivers: list[str] = field(default_factory=list)
    is_multiplexer: bool = False
    multiplexer: str | None = None
    """If not named, it is the message's only one."""
    cases: list[tuple[int, int]] = field(default_factory=list)
    """If any: the ranges of the multiplexer in which it is there."""
    table: Table | None = None
    comment: str = ""
    attributes: dict[str, str] = field(default_factory=dict)

    @property
    def full_name(self) -> str:
        return self.attributes.get("SystemSignalLongSymbol") or self.name


@dataclass(eq=False)
class CanMessage:
    name: str
    position: Position
    id: int
    size: int
    senders: list[str]
    signals: list[Signal] = field(default_factory=list)
    comment: str = ""
    attributes: dict[str, str] = field(default_factory=dict)


class Parser:
    """Takes the statements, and warns of each that it cannot use."""

    def __init__(self, statements: list[Statement], faults: Faults) -> None:
        self.messages: list[CanMessage] = []
        self.tables: dict[str, Table] = {}
        self.version, self.comments, self.node_comments = "", list[str](), dict[str, str]()
        self._by_id: dict[int, CanMessage] = {}
        self._current: CanMessage | None = None
        declaring = {
            "VERSION": self._version,
            "BO_": self._message,
            "SG_": self._signal,
            "VAL_TABLE_": self._table,
        }
        referring = {
            "CM_": self._comment,
            "VAL_": self._values,
            "BA_": self._attribute,
            "SIG_VALTYPE_": self._float,
            "SG_MUL_VAL_": self._cases,
            "BO_TX_BU_": self._senders,
        }
        # The list under NS_ has a keyword on each line, and nothing after it.
        statements = [each for each in statements if each.words and not _PASSED_OVER.fullmatch(each.keyword)]
        for statement in sorted(statements, key=lambda each: each.keyword in referring):
            self._read(
                statement, declaring.get(statement.keyword) or referring.get(statement.keyword), faults
            )

    def _read(self, statement: Statement, read: Callable[[Words], None] | None, faults: Faults) -> None:
        words = Words(statement)
        try:
            if not read:
                self._current = None
                raise Slip(f"{statement.keyword or statement.words[0]!r:.40} is no keyword of DBC")
            read(words)
        except Slip as slip:
            lost = {"BO_": "the message", "SG_": "the signal"}.get(statement.keyword, "the statement")
            faults.warning(statement.position, str(slip), f"{lost} is left out")
            return
        if words:
            faults.warning(
                statement.position,
                f"{words.next!r:.40} follows the statement",
                "all up to the next keyword is left out",
            )

    def _version(self, words: Words) -> None:
        self.version = words.text()

    def _message(self, words: Words) -> None:
        self._current = None
        id, name, size = words.integer(), words.name(), words.after(":").integer()
        self._current = self._by_id[id] = CanMessage(name, words.position, id, size, _nodes(words))
        self.messages.append(self._current)

    def _signal(self, words: Words) -> None:
        if not self._current:
            raise Slip("the signal belongs to no message")
        signal = Signal(words.name(), words.position)
        if words and (role := _MULTIPLEXING.fullmatch(words.next)) and words.skips(role[0]):
            signal.is_multiplexer = bool(role[2] or role[3])
            signal.cases = [(int(role[1]),) * 2] if role[1] else []
        signal.start, signal.bits = words.after(":").integer(), words.after("|").integer()
        form = words.after("@").name()
        if not (found := _ORDER_AND_SIGN.fullmatch(form + (words.name() if form in ("0", "1") else ""))):
            raise Slip(f"expected 0 or 1 for the byte order and + or - for the sign, but found {form!r:.40}")
        signal.is_little, signal.is_signed = found[1] == "1", found[2] == "-"
        signal.scale, signal.offset = _pair(words, "(,)")
        signal.limits = _pair(words, "[|]")
        signal.unit, signal.receivers = words.text(), _nodes(words)
        self._current.signals.append(signal)

    def _table(self, words: Words) -> None:
        name = words.name()
        self.tables[name] = _labels(words)

    def _message_named(self, words: Words) -> CanMessage:
        if (id := words.integer()) not in self._by_id:
            raise Slip(f"there is no message {id}")
        return self._by_id[id]

    def _signal_named(self, words: Words) -> Signal:
        message, name = self._message_named(words), words.name()
        if not (signal := next((each for each in message.signals if each.name == name), None)):
            raise Slip(f"{message.name:.60} has no signal {name!r:.60}")
        return signal

    def _subject(self, words: Words) -> CanMessage | Signal | None:
        if words.skips("SG_"):
            return self._signal_named(words)
        return self._message_named(words) if words.skips("BO_") or words.next.isdigit() else None

    def _comment(self, words: Words) -> None:
        if subject := self._subject(words):
            subject.comment = words.text()
        elif words.skips("BU_") or words.skips("EV_"):
            name = words.name()
            self.node_comments[name] = words.text()
        else:
            self.comments.append(words.text())

    def _attribute(self, words: Words) -> None:
        name = words.text()
        if words.next in ("SG_", "BO_") and (subject := self._subject(words)):
            subject.attributes[name] = words.value()
        else:
            words.names()  # of a node, or of the whole bus

    def _values(self, words: Words) -> None:
        if not words.next[0].isdigit():
            words.names()  # of an environment variable
            return
        signal = self._signal_named(words)
        signal.table = self.tables[words.name()] if words.next in self.tables else _labels(words)

    def _float(self, words: Words) -> None:
        signal = self._signal_named(words)
        words.skips(":")
        signal.is_float = words.integer() != 0

    def _cases(self, words: Words) -> None:
        signal, multiplexer = self._signal_named(words), words.name()
        ranges = [_RANGE.fullmatch(each) for each in words.names()]
        if not ranges or None in ranges:
            raise Slip("expected ranges such as 1-1, 3-5")
        earlier = signal.cases if signal.multiplexer == multiplexer else []
        signal.multiplexer = multiplexer
        signal.cases = earlier + [(int(each[1]), int(each[2])) for each in ranges if each]

    def _senders(self, words: Words) -> None:
        message = self._message_named(words)
        words.skips(":")
        message.senders = list(dict.fromkeys(message.senders + _nodes(words)))


def _nodes(words: Words) -> list[str]:
    """It stops at anything else, so that a signal with a misspelt keyword does not pass for receivers."""
    names = []
    while words.next == "," or words.next.replace("_", "").isalnum():
        names += [] if words.skips(",") else [words.name()]
    return [name for name in names if name not in _NO_NODE]


def _pair(words: Words, signs: str) -> tuple[str, str]:
    first, second = words.after(signs[0]).number(), words.after(signs[1]).number()
    words.after(signs[2])
    return first, second


def _labels(words: Words) -> Table:
    labels = {}
    while words:
        number = words.integer()
        labels[number] = words.text()
    return Table(words.position, labels)
