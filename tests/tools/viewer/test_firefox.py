from tests.firefox import Window, firefox
from tests.tools.viewer import station

__all__ = ["firefox"]

FIRST = "#rows [aria-selected=true] .heading"


def test_both_kinds_of_input_follow_an_edit_in_firefox(view, firefox):
    viewer = view(station.DESCRIPTION, station.capture())
    window = Window(firefox, viewer.url + "#frame=111")
    window.shows(FIRST, "unknown 0x09")
    viewer.edit("<!-- more -->", station.WIND)
    window.shows(FIRST, "wind")
    window.shows(".branch .value", "9", "5", "54", "1.5 m/s")
    window.driver.find_element("css selector", "[data-byte='4']").click()
    window.shows(".digits .lit", "3f", "c0", "00", "00")
    window.press("Plot")
    window.shows("#plot small", "60 points")
    window.type("#filter", "count<3")
    window.shows(".row .number", "3", "5", "7")
    assert window.run("return faults") == []

    viewer = view(station.SERIAL, station.NOISY_LOG, "--origin", "server")
    window = Window(firefox, viewer.url)
    window.shows(FIRST, "skipped 32 bytes")
    viewer.edit('constant="0xaa55"', 'sync="0xaa55, 0xaa56"')
    window.shows(FIRST, "skipped 11 bytes")
    assert window.run("return faults") == []
