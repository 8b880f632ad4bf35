"""The files in the data folder: making one whole or not at all, and keeping a second server out."""

import os
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

FILE_NAME = "kgsd.sqlite3"

# On macOS a plain fsync leaves the data in the drive's cache.
DURABLE = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"


class StorageError(Exception):
    """The data cannot be used. The text says which file, and why."""


def has_log(path: Path) -> bool:
    """Whether SQLite's write-ahead log, which holds the latest commits, lies beside a database."""
    log = path.with_name(f"{path.name}-wal")
    return log.exists() and log.stat().st_size > 0


@contextmanager
def new_database(path: Path) -> Iterator[sqlite3.Connection]:
    """A database that takes this name only once it is whole and on the disk. A failure leaves nothing."""
    is_new_folder = _make_folder(path.parent)
    try:
        with tempfile.TemporaryDirectory(prefix="unfinished-", dir=path.parent) as folder:
            draft = _private_file(Path(folder, path.name))
            with closing(sqlite3.connect(draft)) as db:
                db.executescript(DURABLE)
                yield db
                db.executescript("PRAGMA journal_mode = DELETE")  # one file, which opens read-only too
            draft.replace(path)
    except BaseException:
        if is_new_folder:
            with suppress(OSError):
                path.parent.rmdir()
        raise
    _sync_folder(path.parent)


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Keep a second server out of the folder. SQLite's lock is portable, and dies with the process."""
    _make_folder(folder)
    with closing(sqlite3.connect(_private_file(folder / "kgsd.lock"), timeout=0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise StorageError(f"cannot write in {folder}: {error}") from None
            raise StorageError(f"another kgsd is using {folder}") from None
        yield


def _make_folder(folder: Path) -> bool:
    """Say whether it had to be made."""
    if folder.is_file():
        raise StorageError(f"{folder} is a file; the data needs a folder")
    is_new = not folder.exists()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return is_new


def _private_file(path: Path) -> Path:
    if not path.exists():  # closing any handle on it would drop the locks that SQLite holds in this process
        path.touch(mode=0o600)
    return path


def _sync_folder(folder: Path) -> None:
    """A rename outlasts a power cut only once its folder is synced. Windows has no call for that."""
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
