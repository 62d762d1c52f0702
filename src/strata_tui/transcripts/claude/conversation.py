"""Reading a transcript into events, from its start or from where a reading stopped."""

from __future__ import annotations

from pathlib import Path

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from strata_tui.model.session import (
    START,
    USUAL,
    Compaction,
    Conversation,
    Cursor,
    Event,
    Extent,
    Prompt,
    PullRequest,
    Reply,
    Tool,
    ToolCall,
    in_turns,
    opens_turn,
)
from strata_tui.transcripts import thinning
from strata_tui.transcripts.claude.background import endings_in, task_started
from strata_tui.transcripts.claude.prompts import typed_prompt
from strata_tui.transcripts.claude.records import Content, Record, RecordStream, text_in
from strata_tui.transcripts.claude.reports import report_of, reports_in
from strata_tui.transcripts.claude.rewinds import Lineage
from strata_tui.transcripts.claude.titles import Titles
from strata_tui.transcripts.claude.tools import take_result, tool_call
from strata_tui.transcripts.values import TEXT_KEPT, two_ends

# A message typed mid-turn is recorded twice, within this many events.
_ECHO_WITHIN = 8
_MOST_RECORDS = 200_000


class _Progress(Struct):
    """All that later records need of earlier ones: a cursor's state."""

    lineage: Lineage = field(default_factory=Lineage)
    open_calls: dict[str, ToolCall] = {}
    # The call that started each background task.
    tasks: dict[str, str] = {}
    # The prompts that opened a turn, and the text of the last few events if they were prompts.
    turns: list[str] = []
    recent: list[str | None] = []
    queue: list[str] = []
    cwd: str = ""
    titles: Titles = field(default_factory=Titles)
    summaries: list[tuple[str, str]] = []
    damaged_lines: int = 0


def read_transcript(path: Path, cursor: Cursor = START, extent: Extent = USUAL) -> Conversation:
    """`readers.read_conversation`, for one of Claude Code's files."""
    stream, reader = RecordStream(path, cursor.offset), _EventReader(cursor, extent)
    checked, enough = cursor.offset, extent.enough
    for records in stream.lines(extent.end):
        known = len(reader.events)
        for record in records:
            reader.take(record)
        if enough and len(reader.events) > known and enough(Conversation(reader.events[known:])):
            break
        if stream.offset - checked > thinning.BYTES_BETWEEN_CHECKS:
            checked = stream.offset
            reader.stay_in_bounds()
    if not extent.is_whole and reader.misjudged_a_rewind():
        return replace(read_transcript(path, START, extent), is_from_start=True)
    return reader.finish(stream)


def _said(event: Event) -> str | None:
    return event.text + event.pasted if isinstance(event, Prompt) else None


class _EventReader:
    def __init__(self, cursor: Cursor, extent: Extent) -> None:
        # A copy, so that the same cursor can be read from again.
        self._state = msgspec.convert(msgspec.to_builtins(cursor.state or {}), _Progress)
        self._were_open = [(call, replace(call)) for call in self._state.open_calls.values()]
        self._were_abandoned = self._state.lineage.abandoned()
        self._seen, self._is_whole = extent.seen, extent.is_whole
        self.events: list[Event] = []
        self._scale = thinning.Scale()

    def take(self, record: Record) -> None:
        state = self._state
        state.titles.take(record)
        if record.uuid and not state.lineage.add(record):
            return
        state.cwd = state.cwd or record.cwd
        if record.type == "assistant":
            self._take_assistant(record)
        elif record.type == "user":
            self._take_user(record)
        elif record.type != "progress" and not record.is_delegated:
            self._take_bookkeeping(record)

    def _add(self, event: Event, record: Record) -> None:
        event.uuid, event.time = record.uuid, record.time
        if self._is_whole:
            event.copy_of = record.first_id if record.forked_from else ""
            if record.is_delegated:
                event.by = "subagent" if record.is_sidechain else "team"
        if record.uuid not in self._seen and record.first_id not in self._seen:
            self.events.append(event)

    def _take_assistant(self, record: Record) -> None:
        if not record.is_from_the_model:
            return
        is_wanted = not record.is_delegated or (self._is_whole and not record.is_sidechain)
        for block in record.blocks():
            if block.type == "tool_use":
                call = tool_call(block.name, block.id, block.input or {})
                if is_wanted or call.kind is Tool.EDIT:
                    self._state.open_calls[block.id] = call
                    self._add(call, record)
            elif block.type == "text" and is_wanted and (text := block.text.strip()):
                self._add(Reply(text[:TEXT_KEPT]), record)

    def _take_user(self, record: Record) -> None:
        blocks, is_result = record.blocks(), False
        for block in blocks:
            if block.type == "tool_result":
                is_result = True
                if call := self._state.open_calls.pop(block.tool_use_id, None):
                    take_result(call, block, record)
                    self._wait_if_in_background(call, record)
                    if self._is_whole and (report := report_of(call, block, record)):
                        self._add(report, record)
        if is_result or record.is_sidechain:
            return
        self._take_reports(blocks, record)
        if record.is_meta or record.is_delegated:
            return
        if record.is_compact_summary:
            self._add(Compaction(text_in(blocks)[:TEXT_KEPT]), record)
        elif prompt := typed_prompt([b.text for b in blocks if b.type == "text"]):
            self._state.lineage.add_prompt(record)
            self._add(prompt, record)
        else:
            self._take_endings(text_in(blocks))

    def _take_reports(self, content: Content, record: Record) -> None:
        for report in reports_in(text_in(content)) if self._is_whole else ():
            self._add(report, record)

    def _wait_if_in_background(self, call: ToolCall, record: Record) -> None:
        if call.kind is not Tool.SHELL or call.outcome != "ok":
            return
        if (task := task_started(call.output, record)) or call.in_background:
            call.outcome, call.output, call.in_background = "unanswered", "", True
            self._state.open_calls[call.id], self._state.tasks[task] = call, call.id

    def _take_endings(self, text: str) -> None:
        state = self._state
        for ending in endings_in(text):
            call = state.open_calls.get(ending.call or state.tasks.pop(ending.task, ""))
            if call and call.in_background:
                ending.complete(state.open_calls.pop(call.id))

    def _take_bookkeeping(self, record: Record) -> None:
        queue = self._state.queue
        if record.attachment and record.attachment.type == "queued_command":
            self._take_endings(text_in(record.attachment.prompt))
            self._take_reports(record.attachment.prompt, record)
            self._interject(text_in(record.attachment.prompt), record)
        elif record.type == "queue-operation":
            # Older clients keep a message typed mid-turn only here: queued, then removed.
            if record.operation == "enqueue":
                self._take_endings(text := text_in(record.content))
                queue.append(two_ends(text, TEXT_KEPT))
            elif record.operation == "popAll":
                queue.clear()
            elif queue and (text := queue.pop(0)) and record.operation == "remove":
                self._interject(text, record)
        elif record.type == "pr-link" and record.pr_number is not None:
            self._add(PullRequest(str(record.pr_number), record.pr_url), record)
        elif record.type == "last-prompt":
            self._state.lineage.add_leaf(record)
        elif record.type == "summary":
            self._state.summaries.append((record.leaf_uuid, record.summary[:TEXT_KEPT]))

    def _recent(self) -> list[str | None]:
        said = map(_said, self.events[-_ECHO_WITHIN:])
        return [*self._state.recent, *said][-_ECHO_WITHIN:]

    def _interject(self, text: str, record: Record) -> None:
        prompt = typed_prompt([text])
        if prompt and not prompt.text.startswith('{"') and _said(prompt) not in self._recent():
            prompt.interjected = True
            self._add(prompt, record)

    def stay_in_bounds(self) -> None:
        """Give up what matters least, once there is more than a real session comes to."""
        state, lineage = self._state, self._state.lineage
        is_long = len(lineage.parents) > _MOST_RECORDS
        if not self._is_whole and (self._scale.is_heavy(self.events) or is_long):
            self.events = self._scale.lightened(self.events, lineage.abandoned())
        if is_long:
            lineage.forget_all_but(_MOST_RECORDS // 2)
        thinning.keep_latest(state.open_calls)
        thinning.keep_latest(state.tasks)
        del state.queue[: -thinning.MOST_WAITING], state.summaries[: -thinning.MOST_WAITING]

    def misjudged_a_rewind(self) -> bool:
        """Whether an earlier reading left out turns that were a second terminal's."""
        lineage = self._state.lineage
        return any(u in lineage.parents and u not in lineage.branches for u in self._were_abandoned)

    def finish(self, stream: RecordStream) -> Conversation:
        state = self._state
        abandoned, uuids = state.lineage.abandoned(), state.lineage.parents.keys()
        turn = sum(uuid not in abandoned for uuid in state.turns)
        kept = [event for event in self.events if self._is_whole or event.uuid not in abandoned]
        events = in_turns(kept, turn, abandoned)
        state.turns += [event.uuid for event in events if opens_turn(event)]
        state.recent = self._recent()
        state.damaged_lines += stream.damaged_lines
        # A summary record often describes another session, whose last record it names.
        own = "".join([text for leaf, text in state.summaries if leaf in uuids][-1:])
        return Conversation(
            events,
            state.titles.own or own,
            state.cwd,
            Cursor(stream.offset, state),
            state.damaged_lines + stream.ends_torn,
            [call for call, before in self._were_open if call != before],
            abandoned,
            left_out=self._scale.left_out,
        )
