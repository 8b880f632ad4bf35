"""Hypothesis strategies for the messages of any description. Needs the extra `strategies`."""

import functools
import os
from collections.abc import Mapping
from typing import Any

from wirebook.compiler.compiled import Compiled, compile_spec
from wirebook.compiler.specs import Spec
from wirebook.runtime.codec import Described
from wirebook.runtime.message import Message, Origin
from wirebook.tools.sampler.choices import LONGEST_DRAW
from wirebook.tools.sampler.sampler import NoSample, Sampler

try:
    from hypothesis import event, reject
    from hypothesis import strategies as st
except ModuleNotFoundError as error:
    error.add_note("wirebook.strategies needs an extra. In Wirebook's folder: pip install '.[strategies]'")
    raise

__all__ = ["messages"]

_TRIES = 8


def messages(
    spec: Spec | Compiled,
    *kinds: str | type[Message],
    origin: Origin | None = None,
    phase: str | None = None,
    remembered: Mapping[str, int | str] | None = None,
    max_size: int | None = None,
    module: Described[Any, Any] | None = None,
) -> st.SearchStrategy[Any]:
    """Messages that encode, and decode to an equal message again.

    `spec` is what `wirebook.load` takes, and the messages are of the classes that it gives, or else of
    `module`, which `wirebook build` wrote from the same description. `kinds` are names or classes of
    messages: by default, all. `max_size` bounds their frames, in bytes. They are for connections whose
    variables have their defaults, or the values in `remembered`.
    """
    if not isinstance(spec, str | os.PathLike | Compiled):
        raise TypeError("give the description's path or bundled name first; a built codec goes in module=")
    compiled = spec if isinstance(spec, Compiled) else compile_spec(spec)
    sampler = Sampler(
        compiled.layout, module.CODEC if module else compiled.codec, phase, max_size, remembered
    )
    offered = st.sampled_from(sampler.select(kinds, origin))

    @st.composite
    def message(draw: st.DrawFn) -> Message:
        try:
            return sampler.make(draw(offered), _Drawn(draw), _TRIES).message
        except NoSample as error:
            event(str(error))
            reject()

    return message()


class _Drawn:
    """Choices that Hypothesis makes, and so can shrink."""

    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def index(self, count: int) -> int:
        return self.integer(0, count - 1)

    def integer(self, least: int, most: int) -> int:
        return least if least == most else self._draw(st.integers(least, most))

    def real(self, bits: int) -> float:
        return self._draw(st.floats(allow_nan=False, width=32 if bits == 32 else 64))

    def text(self, highest: int) -> str:
        return self._draw(_texts(highest))

    def data(self) -> bytes:
        return self._draw(st.binary(max_size=LONGEST_DRAW))


@functools.cache
def _texts(highest: int) -> st.SearchStrategy[str]:
    return st.text(st.characters(codec="utf-8", max_codepoint=highest), max_size=LONGEST_DRAW)
