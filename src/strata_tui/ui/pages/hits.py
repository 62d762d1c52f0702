"""Showing what a search found. A session's page comes from the hit alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.host.files import text_or_nothing
from strata_tui.search.hits import FoundPassage, ItemHit, SessionHit
from strata_tui.transcripts.readers import READERS
from strata_tui.ui.pages.page import Line, Page, blank, bullet, heading, prose
from strata_tui.ui.styles import joined, plain

_MOST_FILES_SHOWN = 12


def line_to_show(hit: ItemHit) -> int:
    """No line, for a hit in a note's cues or tags: its text is what the person is after."""
    header = read_frontmatter(text_or_nothing(hit.item.path).split("\n"))
    return hit.line if hit.line > header.end else 0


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
