"""The words of a text and their stems, and whether two titles name one topic."""

import re
from functools import lru_cache

import Stemmer

from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import signs
from strata_tui.documents.word_breaks import INDIC_SIGNS, UNSPACED, folded
from strata_tui.language.vocabulary import STOP_WORDS, VARIANTS, word_set

_LETTER = rf"(?:[^\W_{UNSPACED}]|[{INDIC_SIGNS}])"
_TOKEN = regex(
    rf"[{UNSPACED}]+|v?\d+(?:\.\d+)+|{_LETTER}+(?:\+\+|#(?!\w))?|[,;:!?()—–，。；]|\.(?!\w)"
)
_UNSPACED_START = regex(f"[{UNSPACED}]")
# Left in, these would make bigrams that differ between two wordings of one point.
_CHINESE_FUNCTION_WORDS = regex("必须|应该|总是|一定要|记得|[的了请又先]")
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

_NEGATIONS = word_set("no not never without avoid pas jamais sans eviter aucun aucune")
_CONTRASTS = word_set("not over instead rather pas plutot")
_DIRECTIONS = word_set("to before after vers avant apres")
_OPPOSITES = tuple(
    (word_set(one), word_set(other))
    for one, other in (
        ("before avant", "after apres"),
        ("on", "off"),
        ("in", "out"),
        ("up", "down"),
        ("more", "less"),
        ("above over", "below under"),
        ("from", "to"),
    )
)
_SHORTEST_MISSPELLED = 7


def is_unspaced(token: str) -> bool:
    return _UNSPACED_START.match(token) is not None


def is_word(token: str) -> bool:
    return len(token) > 1 or token.isalnum()


@lru_cache(maxsize=32_768)
def tokens(text: str) -> tuple[str, ...]:
    """Folded words and clause punctuation, in order. Unspaced scripts come as bigrams."""
    text = folded(text).replace("’", "'").replace("‘", "'")
    for contraction, spelled_out in _CONTRACTIONS:
        text = contraction.sub(spelled_out, text)
    found: list[str] = []
    for token in _TOKEN.findall(_CHINESE_FUNCTION_WORDS.sub(" ", text)):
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


@lru_cache(maxsize=32_768)
def terms(text: str) -> frozenset[str]:
    """The stemmed, accent- and case-folded content words."""
    return frozenset(stem(word) for word in words(text) if word not in STOP_WORDS)


def forms_of(listed: str) -> frozenset[str]:
    """A list of words, for looking up uninflected ones."""
    return frozenset(map(uninflected, listed.split()))


_TITLE_FILLER = forms_of("""
    use prefer preference note info information overview guide guideline rule convention tip
    feedback reminder remember keep run need require avoid
    utiliser utilise utilisez preferer regle lancer eviter
""")


def same_topic(a: str, b: str) -> bool:
    """Whether two titles differ only in wording, so that their notes could be merged."""
    if signs(a) != signs(b):
        return False
    keys_a, keys_b = _key_words(a), _key_words(b)
    if not keys_a or not keys_b:
        return bool(words(a)) and words(a) == words(b)
    return _same_keys(keys_a, keys_b) and not _opposed(words(a), words(b))


@lru_cache(maxsize=8192)
def _key_words(title: str) -> tuple[str, ...]:
    return tuple(word for word in words(title) if _is_key(word))


def _is_key(word: str) -> bool:
    return word not in STOP_WORDS and uninflected(word) not in _TITLE_FILLER


def _same_keys(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    # "1 to 2" is not "2 to 1", nor is 03-04 the day 04-03.
    if _numbers(a) != _numbers(b):
        return False
    stems_a, stems_b = set(map(stem, a)), set(map(stem, b))
    only_a = [word for word in a if stem(word) not in stems_b]
    only_b = [word for word in b if stem(word) not in stems_a]
    # Joined, so that "lock file" meets "lockfile".
    rest_a, rest_b = "".join(only_a), "".join(only_b)
    return stem(rest_a) == stem(rest_b) or _is_slip(rest_a, rest_b)


def _numbers(keys: tuple[str, ...]) -> list[str]:
    return [stem(word) for word in keys if not word.isalpha() and stem(word)[:1].isdigit()]


def _is_slip(a: str, b: str) -> bool:
    """Two letters swapped or one dropped mid-word. A changed letter is often another word."""
    if min(len(a), len(b)) < _SHORTEST_MISSPELLED or not (a + b).isalpha() or not a.isascii():
        return False
    # It takes a twentieth of a command's start to load, and few commands compare words.
    from rapidfuzz.distance import OSA

    if a[0] != b[0] or a[-1] != b[-1] or OSA.distance(a, b) != 1:
        return False
    return len(a) != len(b) or sorted(a) == sorted(b)


def _opposed(a: list[str], b: list[str]) -> bool:
    for one, other in _OPPOSITES:
        sides_a = (not one.isdisjoint(a), not other.isdisjoint(a))
        sides_b = (not one.isdisjoint(b), not other.isdisjoint(b))
        if {sides_a, sides_b} == {(True, False), (False, True)}:
            return True
    for pivots in (_CONTRASTS, _DIRECTIONS):
        (before_a, after_a), (before_b, after_b) = _sides(a, pivots), _sides(b, pivots)
        if before_a & after_b and before_b & after_a:
            return True
    return _is_negative(a) != _is_negative(b)


def _sides(title: list[str], pivots: frozenset[str]) -> tuple[set[str], set[str]]:
    """The key stems on each side of the first pivot, as in "tabs over spaces"."""
    cut = next((index for index, word in enumerate(title) if word in pivots), len(title))
    return (
        {stem(word) for word in title[:cut] if _is_key(word)},
        {stem(word) for word in title[cut:] if _is_key(word)},
    )


def _is_negative(title: list[str]) -> bool:
    return not (_NEGATIONS.isdisjoint(title) and _CONTRASTS.isdisjoint(title))
