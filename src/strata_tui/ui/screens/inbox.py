"""The inbox: what sessions have proposed, and what Claude changed in its own notes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

from rich.text import Text
from textual.app import ComposeResult

from strata_tui.close.steps import fold_into_draft
from strata_tui.documents.text import count
from strata_tui.inbox.actions import draft_entry, propose_ignore, propose_resolve, propose_restore
from strata_tui.inbox.entries import Inbox, InboxEntry, NoteChange, read_inbox
from strata_tui.memory.titles import title_of
from strata_tui.model.item import Item, Kind
from strata_tui.sessions.suggestions import Suggestion
from strata_tui.systems.ledger import ReviewState
from strata_tui.ui.actions import bindings, labels
from strata_tui.ui.dialogs.preview import preview, write_unless_files_change
from strata_tui.ui.dialogs.questions import Answers, Field, Form
from strata_tui.ui.flows.editor import edit_page
from strata_tui.ui.flows.entries import edit_entry
from strata_tui.ui.flows.notes import NoteFlows
from strata_tui.ui.pages.diffs import diff_lines
from strata_tui.ui.pages.drafts import entry_page
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import Line, Page, blank, callout, prose
from strata_tui.ui.screens.proposals import ProposalKeys, kind_pill
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import plain, spaced, veiled
from strata_tui.ui.view import View
from strata_tui.ui.widgets.rows import Row, caption
from strata_tui.ui.widgets.split import sheet
from strata_tui.writing.diff import text_of, unified_diff

_CURATING = ("forget_note", "rename_note", "merge_note")
_INKS = {
    NoteChange.NEW: "good",
    NoteChange.APPENDED: "link",
    NoteChange.REWRITTEN: "warning",
    NoteChange.DELETED: "error",
}


class InboxScreen(ProposalKeys):
    """Looking changes no note. Each answer can be undone."""

    # In one list, since a subclass's key would replace the same key of its base.
    BINDINGS = bindings("Inbox: notes", "Inbox: proposals", also=("edit", *_CURATING))
    # Its answers need the room on the key bar.
    OPENS = ""
    DEFAULT_CLASSES = "-sheet"

    def __init__(self, view: View) -> None:
        super().__init__("Inbox", view)
        self.list.border_title = "To review"
        self._warnings: Sequence[str] = ()
        self._entries: Sequence[InboxEntry] = ()
        # What the keys for many take.
        self._deleted: list[InboxEntry] = []
        self._harmless: list[InboxEntry] = []
        self._folded: set[str] = set()

    def compose(self) -> ComposeResult:
        yield sheet(self.split, self.bar)

    def on_mount(self) -> None:
        self.keep_fresh(self._view, self._take)

    def _take(self, view: View) -> None:
        self.take_proposals(view)
        self._load()

    def _load(self) -> None:
        shell = shell_of(self)
        shell.jobs.start(self, "inbox", partial(read_inbox, shell.loader), self._show)

    def _show(self, inbox: Inbox) -> None:
        entries = self._entries = inbox.entries
        self._deleted = [e for e in entries if e.change is NoteChange.DELETED and e.can_restore]
        self._harmless = [
            e
            for e in entries
            if e.state is not ReviewState.QUARANTINED and e.change is not NoteChange.DELETED
        ]
        for warning in (new for new in inbox.warnings if new not in self._warnings):
            shell_of(self).complain(warning)
        self._warnings = inbox.warnings
        self.list.empty = inbox.is_off or (
            "Nothing to review. When Claude adds, rewrites or deletes one of its own notes, it "
            "is listed here with its diff. So is what a session proposes for memory."
        )
        self.fill()

    def fill(self) -> None:
        proposals, notes = self.proposal_rows(), [self._row(entry) for entry in self._entries]
        if proposals:
            changed = [caption("Changed in Claude's notes")] * bool(notes)
            self.list.show([caption("Proposed by sessions"), *proposals, *changed, *notes])
        else:
            self.list.show(notes)
        waiting = ((len(proposals), "proposal"), (len(notes), "note"))
        said = " and ".join(count(number, what) for number, what in waiting if number)
        self.summarise(said and f"{said} to review", said)

    def _row(self, entry: InboxEntry) -> Row:
        def text(_: int) -> Text:
            return spaced(
                kind_pill(entry.change, _INKS[entry.change]), plain(self._title_of(entry))
            )

        state = "quarantined" if entry.state is ReviewState.QUARANTINED else entry.type
        return Row(
            str(entry.path), text, entry, "in the draft" if entry.digest in self._folded else state
        )

    def _note_of(self, entry: InboxEntry) -> Item | None:
        graph = self._view.graph
        note = graph.item_at(entry.path) if graph and entry.data is not None else None
        return note if note and note.kind is Kind.NOTE else None

    def _title_of(self, entry: InboxEntry) -> str:
        """As in the vault, unless the title may hold what it is quarantined for."""
        note = self._note_of(entry) if entry.state is not ReviewState.QUARANTINED else None
        return veiled(title_of(note, self._view.graph) if note else entry.line) or entry.path.name

    def page(self) -> Page:
        entry: InboxEntry | Suggestion = self.list.value
        if isinstance(entry, Suggestion):
            return entry_page(entry.entry)
        why = f"Quarantined ({entry.reason}). It reaches no Draft until you accept it."
        notes = [*callout("", prose(why), "error"), blank()] * (
            entry.state is ReviewState.QUARANTINED
        )

        def lines(_: int) -> Iterable[Line]:
            if entry.change is NoteChange.NEW and not notes:
                return markdown_lines(veiled(text_of(entry.data)))
            return chain(notes, diff_lines(unified_diff(entry.difference, veiled)))

        return Page(
            f"{entry.path} {entry.digest}",
            entry.path.name,
            lines,
            shell_of(self).workspace.label(entry.path),
            path=None if entry.data is None else entry.path,
            badge=(entry.change, _INKS[entry.change]),
        )

    def key_labels(self) -> dict[str, str]:
        return super().key_labels() | labels("resolve", "restore", "edit", "forget_note")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        entry = self.list.value if isinstance(self.list.value, InboxEntry) else None
        return {
            "fold": bool(entry and entry.can_fold),
            "resolve": bool(entry),
            "edit": bool(entry and entry.data is not None),
            **dict.fromkeys(_CURATING, bool(entry and self._note_of(entry))),
            "ignore": bool(entry),
            "restore": bool(entry and entry.can_restore),
            "resolve_all": bool(entry) and len(self._harmless) > 1,
            "restore_all": bool(entry) and len(self._deleted) > 1,
        }.get(action, super().check_action(action, parameters))

    def on_row_list_opened(self) -> None:
        self.reader.focus()

    def action_edit(self) -> None:
        edit_page(shell_of(self), self.reader.page)

    def _curate(self, flow: Callable[[NoteFlows], None]) -> None:
        shell, note = shell_of(self), self._note_of(self.list.value)
        if note and shell.may_write():
            flow(NoteFlows(shell, self._view, [note], self._load))

    def action_forget_note(self) -> None:
        self._curate(NoteFlows.forget)

    def action_rename_note(self) -> None:
        self._curate(NoteFlows.rename)

    def action_merge_note(self) -> None:
        self._curate(NoteFlows.merge)

    def action_fold(self) -> None:
        shell, note = shell_of(self), self.list.value
        entry = draft_entry(note)

        def folded(_: None) -> None:
            self._folded.add(note.digest)
            shell.tell("It is in the draft. The next close accepts the note.")
            self._load()

        def fold() -> None:
            work = partial(fold_into_draft, shell.loader, entry)
            shell.jobs.start(self, "fold", work, folded, must_finish=True)

        if shell.may_write():
            edit_entry(shell, entry, fold, "Put into the Draft")

    def action_resolve(self) -> None:
        self._accept([self.list.value], f"“{self._title_of(self.list.value)}”")

    def action_resolve_all(self) -> None:
        self._accept(self._harmless, count(len(self._harmless), "note"))

    def _accept(self, entries: Sequence[InboxEntry], name: str) -> None:
        shell = shell_of(self)

        def accepted() -> None:
            shell.tell(f"✓ Accepted {name}. The history can take it back.")
            self._load()

        write_unless_files_change(shell, propose_resolve(shell.loader, entries), accepted)

    def action_ignore(self) -> None:
        shell, entry = shell_of(self), self.list.value

        def ignore(answers: Answers | None) -> None:
            if answers:
                write_unless_files_change(
                    shell, propose_ignore(shell.loader, [entry], answers["reason"]), self._load
                )

        if shell.may_write():
            shell.push_screen(
                Form(
                    f"Ignore {entry.path.name} for good",
                    [Field("reason", "Reason", is_required=True)],
                ),
                ignore,
            )

    def action_restore(self) -> None:
        shell = shell_of(self)
        preview(shell, propose_restore(shell.loader, [self.list.value]), self._load)

    def action_restore_all(self) -> None:
        shell = shell_of(self)
        preview(shell, propose_restore(shell.loader, self._deleted), self._load)
