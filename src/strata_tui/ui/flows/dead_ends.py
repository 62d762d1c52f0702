"""What the graveyard pane's keys lead to."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from strata_tui.guard.triggers import TriggerMatch, propose_triggers, try_triggers
from strata_tui.model.item import Item
from strata_tui.notes.add import propose_revival
from strata_tui.ui.dialogs.questions import Answers, Field, Form, PageDialog
from strata_tui.ui.flows.asking import ask_then_preview
from strata_tui.ui.pages.page import Line, blank, page_of, prose
from strata_tui.ui.shell import Shell
from strata_tui.ui.styles import joined


def revive(shell: Shell, dead_end: Item) -> None:
    """Ask why it works after all."""
    if shell.may_write():
        ask_then_preview(
            shell,
            f"Revive: {dead_end.title}",
            [Field("why", "Why it works now", hint="what has changed since")],
            lambda answers: propose_revival(shell.loader, dead_end, answers["why"]),
        )


def add_trigger(shell: Shell, dead_end: Item) -> None:
    """Ask what the guard should stop at."""
    label = "Command, path or code"
    if shell.may_write():
        ask_then_preview(
            shell,
            f"Trigger for: {dead_end.title}",
            [
                Field(
                    "trigger",
                    label,
                    hint="npm install, *.lock, or text in an edit",
                    is_required=True,
                )
            ],
            lambda answers: propose_triggers(shell.loader, dead_end, [answers["trigger"]]),
        )


def try_trigger(shell: Shell) -> None:
    """Say what the guard would answer to a command. Nothing is run."""

    def show(tried: list[TriggerMatch]) -> None:
        title = "The guard would ask" if tried else "The guard would stay quiet"
        shell.push_screen(PageDialog[None](page_of("tried", title, _lines(tried))))

    def answered(answers: Answers | None) -> None:
        if answers:
            shell.jobs.start(
                shell, "try", partial(try_triggers, shell.loader, answers["typed"]), show
            )

    field = Field("typed", "A command, a path or code", hint="it is not run", is_required=True)
    shell.push_screen(Form("Try the triggers", [field], verb="try"), answered)


def _lines(tried: list[TriggerMatch]) -> Iterator[Line]:
    if not tried:
        yield from prose("No trigger matches.")
    for number, each in enumerate(tried):
        yield from [blank()] * bool(number)
        yield Line(joined(("⚑ ", "error"), (each.trigger, "code")))
        yield from prose(each.message)
