"""When Python's collector makes a full pass, which stops a server with 500 games for a tenth of a second.

Left alone it makes one whenever the heap has grown by a quarter, and games that are being played do nothing
but grow it. Yet they leave no cycles behind. Closed connections may, so passes go by the number of those.
"""

import asyncio
import gc

from .hub import Hub
from .limits import DAY

LOOK_SECONDS = 10
LEAST_CLOSED = 1000  # connections; or as many as are open, so that a pass costs each the same at any size
NEVER = 2**31 - 1


async def collect_rarely(hub: Hub) -> None:
    """Take charge of the full passes for the whole process, until cancelled."""
    thresholds = gc.get_threshold()
    gc.set_threshold(*thresholds[:2], NEVER)
    try:
        while True:
            await _wait_for_garbage(hub)
            gc.collect()
    finally:
        gc.set_threshold(*thresholds)


async def _wait_for_garbage(hub: Hub) -> None:
    closed_before = hub.closed_connections
    for _ in range(DAY // LOOK_SECONDS):
        await asyncio.sleep(LOOK_SECONDS)
        if hub.closed_connections - closed_before >= max(LEAST_CLOSED, hub.core.world.connections.total()):
            return
