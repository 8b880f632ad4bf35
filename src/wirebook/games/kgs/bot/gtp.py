"""Talking to an engine's process in the Go Text Protocol, version 2."""

import asyncio
import logging
import os
import re
import shlex
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

from wirebook.games.kgs import go

PASSWORD_VARIABLE = "KGSBOT_PASSWORD"
COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"  # so GTP has no names for points on a larger board
MAX_ANSWER = 1 << 16  # bytes
QUIT_SECONDS = 2
HINT_SECONDS = 5

_MODE_HINT = "the engine may need an option such as `--mode gtp`"

log = logging.getLogger("kgsbot")


class EngineError(Exception):
    """The engine cannot be used until it is started anew."""


class CommandFailed(EngineError):
    """The engine answered with `?`. It is still in good order, if the caller can do without."""


def vertex(point: go.Point, size: int) -> str:
    return "pass" if point == go.PASS else f"{COLUMNS[point[0]]}{size - point[1]}"


def parse_vertex(text: str, size: int) -> go.Point:
    if text.lower() == "pass":
        return go.PASS
    match = re.fullmatch(f"([{COLUMNS[:size]}])([0-9]{{1,2}})", text.upper())
    if not match or not 1 <= int(match[2]) <= size:
        raise EngineError(f"the engine named {text[:40]!r}, which is no point on a {size}x{size} board")
    return COLUMNS.index(match[1]), size - int(match[2])


class Gtp:
    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.commands: set[str] = set()
        self._command, self._timeout = command, timeout

    async def launch(self) -> None:
        """Run the engine. What it writes to standard error goes to ours."""
        try:
            self._process = await asyncio.create_subprocess_exec(
                *self._command,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env={name: value for name, value in os.environ.items() if name != PASSWORD_VARIABLE},
                limit=MAX_ANSWER,
            )
        except OSError as error:
            raise EngineError(f"cannot run {shlex.quote(self._command[0])}: {error.strerror}") from None
        # Some engines load for minutes, so silence is no fault yet. But it is more often a missing option.
        hint = asyncio.get_running_loop().call_later(
            HINT_SECONDS, log.warning, f"no answer yet; {_MODE_HINT}"
        )
        try:
            self.commands = set((await self.ask("list_commands")).split())
        except BaseException:
            await self.stop()
            raise
        finally:
            hint.cancel()

    async def stop(self) -> None:
        await _stop(self._process)

    async def ask(self, command: str, extra_seconds: float = 0) -> str:
        # Whatever a player wrote stays one command: `#` starts a comment, and a newline another command.
        line = "".join(sign if sign.isprintable() and sign != "#" else " " for sign in command)
        log.debug("engine < %s", line)
        seconds = self._timeout + extra_seconds
        try:
            async with asyncio.timeout(seconds):
                answer = await self._exchange(line)
        except TimeoutError:
            raise EngineError(f"the engine did not answer {line!r} in {round(seconds, 1):g} s") from None
        except (ConnectionError, EOFError):
            raise EngineError(f"the engine {await self._fate()} before it answered {line!r}") from None
        except ValueError:
            raise EngineError(f"the engine's answer to {line!r} is longer than {MAX_ANSWER} bytes") from None
        log.debug("engine > %r", answer)
        if answer.startswith("?"):
            raise CommandFailed(f"the engine refused {line!r}: {answer[1:].strip()[:200]!r}")
        return answer[1:].strip()

    async def ask_if_known(self, command: str) -> str | None:
        """The answer to a command that the engine need not have, and may refuse."""
        if command.split()[0] in self.commands:
            with suppress(CommandFailed):
                return await self.ask(command)
        return None

    async def _exchange(self, command: str) -> str:
        assert self._process.stdin and self._process.stdout
        if self._process.stdin.is_closing():
            raise EOFError
        self._process.stdin.write(f"{command}\n".encode())
        await self._process.stdin.drain()
        answer = ""
        while line := (await self._process.stdout.readline()).decode(errors="replace"):
            if answer and not line.strip():
                return answer
            answer = (answer + line).lstrip()
            if answer and answer[0] not in "=?":
                raise EngineError(
                    f"the engine answered {command!r} with {line.strip()[:80]!r}, which is not GTP; "
                    + _MODE_HINT
                )
            if len(answer) > MAX_ANSWER:
                raise ValueError
        raise EOFError

    async def _fate(self) -> str:
        with suppress(TimeoutError):
            status = await asyncio.wait_for(self._process.wait(), QUIT_SECONDS)
            return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        return "closed its output"


@asynccontextmanager
async def start(command: Sequence[str], timeout: float) -> AsyncIterator[Gtp]:
    gtp = Gtp(command, timeout)
    await gtp.launch()
    try:
        yield gtp
    finally:
        await gtp.stop()


async def _stop(process: asyncio.subprocess.Process) -> None:
    assert process.stdin
    try:
        if not process.stdin.is_closing():
            process.stdin.write(b"quit\n")
            process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), QUIT_SECONDS)
    finally:
        if process.returncode is None:
            process.kill()
            with suppress(TimeoutError):  # the wait outlasts the engine if a child of its holds the pipe
                await asyncio.wait_for(process.wait(), QUIT_SECONDS)
