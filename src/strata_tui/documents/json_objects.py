"""JSON from other programs, of which only an object is of any use."""

import json
from typing import Any


def object_in(text: str | bytes) -> dict[str, Any]:
    """Empty for anything else, however it is broken."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
