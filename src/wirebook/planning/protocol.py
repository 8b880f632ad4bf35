"""Plans a whole protocol."""

from wirebook.layout.protocol import Layout
from wirebook.layout.states import late_states
from wirebook.plan.protocol import Dispatch, FramePlan, MessagePlan, Plan
from wirebook.planning.frames import plan_frame, plan_message
from wirebook.planning.planner import Planner
from wirebook.planning.state import plan_variables
from wirebook.runtime.envelopes import Envelope


def plan_of(layout: Layout, *, traced: bool = False) -> Plan:
    """A traced plan's readers also say which bytes hold which member."""
    return plan_with(Planner(layout, traced=traced))


def plan_with(planner: Planner, *, postpones: bool = False) -> Plan:
    """What it postpones, `planner.define` does later."""
    layout = planner.layout
    frames = {frame: plan_frame(planner, frame) for frame in dict.fromkeys(layout.frames.values())}
    messages = [plan_message(planner, message, frames[message.frame]) for message in layout.messages]
    dispatch = {
        (origin, phase): _dispatch(
            frames[frame], [m for m in messages if m.origin == origin and phase in m.phases]
        )
        for (origin, phase), frame in layout.frames.items()
    }
    bulky = {procedure for each in messages for procedure in (each.read, each.write, each.scan) if postpones}
    procedures = planner.define(each for each in planner.undefined if each not in bulky)
    return Plan(
        layout.name,
        " ".join((layout.title or "").split()) or layout.name,
        layout.description.notices,
        layout.description.transform,
        layout.transports,
        _envelopes(layout),
        layout.port,
        layout.any_reply_port,
        layout.phases,
        layout.after_tls,
        plan_variables(layout),
        late_states(layout, {}),
        planner.shapes.declarations,
        messages,
        dispatch,
        procedures,
        planner.undefined,
        planner.writes and any(message.whole.facts.points_back for message in layout.messages),
        planner.traced,
        planner.members,
    )


def _envelopes(layout: Layout) -> dict[str, Envelope]:
    """A serial protocol may be tunnelled through TCP as it is, and the reverse."""
    borrowed = {
        name: layout.envelopes[other]
        for name, other in (("tcp", "serial"), ("serial", "tcp"))
        if layout.transports and name not in layout.transports and other in layout.envelopes
    }
    return layout.envelopes | borrowed


def _dispatch(frame: FramePlan, messages: list[MessagePlan]) -> Dispatch:
    by_id: dict[int, list[MessagePlan]] = {m.id: [] for m in messages if m.id is not None and m.mask is None}
    others = []
    for message in messages:
        if message.id is not None and message.mask is None:
            by_id[message.id].append(message)
            continue
        others.append(message)
        for id, candidates in by_id.items():
            if message.id is None or message.id == id & (message.mask or 0):
                candidates.append(message)
    return Dispatch(frame, by_id, others)
