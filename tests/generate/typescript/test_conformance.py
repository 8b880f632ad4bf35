"""The JavaScript codec passes the conformance suite."""

from tests.conformance.suite import CASES, same_json
from tests.generate.typescript.node import run_steps


def is_error(found, expected):
    error = found.get("error", {}) if isinstance(found, dict) else {}
    return bool(error) and all(
        error.get(key) == value for key, value in expected.items() if value is not None
    )


def is_outcome(found, entry):
    if entry.noise:
        return found == {"noise": entry.data.hex()}
    if entry.error:
        return is_error(found, entry.error)
    return same_json({key: found.get("line", {}).get(key) for key in entry.line}, entry.line)


def is_plain_form(found, entry):
    return is_error(found, {}) if entry.plain is None else found == entry.plain.hex()


def is_stream(found, entry):
    seen = found.get("seen", ())
    return (found.get("end"), len(seen)) == (entry.end, len(entry.frames)) and all(
        map(is_outcome, seen, entry.frames)
    )


def checks_of(case):
    """Each is a step for Node, with an entry and the test of the step's result."""
    for entry in case.frames:
        when, line = [entry.phase, entry.remembered], entry.line | {"phase": entry.phase}
        yield ["decode", entry.origin, entry.data.hex(), when], entry, is_outcome
        if entry.encodes == "any":
            yield ["roundTrip", line, when], entry, is_outcome
        elif not entry.error:
            yield ["encode", line, when], entry, is_plain_form
    for entry in case.values:
        when, line = [entry.phase, entry.remembered], entry.line | {"phase": entry.phase}
        yield ["encode", line, when], entry, lambda found, entry: is_error(found, entry.error)
    for entry in case.streams:
        for step in (1, 3, 10_000):
            how = [step, entry.transport, entry.end == "closed"]
            yield ["stream", entry.origin, entry.data.hex(), *how], entry, is_stream


def test_the_whole_suite(tmp_path):
    checks = {case: list(checks_of(case)) for case in CASES}
    results = run_steps(tmp_path, [(case.compiled, [step for step, *_ in checks[case]]) for case in CASES])
    failures = [
        f"{case.name}: {step} gave {found}, not {entry}"
        for case, founds in zip(CASES, results, strict=True)
        for (step, entry, holds), found in zip(checks[case], founds, strict=True)
        if not holds(found, entry)
    ]
    assert not failures, "\n".join(failures)
