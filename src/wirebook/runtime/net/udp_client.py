"""A client's UDP socket, which follows a server that answers from another port."""

import socket

from wirebook.runtime.net.addresses import Address, connect_udp, udp_beside


class UdpClientSocket:
    """With `any_reply_port`, the first datagram from the server's host settles the port, as in TFTP.

    Until then the socket is not connected, so the system reports no closed port.
    """

    def __init__(self, host: str, port: int, any_reply_port: bool) -> None:
        self.socket: socket.socket = connect_udp(host, port)
        self.peer: Address = self.socket.getpeername()
        self._may_move, self._is_settled = any_reply_port, not any_reply_port
        if any_reply_port:
            with self.socket as probe:
                self.socket = udp_beside(probe.family, probe.getsockname())

    def send(self, datagram: bytes) -> None:
        if self._is_settled:
            self.socket.send(datagram)
        else:
            self.socket.sendto(datagram, self.peer)

    def admit(self, address: Address) -> bool:
        """Whether a datagram from there is the server's. Others may have come before the port was settled."""
        if not self._is_settled and address[0] == self.peer[0]:
            self.socket.connect(address)
            self.peer, self._is_settled = address, True
        return not self._may_move or address[:2] == self.peer[:2]
