"""The bundled description, against a PostgreSQL server, psql and tshark."""

import base64
import hashlib
import hmac
import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import wirebook
from tests.runtime.net.support import free_port, tls_contexts
from tests.support import program, run
from tests.tools.capture.live import capturing, decoded, tshark_fields
from wirebook.protocols import postgresql
from wirebook.protocols.postgresql import FieldCode, Format, Parameter, Target, client, server

PASSWORD = "open sesame"
ACCESS = """host all ann 127.0.0.1/32 scram-sha-256
host all old 127.0.0.1/32 md5
host all plain 127.0.0.1/32 password
"""
ROLES = f"""CREATE ROLE plain LOGIN PASSWORD '{PASSWORD}'; SET password_encryption = md5;
CREATE ROLE old LOGIN PASSWORD '{PASSWORD}'"""


@pytest.fixture(scope="module")
def database():
    """A server of our own, which refuses to run as root. `context` trusts its certificate."""
    initdb, postgres = (program(name) for name in ("initdb", "postgres"))
    as_user = {"user": "nobody"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        _, context = tls_contexts(folder)
        (folder / "password").write_text(PASSWORD)
        (folder / "access").write_text(ACCESS)
        for path in (folder, *folder.iterdir()) if as_user else ():
            shutil.chown(path, "nobody")
        options = "-D data -U ann --pwfile=password --no-sync --encoding=UTF8 --locale=C"
        subprocess.run([initdb, *options.split()], cwd=folder, check=True, capture_output=True, **as_user)
        settings = f"listen_addresses=127.0.0.1 port={port} unix_socket_directories= fsync=off ssl=on"
        files = f"hba_file={folder}/access ssl_cert_file={folder}/cert.pem ssl_key_file={folder}/key.pem"
        command = [postgres, "-D", "data", *(f"--{each}" for each in f"{settings} {files}".split())]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, **as_user) as process:
            try:
                assert any("ready to accept" in line for line in process.stderr)
                found = SimpleNamespace(port=port, context=context)
                with logged_in(found) as connection:
                    query(connection, ROLES)
                yield found
            finally:
                process.send_signal(signal.SIGINT)


def scram(connection):
    """RFC 5802, with SHA-256."""
    first = b"n=,r=nonce"
    connection.send(client.SaslInitialResponse("SCRAM-SHA-256", b"n,," + first))
    challenge = connection.receive().data
    nonce, salt, rounds = (part[2:] for part in challenge.split(b","))
    salted = hashlib.pbkdf2_hmac("sha256", PASSWORD.encode(), base64.b64decode(salt), int(rounds))
    key, answer = hmac.digest(salted, b"Client Key", "sha256"), b"c=biws,r=" + nonce
    signature = hmac.digest(hashlib.sha256(key).digest(), b",".join((first, challenge, answer)), "sha256")
    proof = bytes(a ^ b for a, b in zip(key, signature, strict=True))
    connection.send(client.SaslResponse(answer + b",p=" + base64.b64encode(proof)))
    assert connection.receive().data.startswith(b"v=")


def startup(user, **others):
    values = {"user": user, "database": "postgres"} | others
    return client.Startup(parameters=[Parameter(*pair) for pair in values.items()])


def logged_in(database, user="ann", tls=False, **parameters):
    connection = wirebook.connect_blocking(postgresql, port=database.port, timeout=60)
    if tls:
        connection.send(client.SslRequest())
        assert connection.receive() == server.SslAccepted()
        connection.start_tls(database.context)
    connection.send(startup(user, **parameters))
    match connection.receive(), user:
        case server.AuthenticationSasl(), "ann":
            scram(connection)
        case server.AuthenticationMd5Password(salt), "old":
            stored = hashlib.md5((PASSWORD + user).encode()).hexdigest().encode()
            connection.send(client.Password("md5" + hashlib.md5(stored + salt).hexdigest()))
        case request, _:
            assert (request, user) == (server.AuthenticationCleartextPassword(), "plain")
            connection.send(client.Password(PASSWORD))
    ok, *_, connection.key = until_ready(connection)
    assert ok == server.AuthenticationOk()
    return connection


def until_ready(connection):
    messages = []
    while not isinstance(message := connection.receive(), server.ReadyForQuery):
        messages.append(message)
    return messages


def query(connection, sql):
    connection.send(client.Query(sql))
    return until_ready(connection)


def sqlstate(report):
    return next(field.value for field in report.fields if field.code == FieldCode.SQLSTATE)


@pytest.mark.parametrize("tls", [False, True], ids=["plain", "after start_tls"])
@pytest.mark.parametrize("user", ["ann", "old", "plain"])
def test_a_query(database, user, tls):
    with logged_in(database, user, tls) as connection:
        sql = "SELECT 'é' AS word, NULL, ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
        description, row, done = query(connection, sql)
    assert (description.columns[0].name, description.columns[2].type) == ("word", 16)
    assert (row.values, done.tag) == (["é".encode(), None, b"t" if tls else b"f"], "SELECT 1")


async def test_an_asyncio_client_starts_tls_and_is_refused_a_wrong_password(database):
    async with wirebook.connect(postgresql, port=database.port) as connection:
        await connection.send(client.SslRequest())
        assert await connection.receive() == server.SslAccepted()
        await connection.start_tls(database.context)
        await connection.send(wirebook.replace(startup("plain"), minor=99))
        assert isinstance(await connection.receive(), server.NegotiateProtocolVersion)
        assert await connection.receive() == server.AuthenticationCleartextPassword()
        await connection.send(client.Password("wrong"))
        assert sqlstate(await connection.receive()) == "28P01"


def test_an_extended_query(database):
    with logged_in(database) as connection:
        for message in (
            client.Parse("s", "SELECT generate_series($1::int, 8)", []),
            client.Describe(Target.STATEMENT, "s"),
            client.Bind("", "s", [], [b"7"], [Format.BINARY]),
            client.Execute("", 1),
            client.Flush(),
            client.Execute(""),
            client.Close(Target.STATEMENT, "s"),
            client.Parse("", "", []),
            client.Describe(Target.STATEMENT, ""),
            client.Sync(),
        ):
            connection.send(message)
        answers = until_ready(connection)
        assert answers.pop(2).columns[0].type == 23
        assert answers == [
            *[server.ParseComplete(), server.ParameterDescription([23]), server.BindComplete()],
            *[server.DataRow([b"\0\0\0\7"]), server.PortalSuspended(), server.DataRow([b"\0\0\0\x08"])],
            *[server.CommandComplete("SELECT 1"), server.CloseComplete(), server.ParseComplete()],
            *[server.ParameterDescription([]), server.NoData()],
        ]
        connection.send(client.FunctionCall(177, [], [b"2", b"3"]))  # int4pl
        assert until_ready(connection) == [server.FunctionCallResponse(b"5")]


def test_copy_both_ways_a_failure_and_a_notification(database):
    with logged_in(database) as connection:
        query(connection, "CREATE TEMP TABLE t (n int, s text); LISTEN c")
        for ending in client.CopyDone(), client.CopyFail("no"):
            connection.send(client.Query("COPY t FROM STDIN"))
            assert connection.receive() == server.CopyInResponse(False, [Format.TEXT] * 2)
            for message in client.CopyData(b"1\ta"), client.CopyData(b"nn\n"), ending:
                connection.send(message)
            (outcome,) = until_ready(connection)
        assert sqlstate(outcome) == "57014"
        assert query(connection, "COPY t TO STDOUT")[1:3] == [server.CopyData(b"1\tann\n"), server.CopyDone()]
        assert server.NotificationResponse(connection.key.process, "c", "hi") in query(
            connection, "NOTIFY c, 'hi'"
        )
        assert query(connection, "") == [server.EmptyQueryResponse()]


def test_a_query_is_cancelled(database):
    with logged_in(database) as connection:
        connection.send(client.Query("DO $$ BEGIN RAISE NOTICE 'begun'; PERFORM pg_sleep(100); END $$"))
        assert isinstance(connection.receive(), server.NoticeResponse)
        with wirebook.connect_blocking(postgresql, port=database.port) as other:
            other.send(client.CancelRequest(connection.key.process, connection.key.key))
        assert sqlstate(connection.receive()) == "57014"


def test_a_latin_1_byte_passes_both_ways(database):
    frame = b'Q\0\0\0\x17SELECT 1 AS "caf\xe9"\0'
    message = client.decode(frame, "ready")
    assert postgresql.encode(postgresql.from_json(postgresql.to_json(message))) == frame
    with logged_in(database, client_encoding="LATIN1") as connection:
        assert query(connection, message.sql)[0].columns[0].name == "caf\udce9"


def test_captures_of_psql_read_as_in_tshark_and_keep_their_secrets(database, tmp_path):
    path, port = tmp_path / "capture.pcapng", database.port
    with capturing(path, port):
        for user, mode in ("ann", "disable"), ("plain", "disable"), ("ann", "require"):
            target = (
                f"host=127.0.0.1 port={port} dbname=postgres user={user} sslmode={mode} gssencmode=disable"
            )
            command = [program("psql"), "-X", target, "-c", "SELECT 42 AS n, 'ann' AS s", "-c", "SELEKT"]
            subprocess.run(command, env={"PGPASSWORD": PASSWORD}, capture_output=True, timeout=60)
    lines = decoded("postgresql", path, "--port", port, "--show-secrets", status=1)
    assert [(line["origin"], line["error"].split(" (")[0]) for line in lines if "error" in line] == [
        (origin, "the rest is encrypted with TLS") for origin in ("client", "server")
    ]

    def ours(message, *names):
        values = [line["fields"] for line in lines if line.get("message") == message]
        for name in names:
            values = [
                item for each in values for item in (each[name] if type(each[name]) is list else [each[name]])
            ]
        return list(map(str, values))

    expected = {
        "query": ours("query", "sql"),
        "tag": ours("command_complete", "tag"),
        "col.name": ours("row_description", "columns", "name"),
        "oid.type": ours("row_description", "columns", "type"),
        "val.data": ours("data_row", "values"),
        "pid": ours("backend_key_data", "process"),
        "password": ours("password", "password"),
    }
    options = ["-d", f"tcp.port=={port},pgsql", "-E", "aggregator=|"]
    rows = tshark_fields(path, *(f"pgsql.{name}" for name in expected), options=options)
    for (name, values), column in zip(expected.items(), zip(*rows, strict=True), strict=True):
        assert [each for cell in column if cell for each in cell.split("|")] == values != [], name
    hidden = run("wirebook", "decode", "postgresql", path, "--port", port).stdout
    secrets = [
        *ours("sasl_response", "data"),
        *ours("authentication_sasl_final", "data"),
        *ours("backend_key_data", "key"),
    ]
    assert [secret for secret in (PASSWORD, *secrets) if secret in hidden] == []
