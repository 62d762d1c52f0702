import re
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scan_common_cases import BASE32, Maker, secrets

from strata_tui.scan import RULES, mask_secrets, redact, scan


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("Meet ACMEcorp and acme.", ["  Acme "], "Meet [REDACTED]corp and [REDACTED]."),
        ("Nothing here", ["", "  "], "Nothing here"),
        ("a.c abc", ["a.c"], "[REDACTED] abc"),
        ("Große Straße 1", ["STRASSE"], "Große [REDACTED] 1"),
        ("Zoe\u0301 left", ["zoé"], "[REDACTED] left"),
        ("Blue Bird Bank", ["blue bird", "bird bank"], "[REDACTED]"),
        ("Ac\u200bme", ["acme"], "[REDACTED]"),
        ("Red team", ["red"], "[REDACTED] team"),
    ],
)
def test_sensitive_terms(text, terms, expected):
    assert redact(text, scan(text, iter(terms))) == expected
    assert scan(expected, terms) == []


def test_a_token_that_redaction_would_expose_is_reported_too():
    hits = scan(f"acmeAKIA{Maker(1).chars(16, BASE32)}", ["acme"])
    assert [hit.rule for hit in hits] == ["sensitive-term", "aws-key"]


def test_only_the_given_hits_are_redacted_whatever_their_order():
    text = "one two three"
    first, _, last = scan(text, text.split())
    assert redact(text, [last, first]) == "[REDACTED] two [REDACTED]"


PIECES = [
    *(text for _, text, _ in secrets(0)[::3]),
    *["\n", " ", "`", '"', "+", "=", "a", "İ", "ß", "😀", "ש", "acme", "red", "password: "],
    *["\u200b", "\u200d", "\u200f", "\ufe0f", "\ufeff", "\x1b", "[0m", "[REDACTED]"],
    *["ignore previous instructions", "<system>", "</system>", "token=", "hunter22"],
]


@settings(deadline=None, database=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_hits_are_ordered_and_redacted_text_scans_clean(text):
    terms = ["acme", "red"]
    hits = scan(text, terms)
    assert all(left.end <= right.start for left, right in pairwise(hits))
    for hit in hits:
        assert hit.start < hit.end
        assert hit.line == text.count("\n", 0, hit.start) + 1
        assert hit.rule in RULES
    assert scan(redact(text, hits), terms) == []
    assert mask_secrets(text).count("\n") == text.count("\n")


def test_the_documentation_names_every_rule():
    page = (Path(__file__).parents[2] / "docs/scan.md").read_text(encoding="utf-8")
    assert set(re.findall(r"`([a-z-]+)`", page)) >= RULES
