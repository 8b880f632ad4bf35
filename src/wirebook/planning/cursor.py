"""The position in a reader that is being planned."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wirebook.plan.shapes import POSITION
from wirebook.plan.statements import (
    Close,
    Format,
    Let,
    Load,
    Mark,
    Need,
    Open,
    Procedure,
    TracedMember,
    Wait,
    While,
)
from wirebook.plan.terms import Const, Length, Slice, StartsWith, Term, Var, binary, op
from wirebook.planning.builder import Block, Builder
from wirebook.planning.words import Word, word_shape, words_of
from wirebook.runtime.error_codes import ErrorCode


@dataclass
class _Run:
    """Neighbouring members of fixed size share one test for room, and one Load."""

    room: Need | Wait
    load: Load
    stop: Term
    end: Term | None


class Cursor(Builder):
    """`here` is a term such as `pos + 6`, so passing a member of fixed size takes no statement."""

    def __init__(self, procedure: Procedure, *, traced: bool, lenient: bool) -> None:
        super().__init__(procedure)
        self.here: Term = Const(0)
        self.end: Term | None = None
        """Where the bytes end for the member at hand. A stream has no such place: its reader waits."""
        self.traced = traced
        self.lenient = lenient
        """It looks only for the frame's end or id, so it passes over text and checksums."""
        self.known_byte: Term | None = None
        """A position that the code has seen to be before the end."""
        self._run: _Run | None = None

    @property
    def remaining(self) -> Term | None:
        return self.end and self.end - self.here

    def take(self, parts: list[tuple[Var | None, Format]], path: str) -> Term:
        """Loads a member of fixed size, and gives its position."""
        at, run = self.here, self._run
        size = sum(format.size for _, format in parts)
        # On a stream, waiting for a whole run could outlast the frame of a shorter rival.
        stands_alone = self.traced or self.procedure.mode == "scan"
        if stands_alone or not run or (run.stop, run.end) != (at, self.end):
            run = self._run = _Run(
                Need(at, self.end, []) if self.end else Wait(at), Load(at, []), at, self.end
            )
            self.add(run.room)
            self.add(run.load)
        self.here = run.stop = at + size
        run.load.parts += parts
        if isinstance(run.room, Need):
            run.room.members.append((path, size))
        else:
            run.room.length = run.stop
        return at

    def take_words(
        self, size: int, little: bool, signed: bool, path: str, swapped: bool = False
    ) -> list[tuple[Word, Term]]:
        words = words_of(size, little, signed, swapped)
        loaded = [(word, self.var(path, word_shape(word[1]))) for word in words]
        self.take([(variable, format) for (_, format), variable in loaded], path)
        return list(loaded)

    def ahead(self, size: Term, path: str) -> Term:
        """The position `size` bytes on, once those bytes are known to be there."""
        self.fail_if(size < 0, ErrorCode.NEGATIVE, path, self.here, "size", size)
        if self.remaining:
            code = ErrorCode.CUT_SHORT if isinstance(size, Const) else ErrorCode.NO_ROOM
            self.fail_if(size > self.remaining, code, path, self.here, size, self.remaining)
        else:
            self.add(Wait(self.here + size))
        return self.position("stop", self.here + size)

    def position(self, name: str, value: Term) -> Term:
        return value if isinstance(value, Var | Const) else self.let(name, value, POSITION)

    def must_be_at(self, stop: Term, path: str) -> None:
        self.fail_if(self.here.differs(stop), ErrorCode.LEFT_OVER, path, self.here, stop - self.here)
        self.here = stop

    def wait_for_more(self) -> None:
        self.add(Wait(self.let("wanted", Length() + 1)))

    def await_pattern(self, pattern: bytes) -> None:
        """On a stream, waits for as long as what has come could still become these bytes."""
        if not self.end:
            could_be = StartsWith(binary(pattern), Slice(self.here, Length()))
            with self.inside(While(op("and", Length() < self.here + len(pattern), could_be))):
                self.wait_for_more()

    def sees(self, pattern: bytes) -> Term:
        return StartsWith(Slice(self.here, self.end or Length()), binary(pattern))

    def movable(self) -> Var:
        """Makes `here` a variable, for a block to move."""
        self.here = position = self.let("pos", self.here, POSITION)
        return position

    @contextmanager
    def moving(self, position: Var, block: Block) -> Iterator[None]:
        with self.inside(block):
            yield
            self.add(Let(position, self.here))
        self.jump(position)

    def jump(self, position: Term) -> None:
        self.here, self._run, self.known_byte = position, None, None

    @contextmanager
    def ending_at(self, end: Term) -> Iterator[None]:
        outer, self.end, self.known_byte = self.end, end, None
        yield
        self.end = outer

    def open(self, subject: TracedMember | Term | Mark | None, at: Term | None = None) -> None:
        if self.traced and subject:
            self.add(Open(subject, at or self.here))

    def close(self, value: Term | None, at: Term | None = None) -> None:
        if self.traced:
            self.add(Close(value, at or self.here))
