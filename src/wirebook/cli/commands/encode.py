import json
import math
from contextlib import suppress
from typing import Any

import typer

from wirebook.cli import common
from wirebook.cli.common import HexOption, InputFile, OriginOption, PhaseOption, RememberOption, Spec
from wirebook.runtime.codec import Codec
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.state import State
from wirebook.runtime.typed_text import parse_hex


def command(
    spec: Spec,
    file: InputFile = None,
    hex: HexOption = False,
    origin: OriginOption = None,
    phase: PhaseOption = None,
    remember: RememberOption = None,
) -> None:
    """Encode JSON lines, such as `decode` prints, into frames."""
    if not hex:
        raise typer.BadParameter("give --hex: frames are written as lines of hex")
    codec = common.load_codec(spec)
    state = common.checked_state(codec, phase, remember)
    all_fine = True
    for number, text in common.input_lines(file):
        try:
            frame, state = _frame(codec, text, origin.origin if origin else None, state)
            print(frame.hex(), flush=file is None)
        except ValueError as error:
            common.complain(f"{common.input_name(file)}:{number}: {error}")
            all_fine = False
    if not all_fine:
        raise typer.Exit(1)


def _frame(codec: Codec[Any, Any], text: str, origin: Origin | None, state: State) -> tuple[bytes, State]:
    """A line's frame, and the state after it."""
    try:
        line = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_finite)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON: {error.msg} at column {error.colno}; a message takes one line") from None
    except RecursionError:
        raise ValueError("the JSON nests too deeply") from None
    if isinstance(line, dict) and "error" in line:
        # A frame that did not decode passes through as it was.
        if not isinstance(line.get("frame"), str):
            raise ValueError(f"the line holds no frame, only an error: {line['error']}")
        return parse_hex(line["frame"]), state
    if isinstance(line, dict):
        state = _as_stated(state, line)
        side = origin or ("server" if line.get("origin") == "server" else "client")
        line = line if "frame" in line and "fields" not in line else {"phase": state.phase(side)} | line
    message = codec.from_json(line, origin)
    kind = codec.kinds.get(type(message))
    # The lines may be one side's only, and so lack the switch to this message's phase.
    if kind and state.phase(kind.origin) not in kind.phases:
        states = [state.in_phase(phase, kind.origin) for phase in kind.phases]
    else:
        states = [state]
    frame = _original(codec, line, message, states) or codec.encode(message, states[0])
    return frame, codec.next_state(message, states[0])


def _as_stated(state: State, line: dict[str, Any]) -> State:
    if not isinstance(remembered := line.get("remembered", {}), dict):
        raise ValueError('"remembered" must be an object, such as {"version": 5}')
    return state.in_phase(line.get("phase")).remembering(remembered)


def _original(
    codec: Codec[Any, Any], line: dict[str, Any], message: Message, states: list[State]
) -> bytes | None:
    """The line's own `frame`, unless its fields were edited. It keeps what they do not, such as padding."""
    if type(message) in codec.kinds and isinstance(line.get("frame"), str):
        wanted = codec.to_json(message)
        for state in states:
            with suppress(ValueError):
                frame = parse_hex(line["frame"])
                if json.dumps(codec.to_json(codec.decode(wanted["origin"], frame, state))) == json.dumps(
                    wanted
                ):
                    return frame
    return None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"{key!r:.40} is given twice")
        found[key] = value
    return found


def _finite(text: str) -> float:
    if math.isinf(number := float(text)):
        raise ValueError(f"{text:.40} is too large for a float")
    return number
