"""A handoff or a session's record, with the lines of each thread brought together."""

from __future__ import annotations

from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.model.thread import untagged

# A heading, or a bold label that may have its one value beside it.
_LABEL = regex(r"#{2,6} +(?P<heading>.+)|\*\*(?P<label>[^*]+):\*\* *(?P<value>.*)")
_ROW = regex(r"[-*+] +(.+)")


def by_thread(text: str) -> str:
    """Each thread under its name, then all that names none. Only prefixes and empty labels go."""
    if "[thread:" not in text:
        return text
    page = Markdown(text)
    threads: dict[str, dict[str, list[str]]] = {}
    # What stays, cut at each label, and the pieces from which something was taken.
    pieces: list[list[str]] = [[]]
    robbed: set[int] = set()
    label, moved = "", None
    for number, line in enumerate(page.lines):
        found = _LABEL.fullmatch(line) if page.is_prose[number] else None
        if found and number:
            pieces.append([])
            label = found["heading"] or found["label"]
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
    lines = pieces[0]
    for thread, parts in threads.items():
        lines += ["", f"## {thread}"]
        for label, rows in parts.items():
            lines += ["", f"#### {label}", *rows]
    rest = [
        line
        for at, piece in enumerate(pieces[1:], 1)
        if at not in robbed or _has_more_than_its_label(piece)
        for line in _as_part(piece)
    ]
    return "\n".join([*lines, *["", "## The rest", ""] * bool(rest), *rest])


def _has_more_than_its_label(piece: list[str]) -> bool:
    return any(line.strip() and not _LABEL.fullmatch(line) for line in piece)


def _as_part(piece: list[str]) -> list[str]:
    """Its heading ranks below the threads' names."""
    found = _LABEL.fullmatch(piece[0])
    if found and not found["value"]:
        return ["", f"#### {found['heading'] or found['label']}", *piece[1:]]
    return piece
