"""The reference page of a layout."""

import functools
from collections.abc import Mapping

from wirebook.description.grammar import REPEATS
from wirebook.generate.html.diagrams import drawn
from wirebook.generate.html.encodings import BASIC, crc_models, used_in
from wirebook.generate.html.entries import Entries
from wirebook.generate.html.examples import Traces
from wirebook.generate.html.links import Links, escaped
from wirebook.generate.html.prose import Prose, breakable
from wirebook.generate.html.rendering import render
from wirebook.generate.html.trial import trial_scripts
from wirebook.layout.protocol import Layout
from wirebook.layout.types import Field
from wirebook.plan.protocol import Plan
from wirebook.plan.statements import TracedMember
from wirebook.wording import type_notes, value_notes


def generate(layout: Layout, traces: Traces, plan: Plan, fields: Mapping[TracedMember, Field]) -> str:
    """The plan is traced and has writers; `fields` says what its members are in the layout."""
    links, used = Links(layout), used_in(layout)
    entries = Entries(layout, links, traces).all
    trial = trial_scripts(plan, fields, entries, links)
    bit_order = layout.description.root.attributes.get("bit-order")
    return render(
        __package__,
        "reference.html",
        *trial,
        layout=layout,
        entries=entries,
        can_try=bool(trial),
        has_sides=layout.has_sides,
        links=links,
        prose_in=functools.partial(Prose, links),
        used=used,
        basic=BASIC,
        repeats=REPEATS,
        crc_models=crc_models(used),
        low_first=bit_order == "low" if bit_order else layout.little,
        encoding_anchor=lambda key: f"encoding-{escaped(key.replace(' ', '-'))}",
        breakable=breakable,
        drawn=drawn,
        escaped=escaped,
        type_notes=type_notes,
        value_notes=value_notes,
    )
