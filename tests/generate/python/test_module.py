"""The generated source: its names, its prose and its types."""

import ast
import builtins
import copy
import keyword
import multiprocessing
import os
import pickle
import subprocess
import sys
import typing
from xml.sax.saxutils import escape, quoteattr

import msgspec
import pytest
import rich

import wirebook
from tests.conformance.suite import CASES
from tests.random_descriptions import NAMES, sound_description
from tests.support import protocol, run
from tests.tangled_descriptions import tangled_description
from wirebook.compiler.compiled import compile_bytes
from wirebook.compiler.specs import BUNDLED
from wirebook.protocols import kgs, mqtt

AWKWARD = [
    *NAMES,
    *keyword.kwlist,
    *["client", "server", "encode", "CODEC", "Unknown", "ClientMessage", "ClassVar", "_message", "_builtins"],
    *["TypeError", "isinstance", "mro", "name", "__class__", "_x_", "ﬁ", "fi", "²", "-", "ß", "ŉ", "after"],
    '"""\\\'; raise SystemExit #',
]
HOSTILE_PROSE = 'Ends with \\ and """ and \u202e {braces} \\N{x} "'

USER_PROGRAM = """
from typing import assert_type
import wirebook
from wirebook.protocols import kgs

frame = kgs.encode(kgs.client.AddTime(channel=3, time=60, player=kgs.Colour.WHITE))
match kgs.server.decode(frame):
    case kgs.server.UpdGames(games=[game, *_]):
        assert_type(game.notes, str | None)
        assert_type(game.black.flags, kgs.UserFlag)
    case kgs.server.SetTree(tree=[kgs.tree_record.Move(colour=colour)]):
        assert_type(colour, kgs.Colour | int)
    case wirebook.Unknown(frame=raw):
        assert_type(raw, bytes)
kgs.client.AddTime(channel="3", time=60, player=0)  # type: ignore[arg-type]
"""


def using_the_name(name):
    quoted, reference = quoteattr(name), escape(f"`{name}`", {'"': "&quot;"})
    return protocol(f"""
        <enum name={quoted} type="u8"><value name={quoted} is="1"/></enum>
        <union name="a union" tag="u8">
          <case name={quoted} tag="1"><member name={quoted} type={quoted}/></case>
        </union>
        <message name={quoted} origin="client">
          <member name={quoted} type={quoted} default={quoted}/>
          <member name="the list" type="a union" repeat="rest" guard="{reference} == 1"/>
        </message>""")


def everything_awkward():
    names = [quoteattr(name) for name in dict.fromkeys(AWKWARD)]
    fields = "".join(f'<member name={name} type="u8" count="1"/>' for name in names)
    unions = "".join(
        f'<union name={n} tag="u8"><case name={n} tag="1"/></union>' for n in names if n != '"bytes"'
    )
    messages = "".join(f'<message name={n} origin="both" id="{id}"/>' for id, n in enumerate(names))
    frame = '<frame><member name="id" type="u8" selects="message"/><body/></frame>'
    return protocol(
        f'{frame}{unions}{messages}<message name="all" origin="client" id="255">{fields}</message>'
    )


@pytest.mark.parametrize("name", [name for name in AWKWARD if name != "bytes"], ids=ascii)
def test_any_name_works_for_a_type_value_case_member_and_message(name):
    codec = compile_bytes(using_the_name(name).encode(), "names.xml").module
    fields = {name: name, "the list": [{"case": name, "fields": {name: name}}]}
    line = {"origin": "client", "message": name, "id": None, "fields": fields}
    assert codec.to_json(codec.client.decode(b"\1\1\1")) == line
    assert codec.encode(codec.from_json(line)) == b"\1\1\1"


def test_names_that_python_would_confuse_stay_apart():
    codec = compile_bytes(everything_awkward().encode(), "names.xml").module
    names = list(dict.fromkeys(AWKWARD))
    message = codec.client.decode(bytes([255, *range(len(names))]))
    assert codec.to_json(message)["fields"] == {name: [number] for number, name in enumerate(names)}
    assert (message.from_, message.class_) == ([names.index("from")], [names.index("class_")])
    assert [codec.to_json(codec.server.decode(bytes([id])))["message"] for id in range(len(names))] == names


def test_generated_code_uses_no_builtin_that_a_name_could_hide():
    names = [name for name in dir(builtins) if name.isidentifier() and name not in ("bool", "bytes")]
    unions = "".join(f'<union name="{name}" tag="u8"><case name="c" tag="1"/></union>' for name in names)
    module = compile_bytes(protocol(unions).encode(), "names.xml").module
    hidden = set(vars(module)) & set(dir(builtins))
    for text in [*(case.xml for case in CASES), *(sound_description(seed)[0] for seed in range(30))]:
        tree = ast.parse(compile_bytes(text.encode(), "any.xml").source)
        stored = {
            node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store
        }
        assert not hidden & {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - stored


def test_prose_becomes_docstrings_and_stays_text():
    text = protocol(f'<message name="m" origin="client">{HOSTILE_PROSE}</message>', 'title=\'"""\'')
    codec = compile_bytes(text.encode(), "prose.xml").module
    assert codec.client.M.__doc__ == HOSTILE_PROSE


def test_a_file_gives_the_same_classes_by_any_path_until_it_changes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "p.xml").write_text(protocol(""))
    first = wirebook.load(file)
    assert wirebook.load("p.xml") is first
    file.write_text(protocol('<struct name="s"/>'))
    assert wirebook.load("p.xml") is not first


def test_output_does_not_depend_on_hash_order():
    script = "from wirebook.compiler.compiled import compile_spec as c; print(ascii(c('kgs').source), end='')"
    for seed in "12":
        output = subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        assert output.decode() == ascii((BUNDLED / "kgs.py").read_text(encoding="utf-8"))


def test_generated_modules_and_their_users_pass_strict_mypy(tmp_path):
    texts = [
        everything_awkward(),
        *(case.xml for case in CASES),
        *(sound_description(n)[0] for n in range(30)),
        *(tangled_description(n)[0] for n in range(30)),
    ]
    for number, text in enumerate(texts):
        (tmp_path / f"codec_{number}.py").write_text(
            compile_bytes(text.encode(), "x").source, encoding="utf-8"
        )
    (tmp_path / "user.py").write_text(USER_PROGRAM)
    result = run("mypy", "--strict", ".", cwd=tmp_path)
    assert result.returncode == 0, result.stdout


def test_printing_a_message_hides_its_secrets():
    login = kgs.client.Login(name="ann", password=123456789)
    assert "name='ann', password=<secret>, guest=True" in f"{login}"
    assert login.password == 123456789


def test_rich_hides_secrets_too(capsys):
    rich.print([mqtt.client.Connect(client_id="c", has_password=True, password=b"hunter2")])
    printed = capsys.readouterr().out
    assert "password=<secret>" in printed
    assert "hunter2" not in printed


LAMP = protocol("""
    <enum name="mood" type="u8"><value name="calm" is="0"/></enum>
    <struct name="room"><member name="mood" type="mood"/></struct>
    <message name="dim" origin="client"><member name="rooms" type="room" repeat="rest"/></message>""")


def test_messages_of_a_loaded_file_reach_another_process(tmp_path):
    (file := tmp_path / "my lamp.xml").write_text(LAMP)
    lamp = wirebook.load(file)
    message = lamp.client.decode(b"\0\7")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        again = pool.apply(copy.copy, [message])
    assert again == message
    assert again.rooms[0].mood is lamp.Mood.CALM


def test_a_pickle_of_a_file_that_has_changed_says_so(tmp_path):
    (file := tmp_path / "lamp.xml").write_text(LAMP)
    pickled = pickle.dumps(wirebook.load(file).client.decode(b"\0"))
    file.write_text(LAMP.replace("calm", "wild"))
    script = "import pickle, sys; pickle.load(sys.stdin.buffer)"
    result = subprocess.run([sys.executable, "-c", script], input=pickled, capture_output=True)
    assert b"lamp.xml has changed since" in result.stderr


def test_the_types_of_a_loaded_file_can_be_looked_up(tmp_path):
    (file := tmp_path / "lamp.xml").write_text(LAMP)
    lamp = wirebook.load(file)
    assert typing.get_type_hints(lamp.client.Dim) == {"rooms": list[lamp.Room]}
    assert msgspec.structs.fields(lamp.Room)[0].type == lamp.Mood | int


def test_structs_nested_as_deep_as_allowed_may_all_be_secret():
    inner = "".join(
        f'<struct name="s{n}"><member name="a" type="s{n + 1}" secret="true"/></struct>' for n in range(31)
    )
    last = '<struct name="s31"><member name="a" type="u8" max="9"/></struct>'
    message = '<message name="m" origin="client"><member name="a" type="s0"/></message>'
    codec = compile_bytes(protocol(inner + last + message).encode(), "deep.xml").module
    assert codec.encode(codec.client.decode(b"\7")) == b"\7"
    with pytest.raises(wirebook.DecodeError, match="its value is <secret>"):
        codec.client.decode(b"\x77")


def test_generated_code_cites_its_source():
    source = compile_bytes(LAMP.encode(), "some/folder/lamp.xml").source
    assert "# lamp.xml:5\nclass ClientDim" in source
    assert "# lamp.xml:5\ndef _read_client_dim" in source
