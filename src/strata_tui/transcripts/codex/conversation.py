"""Reading a session's rollouts into events, from the start or from where a reading stopped."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from strata_tui.documents.text import short_digest
from strata_tui.model.session import (
    START,
    USUAL,
    Compaction,
    Conversation,
    Cursor,
    Event,
    Extent,
    Reply,
    Report,
    Tool,
    ToolCall,
    in_turns,
    opens_turn,
)
from strata_tui.transcripts import thinning
from strata_tui.transcripts.codex.calls import OpenCalls
from strata_tui.transcripts.codex.heads import head_of
from strata_tui.transcripts.codex.history import History, Naming
from strata_tui.transcripts.codex.kinds import RecordKind
from strata_tui.transcripts.codex.records import Body, RolloutRecord
from strata_tui.transcripts.codex.rewinds import Standing
from strata_tui.transcripts.codex.titles import title_of
from strata_tui.transcripts.codex.words import ACCEPTANCE, prompt_of, reports_in, summary_of
from strata_tui.transcripts.values import TEXT_KEPT, moment_of

# A report can come twice, within this many others.
_ECHO_WITHIN = 16
IDS_IN_STATE = ("naming", "standing", "reported")


class _RolloutProgress(Struct):
    """All that later records need of earlier ones: a cursor's state."""

    naming: Naming = field(default_factory=Naming)
    standing: Standing = field(default_factory=Standing)
    calls: OpenCalls = field(default_factory=OpenCalls)
    # The plan that the next prompt may accept.
    plan: ToolCall | None = None
    reported: list[str] = []
    cwd: str = ""
    is_working: bool = False
    has_prompt: bool = False
    damaged_lines: int = 0


def read_rollout(path: Path, cursor: Cursor = START, extent: Extent = USUAL) -> Conversation:
    """`readers.read_conversation`, for the session whose latest file this is."""
    head, stream = head_of(path), History(path, cursor.offset)
    state = cursor.state or (_state_at(path, cursor.offset) if cursor.offset else {})
    reader = _RolloutReader(state, extent)
    checked, enough, own_from = cursor.offset, extent.enough, head.own_from if head else 0
    sufficing = ""
    for records in stream.lines(extent.end):
        for record in records:
            new = reader.take(record) if record.ordinal >= own_from else []
            if enough and new and not reader.stands(sufficing) and enough(Conversation(new)):
                sufficing = new[0].uuid
        if enough and reader.stands(sufficing) and not stream.awaits_edit:
            break
        if stream.offset - checked > thinning.BYTES_BETWEEN_CHECKS:
            checked = stream.offset
            reader.stay_in_bounds()
    reader.stay_in_bounds()
    read = reader.finish(stream)
    return replace(read, title=title_of(path, head.id), cwd=head.cwd) if head else read


@lru_cache(maxsize=16)
def _state_at(path: Path, offset: int) -> Any:
    """A record's id and folder depend on those before it. The turns are counted afresh."""
    state = read_rollout(path, START, Extent(_Everything(), offset)).cursor.state
    return replace(state, standing=Standing(), damaged_lines=0)


class _Everything:
    def __contains__(self, _: object) -> bool:
        return True


class _RolloutReader:
    def __init__(self, state: Any, extent: Extent) -> None:
        # A copy, so that the same cursor can be read from again.
        self._state = msgspec.convert(msgspec.to_builtins(state), _RolloutProgress)
        waiting = (each.call for each in self._state.calls.waiting.values())
        self._were_open = [(call, replace(call)) for call in (*waiting, self._state.plan) if call]
        self._seen, self._is_whole = extent.seen, extent.is_whole
        self._events: list[Event] = []
        self._scale = thinning.Scale()

    def take(self, record: RolloutRecord) -> list[Event]:
        """The events that it adds."""
        state, new = self._state, []
        name = state.naming.id_of(record)
        for number, event in enumerate(self._events_in(record)):
            event.uuid = f"{name}.{number}" if number else name
            event.time = moment_of(record.timestamp)
            if isinstance(event, ToolCall):
                event.id = event.uuid
            is_wanted = self._is_whole or not isinstance(event, Report)
            if is_new := is_wanted and event.uuid not in self._seen:
                new.append(event)
            state.standing.add(event.uuid, record.ordinal, opens_turn(event), is_new)
        self._events += new
        return new

    def stands(self, uuid: str) -> bool:
        return bool(uuid) and uuid not in self._state.standing.abandoned

    def _events_in(self, record: RolloutRecord) -> Sequence[Event]:
        state, body = self._state, record.body
        match record.kind:
            case RecordKind.CALL:
                return state.calls.begin(body, state.cwd)
            case RecordKind.OUTPUT:
                return state.calls.take_output(body) or self._reports(record)
            case RecordKind.COMMAND_END:
                return state.calls.take_command_end(body)
            case RecordKind.PATCH_END:
                return state.calls.take_patch_end(body, state.cwd)
            case RecordKind.PROMPT:
                return self._prompt(body)
            case RecordKind.REPLY if text := body.said.strip():
                return [Reply(text[:TEXT_KEPT])]
            case RecordKind.PLAN:
                state.plan = ToolCall(Tool.PLAN, "plan", plan=body.said.strip()[:TEXT_KEPT])
                return [state.plan]
            case RecordKind.COMPACTION if summary := summary_of(body.message):
                return [Compaction(summary)]
            case RecordKind.LETTER | RecordKind.MESSAGE:
                return self._reports(record)
            case RecordKind.TURN_START | RecordKind.TURN_END:
                state.is_working, state.has_prompt = record.kind is RecordKind.TURN_START, False
            case RecordKind.ROLLBACK:
                state.standing.roll_back(body.num_turns)
            case RecordKind.CONTEXT:
                state.cwd = body.cwd or state.cwd
            case RecordKind.META:
                state.cwd = body.cwd or state.cwd
                # Each file of a session is numbered on from the last record that it keeps.
                if body.history_mode == "paginated":
                    state.standing.cut_at(record.ordinal)
        return ()

    def _prompt(self, body: Body) -> list[Event]:
        state = self._state
        if not (prompt := prompt_of(body.said)):
            return []
        if state.plan and prompt.text == ACCEPTANCE:
            state.plan.outcome = "ok"
        prompt.interjected = state.is_working and state.has_prompt
        state.plan, state.has_prompt = None, True
        return [prompt]

    def _reports(self, record: RolloutRecord) -> list[Event]:
        reported, new = self._state.reported, list[Event]()
        for text in reports_in(record):
            if (digest := short_digest(text.encode(), 12)) not in reported:
                reported[:] = [*reported[-_ECHO_WITHIN:], digest]
                new.append(Report(text, by="subagent"))
        return new

    def stay_in_bounds(self) -> None:
        """Give up what matters least, once there is more than a real session comes to."""
        if not self._is_whole and self._scale.is_heavy(self._events):
            self._events = self._scale.lightened(self._events, self._state.standing.abandoned)
        self._state.calls.stay_in_bounds()
        self._state.standing.stay_in_bounds()

    def finish(self, stream: History) -> Conversation:
        state = self._state
        abandoned = frozenset(state.standing.abandoned)
        kept = [event for event in self._events if self._is_whole or event.uuid not in abandoned]
        own_turns = sum(opens_turn(event) and event.uuid not in abandoned for event in kept)
        state.damaged_lines += stream.damaged_lines
        return Conversation(
            in_turns(kept, state.standing.turns - own_turns, abandoned),
            cursor=Cursor(stream.offset, state),
            damaged_lines=state.damaged_lines + stream.ends_torn,
            answered=[call for call, before in self._were_open if call != before],
            abandoned=abandoned,
            left_out=self._scale.left_out,
        )
