"""Text made fit to be stored by us or sent to a model, with nobody there to review it."""

from __future__ import annotations

from strata_tui.host.workspace import Workspace
from strata_tui.scan import redact, scan

# Scanned beyond a cut, so that a secret which straddles the cut is still recognised.
_MARGIN = 400


def scrubbed(workspace: Workspace, text: str) -> str:
    """The text without anything that the scan objects to."""
    hits = scan(text, workspace.config.sensitive_terms) if text else []
    return redact(text, hits) if hits else text


def abridged(workspace: Workspace, text: str, limit: int) -> str:
    """The scrubbed text, or about `limit` characters from its two ends."""
    head, tail = limit * 2 // 3, limit // 3
    # A key is longer than the margin, and is recognised by its first line.
    if len(text) > limit + 2 * _MARGIN and "-----BEGIN" not in text:
        opening = scrubbed(workspace, text[: head + _MARGIN])[:head]
        # A cut may leave part of a token that no rule knows any more.
        ending = scrubbed(workspace, text[-tail - _MARGIN :])[_MARGIN:][-tail:]
        return f"{opening} […] {ending}"
    text = scrubbed(workspace, text)
    return text if len(text) <= limit else f"{text[:head]} […] {text[-tail:]}"
