"""The two top lines of the main screen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text

from strata_tui.documents.text import count
from strata_tui.host.workspace import Workspace
from strata_tui.ui.panes.pane import Pane
from strata_tui.ui.styles import joined, plain, thousands
from strata_tui.ui.view import View
from strata_tui.ui.widgets.bars import Piece


def headline(workspace: Workspace, view: View) -> list[tuple[Text, Text]]:
    """The project, and what waits: in full, and ever shorter."""
    project, due = workspace.project, len(view.overview.backlog.due)
    name = plain(project.name, "bold")
    branch = plain(view.overview.branch and f"({view.overview.branch})", "muted")
    mode = [("read-only", "warning")] * workspace.read_only
    inbox = [(f"inbox {view.inbox}", "accent")] * bool(view.inbox)
    loads = [(f"loads ~{thousands(view.tokens)} tokens", "muted")] * bool(view.tokens)
    long = [*mode, *[(f"{count(due, 'session')} to close", "warning")] * bool(due), *inbox, *loads]
    short = [*mode, *[(f"{due} to close", "warning")] * bool(due), *inbox]
    return [
        (joined(("strata", "heading"), (" · ", "muted"), name, " ", branch), _listed(long)),
        (joined(name, " ", branch), _listed(short)),
        (name, _listed(short)),
    ]


def _listed(parts: Sequence[tuple[str, str]]) -> Text:
    return joined(*[piece for part in parts for piece in ((" · ", "muted"), part)][1:])


def pane_strip(
    panes: Sequence[Pane], active: Pane, go_to: Callable[[Pane], None]
) -> list[tuple[list[Piece], Text]]:
    """The four names, as long as the width allows."""

    def tabs(name_of: Callable[[Pane], str], badges: bool) -> tuple[list[Piece], Text]:
        pieces: list[Piece] = []
        for number, pane in enumerate(panes, 1):
            name = f" {number} {name_of(pane)}{f' ·{pane.badge}' * bool(badges and pane.badge)} "
            pieces.append(
                (joined((name, "tab" if pane is active else "muted")), partial(go_to, pane))
            )
        return pieces, Text()

    return [
        tabs(lambda pane: pane.TITLE, True),
        tabs(lambda pane: pane.TITLE.partition(" ")[0], True),
        tabs(lambda pane: pane.SHORT_TITLE, True),
        tabs(lambda pane: pane.SHORT_TITLE, False),
    ]
