"""Cut text into folded words, and reduce a word to its stem."""

import re
from functools import lru_cache

import Stemmer

from strata_tui.documents.regex import regex
from strata_tui.documents.word_breaks import INDIC_SIGNS, UNSPACED, without_accents
from strata_tui.language.vocabulary import VARIANTS

_LETTER = rf"(?:[^\W_{UNSPACED}]|[{INDIC_SIGNS}])"
_TOKEN = regex(
    rf"[{UNSPACED}]+|v?\d+(?:\.\d+)+|{_LETTER}+(?:\+\+|#(?!\w))?|[,;:!?()—–，。；]|\.(?!\w)"
)
_UNSPACED_START = regex(f"[{UNSPACED}]")
# Left in, these would make bigrams that differ between two wordings of one point.
_CHINESE_FUNCTION_WORDS = regex("必须|应该|总是|一定要|记得|忘了|[的了请又先]")
_LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "œ": "oe", "æ": "ae"})
_CONTRACTIONS = (
    (regex(r"\b(?:can't|cannot|won't)\b"), "can not"),
    (regex(r"n't\b|(?<=\bdo)nt\b(?! (?:je|il|elle|on|le|la|les|nous|vous|tu)\b)"), " not"),
    (regex(r"\b(does|did|is|should)nt\b"), r"\1 not"),
    (regex(r"(?<=\w)'(?:s|re|ve|ll|d|m)\b"), ""),
    (regex(r"\bj'ai\b"), "je"),
    (regex(r"\b([cdjlmnst]|qu)'(?=\w)"), r"\1e "),
    (regex(r"\bpull[ -]requests?\b|\bprs\b"), "pr"),
)
_FRENCH_ENDING = regex(r"(?<=\w{4})(?:er|ez|e+)$|(?<=\w{4}i)r$")
_DOUBLED_CONSONANT = regex(r"(?<=\w{2})([bdglmnpt])\1$")
_LONGEST_STEMMED = 40


def fold(text: str) -> str:
    """Lower case, without accents, with plain apostrophes."""
    if text.isascii():
        return text.lower()
    return without_accents(text).translate(_LOOKALIKES)


def is_unspaced(token: str) -> bool:
    return _UNSPACED_START.match(token) is not None


def is_word(token: str) -> bool:
    return len(token) > 1 or token.isalnum()


@lru_cache(maxsize=32_768)
def tokens(text: str) -> tuple[str, ...]:
    """Folded words and clause punctuation, in order. Unspaced scripts come as bigrams."""
    folded = fold(text)
    for contraction, spelled_out in _CONTRACTIONS:
        folded = contraction.sub(spelled_out, folded)
    folded = _CHINESE_FUNCTION_WORDS.sub(" ", folded)
    found: list[str] = []
    for token in _TOKEN.findall(folded):
        if len(token) > 2 and is_unspaced(token):
            found.extend(token[start : start + 2] for start in range(len(token) - 1))
        else:
            found.append(token)
    return tuple(found)


def words(text: str) -> list[str]:
    return [token for token in tokens(text) if is_word(token)]


@lru_cache(maxsize=65_536)
def uninflected(word: str) -> str:
    """The English stem. Unlike `stem`, it keeps "worker" apart from "work"."""
    word = VARIANTS.get(word, word)
    if re.fullmatch(r"v\d[\d.]*", word):
        return word[1:]
    if not (word.isascii() and word.isalpha()) or not 3 < len(word) <= _LONGEST_STEMMED:
        return word
    # A stemmer holds state, so one shared between threads would garble words.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """One stem whatever the language: a title is too short to tell, and notes mix both."""
    base = re.sub(r"(?<=eau)x$", "", uninflected(word))
    base = re.sub(r"(?<=\w{3})aux$", "al", base)
    return _DOUBLED_CONSONANT.sub(r"\1", _FRENCH_ENDING.sub("", base))
