"""The tools take whatever the language can say."""

import itertools
import json
import re

import pytest

from tests.random_descriptions import sound_description
from wirebook.compiler.compiled import compile_bytes
from wirebook.runtime.errors import DecodeError
from wirebook.tools.capture.accounting import PacketAccount
from wirebook.tools.capture.flows import Endpoint, Flow
from wirebook.tools.coverage import Coverage
from wirebook.tools.explain import Explainer
from wirebook.tools.sampler.sampler import NoSample, Sampler
from wirebook.tools.survey.groups import Survey
from wirebook.tools.traffic.anatomy import Anatomy
from wirebook.tools.traffic.lines import Lines
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.secrecy import Secrecy

FLOW = Flow(1, "udp", Endpoint(bytes(4), 1), Endpoint(bytes(4), 2))


def frames(compiled, count=3):
    """Sampled frames, whole and damaged."""
    sampler = Sampler(compiled.layout, compiled.codec)
    for layout in sampler.select((), None):
        for number in range(count):
            try:
                sample = sampler.seeded(layout, 0, number)
            except NoSample:
                break
            for frame in (sample.frame, sample.frame[:-1], sample.frame[:-2] + b"\xff\xff"):
                try:
                    message = compiled.codec.decode(layout.origin, frame, sample.phase)
                except DecodeError as error:
                    message = error
                yield ObservedFrame(1, message, frame, FLOW, layout.origin, sample.phase)


@pytest.mark.parametrize("seed", range(40))
def test_every_frame_is_shown_and_explained_to_its_last_byte(seed):
    text, compiled = sound_description(seed)
    if seed % 2:
        marks = itertools.cycle(['<member secret="true" ', "<member ", "<member "])
        compiled = compile_bytes(re.sub("<member ", lambda _: next(marks), text).encode(), "secret.xml")
    secrecy = Secrecy(Anatomy(compiled), show=False)
    lines, explainer, coverage, survey = (
        Lines(secrecy),
        Explainer(secrecy),
        Coverage(secrecy),
        Survey(secrecy),
    )
    seen = list(frames(compiled))
    for observed in seen:
        assert json.dumps(json.loads(lines.json(observed)), allow_nan=False)
        assert lines.text(observed).plain.isprintable()
        spelled = {}
        for line in (line for line in explainer.explain(observed, "") if line.plain[:6].strip().isdigit()):
            column = line.plain[line.spans[1].start : line.spans[1].end].split() if line.spans[1:] else []
            spelled |= dict(enumerate((each for each in column if len(each) == 2), int(line.plain[:6])))
        if len(observed.frame) < 700:  # longer members are cut
            assert all(spelled.get(at) in (f"{byte:02x}", "**") for at, byte in enumerate(observed.frame))
        if not secrecy.hides:
            assert (secrecy.overwritten(observed), "**" in spelled.values()) == (observed.frame, False)
        secrecy.overwritten(observed)
        coverage.add(observed)
        survey.add(observed)
    assert f" of {len(seen)}" in next(coverage.lines(PacketAccount()))
    assert all(
        line.isprintable() for line in (*coverage.lines(PacketAccount()), *survey.lines()) if "\n" not in line
    )
