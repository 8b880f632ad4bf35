"""Any bytes give a watcher no exception, and the same frames whole as in pieces."""

import sys

import atheris

with atheris.instrument_imports(include=["wirebook"]):
    from wirebook import Watcher
    from wirebook.protocols import kgs, modbus, mqtt

PROTOCOLS = (kgs, modbus, mqtt)


def watch(protocol, client_bytes, server_bytes, step):
    watcher, results = Watcher(protocol), []
    for origin, data in (("client", client_bytes), ("server", server_bytes)):
        for start in range(0, len(data), step):
            results += watcher.feed(origin, data[start : start + step])
        results += watcher.feed_eof(origin)
    # How many bytes had come when a stream broke is all that may differ.
    return [
        str(seen.message) if isinstance(seen.message, ConnectionError) else seen.frame for seen in results
    ]


@atheris.instrument_func
def check(data):
    if len(data) < 3:
        return
    protocol, step, cut = PROTOCOLS[data[0] % len(PROTOCOLS)], 1 + data[1] % 8, 3 + data[2]
    streams = data[3:cut], data[cut:]
    assert watch(protocol, *streams, step) == watch(protocol, *streams, len(data))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
