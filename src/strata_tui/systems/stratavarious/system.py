"""StrataVarious behind the common interface."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from itertools import groupby
from pathlib import Path

from msgspec.structs import replace

from strata_tui.claude.settings import read_settings
from strata_tui.documents.dates import find_date
from strata_tui.host.files import markdown_files, name_key, spelled, text_or_nothing
from strata_tui.model.item import Fault, Item, Kind, SessionInfo
from strata_tui.model.memory import Memory
from strata_tui.model.plan import ForeignLock
from strata_tui.systems.base import Closing, Index, Note, OpenedFile, Report, Role, Source, System
from strata_tui.systems.limits import Limit
from strata_tui.systems.markdown_files import file_stem, whole_file
from strata_tui.systems.note_format import NoteFormat
from strata_tui.systems.stratavarious import buffer, handoff, index, journal, notes, working_memory
from strata_tui.systems.stratavarious.home import NAME, Home, find_home
from strata_tui.systems.stratavarious.profile import with_preferences
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import create, write_privately

_MOST_BYTES_INJECTED = 64 * 1024
_MARKER = (
    "# This project keeps its memory in StrataVarious's layout.\n"
    "# To stop its sessions being captured, add a line with the one word: disable\n"
)


class StrataVarious(System):
    """The default: it keeps sessions unless another plugin does."""

    name = NAME
    label = "StrataVarious"
    roles = frozenset({Role.SESSIONS, Role.NOTES, Role.FACTS, Role.PREFERENCES})
    is_default = True
    layout = "A STRATA.md handoff here; recent sessions and notes in one vault for all projects"

    @property
    def _home(self) -> Home:
        return find_home(self.workspace.places)

    @property
    def _handoff(self) -> Path:
        """The plugin writes it where Claude was started; without one there, it is the root's."""
        project = self.workspace.project
        beside = spelled(project.launch, "STRATA.md")
        is_own = project.launch == project.root or handoff.is_handoff(text_or_nothing(beside))
        return beside if is_own else spelled(project.root, "STRATA.md")

    def _plugin_is_on(self) -> bool:
        return read_settings(self.workspace).enables_plugin(NAME)

    def in_use(self) -> bool:
        has_marker = os.path.lexists(self.workspace.project.root / ".strataignore")
        return (
            has_marker or handoff.is_handoff(text_or_nothing(self._handoff)) or self._plugin_is_on()
        )

    def capture_is_off(self) -> str:
        paused, project = self._home.folder / ".stratavarious-paused", self.workspace.project
        if os.path.lexists(paused):
            return f"{self.workspace.label(paused)} exists"
        if self.workspace.places.environ.get("STRATAVARIOUS_DISABLE") == "1":
            return "STRATAVARIOUS_DISABLE is 1"
        for marker in (project.launch / ".strataignore", project.root / ".strataignore"):
            lines = [] if marker.is_symlink() else text_or_nothing(marker).split("\n")
            if any(line.strip() in ("disable", "ignore") for line in lines):
                return f"{self.workspace.label(marker)} says so"
        return ""

    def watched(self) -> Iterable[Path]:
        return [self._home.folder, self._handoff]

    def working_sources(self, report: Report) -> Iterator[Source]:
        home = self._home
        if home.stray:
            yield Source(Home(home.stray).working_memory, partial(_parse_stray, home))
        yield Source(home.working_memory, working_memory.parse_sessions)
        yield Source(self._handoff, partial(handoff.parse_handoff, self.workspace.project.name))

    def other_sources(self, report: Report) -> Iterator[Source]:
        home = self._home
        for each in [home, *([Home(home.stray)] if home.stray else [])]:
            yield Source(each.index, lambda opened: [whole_file(opened, Kind.INDEX, NAME)])
            yield Source(each.profile, lambda opened: [whole_file(opened, Kind.PROFILE, NAME)])
            yield Source(each.buffer, partial(buffer.parse_buffer, self.workspace))
            yield from _vault_sources(each.vault, report)

    def settle(self, items: list[Item]) -> list[Item]:
        """A shortened session is listed once: whole, in the place that its short form has."""
        sessions = [item for item in items if item.kind is Kind.SESSION]
        by_file = {
            item.path.name: item for item in sessions if not item.about(SessionInfo).full_record
        }
        wholes = {
            short: whole
            for short in sessions
            if (whole := by_file.get(Path(short.about(SessionInfo).full_record).name))
        }
        moved = set(wholes.values())
        return [wholes.get(item, item) for item in items if item not in moved]

    def leaving(self, memory: Memory) -> Sequence[Item]:
        path = self._home.working_memory
        held = [item for item in memory.everything if item.path == path]
        held.sort(key=lambda item: (item.date or date.min, item.line))
        return [item for item in held[: 1 - working_memory.MOST_SESSIONS] if item in memory.items]

    def start_layout(self, edits: Edits, share: bool) -> None:
        """The first close writes `STRATA.md`: an empty one would pass for today's handoff."""
        workspace, home = self.workspace, self._home
        create(workspace, edits, workspace.project.root / ".strataignore", _MARKER, share)
        # The home is no part of the project, and may be a repository that the person syncs.
        create(workspace, edits, home.working_memory, working_memory.HEADER, share=True)
        create(workspace, edits, home.index, index.TEMPLATE.rstrip("\n") + "\n", share=True)

    def keep_session(self, edits: Edits, closing: Closing) -> None:
        home, workspace = self._home, self.workspace
        earlier = (
            item.title
            for item in closing.memory.newest(Kind.SESSION)
            if item.system == NAME and (item.date or date.min) <= closing.day
        )
        lines = working_memory.block_lines(workspace, closing, next(earlier, ""))
        working_memory.add_session(edits, home, lines, closing.day)
        if not closing.is_late:
            self.hand_off(edits, closing)
        journal.add_close(workspace, edits, home, closing)
        if preferences := closing.draft.for_profile:
            with edits.group("profile", optional=True):
                self.keep_preferences(edits, preferences, closing.day, closing.share)
        self._clear_buffer(edits, closing)

    def hand_off(self, edits: Edits, closing: Closing) -> None:
        path = self._handoff
        with edits.group("STRATA.md", optional=True, best_effort=True):
            held = edits.read(path)
            if held.strip() and not handoff.is_handoff(held):
                edits.notice(f"{path} is not a handoff, so it is left as it is")
                return
            self._archive_handoff(edits, held, closing)
            text = handoff.handoff_text(closing)
            write_privately(self.workspace, edits, path, text, closing.share)

    def _archive_handoff(self, edits: Edits, text: str, closing: Closing) -> None:
        """Keep a handoff that says more than its session: edited by hand, or someone else's."""
        for old in (item for item in closing.memory.of(Kind.HANDOFF) if item.system == NAME):
            records = (item for item in closing.memory.of(Kind.SESSION) if item.title == old.title)
            if handoff.says_more(text, old, records):
                note = Note(f"Handoff {old.title}", text, "convention", ("handoff",), closing.day)
                stem = file_stem(f"{old.date or 'undated'} handoff {old.title}", "handoff", 80)
                path = edits.free_path(self.archive_folder(old), stem)
                edits.write(path, notes.note_text(self.workspace, note))

    def _clear_buffer(self, edits: Edits, closing: Closing) -> None:
        for path in dict.fromkeys(item.path for item in closing.captures if item.system == NAME):
            lock = ForeignLock("folder", str(path.with_name(".vault.lock.d")))
            with edits.group("buffer", optional=True, best_effort=True):
                edits.edit_under_lock(
                    path, lock, partial(buffer.without_captures, captures=closing.captures)
                )

    def keep_note(self, edits: Edits, note: Note, memory: Memory) -> Path:
        if note.into:
            edits.write(note.into.path, notes.with_update(edits.read(note.into.path), note))
            return note.into.path
        home, project = self._home, self.workspace.project.name
        # The index knows a note by its file name alone.
        taken = {name_key(item.path.name) for item in memory.everything if item.system == NAME}
        taken |= {name_key(path.name) for path in edits.touched}
        folder = home.note_folder(note.category, project)
        path = edits.free_path(folder, file_stem(note.title, "note"), taken)
        edits.write(path, notes.note_text(self.workspace, note))
        if note.supersedes:
            self.supersede(edits, note.supersedes, path, note.day)
        with edits.group("index", best_effort=True):
            if index.IndexText(edits.read(home.index)).wants(project):
                index.add_row(edits, home.index, path, note.title, note.category)
        return path

    def supersede(self, edits: Edits, old: Item, successor: Path, day: date) -> None:
        edits.write(old.path, notes.superseded(edits.read(old.path), successor, day))
        with edits.group("index", best_effort=True):
            if edits.exists(path := self._home.index):
                edits.write(path, index.without_row(edits.read(path), old.path))

    def format_of(self, note: Item) -> NoteFormat:
        return notes.VaultNoteFormat(self.workspace)

    def keep_facts(self, edits: Edits, facts: Sequence[str], day: date, share: bool) -> None:
        journal.add_facts(self.workspace, edits, self._home, facts, day)

    def keep_preferences(
        self, edits: Edits, preferences: Sequence[str], day: date, share: bool
    ) -> Path:
        path = self._home.profile
        edits.write(path, with_preferences(edits.read(path), preferences))
        return path

    def indexes(self) -> Sequence[Index]:
        home = self._home
        text = index.IndexText(text_or_nothing(home.index))

        def add(edits: Edits, note: Item) -> None:
            index.add_row(edits, home.index, note.path, note.title, note.category)

        return [Index(home.index, text.covers, add, generated=text.start == 0)]

    def limits(self) -> Sequence[Limit]:
        home = self._home
        return [
            Limit(
                home.working_memory,
                working_memory.MOST_LINES,
                sessions=working_memory.MOST_SESSIONS,
            ),
            Limit(home.index, index.MOST_LINES, bytes=_MOST_BYTES_INJECTED, cuts=True),
        ]

    def repaired(self, item: Item, text: str) -> str:
        return notes.repaired(item, text, date.fromtimestamp(item.path.stat().st_mtime))

    def make_room(self, edits: Edits, limit: Limit) -> None:
        if limit.path == self._home.working_memory:
            working_memory.roll(edits, self._home)

    def can_archive(self, item: Item) -> bool:
        return True

    def archive_folder(self, item: Item) -> Path:
        return self._home.vault / "_archive" / str((item.date or self.workspace.today).year)


def _vault_sources(vault: Path, report: Report) -> Iterator[Source]:
    archived, depth = list[Path](), len(vault.parts)
    for folders, paths in groupby(markdown_files(vault, report), lambda p: p.parts[depth:-1]):
        lowered = [name.lower() for name in folders]
        if "sessions" in lowered:
            archived += paths
        else:
            is_journal = "journal" in lowered
            parse = journal.parse_journal if is_journal else partial(notes.parse_note, folders)
            yield from (Source(path, parse) for path in paths)
    yield from (
        Source(path, working_memory.parse_archived) for path in sorted(archived, key=_archived_at)
    )


def _archived_at(path: Path) -> tuple[date, int]:
    try:
        return find_date(path.stem).day or date.min, path.stat().st_mtime_ns
    except OSError:
        return date.min, 0


def _parse_stray(home: Home, opened: OpenedFile) -> Iterator[Item]:
    why = f"a second StrataVarious home; closes go to {home.folder}"
    for number, item in enumerate(working_memory.parse_sessions(opened)):
        yield item if number else replace(item, faults=(Fault(why, check="stranded"), *item.faults))
