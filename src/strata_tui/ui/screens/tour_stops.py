"""What the tour shows and says. A caption fits three lines of a 50-column screen."""

from __future__ import annotations

import re
from collections import Counter
from typing import Literal

from msgspec import Struct

from strata_tui.language.vocabulary import EVERYDAY_WORDS, STOP_WORDS
from strata_tui.model.item import Kind
from strata_tui.ui.view import View

_MOST_TITLES = 200


class TourStop(Struct, frozen=True):
    """`part` is a pane's id or a step's title. `{name}` in a caption is that action's key."""

    title: str
    screen: Literal["panes", "search", "close"]
    part: str
    caption: str
    # Said in its place where there is nothing to show.
    if_empty: str = ""


STOPS = (
    TourStop(
        "Working memory",
        "panes",
        "working",
        "Where your work stands: open steps, and the sessions that run or wait to be closed. "
        "This tour changes nothing.",
        "Your sessions in this project will show here, and the open steps that they leave. "
        "This tour changes nothing.",
    ),
    TourStop(
        "Vault",
        "panes",
        "vault",
        "What is remembered: Claude's notes, your rules, and what your closes kept. "
        "Later, {new_note} writes a note.",
        "Empty so far. Claude's notes, CLAUDE.md and your closes fill it. "
        "Later, {new_note} writes a note.",
    ),
    TourStop(
        "Graveyard",
        "panes",
        "graveyard",
        "Approaches that failed, and why, so that no session tries them again. "
        "Later, {bury} buries another.",
        "No dead ends yet. A close finds approaches that failed, or {bury} buries one, "
        "so that no session tries it again.",
    ),
    TourStop(
        "Audit",
        "panes",
        "audit",
        "What is wrong in memory: stale paths, broken links, duplicates. "
        "A fix is a diff first, and {history} can undo it.",
        "No findings. Stale paths, broken links and duplicates in memory will show here, "
        "with their fixes.",
    ),
    TourStop(
        "Search",
        "search",
        "",
        "{search} searches memory and all that was said in your sessions, as you type. "
        "This word is from your own work.",
        "{search} searches memory and all that was said in your sessions, as you type. "
        "It fills as you work here.",
    ),
    TourStop(
        "A close begins",
        "close",
        "Intentions",
        "When you stop for the day, {close_session} closes your sessions. "
        "First, you say what the next one should do.",
    ),
    TourStop(
        "The Draft",
        "close",
        "Summary",
        "You tick what is worth keeping. This Draft was drawn offline; "
        "Claude writes a fuller one only after your yes.",
        "Sessions that are not closed yet fill this Draft: goals, changes, dead ends. "
        "You tick what is worth keeping.",
    ),
    TourStop(
        "Scan, diff, yes",
        "close",
        "Confirm",
        "Last come a scan for secrets and each file's diff. Only your yes writes. "
        "After the tour, {setup} connects Claude Code.",
    ),
)


def word_to_search(view: View) -> str:
    """The commonest telling word in the titles of the person's own notes and sessions."""
    items = view.overview.memory.of(Kind.NOTE, Kind.DEAD_END, Kind.RULE)
    titles = [item.title for item in items[:_MOST_TITLES]]
    titles += [session.title for session in view.overview.backlog.all[:_MOST_TITLES]]
    words = (word for title in titles for word in re.findall(r"[^\W\d_]{4,20}", title.lower()))
    times = Counter(word for word in words if word not in STOP_WORDS and word not in EVERYDAY_WORDS)
    return max(times, key=lambda word: times[word] * min(len(word), 8), default="")
