"""Compares each pair of messages, and every pair of types that they lead to, once."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wirebook.description.model import Node
from wirebook.layout.protocol import Message
from wirebook.layout.types import Names, Struct, Union
from wirebook.tools.diff.changes import AtEnd, Finding, Impact, Subject, TypePair, became
from wirebook.tools.diff.choices import compare_names, compare_unions
from wirebook.tools.diff.members import MemberComparison, compare_members
from wirebook.tools.diff.scopes import PairedScope
from wirebook.tools.diff.unfamiliar import compare_unfamiliar


@dataclass(eq=False)
class Visit:
    """One compared pair, with the visits that led to it: through them it reaches messages."""

    subject: Subject
    path: str = ""
    """Where in the subject the compared pair lies, if it is not the subject itself."""
    findings: list[Finding] = field(default_factory=list)
    users: dict["Visit", None] = field(default_factory=dict)
    message: Message | None = None

    def reached(self) -> set[Message]:
        seen, waiting = {self}, [self]
        while waiting:
            fresh = waiting.pop().users.keys() - seen
            seen |= fresh
            waiting += fresh
        return {visit.message for visit in seen if visit.message}


class Traversal:
    def __init__(self, declared: dict[Node, Node]) -> None:
        self.visits: list[Visit] = []
        self.partners = dict(declared)
        """From elements of NEW to those of OLD."""
        self.met: set[Node] = set()
        """The declarations of NEW that have been compared with their partners."""
        self._known: dict[object, Visit] = {}
        self._waiting: list[tuple[Visit, TypePair, PairedScope | None]] = []

    def start(self, subject: Subject, message: Message | None = None) -> Visit:
        self.visits.append(visit := Visit(subject, message=message))
        return visit

    def members(
        self, visit: Visit, old: Struct, new: Struct, at_end: AtEnd, frame: PairedScope | None
    ) -> MemberComparison:
        """What the members hold is left to `follow`."""
        members = compare_members(old, new, at_end, frame)
        visit.findings += members.findings
        for after, before in members.alignment.partners.items():
            self.partners.setdefault(after.source, before.source)
        return members

    def unfamiliar(self, visit: Visit, old: object, new: object) -> list[TypePair]:
        """Record the differences that no rule looks at, and give the types that they lead to."""
        results = list(compare_unfamiliar(old, new))
        visit.findings += [each for each in results if isinstance(each, Finding)]
        return [each for each in results if isinstance(each, TypePair)]

    def follow(self, user: Visit, nested: list[TypePair], frame: PairedScope | None) -> None:
        for each in nested:
            self._meet(user, each, frame)
        while self._waiting:
            visit, pair, frame = self._waiting.pop()
            for each in self._compare(visit, pair, frame):
                self._meet(visit, each, frame)

    def _meet(self, user: Visit, pair: TypePair, frame: PairedScope | None) -> None:
        old, new = pair.old.source, pair.new.source
        is_same_type = new.tag != "case" and self.partners.get(new) is old
        if is_same_type:
            subject, path = Subject(old, new), ""
            self.met.add(new)
        else:
            subject, path = user.subject, ".".join(filter(None, [user.path, pair.member]))
            if new.tag != "case":
                user.findings.append(Finding(Impact.API, became("type", old.name, new.name), pair.member))
        sees_frame = any(not isinstance(each, Names) and each.facts.headers for each in (pair.old, pair.new))
        key = pair.old, pair.new, pair.at_end, subject, frame if sees_frame else None
        if key not in self._known:
            self._known[key] = visit = self.start(subject)
            visit.path = path
            self._waiting.append((visit, pair, frame))
        self._known[key].users[user] = None

    def _compare(self, visit: Visit, pair: TypePair, frame: PairedScope | None) -> Iterator[TypePair]:
        yield from self.unfamiliar(visit, pair.old, pair.new)
        match pair.old, pair.new:
            case Struct() as old, Struct() as new:
                yield from self.members(visit, old, new, pair.at_end, frame).nested
            case Union() as old_union, Union() as new_union:
                for result in compare_unions(old_union, new_union, pair.at_end):
                    if isinstance(result, Finding):
                        visit.findings.append(result)
                    else:
                        self.partners.setdefault(result.new.source, result.old.source)
                        yield result
            case Names() as old_names, Names() as new_names:
                for finding in compare_names(old_names, new_names):
                    if finding.old and finding.new and not visit.path:
                        self.partners[finding.new] = finding.old
                    # Of two different enums, only a name with two meanings is news.
                    if finding.kind == Impact.WIRE or not visit.path:
                        visit.findings.append(finding)
