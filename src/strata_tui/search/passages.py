"""Cutting a session's events into the short passages that search ranks."""

from __future__ import annotations

import os
from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.documents.word_breaks import humps_in, terms_of
from strata_tui.model.session import Event, Prompt, Reply, Report, Tool, ToolCall

# Short enough that words which share a passage are about one thing.
_LONGEST = 700
_OUR_SEARCH = regex(r"\bstrata-tui\b[^;&|\n]{0,200} (?:search|recall) ")
_BREAKS = ("\n\n", "\n", ". ", " ")


def passages_of(event: Event, cwd: str) -> Iterator[tuple[str, str]]:
    """Each passage after what it is, which is a key of `query.SPEAKER_OF`."""
    for what, text in _texts_of(event, cwd):
        for piece in pieces_of(text):
            yield what, piece


def _texts_of(event: Event, cwd: str) -> Iterator[tuple[str, str]]:
    """A compaction only repeats other turns, and an output that is no error is mostly files."""
    if isinstance(event, Reply):
        yield "reply", event.text
    elif isinstance(event, Report):
        yield "report", event.text
    elif isinstance(event, Prompt) and event.plan:
        yield "plan", event.plan
    elif isinstance(event, Prompt) and not event.is_housekeeping:
        yield "prompt", f"{event.command} {event.text}\n\n{event.pasted}"
    elif isinstance(event, ToolCall):
        yield "command", _command_of(event)
        yield "plan", event.plan or "\n".join(task.text for task in event.tasks)
        yield "error", event.output if event.outcome in ("failed", "slip") else ""
        yield "edit", file_name(event.path, cwd) if event.is_edit else ""
        yield "prompt", event.comment
        if event.kind is Tool.QUESTION and event.outcome == "ok":
            yield "prompt", "\n".join(f"{a.question} {a.choice}" for a in event.answers)


def _command_of(call: ToolCall) -> str:
    """A search of ours would be the best hit for its own words."""
    return "" if _OUR_SEARCH.search(call.command) else call.command


def terms_in(text: str) -> list[str]:
    """A name such as `openRepository` is found by its parts too."""
    return [*terms_of(text), *humps_in(text)]


def file_name(path: str, cwd: str) -> str:
    """From the session's folder, so that it is the same in every worktree."""
    return path.removeprefix(os.path.join(cwd, "")) if cwd else path


def pieces_of(text: str) -> Iterator[str]:
    """Cut between paragraphs where there are any, and else between lines, sentences or words."""
    start = 0
    while start < len(text):
        end = start + _LONGEST
        if end < len(text):
            cuts = (text.rfind(gap, start + _LONGEST // 3, end) for gap in _BREAKS)
            end = next((cut + 1 for cut in cuts if cut > 0), end)
        if any(map(str.isalnum, piece := text[start:end].strip())):
            yield piece
        start = end
