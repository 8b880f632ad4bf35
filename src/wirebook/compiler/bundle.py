"""Writes the codecs of the bundled descriptions: `python -m wirebook.compiler.bundle [NAME...]`."""

import sys

from wirebook.compiler.compiled import compile_spec
from wirebook.compiler.specs import BUNDLED, bundled_names

if __name__ == "__main__":
    for name in sys.argv[1:] or bundled_names():
        (BUNDLED / f"{name}.py").write_text(compile_spec(name).source, encoding="utf-8", newline="\n")
