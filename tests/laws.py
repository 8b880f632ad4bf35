"""What must hold for any codec and any bytes. The property tests and the fuzzer share it."""

import json
import math
import struct

import wirebook


def check_bytes(codec, origin, frame, phase=None):
    """The message or None. Whatever decodes encodes, also by way of JSON, and then stays the same."""
    try:
        message = codec.decode(origin, frame, phase)
    except wirebook.DecodeError as error:
        assert 0 <= error.offset <= len(frame), error
        return None
    line = json.dumps(codec.to_json(message), allow_nan=False)
    try:
        plain = codec.encode(message, phase)
    except wirebook.EncodeError:
        # Written in plain form, a frame may change its size, and so what else it could be taken for.
        if would_be_misread(codec, origin, message, phase):
            return message
        raise
    assert codec.encode(codec.from_json(json.loads(line)), phase) == plain
    assert json.dumps(codec.to_json(codec.decode(origin, plain, phase))) == line
    return message


def would_be_misread(codec, origin, message, phase):
    """Whether the bytes that the encoder refused really do not give the message back."""
    kind = codec.kinds[type(message)]
    plain = kind.write(message)
    for each in [phase] if phase else kind.phases:
        try:
            if not same_value(message, codec.decode(origin, plain, each)):
                return True
        except wirebook.DecodeError:
            return True
        framing = codec.framing(origin, each)
        if set(codec.transports) - {"udp"} and framing.scan and first_frame(framing, plain, 1) != len(plain):
            return True
    return False


def same_value(meant, read):
    """Only a float may change: to the nearest f32, or by the noise of arithmetic in fixed point."""
    if isinstance(meant, wirebook.Record):
        names = meant.__struct_fields__
        return type(read) is type(meant) and all(
            same_value(getattr(meant, n), getattr(read, n)) for n in names
        )
    if isinstance(meant, list | tuple) and isinstance(read, list):
        return len(meant) == len(read) and all(map(same_value, meant, read))
    if isinstance(meant, int | float) and isinstance(read, float) and meant != read:
        if math.isnan(meant) or math.isnan(read):
            return math.isnan(meant) and math.isnan(read)
        is_close = math.isclose(meant, read, rel_tol=1e-14, abs_tol=1e-9)
        return is_close or (abs(meant) < 3.5e38 and struct.unpack("f", struct.pack("f", meant)) == (read,))
    return meant == read


def check_value(codec, origin, message):
    """The frame or None. Whatever is in its fields, a message is refused or comes back the same."""
    try:
        frame = codec.encode(message)
    except wirebook.EncodeError:
        return None
    again = codec.decode(origin, frame)
    assert type(again) is type(message)
    assert same_value(message, again), (message, again)
    return frame


def first_frame(framing, stream, step):
    """The size of a stream's first frame, "broken" or "open", when `step` bytes arrive at a time."""
    buffer = bytearray()
    scan, wanted = framing.scan and framing.scan(buffer, 0), 0
    try:
        for at in range(0, len(stream), step):
            buffer += stream[at : at + step]
            if framing.measure and (size := framing.measure(buffer, 0)):
                return size
            while scan and wanted <= len(buffer):
                wanted = next(scan)
    except StopIteration as stop:
        return stop.value
    except wirebook.DecodeError:
        return "broken"
    return "open"


def check_splitting(codec, origin, stream):
    """However a stream's bytes arrive, good or bad, its first frame ends at the same place."""
    framing = codec.framing(origin)
    assert first_frame(framing, stream, 1) == first_frame(framing, stream, len(stream) or 1)


def check_framing(codec, origin, frame, phase=None):
    """On a stream, the end of a good frame is found with its last byte, and no sooner."""
    framing = codec.framing(origin, phase)
    if framing.measure:
        assert {framing.measure(b"..." + frame[:cut], 3) for cut in range(16)} <= {0, len(frame)}
        assert framing.measure(b"..." + frame + b"more", 3) == len(frame)
    elif framing.scan:
        buffer = bytearray(b"...")
        scan = framing.scan(buffer, 3)
        try:
            while (wanted := next(scan)) <= 3 + len(frame):
                assert wanted > len(buffer)
                buffer += frame[len(buffer) - 3 : wanted - 3]
        except StopIteration as stop:
            assert stop.value == 3 + len(frame)
        else:
            raise AssertionError(f"waits for {wanted - 3} bytes of {len(frame)}")
