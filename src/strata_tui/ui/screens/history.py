"""Past changes with their diffs, and undo."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.errors import UnreadableError
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import PreviewScreen
from strata_tui.ui.pages.diffs import change_lines, in_order, with_moves
from strata_tui.ui.pages.page import Line, Page, blank, prose, shaded
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import apart, is_roomy, joined, plain, short_path, veiled
from strata_tui.ui.view import View
from strata_tui.ui.widgets.changes import counts_of
from strata_tui.ui.widgets.rows import Row, caption, roomily
from strata_tui.ui.widgets.split import Listing
from strata_tui.writing.diff import unified_diff
from strata_tui.writing.history import PastChange, read_history
from strata_tui.writing.undo import propose_undo


class HistoryScreen(Listing[None]):
    """Opens on the change that `strata-tui undo` would take back."""

    BINDINGS = bindings("History")

    def __init__(self, view: View) -> None:
        super().__init__("History")
        self._view, self.list.border_title = view, "Changes"
        self._errors: set[str] = set()

    def on_mount(self) -> None:
        self.keep_fresh(self._view, lambda _: self._load())

    def _load(self) -> None:
        shell = shell_of(self)
        shell.jobs.start(self, "history", lambda: read_history(shell.workspace), self._show)

    def _show(self, read: tuple[list[PastChange], list[UnreadableError]]) -> None:
        (history, errors), shell = read, shell_of(self)
        for error in sorted(set(map(str, errors)) - self._errors):
            self._errors.add(error)
            shell.complain(error)
        rows = roomily([*self._rows(history)], self.app.size)
        self.list.empty = (
            "No changes yet. Every close, fix and note is listed here, and can be undone."
        )
        newest = next((s.id for s in history if not s.undone and not s.record.undoes), "")
        self.list.show(rows, None if self.list.row else newest)
        self.summarise(count(len(history), "change") * bool(history))

    def _rows(self, history: list[PastChange]) -> Iterator[Row]:
        """Where there is room, under their days and with the names of their files."""
        today, has_air, last_day = shell_of(self).workspace.today, is_roomy(self.app.size), ""
        for stored in history:
            at = stored.record.at.astimezone()
            day, number = short_date(at.date(), today), f"{stored.id:>{len(history[0].id)}} "
            if has_air and day != last_day:
                yield caption(last_day := day)
            when = f"{at:%H:%M}" if has_air or at.date() == today else f"{day} {at:%H:%M}"
            mark = ("○ ", "muted") if stored.undone else ("● ", "accent")
            title = plain(stored.record.title, "gone" if stored.undone else "")
            text = joined(mark, (number, "muted"), title)
            yield Row(stored.id, text, stored, "undone" if stored.undone else when)
            names = [Path(step.path).name for step in stored.record.steps if not step.internal]
            if has_air and names:
                under = joined(("│ " + " " * len(number), "rule"), plain(", ".join(names), "muted"))
                yield Row("", under, goes_on=True)

    def page(self) -> Page:
        stored: PastChange = self.list.value
        workspace = shell_of(self).workspace

        def lines(width: int) -> Iterator[Line]:
            changes = []
            for step in (step for step in stored.record.steps if not step.internal):
                try:
                    changes.append(stored.change(step))
                except UnreadableError as error:
                    yield from prose(str(error), "error")
            if all(step.internal for step in stored.record.steps):
                yield from prose("It changed only strata-tui's own records.", "muted")
            for each in in_order(workspace.project.root, with_moves(changes)):
                label = workspace.label(each.change.path)
                name = each.source.name if each.source else short_path(label, width - 12)
                sums = counts_of(each)
                yield shaded(Line(apart(plain(name, "bold"), sums, width)), "panel")
                yield from change_lines(each, unified_diff(each.change, veiled))
                yield blank()

        return Page(stored.id, stored.record.title, lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "undo" or self.list.row is not None

    def on_row_list_opened(self) -> None:
        self.reader.focus()

    def action_undo(self) -> None:
        shell, stored = shell_of(self), self.list.value
        if stored and stored.undone:
            shell.tell("This change is undone already. Undo its undo to get it back.")
        elif stored and shell.may_write():
            preview = PreviewScreen(propose_undo(shell.workspace, stored.id))
            shell.push_screen(preview, self._previewed)

    def _previewed(self, is_written: bool | None) -> None:
        if is_written:
            self.dismiss(None)
