"""Showing what a search found. A session's page comes from the index, not from its transcript."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.text import clip
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Kind
from strata_tui.search.hits import FoundPassage, ItemHit, Neighbours, SessionHit
from strata_tui.transcripts.readers import READERS
from strata_tui.ui.pages.markdown.inline import without_marks
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import (
    Line,
    Look,
    Page,
    blank,
    bullet,
    callout,
    heading,
    prose,
    unfolded,
)
from strata_tui.ui.styles import joined, pill, plain, spaced

# The passages that an agent wrote. The others are shown as they were typed or printed.
IN_MARKDOWN = ("reply", "plan", "report")
_MOST_FILES_SHOWN, _LONGEST_ASIDE = 12, 240


def line_to_show(hit: ItemHit) -> int:
    """No line, for a hit in a note's cues or tags: its text is what the person is after."""
    # A dead end's card is short, and has its lines in another order.
    if hit.item.kind is Kind.DEAD_END:
        return 0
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


def session_page(hit: SessionHit, around: Neighbours) -> Page:
    """Each passage, between what was said before and after it. Its heading links to its turn."""
    agent = READERS[hit.agent].name if hit.agent in READERS else hit.agent

    def lines(width: int) -> Iterator[Line]:
        pills = spaced(pill("History, not reviewed", "warning"), pill(hit.branch, "link"))
        pills.truncate(width, overflow="ellipsis")
        yield Line(pills)
        shown = {passage.text for passage in hit.passages}

        def aside(said: tuple[str, str] | None) -> Iterator[Line]:
            if said and said[1] not in shown:
                shown.add(said[1])
                first, _, more = said[1].strip().partition("\n")
                text = clip(without_marks(first) + " …" * bool(more), _LONGEST_ASIDE)
                who = ("You  ", "name") if said[0] == "prompt" else (f"{agent}  ", "keyword")
                yield Line(joined("  ", who, plain(text, "muted")), 2)

        for passage in said_in(hit):
            before, after = around.get(passage, (None, None))
            when = f"{passage.time.day} {passage.time:%b %Y, %H:%M}"
            name = plain(f"turn {passage.turn}" if passage.turn else "open", "link")
            about = joined(name, (f" · {passage.caption} · {when}", "muted"))
            yield from (blank(), Line(about, 2, passage, is_ruled=True), *aside(before))
            ink = "link" if passage.what == "prompt" else "keyword"
            yield from callout("", _words(passage, pattern_of(words_in(hit)), width - 2), ink)
            yield from aside(after)
        if files := hit.changed_files:
            yield from heading("Changed since", "caption")
            yield from (bullet(plain(path)) for path in files[:_MOST_FILES_SHOWN])
            if len(files) > _MOST_FILES_SHOWN:
                yield bullet(plain(f"{len(files) - _MOST_FILES_SHOWN} more", "muted"), "…")

    told = [(passage.uuid, passage.text) for passage in hit.passages], words_in(hit), bool(around)
    return Page(f"{hit.session} {told}", hit.title[:80], lines, f"{agent} {hit.session[:8]}")


def _words(passage: FoundPassage, pattern: re.Pattern[str], width: int) -> Iterator[Line]:
    # Not from line 1, where a rule would be taken for a file's header.
    lines = markdown_lines(passage.text, first=2)
    # A plan may be a list of tasks, one to a line.
    drawn = unfolded(lines, Look(width, reflows=passage.what != "plan"))
    for line in drawn if passage.what in IN_MARKDOWN else prose(passage.text):
        line.text.highlight_regex(pattern, "match")
        line.number = 0
        yield line
