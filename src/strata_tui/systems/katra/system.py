"""katra behind the common interface. We create no entry: it would take the next commit's stamp."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from strata_tui.documents.dates import find_date
from strata_tui.documents.links import read_links
from strata_tui.host.files import markdown_files, spelled
from strata_tui.model.item import Item, Kind
from strata_tui.systems.base import OpenedFile, Report, Source, System
from strata_tui.systems.katra.format import KatraNoteFormat, shown_title, slug_of
from strata_tui.systems.katra.ledger import Ledger
from strata_tui.systems.katra.store import CONFIG, find_store, read_katra_settings
from strata_tui.systems.ledger import NoteLedger
from strata_tui.systems.markdown_files import dated, header_faults, read_markdown, with_sound_header
from strata_tui.systems.note_format import NoteFormat
from strata_tui.systems.note_keys import is_marked_retired

_FOLDERS = {
    "entries": "entry",
    "tasks": "task",
    "epics": "epic",
    "decisions": "decision",
    "articles": "article",
}
_KINDS = {"task": Kind.TASK, "epic": Kind.TASK, "decision": Kind.NOTE, "article": Kind.NOTE}
_OVER = ("done", "cut")


class Katra(System):
    """In use where a store is found."""

    name = "katra"
    label = "katra"
    group = "katra"

    def in_use(self) -> bool:
        return find_store(self.workspace) is not None

    def sensitive_terms(self) -> Sequence[str]:
        store = find_store(self.workspace)
        return read_katra_settings(store).sensitive_terms if store else ()

    def note_ledger(self) -> NoteLedger | None:
        store = find_store(self.workspace)
        return Ledger(self.workspace, store, read_katra_settings(store)) if store else None

    def watched(self) -> Iterable[Path]:
        store = find_store(self.workspace)
        return [store / name for name in (CONFIG, ".state", *_FOLDERS)] if store else ()

    def other_sources(self, report: Report) -> Iterator[Source]:
        store = find_store(self.workspace)
        if store is None:
            return
        if error := read_katra_settings(store).error:
            report(error)
        for folder, usual_type in _FOLDERS.items():
            for path in markdown_files(spelled(store, folder), report):
                yield Source(path, partial(self._parse, usual_type))

    def _parse(self, usual_type: str, opened: OpenedFile) -> Iterator[Item]:
        page = read_markdown(opened.text)
        header = page.header
        category = header.get("type").lower() or usual_type
        day, faults = dated(header.get("date"), header.line_of("date"), None)
        day = day or find_date(opened.path.stem).day
        yield Item(
            _KINDS.get(category, Kind.JOURNAL),
            self.name,
            shown_title(header, header.get("title") or page.title or opened.path.stem),
            opened.path,
            date=day or (None if faults else opened.changed),
            category=category,
            tags=header.tags(),
            project=self.workspace.project.name,
            alias=slug_of(opened.path),
            retired=header.get("status").lower() in _OVER or is_marked_retired(header),
            links=read_links(page.body),
            faults=(*header_faults(page.body.lines, header), *(() if day else faults)),
        )

    def format_of(self, note: Item) -> NoteFormat:
        return KatraNoteFormat(self.workspace)

    def repaired(self, item: Item, text: str) -> str:
        return with_sound_header(text)
