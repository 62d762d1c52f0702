"""The table of moves that brings a file under its caps. A move leaves a pointer."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping
from datetime import date
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix
from strata_tui.audit.rows import SHORT_LINE, MovableRow, close_gap, joined, rows_of, teaser
from strata_tui.documents.dates import find_date
from strata_tui.documents.frontmatter import Quoted, header_text
from strata_tui.documents.links import link_to, relative
from strata_tui.documents.markdown import appended
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import count
from strata_tui.errors import WriteError
from strata_tui.host.files import text_or_nothing
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.notes.rewrite import rewrite
from strata_tui.systems.base import Note, Role
from strata_tui.systems.limits import Limit, Usage, usage_of
from strata_tui.systems.markdown_files import file_stem
from strata_tui.writing.edits import Edits
from strata_tui.writing.privacy import would_publish, write_privately

# The suggestion leaves room, or the next entry would put the file over again.
_TARGET_SHARE = 0.9


class Move(StrEnum):
    """What becomes of a row."""

    KEEP = "keep"
    NOTE = "to a note"
    RULE = "to a rule"
    MERGE = "merge"
    SHORTEN = "shorten"
    UP = "move up"
    ARCHIVE = "archive"


Choices = Mapping[MovableRow, Move]


class MoveTable:
    """A file's rows, the moves open to each, and the size that a choice of moves leads to."""

    def __init__(self, context: AuditContext, limit: Limit, file: Item) -> None:
        self._context, self._limit, self._file = context, limit, file
        self.path = limit.path
        text = text_or_nothing(self.path)
        self.rows = rows_of(text)
        self.before = usage_of(limit, text, context.memory)
        self._lost = {number for number, _ in self.before.lost}
        self._notes = {wording(n.title): n for n in context.notes if _is_beside(n, file)}

    def is_lost(self, row: MovableRow) -> bool:
        """Whether some of a row lies past the cut."""
        return row.line + len(row.lines) - 1 in self._lost

    def moves_for(self, row: MovableRow) -> list[Move]:
        """The moves that make sense for a row."""
        is_long = len(row.lines) == 1 and len(row.text) > SHORT_LINE
        # A subagent's memory, or another project's, must not turn into this project's rules.
        is_own = not (self._file.origin.subagent or self._file.origin.other_memory)
        possible = {
            Move.RULE: is_own and not row.link,
            Move.MERGE: self._merge_target(row) is not None,
            Move.SHORTEN: is_long,
            Move.UP: self._limit.cuts and row is not self.rows[0],
        }
        return [move for move in Move if possible.get(move, True)]

    def suggested(self) -> dict[MovableRow, Move]:
        """Few moves that leave the file with room: long lines, then topics, then old entries."""
        cap = self._limit.line_length
        too_wide = [row for row in self.rows if cap and max(map(len, row.lines)) > cap]
        needed = {row: Move.NOTE if row.lines[1:] else Move.SHORTEN for row in too_wide}
        steps = [(row, move) for row, move in self._steps() if row not in needed]

        def is_enough(taken: int) -> bool:
            gauges = self.after(needed | dict(steps[:taken])).gauges
            return all(g.used <= g.cap * (1 if g.cap == cap else _TARGET_SHARE) for g in gauges)

        return needed | dict(steps[: bisect_left(range(len(steps)), True, key=is_enough)])

    def _steps(self) -> list[tuple[MovableRow, Move]]:
        by_size = sorted(self.rows, key=lambda row: -len(row.text))
        is_heavy = any(
            g.used > g.cap and g.unit in ("characters", "bytes") for g in self.before.gauges
        )
        long = [r for r in by_size if is_heavy and not r.lines[1:] and len(r.text) > 2 * SHORT_LINE]
        topics = [row for row in by_size if row.is_section and len(row.lines) > 5]

        def rank(row: MovableRow) -> tuple[bool, date, int]:
            day = None if self._limit.cuts else find_date(row.lines[0][:40]).day
            return not (row.is_entry or self.is_lost(row)), day or date.max, -row.line

        return [
            *((row, Move.SHORTEN) for row in long),
            *((row, Move.NOTE) for row in topics),
            *((row, Move.ARCHIVE) for row in sorted(self.rows, key=rank) if row not in topics),
        ]

    def after(self, choices: Choices) -> Usage:
        """The file's size once the moves are made."""
        edits = Edits("")
        self._apply(choices, edits)
        return usage_of(self._limit, edits.read(self.path), self._context.memory)

    def fix(self, choices: Choices) -> Fix:
        """The moves as one fix. Each must be among the row's `moves_for`."""
        chosen = {row: move for row, move in choices.items() if move is not Move.KEEP}
        return Fix(f"move {count(len(chosen), 'row')}", lambda edits: self._apply(chosen, edits))

    def _apply(self, choices: Choices, edits: Edits) -> None:
        lines = edits.read(self.path).split("\n")
        rows = rows_of("\n".join(lines))
        # The file may have changed since the table was drawn, so rows are found by their text.
        waiting: dict[tuple[str, ...], list[Move]] = {}
        for row in self.rows:
            waiting.setdefault(row.lines, []).append(choices.get(row, Move.KEEP))
        moves = {row: waiting[row.lines].pop(0) for row in rows if waiting.get(row.lines)}
        left = {row: self._moved(edits, row, move) for row, move in moves.items()}
        if stored := [
            r for r, m in moves.items() if m in (Move.ARCHIVE, Move.SHORTEN) and not left[r]
        ]:
            archive = self._new_note(edits, f"More from {self.path.name}", joined(stored))
            archived = [row for row in stored if moves[row] is Move.ARCHIVE]
            for row in (row for row in stored if moves[row] is Move.SHORTEN):
                left[row] = [f"{row.shortened} {self._link('more', archive)}"]
            for row in archived[:1]:
                more = count(len(archived), "more entry", "more entries")
                left[row] = [f"- {self._link(more, archive)} — {teaser(archived)}"]
        for row in reversed(left):
            lines[row.line - 1 : row.line - 1 + len(row.lines)] = left[row]
            close_gap(lines, row.line - 1 + len(left[row]))
        if raised := [row for row, move in moves.items() if move is Move.UP]:
            gap = [] if raised[-1].is_entry and rows[0].is_entry else [""]
            lines[rows[0].line - 1 : rows[0].line - 1] = [*joined(raised).split("\n"), *gap]
        rewrite(self._context.loader, edits, self._file, lambda _: "\n".join(lines))

    def _moved(self, edits: Edits, row: MovableRow, move: Move) -> list[str]:
        """What a row leaves in its place; nothing yet if it goes to the top or to the archive."""
        if move is Move.KEEP:
            return list(row.lines)
        body = "\n".join(row.lines[1:]).strip("\n") if row.is_section else row.text
        if move is Move.NOTE:
            target = self._new_note(edits, row.title, body)
        elif move is Move.RULE:
            rules = self._context.loader.systems.keeper(Role.RULES)
            rule = replace(self._note(row.title, body), share=self._is_published)
            target = rules.keep_rule(edits, rule, for_all_projects=False)
        elif move is Move.MERGE or (move is Move.SHORTEN and self._merge_target(row)):
            note = self._merge_target(row)
            if note is None or not edits.exists(note.path):
                raise WriteError(
                    f"{self.path}:{row.line}: it has no note to merge into; choose another move"
                )
            rewrite(
                self._context.loader,
                edits,
                note,
                lambda text: appended(text, self._plain(row, body)),
            )
            if row.link and not row.is_section:
                head = row.lines[0][: row.link.end]
                return [row.shortened if move is Move.SHORTEN else head]
            target = note.path
        else:
            return []
        pointer = f"- {self._link(row.title, target)}"
        return [row.lines[0], pointer] if row.is_section else [pointer]

    def _plain(self, row: MovableRow, body: str) -> str:
        """A row's text for the note that it links to, which need not link to itself."""
        link = None if row.is_section else row.link
        return body[: link.start] + link.label + body[link.end :] if link else body

    def _merge_target(self, row: MovableRow) -> Item | None:
        graph = self._context.graph
        if row.link and not row.is_section:
            path = graph.resolve(self._file, row.link)
            linked = graph.item_at(path) if path else None
            is_only_link = row.text.count("](") + row.text.count("[[") == 1
            return linked if linked and linked.kind is Kind.NOTE and is_only_link else None
        return self._notes.get(wording(row.title))

    def _link(self, label: str, target: Path) -> str:
        return link_to(label, relative(target, self.path))

    @cached_property
    def _is_published(self) -> bool:
        """Text that moves to a new file is neither taken from the team nor shown to it."""
        return bool(would_publish(self._context.workspace, [self.path]))

    def _note(self, title: str, body: str) -> Note:
        return Note(title, body, "pattern", (), self._context.workspace.today)

    def _new_note(self, edits: Edits, title: str, body: str) -> Path:
        context = self._context
        system = context.loader.systems.of(self._file)
        if self.path not in context.indexes and Role.NOTES in system.roles:
            return system.keep_note(edits, self._note(title, body), context.memory)
        # Beside the index, the links in the text lead where they did.
        path = edits.free_path(self.path.parent, file_stem(title, "note"))
        description = f"{title} (moved out of {self.path.name})"
        header = header_text({"name": Quoted(path.stem), "description": description})
        text = f"{header}\n\n# {title}\n\n{body}\n"
        write_privately(context.workspace, edits, path, text, self._is_published)
        return path


def _is_beside(note: Item, file: Item) -> bool:
    owners = [
        (item.system, item.origin.subagent, item.origin.other_memory) for item in (note, file)
    ]
    return owners[0] == owners[1]


def table_for(context: AuditContext, limit: Limit) -> MoveTable | None:
    """`None` for a file that its system rolls over or generates, where moves make no sense."""
    file, index = context.graph.item_at(limit.path), context.indexes.get(limit.path)
    if file is None or limit.sessions or (index and index.generated):
        return None
    table = MoveTable(context, limit, file)
    return table if table.rows else None


def move_table(loader: MemoryLoader, memory: Memory, finding: Finding) -> MoveTable | None:
    """The table for an `over-limit` finding, if it has one."""
    is_foreign = all(item.path != finding.path for item in memory.everything)
    context = AuditContext(
        loader, loader.with_other_projects(memory) if is_foreign else memory, is_foreign
    )
    limits = (limit for system in context.systems for limit in system.limits())
    limit = next((limit for limit in limits if limit.path == finding.path), None)
    return table_for(context, limit) if limit and finding.check == "over-limit" else None
