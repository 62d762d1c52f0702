"""Claude at work behind the wizard: asking the person, the calls, and the answers that wait."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from textual.message_pump import MessagePump

from strata_tui.claude.client import ClientError, find_client, has_client
from strata_tui.close.choices import Close
from strata_tui.close.distilling import as_far_as_read, background_of, chains_of, texts_to_send
from strata_tui.distill.answers import Distilled, forget_answers
from strata_tui.distill.calls import CallReport, Calls
from strata_tui.distill.consent import Consent, keep_consent, read_consent
from strata_tui.distill.request import Background
from strata_tui.errors import StrataError
from strata_tui.sessions.pauses import why_capture_is_off
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.shell import shell_of
from strata_tui.ui.wizard.consent import ConsentScreen, Sending


class Author:
    """It never changes the Close: the Summary takes what has `arrived`, when that is in view.

    Calls go on after the wizard is left, since their answers are kept. Quitting ends them.
    """

    def __init__(self, owner: MessagePump, close: Close, on_news: Callable[[], object]) -> None:
        self._owner, self._close, self._on_news = owner, close, on_news
        self._shell = shell = shell_of(owner)
        self._stop, self._has_asked = shell.jobs.stop_signal(), False
        self.reports: dict[str, CallReport] = {}
        self.arrived: list[Distilled] = []
        consent, flag = read_consent(shell.workspace), close.request.distills
        is_possible = has_client(shell.workspace.places.environ) and not close.is_supplied
        # A pause is a wish for privacy that is newer than the standing yes.
        is_standing = consent is Consent.ALWAYS and not why_capture_is_off(close.loader)
        self._may_send = is_possible and is_standing if flag is None else flag
        self._may_ask = is_possible and consent is not Consent.NEVER and flag is None

    @property
    def chosen(self) -> list[CallReport]:
        """The reports of the sessions that are being closed."""
        return [each for key, each in list(self.reports.items()) if key in self._close.chosen]

    @property
    def writing(self) -> list[CallReport]:
        return [each for each in self.chosen if not each.is_over]

    @property
    def failed(self) -> list[CallReport]:
        return [each for each in self.chosen if each.error]

    def begin(self) -> None:
        """Start on the chosen sessions, if the person has said yes."""
        if self._may_send:
            self._write(
                [each for key, each in self._close.chosen.items() if key not in self.reports]
            )

    def first_question(self) -> Sending | None:
        """Unless it is answered. It is slow, and is ready before the Summary takes a key."""
        is_open = self._may_ask and not (self._may_send or self._has_asked) and self._close.chosen
        return self._question(background_of(self._close)) if is_open else None

    def begin_or_ask(self, question: Sending | None) -> None:
        self.begin()
        if question:
            self._has_asked = True
            self._shell.push_screen(ConsentScreen(self._shell, question), self._answered)

    def on_request(self) -> None:
        """The person's key: try the failed again, or ask for the first time, or afresh."""
        if self.failed:
            self._write([each.unclosed for each in self.failed])
            return
        try:
            find_client(self._shell.workspace.places.environ)
        except ClientError as error:
            self._shell.complain(f"{error}; the offline Draft is kept.")
        else:
            self._prepare()

    def stop(self) -> None:
        """End the calls. The sessions keep their offline Draft."""
        self._stop.set()
        self._stop = self._shell.jobs.stop_signal()

    def _question(self, background: Background) -> Sending | None:
        unread = [each for each in as_far_as_read(self._close, background.together) if each.unread]
        return Sending(len(unread), texts_to_send(background, unread)) if unread else None

    def _prepare(self) -> None:
        background = background_of(self._close)

        def ask(question: Sending | None) -> None:
            if not question:
                self._offer_to_read_again()
            elif self._may_send:
                self._write(background.together)
            else:
                self._shell.push_screen(ConsentScreen(self._shell, question), self._answered)

        self._shell.jobs.start(self._owner, "consent", lambda: self._question(background), ask)

    def _answered(self, consent: Consent | None) -> None:
        if consent is None:
            return
        try:
            # A yes for this time leaves a standing answer as it is.
            if consent is not Consent.ASK:
                keep_consent(self._shell.workspace, consent)
        except StrataError as error:
            self._shell.complain(f"Your answer could not be kept: {error}")
        self._may_send = consent is not Consent.NEVER
        if consent is Consent.NEVER:
            self._shell.tell(
                f"{self._shell.key('distill')} asks Claude, should you change your mind."
            )
        self.begin()

    def _offer_to_read_again(self) -> None:
        def answered(is_wanted: bool | None) -> None:
            if is_wanted:
                self._write(list(self._close.chosen.values()), afresh=True)

        options = [(False, "Keep this Draft", ""), (True, "Read them again", "paid for again")]
        self._shell.push_screen(Choice("Claude has read these sessions", options), answered)

    def _write(self, sessions: Sequence[Unclosed], afresh: bool = False) -> None:
        if not sessions:
            return
        close, background, stop = self._close, background_of(self._close), self._stop
        reports = {each.id: CallReport(each) for each in sessions}
        self.reports |= reports

        def write() -> None:
            found = as_far_as_read(close, sessions)
            for each in found if afresh else ():
                forget_answers(self._shell.workspace, each)
            chains, materials = (
                chains_of(close, found),
                {each.session: each.material for each in found},
            )
            calls = Calls(background, lambda each: materials[each.id], stop)
            calls.run([[reports[key] for key in chain] for chain in chains], self._tell)

        def over(error: StrataError | None) -> None:
            for report in reports.values():
                report.end(error)
            self._on_news()

        # Quitting waits for the stopped clients to be gone.
        self._shell.jobs.start(self._owner, f"write {id(reports)}", write, over, over, True)
        self._on_news()

    def _tell(self, report: CallReport) -> None:
        self.arrived += filter(None, [report.distilled])
        self._owner.call_later(self._on_news)
