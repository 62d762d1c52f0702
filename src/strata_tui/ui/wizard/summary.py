"""Step 2: the Draft as a list to tick, edit and add to, with Claude's answers as they come."""

from __future__ import annotations

from collections import Counter
from functools import cache, partial

from strata_tui.close.distilling import merge
from strata_tui.close.steps import gather, offer_inbox, offer_suggestions
from strata_tui.close.threads import assign_threads
from strata_tui.distill.answers import Distilled
from strata_tui.distill.calls import CallReport, spending
from strata_tui.distill.skills import SkillPatch, propose_skill_patch
from strata_tui.documents.text import count
from strata_tui.model.draft import Entry, Part
from strata_tui.model.progress import Progress
from strata_tui.notes.from_draft import NoteMatcher
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.preview import preview
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.flows.entries import edit_entry
from strata_tui.ui.pages.drafts import draft_lines, entry_page
from strata_tui.ui.pages.page import Page, blank, page_of, prose
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, plain
from strata_tui.ui.widgets.rows import Row, roomily
from strata_tui.ui.wizard.consent import Sending
from strata_tui.ui.wizard.distilling import Author
from strata_tui.ui.wizard.step import WizardStep
from strata_tui.ui.wizard.summary_rows import Fold, notes_by_entry, summary_rows, tally_rows

_Gathered = tuple[NoteMatcher, list[Distilled], Sending | None]


class Summary(WizardStep):
    """Unticked entries are candidates: they are not written."""

    TITLE, PURPOSE = "Summary", "Tick what to keep"
    BINDINGS = bindings("Wizard: summary")
    author: Author

    def __init__(self) -> None:
        super().__init__("Draft")
        self.list.rewrap = self._rewrap
        self._unfolded: set[str] = set()
        self._matcher: NoteMatcher | None = None
        self._read: dict[str, Distilled] = {}
        self._was_told_to_wait = False

    def on_mount(self) -> None:
        self._clock = self.set_interval(1, self.take_news, pause=True)

    def enter(self) -> None:
        def read(progress: Progress) -> _Gathered:
            stored = gather(self.close, progress)
            offer_inbox(self.close)
            offer_suggestions(self.close)
            matcher = NoteMatcher(self.close.loader, self.close.memory)
            return matcher, stored, self.author.first_question()

        self._was_told_to_wait = False
        self.work("Reading the sessions", read, self._gathered)

    @property
    def outcome(self) -> str:
        kept = sum(entry.ticked for entry in (*self.close.intentions, *self.close.draft.entries))
        return f"{count(kept, 'entry', 'entries')} kept"

    def _gathered(self, found: _Gathered) -> None:
        self._matcher, self._read = found[0], {each.session: each for each in found[1]}
        for warning in filter(None, (*self.close.warnings, shell_of(self).workspace.git.trouble)):
            shell_of(self).complain(warning)
        self.fill()
        self.author.begin_or_ask(found[2])
        self.take_news()

    def take_news(self) -> None:
        """Show what Claude has written. Behind another step or a form, the Draft stays as it is."""
        author = self.author
        if self.display and self.screen.is_active and not self.is_busy and self._matcher:
            arrived = [author.arrived.pop(0) for _ in range(len(author.arrived))]
            if arrived:
                merge(self.close, arrived)
                self._read |= {each.session: each for each in arrived}
            self.fill()
        is_waiting = self.display and (author.writing or author.arrived)
        (self._clock.resume if is_waiting else self._clock.pause)()

    def _rewrap(self) -> None:
        if self._matcher and self.display and not self.is_busy:
            self.fill()

    def fill(self, cursor: Entry | None = None) -> None:
        """List the Draft as it is now."""
        close, shell = self.close, shell_of(self)
        width = self.list.line_width or self.app.size.width - 4
        rows = list(summary_rows(close, self.author.chosen, self._unfolded, width))
        answers = [a for key in close.chosen if key in self._read for a in self._read[key].answers]
        for patch in filter(None, (answer.skill_patch for answer in answers)):
            said = plain(f"Claude would change the skill {patch.skill.name}")
            rows.append(Row(f"skill {patch.skill.name}", joined(("→ ", "accent"), said), patch))
        why = "Nothing was found to summarise: no transcript, commit or captured turn."
        if close.backlog.unclosed and not close.chosen:
            why = f"No session is ticked; {shell.key('previous_step')} goes back to choose one."
        self.list.empty = f"{why} Press {shell.key('add_entry')} to add an entry."
        called = [report for report in self.author.chosen if report.calls]
        by = f"Claude, {spending(called)}" if called else "by Claude" * bool(answers)
        by = "a sample of Claude's" if any(answer.is_sample for answer in answers) else by
        threads = count(len(close.threads), "thread") * (len(close.threads) > 1)
        self.list.border_title = plain(" · ".join(filter(None, ("Draft", threads, by))))
        doubts = sum(bool(entry.doubt) for entry in close.draft.entries)
        self.list.border_subtitle = f"? {doubts} to check" if doubts else ""
        kept = Counter(entry.part for entry in close.draft.entries if entry.ticked)
        self.reader.filler = cache(partial(tally_rows, kept))
        self.list.show(roomily(rows, self.app.size), str(id(cursor)) if cursor else None)

    def page(self) -> Page:
        value, key = self.list.value, shell_of(self).key
        if isinstance(value, Fold):
            return page_of(
                f"fold {value.thread}", "The record", list(draft_lines(value.entries))[1:]
            )
        if isinstance(value, CallReport):
            said = f"Until it answers, the offline Draft stands. {key('stop_writing')} stops it."
            if value.error:
                said = f"{value.error}. The offline Draft stands; {key('distill')} tries again."
            return page_of(said, f"Session {value.unclosed.id[:8]}", prose(said))
        if isinstance(value, SkillPatch):
            how = prose(f"{key('open').capitalize()} shows the diff.", "muted")
            return page_of(value.why, "Skill", [*prose(value.why), blank(), *how])
        note = notes_by_entry(self.close.draft).get(value, value)
        is_note = note.part is Part.NOTES and note.ticked
        into = self._matcher.home_of(note) if self._matcher and is_note else None
        remarks = [f"It will be added to your note “{into.title}”."] if into else []
        if value in self.close.withheld:
            remarks.append("It is from Claude's notes on you, and git would publish it.")
        if not value.ticked and any(each.entry is value for each in self.close.suggestions):
            remarks.append("Unticked, it goes on waiting in the inbox.")
        return entry_page(value, remarks)

    def obstacle(self) -> str:
        if not (self.author.writing or self.author.arrived) or self._was_told_to_wait:
            return ""
        self._was_told_to_wait = True
        return f"Claude is still writing. {shell_of(self).key('next_step')} again goes on without."

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        value = self.list.value
        if self.is_busy or not self._matcher:
            return False
        if action == "distill":
            is_free = bool(self.author.failed or not self.author.writing)
            return is_free and bool(self.close.chosen) and not self.close.is_supplied
        return {
            "tick_entry": isinstance(value, Entry | Fold),
            "edit_entry": isinstance(value, Entry),
            "keep_note": isinstance(value, Entry) and value in notes_by_entry(self.close.draft),
            "stop_writing": bool(self.author.writing),
        }.get(action, True)

    def _update(self, cursor: Entry | None = None) -> None:
        self.changed()
        if cursor is None or cursor.part is not Part.NOTES:
            self.close.propose_notes()
        if cursor in self.close.intentions:
            assign_threads(self.close)
        self.fill(cursor)

    def on_row_list_opened(self) -> None:
        value, shell = self.list.value, shell_of(self)
        if isinstance(value, Fold):
            self._unfolded ^= {value.thread}
            self.fill()
        elif isinstance(value, SkillPatch):
            preview(shell, propose_skill_patch(shell.loader, value))
        elif isinstance(value, Entry):
            self.action_edit_entry()
        elif value.error:
            self.action_distill()

    def action_tick_entry(self) -> None:
        value = self.list.value
        entries = value.entries if isinstance(value, Fold) else [value]
        is_ticked = not any(entry.ticked for entry in entries)
        for entry in entries:
            # Of a fold, a passage that is only offered is kept on its own row.
            entry.ticked = is_ticked and (entry is value or entry.by_claude or not entry.quote)
        self._update(None if isinstance(value, Fold) else value)

    def action_keep_note(self) -> None:
        notes_by_entry(self.close.draft)[self.list.value].ticked ^= True
        self._update(self.list.value)

    def action_edit_entry(self) -> None:
        edit_entry(shell_of(self), self.list.value, partial(self._update, self.list.value))

    def action_add_entry(self) -> None:
        value, parts = self.list.value, list(Part)
        start = parts.index(value.part) if isinstance(value, Entry) else 0
        thread = value.thread if isinstance(value, Entry | Fold) else ""
        choice = Choice("Add to", [(p, p.label, "") for p in parts], start)
        self.app.push_screen(choice, partial(self._add, thread))

    def _add(self, thread: str, part: Part | None) -> None:
        def added(entry: Entry) -> None:
            self._unfolded |= {thread} if part in (Part.ACTIONS, Part.FILES) else set()
            self._update(self.close.draft.add(entry))

        if part:
            entry = Entry(part, "", source="you", thread=thread)
            edit_entry(shell_of(self), entry, partial(added, entry))

    def action_distill(self) -> None:
        self._was_told_to_wait = False
        self.author.on_request()

    def action_stop_writing(self) -> None:
        self.author.stop()
