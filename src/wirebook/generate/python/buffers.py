"""How a writer gathers its bytes in Python, where adding to a `bytearray` costs as much as packing.

So a writer gives its bytes back. It adds up a few parts as `bytes`, and gathers a list's items in a list.
"""

from typing import Literal

from wirebook.plan.statements import Call, Each, Patch, Recode, Statement, Store, While, Within, walk
from wirebook.plan.terms import Length, Slice

_MOST_COPIES = 12
_USES_BUFFER = Store | Call | Patch | Recode | Length | Slice


def gives_one_part(body: list[Statement]) -> bool:
    """Whether a loop's body touches the buffer only in its last step, by adding to it."""
    if not body or any(isinstance(node, _USES_BUFFER) for node in walk(body[:-1])):
        return False
    if isinstance(last := body[-1], Within):
        return gives_one_part(last.body)
    return isinstance(last, Store | Call) and sum(isinstance(node, _USES_BUFFER) for node in walk(last)) == 1


def buffer_for(steps: list[Statement]) -> Literal["b''", "bytearray()"] | None:
    """What `out` starts as, if these steps need it. Adding to `bytes` copies them, so that must be rare."""
    nodes = list(walk(steps))
    uses = sum(isinstance(node, Store | Call | Patch) for node in nodes)
    loops = [node for node in nodes if isinstance(node, Each | While) and not gives_one_part(node.body)]
    in_loops = any(isinstance(node, _USES_BUFFER) for loop in loops for node in walk(loop.body))
    if in_loops or uses > _MOST_COPIES or any(isinstance(node, Recode) for node in nodes):
        return "bytearray()"
    return "b''" if any(isinstance(node, _USES_BUFFER) for node in nodes) else None
