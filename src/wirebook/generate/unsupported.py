"""How a back end declines a description, rather than generate wrong code for it."""

from wirebook.plan.shapes import Source


class Unsupported(Exception):
    """`build` shows it as a fault at that line. `what` ends the sentence "the c target cannot …"."""

    def __init__(self, source: Source, what: str, hint: str) -> None:
        super().__init__(what)
        self.source, self.what, self.hint = source, what, hint
