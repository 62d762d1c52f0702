"""How items and turns are named to a model. An id is only ever looked up: it is never a path."""

from __future__ import annotations

from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, one_line, short_digest
from strata_tui.mcp.desk import Desk
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.model.item import Item, Kind

UNREVIEWED = "unreviewed history"
ITEM_ID = regex(r"m:[0-9a-f]{10}")
# A session, and perhaps a turn and a record in it. Recall's pointers give the session alone.
TURN_ID = regex(r"(?:h:)?([\w-]{4,})(?::(\d{1,9})(?::([0-9a-f]{6}))?)?")
_LONGEST_TITLE = 140


def item_id(item: Item) -> str:
    """It holds while the item's text is edited, and from one server to the next."""
    return f"m:{short_digest(ascii(item.key).encode(), 10)}"


def record_id(uuid: str) -> str:
    return short_digest(ascii(uuid).encode(), 6)


def turn_id(session: str, turn: int, uuid: str) -> str:
    return f"h:{session}:{turn}" + f":{record_id(uuid)}" * bool(uuid)


def title_line(desk: Desk, title: str) -> str:
    """Screened by itself, so that a bad title does not take its id with it."""
    return clip(desk.screened(one_line(title)), _LONGEST_TITLE)


def item_heading(desk: Desk, item: Item, title: str = "") -> str:
    """Its id, what it is and whose, and its title or that of one of its lines."""
    about = (
        # A plugin's buffer lies among the files of memory, but holds raw turns.
        UNREVIEWED if item.kind is Kind.CAPTURE else "memory",
        item.kind.replace("-", " "),
        str(item.date or "undated"),
        FROM_REPOSITORY * desk.loader.authorship.is_repositorys(item),
        "no longer in force" * item.retired,
    )
    said = title_line(desk, title or item.title)
    return f"{item_id(item)} [{', '.join(filter(None, about))}] {said}"
