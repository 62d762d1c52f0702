"""The header keys that all systems' notes share: their cues, their origin and their end."""

from __future__ import annotations

from strata_tui.documents.frontmatter import (
    Frontmatter,
    quoted,
    read_frontmatter,
    with_items,
    with_value,
)
from strata_tui.documents.text import fold, one_line
from strata_tui.model.item import NoteInfo
from strata_tui.systems.base import Note

# The second is Claude Code's own key.
_SESSION_KEYS = ("origin_session", "originsessionid")
# Each is a value of `status`, or a key of its own that is true.
_ENDS = (
    "abandoned",
    "archived",
    "deprecated",
    "obsolete",
    "outdated",
    "rejected",
    "replaced",
    "retired",
    "superseded",
    "withdrawn",
)
_SUCCESSOR_KEYS = ("superseded_by", "superseded-by", "supersededby", "replaced_by", "replaced-by")
_NOBODY = ("", "null", "none", "false", "n a")


def turn_number(written: str) -> int:
    """0 for anything but a number."""
    return int(written) if written.isdecimal() and len(written) < 10 else 0


def note_info(
    header: Frontmatter, description: str = "", source_session: str = "", is_personal: bool = False
) -> NoteInfo | None:
    """`None` if there is nothing to say, since the cache scans each file that has an info."""
    info = NoteInfo(
        description,
        source_session=source_session,
        is_personal=is_personal,
        cues=tuple(header.get_list("cues")),
        origin_session=header.get(*_SESSION_KEYS),
        origin_turn=turn_number(header.get("origin_turn")),
    )
    return None if info == NoteInfo() else info


def origin_keys(note: Note) -> dict[str, object]:
    """For a new note's header."""
    keys = {
        "cues": _cues(note),
        "origin_session": note.origin_session,
        "origin_turn": note.origin_session and note.origin_turn,
    }
    return {key: value for key, value in keys.items() if value}


def with_origin(text: str, note: Note) -> str:
    """A note that is being added to. It keeps its first session, and lists the later ones."""
    text = with_items(text, "cues", _cues(note))
    session, turn = note.origin_session, note.origin_turn
    held = note_info(read_frontmatter(text.split("\n"))) or NoteInfo()
    if not session or (session, turn) == (held.origin_session, held.origin_turn):
        return text
    if held.origin_session:
        return with_items(text, "updated_from", [f"{session} turn {turn}" if turn else session])
    text = with_value(text, "origin_session", quoted(session))
    return with_value(text, "origin_turn", str(turn)) if turn else text


def _cues(note: Note) -> list[str]:
    return list(dict.fromkeys(map(one_line, note.cues)))


def is_ended(status: str) -> bool:
    """Going by its first word, as in "Superseded by 0007"."""
    return fold(status).partition(" ")[0] in _ENDS


def is_marked_retired(header: Frontmatter) -> bool:
    """By its status, by a flag such as `archived: true`, or by naming its successor."""
    successors = (
        name for key in _SUCCESSOR_KEYS if header.has(key) for name in header.get_list(key)
    )
    return (
        is_ended(header.get("status"))
        or any(header.get(key).lower() in ("true", "yes") for key in _ENDS)
        or any(fold(name) not in _NOBODY for name in successors)
    )
