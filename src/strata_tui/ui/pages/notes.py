"""What a note's page says under its text: where it came from, and whether Claude sees it."""

from __future__ import annotations

import os
from datetime import date

from rich.text import Text

from strata_tui.documents.dates import age, short_date
from strata_tui.documents.text import count
from strata_tui.model.item import Item, NoteInfo
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.pages.page import LinkStyle
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.view import View

_SHORT_ID = 8


def standing_of(note: Item, view: View, today: date) -> dict[str, Text]:
    """What is still being read shows as an ellipsis."""
    from strata_tui.brief.loading import how_it_loads

    context, graph = view.context, view.graph
    loads = how_it_loads(note, context, graph) if context is not None and graph else "…"
    return {
        "At start": plain(loads),
        "Opened": plain(_last_opened(note, view, today)),
        "From": _origin(note, view, today),
    }


def _origin(note: Item, view: View, today: date) -> Text:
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
        style = LinkStyle(record) if record else "warning"
    else:
        said, style = "no session is recorded", "muted"
    return joined(plain(said, style))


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
