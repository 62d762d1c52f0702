"""A Proposal as files and diffs, with the key that writes it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path

from rich.text import Text
from textual.message import Message

from strata_tui.errors import ConflictError, StrataError
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Change, Plan
from strata_tui.ui.actions import bindings
from strata_tui.ui.look import joined, plain, short_path, tick
from strata_tui.ui.pages.diffs import diff_lines
from strata_tui.ui.pages.page import Line, Page, blank, bullet, message_page
from strata_tui.ui.shell import shell_of
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import Split
from strata_tui.writing.checks import Flagged, flagged_in, leads_out
from strata_tui.writing.diff import line_counts, unified_diff
from strata_tui.writing.privacy import published
from strata_tui.writing.proposal import Proposal
from strata_tui.writing.writer import Receipt, commit

_DIFFS_MADE_AHEAD = 50


@dataclass(frozen=True)
class Preview:
    """A Plan, and what the person should know about it."""

    plan: Plan
    published: set[Path]
    flagged: list[Flagged]
    outward: dict[Path, Path]
    diffs: dict[Path, str]


def preview_of(workspace: Workspace, proposal: Proposal) -> Preview:
    """Plan it now. This asks git and scans, so it belongs on a thread."""
    plan = proposal.plan()
    outward = {c.path: real for c in plan.shown if (real := leads_out(workspace, c))}
    diffs = {change.path: unified_diff(change) for change in plan.shown[:_DIFFS_MADE_AHEAD]}
    flagged = flagged_in(workspace, plan, proposal.allowed)
    return Preview(plan, published(workspace, plan), flagged, outward, diffs)


class Changes(Split):
    """What is written is exactly what was shown: if a file moves on, the new diff is shown."""

    BINDINGS = bindings("Diff")

    @dataclass
    class Written(Message):
        """The change is on disk."""

        receipt: Receipt

    @dataclass
    class Previewed(Message):
        """The diff is on show."""

        preview: Preview

    def __init__(self, proposal: Proposal | None = None) -> None:
        super().__init__("Files", "Working out the changes…")
        self.proposal = proposal
        self.preview: Preview | None = None
        self.is_writing = self._has_failed = False

    def replan(self) -> None:
        """Show the Proposal against the files as they are now."""
        shell, self.preview, self._has_failed = shell_of(self), None, False
        assert self.proposal
        work = partial(preview_of, shell.workspace, self.proposal)
        shell.jobs.start(self, "plan", work, self._show, self._show_failure)

    def _show_failure(self, error: StrataError) -> None:
        self.list.empty, self._has_failed = plain(str(error)).plain, True
        self.list.show([])

    def _show(self, preview: Preview) -> None:
        self.preview, plan = preview, preview.plan
        warnings = [
            *plan.notices,
            *(f"Blocked: {f.kind} ({f.rule}) in {f.path.name}" for f in preview.flagged),
        ]
        rows = [
            Row(f"! {text}", joined(("! ", "warning"), plain(text, "warning")), text)
            for text in dict.fromkeys(warnings)
        ]
        changes = sorted((*plan.shown, *plan.unticked), key=self._place)
        rows += [Row(str(c.path), partial(self._change_text, preview, c), c) for c in changes]
        self.list.empty = (
            "No file changes. Only the list of closed sessions is updated."
            if plan.changes
            else "Nothing to write: memory holds all of this already."
        )
        self.list.show(rows)
        self.post_message(self.Previewed(preview))

    def _place(self, change: Change) -> tuple[bool, bool, int, str]:
        """The project's own files first, and the handoff at its root before all."""
        root, path = shell_of(self).workspace.project.root, change.path
        return ".git" in path.parts, root not in path.parents, len(path.parts), str(path)

    def _change_text(self, preview: Preview, change: Change, width: int) -> Text:
        is_off = change in preview.plan.unticked
        added, removed = line_counts(change)
        marks = joined(
            (" link!" * (change.path in preview.outward), "error"),
            (" git" * (change.path in preview.published), "warning"),
            (f" +{added}" * bool(added), "good"),
            (f" -{removed}" * bool(removed), "error"),
        )
        box = tick(not is_off) if change.optional else (" •  ", "muted")
        label = shell_of(self).workspace.label(change.path)
        folder, slash, name = short_path(label, min(width - marks.cell_len - 5, 48)).rpartition("/")
        text = joined(box, (folder + slash, "muted"), plain(name, "gone" if is_off else ""))
        text.truncate(max(width - marks.cell_len, 1), overflow="ellipsis", pad=True)
        return joined(text, marks)

    def page(self) -> Page:
        change, preview, shell = self.list.value, self.preview, shell_of(self)
        if not isinstance(change, Change) or preview is None:
            return message_page(change if isinstance(change, str) else "")
        notes: list[Line] = []
        if real := preview.outward.get(change.path):
            follows = self.proposal and self.proposal.follow_symlinks
            what = (
                "It will be written there."
                if follows
                else f"{shell.key('follow_links')} writes through it."
            )
            notes += [bullet(plain(f"A link leads to {real}. {what}", "error"), "!"), blank()]
        git = "git would publish it" if change.path in preview.published else "private"
        diff = cache(lambda: preview.diffs.get(change.path) or unified_diff(change))
        return Page(
            str(change.path),
            f"{change.action.capitalize()} · {git}",
            lambda _: chain(notes, diff_lines(diff())),
            shell.workspace.label(change.path),
        )

    def on_row_list_opened(self) -> None:
        self.reader.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "tick_file":
            return isinstance(self.list.value, Change) and self.list.value.optional
        if action == "follow_links":
            return bool(self.preview and self.preview.outward)
        return action != "share" and (action != "write" or not self._has_failed)

    def action_tick_file(self) -> None:
        if self.proposal and not self.is_writing:
            self.proposal.unticked ^= {self.list.value.group}
            self.list.pin()
            self.replan()

    def action_follow_links(self) -> None:
        if self.proposal and not self.is_writing:
            self.proposal.follow_symlinks = not self.proposal.follow_symlinks
            self.reader.show(self.page())

    def action_write(self) -> None:
        shell = shell_of(self)
        if not shell.may_write() or self.is_writing:
            return
        if self.preview is None or self.proposal is None:
            shell.tell("The diff is not ready yet.")
            return
        self.is_writing = True
        work = partial(commit, shell.workspace, self.proposal, self.preview.plan)
        shell.jobs.start(self, "write", work, self._written, self._not_written, must_finish=True)

    def _written(self, receipt: Receipt) -> None:
        self.is_writing = False
        shell_of(self).reload()
        self.post_message(self.Written(receipt))

    def _not_written(self, error: StrataError) -> None:
        self.is_writing = False
        if isinstance(error, ConflictError):
            shell_of(self).complain(f"{error}. Here is the new diff.")
            self.replan()
        else:
            shell_of(self).complain(str(error))
