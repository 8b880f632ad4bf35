"""All that the page shows of one frame."""

import functools
import threading
from typing import Any

from wirebook.compiler.tracing import Attempt, Tracer
from wirebook.runtime.errors import WirebookError
from wirebook.runtime.typed_text import printable
from wirebook.tools.explain import MAX_FRAME, as_example, example_element, furthest
from wirebook.tools.traffic.secrecy import FILL, censored, masked_hex
from wirebook.tools.viewer.reading import Reading
from wirebook.tools.viewer.store import Entry
from wirebook.tools.viewer.tree import Tree


class Inspector:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._layout, self._secrecy = reading, reading.compiled.layout, reading.secrecy
        self._lock = threading.Lock()
        self._findings = functools.lru_cache(64)(self._find)

    @functools.cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._layout)

    def trace(self, entry: Entry) -> list[Attempt]:
        """None are made at what is no frame, or is wholly hidden."""
        if entry.status in ("noise", "fault") or not entry.origin:
            return []
        if entry.visible == 0 or len(entry.frame) > MAX_FRAME:
            return []
        with self._lock:
            return self._tracer.trace(entry.origin, entry.frame, self._reading.state(entry))

    def inspect(self, entry: Entry, candidate: int | None) -> dict[str, Any]:
        """With the tree of the candidate at this index; by default of the one that got furthest."""
        attempts, state, frame = self.trace(entry), self._reading.state(entry), entry.frame
        found: dict[str, Any] = {
            "size": len(frame),
            "ends": entry.ends,
            "phase": state and entry.origin and state.phase(entry.origin),
            "remembered": state.to_json() if state else {},
            "little": self._layout.little,
            "isHidden": entry.visible is not None,
            "hex": masked_hex(frame, entry.visible) if len(frame) <= MAX_FRAME else "",
            "remark": f"Not shown: the limit is {MAX_FRAME} bytes." * (len(frame) > MAX_FRAME),
            "branches": [],
            "prose": {},
            "about": [],
            "candidates": [],
            "candidate": 0,
            "findings": [],
        }
        if not attempts:
            return found
        is_failed = bool(attempts[-1].error)
        is_chosen = is_failed and candidate is not None and 0 <= candidate < len(attempts)
        attempt = attempts[candidate or 0] if is_chosen else furthest(attempts)
        tree = Tree(self._layout, attempt, len(frame), entry.visible, self._secrecy.hides)
        if tree.hidden:
            digits = found["hex"]
            found["hex"] = "".join(
                FILL * 2 if at in tree.hidden else digits[2 * at : 2 * at + 2] for at in range(len(frame))
            )
            found["isHidden"] = True
        return found | {
            "branches": tree.branches,
            "prose": tree.prose,
            "remark": f"{tree.left_out} more members are not shown." * bool(tree.left_out),
            "about": attempt.message.source.paragraphs if attempt.message else [],
            "candidates": [_candidate(each, entry.visible) for each in attempts if is_failed],
            "candidate": next(index for index, each in enumerate(attempts) if each is attempt),
            "findings": self._survey(entry, tree),
        }

    def example(self, entry: Entry) -> str:
        """Without fields if no message fits yet. Once one does, the example's fault gives them."""
        if entry.status == "decoded" and (observed := self._reading.observed(entry)):
            return as_example(observed, self._secrecy)
        if entry.status in ("noise", "fault"):
            raise WirebookError("only a frame can be an example")
        if FILL in self.inspect(entry, None)["hex"] or len(entry.frame) > MAX_FRAME:
            raise WirebookError("a frame that is not wholly shown cannot be an example")
        return example_element(entry.frame, {}, self._reading.state(entry))

    def _survey(self, entry: Entry, tree: Tree) -> list[dict[str, Any]]:
        """What like frames have in common, with where that is in this one if it can be told."""
        groups = list(entry.groups)
        members = [branch for branch in tree.branches if branch.kind == "unknown"]
        if entry.status == "decoded" and len(members) == len(groups):
            starts = [None if member.is_coded else member.start for member in members]
            groups = [(title, start) for (title, _), start in zip(groups, starts, strict=True)]
        found = {}
        for title, start in groups:
            if title not in found and (group := self._reading.survey.groups.get(title)):
                found[title] = self._findings(title, group.count) | {"start": start}
        return list(found.values())

    def _find(self, title: str, count: int) -> dict[str, Any]:
        """`count` only keeps a result from being used once the group has grown."""
        group = self._reading.survey.groups[title]
        with self._reading.lock:
            return {"heading": group.heading(), "patterns": group.patterns(self._reading.survey.order)}


def _candidate(attempt: Attempt, visible: int | None) -> dict[str, Any]:
    assert attempt.error
    error = attempt.error if visible is None else censored(attempt.error, visible)
    return {
        "name": printable(attempt.message.name) if attempt.message else "the frame",
        "offset": error.offset,
        "path": printable(error.path),
        "reason": printable(error.reason),
    }
