"""What a person would call a note. Claude often names its own by a slug."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, one_line, without_emphasis
from strata_tui.memory.links import LinkGraph
from strata_tui.model.item import Item, Kind, NoteInfo

_SLUG = regex(r"[a-z0-9_.-]+|\S+\.md")
_LONGEST_DESCRIPTION = 80


def title_of(item: Item, graph: LinkGraph | None) -> str:
    """The first that is no slug of its name, heading, label in an index and description.

    One word may be a title that somebody chose, so a description does not replace it.
    """
    if item.kind is not Kind.NOTE or not _SLUG.fullmatch(item.title):
        return item.title
    info = item.about(NoteInfo)
    for name in (info.heading, *(_labels(item, graph) if graph else ())):
        if name and not _SLUG.fullmatch(name):
            return name
    if item.title.isalnum():
        return item.title
    words = item.title.replace("_", " ").replace("-", " ").capitalize()
    return clip(one_line(info.description), _LONGEST_DESCRIPTION) or words


def _labels(note: Item, graph: LinkGraph) -> Iterator[str]:
    for index in (source for source in graph.backlinks(note.path) if source.kind is Kind.INDEX):
        for link in graph.links_between(index, note.path):
            yield without_emphasis(link.label).replace("\\", "")
