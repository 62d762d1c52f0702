"""Files and standard input named on the command line."""

from __future__ import annotations

import sys
from pathlib import Path

from strata_tui.errors import UnreadableError
from strata_tui.host.files import MAX_FILE_BYTES, as_document, read_document


def read_input(name: str) -> str:
    """The text of a file, or of standard input for `-`."""
    if name == "-":
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise UnreadableError("stdin", f"it is larger than {MAX_FILE_BYTES >> 20} MiB")
        return as_document(Path("stdin"), data).text
    document = read_document(Path(name))
    if document is None:
        raise UnreadableError(name, "no such file")
    return document.text
