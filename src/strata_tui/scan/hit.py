"""What a scan reports, and what takes its place."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Kind = Literal["secret", "sensitive", "invisible", "injection"]

REDACTED = "[REDACTED]"
REMOVED = "[removed]"
REPLACEMENTS: dict[Kind, str] = {
    "secret": REDACTED,
    "sensitive": REDACTED,
    "invisible": "",
    "injection": REMOVED,
}


@dataclass(frozen=True, slots=True)
class Hit:
    """One finding: ``text[start:end]`` is the offending value, and ``line`` counts from 1."""

    kind: Kind
    rule: str
    start: int
    end: int
    line: int


class Span(NamedTuple):
    """A finding before overlaps are settled and lines are counted."""

    start: int
    end: int
    kind: Kind
    rule: str
