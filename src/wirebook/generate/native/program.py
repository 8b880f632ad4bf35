"""Puts the engine's program for a plan together."""

from dataclasses import dataclass

from wirebook.generate.native.assembler import INSTRUCTIONS, Constant, Label
from wirebook.generate.native.frames import Frames, encoder
from wirebook.generate.native.procedures import Procedures
from wirebook.plan.protocol import Plan
from wirebook.runtime.engine.program import Entry, version_of
from wirebook.runtime.message import ORIGINS


@dataclass
class Program:
    version: int
    code: bytes
    constants: list[Constant]
    entries: dict[Entry, int]
    """Where the routines start that Python calls."""
    declined: list[object]
    """What is always left to Python, because it needs integers of over 64 bits as keys or varints."""


def program_of(plan: Plan) -> Program:
    """Raises TooLarge."""
    procedures = Procedures()
    assembler, entries = procedures.assembler, dict[Entry, Label]()
    phases = {key: Frames(procedures, *key, dispatch) for key, dispatch in plan.dispatch.items()}
    firsts = {each.record: each for origin in reversed(ORIGINS) for each in plan.sent_by(origin)}  # if shared
    anywhere = {each: [phases[each.origin, phase] for phase in each.phases] for each in firsts.values()}
    entries["encode", None, None] = assembler.routine("encode", encoder(procedures, anywhere))
    for (origin, phase), frames in phases.items():
        frame = plan.dispatch[origin, phase].frame
        entries["decode", origin, phase] = frames.routine(frames.decode)
        entries["encode", origin, phase] = entries["encode", None, None]
        if plan.phases:
            here = {each: [frames] for each in plan.sent_by(origin) if phase in each.phases}
            entries["encode", origin, phase] = frames.routine(encoder(procedures, here))
        if frame.measure or frame.delimits_itself:
            entries["measure", origin, phase] = frames.routine(frames.measure)
    code = assembler.finish()
    places = {entry: label.place for entry, label in entries.items()}
    return Program(version_of(INSTRUCTIONS), code, assembler.constants, places, [*assembler.declined])
