"""The types of record that Codex writes, in either format, and what each is to us."""

from __future__ import annotations

from enum import StrEnum, auto


class RecordKind(StrEnum):
    """What a record says, whichever format it is in."""

    META = auto()
    CONTEXT = auto()
    TURN_START = auto()
    TURN_END = auto()
    PROMPT = auto()
    REPLY = auto()
    CALL = auto()
    OUTPUT = auto()
    COMMAND_END = auto()
    PATCH_END = auto()
    PLAN = auto()
    COMPACTION = auto()
    ROLLBACK = auto()
    # From another agent; and one sent to the model, which only matters if it holds a report.
    LETTER = auto()
    MESSAGE = auto()


def _unused(names: str) -> dict[str, RecordKind | None]:
    return dict.fromkeys(names.split())


_LINES: dict[str, RecordKind | None] = {
    "session_meta": RecordKind.META,
    "turn_context": RecordKind.CONTEXT,
    "compacted": RecordKind.COMPACTION,
    **_unused("""world_state retained_context token_usage_record dynamic_tools_updated
        inter_agent_communication inter_agent_communication_metadata security_risk_score
        realtime_item"""),
}
# What was sent to the model. Prompts and replies are here too, but among injected text.
_SENT: dict[str, RecordKind | None] = {
    **dict.fromkeys(("function_call", "custom_tool_call", "local_shell_call"), RecordKind.CALL),
    **dict.fromkeys(("function_call_output", "custom_tool_call_output"), RecordKind.OUTPUT),
    "agent_message": RecordKind.LETTER,
    "message": RecordKind.MESSAGE,
    **_unused("""reasoning additional_tools tool_search_call tool_search_output web_search_call
        image_generation_call compaction compaction_summary compaction_trigger context_compaction
        configuration_update ghost_snapshot other"""),
}
_EVENTS: dict[str, RecordKind | None] = {
    "task_started": RecordKind.TURN_START,
    **dict.fromkeys(("task_complete", "turn_aborted"), RecordKind.TURN_END),
    "user_message": RecordKind.PROMPT,
    "agent_message": RecordKind.REPLY,
    "exec_command_end": RecordKind.COMMAND_END,
    "patch_apply_end": RecordKind.PATCH_END,
    "thread_rolled_back": RecordKind.ROLLBACK,
    **_unused("""token_count agent_reasoning agent_reasoning_raw_content context_compacted error
        entered_review_mode exited_review_mode undo_completed web_search_end mcp_tool_call_end
        image_generation_end view_image_tool_call thread_name_updated thread_settings_applied
        thread_goal_updated guardian_assessment sub_agent_activity collab_agent_spawn_end
        collab_agent_interaction_end collab_waiting_end collab_close_end collab_resume_end
        dynamic_tool_call_request dynamic_tool_call_response"""),
}
# The paginated format's `item_completed` events.
_ITEMS: dict[str, RecordKind | None] = {
    "UserMessage": RecordKind.PROMPT,
    "AgentMessage": RecordKind.REPLY,
    "CommandExecution": RecordKind.COMMAND_END,
    "FileChange": RecordKind.PATCH_END,
    "Plan": RecordKind.PLAN,
    **_unused("""Reasoning HookPrompt FunctionCallOutput McpToolCall DynamicToolCall WebSearch
        CollabAgentToolCall SubAgentActivity ImageView ImageGeneration Sleep Extension
        EnteredReviewMode ExitedReviewMode ContextCompaction"""),
}


def kind_of(line: str, payload: str, item: str) -> RecordKind | None:
    """`None` for a type that we have no use for, and a KeyError for one that we do not know."""
    if line == "response_item":
        return _SENT[payload]
    if line == "event_msg":
        return _ITEMS[item] if payload == "item_completed" else _EVENTS[payload]
    return _LINES[line]
