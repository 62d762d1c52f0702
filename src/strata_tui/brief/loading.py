"""Whether one note reaches a new session."""

from __future__ import annotations

from collections.abc import Sequence

from strata_tui.brief.context import ContextEntry, Line
from strata_tui.documents.links import names_file
from strata_tui.documents.sameness import wording
from strata_tui.memory.links import LinkGraph
from strata_tui.model.item import Item, Kind


def how_it_loads(note: Item, context: Sequence[ContextEntry], graph: LinkGraph) -> str:
    """In a few words that follow "At the start"."""
    if own := next((entry for entry in context if entry.path == note.path), None):
        return f"loads up to line {own.first_cut_line}" if own.lost else "loads whole"
    if not note.retired and any(_quotes(entry, note) for entry in context if entry.is_brief):
        return "its gist loads, in the brief"
    files = [entry for entry in context if not entry.is_brief]
    for entry in files:
        if _leads_to(note, entry, entry.lines, graph):
            return f"only its line in {entry.path.name} loads"
    for entry in files:
        if _leads_to(note, entry, entry.lost, graph):
            return f"nothing loads: its line in {entry.path.name} is past the cut"
    is_listed = any(source.kind is Kind.INDEX for source in graph.backlinks(note.path))
    if note.origin.subagent and is_listed:
        return f"only for the subagent {note.origin.subagent}, through its index"
    return "nothing loads" + ": it is no longer in force" * note.retired


def _quotes(brief: ContextEntry, note: Item) -> bool:
    """The brief gives a note as a row that opens with its title, after at most a label."""
    title = wording(note.title.removesuffix("…"))
    rows = (wording(line) for _, line in brief.lines if line.lstrip().startswith("- "))
    return any(row[2:].startswith(title) or f": {title}" in row for row in rows)


def _leads_to(note: Item, entry: ContextEntry, lines: Sequence[Line], graph: LinkGraph) -> bool:
    source = graph.item_at(entry.path)
    linking = {link.line + 1 for link in graph.links_between(source, note.path)} if source else ()
    is_beside = entry.path.parent == note.path.parent
    return any(n in linking or (is_beside and names_file(t, note.path.name)) for n, t in lines)
