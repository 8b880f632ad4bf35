"""Finds where a frame ends and which message it holds, with the functions of a generated module."""

import copy
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar

from wirebook.runtime.engine.program import Program
from wirebook.runtime.engine.streams import PassOver, noise_passer
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.errors import DecodeError
from wirebook.runtime.kinds import Kind, Scan
from wirebook.runtime.message import Message, Origin, Unknown

M = TypeVar("M", bound=Message, covariant=True)

Buffer: TypeAlias = bytes | bytearray | memoryview


@dataclass(frozen=True)
class Resync:
    """How a reader of a stream finds frames among noise. It is part of the plan.

    The reader is *lost* from a skipped byte or a bad frame until it takes a frame that is not bad.

    1. A *candidate* starts with one of `sync`, if there are any, and has an end (by `measure` or `scan`)
       within the limit. The reader waits for the bytes that show this. If the input ends first, it is none.
    2. A candidate is *good* if a message reads it, or if no message claims its id, `checks_unknown` is set
       and `check_unknown` passes. A good candidate at the front is taken.
    3. Any other candidate at the front is *doubtful* if the reader is not lost, or if there is a `sync` and
       the candidate is followed by one or by the end of the input. If a good candidate starts inside a
       doubtful one, the reader skips to the first such. If none does, it takes the doubtful one: a bad frame,
       or an unknown one.
    4. Otherwise it skips one byte.
    5. A live reader that has waited for PATIENCE seconds, or for over LONG_WAIT bytes, skips to the first
       good candidate that has come whole. A doubtful one at the front is taken first if it ends before that,
       or if there is none and the time is up.
    6. The limit is `max_size`, but at most SMALL_FRAME while the *debt* is over MAX_DEBT_IN_FRAMES times
       that. What is tried and is not good adds its size, or else the bytes that were read, to the debt. Each
       byte that is taken or skipped pays off CREDIT_PER_BYTE. So time is linear in the input.
    7. A frame that lost some of its last `overlap` bytes may have been good with the next frame's first in
       their place. So where rule 4 follows a good frame, a reader that still has those bytes first looks for
       a good candidate that starts in them. They do not count as skipped.

    If `is_reliable`, the rules apply only from a place where no end can be found, until a frame is taken.
    Elsewhere a frame's end is believed, as without a Resync.
    """

    sync: tuple[bytes, ...]
    is_reliable: bool
    checks_unknown: bool
    overlap: int = 0


@dataclass(frozen=True)
class FrameReaders:
    """The generated functions for what surrounds messages."""

    max_size: int
    read_id: Callable[[bytes], int] | None = None
    check_unknown: Callable[[bytes], None] | None = None
    measure: Callable[[Any, int], int] | None = None
    scan_id: Callable[[Any, int], Generator[int, None, int]] | None = None
    scan_unknown: Scan | None = None
    delimits_itself: bool = False
    resync: Resync | None = None


class Framing(Generic[M]):
    """The frames of one origin in one phase."""

    def __init__(
        self,
        origin: Origin,
        phase: str | None,
        kinds: Sequence[Kind],
        frame: FrameReaders,
        by_id: Mapping[int, Sequence[int]],
        others: Sequence[int],
    ) -> None:
        self.origin, self.phase = origin, phase
        self.max_size = frame.max_size
        self.measure = frame.measure
        """For frames by length: `(data, start)` gives the frame's size, or 0 while its header is cut."""
        self.scan = self._scan if frame.delimits_itself else None
        """For frames that end where their message does: see `_scan`."""
        self.read_id = frame.read_id
        self.resync = frame.resync
        self._frame = frame
        self._loose = [kinds[index] for index in others]
        self._by_id: dict[int | None, list[Kind]] = {
            id: [kinds[at] for at in each] for id, each in by_id.items()
        }
        if not frame.read_id:
            self._by_id[None] = self._loose
        self.encode: Callable[[Any], bytes] | None = None
        """The native engine's, with any proof. It raises ValueError for whatever it leaves to Python."""
        self.pass_over: PassOver | None = None
        """The native engine's, if there is a Resync."""
        self.quick_measure: Callable[[bytearray, int], int] | None = None
        """The native engine's. Where frames have no length, it gives 0 unless one has come whole."""

    def run_natively(self, program: Program, state: tuple[int, ...]) -> None:
        """Puts the engine in front of the Python codec."""
        where = self.origin, self.phase
        self.refuse = partial(_refuse, self.decode)
        self.decode = program.function(("decode", *where), state, 1, self.decode, self.refuse)  # type: ignore[method-assign]
        self.encode = program.function(("encode", *where), state, 1, _give_up)
        if self.measure or self.scan:
            otherwise = self.measure or (lambda *_: 0)
            self.quick_measure = program.function(("measure", *where), state, 2, otherwise)
            self.measure = self.measure and self.quick_measure
        if self.resync and self.quick_measure:
            rules = self.resync.sync, self.resync.checks_unknown, not self.scan
            self.pass_over = noise_passer(self.quick_measure, self.decode, *rules)

    def candidates(self, id: int | None) -> Sequence[Kind]:
        """The messages that claim an id, in the order in which they are tried."""
        return self._by_id.get(id) or [kind for kind in self._loose if kind.claims(id)]

    def identify(self, frame: bytes) -> int | None:
        if len(frame) > self.max_size:
            raise self._too_large(len(frame), 0)
        return self.read_id(frame) if self.read_id else None

    def decode(self, frame: Buffer) -> M:
        if type(frame) is not bytes:
            frame = memoryview(frame).tobytes()
        id = self.identify(frame)
        attempts: tuple[DecodeError, ...] = ()
        for kind in self._by_id.get(id) or self.candidates(id):
            try:
                message: M = kind.read(frame)
                return message
            except DecodeError as error:
                error.message_name = kind.name
                attempts += (error,)
        if attempts:
            raise _none_fits(attempts)
        return self.unclaimed(id, frame)  # type: ignore[return-value]

    def split(self, datagram: bytes) -> list[bytes]:
        """The frames in a datagram, as `plan.protocol.FramePlan` says."""
        frames, at = [], 0
        with suppress(DecodeError):
            while self.measure and 0 < (size := self.measure(datagram, at)) < len(datagram) - at:
                frames.append(datagram[at : at + size])
                at += size
            if at and size == len(datagram) - at:
                return [*frames, datagram[at:]]
        return [*frames, datagram[at:]] if self.resync else [datagram]

    def unclaimed(self, id: int | None, frame: bytes) -> Unknown:
        if id is None:
            when = f" in phase {self.phase}" if self.phase else ""
            raise DecodeError(ErrorCode.NO_MESSAGE, "", 0, (self.origin, when))
        if self._frame.check_unknown:
            self._frame.check_unknown(frame)
        return Unknown(self.origin, id, frame, self.phase)

    def _scan(self, buffer: bytearray, start: int) -> Generator[int, None, int]:
        """Yield each buffer length to wait for, and return where the frame at `start` ends.

        The buffer may only grow meanwhile. After a DecodeError the stream cannot be followed.
        """
        if self.quick_measure and (size := self.quick_measure(buffer, start)):
            return start + size
        try:
            return (yield from self._find_end(buffer, start))
        except DecodeError as error:
            for each in (error, *error.attempts):
                each.offset -= start
            raise

    def _find_end(self, buffer: bytearray, start: int) -> Generator[int, None, int]:
        frame = self._frame
        id = (yield from self._limited(frame.scan_id(buffer, start), start)) if frame.scan_id else None
        kinds = self.candidates(id)
        if not kinds and frame.scan_unknown:
            return (yield from self._end_by(frame.scan_unknown, buffer, start))
        if not kinds:
            which = "of this side" if id is None else f"with id {id:#x}"
            raise DecodeError(ErrorCode.NO_END, "", start, (which,))
        ends, attempts = [], []
        for kind in kinds:
            assert kind.scan
            try:
                ends.append((yield from self._end_by(kind.scan, buffer, start)))
                if kinds[1:]:  # A scan passes over text and checksums, which may be what tells rivals apart.
                    kind.read(bytes(buffer[start : ends[-1]]))
                return ends[-1]
            except DecodeError as error:
                error.message_name = kind.name
                attempts.append(error)
        if not ends:
            raise _none_fits(attempts)
        return ends[0]  # The frame is bad, but the stream can go on.

    def _end_by(self, scan: Scan, buffer: bytearray, start: int) -> Generator[int, None, int]:
        end = yield from self._limited(scan(buffer, start), start)
        if end - start > self.max_size:
            raise self._too_large(end - start, start)
        return end

    def _limited(self, search: Generator[int, None, int], start: int) -> Generator[int, None, int]:
        try:
            while (wanted := next(search)) - start <= self.max_size:
                yield wanted
        except StopIteration as stop:
            return int(stop.value)
        raise self._too_large(wanted - start, start)

    def _too_large(self, size: int, start: int) -> DecodeError:
        return DecodeError(ErrorCode.FRAME_TOO_LARGE, "", start, (size, self.max_size))

    def ends_with_its_last_byte(self, frame: bytes) -> bool:
        """Whether a reader of a stream would take exactly this frame, whatever follows it."""
        try:
            next(self._scan(bytearray(frame), 0))
        except StopIteration as stop:
            return bool(stop.value == len(frame))
        except DecodeError:
            pass
        return False


def _refuse(decode: Callable[[bytes], object], frame: Buffer) -> NoReturn:
    raise DecodeError.deferred(decode, bytes(frame))


def _give_up(message: object) -> NoReturn:
    raise ValueError


def _none_fits(attempts: Sequence[DecodeError]) -> DecodeError:
    if len(attempts) == 1:
        return attempts[0]
    error = copy.copy(max(attempts, key=lambda attempt: attempt.offset))
    error.attempts = attempts
    return error
