"""Jobs for the C codec, each with a check that it does as the Python codec does."""

import wirebook
from tests.generate.c.programs import CODES
from wirebook.runtime.error_codes import ErrorCode


def is_imprecise(error):
    """Python refuses a scaled integer that no float keeps. C has no float there, and reads on."""
    errors = (error, *error.attempts) if isinstance(error, wirebook.DecodeError) else ()
    return any(each.code is ErrorCode.IMPRECISE for each in errors)


def decoding(protocol, origin, frame, state=None, *, by_value=False):
    """The same error, or the same message, which then encodes the same. `by_value` compares every field."""
    codec, message, error = protocol.codec, None, None
    state = state or codec.start
    try:
        message = codec.decode(origin, frame, state)
    except wirebook.DecodeError as raised:
        error = raised
    value = protocol.value_of(origin, message) if by_value and not error else 0
    job = protocol.job("decode", origin, state, data=frame, value=value)

    def check():
        answer, about = job.answer, (protocol.name, origin, frame.hex(), message or error)
        if error:
            if not is_imprecise(error):
                assert (CODES[answer["code"]], answer["offset"]) == (error.code, error.offset), about
            return
        assert (CODES[answer["code"]], answer.get("kind")) == (None, protocol.kind(origin, message)), about
        assert answer["same"] or not value, about
        if isinstance(message, wirebook.Unknown):
            assert CODES[answer["written"]] == "no_message"
            return
        try:
            plain = codec.encode(message, state)
        except wirebook.EncodeError as refusal:
            assert CODES[answer["written"]] == refusal.code, about
            return
        assert CODES[answer["written"]] is None, about
        if "NaN" not in str(codec.to_json(message)):  # Python may change a NaN's bits.
            assert answer["bytes"] == plain.hex(), about

    return check


def receiving(protocol, origin, data, transport, step):
    """The same frames and the same noise, until the input ends or the stream breaks."""
    watcher, wanted, skipped = wirebook.Watcher(protocol.compiled.module, transport=transport), [], 0
    seen = [*watcher.feed(origin, data), *watcher.feed_eof(origin)]
    is_whole = True
    for each in seen:
        if isinstance(each.message, wirebook.StreamError) or is_imprecise(each.message):
            is_whole = False
            break
        if isinstance(each.message, wirebook.Noise):
            skipped += each.message.size
        else:
            is_bad = isinstance(each.message, wirebook.DecodeError)
            wanted.append((skipped, each.message.code if is_bad else None, each.frame.hex()))
    capacity = len(data) + 1
    job = protocol.job(
        "stream", origin, data=data, transport=transport, closed=True, step=step, capacity=capacity
    )

    def check():
        found = [(before, CODES[code], frame) for before, code, _, _, frame in job.answer["frames"]]
        assert (found if is_whole else found[: len(wanted)]) == wanted, (
            next(
                (pair for pair in zip(found, wanted, strict=False) if pair[0] != pair[1]),
                (len(found), len(wanted)),
            ),
            protocol.name,
            origin,
            data.hex(),
            step,
        )
        assert job.answer["skipped"] == skipped or not is_whole
        assert job.answer["left"] == 0

    return check
