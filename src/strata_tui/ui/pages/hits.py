"""A search's hits as rows, and a session's as a page. All of it comes from the hit itself."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial

from rich.text import Text

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.search.hits import FoundPassage, ItemHit, SessionHit
from strata_tui.search.snippet import Span
from strata_tui.transcripts.readers import READERS
from strata_tui.ui.pages.page import Line, Page, blank, bullet, heading, prose
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.widgets.rows import Row

_MOST_FILES_SHOWN = 12


def item_rows(hit: ItemHit, today: date, names_project: bool) -> Iterator[Row]:
    item = hit.item
    about = (item.project * names_project, item.kind, short_date(item.date, today))
    title = partial(_title, hit)
    yield Row(f"item {hit.row}", title, hit, " · ".join(filter(None, about)))
    if hit.snippet and hit.snippet != hit.title:
        yield Row("", partial(_snippet, "", hit.snippet, hit.spans), goes_on=True)


def session_rows(hit: SessionHit, today: date, names_project: bool, passages: int) -> Iterator[Row]:
    """Unlike memory's, its title is in quotation marks and not bold."""
    about = (hit.project * names_project, "session", short_date(hit.passages[0].time.date(), today))
    yield Row(
        f"{hit.root} {hit.session}", partial(_title, hit), hit, " · ".join(filter(None, about))
    )
    for passage in said_in(hit)[:passages]:
        text = partial(_snippet, f"{passage.caption}: ", passage.snippet, passage.spans)
        yield Row("", text, goes_on=True)
    if hit.changed_files:
        changed = f"  {count(len(hit.changed_files), 'file')} changed since"
        yield Row("", joined((changed, "warning")), goes_on=True)


def said_in(hit: SessionHit) -> list[FoundPassage]:
    """Its passages without the title, which is shown anyway."""
    return [passage for passage in hit.passages if passage.what != "title"]


def words_in(hit: SessionHit) -> tuple[str, ...]:
    """The words that matched, as the session has them, the longest first."""
    words = {p.snippet[start:end].lower() for p in hit.passages for start, end in p.spans}
    return tuple(sorted(words, key=lambda word: (-len(word), word)))


def pattern_of(words: Iterable[str]) -> re.Pattern[str]:
    """Finds them where a word begins, as the search did."""
    return re.compile(f"(?<![a-z])(?:{'|'.join(map(re.escape, words))})", re.IGNORECASE)


def session_page(hit: SessionHit) -> Page:
    """Each passage's heading is a link to its turn."""

    def lines(_: int) -> Iterator[Line]:
        agent = READERS[hit.agent].name if hit.agent in READERS else hit.agent
        about = " · ".join(filter(None, (agent, hit.branch, hit.project)))
        yield Line(joined(("History, not reviewed", "warning"), (f" · {about}", "muted")))
        pattern = pattern_of(words_in(hit))
        for passage in said_in(hit):
            when = f"{passage.time.day} {passage.time:%b %Y, %H:%M}"
            name = plain(f"turn {passage.turn}" if passage.turn else "open", "link")
            yield blank()
            yield Line(joined(name, (f" · {passage.caption} · {when}", "muted")), 2, passage)
            for line in prose(passage.text):
                line.text.highlight_regex(pattern, "match")
                yield line
        if files := hit.changed_files:
            yield from heading("Changed since")
            yield from (bullet(plain(path)) for path in files[:_MOST_FILES_SHOWN])
            if len(files) > _MOST_FILES_SHOWN:
                yield bullet(plain(f"{len(files) - _MOST_FILES_SHOWN} more", "muted"), "…")

    shown = [(passage.uuid, passage.text) for passage in hit.passages], words_in(hit)
    return Page(f"{hit.session} {shown}", hit.title[:80], lines, f"session {hit.session[:8]}")


def _title(hit: ItemHit | SessionHit, width: int) -> Text:
    if isinstance(hit, ItemHit):
        return _marked(hit.title, hit.title_spans, "bold")
    return joined(("“", "code"), _marked(hit.title, hit.title_spans, ""), ("”", "code"))


def _marked(text: str, spans: Iterable[Span], style: str) -> Text:
    line = joined((text, style))
    for start, end in spans:
        line.stylize("match", start, end)
    return line


def _snippet(caption: str, snippet: str, spans: tuple[Span, ...], width: int) -> Text:
    """Cut on the left where the match would otherwise lie past the edge."""
    line, (start, end) = _marked(snippet, spans, "muted"), next(iter(spans), (0, 0))
    room = width - len(caption)
    if end > room - 4:
        line = joined(("…", "muted"), line[max(start - room // 3, 0) :])
    return joined("  ", (caption, "code"), line)
