"""From a form to a diff, and back to the form if the person says no."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from strata_tui.errors import StrataError
from strata_tui.ui.dialogs.preview import PreviewScreen
from strata_tui.ui.dialogs.questions import Answers, Field, Form
from strata_tui.ui.shell import Shell
from strata_tui.writing.proposal import Proposal


def ask_then_preview(
    shell: Shell,
    title: str,
    fields: Sequence[Field],
    proposal_for: Callable[[Answers], Proposal],
    written: Callable[[], object] = lambda: None,
) -> None:
    """Answers that make no Proposal keep the form open, with the reason."""

    def problem_with(answers: Answers) -> str:
        try:
            proposal_for(answers)
        except StrataError as error:
            return str(error)
        return ""

    def answered(answers: Answers | None) -> None:
        def previewed(is_written: bool | None) -> None:
            if is_written:
                written()
            else:
                ask_then_preview(shell, title, typed, proposal_for, written)

        if answers is not None:
            typed = [replace(field, value=answers[field.name]) for field in fields]
            shell.push_screen(PreviewScreen(proposal_for(answers)), previewed)

    shell.push_screen(Form(title, fields, problem_with, "preview"), answered)
