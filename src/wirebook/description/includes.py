"""The files that a description includes. It may be a stranger's, so they must lie in its own folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from wirebook.description.faults import Faults
from wirebook.description.model import Node

MAX_INCLUDE_DEPTH = 16
MAX_INCLUDED_FILES = 256
MAX_INCLUDED_SIZE = 8 * 1024 * 1024


def _content(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(MAX_INCLUDED_SIZE + 1)


@dataclass(frozen=True)
class IncludedFile:
    name: str = field(compare=False)
    """As faults show it."""
    path: Path
    real_path: Path
    data: bytes

    @property
    def is_current(self) -> bool:
        """Whether including it again would give the same."""
        try:
            return (
                Path(os.path.realpath(self.path)) == self.real_path and _content(self.real_path) == self.data
            )
        except OSError:
            return False


class Includes:
    """For one description, in whichever format. `path` is None if it does not come from a file."""

    def __init__(self, path: Path | None) -> None:
        self._open = [Path(os.path.realpath(path))] if path else []
        """The files that are being read, each included by the one before it."""
        self.files: list[IncludedFile] = []

    @contextmanager
    def reading(self, name: str, node: Node, faults: Faults) -> Iterator[IncludedFile | None]:
        """The file that `node` names, or None if it is in already. Raises DescriptionError."""
        path, real_path = self._find(name, node, faults)
        if any(each.real_path == real_path for each in self.files):
            yield None
            return
        try:
            data = _content(real_path)
        except OSError as error:
            raise faults.fatal(node, f"{name!r:.80} cannot be read", error.strerror or "") from None
        shown = os.path.normpath(os.path.join(os.path.dirname(node.position.file), name))
        self.files.append(file := IncludedFile(shown, path, real_path, data))
        if (
            len(self.files) > MAX_INCLUDED_FILES
            or sum(len(each.data) for each in self.files) > MAX_INCLUDED_SIZE
        ):
            limits = f"{MAX_INCLUDED_FILES} files or {MAX_INCLUDED_SIZE // 2**20} MiB"
            raise faults.fatal(node, f"the description includes over {limits}", "include only what it needs")
        self._open.append(real_path)
        yield file
        self._open.pop()

    def _find(self, name: str, node: Node, faults: Faults) -> tuple[Path, Path]:
        if not self._open:
            raise faults.fatal(node, "this description has no folder to include from", "save it as a file")
        path = self._open[-1].parent / name
        real_path, quoted = Path(os.path.realpath(path)), f"{name!r:.80}"
        if not real_path.is_relative_to(self._open[0].parent):
            problem = f"{quoted} is outside the description's folder", "copy it there; a link will not do"
        elif real_path.suffix.lower() != ".xml":  # or a fault would quote any file that lies about
            problem = f"{quoted} is no .xml file", "only descriptions can be included"
        elif not os.path.isfile(real_path):
            problem = (
                f"there is no file {quoted}",
                "the name counts from the folder of the file that gives it",
            )
        elif real_path in self._open:
            problem = f"{quoted} includes itself", "put what both files need in a third"
        elif len(self._open) > MAX_INCLUDE_DEPTH:
            problem = f"includes nest deeper than {MAX_INCLUDE_DEPTH}", "include some from the first file"
        else:
            return path, real_path
        raise faults.fatal(node, *problem)
