"""The graveyard: what was tried, why it failed, and what to do instead."""

from __future__ import annotations

from functools import partial

from strata_tui.documents.text import count
from strata_tui.model.item import DeadEndInfo, Item, Kind
from strata_tui.ui.actions import bindings, labels
from strata_tui.ui.panes.pane import Pane
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain, with_remark
from strata_tui.ui.view import REPO_MARK
from strata_tui.ui.widgets.rows import Row


class GraveyardPane(Pane):
    """Newest first, with the revived ones last."""

    TITLE, SHORT_TITLE = "Graveyard", "Dead"
    BINDINGS = bindings("Graveyard")

    def fill(self) -> None:
        items = sorted(
            self.view.overview.memory.newest(Kind.DEAD_END), key=lambda item: item.retired
        )
        in_force = sum(not item.retired for item in items)
        self.summary = plain(count(in_force, "dead end") if in_force else "")
        self.empty = (
            f"No dead ends. Press {shell_of(self).key('bury')} when an approach fails, and the "
            "next session will not try it again."
        )
        self.hint = f"{shell_of(self).key('bury')} buries what failed"
        edges: set[int] = set()
        self.show([self._row(item, edges) for item in items])

    def _row(self, item: Item, edges: set[int]) -> Row:
        mark = (
            ("↺ ", "good")
            if item.retired
            else ("⚑ " if item.about(DeadEndInfo).triggers else "✗ ", "error")
        )
        whose = REPO_MARK * (item in self.view.overview.repositorys), "warning"
        title = joined(mark, whose, plain(item.title, "gone" if item.retired else ""))
        edges.add(title.cell_len)
        text = partial(with_remark, title, plain(item.about(DeadEndInfo).why, "muted"), edges)
        return Row(item.key, text, item, "revived" if item.retired else self.date_of(item))

    def key_labels(self, has_reader: bool) -> dict[str, str]:
        return super().key_labels(has_reader) | labels("bury")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("revive", "add_trigger"):
            return isinstance(self.value, Item) and not self.value.retired
        return action != "try_trigger" or bool(self.rows)

    def action_revive(self) -> None:
        from strata_tui.ui.flows.dead_ends import revive

        revive(shell_of(self), self.value)

    def action_add_trigger(self) -> None:
        from strata_tui.ui.flows.dead_ends import add_trigger

        add_trigger(shell_of(self), self.value)

    def action_try_trigger(self) -> None:
        from strata_tui.ui.flows.dead_ends import try_trigger

        try_trigger(shell_of(self))
