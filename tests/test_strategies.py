import subprocess
import sys

import pytest
from hypothesis import HealthCheck, find, given, settings

import wirebook
from tests.snippets import members
from tests.support import DATA, protocol
from wirebook import strategies
from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.running import run_source
from wirebook.compiler.specs import bundled_names
from wirebook.protocols import cow, kgs, mqtt

MINECRAFT = DATA / "descriptions" / "minecraft.xml"


@pytest.mark.parametrize("name", bundled_names())
@pytest.mark.parametrize("origin", ["client", "server"])
def test_messages_survive_a_round_trip(name, origin):
    codec = wirebook.load(name).CODEC

    @given(strategies.messages(name, origin=origin))
    def check(message):
        assert codec.decode(origin, codec.encode(message), codec.kinds[type(message)].phases[0]) == message

    check()


@given(strategies.messages("kgs", "add_time", kgs.client.Login, origin="client"))
def test_kinds_are_names_or_classes(message):
    assert isinstance(message, kgs.client.AddTime | kgs.client.Login)


def test_a_phase_and_a_size():
    minecraft = wirebook.load(MINECRAFT)

    @given(strategies.messages(MINECRAFT, phase="status", max_size=20))
    def check(message):
        assert len(minecraft.encode(message, "status")) <= 20

    check()


def test_a_failure_shrinks_to_the_least_message():
    found = find(strategies.messages("mqtt", mqtt.client.Publish), lambda message: message.qos == 2)
    assert (found.payload, found.packet_id, found.retain, len(found.topic)) == (b"", 1, False, 1)


@pytest.mark.parametrize("is_there", [True, False])
def test_both_sides_of_a_narrow_guard_are_found(tmp_path, is_there):
    body = members(event="u32", extra='u8 guard="event == 0xdeadbeef"')
    (tmp_path / "p.xml").write_text(protocol(f'<message name="m" origin="client">{body}</message>'))
    found = find(strategies.messages(tmp_path / "p.xml"), lambda m: (m.extra is not None) == is_there)
    assert (found.event == 0xDEADBEEF) == is_there


def test_the_least_guess_is_not_the_start_message():
    found = find(strategies.messages("cow", "guess"), lambda _: True)
    assert cow.client.decode(cow.encode(found)) == found


def test_the_default_health_checks_pass():
    @settings(suppress_health_check=[HealthCheck.too_slow])
    @given(strategies.messages("kgs"))
    def check(message):
        assert kgs.encode(message)

    check()


def test_a_built_module_gets_its_own_classes():
    built = run_source(compile_spec("cow").source, "cow")
    assert type(find(strategies.messages("cow", "win", module=built), lambda _: True)) is built.server.Win
    with pytest.raises(ValueError, match="built from another description"):
        strategies.messages("mqtt", module=built)


@pytest.mark.parametrize(
    ("arguments", "options", "complaint"),
    [
        (["kgs", "add_tim"], {}, "no message 'add_tim'.*add_time"),
        (["cow", "win"], {"origin": "client"}, "no message 'win' from the client"),
        (["cow"], {"origin": "both"}, "client or server"),
        (["cow"], {"phase": "play"}, "no phase 'play'"),
        (["kgs"], {"max_size": 3}, "no message of up to 3 bytes"),
        (["cow", "guess"], {"max_size": 3}, "guess takes at least 6 bytes"),
        ([kgs], {}, "path or bundled name"),
    ],
)
def test_wrong_arguments_are_refused_at_once(arguments, options, complaint):
    with pytest.raises((ValueError, TypeError), match=complaint):
        strategies.messages(*arguments, **options)


def test_without_hypothesis_the_extra_is_named():
    script = "import sys; sys.modules['hypothesis'] = None; import wirebook.strategies"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "[strategies]" in result.stderr
