"""The plan's tables as the Lua table `protocol`. One statement an entry keeps within Lua's limits."""

from collections.abc import Iterator

from wirebook.generate.wireshark.filters import distinct_words, protocol_name
from wirebook.generate.wireshark.functions import Functions
from wirebook.generate.wireshark.literals import Lua, entries, keyed, literal, table, tall_table
from wirebook.generate.wireshark.members import member_tables
from wirebook.plan.protocol import Dispatch, MessagePlan, Plan
from wirebook.plan.shapes import Enumeration
from wirebook.runtime import limits
from wirebook.runtime.envelopes import Envelope, Escaped, Prefixed
from wirebook.runtime.error_codes import REVEALS_NOTHING, ErrorCode
from wirebook.runtime.framing import Resync
from wirebook.runtime.message import ORIGINS
from wirebook.runtime.state import Variable
from wirebook.runtime.typed_text import printable

PLAIN_INTERFACE = "wirebook-plain"
"""The interface's name in what `decode --export` writes."""


def heading(plan: Plan) -> Iterator[str]:
    """What the modules need when they load."""
    frames = [dispatch.frame for dispatch in plan.dispatch.values()]
    shows_ends = all(frame.measure or frame.delimits_itself for frame in frames) or bool(plan.envelopes)
    transports = plan.transports or ("tcp", "udp")[not shows_ends :]
    protocol = tall_table(
        name=protocol_name(plan.name),
        title=printable(plan.title),
        ports=table(**{name: plan.port for name in transports if name in ("tcp", "udp")}),
        is_serial="serial" in plan.transports,
        envelopes=table(**{name: _envelope(each) for name, each in plan.envelopes.items()}),
        limits=table(
            frame_size=limits.MAX_FRAME_SIZE,
            debt_in_frames=limits.MAX_DEBT_IN_FRAMES,
            small_frame=limits.SMALL_FRAME,
            credit_per_byte=limits.CREDIT_PER_BYTE,
        ),
        phases=table(*map(printable, plan.phases)),
        tls_phases=table(*(keyed(plan.phases.index(phase) + 1, True) for phase in plan.after_tls)),
        variables=table(*map(_variable, plan.variables)),
        start=table(0, 0, *(each.default for each in plan.variables)),
        late_states=tall_table(*(table(*numbers) for numbers in plan.late_states)),
        any_reply_port=plan.any_reply_port,
        transform=plan.transform,
        plain_interface=PLAIN_INTERFACE,
        wording=tall_table(**{code.value: code.wording for code in ErrorCode}),
        reveals_nothing=table(**{code.value: True for code in sorted(REVEALS_NOTHING)}),
        sends_secrets=table(**{side: any(m.holds_secret for m in plan.sent_by(side)) for side in ORIGINS}),
        sides=table(client=table(), server=table()),
        **dict.fromkeys(("names", "members", "messages"), table()),
    )
    yield f"local protocol = {protocol}"
    for item in plan.declarations:
        if isinstance(item, Enumeration):
            yield f"protocol.names[{literal(item.name)}] = {_names(item)}"
    yield "\n".join(f"protocol.members[{n}] = {each}" for n, each in enumerate(member_tables(plan), 1))


def procedures(plan: Plan) -> Iterator[str]:
    """The functions, and which of them a frame goes to."""
    functions = Functions(plan)
    yield "local procedures, cases, members = {}, {}, protocol.members"
    yield "local floor, less = math.floor, integers.less"
    yield from functions.statements()
    numbers = {message: number for number, message in enumerate(plan.messages, 1)}
    yield "\n".join(f"protocol.messages[{n}] = {_message(each, functions)}" for each, n in numbers.items())
    for (origin, phase), dispatch in plan.dispatch.items():
        number = plan.phases.index(phase) + 1 if phase else 1
        yield f"protocol.sides.{origin}[{number}] = {_dispatch(dispatch, numbers, functions)}"


def _variable(variable: Variable) -> Lua:
    names = table(*(table(printable(name), number) for name, number in variable.names.items()))
    return table(name=printable(variable.name), least=variable.least, most=variable.most, names=names)


def _message(message: MessagePlan, functions: Functions) -> Lua:
    return table(
        name=printable(message.name),
        id=message.id,
        mask=message.mask,
        read=functions.name(message.read),
        scan=functions.name(message.scan),
        applies=functions.name(message.applies),
        next_state=functions.name(message.next_state),
        holds_secret=message.holds_secret,
        may_show_a_secret=message.may_show_a_secret,
    )


def _dispatch(dispatch: Dispatch, numbers: dict[MessagePlan, int], functions: Functions) -> Lua:
    def listed(messages: list[MessagePlan]) -> Lua:
        return table(*(Lua(f"protocol.messages[{numbers[each]}]") for each in messages))

    frame = dispatch.frame
    return tall_table(
        max_size=frame.max_size,
        delimits_itself=frame.delimits_itself,
        resync=_resync(frame.resync) if frame.resync else None,
        measure=functions.name(frame.measure),
        read_id=functions.name(frame.read_id),
        scan_id=functions.name(frame.scan_id),
        unknown=table(
            name="unknown",
            is_unknown=True,
            read=functions.name(frame.check_unknown),
            scan=functions.name(frame.scan_unknown),
        ),
        by_id=tall_table(*(keyed(id, listed(candidates)) for id, candidates in dispatch.by_id.items())),
        others=listed(dispatch.others),
    )


def _resync(rules: Resync) -> Lua:
    return table(sync=table(*rules.sync), is_reliable=rules.is_reliable, checks_unknown=rules.checks_unknown)


def _envelope(envelope: Envelope) -> Lua:
    if isinstance(envelope, Prefixed):
        return table(prefix=envelope.size, little=envelope.order == "little")
    start, stuffing = envelope.start, envelope.stuffing
    marks = entries(
        stop=bytes([envelope.end]), start=None if start in (None, envelope.end) else bytes([start or 0])
    )
    if not isinstance(stuffing, Escaped):
        return table(*marks, cobs=bool(stuffing))
    meanings = {code: stuffing.unstuff(bytes([stuffing.escape, code])) for code in range(256)}
    by_code = table(*(keyed(code, byte[0]) for code, byte in meanings.items() if byte))
    return table(*marks, escape=bytes([stuffing.escape]), bytes=by_code)


def _names(names: Enumeration) -> Lua:
    words = distinct_words(names.values, ["count", "null"]) if names.is_set else {}
    values = [
        table(name=printable(name), number=number, filter=words.get(name))
        for name, number in names.meanings.items()
    ]
    return tall_table(*values, is_set=names.is_set)
