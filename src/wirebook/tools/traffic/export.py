"""Writes plain frames as a capture."""

from pathlib import Path
from typing import BinaryIO

from wirebook.runtime.errors import EncodeError
from wirebook.runtime.message import ORIGINS
from wirebook.tools.capture.files import is_capture
from wirebook.tools.capture.flows import PLAIN_INTERFACE, Flow
from wirebook.tools.capture.writing import CaptureWriter
from wirebook.tools.traffic.observed import ObservedFrame
from wirebook.tools.traffic.recovery.loss import Loss
from wirebook.tools.traffic.secrecy import Secrecy


def may_replace(path: Path) -> bool:
    """Whether nothing would be lost but an earlier export."""
    if not path.is_file():
        return True
    with path.open("rb") as file:
        start = file.read(64)
    return not start or (is_capture(start) and PLAIN_INTERFACE.encode() in start)


class Export:
    def __init__(self, file: BinaryIO, secrecy: Secrecy) -> None:
        self._writer, self._secrecy = CaptureWriter(file, PLAIN_INTERFACE), secrecy
        self._envelope = secrecy.anatomy.codec.envelope("tcp")
        self.altered = 0
        """How many frames lost a secret, or were left out for one."""

    def add(self, observed: ObservedFrame) -> None:
        if not (flow := observed.flow):
            return
        if observed.is_frame:
            frame = self._secrecy.overwritten(observed)
            comment = "" if frame == observed.frame else "Secrets are overwritten."
            self.altered += bool(comment)
            if frame is None:
                comment = "A frame is left out, as it may hold a secret."
        else:
            frame, comment = None, f"Not read: {self._secrecy.error(observed)}"
        if frame is not None and self._envelope and flow.transport == "tcp":
            try:
                frame = self._envelope.wrap(frame)
            except EncodeError as error:
                frame, comment = None, f"A frame is left out: {error}"
        # A reader of the export must know that unseen frames may have changed the state.
        shows_losses = bool(self._secrecy.anatomy.codec.changing_state)
        if frame is not None or flow.transport == "tcp":
            if shows_losses and flow.began_earlier:
                self._writer.leave_out_handshake(flow)
            self._writer.write(observed.time or 0, flow, observed.origin, frame or b"", comment)
        if shows_losses and isinstance(loss := observed.message, Loss):
            self._writer.leave_gap(flow, observed.origin, (loss.gap.size or 0) + loss.skipped)

    def end(self, time: int, flow: Flow) -> None:
        for origin in ORIGINS:
            self._writer.close_side(time, flow, origin)
