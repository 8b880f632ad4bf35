"""What a dialect says in words, and in attributes that do not bear on the bytes."""

from wirebook.description.model import Node

_STATES = {"deprecated": "Deprecated", "superseded": "Superseded", "wip": "Work in progress"}
# The attributes of a field or of a command's parameter, each with the words for its value.
_NOTES = {
    "multiplier": "Multiply by {}.",
    "minvalue": "At least {}.",
    "maxvalue": "At most {}.",
    "increment": "In steps of {}.",
    "invalid": "Not known if {}.",
}


def link(enum: str) -> Node:
    return Node("ref", {"type": enum})


def described(node: Node) -> list[Node | str]:
    """Of a message, an enum or an entry."""
    prose: list[Node | str] = [Node("p", content=[each.text]) for each in node.children("description")]
    for state in node.children(*_STATES):
        since, heir = (state.attributes.get(key, "").strip() for key in ("since", "replaced_by"))
        words = _STATES[state.tag] + f" since {since}" * bool(since) + "."
        rest = f" Use {heir}." * bool(heir) + f" {state.text}"
        prose.append(Node("p", content=[Node("strong", content=[words]), rest]))
    return prose


def sentences(node: Node) -> str:
    """Of a field or a parameter."""
    notes = [words.format(node.attributes[key]) for key, words in _NOTES.items() if key in node.attributes]
    notes += ["Tells instances apart."] * (node.attributes.get("instance") == "true")
    text = node.text.strip()
    return " ".join([text + "." * (bool(notes) and text[-1:].isalnum()), *notes]).strip()


def parameters(entry: Node, enums: set[str]) -> list[Node]:
    """What a command's param1 to param7 mean, as a list. Those that mean nothing are left out."""
    items: list[Node | str] = []
    for param in entry.children("param"):
        given = {key: value.strip() for key, value in param.attributes.items()}
        if not given.get("label") and param.text.strip(" \t\n.").lower() in ("", "empty", "reserved"):
            continue
        head = f"param{given.get('index', '')}" + (f", {given['label']}" if given.get("label") else "")
        unit = f" ({given['units']})" if given.get("units") else ""
        words: list[Node | str] = [Node("strong", content=[head]), f"{unit}: {sentences(param)}"]
        if given.get("enum") in enums:
            words += [" See ", link(given["enum"]), "."]
        items.append(Node("li", content=words))
    return [Node("ul", content=items)] if items else []
