"""Games as files: a recorded one as SGF or as messages, and an SGF file as the messages that upload it."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from aiohttp import hdrs, web

from wirebook.games.kgs import go
from wirebook.games.kgs.server import Hub
from wirebook.protocols import kgs

MAX_SGF_BYTES = 8 * 1024 * 1024
UPLOAD_SECONDS = 120
MAX_WAITING = 50
MAX_UPLOADS = 20  # each holds its file in memory
SHARE = 0.1  # of the server's time: anyone may ask, and games must not wait for it

_GAME = "/games/{id:[0-9]{1,18}}"
_NO_SUCH_GAME = "There is no such game, or it is private.\n"
_BUSY = "The server is busy with other files. Try again in a moment.\n"
_REMEDIES = {go.UnknownEncoding: "encoding", go.SeveralGames: "number"}  # the option that would help


class GameFiles:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._lock = asyncio.Lock()
        self._waiting = self._uploads = 0

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get(f"{_GAME}.sgf", self._sgf),
            web.get(f"{_GAME}.json", self._replay),
            web.post("/sgf", self._read),
        ]

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """One at a time, and after each a rest in proportion, which its own answer does not wait for."""
        if self._waiting >= MAX_WAITING:
            raise web.HTTPTooManyRequests(text=_BUSY)
        self._waiting += 1
        try:
            await self._lock.acquire()
        finally:
            self._waiting -= 1
        start = time.perf_counter()
        try:
            yield
        finally:
            rest = (time.perf_counter() - start) * (1 / SHARE - 1)
            asyncio.get_running_loop().call_later(rest, self._lock.release)

    async def _sgf(self, request: web.Request) -> web.Response:
        game = int(request.match_info["id"])
        async with self._turn():
            sgf = self._hub.sgf(game, token_of(request))
        if sgf is None:
            raise web.HTTPNotFound(text=_NO_SUCH_GAME)
        disposition = f'attachment; filename="{game}.sgf"'
        return web.Response(
            body=sgf, content_type="application/x-go-sgf", headers={hdrs.CONTENT_DISPOSITION: disposition}
        )

    async def _replay(self, request: web.Request) -> web.Response:
        async with self._turn():
            messages = self._hub.replay(int(request.match_info["id"]), token_of(request))
            if messages is None:
                raise web.HTTPNotFound(text=_NO_SUCH_GAME)
            return _json([kgs.to_json(message) for message in messages])

    async def _read(self, request: web.Request) -> web.Response:
        """It stores nothing: the page sends the pieces to a board of its own, under the usual limits."""
        if self._uploads >= MAX_UPLOADS:
            raise web.HTTPTooManyRequests(text=_BUSY)
        number = _number(request.query.get("number", ""))
        self._uploads += 1
        try:
            data = await asyncio.wait_for(request.read(), UPLOAD_SECONDS)
            async with self._turn():
                return await asyncio.to_thread(_as_upload, data, request.query.get("encoding"), number)
        except web.HTTPRequestEntityTooLarge:
            return _json({"error": f"an SGF file may have {MAX_SGF_BYTES // 2**20} MiB at most"}, 413)
        except (TimeoutError, ConnectionError):
            raise web.HTTPRequestTimeout(text="The file did not arrive in time.\n") from None
        finally:
            self._uploads -= 1


def _as_upload(data: bytes, encoding: str | None, number: int | None) -> web.Response:
    try:
        tree, left_out = go.from_sgf(data, encoding=encoding, number=number)
    except go.GoError as error:
        return _json({"error": str(error), "needs": _REMEDIES.get(type(error))}, 422)
    pieces = [kgs.to_json(kgs.client.SetTree(channel=0, tree=piece)) for piece in go.split(tree.records())]
    return _json({"size": tree.rules.size, "pieces": pieces, "left_out": left_out})


def _json(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")


def token_of(request: web.Request) -> int | None:
    return _number(request.headers.get(hdrs.AUTHORIZATION, "").removeprefix("Bearer "))


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) <= 20 else None
