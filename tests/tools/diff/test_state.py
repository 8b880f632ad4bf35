"""Changes to what connections remember, and to how they go on."""

import pytest

from tests.support import protocol
from tests.tools.diff.edits import expanded
from tests.tools.diff.witness import diff

OLD = protocol(
    expanded("""<variable name="v" type="u8" default="1"/>
    <phase name="a"/> <phase name="b"/> <phase name="tls" after-tls="a"/>
    <frame>{length u8 size-of='id..body'} {id u8 selects='message'} <body/></frame>
    <message name="hello" origin="client" id="0">{n u8} <remember variable="v" is="n"/>
      <next phase="b"/></message>
    <message name="m" origin="client" id="1" guard="v > 0">{x u8 guard='v > 4'}</message>"""),
    'transport="tcp udp"',
)


@pytest.mark.parametrize(
    ("old", "new", "kind", "says"),
    [
        ('guard="v > 0"', 'guard="v != 0"', None, ""),
        ("v > 4", "v >= 5", None, ""),
        ("v > 4", "v > 5", "wire", "v > 5"),
        ('guard="v > 0"', 'guard="v > 1"', "wire", "sent only if"),
        ('guard="v > 0"', "", "addition", "sent only if"),
        ('default="1"', 'default="2"', "wire", "variable v: default"),
        ('name="v" type="u8"', 'name="v" type="u16"', "addition", "0 to 65535"),
        ('is="n"', 'is="n % 8"', "wire", "remembers v"),
        ('<remember variable="v" is="n"/>', "", "wire", "remembers v"),
        ("<variable", '<variable name="w" type="bool"/><variable', "addition", "variable w added"),
        ('<next phase="b"', '<next for="sender" phase="b"', "wire", "b for the sender"),
        ('after-tls="a"', 'after-tls="b"', "wire", "after TLS"),
        ('"tcp udp"', '"tcp udp" reply-port="any"', "wire", "reply port"),
    ],
)
def test_an_edit_is_of_its_kind(old, new, kind, says):
    assert old in OLD
    changes = diff(OLD, OLD.replace(old, new)).changes
    assert [(change.kind, says in change.text) for change in changes] == [(kind, True)] * bool(kind), changes
