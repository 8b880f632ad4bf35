"""A limit on the size of files stands for a full disk."""

import resource
import subprocess

from tests.support import SCRIPTS, run


def without_room(room, *arguments, cwd):
    return subprocess.run(
        [SCRIPTS / "wirebook", *arguments],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )


def test_init_leaves_nothing_behind(tmp_path):
    result = without_room(0, "init", "tea", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "wirebook: tea.xml: File too large\n")
    assert not list(tmp_path.iterdir())
    assert run("wirebook", "init", "tea", cwd=tmp_path).returncode == 0
    assert "exists already" in run("wirebook", "init", "tea", cwd=tmp_path).stderr


def test_build_keeps_every_earlier_file_if_one_does_not_fit(tmp_path):
    (tmp_path / "cow.lua").touch()  # an empty file is nobody's work
    assert run("wirebook", "build", "cow", "-o", ".", cwd=tmp_path).returncode == 0
    with (tmp_path / "cow.py").open("a") as file:
        file.write("# from an earlier build\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = without_room(len(before[tmp_path / "cow.py"]), "build", "cow", "-o", ".", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "") and "File too large" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
