"""All the ways of finding a secret, from the most specific to the least."""

from strata_tui.scan import codes, keywords, passwords, private_keys, structures, tokens, vendors
from strata_tui.scan.matching import alphabet, lowercase, runs
from strata_tui.scan.spans import Span

RULES = (
    private_keys.RULES
    | vendors.RULES
    | structures.RULES
    | keywords.RULES
    | codes.RULES
    | tokens.RULES
)
# No rule fits a name and its value into fewer characters than `pw=abc123`.
_SHORTEST = 9
_TOKEN_CHARACTERS = alphabet("+/=_.~-")
# No token is shorter, and prose has few such words.
_LONG_WORD = 12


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
        *passwords.find_in_tables(text, lowered),
        *codes.find(lowered),
        *tokens.find(text, long_words),
        *passwords.find(text),
    ]
