"""Small frames on the native engine and on the Python codec: bare, through a connection, and from a socket.

Each row handles 20,000 copies of one small message, and takes the least CPU time of 9 interleaved runs.
"bare" is the generated `decode` or `encode` on frames that are already cut. The connection is fed 64 KiB at a
time, and its output is taken after every 100 messages. The socket rows receive on uvloop over loopback, from
a sender in the same process that has its bytes ready. The bad frames lack their last byte, and their errors
are not looked at. A KGS connection also masks, in Python, and compresses; a "plain" one does not. The
messages are a server's, but for "kgs client".
"""

import asyncio
import time

import wirebook
from tests.engines import without_engine
from wirebook.protocols import kgs, modbus, mqtt

COUNT, RUNS, CHUNK, BATCH = 20_000, 9, 64 * 1024, 100
TARGET = 3
CHAT = kgs.server.MsgRoom(channel=3, name="ann", message="good game")
CASES = {
    "mqtt": (mqtt, None, mqtt.server.Publish(topic="home/hall/lamp", qos=1, packet_id=7, payload=b"on")),
    "modbus": (modbus, None, modbus.server.ReadHoldingRegisters(values=[555, 0, 100])),
    "kgs": (kgs, None, CHAT),
    "kgs client": (kgs, None, kgs.client.MsgRoom(channel=3, name="ann", message="good game"), "client"),
    "plain kgs": (kgs, wirebook.Transform, CHAT),
}


def timed(work):
    start = time.process_time()
    work()
    return time.process_time() - start


class Jobs:
    def __init__(self, protocol, transform, message, origin="server"):
        self.protocol, self.transform, self.message, self.origin = protocol, transform, message, origin
        self.frame, self.stream = protocol.encode(message), self.send()

    def times(self):
        jobs = {
            "decode bare": self.decode,
            "receive": self.receive,
            "encode bare": self.encode,
            "send": self.send,
        }
        times = {name: timed(job) for name, job in (jobs | {"refuse a bad frame": self.refuse}).items()}
        if self.origin == "server":
            times["receive from a socket"] = wirebook.run(self.time_socket())
        return times

    def greeted_pair(self):
        """The receiver and the sender."""
        client = wirebook.Connection.client(self.protocol, transform=self.transform)
        server = wirebook.Connection.server(self.protocol, transform=self.transform)
        if self.origin == "client":
            return server, client
        server.feed(client.data_to_send())
        return client, server

    def decode(self):
        decode, frame = getattr(self.protocol, self.origin).decode, self.frame
        for _ in range(COUNT):
            decode(frame)

    def refuse(self):
        decode, frame = getattr(self.protocol, self.origin).decode, self.frame[:-1]
        for _ in range(COUNT):
            try:
                decode(frame)
            except wirebook.DecodeError:
                continue

    def encode(self):
        encode, message = self.protocol.encode, self.message
        for _ in range(COUNT):
            encode(message)

    def send(self):
        (_, sender), message, batches = self.greeted_pair(), self.message, []
        for _ in range(COUNT // BATCH):
            for _ in range(BATCH):
                sender.send(message)
            batches.append(sender.data_to_send())
        return b"".join(batches)

    def receive(self):
        receiver, _ = self.greeted_pair()
        for start in range(0, len(self.stream), CHUNK):
            receiver.feed(self.stream[start : start + CHUNK])
            for _ in receiver:
                pass

    async def time_socket(self):
        async def pour(reader, writer):
            writer.write(self.stream)
            writer.write_eof()
            await reader.read()
            writer.close()

        server = await asyncio.start_server(pour, "127.0.0.1", 0)
        port = server.sockets[0].getsockname()[1]
        async with server, wirebook.connect(self.protocol, port=port, transform=self.transform) as connection:
            start = time.process_time()
            async for _ in connection:
                pass
            return time.process_time() - start


def main():
    assert mqtt.CODEC.engine == "native", "the native engine is not built"
    print(f"{'messages a second':34}{'native':>12}{'Python':>12}{'speed':>8}  target")
    for name, (protocol, *rest) in CASES.items():
        engines = Jobs(protocol, *rest), Jobs(without_engine(protocol), *rest)
        runs = [[jobs.times() for jobs in engines] for _ in range(RUNS)]
        for job in runs[0][0]:
            native, python = (min(run[engine][job] for run in runs) for engine in (0, 1))
            verdict = f"at least {TARGET}×" + ("" if python / native >= TARGET else ": MISSED")
            rates = f"{COUNT / native:12,.0f}{COUNT / python:12,.0f}{python / native:7.1f}×"
            print(f"{f'{name} {job}':34}{rates}  {verdict * (job in ('decode bare', 'receive'))}")


if __name__ == "__main__":
    main()
