"""What the page says of each declaration, in the order of the description."""

import functools
import itertools
from dataclasses import dataclass, field

from wirebook.description.model import PROSE_TAGS, Node
from wirebook.display import show_integer
from wirebook.generate.html.encodings import type_encodings
from wirebook.generate.html.examples import Dissection, Piece, Traces
from wirebook.generate.html.links import Links, inner_anchor
from wirebook.generate.html.members import Row, rows_of, total_size
from wirebook.generate.html.sizes import narrowed
from wirebook.layout.facts import facts_of, fixed_size, nested_types
from wirebook.layout.protocol import Alias, Example, Frame, Layout, Message
from wirebook.layout.types import Body, Coded, Field, Int, Names, String, Struct, Union
from wirebook.runtime.errors import counted
from wirebook.runtime.net.can import MAX_EXTENDED_ID
from wirebook.wording import bytes_text, envelope_text, id_text

MOST_REPEATED_MEMBERS = 16
"""Of a frame. A longer header is drawn in each message as one cell, so that the page stays small."""
MOST_REPEATED_CELLS = 1500
"""So is a shorter one, if all messages together would have more cells for it."""


@dataclass
class Figure:
    title: str
    hex: str
    pieces: list[Piece]
    start: dict[str, object]
    """With what the panel opens in which it is changed."""
    problem: str = ""


@dataclass
class Part:
    """A case of a union, or a value of an enum or set."""

    node: Node
    anchor: str
    number: str
    rows: list[Row] = field(default_factory=list)


@dataclass
class Entry:
    """A declaration, a heading or a stretch of prose: `node.tag` tells which."""

    node: Node
    name: str = ""
    size: str = ""
    id: str = ""
    number: int | None = None
    """The id as people give it, which on CAN is without the mark of an extended one."""
    id_note: str = ""
    rows: list[Row] = field(default_factory=list)
    diagram: list[Row] = field(default_factory=list)
    server_diagram: list[Row] = field(default_factory=list)
    """Of a message that goes both ways in different frames. `diagram` is then the client's."""
    parts: list[Part] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    message: Message | None = None
    encodings: list[str] = field(default_factory=list)
    """Of a `<type>`."""
    carried: list[Row] = field(default_factory=list)
    """The members of the frame that are fields of the message."""
    sent: list[Node] = field(default_factory=list)
    """In a phase: the messages that name it. Of a variable: those that set it."""
    carriage: dict[str, str] = field(default_factory=dict)
    """Of an envelope: where a frame stands, by transport."""

    @property
    def all_rows(self) -> list[Row]:
        """Its own, or those of its cases."""
        return [*self.rows, *(row for part in self.parts for row in part.rows)]

    @property
    def ids(self) -> str:
        """For the filter box: `id/mask` in decimal, if it is a message that has one."""
        message = self.message
        if not message or message.id is None:
            return ""
        return " ".join(f"{id}/{message.id_mask}" for id in dict.fromkeys([self.number, message.id]))

    @property
    def is_placed(self) -> bool:
        """Whether all its members state their place, as the signals of a CAN message do."""
        return bool(self.rows) and all(row.field.is_placed for row in self.rows)

    @property
    def listed_rows(self) -> list[Row]:
        """Where the order means nothing, those that come together stand together."""
        return sorted(self.rows, key=lambda row: row.guard_order) if self.is_placed else self.rows

    @functools.cached_property
    def columns(self) -> set[str]:
        """Those of its table that have something in them."""
        rows = self.all_rows
        nodes = [*(row.field.source for row in rows), *(part.node for part in self.parts)]
        filled = {
            "unit": any(row.unit for row in rows),
            "value": any(row.has_value for row in rows),
            "guard": any("guard" in node.attributes for node in nodes) and not self.is_placed,
            "description": any(node.paragraphs for node in nodes)
            or any(row.is_label or row.listed_values for row in rows),
        }
        return {name for name, is_filled in filled.items() if is_filled}

    @property
    def keywords(self) -> str:
        """What the filter box looks in."""
        words = [self.name, self.node.tag, self.node.attributes.get("origin", ""), self.id]
        words += [] if self.number is None else [str(self.number), hex(self.number)]
        words += ["client", "server"] if "both" in words[2:3] else []
        words += [row.name for row in self.all_rows]
        words += [part.node.name for part in self.parts]
        return " ".join(dict.fromkeys(filter(None, words))).lower()


class Entries:
    def __init__(self, layout: Layout, links: Links, traces: Traces) -> None:
        self._links, self._traces, self._envelopes = links, traces, layout.envelopes
        self._is_can = layout.transports == ("can",)
        self._most_repeated = min(MOST_REPEATED_MEMBERS, MOST_REPEATED_CELLS // max(1, len(links.messages)))
        self._declared = {declared.source: declared for declared in layout.declarations.values()}
        self._frames = {frame.struct.source: frame for frame in layout.frames.values()}
        self._by_phase: dict[str | None, dict[Node, None]] = {}
        for message in layout.messages:
            for phase in message.phases if "phase" in message.source.attributes else ():
                self._by_phase.setdefault(phase, {})[message.source] = None
        self._setters: dict[str, dict[Node, None]] = {}
        for message in layout.messages:
            for variable in message.remembers:
                self._setters.setdefault(variable.name, {})[message.source] = None
        self.all: list[Entry] = []
        for is_prose, items in itertools.groupby(layout.description.root.content, _is_prose):
            if is_prose:
                self.all.append(Entry(Node("prose", content=list(items))))
            else:
                self.all += filter(None, (self._entry(item) for item in items if isinstance(item, Node)))

    def _entry(self, node: Node) -> Entry | None:
        """None for what has a fault, and for a frame that others override everywhere."""
        if node.tag in ("h2", "h3"):
            return Entry(node, " ".join(node.text.split()))
        if node.tag == "phase":
            return Entry(node, node.name, sent=list(self._by_phase.get(node.name, ())))
        if node.tag == "envelope":
            named = node.attributes.get("transport", "").lower()
            carried = {
                name: envelope_text(each) for name, each in self._envelopes.items() if name in (named or name)
            }
            return Entry(node, "envelope", carriage=carried)
        if node.tag == "variable":
            return Entry(node, node.name, sent=list(self._setters.get(node.name, ())))
        if node in self._frames:
            return self._frame(self._frames[node])
        if node in self._links.messages:
            return self._message(self._links.messages[node])
        match self._declared.get(node):
            case Alias(type=Int(is_bit_field=True) as type):
                return Entry(node, node.name, counted(type.bits, "bit"))
            case Alias(type=type):
                facts = facts_of(type)
                size = bytes_text(facts.least, facts.most)
                return Entry(node, node.name, size, encodings=list(dict.fromkeys(type_encodings(type))))
            case Names() as names:
                return self._names(names)
            case Struct() as struct:
                rows = rows_of(struct.fields, self._anchor(node))
                return Entry(node, node.name, total_size(rows), rows=rows, diagram=rows)
            case Union() as union:
                return self._union(union)
        return None

    def _anchor(self, node: Node) -> str:
        return self._links.to(node).anchor

    def _names(self, names: Names) -> Entry:
        entry = Entry(names.source, names.name)
        for node in names.source.children("value"):
            if (number := names.values.get(node.name)) is not None:
                written = node.attributes["is"]
                text = f"{number:#04x}" if names.is_set else written if written[0] in "0'" else str(number)
                entry.parts.append(Part(node, inner_anchor(self._anchor(names.source), node.name), text))
        return entry

    def _union(self, union: Union) -> Entry:
        entry = Entry(union.source, union.name, bytes_text(union.facts.least, union.facts.most))
        for case in union.cases:
            node = case.struct.source
            anchor = inner_anchor(self._anchor(union.source), node.name)
            start = facts_of(union.tag).size if union.tag and case.tags else 0
            rows = rows_of(case.struct.fields, anchor, start or 0, sign="+" if start is None else "")
            tags = (
                [show_integer(tag, union.tag) for tag in case.tags] if union.tag and union.tag.display else []
            )
            entry.parts.append(Part(node, anchor, ", ".join(tags) or node.attributes["tag"], rows))
        return entry

    def _frame(self, frame: Frame) -> Entry:
        node, fields, index = frame.struct.source, frame.struct.fields, frame.body_index
        anchor = self._anchor(node)
        rows = rows_of(fields, anchor)[: index + 1] + _trailer(fields, index, anchor, grey=False)
        return Entry(node, "frame", f"at most {frame.max_size:,} bytes", rows=rows, diagram=rows)

    def _message(self, both: list[Message]) -> Entry:
        message, node = both[0], both[0].source
        has_one_frame = message.frame is both[-1].frame
        start = fixed_size(message.whole.fields[: message.frame.body_index]) if has_one_frame else None
        rows = rows_of(message.body.fields, self._anchor(node), start or 0, sign="+" if start is None else "")
        entry = Entry(node, message.key, id=id_text(message), number=message.id, rows=rows, message=message)
        header, body, trailer = self._in_frame(message, rows)
        if has_one_frame:
            entry.rows, entry.size = body, total_size(header + body + trailer, message.frame.max_size)
            if _is_resized(message):
                facts, limit = message.whole.facts, message.frame.max_size
                entry.size = bytes_text(facts.least, facts.most and min(facts.most, limit))
            if rows and _is_slack(rows[-1]):
                entry.size = _body_size(rows[:-1])
        entry.diagram = self._summary(header, "header") + body + self._summary(trailer, "trailer")
        if not has_one_frame:
            header, body, trailer = self._in_frame(both[-1], rows)
            entry.server_diagram = self._summary(header, "header") + body + self._summary(trailer, "trailer")
            entry.size = f"body of {total_size(rows)}"
        elif self._is_can:
            _as_on_a_bus(entry, message, self._anchor(node))
        elif entry.diagram == header + body + trailer:
            entry.carried = [row for row in header + trailer if row.field.role is None]
        by_source = {row.field.source: row for row in entry.diagram + entry.server_diagram}
        examples = {
            each.source: (one, each) for one in both for each in one.examples if each.source in self._traces
        }
        entry.figures = [self._figure(*each, by_source) for each in examples.values()]
        return entry

    def _in_frame(self, message: Message, body: list[Row]) -> tuple[list[Row], list[Row], list[Row]]:
        """The rows of its header, body and trailer."""
        frame, fields, index = message.frame.struct.source, message.whole.fields, message.frame.body_index
        anchor = self._anchor(frame) if frame in self._links.anchors else ""
        header = rows_of(fields[:index], anchor, grey=True)
        return narrowed(header, body, _trailer(fields, index, anchor, grey=True), message.frame.max_size)

    def _summary(self, rows: list[Row], name: str) -> list[Row]:
        if len(rows) <= max(2, self._most_repeated):
            return rows
        anchor = rows[0].anchor.partition(".")[0]  # the frame's
        least = sum(row.least for row in rows)
        most = least if all(row.least == row.most for row in rows) else None
        whole = Field(name, String(), Node("member"), role=Body())
        return [Row(whole, anchor, rows[0].offset, least, most, None)]

    def _figure(self, message: Message, example: Example, rows: dict[Node, Row]) -> Figure:
        spans, given = self._traces[example.source], example.source.attributes
        title = given.get("title", "") + (f" (with {given['remember']})" if "remember" in given else "")
        start: dict[str, object] = {
            "origin": message.origin,
            "phase": message.phases[0],
            "remembered": {name: str(number) for name, number in example.remembered.items()},
            "hex": example.frame.hex(),
        }
        if isinstance(spans, str):
            return Figure(title, example.frame.hex(" "), [], start, spans)
        return Figure(title, example.frame.hex(" "), Dissection(example, spans, rows).pieces, start)


def _is_prose(item: Node | str) -> bool:
    return isinstance(item, str) or item.tag in PROSE_TAGS - {"h2", "h3"}


def _is_slack(row: Row) -> bool:
    """Whether it passes over all that follows, so that the size of the whole frame would tell nothing."""
    given = row.field.source.attributes
    return row.is_padding and given.get("size") == "remaining" and "to" not in given


def _body_size(rows: list[Row]) -> str:
    base = [row for row in rows if not row.field.is_extension]
    return f"body of {total_size(base)}" + f", {total_size(rows)} with extensions" * (base != rows)


def _as_on_a_bus(entry: Entry, message: Message, anchor: str) -> None:
    """CAN's users see an id and data bytes. The header around those is only SocketCAN's."""
    rows = rows_of(message.body.fields, anchor)
    if rows and _is_slack(rows[-1]) and not rows[-1].field.source.paragraphs:
        rows.pop()
    entry.rows, entry.diagram, entry.size = rows, rows, total_size(rows)
    if message.id is not None and message.mask is None:
        entry.number = message.id & MAX_EXTENDED_ID
        entry.id, _, entry.id_note = entry.id.partition(" ")


def _is_resized(message: Message) -> bool:
    """Whether a coding gives its body another size than its members have."""
    body = message.whole.fields[message.frame.body_index]
    return any(isinstance(type, Coded) and type.coding != "xor" for type in nested_types(body.type))


def _trailer(frame: list[Field], body_index: int, anchor: str, *, grey: bool) -> list[Row]:
    """Its offsets count back from the end of the frame."""
    fields = frame[body_index + 1 :]
    size = fixed_size(fields)
    return rows_of(fields, anchor, None if size is None else -size, grey=grey)
