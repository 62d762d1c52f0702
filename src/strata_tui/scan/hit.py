"""What a scan reports, and what takes its place."""

from typing import Literal, NamedTuple

from msgspec import Struct

Kind = Literal["secret", "sensitive", "invisible", "injection"]

REDACTED = "[REDACTED]"
REMOVED = "[removed]"
REPLACEMENTS: dict[Kind, str] = {
    "secret": REDACTED,
    "sensitive": REDACTED,
    "invisible": "",
    "injection": REMOVED,
}


class Hit(Struct, frozen=True):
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
