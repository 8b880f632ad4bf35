"""Serves the page and its questions, on loopback and to that page alone."""

import re
import socketserver
import sys
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl

import msgspec

from wirebook.runtime.errors import WirebookError
from wirebook.runtime.message import Origin
from wirebook.tools.viewer.viewer import Outdated, Viewer

HOST = "127.0.0.1"
MAX_PASTE = 16 * 1024 * 1024
"""In bytes."""

# With any port, so that `ssh -L` works. Another name would be a page that made its own point here.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?", re.IGNORECASE)
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src-attr 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Question(msgspec.Struct):
    """The parameters of all questions."""

    tab: str = ""
    packet: int = 0
    offset: int = 0
    reading: int = 0
    query: str = ""
    start: int = 0
    count: int = 0
    around: int | None = None
    number: int = 0
    candidate: int | None = None
    message: str = ""
    path: str = ""
    first: int = 1
    last: int | None = None


class _Paste(msgspec.Struct):
    text: str
    origin: Origin
    phase: str | None = None
    remember: str = ""


_ANSWERS: dict[str, Callable[[Viewer, _Question], object]] = {
    "/api/status": lambda v, q: v.status(q.tab, (q.packet, q.offset)),
    "/api/rows": lambda v, q: v.browser(q.reading).rows(q.query, q.start, q.count, q.around),
    "/api/number": lambda v, q: v.browser(q.reading).reading.store.at((q.packet, q.offset), q.number),
    "/api/frame": lambda v, q: v.browser(q.reading).frame(q.number, q.candidate),
    "/api/example": lambda v, q: v.browser(q.reading).example(q.number),
    "/api/plot": lambda v, q: v.browser(q.reading).plot(q.query, q.message, q.path, max(1, q.first), q.last),
}


def _static_files() -> dict[str, bytes]:
    found = {f"/{file.name}": file.read_bytes() for file in files(__package__).joinpath("static").iterdir()}
    return found | {
        "/palette.css": files("wirebook.generate.html").joinpath("templates/palette.css").read_bytes()
    }


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # where it would let two programs share a port
    request_queue_size = 64

    def __init__(self, viewer: Viewer, port: int) -> None:
        self.viewer, self.files = viewer, _static_files()
        try:
            super().__init__((HOST, port), _Handler)
        except OSError as error:
            raise WirebookError(f"cannot listen on port {port}: {error.strerror}") from None

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A page may be closed at any moment.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        path, _, parameters = self.path.partition("?")
        name = "/index.html" if path == "/" else path
        if self._is_foreign(is_page=path == "/"):
            self._refuse(HTTPStatus.FORBIDDEN, "the viewer answers only its own page")
        elif name in self.server.files:
            self._send(
                HTTPStatus.OK, _TYPES.get(name.rpartition(".")[2], "text/plain"), self.server.files[name]
            )
        elif answer := _ANSWERS.get(path):
            given = dict(parse_qsl(parameters))
            self._answer(lambda: answer(self.server.viewer, msgspec.convert(given, _Question, strict=False)))
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        size = self.headers.get("Content-Length", "")
        if self._is_foreign(is_page=False):
            self._refuse(HTTPStatus.FORBIDDEN, "the viewer answers only its own page")
        elif self.path.partition("?")[0] != "/api/paste":
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")
        elif not re.fullmatch("[0-9]{1,12}", size) or int(size) > MAX_PASTE:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"paste at most {MAX_PASTE // 2**20} MiB")
        else:
            self._answer(lambda: self._paste(self.rfile.read(int(size))))

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal stays quiet."""

    def _paste(self, body: bytes) -> None:
        paste = msgspec.json.decode(body, type=_Paste)
        self.server.viewer.paste(paste.text, paste.origin, paste.phase, paste.remember)

    def _is_foreign(self, is_page: bool) -> bool:
        """A link from elsewhere may open the page, which holds no data."""
        host, site = self.headers.get("Host", ""), self.headers.get("Sec-Fetch-Site", "none")
        if not _OWN_HOST.fullmatch(host) or self.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return True
        return not is_page and site not in ("same-origin", "none")

    def _answer(self, answer: Callable[[], object]) -> None:
        try:
            self._send(HTTPStatus.OK, "application/json", msgspec.json.encode(answer()))
        except Outdated as error:
            self._send(HTTPStatus.OK, "application/json", _error(str(error), isOutdated=True))
        except WirebookError as error:  # The user's own mistake, such as half a filter, is an answer too.
            self._send(HTTPStatus.OK, "application/json", _error(str(error)))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self.close_connection = True  # A body may be unread.
        self._send(status, "application/json", _error(reason))

    def _send(self, status: HTTPStatus, type: str, body: bytes) -> None:
        self.send_response(status)
        headers = _HEADERS | {"Content-Type": f"{type}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def _error(reason: str, **more: object) -> bytes:
    return msgspec.json.encode({"error": reason, **more})
