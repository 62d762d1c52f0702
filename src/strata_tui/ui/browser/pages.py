"""What stands over a conversation, and the page of a close's record."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from strata_tui.documents.text import count
from strata_tui.model.item import Item, SessionInfo
from strata_tui.sessions.catalog import ListedSession
from strata_tui.transcripts.readers import READERS
from strata_tui.ui.browser.readings import SessionReading
from strata_tui.ui.browser.rows import SessionRows, peculiarities_of
from strata_tui.ui.pages.page import Line, Page, blank, bullet, prose
from strata_tui.ui.styles import joined, kind_badge, pill, plain, spaced


def head_of(
    listed: ListedSession,
    rows: SessionRows,
    memory: Sequence[Item],
    reading: SessionReading,
    is_narrow: bool,
) -> Iterator[Line]:
    """Its facts, and a link to each thing that memory has from it."""
    session, began = listed.session, listed.parts[-1].started
    mark, state, style = rows.state_of(listed)
    agent = READERS[session.agent].name
    pills = pill(f"{mark} {state}", style), pill(session.branch, "link")
    about = f"{agent} · {began.day} {began:%b %Y, %H:%M}"
    odd = (pill(word, "code") for word in peculiarities_of(listed))
    marks, said = spaced(*pills, *odd), plain(about, "muted")
    yield from map(Line, (marks, said) if is_narrow else (spaced(marks, said),))
    if (live := rows.live.get(listed.id)) and live.status == "waiting":
        yield Line(plain(live.activity, "warning"))
    if listed.id in listed.captures:
        yield from prose(f"{agent} has deleted the transcript.", "muted")
    if damaged := reading.text.damaged_lines:
        yield from prose(f"{count(damaged, 'damaged or unknown record')} skipped", "warning")
    if reading.problem:
        yield from prose(reading.problem, "error")
    for item in memory:
        turn = item.recall.origin_turn
        title = plain(item.title, "gone" if item.retired else "link")
        (word, ink), where = kind_badge(item.kind), f" turn {turn}" * bool(turn)
        yield bullet(joined((f"{word} ", f"hue.{ink}"), title, (where, "muted")), "→", item)


def with_chain(page: Page, record: Item, records: Sequence[Item]) -> Page:
    """A record's page, under links to the close before it and the one after."""
    at = next((n for n, each in enumerate(records) if each.key == record.key), None)
    if at is None:
        return page
    before = (i for i in records[at + 1 :] if i.title == record.about(SessionInfo).previous)
    after = (i for i in reversed(records[:at]) if i.about(SessionInfo).previous == record.title)
    links = [
        bullet(joined((f"{label} ", "muted"), plain(item.title, "link")), mark, item)
        for mark, label, item in (
            ("←", "after", next(before, None)),
            ("→", "led to", next(after, None)),
        )
        if item
    ]
    return replace(
        page, lines=lambda width: chain(links, [blank()] * bool(links), page.lines(width))
    )
