"""Frames with a CRC and no length, against pymodbus."""

import asyncio

import pytest
from pymodbus import FramerType
from pymodbus.client import AsyncModbusTcpClient, ModbusSerialClient
from pymodbus.server import ModbusSerialServer
from pymodbus.simulator import DataType, SimData, SimDevice

import wirebook
from tests.runtime.net.support import outcomes, splits
from tests.terminals import null_modem
from wirebook.protocols import modbus_rtu as rtu

READ = bytes.fromhex("11 03 006b 0003 7687")
WRITE = bytes.fromhex("11 10 0001 0002 04 000a 0102 c6f0")


def test_frames_are_found_however_the_bytes_are_split():
    read = rtu.client.ReadHoldingRegisters(unit=17, address=107, quantity=3)
    write = rtu.client.WriteMultipleRegisters(unit=17, address=1, values=[10, 258])
    for pieces in splits(READ + WRITE + READ):
        assert outcomes(wirebook.Connection.server(rtu), pieces) == [read, write, read]


def test_a_wrong_crc_is_never_taken_for_a_message():
    damaged = READ[:3] + b"\x6c" + READ[4:]
    read = rtu.client.decode(READ)
    for pieces in splits(READ + damaged + READ):
        assert outcomes(wirebook.Connection.server(rtu), pieces) == [read, damaged, read]


def test_an_unknown_function_is_skipped():
    for pieces in splits(READ + b"\x11\x41" + READ):
        connection = wirebook.Connection.server(rtu)
        assert (outcomes(connection, pieces), connection.skipped) == ([rtu.client.decode(READ)] * 2, 2)


async def test_pymodbus_takes_our_answers():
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


async def test_pymodbus_asks_our_device_on_a_noisy_line():
    def ask(name):
        with ModbusSerialClient(name, timeout=30, retries=0) as client:
            client.socket.write(bytes.fromhex("07 10 0000 0064 c8"))  # the start of a long write
            return client.read_holding_registers(5, count=2, device_id=7).registers

    with null_modem() as (ours, theirs):
        async with wirebook.connect_serial(rtu, ours, side="server") as device:
            asking = asyncio.create_task(asyncio.to_thread(ask, theirs))
            assert await device.receive(60) == rtu.client.ReadHoldingRegisters(unit=7, address=5, quantity=2)
            await device.send(rtu.server.ReadHoldingRegisters(unit=7, values=[1, 0xABCD]))
            assert (await asking, device.skipped) == ([1, 0xABCD], 7)


@pytest.mark.parametrize("is_blocking", [False, True])
async def test_we_ask_a_device_of_pymodbus(is_blocking):
    requests = [
        rtu.client.WriteMultipleRegisters(address=1, values=[10, 258]),
        rtu.client.ReadHoldingRegisters(address=0, quantity=3),
        rtu.client.ReadHoldingRegisters(address=500, quantity=1),
    ]

    def ask(name):
        with wirebook.connect_serial_blocking(rtu, name, timeout=60) as line:
            return [line.send(request) or line.receive() for request in requests]

    with null_modem() as (ours, theirs):
        registers = SimData(0, count=10, values=7, datatype=DataType.REGISTERS)
        server = ModbusSerialServer(SimDevice(1, registers), port=theirs)
        await server.serve_forever(background=True)
        try:
            if is_blocking:
                answers = await asyncio.to_thread(ask, ours)
            else:
                async with wirebook.connect_serial(rtu, ours) as line:
                    answers = [await line.send(request) or await line.receive(60) for request in requests]
        finally:
            await server.shutdown()
    assert answers == [
        rtu.server.WriteMultipleRegisters(address=1, quantity=2),
        rtu.server.ReadHoldingRegisters(values=[7, 10, 258]),
        rtu.server.ExceptionResponse(function=0x83, code=rtu.ExceptionCode.ILLEGAL_DATA_ADDRESS),
    ]
