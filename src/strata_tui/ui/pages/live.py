"""A running session's row and its page."""

from __future__ import annotations

from rich.text import Text

from strata_tui.documents.text import count
from strata_tui.host.workspace import Workspace
from strata_tui.model.live import LiveSession
from strata_tui.transcripts.readers import READERS
from strata_tui.ui.pages.page import Page, blank, bullet, labelled, page_of, prose
from strata_tui.ui.styles import joined, plain

_MARKS = {"waiting": ("◐ ", "warning"), "busy": ("● ", "accent"), "idle": ("○ ", "muted")}
_LABEL_WIDTH = 10


def live_text(live: LiveSession, told: int, place_width: int, width: int) -> Text:
    """Where it runs, in a column that leaves most of the row to what it is doing."""
    place = plain(live.place)
    place.truncate(min(place_width, width // 3), overflow="ellipsis", pad=True)
    if live.status == "waiting":
        return joined(_MARKS[live.status], place, "  ", plain(live.activity, "warning"))
    activity = live.activity + f", told {count(told, 'item')}" * bool(told)
    doing = " · ".join(filter(None, (activity, live.title)))
    return joined(_MARKS[live.status], place, "  ", plain(doing, "muted"))


def live_page(workspace: Workspace, live: LiveSession, told: int, feed_key: str) -> Page:
    """The question comes first, as a narrow reader shows few lines."""
    agent, is_waiting = READERS[live.agent].name, live.status == "waiting"
    lines = []
    if live.question or live.tool:
        asks = f"{agent} asks to use {live.tool}" if live.tool else f"{agent} asks"
        lines += [*prose(asks, "heading"), *prose(live.question, "bold")]
        lines += [*(bullet(plain(option)) for option in live.options), blank()]
    waits = ": ".join(filter(None, ("waiting for you", live.waiting_for)))
    facts = {
        "State": waits if is_waiting else live.activity,
        "Told": f"{count(told, 'item')}; {feed_key} shows which, and why" * bool(told),
        "Title": live.title,
        "Branch": live.branch,
        "Folder": workspace.places.abbreviate(live.worktree),
        "Session": live.id,
    }
    lines += [labelled(name, plain(fact), _LABEL_WIDTH) for name, fact in facts.items() if fact]
    if is_waiting:
        lines += [blank(), *prose("Answer it in its own terminal.", "muted")]
    return page_of(f"live {live.id}", f"{agent} · {live.place}", lines)
