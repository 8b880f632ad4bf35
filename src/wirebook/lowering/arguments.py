"""What a member passes to the parameters of its struct or union."""

from wirebook.layout.expressions import Expression, is_late
from wirebook.layout.types import Struct, Union
from wirebook.lowering.attributes import Attributes
from wirebook.lowering.context import Mistake
from wirebook.lowering.scopes import MemberScope
from wirebook.runtime.errors import counted


def arguments_for(
    compound: Struct | Union, attributes: Attributes, scope: MemberScope
) -> tuple[Expression, ...]:
    names = [node.name for node in compound.source.children("parameter")]
    if not names:
        return ()
    arguments = attributes.parsed("arguments", scope.parse_list) or []
    if len(arguments) != len(names):
        hint = f'give the member an expression for each, as in arguments="{", ".join(names)}"'
        raise Mistake(f"{compound.name} takes {counted(len(names), 'argument')}, not {len(arguments)}", hint)
    if any(map(is_late, arguments)):
        hint = "an encoder knows a size only afterwards; give the member that size, and use remaining inside"
        raise Mistake("an argument cannot depend on a size or a checksum", hint)
    return tuple(arguments)
