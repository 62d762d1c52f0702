"""A search's hits as rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial

from rich.text import Text

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.model.item import Kind
from strata_tui.search.hits import FoundPassage, ItemHit, SessionHit
from strata_tui.search.snippet import Span
from strata_tui.ui.pages.hits import said_in
from strata_tui.ui.styles import joined
from strata_tui.ui.widgets.rows import Row


def item_rows(hit: ItemHit, today: date, names_project: bool) -> Iterator[Row]:
    item = hit.item
    # Beside history, "session" would not say that the person approved it.
    kind = "record" if item.kind is Kind.SESSION else item.kind
    about = (item.project * names_project, kind, short_date(item.date, today))
    title = partial(_title, hit)
    yield Row(f"item {item.path}:{item.line}", title, hit, " · ".join(filter(None, about)))
    if hit.snippet and hit.snippet != hit.title:
        yield Row("", partial(_snippet, "", hit), goes_on=True)


def session_rows(hit: SessionHit, today: date, names_project: bool, passages: int) -> Iterator[Row]:
    """Unlike memory's, its title is in quotation marks and not bold."""
    about = (hit.project * names_project, "history", short_date(hit.passages[0].time.date(), today))
    yield Row(
        f"{hit.root} {hit.session}", partial(_title, hit), hit, " · ".join(filter(None, about))
    )
    for passage in said_in(hit)[:passages]:
        yield Row("", partial(_snippet, f"{passage.caption}: ", passage), goes_on=True)
    if hit.changed_files:
        changed = f"  {count(len(hit.changed_files), 'file')} changed since"
        yield Row("", joined((changed, "muted")), goes_on=True)


def _title(hit: ItemHit | SessionHit, width: int) -> Text:
    if isinstance(hit, ItemHit):
        return _marked(hit.title, hit.title_spans, "bold")
    return joined(("“", "code"), _marked(hit.title, hit.title_spans, ""), ("”", "code"))


def _marked(text: str, spans: Iterable[Span], style: str) -> Text:
    line = joined((text, style))
    for start, end in spans:
        line.stylize("match", start, end)
    return line


def _snippet(caption: str, found: ItemHit | FoundPassage, width: int) -> Text:
    """Cut on the left where the match would otherwise lie past the edge."""
    line, (start, end) = (
        _marked(found.snippet, found.spans, "muted"),
        next(iter(found.spans), (0, 0)),
    )
    room = width - len(caption)
    if end > room - 4:
        line = joined(("…", "muted"), line[max(start - room // 3, 0) :])
    return joined("  ", (caption, "code"), line)
