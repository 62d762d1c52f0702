"""The page that asks before text is sent to Claude."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from strata_tui.ui.pages.page import Line, Page, blank, callout, heading, prose


def sending_page(title: str, lead: Sequence[Line], cost: str, texts: Sequence[str]) -> Page:
    """What it is for, what it costs, and then every word that would be sent."""

    def lines(_: int) -> Iterator[Line]:
        yield from (*lead, blank(), *callout("", prose(cost), "warning"))
        yield from heading("The text that is sent", "caption")
        for text in texts:
            yield from prose(f"{text}\n", "muted")

    return Page("sending", title, lines)
