"""Frames with a CRC and no length, against pymodbus."""

import pytest
from pymodbus import FramerType
from pymodbus.client import AsyncModbusTcpClient

import wirebook
from tests.runtime.net.support import outcomes, splits
from tests.support import DATA, run

DESCRIPTION = DATA / "descriptions" / "modbus_rtu.xml"
READ = bytes.fromhex("11 03 006b 0003 7687")
WRITE = bytes.fromhex("11 10 0001 0002 04 000a 0102 c6f0")


@pytest.fixture(scope="module")
def rtu():
    return wirebook.load(DESCRIPTION)


def test_its_examples_hold():
    assert run("wirebook", "check", DESCRIPTION).returncode == 0


def test_frames_are_found_however_the_bytes_are_split(rtu):
    read = rtu.client.ReadHoldingRegisters(unit=17, address=107, quantity=3)
    write = rtu.client.WriteMultipleRegisters(unit=17, address=1, values=[10, 258])
    for pieces in splits(READ + WRITE + READ):
        assert outcomes(wirebook.Connection.server(rtu), pieces) == [read, write, read]


def test_a_wrong_crc_is_never_taken_for_a_message(rtu):
    damaged = READ[:3] + b"\x6c" + READ[4:]
    read = rtu.client.decode(READ)
    for pieces in splits(READ + damaged + READ):
        assert outcomes(wirebook.Connection.server(rtu), pieces) == [read, damaged, read]


def test_an_unknown_function_is_skipped(rtu):
    for pieces in splits(READ + b"\x11\x41" + READ):
        connection = wirebook.Connection.server(rtu)
        assert (outcomes(connection, pieces), connection.skipped) == ([rtu.client.decode(READ)] * 2, 2)


async def test_pymodbus_takes_our_answers(rtu):
    async def device(connection):
        written = await connection.receive()
        await connection.send(rtu.server.WriteMultipleRegisters(unit=7, address=written.address, quantity=2))
        await connection.receive()
        await connection.send(rtu.server.ReadHoldingRegisters(unit=7, values=written.values))
        await connection.receive()
        await connection.send(rtu.server.ExceptionResponse(unit=7, function=0x86, code=2))
        await connection.wait_closed()

    async with (
        wirebook.serve(rtu, device, port=0) as server,
        AsyncModbusTcpClient("127.0.0.1", port=server.port, framer=FramerType.RTU, timeout=30) as client,
    ):
        assert (await client.write_registers(5, [1, 0xABCD], device_id=7)).address == 5
        assert (await client.read_holding_registers(5, count=2, device_id=7)).registers == [1, 0xABCD]
        assert (await client.write_register(9, 9, device_id=7)).exception_code == 2
