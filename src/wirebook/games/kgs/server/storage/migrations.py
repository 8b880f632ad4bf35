"""The schema's versions. `schema/1.sql` makes a database, and each later file brings it one version on.

A released file never changes. To change the schema, add the next, and keep a fixture of the new version.
"""

import sqlite3
from importlib.resources import files

STEPS = [
    step.read_text(encoding="utf-8")
    for step in sorted(
        files(__package__).joinpath("schema").iterdir(), key=lambda step: int(step.name.removesuffix(".sql"))
    )
]


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Take all the steps that are due or, if one fails, none."""
    if due := STEPS[version_of(db) :]:
        script = ";\n".join(["BEGIN", *due, f"PRAGMA user_version = {len(STEPS)}"])
        with db:
            db.executescript(script)
