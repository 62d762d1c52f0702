"""The browser's keys."""

from __future__ import annotations

import os
from functools import partial

from strata_tui.model.session import ToolCall
from strata_tui.search.passages import file_name
from strata_tui.search.turn_index import TurnIndex
from strata_tui.sessions.as_markdown import as_markdown
from strata_tui.sessions.catalog import whole_text
from strata_tui.ui.actions import bindings, labels
from strata_tui.ui.browser import flows
from strata_tui.ui.browser.blocks import Spot, markdown_of
from strata_tui.ui.browser.listing import BrowserListing
from strata_tui.ui.dialogs.questions import Answers, Choice, Field, Form
from strata_tui.ui.flows.keeping import offer_keeping
from strata_tui.ui.shell import shell_of
from strata_tui.ui.view import View
from strata_tui.ui.wizard.screen import open_wizard

_ON_A_CONVERSATION = ("resume_session", "forget_session", "copy_markdown", "find")
_ON_A_PASSAGE = ("note_passage", "bury_passage")


class BrowserScreen(BrowserListing):
    """With a `spot` it opens on that turn, and Esc leads straight back."""

    BINDINGS = bindings("Sessions", "Other screens")

    def __init__(
        self, view: View, spot: Spot | None = None, index: TurnIndex | None = None
    ) -> None:
        super().__init__(view, spot, index)
        self._came_for_a_turn = spot is not None
        self._finding_from = 0

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        listed, is_typing = self.listed, self.focused is self.box
        if action in _ON_A_CONVERSATION:
            return bool(listed) and not self.trail
        if action in _ON_A_PASSAGE:
            # While a search is on, the note's key goes to the next match.
            is_taken = action == "note_passage" and bool(self.finder.typed)
            return (
                self.focused is self.conversation
                and bool(self.conversation.passage)
                and not is_taken
            )
        if action in ("next_match", "previous_match"):
            return bool(self.finder.typed) and not self.trail
        if action == "close_conversation":
            return bool(listed and not listed.is_closed) and not self.trail
        if action == "keep_sessions":
            return self.shelf.could_keep and self.is_own
        return action != "switch_side" or (bool(self.list.row) and not is_typing)

    def key_labels(self) -> dict[str, str]:
        """The list offers what concerns a whole session, and the conversation its passages."""
        pane = self.conversation
        if self.focused is self.list:
            return {"open": "read" * bool(self.list.row), **labels("resume_session"), "find": ""}
        if self.focused is not pane:
            return {}
        opens = "follow" if pane.link else "unfold" * bool(pane.block and pane.block.holds)
        opens = "fold" if pane.is_in_open_fold else opens
        first = labels("next_match", "previous_match")
        return first | {
            "open": opens,
            **labels("resume_session"),
            "keep_sessions": "",
            "close_conversation": "",
            "forget_session": "",
        }

    def action_back(self) -> None:
        if self.focused is self.box or (self.finder.typed and not self.trail):
            self.finder.find("")
            self.go(self.is_reading)
        elif self.trail:
            self.trail.pop()
            self.show_page()
        elif self.is_reading and self.conversation.selected_from is not None:
            self.conversation.action_select_passage()
        elif self.is_reading and not self._came_for_a_turn:
            self.go(False)
        elif self.file and not self.is_reading:
            self.narrow_to("")
        else:
            self.dismiss(None)

    def action_switch_side(self) -> None:
        self._came_for_a_turn = False
        self.go(not self.is_reading)

    def action_find(self) -> None:
        self.go(True)
        self._finding_from, self.box.value, self.box.display = self.conversation.cursor, "", True
        self.set_focus(self.box)

    def on_input_changed(self) -> None:
        self.spot = None
        self.finder.find(self.box.value, self._finding_from)

    def on_input_submitted(self) -> None:
        self.go(True)

    def action_next_match(self) -> None:
        self.finder.step(1)

    def action_previous_match(self) -> None:
        self.finder.step(-1)

    def action_resume_session(self) -> None:
        if listed := self.listed:
            flows.resume(shell_of(self), listed, listed.id in self.rows.live)

    def _is_writable(self) -> bool:
        """Memory is written only in the project on show."""
        if not self.is_own:
            shell, name = shell_of(self), self.loader.workspace.project.name
            shell.tell(
                f"It belongs to {name}. {shell.key('projects')} on the main screen goes there."
            )
        return self.is_own

    def action_close_conversation(self) -> None:
        if (listed := self.listed) and self._is_writable():
            open_wizard(shell_of(self), only=(listed.unclosed or listed).id)

    def action_note_passage(self) -> None:
        if self._is_writable():
            flows.keep_as_note(shell_of(self), self.conversation.take_passage())

    def action_bury_passage(self) -> None:
        if self._is_writable():
            flows.keep_as_dead_end(shell_of(self), self.conversation.take_passage())

    def action_copy_markdown(self) -> None:
        if self.listed and self.focused is self.conversation and self.conversation.passage:
            text = markdown_of(self.conversation.take_passage())
            flows.copy_markdown(shell_of(self), self.listed, text)
        else:
            self._copy_conversation()

    def _copy_conversation(self) -> None:
        shell, listed, reading = shell_of(self), self.listed, self.readings.shown
        if not (listed and reading):
            return

        def work() -> str:
            is_read = reading.text.is_complete and not reading.problem
            text = reading.text if is_read else whole_text(self.loader.workspace, listed)
            return as_markdown(listed, text, text.events)

        shell.jobs.start(self, "copy", work, partial(flows.copy_markdown, shell, listed))

    def action_forget_session(self) -> None:
        def forgotten() -> None:
            self._came_for_a_turn = False
            self.go(False)
            self.load()
            shell_of(self).indexing.refresh(all_projects=not self.is_own)

        if listed := self.listed:
            title = self.rows.names.of(listed)[0]
            flows.forget(shell_of(self), self.loader.workspace, listed, title, forgotten)

    def action_keep_sessions(self) -> None:
        offer_keeping(shell_of(self), self.keep_now)

    def action_sessions_of_file(self) -> None:
        """The file under the cursor, else one of those in the conversation, else a typed one."""
        pane, files = self.conversation, list[str]()
        if self.listed and self.focused is pane:
            near, whole = (
                [b.event for b in blocks if isinstance(b.event, ToolCall)]
                for blocks in (pane.passage, pane.blocks)
            )
            paths = [call.path for call in near if call.path]
            if len(set(paths)) == 1:
                self._narrow(self._from_root(paths[0]))
                return
            files = list(dict.fromkeys(paths or (call.path for call in whole if call.is_edit)))
        if files:
            options = [(name, name, "") for name in map(self._from_root, files)]
            choice = Choice("Sessions that changed…", [*options, ("", "Another path", "")])
            self.app.push_screen(choice, self._chosen)
        else:
            self._chosen("")

    def _from_root(self, path: str) -> str:
        """As the index has it, so that it is the same file in every worktree."""
        roots = [str(root) for root in self.loader.workspace.project.worktrees]
        roots = [
            *sorted(roots, key=len, reverse=True),
            self.listed.session.cwd if self.listed else "",
        ]
        return next((name for root in roots if (name := file_name(path, root)) != path), path)

    def _chosen(self, file: str | None) -> None:
        def typed(answers: Answers | None) -> None:
            if answers:
                path = answers["path"]
                whole = str(self.loader.workspace.places.expand(path)) if path[0] == "~" else path
                self._narrow(self._from_root(os.path.normpath(whole)))

        if file:
            self._narrow(file)
        elif file is not None:
            field = Field("path", "A file or a folder, or the end of a path", is_required=True)
            self.app.push_screen(Form("Sessions that changed…", [field], verb="list"), typed)

    def _narrow(self, file: str) -> None:
        self._came_for_a_turn = False
        self.go(False)
        self.narrow_to(file)
