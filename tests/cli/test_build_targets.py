"""build --target."""

import pytest

from tests.support import protocol, run
from wirebook.compiler import outputs
from wirebook.compiler.compiled import compile_bytes
from wirebook.description.faults import DescriptionError
from wirebook.generate.unsupported import Unsupported


def test_only_the_named_targets_are_written(tmp_path):
    result = run("wirebook", "build", "cow", "-o", tmp_path, "--target", "Wireshark", "--target", "python")
    assert result.returncode == 0, result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cow.lua", "cow.py"]


def test_an_unknown_target_is_refused_before_anything_is_written(tmp_path):
    result = run("wirebook", "build", "cow", "-o", tmp_path, "--target", "html", "--target", "pyton")
    assert result.returncode == 2 and "'python'?" in result.stderr
    assert not list(tmp_path.iterdir())


def test_what_a_target_cannot_do_is_a_fault_with_its_line(monkeypatch):
    def decline(build):
        raise Unsupported(build.plan().messages[0].record.source, "count that high", "use fewer")

    monkeypatch.setitem(outputs.TARGETS, "abacus", decline)
    compiled = compile_bytes(protocol('<message name="m" origin="client"/>').encode(), "beads.xml")
    with pytest.raises(DescriptionError) as raised:
        outputs.outputs_of(compiled, None, ["python", "abacus"])
    assert str(raised.value).splitlines() == [
        "beads.xml:2: error: the abacus target cannot count that high",
        '    2 | <message name="m" origin="client"/>',
        "  hint: use fewer",
    ]
