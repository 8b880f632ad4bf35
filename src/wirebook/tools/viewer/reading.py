"""One pass over an input with one version of the description. It runs in the background."""

import itertools
import threading
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from io import BufferedReader
from typing import Any

from wirebook.compiler.compiled import Compiled
from wirebook.runtime.errors import DecodeError, WirebookError
from wirebook.runtime.message import Message, Unknown
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.state import State
from wirebook.runtime.typed_text import printable
from wirebook.tools.coverage import SHOWN_ROWS, Coverage, Table
from wirebook.tools.survey.groups import Survey
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.lines import MAX_REMAINS, Lines
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy
from wirebook.tools.traffic.source import Source
from wirebook.tools.viewer.inputs import Input, Opened
from wirebook.tools.viewer.store import Entry, Place, Status, Store
from wirebook.wording import clipped

MAX_LISTED_CONNECTIONS = 100
MAX_SUMMARY = 300
"""In characters."""

_NOTE_EVERY = 0.1  # seconds
_ids = itertools.count(time.time_ns() // 10**6)  # not from 1, as a page may outlive its server


class Reading:
    def __init__(self, input: Input, compiled: Compiled, show_secrets: bool) -> None:
        self.id, self.input, self.compiled = next(_ids), input, compiled
        self.secrecy = Secrecy(Anatomy(compiled), show_secrets)
        self.store, self.survey = Store(), Survey(self.secrecy)
        self.lock = threading.Lock()
        """Guards the survey and the counts."""
        self.place: Place = (0, 0)
        """Where the next entry would be."""
        self.is_done, self.problem = False, ""
        self.started = self.advanced = time.monotonic()
        self._lines, self._coverage = Lines(self.secrecy), Coverage(self.secrecy)
        self._names = {cls: message.name for cls, message in self.secrecy.anatomy.messages.items()}
        self._kinds: Counter[tuple[Status, str | None, str]] = Counter()
        self._connections: dict[int, list[Any]] = {}
        self._has_more_connections, self._noise = False, 0
        self._opened: Opened | None = None
        self._packets: list[str] = []
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """What has been read stays."""
        self._stop.set()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    @property
    def progress(self) -> float | None:
        """The share of the input that has been read, or None if it is live."""
        size, opened = self.input.medium.size, self._opened
        if size and isinstance(opened, BufferedReader):
            with suppress(ValueError):  # It has been closed.
                return min(1, opened.raw.tell() / size)
        return None if size is None else float(self.is_done)

    def state(self, entry: Entry) -> State | None:
        return None if entry.state is None else State(entry.state, self.compiled.codec.start.space)

    def message(self, entry: Entry) -> Message | None:
        if entry.status not in ("decoded", "unknown") or not entry.origin:
            return None
        message: Message = self.compiled.codec.decode(entry.origin, entry.frame, self.state(entry))
        return message

    def observed(self, entry: Entry) -> ObservedFrame | None:
        """A frame that decodes, as it was first seen, but for its connection."""
        if (message := self.message(entry)) is None or not entry.origin:
            return None
        state = self.state(entry)
        phase = state.phase(entry.origin) if state else None
        return ObservedFrame(
            entry.number, message, entry.frame, None, entry.origin, phase, entry.sync_state, state=state
        )

    def words(self, entry: Entry) -> tuple[str, str]:
        """A heading and a summary."""
        observed = self.observed(entry)
        return self._words(observed) if observed else (entry.error, entry.details)

    def _words(self, observed: ObservedFrame) -> tuple[str, str]:
        heading, details = self._lines.words(observed)
        return heading, clipped(details, MAX_SUMMARY)

    def overview(self) -> dict[str, Any]:
        """How far it has got, and how much is explained."""
        statuses = Counter[str]()
        is_done = self.is_done  # first, so that the counts of a finished reading are final
        with self.lock:
            for (status, _, _), count in self._kinds.items():
                statuses[status] += count
            return {
                "id": self.id,
                "count": self.store.count,
                "done": is_done,
                "progress": self.progress,
                "problem": printable(self.input.medium.problem or self.problem),
                "shares": self._coverage.shares(),
                "statuses": statuses,
                "noise": self._noise,
                "packets": self._packets,
                "left": [_listed(table) for table in self._coverage.tables if table.rows],
                "messages": [
                    {"origin": origin, "name": name, "count": count}
                    for (_, origin, name), count in self._kinds.most_common()
                    if name
                ],
                "hasMoreConnections": self._has_more_connections,
                "connections": [
                    {"number": number, "ends": ends, "count": count}
                    for number, (ends, count) in self._connections.items()
                ],
            }

    def _run(self) -> None:
        try:
            with self.input.medium.open(self._stop) as opened:
                self._opened = opened
                self._read(self.input.decode(self.compiled, opened))
        except (WirebookError, OSError) as error:
            self.problem = str(error)
        except Exception as error:  # such as one in the user's transform
            self.problem = f"reading failed: {type(error).__name__}; the terminal has the details"
            raise
        finally:
            self.is_done = True

    def _read(self, frames: Iterable[ObservedFrame]) -> None:
        due = 0.0
        for observed in frames:
            if self._stop.is_set():
                return
            with self.lock:
                self._add(observed)
            self.advanced = now = time.monotonic()
            if now >= due:
                due = now + _NOTE_EVERY
                self._note_packets(frames)
        self._note_packets(frames)

    def _note_packets(self, frames: Iterable[ObservedFrame]) -> None:
        if isinstance(frames, Source):
            self._packets = frames.remarks()

    def _add(self, observed: ObservedFrame) -> None:
        message, flow, frame = observed.message, observed.flow, observed.frame
        name = self._names.get(type(message), "")
        status = "decoded" if name else _status(observed)
        label = flow.label if flow else None
        place = self.place if observed.packet == self.place[0] else (observed.packet, 0)
        entry = Entry(
            self.store.count + 1,
            place,
            None if observed.time is None else observed.time // 1000 / 1e6,
            flow.number if flow and label else None,
            tuple(end for end in label.values() if isinstance(end, str)) if label else None,
            observed.origin if flow else None,
            observed.state.numbers if observed.state else None,
            observed.sync_state,
            status,
            name,
            frame[:MAX_REMAINS] if status == "fault" else frame,
            self.secrecy.visible(observed),
            left=self._coverage.add(observed),
        )
        if isinstance(message, Exception):
            entry.error, entry.details = self._words(observed)
        if (name or observed.is_frame) and (titles := self.survey.add(observed)):
            start = None if name else self.secrecy.anatomy.head_size(observed)
            entry.groups = tuple((title, start) for title in titles)
        self.store.add(entry)
        size = message.size if type(message) is Noise else len(frame)
        self.place = place[0], place[1] + size
        self._noise += size * (status == "noise")
        self._kinds[status, entry.origin, name] += 1
        if entry.connection in self._connections or len(self._connections) < MAX_LISTED_CONNECTIONS:
            if entry.connection:
                self._connections.setdefault(entry.connection, [entry.ends, 0])[1] += 1
        elif entry.connection:
            self._has_more_connections = True


def _status(observed: ObservedFrame) -> Status:
    match observed.message:
        case Unknown():
            return "unknown"
        case Noise():
            return "noise"
        case DecodeError():
            return "failed"
    return "fault"


def _listed(table: Table) -> dict[str, Any]:
    rows = [
        {
            "key": table.key(name),
            "name": printable(name),
            "count": row.frames,
            "remark": printable(row.remark),
        }
        for name, row in table.ranked()[:SHOWN_ROWS]
    ]
    return {"title": table.title, "rows": rows, "more": len(table.rows) - len(rows)}
