"""The part of the brief about sessions that the person forgot to close."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.errors import UnreadableError
from strata_tui.model.draft import Draft, Part
from strata_tui.recall.brief.lines import Screen
from strata_tui.recall.brief.memory import HANDOFF_LABELS
from strata_tui.ritual.captured import has_ended
from strata_tui.ritual.evidence import conversation_of
from strata_tui.ritual.marks import Marks
from strata_tui.ritual.offline.extract import entries_from
from strata_tui.ritual.pause import read_pauses, why_capture_is_off
from strata_tui.ritual.unclosed import Backlog, Unclosed
from strata_tui.systems.library import Library

_MOST_SESSIONS = 3
# How many lines of each part the latest session gets. Earlier ones get their goal.
_LINES = {Part.GOAL: 1, Part.OUTCOME: 1, Part.NEXT_STEPS: 3, Part.DECISIONS: 2, Part.ACTIONS: 3}
_LABELS = {**HANDOFF_LABELS, Part.NEXT_STEPS: "Left open"}


def unclosed_digest(
    library: Library, screen: Screen, marks: Marks, backlog: Backlog, current: str
) -> list[str]:
    """A few lines on this worktree's sessions since its last close, without the `current` one."""
    if why_capture_is_off(library):
        return []
    closed = max((mark.until for mark in marks.of_worktree(library.workspace)), default=None)
    forgotten = [
        each
        for each in backlog.due
        if each.id != current and (closed is None or each.session.last_active > closed)
    ]
    lines: list[str] = []
    for each in forgotten[:_MOST_SESSIONS]:
        try:
            said = screen.lines(
                _digest(library, each, marks, backlog, brief=bool(lines)), 260
            ).shown
        except UnreadableError:
            continue
        if said:
            is_over = each.session.ended or has_ended(library.workspace, each.session)
            end = "" if is_over else ", no end recorded"
            when = f"{each.session.last_active.astimezone():%Y-%m-%d %H:%M}"
            lines += [f"Session of {when}{end}. {said[0]}", *said[1:]]
    return lines


def _digest(
    library: Library, unclosed: Unclosed, marks: Marks, backlog: Backlog, brief: bool
) -> Iterator[str]:
    conversation = conversation_of(unclosed, backlog.all, marks)
    read_pauses(library.workspace).leave_out(conversation)
    draft = Draft(entries=entries_from(library.workspace, conversation, []))
    for part, most in ({Part.GOAL: 1} if brief else _LINES).items():
        yield from (f"{_LABELS[part]}: {line}" for line in draft.sentences(part)[:most])
    if not brief and (files := draft.sentences(Part.FILES)):
        yield f"Files: {', '.join(files)}"
