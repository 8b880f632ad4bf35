"""Whatever the description and the bytes, the page gets a tree that lies within the frame."""

import msgspec
import pytest

from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import bundled_names
from wirebook.runtime.errors import DecodeError
from wirebook.tools.capture.flows import Endpoint, Flow
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.viewer.browser import Browser
from wirebook.tools.viewer.inputs import Input, Saved
from wirebook.tools.viewer.reading import Reading

FLOW = Flow(1, "udp", Endpoint(bytes(4), 1), Endpoint(bytes(4), 2))


def examples_and_damaged_ones(compiled, _):
    for message in compiled.layout.messages:
        for example in message.examples:
            state, whole = compiled.codec.state(message.phases[0], **example.remembered), example.frame
            half = len(whole) // 2
            for frame in (whole, whole[:-1], whole[:half] + b"\xff" + whole[half + 1 :]):
                try:
                    read = compiled.codec.decode(message.origin, frame, state)
                except DecodeError as error:
                    read = error
                yield ObservedFrame(0, read, frame, FLOW, message.origin, message.phases[0], state=state)


@pytest.mark.parametrize("name", bundled_names())
def test_every_example_can_be_shown_whole_or_damaged(name):
    reading = Reading(
        Input(name, Saved(b""), examples_and_damaged_ones), compile_spec(name), show_secrets=False
    )
    reading.wait(120)
    assert (reading.is_done, reading.problem, reading.store.count > 0) == (True, "", True)
    browser = Browser(reading)
    for number in range(1, reading.store.count + 1):
        frame = browser.frame(number, None)
        assert msgspec.json.encode(frame) and len(frame["hex"]) == 2 * frame["size"]
        assert all(0 <= each.start <= each.end <= frame["size"] for each in frame["branches"])
        assert frame["status"] == "decoded" or number % 3 != 1
