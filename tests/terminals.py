"""Pseudo-terminals, which stand in for serial lines."""

import os
import select
import threading
import tty
from contextlib import contextmanager, suppress


@contextmanager
def line():
    """The name of a port, and the file at the line's other end. Closing that unplugs the device."""
    far, near = os.openpty()
    tty.setraw(near)
    with open(near, "rb"), open(far, "r+b", buffering=0) as file:
        yield os.ttyname(near), file


def read_exactly(file, size):
    data = b""
    while len(data) < size:
        assert select.select([file], [], [], 60)[0]
        data += file.read(size - len(data))
    return data


@contextmanager
def null_modem():
    """The names of two ports that are wired to each other."""
    done = threading.Event()

    def relay(one, other):
        with suppress(OSError):
            while not done.is_set():
                for source in select.select([one, other], [], [], 0.05)[0]:
                    (other if source is one else one).write(source.read(4096))

    with line() as (first, one), line() as (second, other):
        thread = threading.Thread(target=relay, args=(one, other))
        thread.start()
        try:
            yield first, second
        finally:
            done.set()
            thread.join()
