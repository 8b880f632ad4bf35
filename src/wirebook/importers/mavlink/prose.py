"""What a dialect says in words, and in attributes that do not bear on the bytes."""

from collections.abc import Iterator

from wirebook.description.model import Node

_STATES = {"deprecated": "Deprecated", "superseded": "Superseded", "wip": "Work in progress"}


def link(enum: str) -> Node:
    return Node("ref", {"type": enum})


def described(node: Node) -> list[Node | str]:
    """Of a message, an enum or an entry. That it should not be used goes first."""
    prose: list[Node | str] = []
    for state in node.children(*_STATES):
        since, heir = (state.attributes.get(key, "").strip() for key in ("since", "replaced_by"))
        words = _STATES[state.tag] + f" since {since}" * bool(since) + "."
        rest = f" Use {heir}." * bool(heir) + f" {state.text}"
        prose.append(Node("p", content=[Node("strong", content=[words]), rest]))
    return prose + [Node("p", content=[each.text]) for each in node.children("description")]


def sentences(node: Node) -> str:
    """Of a field or a parameter."""
    text, notes = node.text.strip(), list(_notes(node))
    return " ".join([text + "." * bool(notes and text and text[-1] not in ".!?"), *notes]).strip()


def _notes(node: Node) -> Iterator[str]:
    given = {key: value.strip() for key, value in node.attributes.items()}
    if factor := given.get("multiplier"):
        yield f"Multiply by {factor}."
    least, most, step = (given.get(key) for key in ("minvalue", "maxvalue", "increment"))
    span = f"from {least} to {most}" if least and most else f"at least {least}" if least else ""
    span = span or (f"at most {most}" if most else "")
    if limits := ", ".join(filter(None, [span, step and f"in steps of {step}"])):
        yield f"{limits[0].upper()}{limits[1:]}."
    if default := given.get("default"):
        yield f"By default {default}."
    if mark := given.get("invalid"):
        # Of an array, [0] speaks of all its items and [0:] of the first.
        value = mark.removeprefix("[").removesuffix("]")
        subject = "the first is " if value.endswith(":") else "all are " if value != mark else ""
        if subject or value.isdigit() or value not in node.text:  # Most fields say it themselves.
            yield f"Not known if {subject}{value.removesuffix(':')}."
    if given.get("instance") == "true":
        yield "Tells instances apart."


def parameters(entry: Node, enums: set[str]) -> list[Node]:
    """What a command's param1 to param7 mean, as a table. Those that mean nothing are left out."""
    rows: list[Node | str] = []
    for param in entry.children("param"):
        given = {key: value.strip() for key, value in param.attributes.items()}
        label, said = given.get("label", ""), sentences(param)
        if not label and param.text.strip(" \t\n.").lower() in ("", "empty", "reserved"):
            continue
        words: list[Node | str] = [Node("strong", content=[label])] if label else []
        words += [f" ({given['units']})"] if given.get("units") else []
        words += [": " * bool(words) + said] if said not in ("", label) else []
        if given.get("enum") in enums:
            words += [" See ", link(given["enum"]), "."]
        cells: list[Node | str] = [
            Node("th", content=[f"param{given.get('index', '')}"]),
            Node("td", content=words),
        ]
        rows.append(Node("tr", content=cells))
    return [Node("table", content=rows)] if rows else []
