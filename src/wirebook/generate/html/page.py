"""The reference page of a layout."""

import functools

from wirebook.description.grammar import REPEATS
from wirebook.generate.html.encodings import BASIC, crc_models, used_in
from wirebook.generate.html.entries import Entries
from wirebook.generate.html.examples import Traces
from wirebook.generate.html.links import Links, escaped
from wirebook.generate.html.members import drawn
from wirebook.generate.html.prose import Prose
from wirebook.generate.html.rendering import render
from wirebook.layout.protocol import Layout
from wirebook.wording import type_notes, value_notes


def generate(layout: Layout, traces: Traces) -> str:
    links, used = Links(layout), used_in(layout)
    bit_order = layout.description.root.attributes.get("bit-order")
    return render(
        __package__,
        "reference.html",
        layout=layout,
        entries=Entries(layout, links, traces).all,
        links=links,
        prose_in=functools.partial(Prose, links),
        used=used,
        basic=BASIC,
        repeats=REPEATS,
        crc_models=crc_models(used),
        low_first=bit_order == "low" if bit_order else layout.little,
        encoding_anchor=lambda key: f"encoding-{escaped(key.replace(' ', '-'))}",
        drawn=drawn,
        escaped=escaped,
        type_notes=type_notes,
        value_notes=value_notes,
    )
