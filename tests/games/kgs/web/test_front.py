"""The web server by itself: its guards, its limits and what it does with bad input."""

import asyncio
import io
from contextlib import asynccontextmanager

import aiohttp
import pytest

from wirebook.games.kgs.server import Limits, open_hub
from wirebook.games.kgs.web import doorman, link, serve_web
from wirebook.games.kgs.web.guards import Guards


@pytest.fixture
def site(tmp_path):
    @asynccontextmanager
    async def site(limits=None, **options):
        async with (
            open_hub(tmp_path, limits) as hub,
            serve_web(hub, "127.0.0.1", 0, **options) as port,
            aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http,
        ):
            yield http

    return site


async def send(socket, message, /, **fields):
    await socket.send_json({"origin": "client", "message": message, "fields": fields})


async def receive(socket, *names):
    while (line := await socket.receive_json(timeout=30))["message"] not in names:
        pass
    return line


async def log_in(http, name, **options):
    socket = await http.ws_connect("/ws", **options)
    await send(socket, "login", name=name)
    return socket, (await receive(socket, "login_done", "login_blocked"))["message"]


async def test_every_answer_carries_the_security_policy(site):
    async with site() as http:
        for path, status in {
            "/": 200,
            "/static/js/main.js": 200,
            "/games/1.sgf": 404,
            "/static/": 403,
        }.items():
            response = await http.get(path)
            assert response.status == status
            assert "default-src 'none'; script-src 'self';" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("localhost:8080", "http://localhost:8080", 200),
        ("[::1]:8080", None, 200),
        ("go.example", "https://go.example", 200),
        ("127.0.0.1:8080", "https://GO.example:443", 200),
        ("other.example", "http://other.example", 421),
        ("", None, 421),
        ("localhost:8080", "http://localhost:8081", 403),
        ("go.example", "https://go.example.other.example", 403),
        ("localhost", "null", 403),
    ],
)
async def test_host_and_origin(site, host, origin, status):
    headers = {"Host": host} | ({"Origin": origin} if origin else {})
    async with site(origins=["https://go.example/"]) as http:
        assert (await http.get("/", headers=headers)).status == status


async def test_another_sites_page_gets_no_socket(site):
    async with site() as http:
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect("/ws", origin="https://other.example")


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "real"),
    [
        ("192.0.2.1", ["198.51.100.1"], "192.0.2.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["198.51.100.1, 192.0.2.1"], "192.0.2.1"),
        ("::ffff:10.0.0.1", ["198.51.100.1", "2001:db8::1 , 10.0.0.2"], "2001:db8::1"),
        ("10.0.0.1", ["198.51.100.1, unknown"], "10.0.0.1"),
    ],
)
def test_only_trusted_proxies_are_believed(peer, forwarded_for, real):
    assert Guards("", [], ["10.0.0.0/8"]).real_address(peer, forwarded_for) == real


@pytest.mark.parametrize("origin", ["go.example", "ftp://go.example", "https://", "https://go.example:x"])
def test_a_bad_origin_is_named(origin):
    with pytest.raises(ValueError, match="is not a web address like"):
        Guards("", [origin], [])


@pytest.mark.parametrize(("proxies", "second"), [(["127.0.0.1"], "login_done"), ([], "login_blocked")])
async def test_limits_count_the_real_address(site, proxies, second):
    async with site(Limits(connections_per_address=1), proxies=proxies) as http:
        visits = [
            await log_in(http, name, headers={"X-Forwarded-For": address})
            for name, address in {"ann": "192.0.2.1", "bob": "192.0.2.2", "cy": "192.0.2.1"}.items()
        ]
        assert [answer for _, answer in visits] == ["login_done", second, "login_blocked"]


async def test_connections_that_ask_for_nothing_are_limited_too(tmp_path, monkeypatch):
    monkeypatch.setattr(doorman, "SPARE_CONNECTIONS", 1)
    async with (
        open_hub(tmp_path, Limits(connections_per_address=1)) as hub,
        serve_web(hub, "127.0.0.1", 0) as port,
    ):
        for _ in range(2):  # places come free again
            *admitted, (refused, last) = [await asyncio.open_connection("127.0.0.1", port) for _ in range(3)]
            assert await refused.read() == b""
            last.close()
            for reader, writer in admitted:
                writer.write(b"GET / HTTP/1.0\r\nHost: localhost\r\n\r\n")
                assert b"200 OK" in await reader.read()
                writer.close()


async def test_a_bad_message_is_explained_and_many_end_the_connection(site):
    bad = {
        "{": "truncated",
        "[" * 100_000: "recursion",
        '{"origin": "server", "message": "login_done", "fields": {}}': "must be client",
        '{"message": "game_move", "fields": {"channel": 1, "x": "a", "y": 0}}': "x",
    }
    async with site() as http:
        socket, _ = await log_in(http, "ann")
        for text, cause in bad.items():
            await socket.send_str(text)
            assert cause in (await socket.receive_json())["error"]
        await send(socket, "req_stats")
        await receive(socket, "stats")
        for _ in range(link.MAX_BAD_MESSAGES - len(bad)):
            await socket.send_bytes(b"\xff")
        assert len([line async for line in socket]) == link.MAX_BAD_MESSAGES - len(bad)


async def test_an_oversized_message_ends_the_connection(site):
    async with site() as http:
        socket, _ = await log_in(http, "ann")
        await socket.send_str(" " * (link.MAX_MESSAGE_BYTES + 1))
        assert (await socket.receive()).type in (aiohttp.WSMsgType.CLOSE, aiohttp.WSMsgType.CLOSED)


async def test_a_browser_that_stops_reading_is_dropped_and_others_go_on(site):
    async with site(Limits(queue_bytes=200_000, message_rate=10**6)) as http:
        (slow, _), (talker, _) = await log_in(http, "slow"), await log_in(http, "talker")
        await send(talker, "list_rooms", group="main")
        room = (await receive(talker, "upd_rooms"))["fields"]["rooms"][0]["channel"]
        for socket in (slow, talker):
            await send(socket, "join_room", channel=room, user={"name": ""})
            await receive(socket, "join_room")
        async with asyncio.timeout(60):
            while True:
                await send(talker, "msg_room", channel=room, name="", message="囲" * 4000)
                if (line := await receive(talker, "msg_room", "part_room"))["message"] == "part_room":
                    break
        assert line["fields"]["user"]["name"] == "slow"


async def test_an_sgf_file_that_cannot_be_read_says_why_and_what_would_help(site):
    async with site() as http:
        latin = "(;PB[José])".encode("cp1252")
        assert (await (await http.post("/sgf", data=latin)).json())["needs"] == "encoding"
        assert "José" in await (await http.post("/sgf?encoding=cp1252", data=latin)).text()
        assert (await http.post("/sgf?encoding=%00&number=x", data=latin)).status == 422
        response = await http.post("/sgf", data=io.BytesIO(bytes(9 * 2**20)))
        assert (response.status, await response.json()) == (
            413,
            {"error": "an SGF file may have 8 MiB at most"},
        )
