"""Reading an index that is built elsewhere, on the standard library alone."""

from __future__ import annotations

import os
import sqlite3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    # Runs one statement, and gives its rows.
    Ask = Callable[[str, Sequence[object]], list[Any]]


def reading(path: str, patience: float = 0) -> Ask:
    """A lock or a missing file is a sqlite3.Error, which tells the caller to go another way."""
    escaped = "".join(f"%{byte:02x}" for byte in os.fsencode(path))
    db = sqlite3.connect(f"file:{escaped}?mode=ro", timeout=patience, uri=True)

    def ask(statement: str, values: Sequence[object]) -> list[Any]:
        return db.execute(statement, values).fetchall()

    return ask
