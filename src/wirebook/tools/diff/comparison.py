"""From two layouts to the report of what changed."""

from collections.abc import Iterable
from dataclasses import replace

from wirebook.description.model import Node
from wirebook.layout.protocol import Alias, Layout, Message
from wirebook.layout.types import Names
from wirebook.tools.diff.blame import Blame
from wirebook.tools.diff.changes import (
    AtEnd,
    Cause,
    Change,
    Finding,
    Impact,
    Passage,
    Report,
    Subject,
    TypePair,
    became,
)
from wirebook.tools.diff.messages import (
    compare_limits,
    compare_messages,
    compare_next_phases,
    compare_protocols,
    pair_phases,
)
from wirebook.tools.diff.pairing import pair_declarations, pair_messages, pair_up
from wirebook.tools.diff.prose import compare_front_matter, compare_prose, paragraphs, sections
from wirebook.tools.diff.shadowing import shadowed_messages
from wirebook.tools.diff.state import compare_guards, compare_remembering, compare_variables
from wirebook.tools.diff.swaps import mark_swaps
from wirebook.tools.diff.traversal import Traversal, Visit
from wirebook.tools.diff.unfamiliar import end_within
from wirebook.wording import id_text


def compare(old: Layout, new: Layout) -> Report:
    return _Comparison(old, new).report()


class _Comparison:
    def __init__(self, old: Layout, new: Layout) -> None:
        self._old, self._new = old, new
        declared = [*old.declarations.values(), *new.declarations.values()]
        self._constant_lists = {
            each.source for each in declared if isinstance(each, Names) and not each.has_type
        }
        self._protocol = Subject(old.description.root, new.description.root)
        self._phases = pair_phases(old, new)
        self._messages = pair_messages(old, new)
        self._declarations = pair_declarations(old, new, self._messages)
        self._blame = Blame(old, new, self._declarations)
        self._traversal = Traversal({after: before for before, after in self._declarations.both})
        self._changes: dict[tuple[Subject, Impact, str, str], Change] = {}
        self._reached: dict[tuple[Subject, Impact, str, str], set[Message]] = {}
        self._widened: set[Message] = set()
        origins: dict[tuple[Node, Node], str] = {}
        for a, b in self._messages.both:
            origins[a.source, b.source] = "both" if (a.source, b.source) in origins else b.origin
        self._subjects = {
            b: Subject(a.source, b.source, origins[a.source, b.source]) for a, b in self._messages.both
        }

    def report(self) -> Report:
        for finding in (
            *compare_protocols(self._old, self._new, self._phases),
            *compare_variables(self._old, self._new),
        ):
            self._add(self._protocol, finding)
        self._list_messages()
        everywhere = self._traversal.start(self._protocol)
        self._traversal.follow(everywhere, self._traversal.unfamiliar(everywhere, self._old, self._new), None)
        for before, after in self._messages.both:
            self._compare_message(before, after)
        everywhere.users = {visit: None for visit in self._traversal.visits if visit.message}
        self._list_declarations()
        mark_swaps(self._traversal.visits)
        for visit in self._traversal.visits:
            self._take_findings(visit)
        for message, rival in shadowed_messages(
            self._old, self._new, self._messages, self._phases, self._widened
        ):
            finding = Finding(Impact.WIRE, f"{rival.key} comes before it, and may take its frames")
            self._add(self._subjects[message], finding, [message])
        self._compare_prose()
        return Report(self._old, self._new, self._sorted(), self._traversal.partners, self._subjects)

    def _add(self, subject: Subject, finding: Finding, messages: Iterable[Message] = ()) -> Change:
        key = subject, finding.kind, finding.member, finding.text
        self._reached.setdefault(key, set()).update(messages)
        change = Change(finding.kind, subject, finding.member, finding.text, finding.old, finding.new)
        return self._changes.setdefault(key, change)

    def _list_messages(self) -> None:
        removed, added = _origins(self._messages.removed), _origins(self._messages.added)
        for message in self._messages.removed:
            finding = Finding(Impact.WIRE, _with_id("removed", message))
            if message.displaced_by:
                finding = Finding(
                    Impact.API, f"removed; {message.displaced_by.key} took all its frames anyway"
                )
            self._add(Subject(message.source, None, removed[message.source]), finding, [message])
        for message in self._messages.added:
            finding = Finding(Impact.ADDITION, _with_id("added", message))
            self._add(Subject(None, message.source, added[message.source]), finding, [message])

    def _compare_message(self, old: Message, new: Message) -> None:
        traversal, nodes = self._traversal, (old.frame.struct.source, new.frame.struct.source)
        own = traversal.start(self._subjects[new], new)
        frame = traversal.start(Subject(*nodes, nodes[1].attributes.get("origin", "")), new)
        around = traversal.members(frame, old.whole, new.whole, AtEnd.ALWAYS, None)
        own.findings += [
            finding
            for finding in frame.findings
            if finding.cause == Cause.PIN and not (old.id != new.id and _is_of_id(finding))
        ]
        frame.findings = [finding for finding in frame.findings if finding.cause != Cause.PIN]
        frame.findings += compare_limits(old, new)
        traversal.follow(frame, [each for each in around.nested if each.new is not new.body], None)
        at_end = next((each.at_end for each in around.nested if each.new is new.body), AtEnd.SOMETIMES)
        at_end = end_within(at_end, old, new, old.frame, new.frame, old.whole, new.whole)
        body = traversal.members(own, old.body, new.body, at_end, around.scope)
        traversal.follow(own, body.nested, around.scope)
        others = traversal.unfamiliar(frame, old.frame, new.frame)
        others += traversal.unfamiliar(frame, old.frame.struct, new.frame.struct)
        for before, after in (old, new), (old.body, new.body), (old.whole, new.whole):
            others += traversal.unfamiliar(own, before, after)
        traversal.follow(own, others, around.scope)
        own.findings += compare_messages(old, new, self._phases)
        own.findings += compare_next_phases(old, new, self._phases, body.scope)
        own.findings += compare_guards(old, new, body.scope)
        own.findings += compare_remembering(old, new, (self._old, self._new), body.scope)

    def _list_declarations(self) -> None:
        """A `<type>` has no name in Python, so only readers of the description miss it."""
        for node in self._declarations.removed:
            self._add(
                Subject(node, None), Finding(Impact.PROSE if node.tag == "type" else Impact.API, "removed")
            )
        for node in self._declarations.added:
            self._add(Subject(None, node), Finding(Impact.ADDITION, "added"))
        for old, new in self._declarations.both:
            if old.name != new.name:
                kind = Impact.PROSE if new.tag == "type" else Impact.API
                self._add(Subject(old, new), Finding(kind, f"renamed from {old.name}"))
            before, after = self._old.declarations[old.name], self._new.declarations[new.name]
            if (
                not isinstance(before, Alias)
                and not isinstance(after, Alias)
                and new not in self._traversal.met
            ):
                self._traversal.follow(
                    Visit(Subject(old, new)), [TypePair(before, after, AtEnd.SOMETIMES)], None
                )

    def _take_findings(self, visit: Visit) -> None:
        messages = visit.reached() if visit.findings else set()
        # No member names an enum without a type, yet plain integers on the wire hold its values.
        lists_constants = not self._constant_lists.isdisjoint((visit.subject.old, visit.subject.new))
        for finding in visit.findings:
            self._widened |= messages if finding.widens else set()
            if finding.kind == Impact.WIRE and not messages and not lists_constants:
                finding = replace(finding, kind=Impact.API, text=f"{finding.text}; no message uses it")
            if culprit := self._blame.culprit(finding, visit.subject):
                self._add(culprit, Finding(finding.kind, finding.text), messages)
            else:
                member = ".".join(filter(None, [visit.path, finding.member]))
                self._add(visit.subject, replace(finding, member=member, text=_retyping(finding)), messages)

    def _compare_prose(self) -> None:
        old, new = self._old.description, self._new.description
        subjects = [*self._subjects.values(), *(Subject(*pair) for pair in self._declarations.both)]
        subjects += [visit.subject for visit in self._traversal.visits if visit.subject.tag == "frame"]
        for tag in ("phase", "variable"):
            pairs = pair_up(old.root.children(tag), new.root.children(tag), lambda node: node.name)
            subjects += [Subject(*pair) for pair in pairs.both]
        for subject in dict.fromkeys(subjects):
            assert subject.old and subject.new
            self._add_prose(subject, list(compare_prose(subject.old, subject.new, self._traversal.partners)))
        before, after = sections(old), sections(new)
        headings = pair_up(
            list(before),
            list(after),
            lambda node: node.tag == "protocol" or Subject(node, None).name,
            lambda node: tuple((before.get(node) or after[node]).paragraphs),
        )
        for a, b in headings.both:
            passages = list(compare_prose(before[a], after[b], {}))
            passages += (
                compare_front_matter(old, new) if a is old.root else compare_prose(a, b, {}, "heading")
            )
            self._add_prose(Subject(a, b), passages)
        for node in headings.removed:
            self._add_prose(Subject(node, None), [Passage("", paragraphs(before[node]), ())], "removed")
        for node in headings.added:
            self._add_prose(Subject(None, node), [Passage("", (), paragraphs(after[node]))], "added")

    def _add_prose(self, subject: Subject, passages: list[Passage], text: str = "prose changed") -> None:
        if passages:
            self._add(subject, Finding(Impact.PROSE, text)).passages = passages

    def _sorted(self) -> list[Change]:
        turns = {message: turn for turn, message in enumerate([*self._new.messages, *self._old.messages])}
        for key, change in self._changes.items():
            change.messages = sorted(self._reached[key], key=turns.__getitem__)
        roots = self._new.description.root, self._old.description.root
        places = {node: place for root in roots for place, node in enumerate([root, *root.content])}
        return sorted(
            self._changes.values(),
            key=lambda change: (
                list(Impact).index(change.kind),
                places.get(change.subject.node, 0),
                change.subject.title,
                (change.new or change.old or Node("")).line,
            ),
        )


def _origins(messages: Iterable[Message]) -> dict[Node, str]:
    origins: dict[Node, str] = {}
    for message in messages:
        origins[message.source] = "both" if message.source in origins else message.origin
    return origins


def _is_of_id(finding: Finding) -> bool:
    """An id in several members is told once, as a whole."""
    return all(node and "selects" in node.attributes for node in (finding.old, finding.new))


def _with_id(text: str, message: Message) -> str:
    id = id_text(message)
    return text if not id else f"{text}, with id {id}" if message.frame.has_can_id else f"{text} (id {id})"


def _retyping(finding: Finding) -> str:
    """The text, with the names of the member's types if it has been given another."""
    if finding.cause == Cause.TYPE and finding.old and finding.new:
        old, new = finding.old.attributes.get("type"), finding.new.attributes.get("type")
        if old and new and old != new and not (old in finding.text and new in finding.text):
            return f"{finding.text} ({became('type', old, new)})"
    return finding.text
