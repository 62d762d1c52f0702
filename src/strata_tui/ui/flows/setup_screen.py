"""Set-up: the agents, the optional behaviours, the rails and adopting a system, under one yes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen

from strata_tui.claude.hook_settings import hooks_installed
from strata_tui.documents.text import count
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.flows.setup_rows import SetupOption, SetupRow, combined, read_setup
from strata_tui.ui.pages.page import Line
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain, tick
from strata_tui.ui.widgets.bars import Bar, KeyBar
from strata_tui.ui.widgets.reader import wrapped
from strata_tui.ui.widgets.rows import READING, Row, RowList, caption

_TICK_WIDTH, _NAME_WIDTH, _STATE_WIDTH = 2, 20, 28
# From so many columns on, a row's line stands beside its name.
_BESIDE_FROM = 100


class SetupScreen(Screen[None]):
    """Nothing is written until the diff has had its yes."""

    BINDINGS = bindings("Set-up", "Other screens")

    def __init__(self) -> None:
        super().__init__()
        self.bar, self.list = Bar(), RowList(READING)
        self.list.rewrap = self._fill
        self._rows: list[SetupRow] = []
        self._chosen: dict[str, SetupOption] = {}
        # The choices that Esc may throw away without asking.
        self._given_up: dict[str, SetupOption] = {}

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.list
        yield KeyBar()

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
            rows += [caption("")] * bool(rows) + [caption(section)]
            for each in own:
                first, *rest = self._lines(each, max(self.list.line_width - 2, 20))
                rows += [Row(each.name, first, each), *(Row("", t, goes_on=True) for t in rest)]
        self.list.show(rows)
        said = f"{count(len(self._chosen), 'change')}, not yet written" * bool(self._chosen)
        if self._only_connects:
            said = f"{shell_of(self).key('preview_setup')} connects Claude Code"
        title = joined(("Set-up", "heading"))
        self.bar.show((title, plain(said, "accent")), (title, Text()))
        self.refresh_bindings()

    def _lines(self, row: SetupRow, width: int) -> Iterator[Text]:
        chosen, painter = self._chosen.get(row.name), shell_of(self).painter
        state = (f"→ {chosen.outcome}", "accent") if chosen else (row.state, "good" * row.is_on)
        state = state if state[1] else (state[0], "muted")
        head = joined(tick(chosen.is_on if chosen else row.is_on), row.name.ljust(_NAME_WIDTH))
        remark = [(f". {row.caveat}", "warning")] if row.caveat else []
        said = joined((row.description, "muted"), *remark)
        if width >= _BESIDE_FROM:
            head = joined(head, (state[0].ljust(_STATE_WIDTH - 1) + " ", state[1]))
            yield from wrapped(Line(joined(head, said), head.cell_len), painter, width)
        else:
            yield from wrapped(Line(joined(head, state), head.cell_len), painter, width)
            yield from wrapped(Line(joined(" " * _TICK_WIDTH, said), _TICK_WIDTH), painter, width)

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
