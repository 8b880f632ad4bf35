import os
import pickle
import subprocess
import sys

import pytest

import wirebook
from wirebook.compiler.compiled import compile_bytes, compile_spec
from wirebook.description import includes

MESSAGE = '<message name="m" origin="client"><member name="a" type="number"/></message>'
NUMBER = '<type name="number" type="u16"/>'


def write(path, *lines, attributes=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([f'<protocol name="test" {attributes}>', *lines, "</protocol>"]))
    return path


def include(name):
    return f'<include file="{name}"/>'


def fault_of(path):
    with pytest.raises(wirebook.DescriptionError) as raised:
        wirebook.load(path)
    (fault,) = raised.value.faults
    return fault


def test_a_file_that_two_others_include_is_taken_once(tmp_path):
    write(tmp_path / "common.xml", NUMBER)
    write(tmp_path / "parts/m.xml", include("../common.xml"), MESSAGE)
    lines = include("common.xml"), include("parts/m.xml")
    main = write(tmp_path / "main.xml", *lines, attributes='byte-order="little"')
    assert wirebook.load(main).client.decode(b"\1\2").a == 0x0201


@pytest.mark.parametrize("line", ['<type name="number" type="u99"/>', "<type", '<typo name="a"/>' + NUMBER])
def test_a_fault_names_and_quotes_its_own_file(tmp_path, line):
    part = write(tmp_path / "parts/types.xml", "", line + "<!-- here -->")
    fault = fault_of(write(tmp_path / "main.xml", include("parts/types.xml"), MESSAGE))
    assert (fault.file, fault.line) == (str(part), 3)
    assert fault.source.startswith(line)


def test_nothing_outside_the_folder_is_read(tmp_path):
    secret, folder = write(tmp_path / "own-secrets/a.xml", NUMBER), tmp_path / "own"
    folder.mkdir()
    (folder / "link.xml").symlink_to(secret)
    (folder / "linked").symlink_to(secret.parent)
    for name in (secret, "../own-secrets/a.xml", "../absent.xml", "link.xml", "linked/a.xml"):
        assert (
            "outside the description's folder" in fault_of(write(folder / "main.xml", include(name))).message
        )


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("absent.xml", "there is no file"),
        ("pipe.xml", "there is no file"),
        ("x" * 300 + ".xml", "there is no file"),
        (".env", "is no .xml file"),
        ("", "is no .xml file"),
        ("back.xml", "'main.xml' includes itself"),
        ("little.xml", "order differs"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_included(tmp_path, name, problem):
    os.mkfifo(tmp_path / "pipe.xml")
    (tmp_path / ".env").write_text("TOKEN=1")
    write(tmp_path / "back.xml", include("main.xml"))
    write(tmp_path / "little.xml", attributes='byte-order="little"')
    assert problem in fault_of(write(tmp_path / "main.xml", include(name))).message


def test_bytes_have_no_folder():
    with pytest.raises(wirebook.DescriptionError, match="no folder"):
        compile_bytes(b'<protocol name="a"><include file="a.xml"/></protocol>', "main.xml")


def test_depth_and_size_are_limited(tmp_path):
    for number in range(includes.MAX_INCLUDE_DEPTH + 2):
        write(tmp_path / f"{number}.xml", include(f"{number + 1}.xml"))
    assert "nest deeper" in fault_of(tmp_path / "0.xml").message
    parts = [write(tmp_path / f"big{number}.xml", " " * 2_000_000).name for number in range(5)]
    assert "8 MiB" in fault_of(write(tmp_path / "main.xml", *map(include, parts))).message


def test_a_changed_part_is_noticed_by_load_and_by_pickle(tmp_path):
    write(tmp_path / "common.xml", NUMBER)
    main = write(tmp_path / "main.xml", include("common.xml"), MESSAGE)
    first = wirebook.load(main)
    assert wirebook.load(main) is first
    pickled = pickle.dumps(first.client.decode(b"\1\2"))
    write(tmp_path / "common.xml", NUMBER.replace("u16", "u8"))
    assert wirebook.load(main).client.decode(b"\1").a == 1
    script = "import pickle, sys; pickle.load(sys.stdin.buffer)"
    result = subprocess.run([sys.executable, "-c", script], input=pickled, capture_output=True)
    assert b"has changed since" in result.stderr
    write(tmp_path / "common.xml", NUMBER)
    assert wirebook.load(main) is first


def test_borrowed_messages_go_into_another_frame_with_other_examples(tmp_path):
    example = '<example bytes="aa 0001">{"a": 1}</example></message>'
    frame = '<frame><member name="mark" type="u8" constant="%s"/><body/></frame>'
    other = '<message name="other" origin="server"/>'
    write(tmp_path / "own.xml", frame % "0xaa", NUMBER, MESSAGE.replace("</message>", example), other)
    borrow = '<include file="own.xml" messages="m"><example message="m" bytes="bb 0002"/></include>'
    [message] = compile_spec(write(tmp_path / "main.xml", frame % "0xbb", borrow)).layout.messages
    assert [each.frame for each in message.examples] == [b"\xbb\0\2"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('<include file="own.xml" messages="n"/>', "no message 'n'"),
        ('<include file="own.xml" messages="m"><example bytes="00"/></include>', "one of the borrowed"),
        ('<include file="own.xml"><example message="m" bytes="00"/></include>', "takes no examples"),
        ('<message name="x" origin="both"><example message="m" bytes=""/></message>', "only an example"),
    ],
)
def test_borrowing_that_is_misused(tmp_path, line, words):
    write(tmp_path / "own.xml", NUMBER, MESSAGE)
    assert words in fault_of(write(tmp_path / "main.xml", line)).message
