"""What a viewer holds: the description, and a reading of each input."""

import gc
import threading
import time
from collections.abc import Callable
from typing import Any, TypeAlias

from wirebook.runtime.errors import WirebookError
from wirebook.runtime.message import Origin
from wirebook.runtime.typed_text import printable
from wirebook.tools.viewer.browser import Browser
from wirebook.tools.viewer.inputs import Decode, Input, Saved
from wirebook.tools.viewer.reading import Reading
from wirebook.tools.viewer.store import Place
from wirebook.tools.viewer.watching import Watched

POLL = 0.05
"""Seconds between looks at the description's files."""
_SETTLING = 0.5  # seconds

HexDecoder: TypeAlias = Callable[[Origin, str | None, list[str]], Decode]
"""For a side, a phase and remembered values, each as `NAME=VALUE`."""


class Outdated(WirebookError):
    """The page asks about a reading that has been replaced."""


class _Tab:
    """An input. After an edit the old reading stays until the new one has got to the user's place."""

    def __init__(self, reading: Reading) -> None:
        self.shown = Browser(reading)
        self.coming: Reading | None = None

    def stop(self) -> None:
        self.shown.reading.stop()
        if self.coming:
            self.coming.stop()

    def catch_up(self, place: Place) -> None:
        if not (coming := self.coming):
            return
        now, is_live = time.monotonic(), coming.input.medium.size is None
        is_waiting = is_live and now - coming.advanced > _SETTLING / 2
        if coming.is_done or is_waiting or (coming.place > place and now - coming.started > _SETTLING):
            self.shown, self.coming = Browser(coming), None


class Viewer:
    def __init__(self, watched: Watched, capture: Input | None, hex: HexDecoder, show_secrets: bool) -> None:
        self._watched, self._hex, self._show_secrets = watched, hex, show_secrets
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._tabs = {"capture": _Tab(self._read(capture))} if capture else {}
        threading.Thread(target=self._follow, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            for tab in self._tabs.values():
                tab.stop()
                tab.shown.reading.wait(1)

    def status(self, name: str, place: Place) -> dict[str, Any]:
        """Of the description, and of the tab of this name, in which the user is at this place."""
        watched, layout = self._watched, self._watched.compiled.layout
        with self._lock:
            if tab := self._tabs.get(name):
                tab.catch_up(place)
            tabs = {name: printable(each.shown.reading.input.name) for name, each in self._tabs.items()}
            shown, coming = (tab.shown.reading, tab.coming) if tab else (None, None)
        return {
            "title": layout.title or layout.name,
            "file": layout.description.file,
            "isBundled": bool(watched.compiled.bundled),
            "phases": layout.phases,
            "variables": list(layout.variables),
            "faults": watched.faults,
            "isStale": watched.is_stale,
            "tabs": tabs,
            "reading": shown and shown.overview(),
            "coming": coming and {"progress": coming.progress},
        }

    def browser(self, id: int) -> Browser:
        with self._lock:
            for tab in self._tabs.values():
                if tab.shown.reading.id == id:
                    return tab.shown
        raise Outdated("the description has changed")

    def paste(self, text: str, origin: Origin, phase: str | None, remember: str) -> None:
        """Raises WirebookError if the text holds no frame."""
        pasted = Input("Pasted hex", Saved(text.encode()), self._hex(origin, phase, [remember]))
        with pasted.medium.open(self._closed) as opened:
            first = next(iter(pasted.decode(self._watched.compiled, opened)), None)
        if not (first and first.is_frame):
            raise WirebookError(str(first.message) if first else "there is no hex in this")
        with self._lock:
            if earlier := self._tabs.get("pasted"):
                earlier.stop()
            self._tabs["pasted"] = _Tab(reading := self._read(pasted))
        reading.wait(_SETTLING)

    def _read(self, input: Input) -> Reading:
        return Reading(input, self._watched.compiled, self._show_secrets)

    def _follow(self) -> None:
        while not self._closed.wait(POLL):
            if self._watched.poll():
                with self._lock:
                    for tab in self._tabs.values():
                        tab.stop()
                        tab.coming = self._read(tab.shown.reading.input)
                gc.collect()  # An old reading's file goes only with it.
