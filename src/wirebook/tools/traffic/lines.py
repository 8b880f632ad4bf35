"""One line for each frame or fault: JSON for programs, or text for people."""

import re
from datetime import datetime
from typing import Any

from rich.text import Text

from wirebook.runtime.errors import DecodeError
from wirebook.runtime.json_text import json_line
from wirebook.runtime.message import Message, Unknown
from wirebook.runtime.net.errors import StreamError
from wirebook.runtime.net.noise import Noise
from wirebook.runtime.shapes import HIDDEN, json_integer
from wirebook.runtime.typed_text import printable
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.recovery.loss import Loss
from wirebook.tools.traffic.secrecy import Secrecy, masked_hex
from wirebook.tools.traffic.values import HIDDEN_TEXT, show_fields

MAX_TEXT = 2000
"""The characters of a message's values that a line of text shows. JSON shows all."""
MAX_REMAINS = 256
"""How many bytes are shown from where a stream broke."""


def place(observed: ObservedFrame) -> str:
    """Where a frame was seen, to stand before its fault."""
    if not (flow := observed.flow):
        return ""
    link = flow.bus if flow.is_serial else f"connection {flow.number}, {observed.origin}"
    parts = [f"packet {observed.packet}"] * bool(observed.packet) + ([printable(link)] if link else [])
    return ", ".join(parts) + ": " * bool(parts)


class Lines:
    def __init__(self, secrecy: Secrecy) -> None:
        anatomy = secrecy.anatomy
        self._anatomy, self._secrecy, self._to_json = anatomy, secrecy, anatomy.codec.to_json
        self._remembers = bool(anatomy.codec.variables)

    def json(self, observed: ObservedFrame) -> str:
        number, packet, flow, time = observed.number, observed.packet, observed.flow, observed.time
        content = self.content(observed)
        if self._remembers and observed.state:
            content = {"remembered": observed.state.to_json(), **content}
        if observed.phase:
            content = {"phase": observed.phase, **content}
        place: dict[str, Any] = {"number": number, "packet": packet} if packet else {"number": number}
        if not (flow and (packet or time)):
            return json_line(place, content)
        place["time"] = None if time is None else time // 1000 / 1e6
        return json_line(place, flow.label, content)

    def content(self, observed: ObservedFrame) -> dict[str, Any]:
        """The JSON line without its place."""
        message, secrecy = observed.message, self._secrecy
        visible = secrecy.visible(observed) if secrecy.hides else None
        if isinstance(message, Message):
            content = self._to_json(message, hide_secrets=secrecy.hides)
            content["origin"] = observed.origin  # A class that the sides share does not tell.
            if visible is None:
                return content
            content["id"] = content["id"] if visible else None
            if isinstance(message, Unknown):
                return content | {"frame": masked_hex(observed.frame, visible)}
            return content | {"fields": dict.fromkeys(content["fields"], HIDDEN)}
        error = secrecy.error(observed)
        content = ({"origin": observed.origin} if observed.flow else {}) | {"error": str(error)}
        if isinstance(error, Noise):
            content |= {"offset": error.offset, "skipped": error.size}
            content |= {"bytes": error.frame.hex()} if error.frame else {}
            content |= {"cause": str(error.cause)} if error.cause else {}
        elif isinstance(error, DecodeError):
            id = secrecy.id(observed)
            content |= {
                "id": None if id is None else json_integer(id),
                "path": error.path,
                "offset": error.offset,
            }
            content["frame"] = masked_hex(observed.frame, visible)
        elif isinstance(error, Loss):
            content |= {"offset": error.gap.offset, "missing": error.gap.size, "skipped": error.skipped}
        elif isinstance(error, StreamError) and visible is None:
            content["remains"] = observed.frame[:MAX_REMAINS].hex()
        return content

    def text(self, observed: ObservedFrame) -> Text:
        line, message = Text(), observed.message
        if (flow := observed.flow) and flow.is_serial:  # It has no connection, and only one origin.
            line.append(_clock(observed.time), "dim")
            line.append(f"{printable(flow.bus)} " if flow.bus else "", "cyan")
        elif flow:
            line.append(f"{_clock(observed.time)}#{flow.number} ", "dim")
            line.append(f"{observed.origin} ", "cyan" if observed.origin == "client" else "magenta")
        heading, details = self.words(observed)
        if isinstance(message, Unknown | Noise):
            line.append(heading, "yellow")
        elif isinstance(message, Message):
            line.append(heading, "bold")
        else:
            line.append(f"error: {heading}", "red")
        if len(details) > MAX_TEXT:
            details = f"{details[:MAX_TEXT]}… ({len(details) - MAX_TEXT} more characters)"
        return line.append(details and f"  {details}")

    def words(self, observed: ObservedFrame) -> tuple[str, str]:
        """The message's name or the fault, and then the values or the bytes.

        The frame's own members come last, since a long header would fill the line.
        """
        message, content = observed.message, self.content(observed)
        if isinstance(message, Unknown):
            id = HIDDEN_TEXT if content["id"] is None else self._anatomy.id_text(observed, message.id)
            return f"unknown {id}", content["frame"]
        if isinstance(message, Message):
            if self._secrecy.visible(observed) is not None:
                return printable(content["message"]), HIDDEN_TEXT
            layout = self._anatomy.messages[type(message)]
            own = {field.name for field in layout.body.values}
            fields = sorted(layout.values, key=lambda field: field.name not in own)
            return printable(content["message"]), show_fields(fields, content["fields"], self._secrecy.hides)
        if isinstance(message, Noise):
            cause = f" ({printable(content['cause'])})" if "cause" in content else ""
            return content["error"], _noise_text(
                bytes.fromhex(content.get("bytes", "")), message.size
            ) + cause
        return printable(content["error"]), content.get("frame") or content.get("remains") or ""


def _noise_text(data: bytes, size: int) -> str:
    """What devices send between frames is often text: NMEA sentences, or a boot log."""
    text = repr(data)[1:] if re.fullmatch(rb"[ -~\t\r\n]{4,}", data) else data.hex()
    return text + "…" * (0 < len(data) < size)


def _clock(time: int | None) -> str:
    try:
        return f"{datetime.fromtimestamp(time / 1e9):%H:%M:%S.%f}"[:-3] + " " if time else ""
    except (ValueError, OverflowError, OSError):
        return ""
