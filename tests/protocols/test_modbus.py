"""The bundled description and the example server, against pymodbus."""

import asyncio
import subprocess
import sys

import pytest
from pymodbus.client import ModbusTcpClient
from pymodbus.framer import FramerSocket
from pymodbus.pdu import DecodePDU

import wirebook
from tests.protocols.test_against_tshark import examples
from tests.support import ROOT, run
from wirebook.protocols import modbus

EXAMPLES = [
    pytest.param(origin, frame, id=f"{origin}-{frame[7]}")
    for origin, frame in examples("modbus")
    if not isinstance(
        modbus.CODEC.decode(origin, frame), modbus.client.OtherRequest | modbus.server.OtherResponse
    )
]


@pytest.fixture(scope="module")
def port():
    command = [sys.executable, ROOT / "examples" / "modbus_server.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield int(server.stdout.readline().split()[-1])
        finally:
            server.terminate()


@pytest.fixture
def client(port):
    with ModbusTcpClient("127.0.0.1", port=port, timeout=30) as client:
        yield client


def test_its_examples_hold():
    result = run("wirebook", "check", "modbus")
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(("origin", "frame"), EXAMPLES)
def test_pymodbus_reads_each_example_and_writes_it_the_same(origin, frame):
    framer = FramerSocket(DecodePDU(is_server=origin == "client"))
    _, pdu = framer.handleFrame(frame, 0, 0)
    if pdu.function_code == 43 and origin == "server":
        assert pdu.information == {0: b"Acme", 1: b"P1", 2: b"1.0"}
        pdu.number_of_objects = 0  # pymodbus counts them again as it writes
    assert framer.buildFrame(pdu) == frame


def test_registers_are_written_and_read(client):
    assert client.write_registers(97, [1, 0xABCD, 65535], device_id=9).count == 3
    assert client.write_register(96, 42).registers == [42]
    answer = client.read_holding_registers(95, count=5, device_id=9)
    assert (answer.registers, answer.dev_id) == ([0, 42, 1, 0xABCD, 65535], 9)


async def test_coils_pass_both_ways():
    async def mirror(peer):
        written = await peer.receive()
        done = modbus.server.WriteMultipleCoils(address=written.address, quantity=len(written.values))
        await peer.send(wirebook.replace(done, transaction=written.transaction, unit=written.unit))
        asked = await peer.receive()
        coils = modbus.server.ReadCoils(values=written.values + [False] * (-asked.quantity % 8))
        await peer.send(wirebook.replace(coils, transaction=asked.transaction, unit=asked.unit))

    def write_and_read(port, values):
        with ModbusTcpClient("127.0.0.1", port=port, timeout=30) as client:
            assert client.write_coils(10, list(values)).count == len(values)
            return client.read_coils(10, count=len(values)).bits[: len(values)]

    values = [True, *[False] * 8, True, False]
    async with wirebook.serve(modbus, mirror, port=0) as server:
        assert await asyncio.to_thread(write_and_read, server.port, values) == values


@pytest.mark.parametrize(
    ("ask", "function", "code"),
    [
        (lambda client: client.read_holding_registers(99, count=2), 3, 2),
        (lambda client: client.write_register(100, 1), 6, 2),
        (lambda client: client.write_registers(99, [1, 2]), 16, 2),
        (lambda client: client.read_input_registers(0), 4, 1),
        (lambda client: client.write_coils(0, [True] * 9), 15, 1),
        (lambda client: client.read_device_information(), 43, 1),
    ],
)
def test_pymodbus_gets_exceptions(client, ask, function, code):
    answer = ask(client)
    assert (answer.function_code, answer.exception_code) == (function | 0x80, code)


@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ("03 0000 0000", "83 03"),
        ("03 0000 007e", "83 03"),
        ("10 0000 0002", "90 03"),
        ("41 0000 0000", "c1 01"),
    ],
)
def test_requests_that_pymodbus_will_not_send_get_exceptions(port, asked, answered):
    with wirebook.connect_blocking(modbus, port=port) as client:
        client.send(bytes.fromhex("1234 0000 0006 07" + asked))
        assert modbus.encode(client.receive()) == bytes.fromhex("1234 0000 0003 07" + answered)


def test_the_most_registers_fit_a_frame_and_no_more():
    assert len(modbus.encode(modbus.client.WriteMultipleRegisters(address=0, values=[0] * 123))) == 259
    with pytest.raises(wirebook.EncodeError, match="values"):
        modbus.encode(modbus.client.WriteMultipleRegisters(address=0, values=[0] * 124))


@pytest.mark.parametrize(
    "body",
    ["01 00", "01 fb" + "00" * 251, "03 00", "0f 0000 07b1", "10 0000 007c", "15 09 06 0000 0000 0001 0000"],
    ids=["no coils", "2008 coils", "no registers", "1969 written", "124 written", "file 0"],
)
def test_answers_outside_the_specifications_ranges_do_not_decode(body):
    body = bytes.fromhex("01" + body)
    with pytest.raises(wirebook.DecodeError):
        modbus.server.decode(bytes(4) + len(body).to_bytes(2, "big") + body)


@pytest.mark.parametrize(("function", "data"), [(0x41, "aabb"), (0x2B, "0daabb"), (0x5A, "00" * 253)])
def test_a_maker_s_own_answer_decodes_even_with_261_bytes(function, data):
    body = bytes([1, function]) + bytes.fromhex(data)
    answer = modbus.server.decode(bytes(4) + len(body).to_bytes(2, "big") + body)
    assert answer == modbus.server.OtherResponse(unit=1, function=function, data=body[2:])
