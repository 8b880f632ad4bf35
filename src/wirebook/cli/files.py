"""Writes files whole or not at all, so that a full disk costs nothing that was there."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from wirebook.runtime.errors import WirebookError


def write_files(texts: Mapping[Path, str]) -> None:
    """None is replaced before all have been written beside their places."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in texts.items():
            target = Path(os.path.realpath(path))  # a link stays a link
            target.parent.mkdir(parents=True, exist_ok=True)
            draft = target.with_name(f".wirebook-{os.urandom(8).hex()}")
            with draft.open("x", encoding="utf-8", newline="\n") as file:
                drafts[draft] = target
                file.write(text)
            if target.exists():
                shutil.copymode(target, draft)
        for draft, path in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise WirebookError(f"{path}: {error.strerror}") from None
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)
