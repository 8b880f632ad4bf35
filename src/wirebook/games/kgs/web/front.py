"""The web server: the page's files, its WebSocket, and games as files."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, closing
from pathlib import Path

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from wirebook.games.kgs.server import Hub

from .doorman import Doorman
from .files import MAX_SGF_BYTES, GameFiles, token_of
from .guards import Guards, Network
from .link import CLOSE_SECONDS, BrowserLink

STATIC = Path(__file__).parent / "static"

IDLE_SECONDS = 30  # for a connection that has no request under way

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "private, no-cache",  # so that the page is never older than its server
}


@asynccontextmanager
async def serve_web(
    hub: Hub,
    host: str,
    port: int,
    *,
    origins: Iterable[str] = (),
    proxies: Iterable[str | Network] = (),
    tls: ssl.SSLContext | None = None,
) -> AsyncIterator[int]:
    """Serve the board, and give its port. OSError if that is busy; ValueError for a bad origin or proxy."""
    guards = Guards(host, origins, proxies)
    app = Front(hub, guards).app()
    runner = web.AppRunner(
        app, access_log=None, keepalive_timeout=IDLE_SECONDS, shutdown_timeout=CLOSE_SECONDS
    )
    await runner.setup()
    try:
        assert runner.server
        doorman = Doorman(runner.server, hub.limits, guards)
        with closing(
            await asyncio.get_running_loop().create_server(doorman, host, port, ssl=tls)
        ) as listener:
            yield listener.sockets[0].getsockname()[1]
    finally:
        await runner.cleanup()


class Front:
    def __init__(self, hub: Hub, guards: Guards) -> None:
        self._hub, self._guards = hub, guards
        self._links: set[BrowserLink] = set()

    def app(self) -> web.Application:
        app = web.Application(middlewares=[self._check], client_max_size=MAX_SGF_BYTES)
        app.router.add_get("/", self._page)
        app.router.add_get("/ws", self._socket)
        app.router.add_routes(GameFiles(self._hub).routes())
        app.router.add_post("/logout", self._log_out)
        app.router.add_static("/static", STATIC)
        app.on_response_prepare.append(self._add_headers)
        app.on_shutdown.append(self._close_links)
        return app

    @web.middleware
    async def _check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get(hdrs.HOST, "")
        if not self._guards.knows_host(host):
            raise web.HTTPMisdirectedRequest(
                text="This server does not go by that name. To allow it, start kgsd with --web-origin.\n"
            )
        if not self._guards.allows_origin(request.headers.get(hdrs.ORIGIN), request.scheme, host):
            raise web.HTTPForbidden(
                text="That origin may not use this server. To allow it, start kgsd with --web-origin.\n"
            )
        return await handler(request)

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(HEADERS)

    async def _close_links(self, app: web.Application) -> None:
        for link in self._links:
            link.close()

    async def _page(self, request: web.Request) -> web.StreamResponse:
        return web.FileResponse(STATIC / "index.html")

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        forwarded_for = request.headers.getall(hdrs.X_FORWARDED_FOR, ())
        link = BrowserLink(self._hub, request)
        self._links.add(link)
        try:
            return await link.serve(self._guards.real_address(request.remote or "", forwarded_for))
        finally:
            self._links.remove(link)

    async def _log_out(self, request: web.Request) -> web.StreamResponse:
        """Unlike `quit`, it needs no login, which would displace the account's session elsewhere."""
        if (token := token_of(request)) and not self._hub.log_out(token):
            raise web.HTTPServiceUnavailable(text="The server is stopping.\n")
        return web.Response(status=204)
