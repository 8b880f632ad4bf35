import gc
import weakref

import wirebook
from tests.runtime.net.support import BAD_NUMBER, note
from wirebook import Seen, Watcher


def test_each_direction_has_its_own_stream(notes):
    watcher = Watcher(notes)
    assert list(watcher.feed("client", note("ask")[:6])) == []
    assert watcher.buffered("client") == 6
    assert list(watcher.feed("server", note("b"))) == [
        Seen("server", note("b"), notes.server.Note(text="b"), None, watcher.state)
    ]
    assert [seen.message for seen in watcher.feed("client", note("ask")[6:])] == [
        notes.client.Note(text="ask")
    ]
    assert list(watcher.feed_eof("client")) == []


def test_a_bad_frame_is_shown_and_passed(notes):
    bad, good = Watcher(notes).feed("client", BAD_NUMBER + note("a"))
    assert (bad.frame, bad.message.path) == (BAD_NUMBER, "value")
    assert good.message == notes.client.Note(text="a")


def test_a_lost_direction_is_reported_once_and_the_other_goes_on(notes):
    watcher = Watcher(notes)
    [lost] = watcher.feed("client", b"GET / HTTP/1.1")
    assert isinstance(lost.message, wirebook.StreamError)
    assert lost.frame == b"GET / HTTP/1.1"
    assert [*watcher.feed("client", note("a")), *watcher.feed_eof("client")] == []
    assert [seen.frame for seen in watcher.feed("server", note("b"))] == [note("b")]


def test_an_end_inside_a_frame_shows_the_bytes_that_came(notes):
    watcher = Watcher(notes)
    assert list(watcher.feed("server", note("abc")[:-1])) == []
    [cut] = watcher.feed_eof("server")
    assert (cut.frame, cut.message.reason) == (note("abc")[:-1], "the stream ends inside a frame")


def test_datagrams_of_both_sides_share_the_phase(counting):
    watcher = Watcher(counting)
    passing = [("server", b"\0\1"), ("client", b"\0"), ("client", b""), ("server", b"\0\1")]
    seen = [each for origin, data in passing for each in watcher.feed_datagram(origin, data)]
    assert [(type(each.message), each.phase) for each in seen] == [
        (counting.server.Refused, "idle"),
        (wirebook.DecodeError, "idle"),
        (counting.client.Begin, "idle"),
        (counting.server.Total, "counting"),
    ]


def test_bad_datagrams_are_freed(counting):
    def watch():
        [seen] = Watcher(counting).feed_datagram("client", b"\0")
        return weakref.ref(seen.message)  # Its traceback leads back to `seen`.

    error = watch()
    gc.collect()
    assert error() is None


def test_a_refused_greeting_shows_the_phase_of_its_time(counting):
    class Refusing(wirebook.Transform):
        def read_greeting(self, origin, data):
            raise ValueError("no")

    watcher = Watcher(counting, Refusing)
    watcher.phase = "counting"
    assert [seen.phase for seen in watcher.feed("client", b"hello")] == ["counting"]
