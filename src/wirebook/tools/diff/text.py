"""A report as text for people, and as JSON."""

import itertools
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from wirebook.description.model import Node
from wirebook.layout.protocol import Layout, Message
from wirebook.runtime.errors import counted
from wirebook.runtime.typed_text import printable
from wirebook.tools.diff.changes import Change, Impact, Passage, Report, Subject
from wirebook.tools.diff.words import word_changes

HEADINGS = {
    Impact.WIRE: "Breaks the wire",
    Impact.API: "Changes the Python API",
    Impact.ADDITION: "Compatible additions",
    Impact.PROSE: "Prose only",
}
MOST_NAMED_MESSAGES = 12

_NOUNS = {
    Impact.WIRE: "break",
    Impact.API: "API change",
    Impact.ADDITION: "addition",
    Impact.PROSE: "prose change",
}
_WIDTH = 100
_CONTEXT_WORDS = 4


def side_name(layout: Layout) -> str:
    revision = layout.revision
    return layout.description.file + (f" ({revision})" if revision else "")


def verdict(report: Report) -> str:
    counts = [counted(count, _NOUNS[kind]) for kind in Impact if (count := len(report.of_kind(kind)))]
    if not counts:
        return "No changes."
    return f"{'The wire breaks' if report.breaks_wire else 'The wire holds'}: {', '.join(counts)}."


def reached(subject: Subject, changes: Sequence[Change]) -> list[Message]:
    """The messages that changes to something other than a message reach."""
    found = dict.fromkeys(message for change in changes for message in change.messages)
    return [] if subject.tag == "message" else list(found)


def has_sides(report: Report) -> bool:
    return report.old.has_sides or report.new.has_sides


def with_origins(messages: Sequence[Message]) -> list[tuple[str, Message]]:
    """One that is reached in both directions stands once, with no origin."""
    found: dict[Node, tuple[str, Message]] = {}
    for message in messages:
        found[message.source] = "" if message.source in found else message.origin, message
    return list(found.values())


def as_text(report: Report) -> str:
    sided = has_sides(report)
    lines = [f"{side_name(report.old)} → {side_name(report.new)}", ""]
    for kind, of_kind in itertools.groupby(report.changes, lambda change: change.kind):
        lines.append(HEADINGS[kind])
        subjects = itertools.groupby(of_kind, lambda change: change.subject)
        blocks = [list(_subject_lines(subject, list(changes), sided)) for subject, changes in subjects]
        # Neighbours that changed in the same way share one account of it.
        for account, alike in itertools.groupby(blocks, lambda block: block[1:]):
            lines += [*(block[0] for block in alike), *account]
        lines.append("")
    return "".join(printable(line) + "\n" for line in [*lines, verdict(report)])


def _subject_lines(subject: Subject, changes: list[Change], sided: bool) -> Iterator[str]:
    title = (subject if sided else replace(subject, origin="")).title
    said = [": ".join(filter(None, [each.member, each.text])) for each in changes if not each.passages]
    said += [each.text for each in changes if each.passages and not (subject.old and subject.new)]
    if len(said) == 1 and not changes[0].member:
        yield f"  {title}: {said[0]}"
    else:
        yield f"  {title}"
        yield from (f"    {text}" for text in said)
    for passage in (passage for change in changes for passage in change.passages):
        yield from _wrapped(": ".join(filter(None, [passage.about, _marked(passage)])))
    if messages := with_origins(reached(subject, changes)):
        names = [f"{origin} {message.key}".lstrip() for origin, message in messages[:MOST_NAMED_MESSAGES]]
        more = f" and {len(messages) - len(names)} more" if len(messages) > len(names) else ""
        yield from _wrapped(f"reaches {', '.join(names)}{more}")


def _marked(passage: Passage) -> str:
    """As `git diff --word-diff` marks it."""
    words, stretches = [], word_changes(passage)
    for index, (is_same, before, after) in enumerate(stretches):
        old, new = ([word.text or "¶" for word in side] for side in (before, after))
        if is_same:
            start = old[:_CONTEXT_WORDS] if index else []
            end = old[-_CONTEXT_WORDS:] if index < len(stretches) - 1 else []
            words += old if len(old) <= len(start) + len(end) + 1 else [*start, "…", *end]
        else:
            words += [f"[-{' '.join(old)}-]"] * bool(old) + [f"{{+{' '.join(new)}+}}"] * bool(new)
    return " ".join(words)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(
        text, _WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 6, break_on_hyphens=False
    )


def as_json(report: Report) -> dict[str, Any]:
    def side(layout: Layout) -> dict[str, Any]:
        return {
            "file": layout.description.file,
            "revision": layout.revision,
        }

    return {
        "old": side(report.old),
        "new": side(report.new),
        "breaks_wire": report.breaks_wire,
        "counts": {kind.value: len(report.of_kind(kind)) for kind in Impact},
        "changes": [_change_json(change) for change in report.changes],
    }


def _change_json(change: Change) -> dict[str, Any]:
    def line(node: Node | None) -> int | None:
        return node.line or None if node else None

    subject = change.subject
    return {
        "kind": change.kind.value,
        "element": subject.tag,
        "name": subject.name,
        "origin": subject.origin or None,
        "member": change.member or None,
        "text": change.text,
        "old_line": line(change.old or subject.old),
        "new_line": line(change.new or subject.new),
        "messages": [{"origin": message.origin, "message": message.key} for message in change.messages],
        "prose": [
            {"about": each.about or None, "old": each.old, "new": each.new} for each in change.passages
        ],
    }
