"""Opening, committing and copying the database."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from .accounts import Accounts
from .files import DURABLE, FILE_NAME, StorageError, has_log, new_database
from .games import Games
from .migrations import STEPS, migrate, version_of
from .rooms import Rooms

log = logging.getLogger("kgsd")

CHECKPOINT_ROWS = 200  # changed rows, after which the log is copied into the main file


class Store:
    def __init__(self, folder: Path | None = None, *, read_only: bool = False) -> None:
        """Open the database in a folder, making both if need be. With no folder it lives in memory."""
        self._checkpoint_at: int | None = None
        if folder is None:
            self._db = sqlite3.connect(":memory:")
            migrate(self._db)
        elif read_only:
            self._open_to_read(folder / FILE_NAME)
        else:
            self._open(folder / FILE_NAME)
        self._db.execute("PRAGMA foreign_keys = ON")
        self.accounts, self.rooms, self.games = Accounts(self._db), Rooms(self._db), Games(self._db)

    def _open(self, path: Path) -> None:
        with _explained(f"cannot use {path}"), ExitStack() as on_failure:
            if not path.exists() and not has_log(path):
                with new_database(path) as db:
                    migrate(db)
                log.info("Made a new, empty database in %s", path.parent)
            had_log = has_log(path)
            self._db = on_failure.enter_context(closing(_connect(path, "mode=rw")))
            if not had_log and _lacks_log(self._db):
                raise StorageError(
                    f"its latest changes are in {path.name}-wal, which is missing. Copy that too or, "
                    f"to go on without them, run: kgsd backup NEW_FOLDER --data {path.parent}"
                )
            self._db.executescript(f"PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; {DURABLE}")
            migrate(self._db)
            self._checkpoint()
            on_failure.pop_all()

    def _open_to_read(self, path: Path) -> None:
        with _explained(f"cannot read {path}"):
            self._db = _connect(path, _read_only(path))
            if version_of(self._db) < len(STEPS):
                with closing(self._db) as older:
                    self._db = sqlite3.connect("")  # a temporary file
                    older.backup(self._db)
                migrate(self._db)

    def counter(self, name: str) -> int:
        return int(self._db.execute("SELECT value FROM counters WHERE name = ?", (name,)).fetchone()[0])

    def set_counter(self, name: str, value: int) -> None:
        self._db.execute("UPDATE counters SET value = ? WHERE name = ?", (value, name))

    def bytes_used(self) -> int:
        query = "SELECT (page_count - freelist_count) * page_size"
        tables = "pragma_page_count, pragma_freelist_count, pragma_page_size"
        return int(self._db.execute(f"{query} FROM {tables}").fetchone()[0])

    def commit(self) -> None:
        if self._checkpoint_at is not None and self._db.total_changes >= self._checkpoint_at:
            self._checkpoint()
        else:
            self._db.commit()

    def _checkpoint(self) -> None:
        """Commit, and copy the log into the main file, with a mark that the log then takes back.

        So the mark shows only in a main file that has been parted from its log, as by `cp` after a crash.
        """
        self._db.execute("REPLACE INTO counters VALUES ('needs_log', 1)")
        self._db.commit()
        self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")
        _clear_mark(self._db)
        self._checkpoint_at = self._db.total_changes + CHECKPOINT_ROWS

    def close(self) -> None:
        self._db.close()


def back_up(folder: Path, to: Path) -> bool:
    """Copy one moment of a database, even while a server writes to it. Say whether its log was missing."""
    source, target = folder / FILE_NAME, to / FILE_NAME
    if target.exists() or has_log(target):
        raise StorageError(f"{target} exists already")
    with _explained(f"cannot copy {source} to {to}"):
        had_log = has_log(source)
        with closing(_connect(source, _read_only(source))) as db, new_database(target) as copy:
            db.backup(copy)
            lacks_log = not had_log and _lacks_log(copy)
            _clear_mark(copy)
    return lacks_log


def _connect(path: Path, options: str) -> sqlite3.Connection:
    """Only to a kgsd's database. Any other file is left as it is, and never taken for a new one."""
    no_data = StorageError(
        f"it holds no kgsd data. If it is a copy, it needs the {path.name}-wal that lay beside it; "
        "for a new server, name another folder"
    )
    if not path.stat().st_size:  # SQLite would delete the log of an empty file
        raise no_data
    with ExitStack() as on_failure:
        db = on_failure.enter_context(
            closing(sqlite3.connect(f"{path.resolve().as_uri()}?{options}", uri=True))
        )
        if not (version := version_of(db)):
            raise no_data
        if not 1 <= version <= len(STEPS):
            raise StorageError(f"its schema is version {version}, and this kgsd knows up to {len(STEPS)}")
        on_failure.pop_all()
    return db


def _read_only(path: Path) -> str:
    """To read a database in WAL mode SQLite makes files beside it, unless told that it cannot change."""
    return "mode=ro" if has_log(path) or os.access(path.parent, os.W_OK) else "immutable=1"


def _lacks_log(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM counters WHERE name = 'needs_log'").fetchone())


def _clear_mark(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM counters WHERE name = 'needs_log'")
    db.commit()


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, StorageError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise StorageError(f"{what}: {reason}") from error
