"""Write a binary protocol down once; get a codec, a reference page and tools."""

from importlib import import_module
from typing import TYPE_CHECKING

from msgspec.structs import replace as replace

from wirebook.runtime.codec import Codec as Codec
from wirebook.runtime.codec import Described as Described
from wirebook.runtime.error_codes import ErrorCode as ErrorCode
from wirebook.runtime.errors import DecodeError as DecodeError
from wirebook.runtime.errors import EncodeError as EncodeError
from wirebook.runtime.errors import WirebookError as WirebookError
from wirebook.runtime.message import Message as Message
from wirebook.runtime.message import Origin as Origin
from wirebook.runtime.message import Record as Record
from wirebook.runtime.message import Unknown as Unknown
from wirebook.runtime.state import State as State
from wirebook.runtime.typed_text import printable as printable

if TYPE_CHECKING:
    from wirebook.compiler.loading import load as load
    from wirebook.compiler.reference import reference_page as reference_page
    from wirebook.description.faults import DescriptionError as DescriptionError
    from wirebook.runtime.net.addresses import Address as Address
    from wirebook.runtime.net.addresses import network_of as network_of
    from wirebook.runtime.net.aio.client import connect as connect
    from wirebook.runtime.net.aio.connection import AsyncConnection as AsyncConnection
    from wirebook.runtime.net.aio.datagram_server import DatagramServer as DatagramServer
    from wirebook.runtime.net.aio.datagram_server import serve_datagrams as serve_datagrams
    from wirebook.runtime.net.aio.loop import run as run
    from wirebook.runtime.net.aio.serial import connect_serial as connect_serial
    from wirebook.runtime.net.aio.server import Server as Server
    from wirebook.runtime.net.aio.server import serve as serve
    from wirebook.runtime.net.blocking import BlockingConnection as BlockingConnection
    from wirebook.runtime.net.blocking import connect_blocking as connect_blocking
    from wirebook.runtime.net.blocking_serial import connect_serial_blocking as connect_serial_blocking
    from wirebook.runtime.net.can import from_can as from_can
    from wirebook.runtime.net.can import to_can as to_can
    from wirebook.runtime.net.connection import Connection as Connection
    from wirebook.runtime.net.errors import ConnectionClosed as ConnectionClosed
    from wirebook.runtime.net.errors import StreamError as StreamError
    from wirebook.runtime.net.limits import Limits as Limits
    from wirebook.runtime.net.noise import Noise as Noise
    from wirebook.runtime.net.transform import Layer as Layer
    from wirebook.runtime.net.transform import Transform as Transform
    from wirebook.runtime.net.transform import Zlib as Zlib
    from wirebook.runtime.net.watcher import Seen as Seen
    from wirebook.runtime.net.watcher import Watcher as Watcher
    from wirebook.tools.capture.files import CaptureError as CaptureError
    from wirebook.tools.reading import Captured as Captured
    from wirebook.tools.reading import read_capture as read_capture
    from wirebook.tools.reading import write_tables as write_tables

# Imported on first use, so that a program that only decodes does not wait for asyncio.
_LAZY = {
    "compiler.loading": ("load",),
    "compiler.reference": ("reference_page",),
    "description.faults": ("DescriptionError",),
    "runtime.net.addresses": ("Address", "network_of"),
    "runtime.net.aio.client": ("connect",),
    "runtime.net.aio.connection": ("AsyncConnection",),
    "runtime.net.aio.datagram_server": ("DatagramServer", "serve_datagrams"),
    "runtime.net.aio.loop": ("run",),
    "runtime.net.aio.serial": ("connect_serial",),
    "runtime.net.aio.server": ("Server", "serve"),
    "runtime.net.blocking": ("BlockingConnection", "connect_blocking"),
    "runtime.net.blocking_serial": ("connect_serial_blocking",),
    "runtime.net.can": ("from_can", "to_can"),
    "runtime.net.connection": ("Connection",),
    "runtime.net.errors": ("ConnectionClosed", "StreamError"),
    "runtime.net.limits": ("Limits",),
    "runtime.net.noise": ("Noise",),
    "runtime.net.transform": ("Layer", "Transform", "Zlib"),
    "runtime.net.watcher": ("Seen", "Watcher"),
    "tools.capture.files": ("CaptureError",),
    "tools.reading": ("Captured", "read_capture", "write_tables"),
}
_HOMES = {name: module for module, names in _LAZY.items() for name in names}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'wirebook' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"wirebook.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *_HOMES})
