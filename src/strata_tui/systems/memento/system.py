"""Memento behind the common interface. Its graveyard is a system of its own."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from strata_tui.claude.settings import read_settings
from strata_tui.documents.dates import find_date
from strata_tui.errors import BadInputError
from strata_tui.host.files import markdown_files, spelled, text_or_nothing
from strata_tui.model.memory import Memory
from strata_tui.systems.base import CarriedLine, Closing, Report, Role, Source, System
from strata_tui.systems.graveyard import Graveyard
from strata_tui.systems.memento import chronicle, latest
from strata_tui.systems.memento.rows import NAME
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import create, is_hidden, write_privately

_RECENT_SESSIONS = 3


class Memento(System):
    """A graveyard alone does not put it in use."""

    name = NAME
    label = "Memento"
    roles = frozenset({Role.SESSIONS, Role.PREFERENCES})
    carries_decisions = True
    layout = (
        "A chronicle of each session, the current state and a graveyard, in .claude/chronicles/"
    )

    def _path(self, name: str) -> Path:
        return spelled(self.workspace.project.root, f".claude/chronicles/{name}")

    def _chronicles(self, report: Report = lambda _: None) -> list[Path]:
        """Oldest first. By stem, so that `…_0912-2` follows `…_0912`."""
        found = markdown_files(self._path("sessions"), report)
        return sorted(found, key=lambda path: (find_date(path.stem).day or date.min, path.stem))

    def _sources(self, chronicles: Iterable[Path]) -> list[Source]:
        parse = partial(chronicle.parse_chronicle, self.workspace.project.name)
        return [Source(path, parse) for path in chronicles]

    def in_use(self) -> bool:
        return (
            latest.is_latest(text_or_nothing(self._path("latest.md")))
            or any(find_date(path.stem).day for path in markdown_files(self._path("sessions")))
            or read_settings(self.workspace).enables_plugin(NAME, "claude-memento")
        )

    def takes(self, role: Role) -> bool:
        return role in self.roles and (role is Role.SESSIONS or not self._latest_is_foreign())

    def _latest_is_foreign(self) -> bool:
        text = text_or_nothing(self._path("latest.md"))
        return bool(text.strip()) and not latest.is_latest(text)

    def watched(self) -> Iterable[Path]:
        return [self._path("latest.md"), self._path("sessions")]

    def working_sources(self, report: Report) -> Iterable[Source]:
        parse = partial(latest.parse_latest, self.workspace.project.name)
        recent = self._sources(self._chronicles(report)[-_RECENT_SESSIONS:])
        return [*recent, Source(self._path("latest.md"), parse)]

    def other_sources(self, report: Report) -> Iterable[Source]:
        return self._sources(self._chronicles(report)[:-_RECENT_SESSIONS])

    def start_layout(self, edits: Edits, share: bool) -> None:
        if self._latest_is_foreign():
            raise BadInputError(
                f"{self._path('latest.md')} is not Memento's state; move it, and adopt again"
            )
        create(self.workspace, edits, self._path("latest.md"), latest.TEMPLATE, share)
        Graveyard(self.workspace).start_layout(edits, share)

    def standing(self, memory: Memory) -> Sequence[CarriedLine]:
        text = text_or_nothing(self._path("latest.md"))
        return latest.standing_lines(text) if latest.is_latest(text) else ()

    def keep_session(self, edits: Edits, closing: Closing) -> None:
        path, retired = self._path("latest.md"), list[str]()
        if self._latest_is_foreign():
            edits.notice(f"{path} is not Memento's state, so it is left as it is")
        else:
            text, retired = latest.without_retired(edits.read(path), closing.retired)
            if not closing.is_late:
                text = latest.after_close(text, closing)
            if text:
                edits.write(path, text)
        record = edits.free_path(self._path("sessions"), f"{closing.at:%Y-%m-%d_%H%M}")
        share = closing.share or not is_hidden(self.workspace, path)
        text = chronicle.chronicle_text(closing, retired)
        write_privately(self.workspace, edits, record, text, share)

    def hand_off(self, edits: Edits, closing: Closing) -> None:
        if not self._latest_is_foreign():
            path = self._path("latest.md")
            edits.write(path, latest.after_close(edits.read(path), closing))

    def keep_preferences(
        self, edits: Edits, preferences: Sequence[str], day: date, share: bool
    ) -> Path:
        path = self._path("latest.md")
        # Without a date of its own it would count as a new handoff.
        edits.write(path, latest.with_preferences(edits.read(path), preferences), keep_mtime=True)
        return path
