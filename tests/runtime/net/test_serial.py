"""Connections over pseudo-terminals. tests/protocols/test_modbus_rtu.py has them talk to pymodbus."""

import asyncio
import sys
import termios

import pytest
import serial

import wirebook
from tests.runtime.net.support import until
from tests.terminals import line, read_exactly
from wirebook.protocols import ubx

ACK, POLL = bytes.fromhex("b562 0501 0200 0608 163f"), bytes.fromhex("b562 0a04 0000 0e34")
NOISY = b"$GNTXT" + bytes.fromhex("b562 0107 0001") + ACK


def test_blocking_reads_past_a_false_start_on_a_line_that_then_falls_silent():
    with line() as (name, device), wirebook.connect_serial_blocking(ubx, name, 115200) as receiver:
        assert termios.tcgetattr(device)[4] == termios.B115200
        receiver.send(ubx.client.MonVerPoll())
        assert read_exactly(device, len(POLL)) == POLL
        with pytest.raises(TimeoutError, match=name):
            receiver.receive(timeout=0.01)
        device.write(NOISY)
        assert (receiver.receive(timeout=60), receiver.skipped) == (ubx.server.decode(ACK), 12)
        device.close()
        assert list(receiver) == []
    assert receiver.closed


async def test_asyncio_does_the_same():
    with line() as (name, device):
        async with wirebook.connect_serial(ubx, name) as receiver:
            reports = []
            receiver.on_noise(reports.append)
            await receiver.send(ubx.client.MonVerPoll())
            assert await asyncio.to_thread(read_exactly, device, len(POLL)) == POLL
            device.write(NOISY)
            assert await receiver.receive(timeout=60) == ubx.server.decode(ACK)
            assert (reports[0].offset, sum(each.size for each in reports)) == (0, 12)
            device.close()
            assert [message async for message in receiver] == []
            with pytest.raises(wirebook.ConnectionClosed, match="is gone"):
                await receiver.send(ubx.client.MonVerPoll())


async def test_closing_sends_what_is_queued_and_closes_a_port_that_was_opened_elsewhere():
    with line() as (name, host):
        port = serial.Serial(name, 19200, stopbits=2)
        reading = asyncio.create_task(asyncio.to_thread(read_exactly, host, 2000 * len(ACK)))
        async with wirebook.connect_serial(ubx, port, side="server") as device:
            for _ in range(2000):
                await device.send(ACK)
                assert device.queued < 5000
        assert (await reading, port.is_open, port.baudrate) == (ACK * 2000, False, 19200)


async def test_a_line_that_takes_nothing_ends_the_connection():
    with line() as (name, _):
        async with wirebook.connect_serial(ubx, name, limits=wirebook.Limits(send_timeout=0.05)) as receiver:
            with pytest.raises(ConnectionAbortedError, match="timeout"):
                while True:
                    await receiver.send(POLL)


async def test_aborting_does_not_wait_for_a_write():
    with line() as (name, _):
        receiver = await wirebook.connect_serial(ubx, name, limits=wirebook.Limits(send_timeout=600))
        receiver.send_nowait(POLL * 50_000)
        await until(lambda: receiver.queued < len(POLL) * 49_500)
        receiver.abort()
        await asyncio.wait_for(receiver.aclose(), 60)


def test_what_is_missing_is_named(monkeypatch, tmp_path):
    with pytest.raises(OSError, match="absent"):
        wirebook.connect_serial_blocking(ubx, str(tmp_path / "absent"))
    monkeypatch.setitem(sys.modules, "serial", None)
    with pytest.raises(wirebook.WirebookError, match=r"wirebook\[serial\]"):
        wirebook.connect_serial_blocking(ubx, "COM3")
