"""Users and what belongs to them: tokens, profiles, ratings, memos and blocks."""

import sqlite3
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from ..limits import DAY
from ..passwords import digest
from ..people import Person
from ..ratings import Rating

TOKEN_SECONDS = GUEST_BLOCK_SECONDS = ACQUAINTANCE_SECONDS = 30 * DAY
TOKENS_PER_USER = 20


class Profile(NamedTuple):
    realname: str
    email: str
    info: str
    homepage: str


class Standing(NamedTuple):
    """What a login depends on. It is read afresh each time, as `kgsd admin` and `kgsd password` change it."""

    password: str | None
    admin: bool
    blocked: str | None
    address: str
    registered_at: float
    login_at: float


class Accounts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._people: WeakValueDictionary[int, Person] = WeakValueDictionary()

    def _value(self, query: str, *arguments: object) -> Any:
        row = self._db.execute(query, arguments).fetchone()
        return row[0] if row else None

    def _get(self, person: Person, columns: str) -> Any:
        return self._db.execute(f"SELECT {columns} FROM users WHERE id = ?", (person.id,)).fetchone()

    def _set(self, person: Person, **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        self._db.execute(f"UPDATE users SET {assignments} WHERE id = ?", (*columns.values(), person.id))

    def person(self, id: int) -> Person:
        """Always the same object, for as long as anything holds it."""
        if person := self._people.get(id):
            return person
        name, guest, admin, shows_email, has_picture, strength, doubt = self._db.execute(
            "SELECT name, password IS NULL, admin, shows_email, picture IS NOT NULL, strength, doubt"
            " FROM users WHERE id = ?",
            (id,),
        ).fetchone()
        rating = None if strength is None else Rating(strength, doubt)
        person = Person(id, name, bool(guest), bool(admin), bool(shows_email), bool(has_picture), rating)
        self._people[id] = person
        return person

    def find(self, name: str) -> Person | None:
        id = self._value("SELECT id FROM users WHERE handle = ?", name.lower())
        return None if id is None else self.person(id)

    def count(self) -> int:
        return int(self._value("SELECT count(password) FROM users"))

    def add_guest(self, name: str) -> Person:
        """A new person, who takes the name over from any earlier guest."""
        self._db.execute(
            "UPDATE users SET handle = NULL WHERE handle = ? AND password IS NULL", (name.lower(),)
        )
        insert = "INSERT INTO users (name, handle) VALUES (?, ?)"
        return self.person(self._db.execute(insert, (name, name.lower())).lastrowid or 0)

    def standing(self, person: Person) -> Standing:
        return Standing(*self._get(person, ", ".join(Standing._fields)))

    def note_login(self, person: Person, address: str, now: float) -> None:
        self._set(person, address=address, login_at=now)

    def set_password(self, person: Person, protected: str, now: float, keep_token: int = 0) -> None:
        self._set(person, password=protected, registered_at=self.standing(person).registered_at or now)
        self._db.execute("DELETE FROM tokens WHERE user = ? AND digest != ?", (person.id, digest(keep_token)))
        person.guest = False

    def set_admin(self, person: Person, admin: bool) -> None:
        self._set(person, admin=admin)

    def keep_token(self, person: Person, token: int, now: float) -> None:
        self._db.execute("REPLACE INTO tokens VALUES (?, ?, ?)", (digest(token), person.id, now))
        self._db.execute(
            "DELETE FROM tokens WHERE digest IN"
            " (SELECT digest FROM tokens WHERE user = ? ORDER BY used_at DESC LIMIT -1 OFFSET ?)",
            (person.id, TOKENS_PER_USER),
        )

    def token_holder(self, token: int, now: float) -> int | None:
        query = "SELECT user FROM tokens WHERE digest = ? AND used_at > ?"
        holder: int | None = self._value(query, digest(token), now - TOKEN_SECONDS)
        return holder

    def revoke_token(self, token: int) -> None:
        self._db.execute("DELETE FROM tokens WHERE digest = ?", (digest(token),))

    def block(self, person: Person, reason: str) -> None:
        self._set(person, blocked=reason)
        self._db.execute("DELETE FROM tokens WHERE user = ?", (person.id,))

    def ban_address(self, person: Person, until: float) -> None:
        self._db.execute(
            "REPLACE INTO bans SELECT address, handle, ? FROM users WHERE id = ?", (until, person.id)
        )

    def is_banned(self, address: str, now: float) -> bool:
        return bool(self._value("SELECT 1 FROM bans WHERE address = ? AND until > ?", address, now))

    def unblock(self, person: Person) -> None:
        self._set(person, blocked=None)
        self._db.execute("DELETE FROM bans WHERE handle = ?", (person.name.lower(),))

    def profile(self, person: Person) -> Profile:
        return Profile(*self._get(person, ", ".join(Profile._fields)))

    def set_profile(self, person: Person, profile: Profile, shows_email: bool) -> None:
        self._set(person, shows_email=shows_email, **profile._asdict())
        person.shows_email = shows_email

    def picture(self, person: Person) -> bytes:
        return self._get(person, "picture")[0] or b""

    def set_picture(self, person: Person, picture: bytes) -> None:
        self._set(person, picture=picture)
        person.has_picture = True

    def last_offer(self, person: Person) -> bytes:
        return self._get(person, "last_offer")[0] or b""

    def set_last_offer(self, person: Person, frame: bytes) -> None:
        self._set(person, last_offer=frame)

    def set_rating(self, person: Person, rating: Rating, now: float) -> None:
        self._set(person, **rating._asdict())
        self._db.execute(
            "REPLACE INTO ratings VALUES (?, ?, ?)", (person.id, int(now // DAY), rating.strength)
        )
        person.rating = rating

    def rating_history(self, person: Person) -> dict[int, float]:
        """The rating at the end of each day on which it changed."""
        return dict(self._db.execute("SELECT day, strength FROM ratings WHERE user = ?", (person.id,)))

    def meet(self, person: Person, other: Person, now: float) -> bool:
        """Note whom a name stands for in private chat. Say whether it stood for somebody else before."""
        key = (person.id, other.name.lower())
        known = self._value("SELECT guest FROM acquaintances WHERE user = ? AND handle = ?", *key)
        if other.guest and known != other.id:
            self._db.execute("REPLACE INTO acquaintances VALUES (?, ?, ?, ?)", (*key, other.id, now))
        elif known and not other.guest:  # an account keeps its name for good
            self._db.execute("DELETE FROM acquaintances WHERE user = ? AND handle = ?", key)
        return known not in (None, other.id)

    def memos(self, reader: Person) -> list[tuple[str, float, str]]:
        query = "SELECT writer, written_at, text FROM memos WHERE reader = ? ORDER BY rowid"
        return self._db.execute(query, (reader.id,)).fetchall()

    def add_memo(self, reader: Person, writer: Person, text: str, now: float) -> None:
        self._db.execute("INSERT INTO memos VALUES (?, ?, ?, ?)", (reader.id, writer.name, now, text))

    def delete_memos(self, reader: Person) -> None:
        self._db.execute("DELETE FROM memos WHERE reader = ?", (reader.id,))

    def delete_memos_from(self, reader: Person, writer: str, until: int) -> None:
        """`until` is in milliseconds, as a memo's time was rounded for the wire."""
        self._db.execute(
            "DELETE FROM memos WHERE reader = ? AND lower(writer) = ? AND written_at * 1000 < ? + 1",
            (reader.id, writer.lower(), until),
        )

    def prune(self, now: float) -> None:
        """Forget old tokens and bans, and guests who have left nothing behind."""
        self._db.execute("DELETE FROM tokens WHERE used_at <= ?", (now - TOKEN_SECONDS,))
        self._db.execute("DELETE FROM acquaintances WHERE met_at <= ?", (now - ACQUAINTANCE_SECONDS,))
        self._db.execute("DELETE FROM bans WHERE until <= ?", (now,))
        gone = self._db.execute(
            "SELECT id FROM users WHERE password IS NULL"
            " AND (handle IS NULL OR login_at <= iif(blocked IS NULL, ?, ?)) AND NOT EXISTS"
            " (SELECT 1 FROM games WHERE black = users.id OR white = users.id OR owner = users.id)",
            (now - DAY, now - GUEST_BLOCK_SECONDS),
        ).fetchall()
        self._db.executemany(
            "DELETE FROM users WHERE id = ?", [row for row in gone if row[0] not in self._people]
        )
