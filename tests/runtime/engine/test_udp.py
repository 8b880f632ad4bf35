"""The engine's datagrams and addresses are those of Python's sockets."""

import socket
import sys

import pytest

from wirebook.runtime.engine import program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there does the engine touch sockets")


def bound(host):
    sock = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
    sock.bind((host, 0))
    sock.settimeout(30)
    return sock


@pytest.mark.parametrize("host", ["127.0.0.1", "127.9.10.99", "127.100.205.254", "::1", "::ffff:127.0.0.1"])
@pytest.mark.parametrize("size", [0, 1, 65_507])
def test_both_ways(host, size):
    data = bytes(at % 251 for at in range(size))
    with bound(host) as ours, bound(host) as theirs:
        assert program.machine.receive_datagram(ours.fileno()) is None
        theirs.sendto(data, ours.getsockname())
        expected = ours.recvfrom(65_535, socket.MSG_PEEK)
        assert program.machine.receive_datagram(ours.fileno()) == expected == (data, theirs.getsockname())
        program.machine.send_datagram(ours, data, expected[1])
        assert theirs.recvfrom(65_535) == (data, ours.getsockname())


def test_what_is_unusual_is_left_to_the_socket():
    send = program.machine.send_datagram
    with bound("127.0.0.1") as sock:
        port = sock.getsockname()[1]
        send(sock, bytearray(b"a"), ("localhost", port))
        assert sock.recv(9) == b"a"
        for error, data, address in [
            (OSError, bytes(70_000), ("127.0.0.1", port)),
            (OverflowError, b"", ("127.0.0.1", 65_536 + port)),
            (TypeError, b"", ("127.0.0.1\0", port)),
            (TypeError, "text", ("127.0.0.1", port)),
            (TypeError, b"", ()),
        ]:
            with pytest.raises(error):
                send(sock, data, address)
    with pytest.raises(OSError, match="Bad file descriptor"):
        send(sock, b"", ("127.0.0.1", port))
