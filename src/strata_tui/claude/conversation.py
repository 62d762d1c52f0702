"""Reading a transcript into events."""

from __future__ import annotations

from collections.abc import Callable, Container
from pathlib import Path
from typing import Any

from strata_tui.claude.events import (
    EDIT_TOOLS,
    Call,
    Compaction,
    Conversation,
    Event,
    Prompt,
    PullRequest,
    Reply,
)
from strata_tui.claude.records import Record, RecordStream, as_text, text_in
from strata_tui.claude.rewinds import Lineage
from strata_tui.claude.typed import typed_prompt, without_reminders
from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in

_TOOLS_WITH_RESULTS = ("TaskCreate", "AskUserQuestion", "ExitPlanMode")
_ARGUMENTS_KEPT = [
    "command",
    "file_path",
    "notebook_path",
    "todos",
    "subject",
    "taskId",
    "status",
    "plan",
    "questions",
]
_REFUSALS = ("The user doesn't want to", "Permission to use", "Claude requested permissions")
_OUTPUT_KEPT = 4_000
_TEXT_KEPT = 40_000


def read_conversation(
    path: Path,
    start: int = 0,
    seen: Container[str] = (),
    enough: Callable[[Conversation], bool] | None = None,
    end: int | None = None,
) -> Conversation:
    """The events between two bytes, leaving out records in `seen`.

    `enough` is asked after each new event, for callers that want only the opening.
    """
    stream, reader = RecordStream(path, start), _Reader(seen)
    conversation = reader.conversation
    for record in stream:
        if end is not None and stream.offset > end:
            break
        known = len(conversation.events)
        reader.take(record)
        if enough and len(conversation.events) > known and enough(conversation):
            break
    conversation.end, conversation.damaged_lines = stream.offset, stream.damaged_lines
    return reader.finish()


def subagent_edits(transcript: Path) -> list[Call]:
    """The edits of the subagents that a session started, which have transcripts of their own."""
    folder, edits = transcript.with_suffix("") / "subagents", []
    for name in names_in(folder):
        try:
            calls = read_conversation(folder / name).of(Call) if name.endswith(".jsonl") else []
        except UnreadableError:
            continue
        edits += [call for call in calls if call.tool in EDIT_TOOLS]
    return edits


class _Reader:
    def __init__(self, seen: Container[str]) -> None:
        self.conversation = Conversation()
        self._seen = seen
        self._lineage = Lineage()
        self._calls: dict[str, Call] = {}
        self._queue: list[str] = []
        self._titles = {"custom": "", "ai": ""}
        self._summaries: list[tuple[str, str]] = []

    def take(self, record: Record) -> None:
        uuid = as_text(record.uuid)
        if uuid:
            is_repeat = uuid in self.conversation.uuids or uuid in self._seen
            self.conversation.uuids.add(uuid)
            self._lineage.add(record)
            if is_repeat:
                return
        self.conversation.cwd = self.conversation.cwd or as_text(record.cwd)
        if record.team_name:
            return
        if record.type == "assistant":
            self._take_assistant(record)
        elif record.type == "user":
            self._take_user(record)
        elif record.type != "progress" and not record.is_sidechain:
            self._take_bookkeeping(record)

    def _add(self, event: Event, record: Record) -> None:
        event.uuid, event.time = as_text(record.uuid), record.time
        self.conversation.events.append(event)

    def _take_assistant(self, record: Record) -> None:
        model = record.message.get("model") if isinstance(record.message, dict) else None
        if record.is_api_error_message or model == "<synthetic>":
            return
        for block in record.blocks():
            if block.get("type") == "tool_use":
                tool, given = as_text(block.get("name")), block.get("input")
                if record.is_sidechain and tool not in EDIT_TOOLS:
                    continue
                given = given if isinstance(given, dict) else {}
                call = Call(tool, {name: given[name] for name in _ARGUMENTS_KEPT if name in given})
                self._calls[as_text(block.get("id"))] = call
                self._add(call, record)
            elif not record.is_sidechain and (text := text_in([block]).strip()):
                self._add(Reply(text[:_TEXT_KEPT]), record)

    def _take_user(self, record: Record) -> None:
        blocks = record.blocks()
        results = [block for block in blocks if block.get("type") == "tool_result"]
        for block in results:
            if call := self._calls.pop(as_text(block.get("tool_use_id")), None):
                _answer(call, block, record)
        if results or record.is_meta or record.is_sidechain:
            return
        if record.is_compact_summary:
            self._add(Compaction(text_in(blocks)[:_TEXT_KEPT]), record)
        elif prompt := typed_prompt([text_in([block])[:_TEXT_KEPT] for block in blocks]):
            self._lineage.add_prompt(as_text(record.uuid))
            self._add(prompt, record)

    def _take_bookkeeping(self, record: Record) -> None:
        attachment = record.attachment if isinstance(record.attachment, dict) else {}
        if attachment.get("type") == "queued_command":
            self._interject(text_in(attachment.get("prompt")), record)
        elif record.type == "queue-operation":
            # Older clients keep a message typed mid-turn only here: queued, then removed.
            if record.operation == "enqueue":
                self._queue.append(text_in(record.content))
            elif record.operation == "popAll":
                self._queue.clear()
            elif self._queue and (text := self._queue.pop(0)) and record.operation == "remove":
                self._interject(text, record)
        elif record.type == "pr-link" and isinstance(record.pr_number, int | str):
            self._add(PullRequest(str(record.pr_number), as_text(record.pr_url)), record)
        elif record.type == "summary":
            self._summaries.append((as_text(record.leaf_uuid), as_text(record.summary)))
        for source, title in (("custom", record.custom_title), ("ai", record.ai_title)):
            self._titles[source] = as_text(title) or self._titles[source]

    def _interject(self, text: str, record: Record) -> None:
        prompt = typed_prompt([text[:_TEXT_KEPT]])
        recent = (e.text for e in self.conversation.events[-8:] if isinstance(e, Prompt))
        if prompt and not prompt.text.startswith('{"') and prompt.text not in recent:
            prompt.interjected = True
            self._add(prompt, record)

    def finish(self) -> Conversation:
        conversation, abandoned = self.conversation, self._lineage.abandoned()
        conversation.events = [e for e in conversation.events if e.uuid not in abandoned]
        turn = 0
        for event in conversation.events:
            turn += isinstance(event, Prompt) and not event.interjected
            event.turn = turn
        # A summary record often describes another session, whose last record it names.
        own = [text for leaf, text in self._summaries if leaf in conversation.uuids]
        conversation.title = self._titles["custom"] or self._titles["ai"] or "".join(own[-1:])
        return conversation


def _answer(call: Call, block: dict[str, Any], record: Record) -> None:
    is_read = block.get("is_error") or call.tool in ("Bash", "Write", *_TOOLS_WITH_RESULTS)
    text = without_reminders(text_in(block.get("content"))).strip() if is_read else ""
    if not block.get("is_error"):
        call.outcome = "ok"
    elif record.tool_denial_kind or text.startswith(_REFUSALS):
        call.outcome = "refused"
        said = as_text(record.user_feedback) or text.partition("the user said:\n")[2]
        call.comment = said.partition("\n\nNote: ")[0].strip()[:_OUTPUT_KEPT]
    else:
        call.outcome = "failed" if text.startswith("Exit code") else "slip"
    if call.tool == "Bash":
        half = _OUTPUT_KEPT // 2
        call.output = text if len(text) <= _OUTPUT_KEPT else f"{text[:half]}\n…\n{text[-half:]}"
    elif call.tool == "Write":
        call.output = text.partition("\n")[0][:_OUTPUT_KEPT]
    elif call.tool in _TOOLS_WITH_RESULTS:
        call.output, call.result = text[:_OUTPUT_KEPT], record.result()
