"""Compiles kgs_frame.ksy with Kaitai Struct's compiler from npm, under build/, and loads the result."""

import runpy
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "build" / "kaitai"
COMPILE = """
const ksy = require("js-yaml").load(require("fs").readFileSync(process.argv[1], "utf8"));
require("kaitai-struct-compiler").compile(process.argv[2], ksy, null, false)
  .then((files) => process.stdout.write(Object.values(files)[0]));
"""


def compiled(language, name):
    """The path of the parser."""
    if not (FOLDER / "node_modules" / "kaitai-struct").exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        packages = ["kaitai-struct-compiler@0.11", "kaitai-struct@0.11", "js-yaml@4"]
        subprocess.run(
            ["npm", "install", "--silent", "--no-package-lock", "--prefix", FOLDER, *packages], check=True
        )
    ksy, parser = Path(__file__).with_name("kgs_frame.ksy"), FOLDER / name
    parser.write_bytes(subprocess.check_output(["node", "-e", COMPILE, ksy, language], cwd=FOLDER))
    return parser


def decoder():
    return runpy.run_path(str(compiled("python", "kgs_frame.py")))["KgsFrame"].from_bytes
