"""Text made fit to be stored by us or sent to a model, with nobody there to review it."""

from __future__ import annotations

from collections.abc import Sequence

from strata_tui.documents.text import clip, one_line, visible
from strata_tui.scan import private_keys
from strata_tui.scan.scanner import redact, scan

# Scanned beyond a cut, so that a secret which straddles the cut is still recognised.
_MARGIN = 400
_SCANNED_PAST_A_LINE = 2_000


def scrubbed(terms: Sequence[str], text: str) -> str:
    """The text without anything that the scan objects to."""
    hits = scan(text, terms) if text else []
    return redact(text, hits) if hits else text


def abridged(terms: Sequence[str], text: str, limit: int) -> str:
    """The scrubbed text, or about `limit` characters from its two ends."""
    head, tail = limit * 2 // 3, limit // 3
    # A key is longer than the margin, and is recognised by its first line.
    if len(text) > limit + 2 * _MARGIN and not private_keys.may_be_in(text):
        opening = scrubbed(terms, text[: head + _MARGIN])[:head]
        # A cut may leave part of a token that no rule knows any more.
        ending = scrubbed(terms, text[-tail - _MARGIN :])[_MARGIN:][-tail:]
        return f"{opening} […] {ending}"
    text = scrubbed(terms, text)
    return text if len(text) <= limit else f"{text[:head]} […] {text[-tail:]}"


def safe_line(terms: Sequence[str], text: str, limit: int) -> str | None:
    """The text on one line of at most `limit` characters, or `None` if the scan objects to it."""
    line = one_line(text)[: limit + _SCANNED_PAST_A_LINE]
    return None if line and scan(line, terms) else visible(clip(line, limit))
