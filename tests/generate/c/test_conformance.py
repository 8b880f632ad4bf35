"""The C codec passes the conformance suite, under sanitizers, and agrees with Python on damaged frames."""

import random
from collections import defaultdict

import pytest

import wirebook
from tests.conformance.suite import CASES
from tests.damage import damaged
from tests.generate.c.agreement import decoding, receiving
from tests.generate.c.programs import CODES, Program
from wirebook.plan import shapes
from wirebook.runtime import shapes as json_form


class NotInC(Exception):
    """The types of C already rule this value out."""


def spelled(value, shape, types):
    """A value that should be refused, in the form that `to_json` would give it."""
    match shape, value:
        case shapes.Maybe(inner), _:
            return None if value is None else spelled(value, inner, types)
        case shapes.Items(item), list():
            return [spelled(each, item, types) for each in value]
        case shapes.Record(), dict() if value.keys() <= {field.name for field in shape.fields}:
            return {f.name: spelled(value.get(f.name, f.default), f.shape, types) for f in shape.fields}
        case shapes.OneOf(), {"case": name} if case := next((c for c in shape.cases if c.name == name), None):
            return {"case": name, "fields": spelled(value.get("fields", {}), case, types)}
        case shapes.Integer(names=names), str() | list() if names and set(
            [value] if isinstance(value, str) else value
        ) <= {*names.values}:
            return value
        case shapes.Integer(), int() if type(value) is int and types.int_type(shape).holds((value, value)):
            return value
        case shapes.Scaled(scale=scale), int() | float() if types.int_type(shape).holds(
            (scale.raw(value),) * 2
        ):
            return value
        case (shapes.Boolean(), bool()) | (shapes.Binary(), str()):
            return value
        case shapes.Text(encoding), str():
            return json_form.Text(encoding).from_json(value, None)
        case shapes.Real(bits, scale), int() | float():
            return json_form.Real(bits, scale).from_json(value, None)
    raise NotInC


def kind_of(protocol, entry):
    messages = enumerate(protocol.plan.sent_by(entry.origin), 1)
    return next(
        number
        for number, each in messages
        if each.name == entry.message
        and entry.phase in (None, *each.phases)
        and (entry.id in (None, each.id) or each.mask)
    )


def check_error(code, offset, expected):
    assert CODES[code] is not None
    assert expected["code"] in (None, CODES[code])
    assert expected.get("offset", offset) == offset


def frame_check(protocol, entry):
    codec, state = protocol.codec, entry.state(protocol.codec)
    if entry.error:
        job = protocol.job("decode", entry.origin, state, data=entry.data)
        if entry.error["code"] == "imprecise":  # C keeps the raw integer.
            return lambda: check_sound(job)
        return lambda: check_error(job.answer["code"], job.answer["offset"], entry.error)
    value = protocol.value_of(entry.origin, codec.from_json(entry.line | {"phase": entry.phase}))
    read = protocol.job("decode", entry.origin, state, data=entry.data, value=value)
    written = protocol.job("encode", entry.origin, state, value=value) if value else read

    def check():
        check_sound(read)
        assert read.answer["same"] or not value
        frame = None if written.answer["written"] else bytes.fromhex(written.answer["bytes"])
        if entry.encodes == "any":
            assert codec.decode(entry.origin, frame, state) == codec.decode(entry.origin, entry.data, state)
        elif entry.fields is not None:
            assert frame == entry.plain

    return check


def check_sound(job):
    assert CODES[job.answer["code"]] is None


def value_check(protocol, entry):
    try:
        kind, types = kind_of(protocol, entry), protocol.unit.types
        fields = spelled(entry.fields, types.sides[entry.origin].cases[kind], types)
        value = protocol.value(entry.origin, kind, fields)
    except (NotInC, StopIteration, wirebook.EncodeError):
        return None
    job = protocol.job("encode", entry.origin, entry.state(protocol.codec), value=value)
    return lambda: check_error(job.answer["written"], None, entry.error)


def stream_check(protocol, entry, step):
    options = {"transport": entry.transport, "closed": entry.end == "closed", "step": step}
    job = protocol.job("stream", entry.origin, data=entry.data, capacity=70_000, **options)

    def check():
        found, skipped = list(job.answer["frames"]), 0
        for frame in entry.frames:
            if frame.noise:
                skipped += len(frame.data)
                continue
            before, code, offset, kind, data = found.pop(0)
            assert (before, data) == (skipped, frame.data.hex())
            if frame.error:
                check_error(code, offset, frame.error)
            else:
                assert (CODES[code], kind) == (None, 0 if frame.fields is None else kind_of(protocol, frame))
        assert [CODES[each[1]] for each in found] == ["broken_stream"] * (entry.end == "broken")
        if entry.end not in ("broken", "cut"):
            assert (job.answer["left"], job.answer["skipped"]) == (0, skipped)
        assert entry.end != "cut" or job.answer["left"] or job.answer["skipped"] > skipped

    return check


def sending_checks(protocol, entry):
    """Each good frame gets the envelope that Python gives it."""
    envelope = protocol.codec.envelope(entry.transport)
    for frame in entry.frames:
        if envelope and frame.fields is not None:
            value = protocol.value_of(entry.origin, message := protocol.codec.from_json(frame.line))
            job = protocol.job("write", entry.origin, value=value, transport=entry.transport)
            wanted = envelope.wrap(protocol.codec.encode(message)).hex()
            yield lambda job=job, wanted=wanted: check_equal(job.answer["bytes"], wanted)


def check_equal(found, wanted):
    assert found == wanted


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    """For each case's name. None stands for a value that C cannot hold."""
    program, found, rng = Program(), defaultdict(list), random.Random(0)
    for case in CASES:
        protocol, own = program.add(case.compiled), found[case.name]
        own += [value_check(protocol, entry) for entry in case.values]
        for entry in case.frames:
            own.append(frame_check(protocol, entry))
            state = entry.state(protocol.codec)
            own += [decoding(protocol, entry.origin, damaged(entry.data, rng), state) for _ in range(10)]
        for entry in case.streams:
            own += [stream_check(protocol, entry, step) for step in (1, 3, 10_000)]
            own += sending_checks(protocol, entry)
            for step in (1, 2, 5, 1000) * 5:
                data = damaged(damaged(entry.data, rng) + entry.data, rng)
                own.append(receiving(protocol, entry.origin, data, entry.transport, step))
    program.run(tmp_path_factory.mktemp("conformance"))
    return found


@pytest.mark.timeout(600)
def test_every_case(checks, subtests):
    """As one test, so that parallel runs build the program only once."""
    for name, own in checks.items():
        with subtests.test(name):
            for check in filter(None, own):
                check()
    values = sum(len(case.values) for case in CASES)
    assert sum(own.count(None) for own in checks.values()) < values / 2
