"""Secrets made of plain words or digits: seed phrases, passphrases, recovery codes and PINs."""

import re
from collections.abc import Callable, Iterator

from strata_tui.documents.regex import regex
from strata_tui.scan.keywords import PASSWORD_RULE
from strata_tui.scan.matching import Literals, matches_at
from strata_tui.scan.randomness import surprise
from strata_tui.scan.spans import Span

_PHRASE_RULE = "seed-phrase"
_CODE_RULE = "recovery-code"
RULES = frozenset({_PHRASE_RULE, _CODE_RULE})

_RANDOM_BITS = 8
_MARKS = r"""[\s"'`*«“\[(>]{0,12}+"""
# What leads from a name to its value: a short qualifier, then a sign, "is" or a new line.
_LEAD = (
    rf"(?:[^\n:=]{{0,60}}?(?:[:=|\n→—]| is | are | was | est | sont )|[\"'(]|(?= ))"
    rf"{_MARKS}(?:(?<=```)[a-z]++\n)?"
)
# No wallet's word list has these, and a sentence seldom goes twelve words without one.
_GRAMMAR = (
    r"(?:the|and|for|with|are|not|was|from|but|its|has|your|should|would|their|which|were|been"
    r"|les|des|une|est|dans|pour|pas|sur|avec|que|qui|sont)\b"
)
_WORD = rf"(?!{_GRAMMAR})[a-zà-ÿ]{{3,10}}+\b"
_NUMBER = r"(?:\d\d?[.):]? ?)?"
_SEED = regex(
    rf"(?:seed|moni(?:c|que)|phrase|wallet|backup|recovery|(?<= )words){_LEAD}{_NUMBER}"
    rf"""({_WORD}(?:[\s,"']{{1,8}}+{_NUMBER}{_WORD}){{11,24}}+)(?! [a-z])"""
)
_LETTERS = regex(r"[a-zà-ÿ]++")
_INFLECTED = regex(r"(?:[^su]s|[^e]ed|ly|...ing)$")
_SEED_LENGTHS = (12, 13, 15, 16, 18, 20, 21, 24, 25)
_PASSPHRASE = regex(
    rf"(?:(?<=pass)phrase|(?<=pass )phrase|phrase (?:de passe|secrète))(?!_)"
    rf"(?:[^\n:=]{{0,40}}?(?:[:=]| is | est )){_MARKS}"
    rf"(?![a-z]++(?<=ed) |kept |never |only |ask |see |same )"
    rf"({_WORD}(?:[ .-]{_WORD}){{3,11}}+)(?! ?[a-z])"
)
_APP_PASSWORD = regex(rf"pass(?:word|e)?{_LEAD}([a-z]{{4}}(?:[ -][a-z]{{4}}){{3}})(?![\w-])")
_CODES = regex(
    r"(?:(?:(?<=recovery.)|(?<=backup.)|(?<=scratch.)|(?<=emergency.)|(?<=2fa.)|(?<=mfa.)"
    r"|(?<=one-time.)|(?<=activation.))codes?|codes? de (?:secours|récupération|sauvegarde))"
    rf"{_LEAD}"
)
_CODE = regex(
    r"""[-\s,;"'`*|/•]{0,12}+(?:and |et |\d\d?[.)] )?`?(?!\d{4}-\d\d-\d\d)"""
    r"(\d{4} \d{4}(?: \d{4})*+|[a-z0-9]{4,8}+(?:-[a-z0-9]{4,8}+){1,7}+|[a-z0-9]{8,16}+)"
    r"(?![\w-]|\.\w)"
)
_PIN = regex(
    r"(?:(?<![a-z])pin(?:[ _-]?code)?|(?<=pass)code|(?:(?<=door )|(?<=alarm )"
    r"|(?<=access )|(?<=unlock ))code"
    r"|(?<=digi)code|code (?:pin|secret|d['’]accès))(?![a-z])"
    r"(?: (?:for|of|de|du|on) [^\n:=\d]{1,40}?| sim)?[*\"' \xa0\u202f]{0,3}+(?:[:=]|is |est )?"
    rf"{_MARKS}(\d{{4,10}}+)(?![\w-]|[.,]\d)"
)
_SPACED_KEY = regex(
    rf"(?:seed|secret|key|clé){_LEAD}"
    rf"([a-z0-9]{{4}}(?: [a-z0-9]{{4}}\b){{3,15}}+)"
)


def _is_seed(value: str) -> bool:
    words = _LETTERS.findall(value)
    # A list in alphabetical order is a vocabulary.
    return len(words) in _SEED_LENGTHS and words != sorted(words) and not _is_prose(words)


def _is_random(value: str) -> bool:
    # Hexadecimal groups are a fingerprint.
    return surprise(value) > _RANDOM_BITS and bool(value.strip("0123456789abcdef "))


# Rule, the literals that the pattern opens with, the pattern, and a test of its group.
_FORMS: tuple[tuple[str, tuple[str, ...], re.Pattern[str], Callable[[str], bool]], ...] = (
    (
        _PHRASE_RULE,
        ("seed", "moni", "phrase", "wallet", "backup", "recovery", "words"),
        _SEED,
        _is_seed,
    ),
    (PASSWORD_RULE, ("phrase",), _PASSPHRASE, bool),
    (PASSWORD_RULE, ("pass",), _APP_PASSWORD, _is_random),
    (PASSWORD_RULE, ("pin", "code"), _PIN, bool),
    (_CODE_RULE, ("seed", "secret", "key"), _SPACED_KEY, _is_random),
)
_OPENINGS = Literals(literals for _, literals, _, _ in _FORMS)


def find(lowered: str) -> Iterator[Span]:
    for row, literals in _OPENINGS.rows_in(lowered):
        rule, _, pattern, accepts = _FORMS[row]
        for match in matches_at(lowered, literals, pattern):
            if accepts(match[1]):
                yield Span(*match.span(1), "secret", rule)
    end = 0
    for match in matches_at(lowered, ("code",), _CODES):
        for span in _codes_from(lowered, max(match.end(), end)):
            end = span.end
            yield span


def _is_prose(words: list[str]) -> bool:
    """Word lists hold base forms."""
    return sum(bool(_INFLECTED.search(word)) for word in words) > len(words) / 4


def _codes_from(lowered: str, position: int) -> Iterator[Span]:
    while code := _CODE.match(lowered, position):
        if not any(map(str.isdigit, code[1])) and surprise(code[1]) < _RANDOM_BITS:
            return
        yield Span(*code.span(1), "secret", _CODE_RULE)
        position = code.end()
