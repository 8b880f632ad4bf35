"""The Go server. `Core` takes messages and time and gives messages; `Hub` runs it under asyncio."""

from .core import Core
from .hub import Hub, open_hub
from .limits import Limits
from .outbox import Packet
from .people import Session
from .post import Link
from .storage import StorageError, Store
from .tcp import serve_tcp

__all__ = [
    "Core",
    "Hub",
    "Limits",
    "Link",
    "Packet",
    "Session",
    "StorageError",
    "Store",
    "open_hub",
    "serve_tcp",
]
