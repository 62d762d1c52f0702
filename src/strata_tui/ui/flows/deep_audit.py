"""The deep audit from the table: what would be sent, a yes, and the wait."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial

from strata_tui.audit.context import AuditContext
from strata_tui.audit.deep.reading import DeepReport, read_deeply
from strata_tui.audit.deep.request import DeepAudit, prepare
from strata_tui.claude.client import CancelledError, find_client
from strata_tui.errors import StrataError
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.questions import PageDialog
from strata_tui.ui.pages.page import prose
from strata_tui.ui.pages.sending import sending_page
from strata_tui.ui.shell import Shell

_JOB = "deep audit"


class DeepAuditOffer(PageDialog[bool]):
    BINDINGS = bindings("Deep audit")

    def __init__(self, audit: DeepAudit) -> None:
        lead = [*prose("It looks for contradictions and overtaken claims, and quotes both sides.")]
        texts = [call.text for call in audit.calls]
        super().__init__(sending_page("Have Claude read your notes?", lead, audit.offer, texts))

    def action_send_notes(self) -> None:
        self.dismiss(True)

    def action_keep_notes(self) -> None:
        self.dismiss(False)


class DeepAuditFlow:
    """`show` is given a few words on how far it is, and none when it is over."""

    def __init__(self, shell: Shell, show: Callable[[str], object]) -> None:
        self._shell, self._show = shell, show
        self._stop: threading.Event | None = None

    def start_or_stop(self) -> None:
        shell = self._shell

        def prepared() -> DeepAudit:
            find_client(shell.workspace.places.environ)
            return prepare(AuditContext(shell.loader, shell.loader.load()))

        if self._stop:
            self._stop.set()
        elif shell.may_write():
            shell.jobs.start(shell, _JOB, prepared, self._offer)

    def _offer(self, audit: DeepAudit) -> None:
        if audit.calls:
            self._shell.push_screen(DeepAuditOffer(audit), partial(self._send, audit))
        else:
            self._shell.tell(audit.offer)

    def _send(self, audit: DeepAudit, has_yes: bool | None) -> None:
        if has_yes:
            shell = self._shell
            self._stop = shell.jobs.stop_signal()
            self._progress(0, len(audit.calls))
            shell.tell(f"Claude is reading. {shell.key('audit_deep')} stops it.")
            work = partial(read_deeply, audit, self._stop, shell.progress_for(self._progress))
            shell.jobs.start(shell, _JOB, work, self._over, self._failed, must_finish=True)

    def _progress(self, done: int, total: int) -> None:
        if self._stop:
            self._show(f"Claude reading {done}/{total}")

    def _over(self, report: DeepReport) -> None:
        failures = [error for error in report.errors if not isinstance(error, CancelledError)]
        self._end()
        self._shell.tell(f"{report.summary}." if report.answered else "Nothing was read.")
        if failures:
            self._shell.complain(str(failures[0]))

    def _failed(self, error: StrataError) -> None:
        self._end()
        self._shell.complain(str(error))

    def _end(self) -> None:
        self._stop = None
        self._show("")
        self._shell.reload()
