"""The text of files from Windows tools, such as DBC files and Vector's logs."""

import re

_NO_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]")


def decoded(data: bytes) -> str:
    """Its own encoding is Windows-1252, but editors save UTF-8, and some files have lines of each."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()

    def line_of(line: bytes) -> str:
        try:
            return line.decode()
        except UnicodeDecodeError:
            return line.decode("windows-1252", "replace")

    return _NO_XML.sub(" ", "\n".join(map(line_of, data.removeprefix(b"\xef\xbb\xbf").splitlines())))
