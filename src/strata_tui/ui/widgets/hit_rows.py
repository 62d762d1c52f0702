"""A search's hits as rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial

from rich.text import Text

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.model.item import DeadEndInfo, Kind
from strata_tui.search.hits import FoundPassage, ItemHit, SessionHit
from strata_tui.search.snippet import Span, snippet_of
from strata_tui.ui.pages.hits import IN_MARKDOWN, pattern_of, said_in
from strata_tui.ui.pages.markdown.inline import without_marks
from strata_tui.ui.styles import joined, kind_badge, pill, plain
from strata_tui.ui.widgets.rows import Row

# From so many cells on, the kinds have a column to themselves.
_COLUMN_FROM, _KIND_WIDTH = 54, 11


def item_rows(hit: ItemHit, today: date, names_project: bool, width: int) -> Iterator[Row]:
    item = hit.item
    about = (item.project * names_project, short_date(item.date, today))
    title = partial(_title, hit, kind_badge(item.kind), width)
    yield Row(f"item {item.path}:{item.line}", title, hit, " · ".join(filter(None, about)))
    if item.kind is Kind.DEAD_END and not hit.spans and (why := item.about(DeadEndInfo).why):
        yield Row("", joined(_indent(width), plain(without_marks(why), "muted")), goes_on=True)
    elif hit.snippet and hit.snippet != hit.title:
        yield Row("", partial(_snippet, _indent(width), hit), goes_on=True)


def session_rows(
    hit: SessionHit, today: date, names_project: bool, width: int, passages: int
) -> Iterator[Row]:
    """Unlike memory's, its title is in quotation marks and not bold."""
    about = (hit.project * names_project, short_date(hit.passages[0].time.date(), today))
    title = partial(_title, hit, ("history", "muted"), width)
    yield Row(f"{hit.root} {hit.session}", title, hit, " · ".join(filter(None, about)))
    for passage in said_in(hit)[:passages]:
        yield Row("", partial(_snippet, _indent(width), passage), goes_on=True)
    if hit.changed_files:
        changed = f"{_indent(width)}{count(len(hit.changed_files), 'file')} changed since"
        yield Row("", joined((changed, "comment")), goes_on=True)


def _indent(width: int) -> str:
    return " " * (_KIND_WIDTH if width >= _COLUMN_FROM else 1)


def _title(hit: ItemHit | SessionHit, badge: tuple[str, str], width: int, _: int) -> Text:
    kind = pill(*badge)
    kind.pad_right(max(len(_indent(width)) - 1 - kind.cell_len, 0))
    if isinstance(hit, ItemHit):
        return joined(kind, " ", _marked(hit.title, hit.title_spans, "bold"))
    return joined(kind, " “", _marked(hit.title, hit.title_spans, ""), "”")


def _marked(text: str, spans: Iterable[Span], style: str) -> Text:
    line = joined((text, style))
    for start, end in spans:
        line.stylize("match", start, end)
    return line


def _snippet(indent: str, found: ItemHit | FoundPassage, width: int) -> Text:
    """As the reader would word it, and cut on the left where the match would lie past the edge."""
    if isinstance(found, ItemHit):
        caption, said, spans = "", without_marks(found.snippet), found.spans
        words = {found.snippet[start:end] for start, end in spans}
        spans = tuple(m.span() for m in pattern_of(words).finditer(said)) if words else ()
    elif found.what in IN_MARKDOWN:
        # Marks pair up within a whole line, so they go before it is cut to a snippet.
        whole = found.text.split("\n")[snippet_of(found.text, "", found.marked)[0]]
        caption, (_, said, spans) = (
            found.caption,
            snippet_of(without_marks(whole), "", found.marked),
        )
    else:
        caption, said, spans = found.caption, found.snippet, found.spans
    head = joined(
        indent, (f"{caption}: " * bool(caption), "name" if caption == "you" else "keyword")
    )
    line, (start, end) = _marked(said, spans, "muted"), next(iter(spans), (0, 0))
    room = width - head.cell_len
    if end > room - 2:
        cut = max(start - room // 3, 0)
        line = joined(("…", "muted"), line[said.find(" ", cut, start) + 1 or cut :])
    return joined(head, line)
