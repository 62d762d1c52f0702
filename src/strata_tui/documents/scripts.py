"""What search and the judging of text both need to know of writing systems."""

import unicodedata

from strata_tui.documents.regex import regex

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: no spaces to cut at, or particles glued on.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0002ffff"
)
# These are part of a word, but \w does not match them.
INDIC_SIGNS = "\u0900-\u0963\u0966-\u0dff"
_ACCENTS = regex("[\u0300-\u036f]")


def without_accents(text: str) -> str:
    """In lower case too. Syllables that decomposing took apart are put together again."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare)
