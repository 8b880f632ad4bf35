"""Rules between members."""

from dataclasses import replace

from wirebook.layout.expressions import Count, Element, Header, Local, Member, Number, Remaining, parts
from wirebook.layout.types import Rule, Struct
from wirebook.lowering.context import Context, Mistake
from wirebook.lowering.scopes import MemberScope
from wirebook.runtime.typed_text import printable

MAX_RULES = 200
_LONGEST_WORDS = 300


def attach_rules(context: Context, struct: Struct) -> None:
    """Each goes with the last member that it names, wherever it is written."""
    nodes, fields = struct.source.children("rule"), struct.fields
    if len(nodes) > MAX_RULES:
        context.error(struct.source, struct, f"there are over {MAX_RULES} rules", "join some with and")
        return
    places = {field.name: index for index, field in enumerate(fields)}
    for node in nodes:
        with context.recording(node, struct):
            if not fields:
                raise Mistake(
                    "there is no member for the rule to follow", "use <pin>, or a rule in the frame"
                )
            scope = MemberScope(context, struct, node, {field.name: field for field in fields}, ())
            test = scope.parse(node.attributes["holds"])
            if isinstance(test, Number) or Remaining() in parts(test):
                raise Mistake("a rule must be about members", 'write holds="will or not will_retain", say')
            own = [part.path for part in parts(test) if isinstance(part, Member)]
            own += [part.items for part in parts(test) if isinstance(part, Count | Element)]
            own.sort(key=lambda path: places[path[0]])
            named = own or [part.path for part in parts(test) if isinstance(part, Header | Local)] or [()]
            words = " ".join(node.paragraphs) or " ".join(node.attributes["holds"].split())
            rule = Rule(test, ".".join(named[-1]), printable(words[:_LONGEST_WORDS].removesuffix(".")))
            index = places[own[-1][0]] if own else 0
            fields[index] = replace(fields[index], rules=(*fields[index].rules, rule))
