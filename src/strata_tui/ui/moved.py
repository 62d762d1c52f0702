"""A Plan's changes as a person thinks of them: moves as moves, and what matters first."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.model.plan import Change


class Shown(Struct, frozen=True):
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


def in_order(root: Path, files: Iterable[Shown]) -> list[Shown]:
    """The project's own files first, the handoff at its root before all, and indexes late."""

    def place(shown: Shown) -> tuple[bool, bool, bool, int, str]:
        path = shown.change.path
        is_elsewhere = root not in path.parents
        is_index = is_elsewhere and shown.change.best_effort
        return ".git" in path.parts, is_elsewhere, is_index, len(path.parts), str(path)

    return sorted(files, key=place)
