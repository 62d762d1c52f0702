"""The page that asks before text is sent to Claude."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from strata_tui.ui.pages.page import Line, Page, blank, callout, prose, ruled
from strata_tui.ui.styles import plain


def sending_page(title: str, lead: Sequence[Line], cost: str, texts: Sequence[str]) -> Page:
    """What it is for, what it costs, and then every word that would be sent."""

    def lines(width: int) -> Iterator[Line]:
        yield from (*lead, blank(), *callout("", prose(cost), "warning"), blank())
        yield Line(ruled(plain("The text that is sent", "caption"), width))
        for text in texts:
            yield from prose(f"{text}\n", "muted")

    return Page("sending", title, lines)
