"""What a search finds: an item of memory, or a session with its best passages."""

from __future__ import annotations

from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from strata_tui.documents.text import one_line
from strata_tui.search.snippet import Span, snippet_of
from strata_tui.search.spelling import Spelling

if TYPE_CHECKING:
    from strata_tui.model.item import Item


class ItemHit(NamedTuple):
    """`title` and `snippet` are fit to show, and the spans are offsets in them.

    `listed` is the item as `list` prints it. `line` is the snippet's, in the file.
    """

    row: int
    listed: dict[str, Any]
    encoded: bytes
    score: float
    title: str
    title_spans: tuple[Span, ...]
    snippet: str
    spans: tuple[Span, ...]
    line: int
    has_every_word: bool
    # The item's text as it is indexed.
    lines: tuple[str, ...] = ()
    # The files and lines of its copies, which are no hits of their own.
    also_in: tuple[tuple[str, int], ...] = ()

    @property
    def place(self) -> tuple[str, int]:
        return self.listed["path"], self.line

    @property
    def item(self) -> Item:
        """A copy, so compare it by its `key`."""
        from strata_tui.memory.item_cache import ItemDecoder

        (item,) = ItemDecoder().decode(self.encoded) or ()
        return item


class FoundPassage(NamedTuple):
    """`what` is a key of `query.SPEAKER_OF`, and `uuid` its event's."""

    what: str
    turn: int
    uuid: str
    time: datetime
    # Any of "rewound", "headless", "team" and "subagent".
    labels: tuple[str, ...]
    text: str
    marked: tuple[Spelling, ...]

    @property
    def snippet(self) -> str:
        return _shown(self.text, self.marked)[0]

    @property
    def spans(self) -> tuple[Span, ...]:
        return _shown(self.text, self.marked)[1]

    @property
    def caption(self) -> str:
        is_yours = self.what == "prompt" and "team" not in self.labels
        return ", ".join(["you" if is_yours else self.what, *self.labels])


@lru_cache(maxsize=256)
def _shown(text: str, marked: tuple[Spelling, ...]) -> tuple[str, tuple[Span, ...]]:
    """Worked out on demand, since most passages of a list are never on the screen."""
    return snippet_of(one_line(text), "", marked)[1:]


class SessionHit(NamedTuple):
    """The best passage comes first."""

    session: str
    agent: str
    path: str
    project: str
    # The project's folder.
    root: str
    branch: str
    score: float
    title: str
    title_spans: tuple[Span, ...]
    passages: list[FoundPassage]
    # Of the files that it edited, those that were written to or removed after its end.
    changed_files: list[str]
    has_every_word: bool


SearchHit = ItemHit | SessionHit
# For a passage, what was said before it and after it: "prompt" or "reply", and the text.
Neighbours = dict[FoundPassage, tuple[tuple[str, str] | None, tuple[str, str] | None]]
