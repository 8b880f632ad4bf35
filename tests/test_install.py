"""Installed outside the checkout, Wirebook does the same job. These need the package index."""

import json
import shutil
import subprocess
import sys
import venv

import pytest

from tests.support import ROOT, program

PLAIN_FILE = ROOT / "tests" / "data" / "descriptions" / "minecraft.xml"


def call(*command, cwd, input=None):
    result = subprocess.run(command, cwd=cwd, input=input, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(folder):
    call(sys.executable, "-m", "build", "--outdir", folder, ROOT, cwd=folder)  # by way of the sdist
    return str(next(folder.glob("*.whl")))


def git_url(folder):
    git, clone = program("git"), folder / "repository"
    shutil.copytree(ROOT / "src", clone / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "hatch_build.py"):
        shutil.copy(ROOT / name, clone)
    call(git, "init", "--quiet", cwd=clone)
    call(git, "add", ".", cwd=clone)
    call(git, "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=clone)
    return f"git+{clone.as_uri()}"


@pytest.mark.timeout(900)
@pytest.mark.parametrize("engine", ["native", "python"], ids=["with a compiler", "without"])
@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_works_without_extras(source, engine, tmp_path, monkeypatch):
    monkeypatch.setenv("CC", program("cc") if engine == "native" else str(tmp_path / "no-compiler"))
    monkeypatch.delenv("WIREBOOK_ENGINE", raising=False)
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / "bin"
    call(scripts / "pip", "install", source(tmp_path), cwd=tmp_path)
    wirebook = scripts / "wirebook"

    assert call(wirebook, "--version", cwd=tmp_path).endswith(f", {engine} engine\n")
    assert "--origin" in call(wirebook, "decode", "--help", cwd=tmp_path)
    assert "survey" in call(wirebook, "--help", cwd=tmp_path)
    for spec in ("kgs", "cow", PLAIN_FILE):
        assert len(call(wirebook, "build", spec, "-o", "out", cwd=tmp_path).split()) == 3
    line = call(
        wirebook, "decode", "kgs", "--origin", "client", "--hex", cwd=tmp_path, input="0600 0e44 0300"
    )
    assert json.loads(line)["fields"] == {"channel": 3}
    use = "import kgs; print(kgs.encode(kgs.client.ReqUndo(3)).hex(), kgs.CODEC.engine)"
    assert call(scripts / "python", "-c", use, cwd=tmp_path / "out") == f"06000e440300 {engine}\n"
    assert call(scripts / "cowsolve", cwd=tmp_path, input="moo:token\n") == "1113\n"

    with subprocess.Popen(
        [wirebook, "view", "mqtt", "--no-open"], stdout=subprocess.PIPE, text=True
    ) as viewer:
        assert viewer.stdout.readline().startswith("The viewer is at http://127.0.0.1:")
        viewer.kill()

    (package,) = (tmp_path / "env").glob("lib/*/site-packages/wirebook")
    shipped, written = (
        {
            path.relative_to(top)
            for path in top.rglob("*")
            if path.is_file() and path.suffix not in (".pyc", ".so")
        }
        for top in (package, ROOT / "src" / "wirebook")
    )
    assert shipped == written

    for command in ("kgsd", "kgsbot"):
        refusal = subprocess.run(
            [scripts / command], cwd=tmp_path, capture_output=True, text=True, timeout=60
        )
        assert "pip install '.[kgs]'" in refusal.stderr
        assert "Traceback" not in refusal.stderr
