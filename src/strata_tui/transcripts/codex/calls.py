"""Codex's tool calls, each paired with whichever record first tells how it ended."""

from __future__ import annotations

import os
import shlex
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from strata_tui.documents.json_objects import object_in
from strata_tui.model.session import Answer, Outcome, Task, Tool, ToolCall
from strata_tui.transcripts.codex.patches import Files, files_changed, files_in, files_in_command
from strata_tui.transcripts.codex.records import Body, text_in
from strata_tui.transcripts.codex.results import Result, patch_outcome, result_of
from strata_tui.transcripts.questions import options_of
from strata_tui.transcripts.thinning import keep_latest
from strata_tui.transcripts.values import OUTPUT_KEPT, TEXT_KEPT, as_text, objects_in, two_ends

_SHELLS = ("shell", "shell_command", "exec_command", "container.exec", "local_shell")
_PATCH, _POLL = "apply_patch", "write_stdin"
# A command's end can be recorded after its output, by at most this many other calls.
_LATE_BY = 64


class _Waiting(Struct):
    call: ToolCall
    # A slow command's id, and what it has printed so far.
    process: str = ""
    printed: str = ""
    # By the id that its answer will have.
    questions: dict[str, str] = {}


class OpenCalls(Struct):
    """The calls that await their end. A patch's edits are only given once it has ended."""

    waiting: dict[str, _Waiting] = {}
    patches: dict[str, Files] = {}
    # The process that each call of `write_stdin` asks after.
    polls: dict[str, str] = {}
    ended: dict[str, None] = {}

    def begin(self, body: Body, cwd: str) -> list[ToolCall]:
        key, name = body.key, body.name
        given = body.action if isinstance(body.action, dict) else object_in(body.arguments)
        self.ended.pop(key, None)
        if name == _POLL:
            self.polls[key] = str(given.get("session_id"))
        elif name == _PATCH:
            self.patches[key] = files_in(body.input or as_text(given.get("input")), cwd)
        elif name not in _SHELLS:
            self.waiting[key] = _other_call(name, given)
            return [self.waiting[key].call]
        else:
            command = _command_line(given.get("cmd") or given.get("command"))
            folder = os.path.normpath(os.path.join(cwd, as_text(given.get("workdir"))))
            if files := files_in_command(command, folder):
                self.patches[key] = files
            else:
                self.waiting[key] = _Waiting(_shell_call(name, command, folder))
                return [self.waiting[key].call]
        return []

    def take_output(self, body: Body) -> list[ToolCall]:
        key, output = body.key, text_in(body.output)
        if key in self.patches:
            return self._edits(key, self.patches[key], patch_outcome(output))
        if key in self.polls:
            process, result = self.polls.pop(key), result_of(output)
            # A poll that went wrong says nothing of the command.
            if result.process or result.exit_code is not None:
                self._take_result(self._started(process), result)
        elif key in self.waiting and self.waiting[key].call.kind is not Tool.SHELL:
            _answer(self.waiting.pop(key), output)
        elif key in self.waiting:
            self._take_result(key, result_of(output))
        return []

    def _started(self, process: str) -> str:
        return next((k for k, each in self.waiting.items() if each.process == process), "")

    def take_command_end(self, body: Body) -> list[ToolCall]:
        """A command that a script or the person ran has no call, only this."""
        key = body.key
        if key in self.ended or key in self.patches or body.source == "unified_exec_interaction":
            return []
        new = []
        if key not in self.waiting:
            name = "user_shell" if body.source == "user_shell" else "exec_command"
            cwd = body.cwd or ""
            folder = unquote(cwd.removeprefix("file://")) if cwd.startswith("file://") else cwd
            new = [_shell_call(name, _command_line(body.command), folder)]
            self.waiting[key] = _Waiting(new[0])
        is_declined = body.status == "declined"
        result = Result(body.aggregated_output or "", body.exit_code)
        self.waiting[key].printed = ""
        self._take_result(key, Result(is_refusal=True) if is_declined else result)
        return new

    def take_patch_end(self, body: Body, cwd: str) -> list[ToolCall]:
        if body.key in self.ended:
            return []
        is_applied = body.status == "completed" if body.success is None else body.success
        outcome: Outcome = (
            "ok" if is_applied else "refused" if body.status == "declined" else "slip"
        )
        files = files_changed(body.changes, cwd) or self.patches.get(body.key, [])
        return self._edits(body.key, files, outcome)

    def _edits(self, key: str, files: Files, outcome: Outcome) -> list[ToolCall]:
        self.patches.pop(key, None)
        self._note_end(key)
        return [
            ToolCall(Tool.EDIT, _PATCH, outcome=outcome, path=path, creates_file=is_new)
            for path, is_new in files
        ]

    def _take_result(self, key: str, result: Result) -> None:
        if not (waiting := self.waiting.get(key)):
            return
        call, printed = waiting.call, two_ends(waiting.printed + result.printed, OUTPUT_KEPT)
        if result.process:
            call.in_background, waiting.process, waiting.printed = True, result.process, printed
            return
        call.outcome = result.outcome
        call.output = (f"Exit code {result.exit_code}\n" * bool(result.exit_code) + printed).strip()
        del self.waiting[key]
        self._note_end(key)

    def _note_end(self, key: str) -> None:
        self.ended[key] = None
        if len(self.ended) > _LATE_BY:
            del self.ended[next(iter(self.ended))]

    def stay_in_bounds(self) -> None:
        for waiting in (self.waiting, self.patches, self.polls):
            keep_latest(waiting)


def _command_line(command: object) -> str:
    """The script, where the arguments only hand one to a shell."""
    if not isinstance(command, list):
        return as_text(command)
    words = list(map(as_text, command))
    is_script = len(words) == 3 and words[0].endswith("sh") and words[1] in ("-c", "-lc")
    return words[2] if is_script else shlex.join(words)


def _shell_call(name: str, command: str, folder: str) -> ToolCall:
    return ToolCall(Tool.SHELL, name, command=two_ends(command, TEXT_KEPT), folder=folder)


def _other_call(name: str, given: dict[str, Any]) -> _Waiting:
    """Until it is answered, a question's `answers` are its options."""
    if name == "update_plan":
        steps = ((as_text(s.get("step")), s) for s in objects_in(given.get("plan")))
        tasks = [Task(text, text, as_text(step.get("status"))) for text, step in steps if text]
        return _Waiting(ToolCall(Tool.LIST_TASKS, name, tasks=tasks))
    if name != "request_user_input":
        return _Waiting(ToolCall(Tool.OTHER, name))
    asked = list(objects_in(given.get("questions")))
    questions = {as_text(each.get("id")): as_text(each.get("question")) for each in asked}
    return _Waiting(ToolCall(Tool.QUESTION, name, answers=options_of(asked)), questions=questions)


def _answer(waiting: _Waiting, output: str) -> None:
    call = waiting.call
    if call.kind is Tool.QUESTION:
        given = object_in(output).get("answers")
        answers = given if isinstance(given, dict) else {}
        offered = {(each.question, each.choice): each.description for each in call.answers}
        call.outcome, call.answers = "ok" if answers else "slip", []
        for key, question in waiting.questions.items():
            chosen = answer.get("answers") if isinstance(answer := answers.get(key), dict) else None
            if isinstance(chosen, list) and (choice := ", ".join(map(as_text, chosen))):
                call.answers.append(Answer(question, choice, offered.get((question, choice), "")))
    elif call.kind is Tool.LIST_TASKS:
        call.outcome = "ok" if output.startswith("Plan updated") else "slip"
    else:
        call.outcome = "slip" if output.startswith("Script failed") else "ok"
