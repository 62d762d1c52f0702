"""All the ways of finding a secret, from the most specific to the least."""

from strata_tui.scan import codes, keywords, private_keys, structures, tables, vendors
from strata_tui.scan.matching import alphabet, lowercase, runs
from strata_tui.scan.spans import Span

# They find nothing, but a script may still pass them to `--allow`.
_RETIRED_RULES = frozenset({"random-token", "secret-url"})
RULES = (
    private_keys.RULES
    | vendors.RULES
    | structures.RULES
    | keywords.RULES
    | codes.RULES
    | _RETIRED_RULES
)
# No rule fits a name and its value into fewer characters than `pw=abc123`.
_SHORTEST = 9
_TOKEN_CHARACTERS = alphabet("+/=_.~-")
# No vendor's token is shorter, and prose has few such words.
_LONG_WORD = 16


def find(text: str) -> list[Span]:
    """Return spans that may overlap; the earlier one has the more specific rule."""
    if len(text) < _SHORTEST:
        return []
    lowered = lowercase(text)
    long_words = list(runs(text, _TOKEN_CHARACTERS, _LONG_WORD))
    return [
        *private_keys.find(text),
        *vendors.find(text, long_words),
        *structures.find(text, lowered),
        *keywords.find(text, lowered),
        *tables.find(text, lowered),
        *codes.find(lowered),
    ]
