"""A file among its neighbours: what leads to it, where it leads, and one step further."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from strata_tui.documents.text import count
from strata_tui.host.workspace import Workspace
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.titles import title_of
from strata_tui.model.item import Item, Kind
from strata_tui.ui.pages.page import Line, heading
from strata_tui.ui.styles import joined, plain

# The number of the map's first line, for a page to start at. No line of a file has it.
MAP_LINE = -1
_MOST_NEAR, _MOST_FURTHER = 200, 3


class MapStop(Struct, frozen=True):
    """A link whose page opens at its own map."""

    path: Path


def map_lines(
    workspace: Workspace, item: Item, graph: LinkGraph, width: int, is_named: bool
) -> Iterator[Line]:
    """A note always has one, to show when nothing leads there. `is_named` repeats its title."""
    sources, targets = graph.backlinks(item.path), _targets(item, graph)
    if not (sources or targets or item.kind is Kind.NOTE):
        return

    def stop(branch: str, place: Path | str) -> Line:
        if isinstance(place, str):
            return Line(joined((branch, "muted"), plain(place), (" (missing)", "warning")), 4)
        found = graph.item_at(place)
        name = title_of(found, graph) if found else workspace.label(place)
        text = plain(name, "gone" if found and found.retired else "link")
        # A wrapped name would break the branches.
        text.truncate(max(width - len(branch), 1), overflow="ellipsis")
        return Line(joined((branch, "muted"), text), target=MapStop(place))

    ways = (("linked from", sources), ("links to", targets))
    told = " · ".join(f"{way} {count(len(files), 'file')}" for way, files in ways if files)
    yield from heading(told.capitalize() or "No links", "caption", MAP_LINE)
    for number, source in enumerate(sources[:_MOST_NEAR]):
        yield stop("├─← " if number else "╭─← ", source.path)
    own = (
        title_of(item, graph)
        if is_named
        else "This note"
        if item.kind is Kind.NOTE
        else "This file"
    )
    yield Line(joined(("● ", "accent"), plain(own, "bold")), 2)
    for is_last, target in _with_ends(targets[:_MOST_NEAR]):
        yield stop("╰─→ " if is_last else "├─→ ", target)
        near = graph.item_at(target) if isinstance(target, Path) else None
        further = [each for each in _targets(near, graph) if each != item.path] if near else []
        trunk, rest = "    " if is_last else "│   ", len(further[_MOST_FURTHER:])
        for is_end, place in _with_ends(further[:_MOST_FURTHER]):
            yield stop(f"{trunk}{'╰' if is_end and not rest else '├'}─→ ", place)
        if rest:
            yield Line(joined((f"{trunk}╰ {rest:,} more", "muted")))


def _targets(item: Item, graph: LinkGraph) -> list[Path | str]:
    """One that is missing is given as it is written. An index is its own list of links."""
    links = () if item.kind is Kind.INDEX else graph.outgoing(item)
    return list(dict.fromkeys(path or link.target for link, path in links if path != item.path))


def _with_ends(places: Sequence[Path | str]) -> Iterator[tuple[bool, Path | str]]:
    return ((number == len(places), place) for number, place in enumerate(places, 1))
