"""Two members that swap places across the edge of a struct or a body look like a rename on either side."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wirebook.layout.protocol import Message
from wirebook.tools.diff.changes import Cause, Finding, Impact, Subject
from wirebook.tools.diff.traversal import Visit


def mark_swaps(visits: Sequence[Visit]) -> None:
    """Turns opposite renames within one message into breaks."""
    renames = [
        (visit, index, _names(finding))
        for visit in visits
        for index, finding in enumerate(visit.findings)
        if finding.cause == Cause.NAME
    ]
    made = {names for _, _, names in renames}
    suspects = [
        (visit, index, (old, new))
        for visit, index, (old, new) in renames
        if old != new and (new, old) in made
    ]
    places: dict[tuple[str, str], dict[Message, Subject]] = defaultdict(dict)
    for visit, _, names in suspects:
        places[names] |= dict.fromkeys(visit.reached(), visit.subject)
    for visit, index, (old, new) in suspects:
        others = places[new, old]
        if titles := [others[message].title for message in visit.reached() if message in others]:
            text = f"swapped places with {old} of {min(titles)}"
            visit.findings[index] = replace(visit.findings[index], kind=Impact.WIRE, text=text)


def _names(finding: Finding) -> tuple[str, str]:
    assert finding.old and finding.new
    return finding.old.name, finding.new.name
