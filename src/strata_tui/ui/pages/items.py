"""The page of an item: its own text, then where it leads and what leads to it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from strata_tui.documents.dates import age
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.markdown import Markdown
from strata_tui.documents.text import clip
from strata_tui.errors import UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.memory.links import LinkGraph
from strata_tui.memory.loader import MemoryLoader, text_of
from strata_tui.memory.titles import title_of
from strata_tui.model.item import DeadEndInfo, Item, Kind, SessionInfo
from strata_tui.ui.pages.handoffs import by_thread
from strata_tui.ui.pages.link_map import MAP_LINE, map_lines
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.notes import standing_of
from strata_tui.ui.pages.page import (
    Line,
    Page,
    blank,
    bullet,
    heading,
    labelled,
    packed,
    prose,
    ruled,
)
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.view import View

THEIRS = "From the repository: someone else committed it."
_LONGEST_TITLE, _OPENING = 60, 4_000


def item_page(
    loader: MemoryLoader,
    item: Item,
    graph: LinkGraph | None = None,
    start_at: int = 0,
    view: View | None = None,
) -> Page:
    """Read from disk each time that it is shown. With a `view`, a note says how it stands."""
    workspace = loader.workspace

    # A line that is pointed at keeps its place.
    has_threads = bool(item.about(SessionInfo).threads_of) and start_at <= 0

    def lines(is_grouped: bool, width: int) -> Iterator[Line]:
        try:
            text = text_of(item)
        except UnreadableError as error:
            yield from prose(str(error), "error")
            return
        if item.kind in (Kind.DEAD_END, Kind.HANDOFF) and loader.authorship.is_repositorys(item):
            yield from prose(THEIRS, "warning")
            yield blank()
        for fault in item.faults:
            yield bullet(plain(fault.message, "warning"), "!")
        if item.faults:
            yield blank()
        yield from markdown_lines(
            by_thread(text) if is_grouped else text,
            item.line,
            lambda link: graph.resolve(item, link) if graph else None,
            before_properties=chain(
                _amendments(item, text), _facts(workspace, item, text, view, width)
            ),
        )
        if graph and item.last_line is None:
            yield from map_lines(workspace, item, graph, width, start_at == MAP_LINE)

    title = title_of(item, graph)
    if item.kind is Kind.NOTE and start_at != MAP_LINE and title == _heading_of(item):
        title = item.category.capitalize() or "Note"
    return Page(
        f"{item.key}:{start_at}",
        " · ".join(filter(None, (clip(title, _LONGEST_TITLE), age(item.date, workspace.today)))),
        partial(lines, has_threads),
        workspace.label(item.path),
        start_at,
        item.path,
        max(start_at, 0) or item.line,
        lambda: text_of(item),
        partial(lines, False),
    )


def _heading_of(note: Item) -> str:
    """The heading with which its text opens."""
    try:
        lines = text_of(note)[:_OPENING].split("\n")
    except UnreadableError:
        return ""
    return Markdown(next(filter(str.strip, lines[read_frontmatter(lines).end :]), "")).title()


def file_page(
    loader: MemoryLoader,
    path: Path,
    graph: LinkGraph | None,
    start_at: int = 0,
    view: View | None = None,
) -> Page:
    """A whole file, which need not be one of memory's."""
    item = graph.item_at(path) if graph else None
    if item is None or item.last_line is not None:
        item = Item(Kind.TEXT, "", path.name, path)
    return item_page(loader, item, graph, start_at, view)


def _facts(
    workspace: Workspace, item: Item, text: str, view: View | None, width: int
) -> Iterator[Line]:
    """Whether Claude sees it, and where it came from."""
    facts = standing_of(item, view, workspace.today) if view and item.kind is Kind.NOTE else {}
    # Another project counts its own tellings.
    if item.kind in (Kind.NOTE, Kind.DEAD_END) and workspace.owns(item.project, item.project_path):
        from strata_tui.ui.pages.tellings import times_told

        facts["Recalled"] = times_told(workspace, item)
    if "From" not in facts and (info := item.recall).origin_session not in text:
        turn = f", turn {info.origin_turn}" * bool(info.origin_turn)
        facts["From"] = plain(f"session {info.origin_session}{turn}")
    if cues := [cue for cue in item.recall.cues if cue not in text]:
        facts["Cues"] = joined((", ", "muted")).join(plain(cue, "code") for cue in cues)
    if facts:
        yield from (blank(), Line(ruled(joined(("About", "caption")), width)))
    said = (joined((f"{label}: ", "muted"), fact) for label, fact in facts.items())
    yield from map(Line, packed(said, width))


def _amendments(item: Item, text: str) -> Iterator[Line]:
    """What later entries of the graveyard added."""
    info = item.about(DeadEndInfo)
    lists = {"Trigger": info.triggers, "Revived": info.revived, "Because": info.works_because}
    added = [(label, v) for label, values in lists.items() for v in values if v not in text]
    if added:
        yield from heading("Added later")
        yield from (labelled(label, value) for label, value in added)
