"""Any bytes give a message or a DecodeError, and what decodes encodes again."""

import sys

import atheris

with atheris.instrument_imports(include=["wirebook"]):
    from tests.conformance.suite import CASES
    from tests.laws import check_bytes
    from tests.random_descriptions import sound_description
    from wirebook.compiler.compiled import compile_bytes
    from wirebook.protocols import cow, kgs, modbus, mqtt


def instrumented(compiled):
    """Code that `load` runs is not imported, so the import hook does not see it."""
    for name, function in vars(compiled.module).items():
        if name.startswith(("_read", "_write")) and callable(function):
            atheris.instrument_func(function)
    return compiled.codec


CODECS = [
    *(protocol.CODEC for protocol in (kgs, cow, modbus, mqtt) for _ in range(16)),
    *(instrumented(compile_bytes(case.xml.encode(), case.name)) for case in CASES),
    *(instrumented(sound_description(seed)[1]) for seed in range(100)),
]


@atheris.instrument_func
def check(data):
    if len(data) >= 2:
        codec, frame = CODECS[data[0] % len(CODECS)], data[2:]
        if codec is kgs.CODEC and data[1] & 2:
            frame = (len(frame) + 2).to_bytes(2, "little") + frame
        check_bytes(codec, "client" if data[1] & 1 else "server", frame)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
