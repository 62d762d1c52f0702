"""A dead end as a card: why it failed and what to do instead, then the rest of its entry."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from strata_tui.documents.fields import Labels, split_label
from strata_tui.documents.markdown import Markdown
from strata_tui.systems.graveyard import DEAD_END_SPELLINGS
from strata_tui.ui.pages.markdown.inline import Resolver, inline
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import Line, Look, behind, blank, callout, unfolded
from strata_tui.ui.styles import joined, plain

_LABELS = Labels(DEAD_END_SPELLINGS)
_CALLOUTS = {"why": ("✗", "error"), "instead": ("→", "good")}
_BOOKKEEPING = ("date", "origin_session", "origin_turn")
# A card is drawn whole, and plain text only as far as it is scrolled.
_LONGEST = 6_000


def card_lines(text: str, resolve: Resolver, width: int) -> list[Line]:
    """Every line of the entry, in another order. Nothing, if it has no labels to go by."""
    if len(text) > _LONGEST or not text.startswith("#"):
        return []
    title, _, rest = text.partition("\n")
    (_, _, opening), *fields = _pieces(rest)
    if not any(name in _CALLOUTS for name, _, _ in fields):
        return []

    def drawn(said: list[str], margin: int) -> Iterator[Line]:
        lines = markdown_lines("\n".join(said).strip("\n"), 2, resolve)
        for line in unfolded(lines, Look(max(width - margin, 8))):
            line.number = 0
            yield line

    blocks = [[Line(inline(title.lstrip("# "), "bold"))]]
    for wanted, (mark, ink) in _CALLOUTS.items():
        own = ((label, said) for name, label, said in fields if name == wanted)
        blocks += ([*callout(f"{mark} {label}", drawn(said, 2), ink)] for label, said in own)
    others = [field for field in fields if field[0] not in _CALLOUTS]
    column = max((plain(label).cell_len for _, label, _ in others), default=0) + 2
    blocks += [[*drawn(opening, 0)], []]
    for _, label, said in sorted(others, key=lambda field: field[0] in _BOOKKEEPING):
        name = plain(label, "muted")
        name.pad_right(column - name.cell_len)
        blocks[-1] += behind(name, joined(" " * column), [*drawn(said, column)] or [blank()])
    return [*chain.from_iterable([blank(), *block] for block in blocks if block)][1:]


def _pieces(text: str) -> list[tuple[str, str, list[str]]]:
    """The text cut at each known label: its name, how it is written, and the lines it has."""
    page, pieces = Markdown(text), [("", "", list[str]())]
    for line, is_prose in zip(page.lines, page.is_prose, strict=True):
        found = split_label(line.removeprefix("- ")) if is_prose else None
        if found and (name := _LABELS.name_of(found[0])):
            pieces.append((name, found[0], [found[1]]))
        else:
            pieces[-1][2].append(line)
    return pieces
