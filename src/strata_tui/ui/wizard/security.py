"""Step 4: the scan of all that is about to be written. An open finding blocks."""

from __future__ import annotations

from collections.abc import Callable

from strata_tui.close import security
from strata_tui.close.choices import Close
from strata_tui.close.steps import Review, review
from strata_tui.documents.text import clip, count, one_line
from strata_tui.scan.spans import REDACTED
from strata_tui.ui.actions import ACTIONS, bindings
from strata_tui.ui.flows.entries import edit_entry
from strata_tui.ui.pages.drafts import entry_page
from strata_tui.ui.pages.page import Page, answer, blank, callout, facts, page_of, prose
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, pill, plain, spaced, veiled
from strata_tui.ui.widgets.rows import Row, caption
from strata_tui.ui.wizard.step import WizardStep
from strata_tui.writing.proposal import Objection

_ANSWERS = ("redact", "edit_finding", "leave_out", "allow")
_KINDS = {
    "secret": "A secret would be written to a file that Claude reads and git may publish.",
    "sensitive": "One of your sensitive terms.",
    "invisible": "Characters that you cannot see, but the model can.",
    "injection": "Text that reads as an order to the model.",
}


class Security(WizardStep):
    """Secrets are masked here as everywhere; only the edit form shows one."""

    TITLE, PURPOSE = "Security", "Keep secrets out"
    DEFAULT_CLASSES = "-stacked"
    BINDINGS = bindings("Wizard: security")
    MUST_BE_SEEN = True

    def __init__(self) -> None:
        super().__init__("Scan")
        self.review: Review | None = None

    def enter(self) -> None:
        self.review = None
        self.work("Scanning", lambda _: review(self.close), self._fill)

    @property
    def asks_nothing(self) -> bool:
        return self.review is not None and not self.list.rows

    @property
    def outcome(self) -> str:
        if self.review and self.review.caution:
            return self.review.caution
        return f"{count(self.review.scanned if self.review else 0, 'entry', 'entries')} scanned"

    def _fill(self, result: Review) -> None:
        self.review, rows = result, []
        waiting = f"{count(len(result.distinct), 'finding')} to answer"
        self.list.border_subtitle = plain(waiting * bool(result.distinct), "error")
        for number, finding in enumerate((*result.distinct, *result.let_through)):
            is_open = number < len(result.distinct)
            rows += [caption("Written as it is")] * (number == len(result.distinct))
            badge = pill(finding.kind, "error" if is_open else "warning")
            text = spaced(badge, plain(_shown(finding)))
            rows.append(Row(f"finding {number}", text, finding, finding.where))
        clean = f"✓ Clean: {count(result.scanned, 'entry', 'entries')} scanned"
        if result.duplicates:
            rows += [Row("", joined((clean, "good")))] * (not rows)
            rows.append(caption("Already in memory, so dropped"))
        for entry in result.duplicates:
            text = joined(("= ", "muted"), plain(veiled(entry.text), "muted"))
            rows.append(Row(str(id(entry)), text, entry, entry.part.label))
        self.list.empty = (
            f"{clean} for secrets, sensitive terms, invisible characters and injected instructions."
            if result.scanned
            else "Nothing to scan: there is no new text."
        )
        self.list.show(rows, "")

    def obstacle(self) -> str:
        if self.review is None:
            return "The scan could not run. Mend what it names, then go back and on again."
        if self.review.distinct:
            first = f"{count(len(self.review.distinct), 'finding')} to answer first"
            return f"{first}; {shell_of(self).key('redact')} redacts."
        return ""

    def page(self) -> Page:
        finding, shell = self.list.value, shell_of(self)
        if not isinstance(finding, Objection):
            held = self.review.duplicates[finding] if self.review else None
            return entry_page(
                finding, [f"Held in {shell.workspace.label(held.path)}."] if held else []
            )
        places = ", ".join(dict.fromkeys(e.part.label for e in finding.entries)) or finding.where
        # The answers come early, since a small key bar has room for only two of them.
        offered = (name for name in _ANSWERS if self.check_action(name, ()))
        lines = [*callout("", prose(_shown(finding), "bold"), "error")]
        lines += [blank()] * self.screen.has_class("-tall")
        lines += [answer(shell.key, name, ACTIONS[name].help) for name in offered]
        lines += [blank(), *prose(_KINDS[finding.kind])]
        lines += facts({"Rule": finding.rule, "In": places})
        return page_of(f"finding {id(finding)}", finding.kind.capitalize(), lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        finding = self.list.value
        if action in ("edit_finding", "leave_out"):
            return isinstance(finding, Objection) and bool(finding.entries)
        if action == "allow":
            return isinstance(finding, Objection) and finding.value not in self.close.allowed.values
        return action not in _ANSWERS or isinstance(finding, Objection)

    def _answer(self, how: Callable[[Close, Objection], None]) -> None:
        self.close.allowed.values.discard(self.list.value.value)
        how(self.close, self.list.value)
        self._scan_again()

    def _scan_again(self) -> None:
        self.changed()
        self.close.propose_notes()
        self.enter()

    def action_redact(self) -> None:
        self._answer(security.redact_finding)

    def action_leave_out(self) -> None:
        self._answer(security.leave_out)

    def action_allow(self) -> None:
        self._answer(security.allow)

    def action_edit_finding(self) -> None:
        edit_entry(shell_of(self), self.list.value.entries[0], self._scan_again)


def _shown(finding: Objection) -> str:
    """The line that holds it."""
    texts = (text for entry in finding.entries for text in (entry.text, *entry.details.values()))
    for text in (text for text in texts if finding.value in text):
        return clip(veiled(text).split("\n")[text.count("\n", 0, text.index(finding.value))], 300)
    return REDACTED if finding.kind == "secret" else clip(one_line(finding.value), 300)
