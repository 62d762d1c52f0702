"""The page of a group in the vault: what each of its members says."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date

from strata_tui.documents.dates import short_date
from strata_tui.documents.frontmatter import body_of
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.text import clip, one_line
from strata_tui.errors import UnreadableError
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.loader import text_of
from strata_tui.memory.titles import title_of
from strata_tui.model.draft import Part
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.ui.pages.page import Line, Page, blank, group_page
from strata_tui.ui.styles import joined, plain, veiled

_MOST_LISTED, _LONGEST_GIST, _OPENING = 60, 200, 4_000
_AIRY_FROM = 60


def digest_page(name: str, items: Sequence[Item], graph: LinkGraph | None, today: date) -> Page:
    """Only the members that come into view are read."""
    shown = items[:_MOST_LISTED]
    days = [short_date(item.date, today) for item in shown]
    column = max(map(len, days)) + 2 * any(days)

    def lines(width: int) -> Iterator[Line]:
        for item, day in zip(shown, days, strict=True):
            title, gist = veiled(title_of(item, graph)), _gist(item)
            when, style = (f"{day}  ".rjust(column)[:column], "muted"), "gone" * item.retired
            # A title is often the text's first words, which are then not said twice.
            goes_on = gist.startswith(title.removesuffix("…"))
            title = title.removesuffix("…") if goes_on else title
            rest = plain(gist).plain[len(plain(title)) :] if goes_on else ""
            yield Line(joined(when, plain(title, style or "bold"), rest), column, item)
            if gist and not goes_on:
                yield Line(joined(" " * column, plain(gist, "muted")), column)
            if gist and width >= _AIRY_FROM:
                yield blank()

    return group_page(f"group {name}", name, lines, len(shown), len(items))


def _gist(item: Item) -> str:
    said = item.about(NoteInfo).description or item.value(Part.GOAL)
    if not said and item.kind is Kind.NOTE:
        try:
            said = "".join(Markdown(body_of(text_of(item)[:_OPENING])).paragraphs()[:1])
        except UnreadableError as error:
            said = str(error)
    return clip(veiled(one_line(said[:_OPENING])), _LONGEST_GIST)
