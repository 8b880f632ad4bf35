"""A large description's Python functions are made when first called, and then do what any others do."""

import gc
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from unittest import mock

import pytest

import wirebook
from tests.conformance.suite import CASES
from tests.generate.python import test_conformance as checks
from wirebook.compiler import compiled
from wirebook.compiler.specs import BUNDLED
from wirebook.generate.python import module

ADD_TIME = bytes.fromhex("0b 00 0d 44 03 00 3c 00 00 00 01")


@pytest.fixture(autouse=True)
def all_are_large(monkeypatch):
    monkeypatch.setattr(compiled, "LARGE", 0)
    monkeypatch.setenv("WIREBOOK_ENGINE", "python")


@pytest.fixture
def kgs():
    return compiled.compile_afresh(BUNDLED / "kgs.xml").module


def test_they_pass_the_conformance_suite():
    for case in map(copy, CASES):
        vars(case).pop("compiled", None)  # which other tests may have made
        for entry in case.frames:
            if entry.error:
                checks.test_an_error_names_the_member_and_the_offset(case, entry)
            else:
                checks.test_bytes_decode_to_the_values(case, entry)
                checks.test_values_encode_to_the_bytes(case, entry)
        for entry in case.values:
            checks.test_a_value_is_refused_with_its_path(case, entry)
        for entry in case.streams:
            checks.test_a_stream_gives_its_frames_however_it_is_cut(case, entry, 3)
        assert "source" not in vars(case.compiled)


def test_only_the_function_that_is_called_is_made_and_only_once(kgs):
    with mock.patch.object(module, "Function", wraps=module.Function) as printer:
        assert [kgs.client.decode(ADD_TIME).time for _ in range(2)] == [60, 60]
    assert [call.args[1].name for call in printer.call_args_list] == ["read_client_add_time"]


def test_an_interrupted_call_spoils_nothing(kgs):
    with (
        mock.patch.object(module, "Function", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        kgs.client.decode(ADD_TIME)
    assert kgs.client.decode(ADD_TIME).time == 60 and gc.isenabled()


def test_threads_may_call_at_once(kgs):
    def outcome(kind):
        try:
            return repr(kind.read(ADD_TIME))
        except wirebook.DecodeError as error:
            return str(error)

    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(outcome, [kind for kind in kgs.CODEC.kinds.values() for _ in range(2)]))
    assert found[::2] == found[1::2] == [outcome(kind) for kind in wirebook.load("kgs").CODEC.kinds.values()]
