"""The native engine and the Python codec must agree on everything. The tests and the fuzzer share this."""

import inspect
import os
from collections import Counter
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from unittest import mock

import wirebook
from tests.damage import damaged, spoiled
from wirebook.compiler.running import run_source
from wirebook.tools.sampler.choices import SeededChoices
from wirebook.tools.sampler.sampler import NoSample, Sampler

DECLINED, REFUSED = "declined", "refused"


def module_on(engine, compiled):
    with mock.patch.dict(os.environ, WIREBOOK_ENGINE=engine):
        module = run_source(compiled.source, "<codec>")
    assert module.CODEC.engine == engine
    return module


def without_engine(module, source=None):
    """The module's last lines again, which gives a Python codec with the same classes."""
    source, twin = source or inspect.getsource(module), type(module)("<python>")
    vars(twin).update(vars(module), _ENGINE=None)
    exec(source[source.rindex("\nCODEC: ") :], vars(twin))
    return twin


def same(one, other):
    """Stricter than ==: an enum is not its number, True is not 1, and a NaN is itself."""
    if type(one) is not type(other):
        return False
    if isinstance(one, wirebook.Record):
        return all(same(getattr(one, name), getattr(other, name)) for name in one.__struct_fields__)
    if isinstance(one, list):
        return len(one) == len(other) and all(map(same, one, other))
    return str(one) == str(other) if type(one) is float else one == other


class Pair:
    """A Python codec, and the engine's routines for the same classes with nothing to fall back on."""

    def __init__(self, compiled):
        self.layout, self.native = compiled.layout, module_on("native", compiled)
        self.program, self.counts = self.native._ENGINE, Counter()
        self.python = without_engine(self.native, compiled.source)
        self.codec = self.python.CODEC
        self._routines = {}

    def routine(self, job, origin, state, arity):
        key = job, origin, state
        if key not in self._routines:
            entry = job, origin, origin and state.phase(origin)
            verdicts = (lambda *_: DECLINED), (lambda *_: REFUSED)
            self._routines[key] = self.program.function(entry, state.numbers, arity, *verdicts)
        return self._routines[key]

    def compare(self, rng, rounds, frames=()):
        """Counts of the inputs. Frames that are read become the seeds of later rounds."""
        codec = self.codec
        seeds = [(origin, codec.start, frame) for frame in frames for origin in ("client", "server")]
        seeds += self._samples(rng) or [("client", codec.start, b"\0")]
        for _ in range(rounds):
            origin, state, frame = rng.choice(seeds)
            if rng.random() < 0.2:
                state = self._any_state(rng)
            inputs, inputs_before = [frame], frame
            for _ in range(12):
                inputs.append(inputs_before := damaged(rng.choice([frame, frame, inputs_before]), rng))
            messages = self.check_frames(origin, state, inputs)
            if messages:
                message, good = rng.choice(messages)
                seeds.append((origin, state, good))
                for value in (message, spoiled(message, rng), spoiled(message, rng)):
                    self.check_value(origin, rng.choice([state, None]), value)
                    self.check_json(value, rng.random() < 0.5)
            if rng.random() < 0.1:
                self.check_stream(
                    origin, state, self._stream(rng.choices([frame] * 12 + inputs, k=8), rng), rng
                )
        return self.counts

    def _any_state(self, rng):
        codec = self.codec
        values = {
            name: min(each.most, max(each.least, rng.choice([each.default, rng.randint(-1, 6), each.most])))
            for name, each in codec.variables.items()
        }
        return codec.state(rng.choice(codec.phases or [None]), **values)

    def _samples(self, rng):
        sampler, found = Sampler(self.layout, self.codec), []
        for message in self.layout.messages * 2:
            try:
                sample = sampler.make(message, SeededChoices(str(rng.random())), 20)
            except NoSample:
                continue
            found.append((message.origin, sample.state, sample.frame))
        return found

    def check_frames(self, origin, state, frames):
        decode, native = self.codec.framing(origin, state).decode, self.routine("decode", origin, state, 1)
        messages = []
        for frame in frames:
            found = native(frame)
            try:
                expected = decode(frame)
            except wirebook.DecodeError:
                assert found is REFUSED, (origin, state, frame.hex(), found)
            else:
                assert same(found, expected), (origin, state, frame.hex(), found, expected)
                messages.append((expected, frame))
        self.counts["good frames"] += len(messages)
        self.counts["bad frames"] += len(frames) - len(messages)
        return messages

    def check_value(self, origin, state, value):
        """The engine may leave a value to Python, but what it writes must be what Python does."""
        found = self.routine("encode", state and origin, state or self.codec.start, 1)(value)
        try:
            expected = self.codec.encode(value, state)
        except wirebook.EncodeError as error:
            assert found in (DECLINED, REFUSED), (state, value, found, error)
            self.counts["bad values"] += 1
        else:
            assert found in (expected, DECLINED, REFUSED), (state, value, found, expected)
            is_native = found == expected or isinstance(value, wirebook.Unknown)
            self.counts["good values" if is_native else "good values left to Python"] += 1

    def check_json(self, value, hide_secrets):
        def form(module):
            try:
                return repr(module.to_json(value, hide_secrets=hide_secrets))
            except wirebook.EncodeError as error:
                return str(error)

        assert form(self.native) == form(self.python), value
        self.counts["JSON forms"] += 1

    def _stream(self, frames, rng):
        """In their envelope, if they have one, and perhaps with noise."""
        parts, envelope = [], self.codec.envelope("serial")
        for frame in frames:
            with suppress(wirebook.EncodeError):
                parts.append(envelope.wrap(frame) if envelope else frame)
            if parts and rng.random() < 0.15:
                parts.append(
                    rng.choice([rng.randbytes(rng.randrange(20)), damaged(parts[-1], rng), frame[:6] * 9])
                )
        return b"".join(parts)

    def check_stream(self, origin, state, stream, rng):
        """Through connections: the same messages, errors and noise, however the bytes are cut."""
        cuts = sorted(rng.choices(range(len(stream) + 1), k=rng.randint(0, 3)))
        pieces = [stream[start:stop] for start, stop in zip([0, *cuts], [*cuts, None], strict=True)]
        settings = rng.choice([None, None, 8, 40]), rng.choice(["tcp", "serial"])
        settings += rng.choice([None, (rng.randrange(3), rng.randrange(30), rng.randrange(30))]), rng.random()
        found, expected = (
            events(each, origin, state, pieces, *settings) for each in (self.native, self.python)
        )
        assert same(found, expected), (
            origin,
            state,
            settings,
            [each.hex() for each in pieces],
            found,
            expected,
        )
        self.counts["streams"] += 1


class Spy(wirebook.Transform):
    """Changes no byte, but notes each call. At one of them it adds a layer, and at one it fails."""

    def __init__(self, seen, head, layer_at, fail_at):
        self.seen, self.head, self.layer_at, self.fail_at, self.calls = seen, head, layer_at, fail_at, 0

    def head_size(self, origin):
        return self.head

    def read_head(self, origin, head):
        return self.note("head", origin, head)

    def read_frame(self, origin, frame):
        if self.calls == self.layer_at:
            self.add_layer(origin, SimpleNamespace(decode=lambda data: [data[:5], data[5:]]))
        return self.note("frame", origin, frame)

    def note(self, *call):
        self.seen.append(list(call))
        self.calls += 1
        if self.calls == self.fail_at:
            raise KeyError("no key")
        return call[-1]


def events(module, origin, state, pieces, max_frame, transport, spying, pause):
    """All that a program can see of a connection. Each piece comes after a pause, in seconds."""
    side, seen = "server" if origin == "client" else "client", []
    transform = partial(Spy, seen, *spying) if spying else wirebook.Transform
    connection = wirebook.Connection(module, side, transform, max_frame, transport)
    connection.state = state
    connection.on_noise(lambda noise: seen.append([str(noise), noise.frame, str(noise.cause)]))
    for number, piece in enumerate([*pieces, None]):
        seen.append([connection.tick(number * pause), connection.tick((number + 1) * pause)])
        connection.feed_eof() if piece is None else connection.feed(piece)
        while True:
            try:
                if (message := connection.receive()) is None:
                    break
                seen.append([message, connection.buffered, connection.state.numbers])
            except wirebook.DecodeError as error:
                seen.append([error.frame, str(error), error.code, error.offset])
            except wirebook.StreamError as error:
                return [*seen, str(error), error.data, type(error.__cause__)]
    return seen
