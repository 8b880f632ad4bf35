"""The command, as an operator uses it."""

import socket
import sqlite3
import ssl
import subprocess
from contextlib import closing

import pytest

from tests.games.kgs.server.club import PASSWORD, Club, play
from tests.games.kgs.server.wire import Peer, kgsd, port_in
from tests.support import ROOT, program, run
from wirebook.games.kgs.client import password_number
from wirebook.games.kgs.server import Limits
from wirebook.protocols import kgs
from wirebook.protocols.kgs import client, server


def fails(*arguments, status=1):
    result = run("kgsd", *arguments)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False), result.stderr
    return result.stderr


async def test_looking_after_a_running_server(tmp_path):
    data, copy = tmp_path / "data", tmp_path / "copy"
    with kgsd(data) as process:
        assert process.banner.startswith("KGS protocol on 127.0.0.1:")
        ann = await Peer.log_in(process.port, "ann")
        assert "register it" in fails("admin", "ann", "--data", data)
        await ann.register(PASSWORD)
        assert run("kgsd", "--data", data, "admin", "ANN").stdout == "ann is now an administrator.\n"
        assert (await ann.ask(client.Gnotice(notice="hello"), server.Gnotice)).notice == "hello"
        run("kgsd", "password", "ann", "--data", data, input="\ufeffnew one \r\n\r\n")
        assert run("kgsd", "backup", copy, "--data", data).returncode == 0
        assert "exists already" in fails("backup", copy, "--data", data)
        assert "another kgsd" in fails("--data", data, "--port", 0)
        process.terminate()
        assert process.wait(30) == 0
        [logged] = process.stderr
        assert logged.endswith(f"Made a new, empty database in {data}\n")
    assert (
        (copy / "kgsd.sqlite3").stat().st_mode & 0o077 == (data / "kgsd.sqlite3").stat().st_mode & 0o077 == 0
    )
    with kgsd(copy) as process:
        ann = await Peer.log_in(process.port, "ann", password_number("new one"))
        assert kgs.UserFlag.ADMIN in ann.state.user.flags
        run("kgsd", "admin", "ann", "--remove", "--data", copy)
        assert "log in again" in (await ann.ask(client.Gnotice(notice="hello"), server.LoginBlocked)).reason


def test_export_writes_the_public_games(tmp_path):
    club = Club(tmp_path / "data")
    ann, bob = club.guest("ann"), club.guest("bob")
    ann.resign(club.start(ann, bob, gametype=kgs.Gametype.PRIVATE_FREE))
    channel = club.start(ann, bob)
    play(channel, ann, bob, (2, 6))
    run("kgsd", "export", tmp_path / "sgf", "--data", tmp_path / "data")
    [file] = (tmp_path / "sgf").iterdir()
    assert file.name == f"{ann.game_id(channel)}.sgf" and "B[cg]" in file.read_text()


async def test_tls_beside_the_plain_port(tmp_path):
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=kgsd -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [program("openssl"), *request.split(), "-out", cert, "-keyout", key], check=True, capture_output=True
    )
    with kgsd(tmp_path, "--tls-cert", cert, "--tls-key", key, "--tls-port", "0") as process:
        trust = ssl.create_default_context(cafile=cert)
        await Peer.log_in(port_in(process.stdout.readline()), "ann", ssl=trust)
        assert (await Peer.log_in(process.port, "bob")).state.logged_in
    assert str(cert) in fails("--data", tmp_path, "--tls-cert", cert)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--port", "99999"], "not a port"),
        (["--limit", "gmes=5"], "no limit 'gmes'"),
        (["--limit", "games=many"], "whole number"),
        (["--limit", "games=0"], "games must be from 1"),
        (["--tls-port", "0"], "need --tls-cert"),
    ],
)
def test_wrong_usage(tmp_path, arguments, words):
    assert words in fails("--data", tmp_path, *arguments, status=2)


@pytest.mark.parametrize("option", ["--web-origin", "--trusted-proxy"])
def test_a_bad_option_of_the_browser_board(tmp_path, option):
    assert "'nonsense'" in fails("--data", tmp_path, "--port", 0, "--web-port", 0, option, "nonsense")


def test_a_file_in_place_of_the_data_folder(tmp_path):
    (file := tmp_path / "notes").write_text("mine")
    assert f"{file} is a file; the data needs a folder" in fails("--data", file, "--port", 0)
    assert file.read_text() == "mine"


def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on 127.0.0.1:{port}: Address already in use" in fails(
            "--data", tmp_path, "--port", port
        )


def test_data_that_cannot_be_used_is_left_alone(tmp_path):
    file = tmp_path / "kgsd.sqlite3"
    assert "holds no kgsd data" in fails("admin", "ann", "--data", tmp_path)
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 7")
    for content, words in (
        (file.read_bytes(), "schema is version 7"),
        (b"my notes\n" * 99, "not a database"),
        (b"", "holds no kgsd data"),
    ):
        file.write_bytes(content)
        assert words in fails("--data", tmp_path, "--port", 0)
        assert file.read_bytes() == content
    assert str(file) in fails("--data", file, "--port", 0)


def test_the_manual_gives_every_limit_with_its_default():
    manual = (ROOT / "docs" / "go-server.md").read_text(encoding="utf-8")
    for name, value in vars(Limits()).items():
        assert f"| `{name}` | {value:,} |" in manual
