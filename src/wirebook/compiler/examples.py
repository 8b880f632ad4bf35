"""Runs the examples of a description."""

import json
from dataclasses import replace
from typing import Any

from wirebook.compiler.compiled import Compiled
from wirebook.description.faults import Fault, Faults
from wirebook.layout.protocol import Example, Message
from wirebook.lowering.context import Mistake
from wirebook.plan.protocol import Plan
from wirebook.runtime.codec import Codec
from wirebook.runtime.errors import CodecError


def example_faults(compiled: Compiled) -> list[Fault]:
    """Each example must decode as its message, and its fields must encode as its bytes."""
    faults = Faults(compiled.layout.description.file, compiled.lines)
    for message in compiled.layout.messages:
        for example in message.examples:
            try:
                _run(compiled.codec, message, example)
            except Mistake as mistake:
                faults.error(example.source, mistake.message, mistake.hint)
    return faults.sorted()


def with_plain_examples(plan: Plan, codec: Codec[Any, Any]) -> Plan:
    """Spells the fields of its examples as `to_json` does, defaults included. The examples must be sound."""
    for message in plan.messages:
        for at, example in enumerate(message.examples):
            state = codec.state(message.phases[0], **example.remembered)
            fields = codec.to_json(codec.decode(message.origin, example.frame, state))["fields"]
            message.examples[at] = replace(example, fields=json.dumps(fields))
    return plan


def _run(codec: Codec[Any, Any], message: Message, example: Example) -> None:
    state = codec.state(message.phases[0], **example.remembered)
    try:
        decoded = codec.to_json(codec.decode(message.origin, example.frame, state))
    except CodecError as error:
        hint = "`wirebook explain` shows how far the bytes fit"
        raise Mistake(f"the example's bytes do not decode: {error}", hint) from None
    if decoded["message"] != message.name or "fields" not in decoded:
        raise Mistake(f"the example's bytes decode as {decoded['message']}", "check its id and its size")
    found = f"its bytes give {json.dumps(decoded['fields'], ensure_ascii=False):.600}"
    try:
        fields = json.loads(example.fields)
    except (ValueError, RecursionError) as error:
        raise Mistake(f"the example's fields are not JSON: {error}", found) from None
    try:
        frame = codec.encode(
            codec.from_json(decoded | {"id": message.id if message.mask is None else None, "fields": fields}),
            state,
        )
    except CodecError as error:
        raise Mistake(f"the example's fields do not encode: {error}", found) from None
    if frame != example.frame:
        raise Mistake(f"the example's fields encode as {frame.hex(' '):.200}, not as its bytes", found)
