"""The Python codec passes the conformance suite."""

import tracemalloc

import pytest

import wirebook
from tests.conformance.suite import BY_NAME, each, same_json
from wirebook.compiler.tracing import Tracer


def check_error(error, expected):
    wanted = {key: value for key, value in expected.items() if value is not None}
    assert {key: getattr(error, key) for key in wanted} == wanted, error


def check_message(codec, message, entry):
    line = codec.to_json(message)
    assert same_json({key: line.get(key) for key in entry.line}, entry.line), line


def encoded(case, entry):
    codec = case.compiled.codec
    return codec.encode(codec.from_json(entry.line | {"phase": entry.phase}), entry.state(codec))


@each("frames", lambda entry: not entry.error)
def test_bytes_decode_to_the_values(case, entry):
    codec = case.compiled.codec
    check_message(codec, codec.decode(entry.origin, entry.data, entry.state(case.compiled.codec)), entry)


@each("frames", lambda entry: not entry.error)
def test_values_encode_to_the_bytes(case, entry):
    if entry.encodes == "any":
        codec = case.compiled.codec
        check_message(codec, codec.decode(entry.origin, encoded(case, entry), entry.phase), entry)
    elif entry.plain is None:
        with pytest.raises(wirebook.EncodeError):
            encoded(case, entry)
    else:
        assert encoded(case, entry) == entry.plain


@each("frames", lambda entry: entry.error)
def test_an_error_names_the_member_and_the_offset(case, entry):
    with pytest.raises(wirebook.DecodeError) as raised:
        case.compiled.codec.decode(entry.origin, entry.data, entry.state(case.compiled.codec))
    check_error(raised.value, entry.error)


@each("frames", lambda entry: entry.error)
def test_tracing_fails_at_the_same_place(case, entry):
    attempts = Tracer(case.compiled.layout).trace(entry.origin, entry.data, entry.state(case.compiled.codec))
    check_error(attempts[-1].error, entry.error)


@each("values")
def test_a_value_is_refused_with_its_path(case, entry):
    with pytest.raises(wirebook.EncodeError) as raised:
        encoded(case, entry)
    check_error(raised.value, entry.error)


@each("streams")
@pytest.mark.parametrize("step", [1, 3, 10_000])
def test_a_stream_gives_its_frames_however_it_is_cut(case, entry, step):
    watcher, data = wirebook.Watcher(case.compiled.module, transport=entry.transport), entry.data
    seen = [s for at in range(0, len(data), step) for s in watcher.feed(entry.origin, data[at : at + step])]
    if entry.end == "closed":
        seen, end = [*seen, *watcher.feed_eof(entry.origin)], "closed"
    elif seen and isinstance(seen[-1].message, wirebook.StreamError):
        end, seen = "broken", seen[:-1]
    else:
        end = "cut" if watcher.buffered(entry.origin) else None
    assert ([found.frame for found in seen], end) == ([frame.data for frame in entry.frames], entry.end)
    for found, frame in zip(seen, entry.frames, strict=True):
        assert isinstance(found.message, wirebook.Noise) == frame.noise
        if frame.noise:
            assert data[found.message.offset :][: found.message.size] == frame.data
        elif frame.error:
            check_error(found.message, frame.error)
        else:
            check_message(case.compiled.codec, found.message, frame)


def test_a_checksum_follows_a_change_deep_inside():
    codec = BY_NAME["stale checksum"].compiled.module
    message = codec.client.decode(b"\x01\x02\x03")
    assert codec.encode(wirebook.replace(message, s=codec.Inner(b=9))) == b"\x01\x09\x0a"


@pytest.mark.parametrize("name", ["absurd count", "absurd count-of"])
def test_a_claimed_count_allocates_nothing(name):
    decode = BY_NAME[name].compiled.module.client.decode
    tracemalloc.start()
    try:
        with pytest.raises(wirebook.DecodeError, match="2147483632 items cannot fit"):
            decode(BY_NAME[name].frames[0].data)
        assert tracemalloc.get_traced_memory()[1] < 200_000
    finally:
        tracemalloc.stop()
