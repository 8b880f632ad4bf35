"""The report of one loss."""

from wirebook.runtime.errors import counted
from wirebook.tools.capture.chunks import Gap
from wirebook.tools.capture.files import CaptureError


class Loss(CaptureError):
    """A gap in a stream, or its missing start, and the captured bytes around it that could not be read."""

    def __init__(self, gap: Gap, skipped: int = 0, remark: str = "") -> None:
        super().__init__(gap, skipped, remark)
        self.gap, self.skipped, self._remark = gap, skipped, remark

    def __str__(self) -> str:
        skipped = f"{counted(self.skipped, 'captured byte')} could not be read" * bool(self.skipped)
        return "; ".join(filter(None, (str(self.gap), skipped, self._remark)))
