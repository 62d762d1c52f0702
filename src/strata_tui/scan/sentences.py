"""The text around a value as sentences of plain words, whatever its case or punctuation."""

from typing import NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.scan import cues
from strata_tui.scan.layout import line_after, line_before


class Word(NamedTuple):
    text: str
    gap: str  # what lies between it and the next word, or the value


# Another value stands as one word, so that its letters cannot spell a cue by chance.
VALUE = "VALUE"
_OTHER_VALUE = regex(
    r"\[REDACTED\]|://[^\s\"'`)]*+|(?<![A-Za-z0-9])"
    r"(?=[A-Za-z]*+\d++[A-Za-z]++\d|[A-Za-z0-9]*?(?:[a-z\d]{1,2}+[A-Z]++){3})[A-Za-z0-9]{8,}+"
)
_WORD = regex(
    r"(\0|2[fF][aA]|[A-ZÉ]?[a-zà-ÿ]++|[A-ZÉ]+(?![a-zà-ÿ]))(\d*+)"
    r"([^A-Za-zÉà-ÿ\0]*?(?=2[fF][aA]|[A-Za-zÉà-ÿ\0]|\Z))"
)
SENTENCE_END = regex(r"[.!?] (?=[A-ZÉ])| && ")
LINK = regex(r"[:=→—–|>]| - ")
_WITH_DIGITS = cues.LABELS | cues.HARMLESS_KINDS | cues.THINGS


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    for letters, digits, gap in _WORD.findall(_OTHER_VALUE.sub("\0", text)):
        word = VALUE if letters == "\0" else letters.lower()
        if word == "id" and words and words[-1].text == "secret":
            words[-1] = Word("secret", gap)  # Vault and Consul call the secret itself an ID
            continue
        if digits and word + digits in _WITH_DIGITS:
            word += digits
        elif word == "pass" and LINK.match(gap.lstrip("\"' ")):
            word = "password"  # elsewhere a verb or a test result
        elif word.endswith(("pw", "password")):
            word = "password"
        elif word.endswith("passwd"):
            word = "passwd"
        elif (
            word in ("by", "par")
            and words
            and words[-1].text in ("replaced", "remplacé", "remplacée")
        ):
            word = "with"
        elif word == "commit" and words and words[-1].text in ("not", "never", "t", "pas"):
            continue
        words.append(Word(word, gap))
    return words


def sentence_before(text: str, start: int) -> list[Word]:
    return words_of(SENTENCE_END.split(line_before(text, start))[-1])


def sentence_after(text: str, end: int) -> str:
    return SENTENCE_END.split(line_after(text, end))[0]


def is_linked(words: list[Word]) -> bool:
    """Whether the words end as a label does, with a sign or with "is"."""
    return words[-1].text in cues.COPULAS or LINK.search(words[-1].gap) is not None
