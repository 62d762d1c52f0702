"""Reading a transcript into events."""

from __future__ import annotations

from collections.abc import Callable, Container
from pathlib import Path

from strata_tui.errors import UnreadableError
from strata_tui.host.files import names_in
from strata_tui.model.session import (
    EDIT_TOOLS,
    Compaction,
    Conversation,
    Event,
    Prompt,
    PullRequest,
    Reply,
    ToolCall,
)
from strata_tui.transcripts.claude.prompts import typed_prompt, without_reminders
from strata_tui.transcripts.claude.records import ContentBlock, Record, text_in
from strata_tui.transcripts.claude.stream import RecordStream

_TOOLS_WITH_RESULTS = ("TaskCreate", "AskUserQuestion", "ExitPlanMode")
_TOOLS_WITH_OUTPUT = frozenset({"Bash", "Write", *_TOOLS_WITH_RESULTS})
_REFUSALS = ("The user doesn't want to", "Permission to use", "Claude requested permissions")
_SYNTHETIC = "<synthetic>"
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
    stream, reader = RecordStream(path, start), _EventReader(seen)
    conversation, known = reader.conversation, 0
    for record in stream:
        if end is not None and stream.offset > end:
            break
        reader.take(record)
        if enough and len(conversation.events) > known:
            known = len(conversation.events)
            if enough(conversation):
                break
    conversation.end, conversation.damaged_lines = stream.offset, stream.damaged_lines
    return reader.finish()


def subagent_edits(transcript: Path) -> list[ToolCall]:
    """The edits of the subagents that a session started, which have transcripts of their own."""
    folder, edits = transcript.with_suffix("") / "subagents", []
    for name in names_in(folder):
        try:
            calls = read_conversation(folder / name).of(ToolCall) if name.endswith(".jsonl") else []
        except UnreadableError:
            continue
        edits += [call for call in calls if call.tool in EDIT_TOOLS]
    return edits


class _EventReader:
    def __init__(self, seen: Container[str]) -> None:
        self.conversation = Conversation()
        self._seen = seen
        self._lineage = Lineage()
        self._calls: dict[str, ToolCall] = {}
        self._queue: list[str] = []
        self._titles = {"custom": "", "ai": ""}
        self._summaries: list[tuple[str, str]] = []

    def take(self, record: Record) -> None:
        if record.uuid and (not self._lineage.add(record) or record.uuid in self._seen):
            return
        if not self.conversation.cwd:
            self.conversation.cwd = record.cwd
        if record.team_name:
            return
        if record.type == "assistant":
            self._take_assistant(record)
        elif record.type == "user":
            self._take_user(record)
        elif record.type != "progress" and not record.is_sidechain:
            self._take_bookkeeping(record)

    def _add(self, event: Event, record: Record) -> None:
        event.uuid, event.time = record.uuid, record.time
        self.conversation.events.append(event)

    def _take_assistant(self, record: Record) -> None:
        if record.is_api_error_message or (record.message and record.message.model == _SYNTHETIC):
            return
        for block in record.blocks():
            if block.type == "tool_use":
                if not record.is_sidechain or block.name in EDIT_TOOLS:
                    call = self._calls[block.id] = ToolCall(block.name, dict(block.input or {}))
                    self._add(call, record)
            elif block.type == "text" and not record.is_sidechain and (text := block.text.strip()):
                self._add(Reply(text[:_TEXT_KEPT]), record)

    def _take_user(self, record: Record) -> None:
        blocks, is_result = record.blocks(), False
        for block in blocks:
            if block.type == "tool_result":
                is_result = True
                if call := self._calls.pop(block.tool_use_id, None):
                    _answer(call, block, record)
        if is_result or record.is_meta or record.is_sidechain:
            return
        if record.is_compact_summary:
            self._add(Compaction(text_in(blocks)[:_TEXT_KEPT]), record)
        elif prompt := typed_prompt([b.text[:_TEXT_KEPT] for b in blocks if b.type == "text"]):
            self._lineage.add_prompt(record.uuid)
            self._add(prompt, record)

    def _take_bookkeeping(self, record: Record) -> None:
        if record.attachment and record.attachment.type == "queued_command":
            self._interject(text_in(record.attachment.prompt), record)
        elif record.type == "queue-operation":
            # Older clients keep a message typed mid-turn only here: queued, then removed.
            if record.operation == "enqueue":
                self._queue.append(text_in(record.content))
            elif record.operation == "popAll":
                self._queue.clear()
            elif self._queue and (text := self._queue.pop(0)) and record.operation == "remove":
                self._interject(text, record)
        elif record.type == "pr-link" and record.pr_number is not None:
            self._add(PullRequest(str(record.pr_number), record.pr_url), record)
        elif record.type == "summary":
            self._summaries.append((record.leaf_uuid, record.summary))
        for source, title in (("custom", record.custom_title), ("ai", record.ai_title)):
            self._titles[source] = title or self._titles[source]

    def _interject(self, text: str, record: Record) -> None:
        prompt = typed_prompt([text[:_TEXT_KEPT]])
        recent = (e.text for e in self.conversation.events[-8:] if isinstance(e, Prompt))
        if prompt and not prompt.text.startswith('{"') and prompt.text not in recent:
            prompt.interjected = True
            self._add(prompt, record)

    def finish(self) -> Conversation:
        conversation, abandoned = self.conversation, self._lineage.abandoned()
        conversation.uuids = self._lineage.parents.keys()
        if abandoned:
            conversation.events = [e for e in conversation.events if e.uuid not in abandoned]
        turn = 0
        for event in conversation.events:
            turn += isinstance(event, Prompt) and not event.interjected
            event.turn = turn
        # A summary record often describes another session, whose last record it names.
        own = [text for leaf, text in self._summaries if leaf in conversation.uuids]
        conversation.title = self._titles["custom"] or self._titles["ai"] or "".join(own[-1:])
        return conversation


def _answer(call: ToolCall, block: ContentBlock, record: Record) -> None:
    is_read = block.is_error or call.tool in _TOOLS_WITH_OUTPUT
    text = without_reminders(block.output()).strip() if is_read else ""
    if not block.is_error:
        call.outcome = "ok"
    elif record.tool_denial_kind or text.startswith(_REFUSALS):
        call.outcome = "refused"
        said = record.user_feedback or text.partition("the user said:\n")[2]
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


class Lineage:
    """The records' parents, in file order."""

    def __init__(self) -> None:
        self.parents: dict[str, str] = {}
        # For each record that is no message, the message that it follows.
        self._asides: dict[str, str | None] = {}
        self._prompt_after: dict[str, str] = {}
        self._replaced: set[str] = set()

    def add(self, record: Record) -> bool:
        """Note a record, and say whether it is new. One written again keeps its first place."""
        if record.uuid in self.parents:
            return False
        parent = record.parent_uuid or record.logical_parent_uuid or ""
        if record.type not in ("user", "assistant"):
            is_adrift = not parent and record.type == "system"
            self._asides[record.uuid] = None if is_adrift else self._message_at(parent)
        self.parents[record.uuid] = parent
        return True

    def _message_at(self, parent: str) -> str | None:
        """Looking through the records in between. Empty at the start, `None` where unknown."""
        if parent in self._asides:
            return self._asides[parent]
        return parent if not parent or parent in self.parents else None

    def add_prompt(self, uuid: str) -> None:
        """Note that the record just added is something that the person typed."""
        point = self._message_at(self.parents[uuid]) if uuid else None
        if point is None:
            return
        if earlier := self._prompt_after.get(point):
            self._replaced.add(earlier)
        self._prompt_after[point] = uuid

    def abandoned(self) -> set[str]:
        """The replaced prompts and all that followed from them."""
        found = set(self._replaced)
        for uuid, parent in self.parents.items() if found else ():
            if parent in found:
                found.add(uuid)
        # A transcript whose records have no parents at all is one line, not many rewinds.
        return found if any(self.parents.values()) else set()
