"""Runs a trace: the proxy on this thread, decoding and output on another."""

import asyncio
import signal
import socket
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

from wirebook.runtime.errors import WirebookError
from wirebook.runtime.net.addresses import Address, TransportName, bind
from wirebook.tools.trace.backlog import Backlog
from wirebook.tools.trace.proxy import Proxy

TERMINATION_WAIT = 1
"""Seconds after SIGTERM in which what has passed may still be shown."""

_STOPS = signal.SIGINT, signal.SIGTERM
_KINDS = {"tcp": socket.SOCK_STREAM, "udp": socket.SOCK_DGRAM}


def _resolved(host: str, port: int) -> Sequence[Address]:
    try:
        return socket.getaddrinfo(host, port, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError) as error:
        raise WirebookError(f"cannot find the host {host}: {getattr(error, 'strerror', error)}") from None


def listen(host: str, port: int, transports: Sequence[TransportName]) -> list[socket.socket]:
    """Sockets for each transport, all on one port. Raises OSError."""
    _resolved(host, port)
    listeners: list[socket.socket] = []
    for transport in transports:
        listeners += bind(host, port, _KINDS[transport])
        port = listeners[0].getsockname()[1]
    for listener in listeners:
        if listener.type == socket.SOCK_STREAM:
            listener.listen(socket.SOMAXCONN)
    return listeners


def leads_back(listeners: Sequence[socket.socket], host: str, port: int) -> bool:
    """Whether the target is one of the listeners, so that each connection would start another."""
    for family, _, _, _, target in _resolved(host, port):
        for own_host, own_port, *_ in (listener.getsockname() for listener in listeners):
            if own_port == port and (own_host == target[0] or target[0] in ("0.0.0.0", "::")):
                return True
            if own_port == port and own_host in ("0.0.0.0", "::"):
                with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
                    probe.bind((target[0], 0))  # only this machine's addresses can be bound
                    return True
    return False


def run_trace(
    listeners: list[socket.socket], proxy: Proxy, backlog: Backlog, show: Callable[[], None]
) -> bool:
    """Pass traffic on until a signal comes, and say whether `show` then got through the backlog.

    After Ctrl-C it may take as long as it needs. After SIGTERM it has a moment only.
    """
    thread = threading.Thread(target=show, daemon=True)
    received: list[int] = []

    async def serve() -> None:
        serving = asyncio.create_task(proxy.serve(listeners))

        def stop(number: int, _: object) -> None:
            received.append(number)
            for each in _STOPS:  # a second signal must not wait for a blocked output
                signal.signal(each, signal.SIG_DFL)
            serving.get_loop().call_soon_threadsafe(serving.cancel)

        for number in _STOPS:
            signal.signal(number, stop)  # the loop's own signal handlers exist only on Unix
        thread.start()
        await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()

    sys.setswitchinterval(0.0002)  # after each system call, the proxy waits this long for a busy decoder
    asyncio.run(serve())
    for listener in listeners:
        listener.close()
    backlog.close()
    thread.join(TERMINATION_WAIT if signal.SIGTERM in received else None)
    return not thread.is_alive()
