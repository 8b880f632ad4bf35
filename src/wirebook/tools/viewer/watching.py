"""Follows a description while its author edits it."""

from collections.abc import Sequence
from pathlib import Path

from wirebook.compiler.compiled import Compiled, compile_afresh
from wirebook.compiler.examples import example_faults
from wirebook.description.faults import DescriptionError, Fault

_LITTLE_TRAFFIC = 4 * 1024 * 1024


class Watched:
    def __init__(self, spec: str, traffic_size: int = 0) -> None:
        """`traffic_size` is the bytes to read again after each edit, if known. Raises DescriptionError."""
        self._spec, self._traffic_size = spec, traffic_size
        self._paths = [Path(spec)]
        self._read = self._seen = self._stamps()
        self.faults: Sequence[Fault] = []
        self.is_stale = False
        """The file has faults, so `compiled` is of an earlier version."""
        self.compiled = self._accept(compile_afresh(spec))
        """The last good version."""

    def poll(self) -> bool:
        """Whether there is a new good version. A change counts once it has lasted from one poll to the next,
        since many editors empty or remove a file before they write it."""
        before, self._seen = self._seen, self._stamps()
        if self.compiled.bundled or self._seen != before or self._seen == self._read:
            return False
        self._read = self._seen
        try:
            self.compiled = self._accept(compile_afresh(self._spec))
        except DescriptionError as error:
            self.faults, self.is_stale = error.faults, True
            # The folder too, for an include that is yet to be made.
            self._watch([*self._paths, *(Path(fault.file) for fault in error.faults), self._paths[0].parent])
        return not self.is_stale

    def _accept(self, compiled: Compiled) -> Compiled:
        compiled.has_little_to_do = self._traffic_size < _LITTLE_TRAFFIC
        _ = compiled.codec  # Generating it may take seconds, in which the page must still be answered.
        self._watch([self._paths[0], *(each.path for each in compiled.included)])
        self.faults = [] if compiled.bundled else [*example_faults(compiled), *compiled.faults]
        self.is_stale = False
        return compiled

    def _watch(self, paths: list[Path]) -> None:
        self._paths = list(dict.fromkeys(paths))
        self._read = self._seen = {
            path: self._read.get(path, stamp) for path, stamp in self._stamps().items()
        }

    def _stamps(self) -> dict[Path, object]:
        return {path: _stamp(path) for path in self._paths}


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
