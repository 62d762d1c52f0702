"""All the ways of finding a secret, from the most specific to the least."""

from strata_tui.scan import keywords, private_keys, structures, tables, vendors
from strata_tui.scan.hit import Span
from strata_tui.scan.matching import lowercase

RULES = private_keys.RULES | vendors.RULES | structures.RULES | keywords.RULES


def find(text: str) -> list[Span]:
    """Return spans that may overlap; the earlier one has the more specific rule."""
    lowered = lowercase(text)
    return [
        *private_keys.find(text),
        *vendors.find(text),
        *structures.find(text, lowered),
        *keywords.find(text, lowered),
        *tables.find(text, lowered),
    ]
