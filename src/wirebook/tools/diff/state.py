"""Compares what connections remember: variables, and the messages that set them or depend on them."""

from collections.abc import Iterator

from wirebook.layout.expressions import Number
from wirebook.layout.protocol import Layout, Message
from wirebook.tools.diff.changes import Finding, Impact, became
from wirebook.tools.diff.scopes import PairedScope


def compare_variables(old: Layout, new: Layout) -> Iterator[Finding]:
    """What a change does to frames shows at the members and messages that use the variable."""
    for name, before in old.variables.items():
        if not (after := new.variables.get(name)):
            yield Finding(Impact.API, f"variable {name} removed")
            continue
        if before.default != after.default:
            yield Finding(Impact.WIRE, became(f"variable {name}: default", before.default, after.default))
        (least, most), (low, high) = before.read.bounds, after.read.bounds
        if (least, most) != (low, high):
            text = became(f"variable {name}: range", f"{least} to {most}", f"{low} to {high}")
            yield Finding(Impact.ADDITION if low <= least and most <= high else Impact.API, text)
    for name in new.variables:
        if name not in old.variables:
            yield Finding(Impact.ADDITION, f"variable {name} added")


def compare_guards(old: Message, new: Message, body: PairedScope) -> Iterator[Finding]:
    if not body.agree(old.guard or Number(1), new.guard or Number(1), as_truth=True):
        text = became("sent only if", *(each.source.attributes.get("guard") for each in (old, new)))
        yield Finding(Impact.WIRE if new.guard else Impact.ADDITION, text, widens=True)


def compare_remembering(
    old: Message, new: Message, layouts: tuple[Layout, Layout], body: PairedScope
) -> Iterator[Finding]:
    for variable in old.remembers | new.remembers:
        if all(variable.name in layout.variables for layout in layouts):
            before, after = (each.remembers.get(variable, variable) for each in (old, new))
            if not body.agree(before, after):
                settings = (_setting(each, variable.name) for each in (old, new))
                yield Finding(Impact.WIRE, became(f"remembers {variable.name}:", *settings))


def _setting(message: Message, name: str) -> str | None:
    given = (node.attributes for node in message.source.children("remember"))
    words = (
        each["is"] + (f" if {each['guard']}" if "guard" in each else "")
        for each in given
        if each["variable"] == name
    )
    return ", ".join(words) or None
