"""Text and times out of any agent's records, within bounds."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from strata_tui.documents.text import without_surrogates

_YEARS = range(2000, 3000)
# Of one prompt, reply, command or plan; and of what a command printed.
TEXT_KEPT = 40_000
OUTPUT_KEPT = 4_000
_LONGEST_BRANCH = 200


def as_text(value: object) -> str:
    """A value inside a tool's input or result that should be a string."""
    return without_surrogates(value) if isinstance(value, str) else ""


def objects_in(value: object) -> Iterator[dict[str, Any]]:
    """The same for a list of objects."""
    return (each for each in (value if isinstance(value, list) else ()) if isinstance(each, dict))


def two_ends(text: str, limit: int) -> str:
    """A long text without its middle."""
    return text if len(text) <= limit else f"{text[: limit // 2]}\n…\n{text[-limit // 2 :]}"


def moment_of(timestamp: str) -> datetime | None:
    """In the zone written. Finding the local one is slow."""
    try:
        moment = datetime.fromisoformat(timestamp)
    except ValueError:
        return None
    # Sums with a date at either end of the calendar would overflow.
    if moment.year not in _YEARS:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def is_plausible(moment: datetime | None) -> bool:
    """Whether `moment_of` could have given it."""
    return moment is None or (moment.year in _YEARS and moment.tzinfo is not None)


def branch_name(recorded: str) -> str:
    """One short word, whatever the record holds."""
    return "-".join(recorded[:_LONGEST_BRANCH].split())
