"""Finds the description that a SPEC names."""

import os
from pathlib import Path
from typing import TypeAlias

Spec: TypeAlias = str | os.PathLike[str]

BUNDLED = Path(__file__).parent.parent / "protocols"


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.xml"))


def bundled_name(spec: Spec) -> str | None:
    """A bare name is the bundled description, whatever files lie about; `./kgs` is a file."""
    return spec.lower() if isinstance(spec, str) and spec.lower() in bundled_names() else None
