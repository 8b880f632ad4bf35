"""Keeps what was made of large descriptions between runs, as `__pycache__` does for modules.

It only saves time: where it cannot be read, written or trusted, the work is done again.
"""

import functools
import hashlib
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

MAX_KEPT = 32
"""Files. A description has one for its layout and one for its codec."""

_SUFFIX = ".wirebook-codec"
_DIGEST_SIZE = 32


def fetch(key: Sequence[bytes]) -> bytes | None:
    """What this Wirebook stored under the key."""
    with suppress(OSError, RuntimeError):  # There may be no home.
        if (folder := _folder()) and _is_private(folder):
            stored = (path := folder / _name(key)).read_bytes()
            if _digest(data := stored[_DIGEST_SIZE:]) == stored[:_DIGEST_SIZE]:
                with suppress(OSError):  # The disk may be read-only.
                    os.utime(path)
                return data
    return None


def store(key: Sequence[bytes], data: bytes) -> None:
    """Whole or not at all, since another process may be reading."""
    import tempfile

    with suppress(OSError, RuntimeError):
        if not (folder := _folder()):
            return
        folder.mkdir(0o700, parents=True, exist_ok=True)
        if _is_private(folder):
            descriptor, scratch = tempfile.mkstemp(_SUFFIX, dir=folder)
            try:
                with open(descriptor, "wb") as file:
                    file.write(_digest(data) + data)
                os.replace(scratch, folder / _name(key))
            finally:  # Else each run would leave another on a disk that is full.
                Path(scratch).unlink(missing_ok=True)
            for old in sorted(folder.glob(f"*{_SUFFIX}"), key=os.path.getmtime)[:-MAX_KEPT]:
                old.unlink()


def _folder() -> Path | None:
    if (given := os.environ.get("WIREBOOK_CACHE")) == "":
        return None
    return Path(given or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wirebook"))


def _is_private(folder: Path) -> bool:
    """What is in it gets run, so no one else may be able to write there."""
    status = folder.stat()
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


def _name(key: Sequence[bytes]) -> str:
    parts = (hashlib.sha256(each).digest() for each in (os.fsencode(__file__), *key))
    return hashlib.sha256(b"".join(parts)).hexdigest() + _SUFFIX


def _digest(data: bytes) -> bytes:
    """It does not fit data that is damaged, or that another Wirebook made."""
    return hashlib.sha256(_toolkit() + data).digest()


@functools.cache
def _toolkit() -> bytes:
    """It changes with Python's version and with any edit to Wirebook, in a clone too."""
    states = []
    for folder, inner, names in os.walk(Path(__file__).parents[1]):
        inner[:] = set(inner) - {"__pycache__"}
        for path in (os.path.join(folder, name) for name in names if name.endswith((".py", ".h", ".xml"))):
            states.append((path, (status := os.stat(path)).st_mtime_ns, status.st_size))
    return repr((sys.version, sys.flags.optimize, sorted(states))).encode()
