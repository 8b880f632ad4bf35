"""Keeps only the static definitions that a file uses, so that flash stays small and no compiler warns."""

import re

_PROSE = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\])*"', re.DOTALL)
_DEFINES = re.compile(
    r"\s*(?:#define (\w+)|typedef .*?(\w+);\s*\Z|static [^(=]*?(\w+)(?:[(\[]| =))", re.DOTALL
)
_MENTION = re.compile(r"(?<![.\w])(?<!->)[A-Za-z_]\w*")


def pruned(source: str) -> str:
    """A definition is a paragraph that starts at the margin. Each is moved before its first use."""
    paragraphs = re.split(r"\n\n+(?=\S)", source.strip())
    codes = [_PROSE.sub("", each) for each in paragraphs]
    defined = {
        found[found.lastindex or 0]: at for at, code in enumerate(codes) if (found := _DEFINES.match(code))
    }
    uses = [
        [defined[name] for name in dict.fromkeys(_MENTION.findall(code)) if defined.get(name, at) != at]
        for at, code in enumerate(codes)
    ]
    kept = set(range(len(paragraphs))) - set(defined.values())
    waiting = list(kept)
    while waiting:
        new = set(uses[waiting.pop()]) - kept
        kept |= new
        waiting += new

    ordered: list[str] = []
    started: set[int] = set()
    declared: set[int] = set()

    def place(at: int) -> None:
        started.add(at)
        for used in uses[at]:
            if used not in started:
                place(used)
            elif used not in declared:  # They call each other.
                ordered.append(codes[used].partition("\n{")[0].strip() + ";")
                declared.add(used)
        ordered.append(paragraphs[at])
        declared.add(at)

    for at in sorted(kept):
        if at not in started:
            place(at)
    return "\n\n".join(ordered) + "\n"
