"""The audit table: tick fixes, see one diff for all of them, and write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.message import Message

from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import count
from strata_tui.ui.actions import bindings, labels
from strata_tui.ui.pages.findings import finding_page, severity_name
from strata_tui.ui.pages.page import Page, bullet, group_page
from strata_tui.ui.panes.audit_rows import (
    ORDERS,
    Group,
    arranged,
    finding_rows,
    group_row,
    place_of,
)
from strata_tui.ui.panes.pane import Pane
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import dotted, joined, plain
from strata_tui.ui.view import View
from strata_tui.ui.widgets.rows import Row, caption

if TYPE_CHECKING:
    from strata_tui.ui.flows.deep_audit import DeepAuditFlow

_MOST_LISTED = 200
# Until the pane has been on show.
_USUAL_WIDTH = 44


class AuditPane(Pane):
    """A row's value is a Finding, or a Group of them."""

    TITLE = SHORT_TITLE = "Audit"
    BINDINGS = bindings("Audit")

    class ScopeSwitched(Message):
        """The person wants the other of this project and all projects."""

    def __init__(self, id: str) -> None:
        super().__init__(id)
        self.empty = "Checking…"
        self.ticked: set[str] = set()
        self.summary_follower: Callable[[], object] = lambda: None
        # Where the person has chosen another fix than the first.
        self._chosen: dict[str, Fix] = {}
        self._unfolded: set[str] = set()
        self._listed: list[Finding] = []
        self._order, self._wanted = ORDERS[0], ""
        # From a fix or a change of scope until the audit has run again.
        self._checking = ""
        self._answered: set[str] = set()
        self._reading = ""
        self.rewrap = lambda: None if self.view.findings is None else self.fill()

    def is_affected(self, earlier: View) -> bool:
        return earlier.findings is not self.view.findings

    def take(self, view: View) -> None:
        if view.findings is not self.view.findings:
            self._checking, self._answered = "checking…" * view.has_more_findings, set()
        super().take(view)

    def show_progress(self, done: int, total: int) -> None:
        """While an audit runs that the person is waiting for."""
        share = f"{done * 100 // max(total, 1)}%"
        if self.view.findings is None:
            self.empty = f"Checking… {share}"
            self.refresh()
            self.summary_follower()
        elif self._checking:
            self._checking = f"checking {share}"
            self._summarise()
            self.summary_follower()

    def _await_audit(self, answered: Sequence[Finding] = ()) -> None:
        """Rows that were answered go at once, so that the next key cannot land on one."""
        keys = {finding.id for finding in answered}
        # A quick audit can be back before the preview has closed.
        if not keys or any(finding.id in keys for finding in self.view.findings or ()):
            self._checking, self._answered = "checking…", self._answered | keys
            self.fill()

    def _open_findings(self) -> list[Finding]:
        findings = self.view.findings or []
        # An id is a digest, and there may be thousands.
        return [f for f in findings if f.id not in self._answered] if self._answered else findings

    def fill(self, cursor_key: str | None = None) -> None:
        findings = self._open_findings()
        self.ticked &= {finding.id for finding in findings} if self.ticked else set()
        values, rows = arranged(findings, self._order, self._wanted), []
        self._listed = [finding for value in values for finding in _findings_of(value)]
        width = self.line_width - 2 if self.size.width else _USUAL_WIDTH
        check = ""
        for value in values:
            if self._order == "check" and isinstance(value, Finding) and value.check != check:
                rows.append(caption(check := value.check))
            if isinstance(value, Group):
                rows.append(Row(value.key, partial(self._group_text, value), value))
            if not isinstance(value, Group) or value.key in self._unfolded:
                indent = 2 * isinstance(value, Group)
                for finding in _findings_of(value):
                    rows += finding_rows(finding, indent, self._look_of, width)
        if findings:
            change = shell_of(self).key("filter_findings")
            self.empty = f"No finding matches “{self._wanted}”. {change} changes the filter."
        else:
            self.empty = "Checking…" if self._checking else "✓ Nothing is wrong."
        self._summarise()
        self.show(rows, cursor_key)

    def _summarise(self) -> None:
        totals = Counter(finding.severity for finding in self._open_findings())
        told = [
            plain(count(totals[s], severity_name(s)), "error" * (s is Severity.ERROR))
            for s in Severity
            if totals[s]
        ]
        state = (
            self._reading,
            self._checking,
            f"{len(self.ticked)} ticked" * bool(self.ticked),
            f"“{self._wanted}”" * bool(self._wanted),
            f"by {self._order}" * (self._order != ORDERS[0]),
        )
        if any(state) and told:
            # Beside these, a narrow band has no room for each severity.
            listed = f"{len(self._listed):,} of " * bool(self._wanted)
            told = [plain(listed + count(totals.total(), "finding"))]
        self.summary = dotted(*(plain(each, "accent") for each in state), *told)
        pressing = totals[Severity.ERROR] + totals[Severity.WARNING]
        self.badge = f"!{pressing}" * bool(pressing)

    def _fix_of(self, finding: Finding) -> Fix | None:
        return self._chosen.get(finding.id, finding.fix)

    def _look_of(self, finding: Finding) -> tuple[Fix | None, bool]:
        return self._fix_of(finding), finding.id in self.ticked

    def _group_text(self, group: Group, width: int) -> Text:
        return group_row(group, self.ticked, group.key in self._unfolded, width)

    def page(self) -> Page:
        value = self.value
        if isinstance(value, Finding):
            is_under = self.screen.has_class("-narrow") and not self.screen.has_class("-alone")
            return finding_page(shell_of(self).workspace, value, self._fix_of(value), is_under)
        if value is None:
            return super().page()
        lines = [
            bullet(joined(plain(f.message), "  ", (place_of(f), "code")), target=f.path)
            for f in value.findings[:_MOST_LISTED]
        ]
        return group_page(
            value.key, value.findings[0].check, lambda _: lines, len(lines), len(value.findings)
        )

    def key_labels(self, has_reader: bool) -> dict[str, str]:
        value, own = self.value, {"preview_fixes": "diff"}
        if isinstance(value, Group) and not self.ticked:
            own["preview_fixes"] = "fold" if value.key in self._unfolded else "unfold"
        elif value is None or not (self.ticked or value.fix or _has_a_screen(value)):
            own["preview_fixes"] = "read"
        elif not has_reader:
            own = {"right": "read", **own}
        can_tick = value and any(finding.fix for finding in _findings_of(value))
        return own | {"tick_finding": "tick" * bool(can_tick)} | labels("dismiss", "tick_safe")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("sort_findings", "filter_findings"):
            return bool(self.view.findings or self._wanted)
        if action == "other_fix":
            return isinstance(self.value, Finding) and len(self.value.fixes) > 1
        return action not in ("tick_finding", "preview_fixes", "dismiss", "tick_safe") or bool(
            self.row
        )

    def _toggle(self, findings: list[Finding], if_none: str) -> None:
        keys = {finding.id for finding in findings}
        if not keys:
            shell_of(self).tell(if_none)
        self.ticked = self.ticked - keys if keys <= self.ticked else self.ticked | keys
        self.pin()
        self._summarise()
        self.repaint()
        self.follower()

    def action_tick_finding(self) -> None:
        fixable = [finding for finding in _findings_of(self.value) if finding.fix]
        self._toggle(
            fixable, f"This needs your own edit: {shell_of(self).key('edit')} opens the file."
        )

    def action_tick_safe(self) -> None:
        safe = [finding for finding in self._listed if (fix := self._fix_of(finding)) and fix.safe]
        self._toggle(safe, "No fix here is safe without a look. Space ticks a row or a group.")

    def action_preview_fixes(self) -> None:
        from strata_tui.ui.flows.fixes import make_room
        from strata_tui.ui.wizard.screen import open_wizard

        value = self.value
        if self.ticked:
            self._preview([f for f in self.view.findings or () if f.id in self.ticked])
        elif isinstance(value, Group):
            self._unfolded ^= {value.key}
            self.fill(value.key)
        elif _is_to_close(value):
            open_wizard(shell_of(self), only=value.path.stem)
        elif value.check == "over-limit":
            plainly, written = partial(self._preview, [value]), partial(self._await_audit, [value])
            make_room(shell_of(self), self.view.overview.memory, value, plainly, written)
        else:
            self._preview([value])

    def _preview(self, findings: list[Finding]) -> None:
        from strata_tui.audit.run import propose_fixes
        from strata_tui.ui.dialogs.preview import preview

        if fixes := [fix for finding in findings if (fix := self._fix_of(finding))]:
            proposal = propose_fixes(shell_of(self).loader, fixes, (f.check for f in findings))
            preview(shell_of(self), proposal, partial(self._await_audit, findings))
        else:
            self.action_open()

    def action_right(self) -> None:
        if isinstance(self.value, Group):
            self._unfolded.add(self.value.key)
            self.fill(self.value.key)
        else:
            self.action_open()

    def action_left(self) -> None:
        key = Group(tuple(_findings_of(self.value))).key if self.value else ""
        if key in self._unfolded:
            self._unfolded.remove(key)
            self.fill(key)

    def action_other_fix(self) -> None:
        from strata_tui.ui.flows.fixes import choose_fix

        finding = self.value

        def keep(fix: Fix) -> None:
            self._chosen[finding.id] = fix
            self.ticked.discard(finding.id)
            self._toggle([finding], "")

        choose_fix(shell_of(self), finding, keep)

    def action_dismiss(self) -> None:
        from strata_tui.ui.flows.fixes import dismiss

        findings = _findings_of(self.value)
        dismiss(shell_of(self), findings, partial(self._await_audit, findings))

    def action_undismiss(self) -> None:
        from strata_tui.ui.flows.fixes import undismiss

        undismiss(shell_of(self), self.view.overview.memory)

    def action_sort_findings(self) -> None:
        self._order = ORDERS[(ORDERS.index(self._order) + 1) % len(ORDERS)]
        self.fill("")

    def action_filter_findings(self) -> None:
        from strata_tui.ui.dialogs.questions import Answers, Field, Form

        def keep(answers: Answers | None) -> None:
            if answers is not None:
                self._wanted = answers["words"]
                self.fill("")

        field = Field("words", "Words in the check, severity, file or message", self._wanted)
        self.app.push_screen(Form("Filter", [field], verb="filter"), keep)

    @cached_property
    def _deep_audit(self) -> DeepAuditFlow:
        from strata_tui.ui.flows.deep_audit import DeepAuditFlow

        return DeepAuditFlow(shell_of(self), self._show_reading)

    def _show_reading(self, said: str) -> None:
        self._reading = said
        self._summarise()
        self.summary_follower()

    def action_audit_deep(self) -> None:
        self._deep_audit.start_or_stop()

    def action_audit_all(self) -> None:
        self._await_audit()
        self.post_message(self.ScopeSwitched())


def _findings_of(value: Finding | Group) -> list[Finding]:
    return list(value.findings) if isinstance(value, Group) else [value]


def _is_to_close(finding: Finding) -> bool:
    return finding.check == "expiring" and finding.message.startswith("the unclosed")


def _has_a_screen(finding: Finding) -> bool:
    return finding.check == "over-limit" or _is_to_close(finding)
