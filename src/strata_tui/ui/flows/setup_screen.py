"""Set-up: the agents, the optional behaviours, the rails and adopting a system, under one yes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import groupby

from rich.text import Text
from textual.app import ComposeResult

from strata_tui.claude.hook_settings import hooks_installed
from strata_tui.documents.text import count
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.flows.setup_rows import SetupOption, SetupRow, combined, read_setup
from strata_tui.ui.pages.page import Line, Page, page_of, prose
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import TICK, WIDE_FROM, is_roomy, joined, offer, plain
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.reader import wrapped
from strata_tui.ui.widgets.rows import Row, caption, roomily
from strata_tui.ui.widgets.split import Listing
from strata_tui.ui.widgets.stepper import Stepper, Steps

_NAME_WIDTH, _STATE_WIDTH = 20, 26


def _switch(is_on: bool, is_changed: bool) -> Text:
    style = "ink.accent" if is_changed else "ink.good" if is_on else "muted"
    return offer(joined(("━━● " if is_on else "○── ", style)), TICK)


class SetupScreen(Listing[None]):
    """Nothing is written until the diff has had its yes."""

    BINDINGS = bindings("Set-up")
    OPENS = ""

    def __init__(self) -> None:
        super().__init__("Set-up")
        self.list.rewrap, self.list.border_title = self._fill, "What is on"
        self._head = Stepper("Set-up")
        self._rows: list[SetupRow] = []
        self._chosen: dict[str, SetupOption] = {}
        # The choices that Esc may throw away without asking.
        self._given_up: dict[str, SetupOption] = {}

    def compose(self) -> ComposeResult:
        yield from (self._head, self.split, KeyBar())

    def on_mount(self) -> None:
        shell = shell_of(self)

        def failed(error: Exception) -> None:
            shell.complain(str(error))
            self.dismiss(None)

        shell.jobs.start(self, "setup", partial(read_setup, shell.loader), self._take, failed)

    def _take(self, rows: list[SetupRow]) -> None:
        self._rows = rows
        self._fill()

    def _fill(self) -> None:
        rows: list[Row] = []
        for section, own in groupby(self._rows, lambda row: row.section):
            rows.append(caption(section))
            for each in own:
                first, *rest = self._lines(each, max(self.list.line_width - 2, 20))
                rows += [Row(each.name, first, each), *(Row("", t, goes_on=True) for t in rest)]
        self.list.show(roomily(rows, self.app.size))
        said = f"{count(len(self._chosen), 'change')}, not yet written" * bool(self._chosen)
        onward = "preview_setup" * bool(self._chosen), "See the diff →"
        if self._only_connects:
            said = f"{shell_of(self).key('preview_setup')} connects Claude Code"
            # Where there is room for the button, it says so.
            said *= not is_roomy(self.app.size)
            onward = "preview_setup", "Connect Claude Code →"
        self._head.show(Steps("Set-up", onward=onward, note=said))

    def _lines(self, row: SetupRow, width: int) -> list[Text]:
        """In a narrow window, what it does is in the reader."""
        chosen = self._chosen.get(row.name)
        is_on, said = (chosen.is_on, f"→ {chosen.outcome}") if chosen else (row.is_on, row.state)
        state = plain(said, "accent" if chosen else "good" if is_on else "muted")
        head = joined(
            _switch(is_on, bool(chosen)), " ", (row.name.ljust(_NAME_WIDTH), "bold" * is_on)
        )
        if self.app.size.width < WIDE_FROM:
            return [joined(head, state)]
        head = joined(head, state, " " * max(_STATE_WIDTH - state.cell_len, 1))
        about = joined(
            (row.description, "muted"), (f". {row.caveat}" * bool(row.caveat), "warning")
        )
        return wrapped(Line(joined(head, about), head.cell_len), width)

    def page(self) -> Page:
        row: SetupRow = self.list.value
        caveat = [*prose(row.caveat, "warning")] * bool(row.caveat)
        return page_of(row.name, row.name, [*caveat, *prose(row.description)])

    @property
    def _only_connects(self) -> bool:
        """With nothing chosen, going on does what most people come for."""
        return bool(self._rows) and not (self._chosen or self._rows[0].is_on)

    def key_labels(self) -> dict[str, str]:
        return {"preview_setup": "connect"} if self._only_connects else {}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "change_setup":
            return bool(self.list.row)
        return action != "preview_setup" or bool(self._chosen) or self._only_connects

    def on_row_list_opened(self) -> None:
        self.action_change_setup()

    def action_change_setup(self) -> None:
        """A second press takes the choice back."""
        if not (row := self.list.value):
            return
        self.list.pin()
        if self._chosen.pop(row.name, None):
            self._fill()
        elif not row.question:
            self._choose(row, row.options[0])
        else:
            options = [(each, each.name, each.remark) for each in row.options]
            chosen: Callable[[SetupOption | None], None] = partial(self._choose, row)
            self.app.push_screen(Choice(row.question, options, intro=row.intro), chosen)

    def _choose(self, row: SetupRow, option: SetupOption | None) -> None:
        if option:
            for rival in (each for each in self._rows if row.is_exclusive and each.is_exclusive):
                self._chosen.pop(rival.name, None)
            self._chosen[row.name] = option
            self._fill()

    def action_preview_setup(self) -> None:
        shell = shell_of(self)
        options = [self._chosen[row.name] for row in self._rows if row.name in self._chosen]

        def written() -> None:
            self.dismiss(None)
            shell.reload()
            # The hooks would copy the earlier sessions only a few at a time.
            if hooks_installed(shell.workspace):
                shell.indexing.refresh()

        preview(shell, combined(options or self._rows[0].options[:1]), written)

    def action_back(self) -> None:
        if not self._chosen or self._chosen == self._given_up:
            self.dismiss(None)
        else:
            shell, self._given_up = shell_of(self), dict(self._chosen)
            keys = shell.key("preview_setup"), shell.key("back")
            shell.tell("Nothing is written yet. {} shows the diff; {} again leaves.".format(*keys))
