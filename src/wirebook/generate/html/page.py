"""The reference page of a layout."""

import functools

from wirebook.generate.html.entries import Entries
from wirebook.generate.html.examples import Traces
from wirebook.generate.html.links import Links, escaped
from wirebook.generate.html.members import drawn
from wirebook.generate.html.prose import Prose
from wirebook.generate.html.rendering import render
from wirebook.layout.protocol import Layout
from wirebook.wording import type_notes, value_notes


def generate(layout: Layout, traces: Traces) -> str:
    links = Links(layout)
    return render(
        __package__,
        "reference.html",
        layout=layout,
        entries=Entries(layout, links, traces).all,
        links=links,
        prose_in=functools.partial(Prose, links),
        drawn=drawn,
        escaped=escaped,
        type_notes=type_notes,
        value_notes=value_notes,
    )
