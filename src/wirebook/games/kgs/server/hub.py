"""The core under asyncio. Every transport plugs in here."""

import asyncio
import logging
import math
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path
from weakref import WeakValueDictionary

from wirebook.protocols import kgs

from .core import Core
from .limits import Limits
from .people import Session
from .post import Link, Post
from .requests import Job
from .storage import StorageError, Store, sole_use

log = logging.getLogger("kgsd")

CPU_SHARE = 0.1  # of one core: the most that a session's requests may take, whatever their number
HASHING_THREADS = 2


class Hub:
    def __init__(self, store: Store, limits: Limits) -> None:
        self.limits = limits
        self.failure: sqlite3.Error | None = None
        self.closed_connections = 0
        self.stopped = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._epoch = time.time() - time.monotonic()
        self.core = Core(store, self._now(), limits)
        self._post = Post()
        self._hashing = ThreadPoolExecutor(HASHING_THREADS, "kgsd-scrypt")
        self._hashing_turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._flushing = False
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = math.inf
        self._flush()

    def _now(self) -> float:
        """Seconds since 1970, except that setting the system's clock moves nobody's game clock."""
        return self._epoch + time.monotonic()

    def connect(self, address: str, link: Link) -> Session:
        """`address` is the client's own IP address, not a proxy's."""
        session = Session(address, 0, closed=True)
        if not self.stopped.is_set():
            with self._turn():
                session = self.core.connect(address, self._now())
                self._post.links[session] = link
        if session not in self._post.links:
            link.close()
        return session

    async def receive(self, session: Session, message: kgs.client.Message) -> None:
        """Handle a request. This waits if the session is over its rate, or has a password to hash."""
        if (wait := self.core.ready_at(session) - self._now()) > 0:
            await asyncio.sleep(wait)
        if self.stopped.is_set():
            return
        job = None
        with self._turn(session):
            started = time.thread_time()
            job = self.core.receive(session, message, self._now())
            self.core.charge(session, (time.thread_time() - started) / CPU_SHARE * self.limits.message_rate)
        if job:
            await self._work(session, job)

    async def _work(self, session: Session, job: Job) -> None:
        await asyncio.sleep(job.not_before - self._now())
        # An address has few jobs in the threads' queue, so its crowd of logins holds up nobody else's.
        async with self._hashing_turns.setdefault(session.address, asyncio.Semaphore(HASHING_THREADS)):
            if self.stopped.is_set():
                return
            result = await self._loop.run_in_executor(self._hashing, job.work)
        if not self.stopped.is_set():
            with self._turn(session):
                self.core.finish(session, job, result, self._now())

    def disconnect(self, session: Session) -> None:
        self._post.links.pop(session, None)
        self.closed_connections += 1
        if not self.stopped.is_set():
            with self._turn():
                self.core.disconnect(session, self._now())

    def sgf(self, game_id: int, token: int | None) -> bytes | None:
        """A game as an SGF file: `None` if there is none that the holder of this resume token may see."""
        self._flush()
        return None if self.stopped.is_set() else self.core.sgf(game_id, token)

    def replay(self, game_id: int, token: int | None) -> list[kgs.server.Message] | None:
        """Likewise, as the messages that show it."""
        self._flush()
        return None if self.stopped.is_set() else self.core.replay(game_id, token)

    def log_out(self, token: int) -> bool:
        """End a resume token. Say whether that is stored."""
        if not self.stopped.is_set():
            with self._turn():
                self.core.log_out(token, self._now())
            self._flush()
        return not self.stopped.is_set()

    def stop(self) -> None:
        """Store the clocks, send what is waiting, and close every connection."""
        if not self.stopped.is_set():
            with self._turn():
                self.core.shut_down(self._now())
            self._flush()
            self._halt()

    @contextmanager
    def _turn(self, culprit: Session | None = None) -> Iterator[None]:
        """Around each call to the core. All the calls of one turn of the loop share a commit."""
        try:
            yield
        except sqlite3.Error as error:
            self._halt(error)
        except Exception:
            log.exception("A fault in the server")
            if culprit:
                with self._turn():
                    self.core.disconnect(culprit, self._now())
        if not self._flushing:
            self._flushing = True
            self._loop.call_soon(self._flush)

    def _flush(self) -> None:
        self._flushing = False
        if self.stopped.is_set():
            return
        try:
            deliveries = self.core.flush()
        except sqlite3.Error as error:
            self._halt(error)
            return
        self._post.deliver(deliveries)
        if self.core.wake_at < self._alarm_at:
            if self._alarm:
                self._alarm.cancel()
            self._alarm_at = self.core.wake_at
            self._alarm = self._loop.call_later(max(self._alarm_at - self._now(), 0.001), self._wake)

    def _wake(self) -> None:
        self._alarm_at = math.inf
        with self._turn():
            self.core.tick(self._now())

    def _halt(self, failure: sqlite3.Error | None = None) -> None:
        """After a failure, memory is ahead of storage: going on would tell of moves that are lost."""
        self.failure = self.failure or failure
        self.stopped.set()
        if self._alarm:
            self._alarm.cancel()
        self._hashing.shutdown(wait=False, cancel_futures=True)
        self._post.close_all()


@asynccontextmanager
async def open_hub(data: Path, limits: Limits | None = None) -> AsyncIterator[Hub]:
    """A hub on the database in this folder. `StorageError` if that cannot be opened, or later fails."""
    with sole_use(data), closing(Store(data)) as store:
        try:
            hub = Hub(store, limits or Limits())
        except sqlite3.Error as error:
            raise StorageError(f"cannot read the database in {data}: {error}") from error
        try:
            yield hub
        finally:
            hub.stop()
        if hub.failure:
            raise StorageError(f"cannot write to the database in {data}: {hub.failure}") from hub.failure
