"""Step 2: the Draft as a list to tick, edit and add to."""

from __future__ import annotations

from functools import partial

from rich.text import Text

from strata_tui.close.steps import gather, offer_inbox
from strata_tui.distill.answer import AUTHOR, doubt_of
from strata_tui.documents.text import count
from strata_tui.model.draft import Entry, Part
from strata_tui.model.progress import Progress
from strata_tui.notes.from_draft import NoteMatcher
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.flows.entries import edit_entry
from strata_tui.ui.pages.drafts import draft_lines, entry_page
from strata_tui.ui.pages.page import Page, page_of
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain, tick, veiled
from strata_tui.ui.widgets.rows import Row, caption
from strata_tui.ui.wizard.distilling import ask_claude
from strata_tui.ui.wizard.step import WizardStep

# More files than this are one row until it is opened.
_FILES_LISTED = 4


class Summary(WizardStep):
    """Unticked entries are candidates: they are not written."""

    TITLE = "Summary"
    BINDINGS = bindings("Wizard: summary")

    def __init__(self) -> None:
        super().__init__("Draft")
        self._lists_files = self._has_asked = False
        self._matcher: NoteMatcher | None = None

    def enter(self) -> None:
        def read(progress: Progress) -> NoteMatcher:
            gather(self.close, progress)
            offer_inbox(self.close)
            return NoteMatcher(self.close.loader, self.close.memory)

        self.work("Reading the sessions", read, self._gathered)

    def _gathered(self, matcher: NoteMatcher) -> None:
        self._matcher = matcher
        for warning in filter(None, (*self.close.warnings, shell_of(self).workspace.git.trouble)):
            shell_of(self).complain(warning)
        self.fill()
        close, shell = self.close, shell_of(self)
        is_written = close.is_supplied or any(
            e.source.startswith(AUTHOR) for e in close.draft.entries
        )
        if (
            shell.workspace.config.always_distill
            and close.chosen
            and not (is_written or self._has_asked)
        ):
            self._has_asked = True
            ask_claude(shell, close, self._update, at_once=True)

    def fill(self, cursor: Entry | None = None) -> None:
        """List the Draft as it is now."""
        draft, rows = self.close.draft, []
        for part in Part:
            entries = draft.of(part)
            rows += [caption(part.label)] if entries else []
            if part is Part.FILES and len(entries) > _FILES_LISTED and not self._lists_files:
                ticked = len(draft.ticked(part))
                rows.append(
                    Row(
                        "files",
                        joined(
                            tick(bool(ticked)),
                            count(ticked, "file"),
                            ("  enter lists them", "muted"),
                        ),
                        part,
                    )
                )
            else:
                rows += [
                    Row(str(id(entry)), partial(_entry_text, entry), entry) for entry in entries
                ]
        key = shell_of(self).key
        why = "Nothing was found to summarise: no transcript, commit or captured turn."
        if self.close.backlog.unclosed and not self.close.chosen:
            why = f"No session is ticked; {key('previous_step')} goes back to choose one."
        self.list.empty = f"{why} Press {key('add_entry')} to add an entry."
        ticked = sum(entry.ticked for entry in draft.entries)
        self.list.border_subtitle = f"{ticked} of {len(draft.entries)} ticked" if rows else ""
        self.list.show(rows, str(id(cursor)) if cursor else None)

    def page(self) -> Page:
        value = self.list.value
        if isinstance(value, Part):
            return page_of("files", "Files", list(draft_lines(self.close.draft.of(value)))[2:])
        into = self._matcher.home_of(value) if self._matcher and value.part is Part.NOTES else None
        remarks = [
            f"It will be added to your note “{into.title}”." if into else "",
            doubt_of(value),
        ]
        if value in self.close.withheld:
            remarks.append("It is from Claude's notes on you, and git would publish it.")
        return entry_page(value, [remark for remark in remarks if remark])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("tick_entry", "edit_entry"):
            return self.list.row is not None
        if action == "distill":
            return not self.is_busy and bool(self.close.chosen) and not self.close.is_supplied
        return action != "add_entry" or not self.is_busy

    def _update(self, cursor: Entry | None = None) -> None:
        self.changed()
        if cursor is None or cursor.part is not Part.NOTES:
            self.close.propose_notes()
        self.fill(cursor)

    def on_row_list_opened(self) -> None:
        self.action_edit_entry()

    def action_tick_entry(self) -> None:
        value = self.list.value
        entries = self.close.draft.of(value) if isinstance(value, Part) else [value]
        is_ticked = not any(entry.ticked for entry in entries)
        for entry in entries:
            entry.ticked = is_ticked
        self._update(None if isinstance(value, Part) else value)

    def action_edit_entry(self) -> None:
        value = self.list.value
        if isinstance(value, Part):
            self._lists_files = True
            self.fill(self.close.draft.of(value)[0])
        else:
            edit_entry(shell_of(self), value, partial(self._update, value))

    def action_add_entry(self) -> None:
        value, parts = self.list.value, list(Part)
        start = parts.index(value.part) if isinstance(value, Entry) else 0
        self.app.push_screen(Choice("Add to", [(p, p.label, "") for p in parts], start), self._add)

    def _add(self, part: Part | None) -> None:
        if part:
            entry = Entry(part, "", source="you")
            edit_entry(shell_of(self), entry, lambda: self._update(self.close.draft.add(entry)))

    def action_distill(self) -> None:
        ask_claude(shell_of(self), self.close, self._update)


def _entry_text(entry: Entry, width: int) -> Text:
    said = entry.text if entry.part is Part.NOTES else entry.sentence()
    text = plain(veiled(said), "" if entry.ticked else "muted")
    return joined(tick(entry.ticked), ("! " * bool(doubt_of(entry)), "warning"), text)
