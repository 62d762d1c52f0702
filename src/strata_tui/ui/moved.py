"""A Plan's changes as a person thinks of them: a file that goes here and comes there is moved."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from strata_tui.model.plan import Change


@dataclass(frozen=True)
class Shown:
    """For a move, `change` is at the new path and goes from the old bytes to the new ones."""

    change: Change
    source: Path | None = None

    @property
    def action(self) -> str:
        """`move`, or the change's own."""
        return "move" if self.source else self.change.action


# The same file, then one renamed to a free name, then one whose links were repointed on the way.
_LIKENESSES: tuple[Callable[[str, bytes | None], Hashable], ...] = (
    lambda name, data: (name, data),
    lambda name, data: data,
    lambda name, data: name,
)


def with_moves(changes: Sequence[Change]) -> list[Shown]:
    """The changes in order, with each removal joined to the new file that takes its place."""
    sources: dict[Path, Change] = {}
    gone = {change.path: change for change in changes if change.action == "remove"}
    for likeness in _LIKENESSES:
        free: dict[Hashable, list[Change]] = {}
        for old in reversed(gone.values()):
            free.setdefault((old.group, likeness(old.path.name, old.before)), []).append(old)
        for new in (c for c in changes if free and c.action == "create" and c.path not in sources):
            if alike := free.get((new.group, likeness(new.path.name, new.after))):
                sources[new.path] = gone.pop(alike.pop().path)
    return [
        Shown(replace(change, before=source.before), source.path)
        if (source := sources.get(change.path))
        else Shown(change)
        for change in changes
        if change.action != "remove" or change.path in gone
    ]
