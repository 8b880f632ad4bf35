"""The input of `--hex`: pasted frames, decoded as if they had passed on one connection."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from wirebook.cli.common import complain, input_lines, input_name
from wirebook.description.hex.reader import read_frames
from wirebook.runtime.codec import Codec
from wirebook.runtime.errors import DecodeError, counted
from wirebook.runtime.message import Message, Origin
from wirebook.runtime.state import State
from wirebook.tools.capture.accounting import Skipped
from wirebook.tools.capture.files import CaptureError, Interface, Packet
from wirebook.tools.capture.flows import Endpoint, Flow
from wirebook.tools.capture.headers import Headers
from wirebook.tools.capture.links import RAW_IP
from wirebook.tools.traffic.observed import ObservedFrame

_LINK_SIZES = (0, 4, 14, 16, 18, 20)
"""What stands before IP: nothing, BSD loopback, Ethernet, Linux cooked, Ethernet with a VLAN, cooked 2."""
_LEAST_ETHERNET = 60
_NOWHERE = Endpoint(bytes(4), 0)


def hex_frames(
    codec: Codec[Any, Any], file: Path | None, origin: Origin, state: State
) -> Iterator[ObservedFrame]:
    return frames_in_lines(codec, input_lines(file), input_name(file), origin, state)


def frames_in_lines(
    codec: Codec[Any, Any], lines: Iterable[tuple[int, str]], name: str, origin: Origin, state: State
) -> Iterator[ObservedFrame]:
    """Each is numbered by its first line. Text that holds no frame gives a CaptureError."""
    flow = Flow(1, "udp", _NOWHERE, _NOWHERE, is_serial=True)

    def decoded(frame: bytes) -> Message | DecodeError:
        try:
            message: Message = codec.decode(origin, frame, state)
        except DecodeError as error:
            return error
        return message

    def decodes(frame: bytes) -> bool:
        return isinstance(decoded(frame), Message)

    framing = codec.framing(origin, state)
    for pasted in read_frames(lines, decodes, bool(framing.measure or framing.scan)):
        if isinstance(frame := pasted.content, ValueError):
            yield ObservedFrame(pasted.line, CaptureError(str(frame)), origin=origin)
            continue
        payload = None if pasted.is_plain else _payload(frame)
        # A description that names no transport may be one of IP itself.
        if payload is not None and (codec.transports or decodes(payload) or not decodes(frame)):
            complain(f"{name}:{pasted.line}: a whole packet, with {counted(len(payload))} of payload")
            if not (frame := payload):
                continue
        yield ObservedFrame(
            pasted.line, message := decoded(frame), frame, flow, origin, state.phase(origin), state=state
        )
        if isinstance(message, Message):
            state = codec.next_state(message, state)


def _payload(data: bytes) -> bytes | None:
    """If the bytes are a whole TCP or UDP packet, as tcpdump -X and Wireshark show one."""
    for link_size in _LINK_SIZES:
        ip = data[link_size:]
        is_v4 = b"\x45" <= ip[:1] <= b"\x4f"
        size = int.from_bytes(ip[2:4]) if is_v4 else 40 + int.from_bytes(ip[4:6])
        is_padded = len(data) == _LEAST_ETHERNET or (link_size == 0 and len(data) == _LEAST_ETHERNET - 14)
        if size == len(ip) or (is_padded and 0 < size < len(ip)):
            with suppress(Skipped):
                segment = Headers().read(Packet(0, 0, Interface(RAW_IP), ip))
                if segment and segment.size == len(segment.payload):
                    return segment.payload
    return None
