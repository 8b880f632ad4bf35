"""Keeps the compiled codecs of large descriptions between runs, as `__pycache__` does for modules.

It only saves time: where it cannot be read, written or trusted, the codec is generated again.
"""

import functools
import hashlib
import marshal
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType

FEWEST_MESSAGES = 100
MAX_KEPT = 16

_SUFFIX = ".wirebook-codec"
_DIGEST_SIZE = 32


def kept(inputs: Sequence[bytes], make: Callable[[], list[CodeType]]) -> list[CodeType]:
    """What `make` gave for these inputs before, or else gives now."""
    if not (folder := _folder()):
        return make()
    key = hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in (_toolkit(), *inputs)))
    path = folder / (key.hexdigest() + _SUFFIX)
    with suppress(OSError):
        stored = memoryview(path.read_bytes())
        if hashlib.sha256(stored[_DIGEST_SIZE:]).digest() == stored[:_DIGEST_SIZE]:
            path.touch()
            pieces: list[CodeType] = marshal.loads(stored[_DIGEST_SIZE:])
            return pieces
    pieces = make()
    with suppress(OSError):
        _store(path, marshal.dumps(pieces))
    return pieces


def _folder() -> Path | None:
    """What is in it gets run, so no one else may be able to write there."""
    with suppress(OSError, RuntimeError):  # There may be no home.
        if (given := os.environ.get("WIREBOOK_CACHE")) == "":
            return None
        folder = Path(given or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wirebook"))
        folder.mkdir(0o700, parents=True, exist_ok=True)
        status = folder.stat()
        if sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022):
            return folder
    return None


@functools.cache
def _toolkit() -> bytes:
    """It changes with Python's version and with any edit to Wirebook, in a clone too."""
    paths = sorted(
        path for path in Path(__file__).parents[1].rglob("*") if path.suffix in (".py", ".h", ".xml")
    )
    states = [(str(path), (status := path.stat()).st_mtime_ns, status.st_size) for path in paths]
    return repr((sys.version, sys.flags.optimize, states)).encode()


def _store(path: Path, data: bytes) -> None:
    """Whole or not at all, since another process may be reading."""
    descriptor, scratch = tempfile.mkstemp(_SUFFIX, dir=path.parent)
    with open(descriptor, "wb") as file:
        file.write(hashlib.sha256(data).digest() + data)
    os.replace(scratch, path)
    for old in sorted(path.parent.glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-MAX_KEPT]:
        old.unlink()
