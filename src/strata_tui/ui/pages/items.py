"""The page of an item: its own text, then where it leads and what leads to it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from strata_tui.documents.dates import age
from strata_tui.documents.frontmatter import read_frontmatter
from strata_tui.documents.links import Link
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
    facts,
    heading,
    labelled,
    prose,
)
from strata_tui.ui.styles import joined, kind_badge, plain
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
    has_threads = bool(item.about(SessionInfo).threads_of)

    def resolve(link: Link) -> Path | None:
        return graph.resolve(item, link) if graph else None

    def lines(is_rearranged: bool, width: int) -> Iterator[Line]:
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
        about = chain(_amendments(item, text), _facts(workspace, item, text, view))
        if is_rearranged and item.kind is Kind.DEAD_END:
            from strata_tui.ui.pages.dead_ends import card_lines

            card = card_lines(text, resolve, width)
        else:
            card, text = [], by_thread(text) if is_rearranged and has_threads else text
        yield from (
            chain(card, about)
            if card
            else markdown_lines(text, item.line, resolve, before_properties=about)
        )
        if graph and item.last_line is None:
            yield from map_lines(workspace, item, graph, width, start_at == MAP_LINE)

    title, (word, ink) = title_of(item, graph), kind_badge(item.kind)
    word = (item.category or word) if item.kind is Kind.NOTE else word * (item.kind != Kind.TEXT)
    # The text's own heading is not said twice.
    if start_at != MAP_LINE and (
        item.kind is Kind.DEAD_END or (item.kind is Kind.NOTE and title == _heading_of(item))
    ):
        title = ""
    return Page(
        f"{item.key}:{start_at}",
        " · ".join(filter(None, (clip(title, _LONGEST_TITLE), age(item.date, workspace.today)))),
        # A line that is pointed at keeps its place.
        partial(lines, start_at <= 0),
        workspace.label(item.path),
        start_at,
        item.path,
        max(start_at, 0) or item.line,
        lambda: text_of(item),
        partial(lines, False),
        (word.capitalize(), ink),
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


def _facts(workspace: Workspace, item: Item, text: str, view: View | None) -> Iterator[Line]:
    """Whether Claude sees it, and where it came from."""
    known = standing_of(item, view, workspace.today) if view and item.kind is Kind.NOTE else {}
    # Another project counts its own tellings.
    if item.kind in (Kind.NOTE, Kind.DEAD_END) and workspace.owns(item.project, item.project_path):
        from strata_tui.ui.pages.tellings import times_told

        known["Recalled"] = times_told(workspace, item)
    if "From" not in known and (info := item.recall).origin_session not in text:
        turn = f", turn {info.origin_turn}" * bool(info.origin_turn)
        known["From"] = plain(f"session {info.origin_session}{turn}")
    if cues := [cue for cue in item.recall.cues if cue not in text]:
        known["Cues"] = joined((", ", "muted")).join(plain(cue, "code") for cue in cues)
    if known:
        yield from (*heading("About", "caption"), *facts(known))


def _amendments(item: Item, text: str) -> Iterator[Line]:
    """What later entries of the graveyard added."""
    info = item.about(DeadEndInfo)
    lists = {"Trigger": info.triggers, "Revived": info.revived, "Because": info.works_because}
    added = [(label, v) for label, values in lists.items() for v in values if v not in text]
    if added:
        yield from heading("Added later", "caption")
        yield from (labelled(label, value) for label, value in added)
