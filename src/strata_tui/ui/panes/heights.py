"""Sharing a column's lines among the panes."""

from __future__ import annotations

from collections.abc import Sequence

BORDER = 2
# What a pane that is not in use keeps while the one in use is short of room: this share of the
# column, up to so many lines; or only its title's line where that would show under two rows.
_KEPT_SHARE, _MOST_KEPT = 0.15, 5


def heights_of(rows: Sequence[int], active: int, room: int) -> list[int]:
    """Each pane's lines, with its border. The active one is served first, and takes the rest."""
    needs = [count + BORDER if count else 1 for count in rows]
    kept = min(int(room * _KEPT_SHARE), _MOST_KEPT)
    least = [max(min(need, BORDER + 2), BORDER + 1) for need in needs]
    heights = [
        min(need, kept) if kept >= low else 1 for need, low in zip(needs, least, strict=True)
    ]
    heights[active] = 0
    spare = max(room - sum(heights) - max(needs[active], 2 * BORDER), 0)
    others = sorted((at for at in range(len(rows)) if at != active), key=needs.__getitem__)
    for served, at in enumerate(others):
        height = min(needs[at], heights[at] + spare // (len(others) - served))
        if height >= least[at]:
            spare, heights[at] = spare - (height - heights[at]), height
    heights[active] = room - sum(heights)
    return heights
