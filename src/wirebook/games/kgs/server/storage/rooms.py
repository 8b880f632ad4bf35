"""The rooms that exist, whoever is in them."""

import sqlite3

import msgspec


class Charter(msgspec.Struct):
    channel: int
    name: str
    description: str
    group: int = 0
    flags: int = 0
    owner: int | None = None
    allowed: set[int] = set()
    after_game: int = 0  # the last game's id when it opened: any up to that were an earlier room's


class Rooms:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def all(self) -> list[Charter]:
        return [
            msgspec.json.decode(text, type=Charter)
            for [text] in self._db.execute("SELECT charter FROM rooms")
        ]

    def save(self, charter: Charter) -> None:
        self._db.execute(
            "REPLACE INTO rooms VALUES (?, ?)", (charter.channel, msgspec.json.encode(charter).decode())
        )

    def delete(self, charter: Charter) -> None:
        self._db.execute("DELETE FROM rooms WHERE channel = ?", (charter.channel,))
