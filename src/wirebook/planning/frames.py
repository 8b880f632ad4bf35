"""Plans whole frames: each message's procedures, and those that find a frame's end and its id."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import or_

from wirebook.layout.protocol import Frame, Message
from wirebook.layout.types import Field, Int, Struct
from wirebook.plan.protocol import ExamplePlan, FramePlan, MessagePlan
from wirebook.plan.shapes import POSITION, Integer, Shape
from wirebook.plan.statements import Mode, NewIndex, Procedure, Return
from wirebook.plan.terms import Length, op
from wirebook.planning.planner import Planner
from wirebook.planning.read_leaves import check_sync
from wirebook.planning.reader import ReadPlanner, made
from wirebook.planning.scope import Scope
from wirebook.planning.shapes import source_of
from wirebook.planning.state import plan_guard, plan_next_state
from wirebook.planning.writer import WritePlanner, know_given
from wirebook.runtime.error_codes import ErrorCode

_FRAME = ("frame",)


def plan_frame(planner: Planner, frame: Frame) -> FramePlan:
    def procedure(
        name: str, mode: Mode, results: tuple[Shape, ...], define: Callable[[Procedure], None]
    ) -> Procedure:
        return planner.procedure(frame, name, mode, frame.struct.source, results, define)

    plan = FramePlan(frame.max_size, delimits_itself=frame.delimited == "itself", resync=frame.resync)
    if frame.id_field:
        type = frame.id_field.type
        assert isinstance(type, Int)
        ids = (Integer(*type.span),)
        plan.read_id = procedure("read_id", "read", ids, lambda each: _id(planner, each, frame))
        if plan.delimits_itself:
            plan.scan_id = procedure("scan_id", "scan", ids, lambda each: _id(planner, each, frame))
    if unknown := frame.unknown:
        plan.check_unknown = procedure(
            "check_unknown", "read", (), lambda each: _whole(planner, each, frame, unknown)
        )
        if plan.delimits_itself and not unknown.facts.sees_end:
            plan.scan_unknown = procedure(
                "scan_unknown", "scan", (POSITION,), lambda each: _whole(planner, each, frame, unknown)
            )
    if frame.extent:
        plan.measure = procedure(
            "measure", "measure", (POSITION,), lambda each: _measure(planner, each, frame)
        )
    return plan


def plan_message(planner: Planner, message: Message, frame: FramePlan) -> MessagePlan:
    def procedure(
        verb: str, mode: Mode, results: tuple[Shape, ...], define: Callable[[Procedure], None]
    ) -> Procedure:
        name = f"{verb}_{'any' if message.is_shared else message.origin}_{message.key}"
        return planner.procedure(message.owner, name, mode, message.source, results, define)

    def read(each: Procedure) -> None:
        _whole(planner, each, message.frame, message.whole, message)

    record, selector = planner.records[message], message.id_field
    return MessagePlan(
        message.name,
        message.origin,
        record,
        message.id,
        message.mask,
        record.field_named(selector.name) if selector and selector.role is None else None,
        message.phases,
        frame,
        procedure("read", "read", (record,), read),
        procedure("write", "encode", (), lambda each: _write(planner, each, message))
        if planner.writes
        else None,
        procedure("scan", "scan", (POSITION,), read) if frame.delimits_itself else None,
        procedure("applies", "inspect", (Integer(0, 1),), lambda each: plan_guard(each, message))
        if message.guard
        else None,
        procedure("after", "inspect", (), lambda each: plan_next_state(planner, each, message))
        if message.next_phases or message.remembers
        else None,
        message.has_rival or message.whole.facts.needs_proof,
        message.whole.facts.holds_secret,
        message.takes_anything,
        bool(planner.layout.secrets_mistaken_for(message)),
        min(frame.max_size, frame.max_size if (most := message.whole.facts.most) is None else most),
        [
            ExamplePlan(each.frame, each.fields, source_of(each.source), each.remembered)
            for each in message.examples
        ],
    )


def _reader(planner: Planner, procedure: Procedure, *, lenient: bool = False) -> ReadPlanner:
    """At the start of a frame, which fills the buffer unless that is a stream's."""
    reader = ReadPlanner(planner, procedure, lenient=lenient)
    if procedure.mode == "read":
        reader.cursor.end = reader.cursor.let("end", Length(), POSITION)
    else:
        reader.cursor.here = reader.cursor.parameter("start", POSITION)
    return reader


def _whole(
    planner: Planner, procedure: Procedure, frame: Frame, whole: Struct, message: Message | None = None
) -> None:
    reader, header = _reader(planner, procedure), Scope()
    cursor = reader.cursor
    reader.body_owner = ("message", message.name) if message else ("unknown",)
    reader.fields(whole.fields, header, _FRAME, "")
    if cursor.end:
        cursor.must_be_at(cursor.end, "")
        cursor.add(Return((made(planner.records[message], header, reader.body),) if message else ()))
    else:
        cursor.add(Return((cursor.here,)))
    cursor.finish()


def _id(planner: Planner, procedure: Procedure, frame: Frame) -> None:
    reader, scope = _reader(planner, procedure, lenient=True), Scope()
    if frame.selector is not None:
        reader.fields(frame.struct.fields, scope, _FRAME, "", max([frame.selector, *frame.id_parts]) + 1)
    elif frame.unknown:
        reader.fields(frame.unknown.fields, scope, _FRAME, "", frame.body_index + 1)
        scope = reader.body
    assert frame.id_field
    parts = [scope.integer((frame.struct.fields[at].name,)) << shift for at, shift in frame.id_parts.items()]
    reader.cursor.add(Return((reduce(or_, parts) if parts else scope.integer((frame.id_field.name,)),)))
    reader.cursor.finish()


def _measure(planner: Planner, procedure: Procedure, frame: Frame) -> None:
    extent = frame.extent
    assert extent
    fields = [_unbounded(field) for field in frame.struct.fields]
    reader, header = _reader(planner, procedure), Scope()
    cursor, start, path = reader.cursor, reader.cursor.here, fields[extent.length].name
    stop = reader.fields(fields, header, _FRAME, "", extent.header).said_stop(extent.length)
    trailer = cursor.keep("trailer", header.evaluate(extent.trailer, cursor, path, start))
    cursor.fail_if(trailer < 0, ErrorCode.NEGATIVE, path, start, "trailer's size", trailer)
    size = cursor.keep("size", stop - start + trailer)
    cursor.fail_if(size > frame.max_size, ErrorCode.FRAME_TOO_LARGE, path, start, size, frame.max_size)
    cursor.add(Return((size,)))
    cursor.finish()


def _unbounded(field: Field) -> Field:
    """A value out of its range spoils one frame, not the stream."""
    if field.role is None and isinstance(field.type, Int):
        return replace(field, type=replace(field.type, minimum=None, maximum=None))
    return field


def _write(planner: Planner, procedure: Procedure, message: Message) -> None:
    writer, header = WritePlanner(planner, procedure), Scope()
    out = writer.out
    value = out.parameter("value", planner.records[message])
    if message.whole.facts.points_back:
        out.add(NewIndex())
    if message.guard:
        words = message.source.attributes["guard"]
        out.fail_if(op("not", header.term(message.guard)), ErrorCode.NOT_NOW, "", None, words)
    if message.mask is not None and (selector := message.id_field):
        know_given(header, [selector], value)
        id, mask = message.id or 0, message.mask
        is_foreign = (header.integer((selector.name,)) & mask).differs(id)
        out.fail_if(is_foreign, ErrorCode.FOREIGN_ID, selector.name, None, id, mask, in_hex=True)
    writer.fields(message.whole.fields, value, header, "", is_last=True)
    if (first := message.whole.fields[0]).sync and first.role is None:
        check_sync(out, first, header.integer((first.name,)), None)
    for part in message.id_guards:
        assert part.guard
        out.fail_if(op("not", header.term(part.guard)), ErrorCode.NOT_NOW, part.name, None, part.guard_text)
    out.flush()
    out.finish()
