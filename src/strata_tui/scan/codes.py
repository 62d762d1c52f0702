"""Secrets of plain words or digits, right after their name: seed phrases, codes and PINs."""

from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.scan.keywords import PASSWORD_RULE
from strata_tui.scan.matching import Literals, matches_at
from strata_tui.scan.spans import Span

_GIVEN = r"""[*"'` \xa0\u202f]{0,3}+(?:[:=]|is |are |est )[\s"'`*«“]{0,12}+"""
# No wallet's word list has these, and a sentence seldom goes twelve words without one.
_WORD = r"(?!(?:the|and|for|with|are|not|was|from|les|des|une|est|dans|pour)\b)[a-z]{3,8}+\b"
_CODE = (
    r"(?!\d{4}-\d\d-\d\d)(?=[a-z-]{0,40}+\d)"
    r"(?:[a-z0-9]{4,8}+(?:-[a-z0-9]{4,8}+){1,7}+|[a-z0-9]{8,16}+)"
)

# The rule, the names that open it, and the value.
_FORMS = (
    (
        "seed-phrase",
        ("seed", "mnemonic", "recovery phrase"),
        rf"(?:[ _]phrase| words)?{_GIVEN}({_WORD}(?: {_WORD}){{11,23}}+)(?! [a-z])",
    ),
    (
        "recovery-code",
        ("recovery code", "backup code", "recovery key"),
        rf"s?{_GIVEN}({_CODE}(?:[ ,`]{{1,4}}+{_CODE}){{0,20}}+)(?![\w-]|\.\w)",
    ),
    (PASSWORD_RULE, ("pin", "passcode"), rf"(?:[ _]code)?{_GIVEN}(\d{{4,10}}+)(?![\w-]|[.,]\d)"),
)
_PATTERNS = [regex(rf"(?<![a-z])(?:{'|'.join(names)}){value}") for _, names, value in _FORMS]
_OPENINGS = Literals(names for _, names, _ in _FORMS)

RULES = frozenset(rule for rule, _, _ in _FORMS)


def find(lowered: str) -> Iterator[Span]:
    for row, names in _OPENINGS.rows_in(lowered):
        for match in matches_at(lowered, names, _PATTERNS[row]):
            yield Span(*match.span(1), "secret", _FORMS[row][0])
