"""A Proposal as files and diffs, with the key that writes it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from pathlib import Path

from msgspec import Struct
from rich.text import Text
from textual.message import Message

from strata_tui.documents.text import clip, count
from strata_tui.errors import ConflictError, StrataError
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import Plan
from strata_tui.ui.actions import bindings
from strata_tui.ui.pages.diffs import FIRST_CHANGE, Shown, change_lines, in_order, with_moves
from strata_tui.ui.pages.page import Line, Page, blank, bullet, callout, heading, page_of, prose
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import apart, is_roomy, joined, plain, short_path, tick, veiled
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.widgets.split import FEW_ROWS, Split
from strata_tui.writing.diff import line_counts, text_of, unified_diff
from strata_tui.writing.privacy import published
from strata_tui.writing.proposal import Checked, Objection, Proposal, check, leads_out
from strata_tui.writing.server_steps import command_line
from strata_tui.writing.writer import Receipt, commit

_DIFFS_MADE_AHEAD, _LEAST_FOLDER, _FEW_NOTICES = 50, 16, 2


class PlanView(Struct, frozen=True):
    """A Plan, and what the person should know about it."""

    plan: Plan
    files: list[Shown]
    published: set[Path]
    flagged: list[Objection]
    outward: dict[Path, Path]
    diffs: dict[Path, str]

    @property
    def onward(self) -> tuple[str, str]:
        """The action and the words of the button that writes it."""
        files = f" {count(len(self.files), 'file')}" * bool(self.files)
        return "write" * bool(self.plan.changes and not self.flagged), f"Write{files}"


def view_of(workspace: Workspace, proposal: Proposal, checked: Checked | None) -> PlanView:
    """Plan it, unless that is done. This asks git and scans, so it belongs on a thread."""
    checked = checked or check(workspace, proposal)
    plan = checked.plan
    outward = {c.path: real for c in plan.shown if (real := leads_out(workspace, c))}
    files = with_moves(plan.shown)
    diffs = {
        each.change.path: unified_diff(each.change, veiled) for each in files[:_DIFFS_MADE_AHEAD]
    }
    return PlanView(plan, files, published(workspace, plan), checked.objections, outward, diffs)


def counts_of(shown: Shown) -> Text:
    """The lines that it adds and removes."""
    added, removed = line_counts(shown.change)
    return joined((f" +{added}" * bool(added), "good"), (f" -{removed}" * bool(removed), "error"))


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

        preview: PlanView

    def __init__(self, proposal: Proposal | None = None) -> None:
        super().__init__("Files", "Working out the changes…")
        self.proposal = proposal
        self.preview: PlanView | None = None
        self.is_writing = self._has_failed = False
        self._subtitle = Text()

    def replan(self, checked: Checked | None = None) -> None:
        """Show the Proposal against the files as they are now, or as it was just checked."""
        shell, self.preview, self._has_failed = shell_of(self), None, False
        assert self.proposal
        work = partial(view_of, shell.workspace, self.proposal, checked)
        shell.jobs.start(self, "plan", work, self._show, self._show_failure)

    def _show_failure(self, error: StrataError) -> None:
        self.list.empty, self._has_failed = plain(str(error)).plain, True
        self.list.show([])

    def _show(self, preview: PlanView) -> None:
        self.preview, plan = preview, preview.plan
        back = f"{shell_of(self).key('back')} goes back, to take it out"
        warnings = [
            *(f"Blocked: {f.kind} ({f.rule}) in {f.where}; {back}" for f in preview.flagged),
            *(f"Then runs: {command_line(step)}" for step in plan.server_steps),
            *plan.notices,
        ]
        warnings = list(dict.fromkeys(warnings))
        # One row for all: it has room for a few words, and the reader shows them whole.
        said = warnings[0] if len(warnings) == 1 else f"{len(warnings)} things to know first"
        rows = [Row("!", plain(f"! {said}", "warning"), warnings)] if warnings else []
        root = shell_of(self).workspace.project.root
        files = in_order(root, (*preview.files, *with_moves(plan.unticked)))
        if subject := self.proposal and self.proposal.subject:
            files.sort(key=lambda each: subject not in (each.change.path, each.source))
        is_floating = self.has_class("-stacked") and len(rows) + len(files) <= FEW_ROWS
        has_two_lines = is_roomy(self.app.size) and not is_floating
        for each in files:
            text = partial(self._file_text, preview, each, not has_two_lines)
            rows.append(Row(str(each.change.path), text, each))
            rows += [Row("", partial(self._folder_text, each), goes_on=True)] * has_two_lines
        self.list.empty = (
            "No file of yours changes, only strata-tui's own records."
            if plan.changes
            else "Nothing to write: memory holds all of this already."
        )
        self.list.show(rows)
        self.post_message(self.Previewed(preview))

    def _file_text(self, preview: PlanView, shown: Shown, with_folder: bool, width: int) -> Text:
        change = shown.change
        is_off = change.optional and any(c.path == change.path for c in preview.plan.unticked)
        marks = joined(
            (" link!" * bool(preview.outward.keys() & {change.path, shown.source}), "error"),
            (" git" * (change.path in preview.published), "warning"),
            (" move" * bool(shown.source), "accent"),
            counts_of(shown),
        )
        box = tick(not is_off) if change.optional else ("• ", "muted")
        text = joined(box, plain((shown.source or change.path).name, "gone" if is_off else ""))
        if with_folder and (room := width - marks.cell_len - text.cell_len - 1) > _LEAST_FOLDER:
            text = joined(text, self._folder_text(shown, room))
        return apart(text, marks, width)

    def _folder_text(self, shown: Shown, width: int) -> Text:
        workspace = shell_of(self).workspace
        folder = workspace.label(shown.source or shown.change.path).rpartition("/")[0]
        return joined("  ", plain(short_path(folder or workspace.project.name, width - 2), "muted"))

    def page(self) -> Page:
        value, preview = self.list.value, self.preview
        if preview is None:
            return page_of("", "", [])
        if isinstance(value, Shown):
            return self._file_page(preview, value)
        # The cursor starts here, and the key that writes should have a diff in sight.
        first = next((row.value for row in self.list.rows if isinstance(row.value, Shown)), None)
        is_cramped = self.screen.has_class("-narrow") and len(value) > _FEW_NOTICES
        is_brief = first and is_cramped and not (preview.flagged or self.reader.has_focus)

        def lines(width: int) -> Iterator[Line]:
            ink = "warning" * bool(preview.flagged)
            said = [bullet(plain(text, ink), "!") for text in value]
            if is_brief:
                said = [bullet(plain(clip(text, 2 * width - 20)), "!") for text in value]
                said += prose(
                    f"{shell_of(self).key('open').capitalize()} shows them whole.", "muted"
                )
            yield from callout("", said, "warning")
            if first:
                page = self._file_page(preview, first)
                yield from chain(heading(short_path(page.subtitle, width)), page.lines(width))

        return Page("\n".join(value), "Before you write", lines)

    def _file_page(self, preview: PlanView, shown: Shown) -> Page:
        change, shell = shown.change, shell_of(self)
        notes: list[Line] = []
        if real := preview.outward.get(change.path) or preview.outward.get(shown.source or Path()):
            follows = self.proposal and self.proposal.follow_symlinks
            what = (
                "It will be written there."
                if follows
                else f"{shell.key('follow_links')} writes through it."
            )
            notes += [bullet(plain(f"A link leads to {real}. {what}", "error"), "!"), blank()]
        git = "git would publish it" if change.path in preview.published else "private"
        diff = cache(lambda: preview.diffs.get(change.path) or unified_diff(change, veiled))

        def lines(_: int) -> Iterator[Line]:
            yield from chain(notes, change_lines(shown, diff()))
            if shown.source and change.before == change.after:
                # There is no diff to say what is being put away.
                yield from chain([blank()], prose(veiled(text_of(change.after))))

        return Page(
            str(change.path),
            f"{shown.action.capitalize()} · {git}",
            lines,
            shell.workspace.label(change.path),
            FIRST_CHANGE if shown.action == "modify" and not notes else 0,
        )

    def on_descendant_focus(self) -> None:
        if isinstance(self.list.value, list):
            self.reader.show(self.page())

    def on_row_list_opened(self) -> None:
        self.reader.focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "tick_file":
            return isinstance(self.list.value, Shown) and self.list.value.change.optional
        if action == "follow_links":
            return bool(self.preview and self.preview.outward)
        return action != "share" and (action != "write" or not self._has_failed)

    def action_tick_file(self) -> None:
        if self.proposal and not self.is_writing:
            self.proposal.unticked ^= {self.list.value.change.group}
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
        if self.preview.flagged:
            shell.complain(f"The scan blocks this. {shell.key('back')} goes back, to take it out.")
            return
        self.is_writing = True
        self._subtitle, self.list.border_subtitle = self.list.border_subtitle, "Writing…"
        work = partial(commit, shell.workspace, self.proposal, self.preview.plan)
        shell.jobs.start(self, "write", work, self._written, self._not_written, must_finish=True)

    def _written(self, receipt: Receipt) -> None:
        self.is_writing = False
        shell_of(self).reload()
        self.post_message(self.Written(receipt))

    def _not_written(self, error: StrataError) -> None:
        self.is_writing, self.list.border_subtitle = False, self._subtitle
        if isinstance(error, ConflictError):
            shell_of(self).complain(f"{error}. Here is the new diff.")
            self.replan()
        else:
            shell_of(self).complain(str(error))
