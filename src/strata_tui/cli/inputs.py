"""Files and standard input named on the command line."""

from __future__ import annotations

import sys
from pathlib import Path

from strata_tui.errors import UnreadableError
from strata_tui.host.files import MAX_FILE_BYTES, as_document, read_document


def read_input(name: str) -> str:
    """The text of a file, or of standard input for `-`."""
    if name == "-":
        return as_document(Path("stdin"), sys.stdin.buffer.read(MAX_FILE_BYTES + 1)).text
    document = read_document(Path(name))
    if document is None:
        raise UnreadableError(name, "no such file")
    return document.text
