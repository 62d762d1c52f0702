"""What a note's page says above its text: where it came from, and whether Claude sees it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import date

from strata_tui.documents.dates import age, short_date
from strata_tui.documents.text import count
from strata_tui.model.item import Item, NoteInfo
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.pages.page import Line, labelled
from strata_tui.ui.styles import plain
from strata_tui.ui.view import View

_LABEL_WIDTH = 10
_SHORT_ID = 8


def standing_lines(note: Item, view: View, today: date) -> Iterator[Line]:
    """What is still being read shows as an ellipsis."""
    from strata_tui.brief.loading import how_it_loads

    context, graph = view.context, view.graph
    loads = how_it_loads(note, context, graph) if context is not None and graph else "…"
    yield _origin(note, view, today)
    yield labelled("At start", plain(loads), _LABEL_WIDTH)
    yield labelled("Opened", plain(_last_opened(note, view, today)), _LABEL_WIDTH)


def _origin(note: Item, view: View, today: date) -> Line:
    info, overview = note.about(NoteInfo), view.overview
    key, turn = info.origin_session, f", turn {info.origin_turn}" * bool(info.origin_turn)
    session = next((each for each in overview.backlog.all if each.id == key), None)
    name, style, record = f"session {key[:_SHORT_ID]}{turn}", "", None
    if session:
        when = short_date(session.started.date(), today)
        is_there = os.path.isfile(session.path)
        title = Unclosed(session).goal if is_there else session.title
        said = f"{name}, {when}" + f": {title}" * bool(title)
        said += "" if is_there else " (its transcript is gone; we keep a copy)"
    elif key:
        said, style = f"{name}, which is gone", "warning"
    elif close := info.source_session:
        record = next((each for each in overview.memory.sessions() if each.title == close), None)
        said = f"the close {close}" + ", whose record is gone" * (not record)
        style = "link" if record else "warning"
    else:
        said, style = "no session is recorded", "muted"
    line = labelled("From", plain(said, style), _LABEL_WIDTH)
    line.target = record
    return line


def _last_opened(note: Item, view: View, today: date) -> str:
    if (openings := view.openings) is None:
        return "…"
    if moment := openings.last.get(str(note.path)):
        return f"by Claude, {age(moment.astimezone().date(), today)}"
    if note.origin.subagent:
        return "not known for a subagent's note"
    if openings.since is None:
        return "not known: no session yet"
    since = short_date(openings.since.astimezone().date(), today)
    return f"never, in {count(openings.sessions, 'session')} since {since}"
