import asyncio
import socket

import pytest
import uvloop

import wirebook
from tests.runtime.net.support import tls_contexts
from tests.support import protocol

# A frame is a u32 length, which counts what follows it, an id and a body.
NOTES = """
<frame>
  <member name="length" type="u32" size-of="id..body"/>
  <member name="id" type="u8" selects="message"/>
  <body/>
</frame>
<message name="note" origin="both" id="1"> <member name="text" type="text"/> </message>
<message name="number" origin="both" id="2"> <member name="value" type="u16"/> </message>
"""

# Datagrams: `begin` is empty, and the phase alone tells the two answers apart.
COUNTING = """
<phase name="idle"/> <phase name="counting"/>
<message name="begin" origin="client" phase="idle"> <next phase="counting"/> </message>
<message name="add" origin="client"> <member name="value" type="u16"/> </message>
<message name="refused" origin="server" phase="idle"> <member name="value" type="u16"/> </message>
<message name="total" origin="server" phase="counting"> <member name="value" type="u16"/> </message>
"""


def pytest_asyncio_loop_factories(config, item):
    return {"asyncio": asyncio.new_event_loop, "uvloop": uvloop.new_event_loop}


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    def load(declarations, attributes='transport="tcp"'):
        path = tmp_path_factory.mktemp("description") / "test.xml"
        path.write_text(protocol(declarations, attributes))
        return wirebook.load(path)

    return load


@pytest.fixture(scope="session")
def notes(load):
    return load(NOTES)


@pytest.fixture(scope="session")
def counting(load):
    return load(COUNTING, 'transport="udp"')


@pytest.fixture(scope="session")
def tls(tmp_path_factory):
    return tls_contexts(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def deaf():
    """Connects sockets that read only when the test does."""
    sockets = []

    def connect(port):
        sockets.append(sock := socket.socket())
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        sock.connect(("127.0.0.1", port))
        sock.setblocking(False)
        return sock

    yield connect
    for sock in sockets:
        sock.close()


@pytest.fixture(autouse=True)
def no_surprises(caplog):
    """An exception in one of the loop's callbacks is only logged, so look for it."""
    yield
    logged = [record for record in caplog.get_records("call") if record.name == "asyncio"]
    assert [record.getMessage() for record in logged if record.levelname == "ERROR"] == []
