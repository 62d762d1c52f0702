"""All the ways of finding a secret, from the most specific to the least."""

from strata_tui.scan import keywords, private_keys, structures, tables, vendors
from strata_tui.scan.hit import Span
from strata_tui.scan.matching import lowercase

RULES = private_keys.RULES | vendors.RULES | structures.RULES | keywords.RULES
# No rule fits a name and its value into fewer characters than `pw=abc123`.
_SHORTEST = 9


def find(text: str) -> list[Span]:
    """Return spans that may overlap; the earlier one has the more specific rule."""
    if len(text) < _SHORTEST:
        return []
    lowered = lowercase(text)
    return [
        *private_keys.find(text),
        *vendors.find(text),
        *structures.find(text, lowered),
        *keywords.find(text, lowered),
        *tables.find(text, lowered),
    ]
