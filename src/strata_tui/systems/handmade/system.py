"""`HANDOFF.md`, `DEAD_ENDS.md` and `FAILED_APPROACHES.md`: read when present, never written."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from strata_tui.documents.dates import date_order, find_date
from strata_tui.documents.fields import read_fields
from strata_tui.documents.markdown import BULLET, Markdown, with_hash_headings
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, fold
from strata_tui.documents.wrapping import Unwrapped, unwrapped
from strata_tui.host.files import names_in
from strata_tui.model.draft import Part
from strata_tui.model.item import Fault, Item, Kind, SessionInfo
from strata_tui.systems.base import OpenedFile, Report, Source, System
from strata_tui.systems.graveyard import dead_end_info
from strata_tui.systems.handmade.dead_ends import LoggedDeadEnd, find_dead_ends
from strata_tui.systems.handmade.vocabulary import LooseLabels
from strata_tui.systems.handoffs import SESSION_LABELS
from strata_tui.systems.loose_handoffs import loose_steps, newest_date
from strata_tui.systems.markdown_files import dated, read_markdown, whole_file
from strata_tui.systems.reopened import is_reopened

_FILE_NAME = regex(r"(?:(hand[-_ ]?off)|dead[-_ ]?ends|failed[-_ ]?approaches)\.md", re.I)
_FOLDERS = ("", ".claude", "docs")
_RETIRED_NOTICE = regex(
    r"\b(?:this (?:file|document|handoff)|handoff(?: md)?) (?:is |has been |was )?(?:now )?"
    r"(?:retired|deprecated|obsolete|superseded|archived|no longer)|^(?:retired|deprecated)\b"
)
_KEPT_FIELDS = ("context", "why", "instead", "retry_when", "triggers", "cues")
_LONGEST_EMPTY_LOG = 600


class Handmade(System):
    """Found at the project's root, in `.claude/` and in `docs/`."""

    name = "handmade"
    label = "Hand-made"

    def _folders(self) -> list[Path]:
        project = self.workspace.project
        return list(dict.fromkeys([project.launch, *(project.root / name for name in _FOLDERS)]))

    def working_sources(self, report: Report) -> Iterator[Source]:
        for folder in reversed(self._folders()):
            for name in names_in(folder):
                if match := _FILE_NAME.fullmatch(name):
                    yield Source(folder / name, self._handoff if match[1] else self._log)

    def in_use(self) -> bool:
        return any(self.working_sources(lambda _: None))

    def watched(self) -> Iterable[Path]:
        root = self.workspace.project.root
        usual = (root / name for name in ("HANDOFF.md", "DEAD_ENDS.md", "FAILED_APPROACHES.md"))
        return [*usual, *(source.path for source in self.working_sources(lambda _: None))]

    def _handoff(self, opened: OpenedFile) -> Iterator[Item]:
        """An undated one stays undated: a checkout's file time would outrank every real handoff."""
        if not opened.text.strip():
            return
        header_end = read_markdown(opened.text).header.end
        page = Markdown(unwrapped(with_hash_headings(opened.text), header_end), header_end)
        day, problem = newest_date(page, opened.changed)
        opening = [fold(line) for _, line in page.prose() if line.strip()][:4]
        is_retired = any(map(_RETIRED_NOTICE.search, opening))
        goal = read_fields(page, SESSION_LABELS).get(Part.GOAL, [])[:1]
        yield Item(
            Kind.HANDOFF,
            self.name,
            page.title() or opened.path.name,
            opened.path,
            date=day,
            project=self.workspace.project.name,
            retired=is_retired,
            info=SessionInfo({Part.GOAL: goal, Part.NEXT_STEPS: loose_steps(page)}),
            faults=(Fault(problem, check="unreadable"),) if problem else (),
        )

    def _log(self, opened: OpenedFile) -> Iterator[Item]:
        body_start, order = read_markdown(opened.text).header.end, date_order(opened.text)
        page = Unwrapped(with_hash_headings(opened.text), LooseLabels(), body_start)
        entries = find_dead_ends(page)
        yield from (self._dead_end(opened, page, entry, order) for entry in entries)
        if not entries and opened.text.strip():
            why = "no dead end could be told apart in it, so it is shown as text"
            is_empty = len(opened.text) < _LONGEST_EMPTY_LOG and not page.bullets()
            faults = () if is_empty else (Fault(why, is_hint=True, check="unreadable"),)
            yield whole_file(opened, Kind.TEXT, self.name, self.workspace.project.name, "", faults)

    def _dead_end(
        self, opened: OpenedFile, page: Unwrapped, entry: LoggedDeadEnd, order: bool | None
    ) -> Item:
        found, title = entry.fields, entry.title
        tried = " ".join(found.get("tried", []))
        written = " ".join([*found.get("date", []), title, tried[:20], entry.group])
        day, faults = dated(written, entry.start + 1, order)
        if (in_title := find_date(title, order)).day and in_title.start <= 1:
            title = title[in_title.end :].lstrip(" ])—–:|-") or tried or title
        fields = {name: found.get(name, []) for name in _KEPT_FIELDS}
        fields["why"] = fields["why"] or found.get("result") or found.get("lesson", [])
        fields["triggers"] = [value for value in fields["triggers"] if "`" in value]
        lines = [line for _, line in page.prose(entry.start + 1, entry.end)]
        status = "".join(found.get("status", [])[-1:])
        # A list row's mark may stand after its reason.
        row = BULLET.match(page.lines[entry.start])
        return Item(
            Kind.DEAD_END,
            self.name,
            clip(title, 200),
            opened.path,
            entry.start + 1,
            page.wrapped_end(entry.end),
            day,
            project=self.workspace.project.name,
            retired=is_reopened(row[3] if row else title, lines, status, entry.group),
            info=dead_end_info(fields),
            faults=faults,
        )
