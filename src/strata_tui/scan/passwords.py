"""Passwords that stand apart from their name: in a sentence, a command, a call or a table."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.scan import cues, evidence, layout
from strata_tui.scan.evidence import Strength
from strata_tui.scan.keywords import PASSWORD, PASSWORD_RULE, SECRET_RULE
from strata_tui.scan.layout import (
    Word,
    column_heading,
    introduction,
    line_before,
    sentence_after,
    sentence_before,
    sparse,
    words_of,
)
from strata_tui.scan.matching import alphabet
from strata_tui.scan.randomness import surprise
from strata_tui.scan.spans import Span
from strata_tui.scan.values import is_password, is_token

# A striking word mixes letters and symbols as little but a password does. A likely one is random,
# or holds a year or a counter. A possible one is as often a product's name.
_Look = Literal["striking", "likely", "possible"]

_WORD_CHARACTERS = alphabet("!@#$%^&*-_+.~?")
_MARKS = bytes(b" x"[chr(code) in "0123456789!@#$%&"] for code in range(256))
_SHORTEST, _LONGEST = 7, 128
_DATED = regex(r"(?:[a-z]++-)*+\d++[.-][\d.-]++")
_USER_PART = regex(r"-[a-oq-z]?[pP](?=.{7})|[a-z][a-z.-]{1,30}+%(?=.{8})")
_HOST_PART = regex(r"@[a-z][a-z.-]++$")

_NOT_A_PASSWORD = regex(
    # Flags, variables, globs and character classes
    r"^[-@$#%&.]|^\*\.|\.\*$|a-z|A-Z|\$[A-Z]{4,}+$"
    # Addresses, pinned versions and anchors
    r"|@[\w-]++\.[a-z]|^[a-z]++@[a-z\d-]++$|@(?:v?\d[\d.x]*+|latest|sha\d++|[0-9a-f]{7,}+)$"
    r"|\.html?#|@@[A-Z]{3}|&#\d++$|^\d++#|^[\w.-]++#(?:L?\d[\dL-]*+|[a-z_-]++[!?]?)$"
    r"|^[a-z]++#[0-9a-f]{8,}+$"
    # Escapes, formats and arithmetic
    r"|^[\w.+%-]*%[0-9A-F]{2}[\w.-]*+$|%.{1,2}%|^[A-Za-z_]++![rsa]?$|^\d++\*[A-Za-z_.]++$"
    # Versions, files, digests, constants and tickets
    r"|\d\.\d|\.[a-z]{1,4}$|^[0-9a-f-]++$|^[A-Z\d]++(?:[_-][A-Z\d]*+)++$|^[A-Z]++\d++$"
)
_SYMBOL = regex(r"[!@#$%^&*]")
_EXCLAIMED = regex(r"[A-Za-z]++\d\d?!")
_WORDS_AND_NUMBER = regex(r"[A-Za-z]{4,}+(?:[-_.][A-Z][a-z]++){0,3}[-_.]?\d{1,6}+|[A-Za-z0-9]++")
_PRODUCT = regex(r"[A-Za-z][a-z]++\d{1,3}+!?|[a-z]++\d++")
_RANDOM_BITS = 8

_IN_A_LONGER_VALUE = regex(r"://|[A-Za-z0-9+/]{16}/$|/[^/]*/$")
_FLAG = regex(r"""(?:^| )(?:-(?:[pPwWkaAXcN]|pw|pass\w*+) ?|/p:)["']?$""")
_PAIR = regex(r"""[\w.@-]{2}[`"']?(?: / |[:/%,]|(?<=["']), ?)[`"']?$""")
_USER_THEN_FLAG = regex(r""" (?:-[uU]|--user\w*+)[ =][^|;&]{1,60} -[pP] ?["']?$| -u [\w.-]++,$""")
# There, a flag followed by a space asks for the password, and a database comes next.
_MYSQL_PROMPT = regex(r"(?:mysql|mariadb).* -p $")
# "user NAME PASSWORD", as commands that make an account or join a network have it.
_AFTER_A_NAME = regex(
    r"(?:user|useradd|passphrase|login) "
    r"""(?!(?:is|was|on|in|at|to|of|for|has|and|runs|uses|with|from) )[\w.@-]{2,40}+ ["']?$"""
)
_PIPED = regex(r"""["']? ?\| ?(?:sudo -S|[^|\n]{0,60}(?:passw|login|kinit))""")
_CHOSEN = frozenset({"secret", "credential", "credentials", "creds", "community", "wifi"})
_TYPING = cues.MEANS | {"type", "typed", "enter", "entered", "try", "tried", "taper", "saisir"}
_RESETS = frozenset({"reset", "réinitialisé"})
_CUES = cues.ACCOUNTS | cues.CREDENTIALS

_ROW = regex(r"(?m)^[-+]?[ \t]*+\|.*")
_HEADING = regex(rf"(?:(?P<password>{PASSWORD})|secret|token|api[ _]key|jeton)[*` ]{{0,40}}+$")


class _Place(NamedTuple):
    value: str
    before: str
    words: list[Word]
    after: list[Word]

    @property
    def is_flagged(self) -> bool:
        return _FLAG.search(self.before[-16:]) is not None

    @property
    def is_paired(self) -> bool:
        return _PAIR.search(self.before[-12:]) is not None


def find(text: str) -> Iterator[Span]:
    for start, end in sparse(text, _words_with_a_digit_or_symbol(text)):
        if user := _USER_PART.match(text, start, end):
            start = user.end()
        if text.endswith(("/", ":"), 0, start) and (host := _HOST_PART.search(text, start, end)):
            end = host.start()
        word = text[start:end].rstrip(".?")
        if word.startswith("**"):
            start, word = start + 2, word[2:].removesuffix("**")
        if (look := _look_of(word)) and _is_secret(text, start, start + len(word), look):
            yield Span(start, start + len(word), "secret", PASSWORD_RULE)


def _words_with_a_digit_or_symbol(text: str) -> Iterator[tuple[int, int]]:
    encoded = text.encode("ascii", "replace")
    words, marks = encoded.translate(_WORD_CHARACTERS) + b" ", encoded.translate(_MARKS)
    end = 0
    while (mark := marks.find(b"x", end)) >= 0:
        start, end = words.rfind(b" ", 0, mark) + 1, words.find(b" ", mark)
        if _SHORTEST <= end - start <= _LONGEST and not _DATED.fullmatch(text, start, end):
            yield start, end


@lru_cache(maxsize=1024)
def _look_of(word: str) -> _Look | None:
    if len(word) < _SHORTEST or _kinds(word) < 2 or _NOT_A_PASSWORD.search(word):
        return None
    if _SYMBOL.search(word):
        is_striking = (_kinds(word) == 3 or len(word) >= 10) and not _EXCLAIMED.fullmatch(word)
        return ("striking" if is_striking else "likely") if is_password(word) else None
    if len(word) > 24 or not _WORDS_AND_NUMBER.fullmatch(word) or not is_password(word):
        return None
    digits = sum(map(str.isdigit, word))
    if digits >= 3 or surprise(word) > _RANDOM_BITS:
        return "likely"
    return "possible" if digits == 2 else None


def _kinds(word: str) -> int:
    """How many it has of digits, capitals and small letters."""
    return any(map(str.isdigit, word)) + (word != word.lower()) + (word != word.upper())


def _is_secret(text: str, start: int, end: int, look: _Look) -> bool:
    before = line_before(text, start)
    if _IN_A_LONGER_VALUE.search(before.rpartition(" ")[2]) or text.startswith(
        ("/", "(", "="), end
    ):
        return False
    if _has(words_of(column_heading(text, start)), cues.PASSWORDS | {"pass"}):
        return True
    words = sentence_before(text, start)
    if _has(words[-1:], cues.LABELS) or _MYSQL_PROMPT.search(before):
        return False
    if _PIPED.match(text, end) or _USER_THEN_FLAG.search(before):
        return True
    after = words_of(sentence_after(text, end))
    place = _Place(text[start:end], before, words, after)
    if look == "striking":
        return _is_among_cues(place) or (
            len(words) < 5 and _has(words_of(introduction(text, start)), _CUES)
        )
    if evidence.says_nothing(words + after):
        lead = words_of(introduction(text, start) + ":")
        return _has(lead, cues.PASSWORDS) and evidence.read(lead) == Strength.NAMED
    return bool(words) and (_is_named(place, look) or (look == "likely" and _signs_in(place)))


def _is_among_cues(place: _Place) -> bool:
    if place.is_flagged or _has(place.words + place.after, _CUES):
        return True
    is_generated = len(place.value) >= 12 and surprise(place.value) > len(place.value)
    is_placed = place.is_paired or _has(place.words[-1:], cues.MEANS)
    return _kinds(place.value) == 3 and (is_generated or is_placed)


def _is_named(place: _Place, look: _Look) -> bool:
    """Whether a sentence or a command about a password gives this word as that password."""
    words = place.words
    if look == "likely" and _has(words[-1:], _TYPING) and _has(place.after, cues.PASSWORDS):
        return True
    if place.is_flagged or place.is_paired:
        return _has(words + place.after[:1], cues.PASSWORDS)
    if _has(words[-1:], cues.PLACES | cues.THINGS):
        return False
    said = evidence.read(words)
    is_linked, is_named = layout.is_linked(words), said == Strength.NAMED
    if _has(words, cues.PASSWORDS):
        is_given = is_linked or _has(words[-3:], cues.COPULAS)
        if any(word.text == "passwd" for word in words):
            return True  # htpasswd and its kin take one as an argument
        if look == "likely":
            return is_named or (is_given and said == Strength.MENTION)
        return is_named and is_given
    if is_named and is_linked and _kinds(place.value) == 3 and surprise(place.value) > _RANDOM_BITS:
        return True
    is_chosen = _has(words[-2:], _CHOSEN) or (is_named and _has(words, _CHOSEN))
    return look == "likely" and (is_linked or is_named) and is_chosen and not place.value.islower()


def _signs_in(place: _Place) -> bool:
    """Whether the word stands where an account's password does, though nothing says so."""
    value, before, words, _ = place
    if _AFTER_A_NAME.search(before):
        return True
    if place.is_flagged or place.is_paired:
        is_plain = value.islower() and surprise(value) <= _RANDOM_BITS and " / " not in before[-5:]
        return not is_plain and (place.is_flagged or _has(words, cues.ACCOUNTS))
    is_means = _has(words[-1:], cues.MEANS | {"and", "et"}) and (
        _has(words, cues.SIGNING_IN) or _has(words, cues.CREDENTIALS - cues.KEYS)
    )
    is_reset = words[-1].text in ("to", "à") and _has(words, _RESETS)
    return (is_means or is_reset) and not _PRODUCT.fullmatch(value)


def _has(words: list[Word], wanted: frozenset[str]) -> bool:
    return any(word.text in wanted for word in words)


def find_in_tables(text: str, lowered: str) -> Iterator[Span]:
    if "|-" not in text and "| -" not in text and ":-" not in text:
        return
    columns: dict[int, re.Match[str]] = {}
    previous, previous_end = "", -1
    for row in _ROW.finditer(lowered):
        if row.start() != previous_end + 1:
            previous, columns = "", {}
        if "-" in row[0] and not row[0].strip("|-+: \t\r"):
            found = (_HEADING.search(cell) for cell in previous.split("|"))
            columns = {index: heading for index, heading in enumerate(found) if heading}
        elif columns:
            yield from _secret_cells(text, row, columns)
        previous, previous_end = row[0], row.end()


def _secret_cells(
    text: str, row: re.Match[str], columns: dict[int, re.Match[str]]
) -> Iterator[Span]:
    position = row.start()
    for index, cell in enumerate(row[0].split("|")):
        if heading := columns.get(index):
            start = position + len(cell) - len(cell.lstrip(" `*"))
            end = position + len(cell.rstrip(" `*\r"))
            # "Pass" also heads a column of test results.
            if heading["password"] not in (None, "pass"):
                if is_password(text[start:end]):
                    yield Span(start, end, "secret", PASSWORD_RULE)
            elif is_token(text[start:end]):
                yield Span(start, end, "secret", SECRET_RULE)
        position += len(cell) + 1
