"""A handoff or a session's record, with the lines of each thread brought together."""

from __future__ import annotations

from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.model.draft import Part
from strata_tui.model.thread import untagged

# A heading, or a bold label that may have its one value beside it.
_LABEL = regex(r"#{2,6} +(?P<heading>.+)|\*\*(?P<label>[^*]+):\*\* *(?P<value>.*)")
_ROW = regex(r"[-*+] +(.+)")


def by_thread(text: str) -> str:
    """Each thread under its name, apart from all that names none. No word of theirs is lost."""
    if "[thread:" not in text:
        return text
    page = Markdown(text)
    threads: dict[str, dict[str, list[str]]] = {}
    # What stays, cut at each label, and the pieces from which something was taken.
    pieces: list[list[str]] = [[]]
    robbed: set[int] = set()
    label, moved, goal_at = "", None, 0
    for number, line in enumerate(page.lines):
        found = _LABEL.fullmatch(line) if page.is_prose[number] else None
        if found and number:
            pieces.append([])
            label = found["heading"] or found["label"]
            goal_at = len(pieces) - 1 if label == Part.GOAL.label else goal_at
        row = _ROW.fullmatch(line) if page.is_prose[number] else None
        thread, said = untagged((found["value"] or "") if found else row[1] if row else "")
        if thread and label:
            moved = threads.setdefault(thread, {}).setdefault(label, [])
            moved.append(f"- {said}")
            robbed.add(len(pieces) - 1)
        elif moved and line[:1].isspace():
            moved.append(line)
        else:
            moved = None if line else moved
            pieces[-1].append(line)
    if not threads:
        return text
    grouped: list[str] = []
    for thread, parts in threads.items():
        grouped += ["", f"## {thread}"]
        for label, rows in parts.items():
            grouped += ["", f"#### {label}", *rows]
    kept = [
        (at, piece)
        for at, piece in enumerate(pieces[1:], 1)
        if at not in robbed or _has_more_than_its_label(piece)
    ]
    # A goal that names no thread is the text's own, and the threads are only its guests.
    if goal_at and goal_at not in robbed:
        return "\n".join([*pieces[0], *(line for _, piece in kept for line in piece), *grouped])
    rest = [line for _, piece in kept for line in _as_part(piece)]
    return "\n".join([*pieces[0], *grouped, *["", "## The rest", ""] * bool(rest), *rest])


def _has_more_than_its_label(piece: list[str]) -> bool:
    return any(line.strip() and not _LABEL.fullmatch(line) for line in piece)


def _as_part(piece: list[str]) -> list[str]:
    """Its heading ranks below the threads' names."""
    found = _LABEL.fullmatch(piece[0])
    if found and not found["value"]:
        return ["", f"#### {found['heading'] or found['label']}", *piece[1:]]
    return piece
