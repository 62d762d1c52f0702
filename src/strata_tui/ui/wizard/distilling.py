"""Having Claude write the Draft: what will be sent, the wait, and the answer."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from functools import partial

from textual.app import ComposeResult
from textual.screen import ModalScreen

from strata_tui.claude.client import CancelledError
from strata_tui.close.choices import Close
from strata_tui.close.distilling import merge, prepare
from strata_tui.distill.answer import Distilled, distill
from strata_tui.distill.request import DistillRequest
from strata_tui.distill.skills import propose_skill_patch
from strata_tui.errors import StrataError
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.pages.page import Line, Page, heading, message_page, prose
from strata_tui.ui.shell import Shell, shell_of
from strata_tui.ui.styles import plain
from strata_tui.ui.widgets.bars import KeyBar
from strata_tui.ui.widgets.reader import Reader


class DistillScreen(ModalScreen[Distilled | None]):
    """Nothing is sent before the person's key, unless their config says always to."""

    BINDINGS = bindings("Ask Claude")

    def __init__(self, close: Close, sends_at_once: bool) -> None:
        super().__init__()
        self._close, self._sends_at_once = close, sends_at_once
        self._request: DistillRequest | None = None
        self._is_sent = False
        self._cancel = threading.Event()
        self.reader = Reader()

    def compose(self) -> ComposeResult:
        yield self.reader
        yield KeyBar()

    def on_mount(self) -> None:
        self.reader.add_class("dialog")
        self.reader.show(message_page("Preparing the digest…", "Ask Claude"))
        shell_of(self).jobs.start(
            self, "distill", partial(prepare, self._close), self._offer, self._fail
        )

    def on_unmount(self) -> None:
        self._cancel.set()

    def _offer(self, request: DistillRequest) -> None:
        def lines(_: int) -> Iterator[Line]:
            yield from prose(
                f"This sends {request.summary}. It runs on your own login, and your edits stay."
            )
            yield from heading("The text that is sent")
            yield from prose(request.text, "muted")

        self._request = request
        self.reader.show(Page("request", "Ask Claude", lines))
        self.refresh_bindings()
        if self._sends_at_once:
            self.action_send()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "send" or (self._request is not None and not self._is_sent)

    def action_send(self) -> None:
        assert self._request
        self._is_sent = True
        self.refresh_bindings()
        work = partial(distill, self._request, self._report, self._cancel)
        # Quitting waits for the cancelled client to be gone.
        shell_of(self).jobs.start(self, "distill", work, self.dismiss, self._fail, must_finish=True)

    def _report(self, seconds: float) -> None:
        self.call_later(self._wait, seconds)

    def _wait(self, seconds: float) -> None:
        self.reader.border_title = plain(f"Claude is writing… {seconds:.0f} s")

    def _fail(self, error: StrataError) -> None:
        if not isinstance(error, CancelledError):
            shell_of(self).complain(f"{error}; the offline Draft is kept.")
        self.dismiss(None)

    def action_cancel_sending(self) -> None:
        self._cancel.set()
        shell_of(self).jobs.cancel(self, "distill")
        self.dismiss(None)


def ask_claude(
    shell: Shell, close: Close, changed: Callable[[], object], at_once: bool = False
) -> None:
    """`changed` is called once the Close holds Claude's Draft."""

    def answered(distilled: Distilled | None) -> None:
        if distilled is None:
            return
        merge(close, distilled)
        changed()
        shell.tell(f"{distilled.summary}.")
        if patch := distilled.skill_patch:
            options = [(True, "See the diff", ""), (False, "Not now", "")]
            intro = f"Claude proposes a change to the skill {patch.skill.name}. {patch.why}"
            shell.push_screen(
                Choice("Change a skill?", options, intro=intro),
                lambda wanted: (
                    preview(shell, propose_skill_patch(shell.loader, patch)) if wanted else None
                ),
            )

    shell.push_screen(DistillScreen(close, at_once), answered)
