"""The types of record that Codex writes, in either format, and what each is to us."""

from __future__ import annotations

from enum import StrEnum, auto


class Kind(StrEnum):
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


def _unused(names: str) -> dict[str, Kind | None]:
    return dict.fromkeys(names.split())


_LINES: dict[str, Kind | None] = {
    "session_meta": Kind.META,
    "turn_context": Kind.CONTEXT,
    "compacted": Kind.COMPACTION,
    **_unused("""world_state retained_context token_usage_record dynamic_tools_updated
        inter_agent_communication inter_agent_communication_metadata security_risk_score
        realtime_item"""),
}
# What was sent to the model. Prompts and replies are here too, but among injected text.
_SENT: dict[str, Kind | None] = {
    **dict.fromkeys(("function_call", "custom_tool_call", "local_shell_call"), Kind.CALL),
    **dict.fromkeys(("function_call_output", "custom_tool_call_output"), Kind.OUTPUT),
    "agent_message": Kind.LETTER,
    "message": Kind.MESSAGE,
    **_unused("""reasoning additional_tools tool_search_call tool_search_output web_search_call
        image_generation_call compaction compaction_summary compaction_trigger context_compaction
        configuration_update ghost_snapshot other"""),
}
_EVENTS: dict[str, Kind | None] = {
    "task_started": Kind.TURN_START,
    **dict.fromkeys(("task_complete", "turn_aborted"), Kind.TURN_END),
    "user_message": Kind.PROMPT,
    "agent_message": Kind.REPLY,
    "exec_command_end": Kind.COMMAND_END,
    "patch_apply_end": Kind.PATCH_END,
    "thread_rolled_back": Kind.ROLLBACK,
    **_unused("""token_count agent_reasoning agent_reasoning_raw_content context_compacted error
        entered_review_mode exited_review_mode undo_completed web_search_end mcp_tool_call_end
        image_generation_end view_image_tool_call thread_name_updated thread_settings_applied
        thread_goal_updated guardian_assessment sub_agent_activity collab_agent_spawn_end
        collab_agent_interaction_end collab_waiting_end collab_close_end collab_resume_end
        dynamic_tool_call_request dynamic_tool_call_response"""),
}
# The paginated format's `item_completed` events.
_ITEMS: dict[str, Kind | None] = {
    "UserMessage": Kind.PROMPT,
    "AgentMessage": Kind.REPLY,
    "CommandExecution": Kind.COMMAND_END,
    "FileChange": Kind.PATCH_END,
    "Plan": Kind.PLAN,
    **_unused("""Reasoning HookPrompt FunctionCallOutput McpToolCall DynamicToolCall WebSearch
        CollabAgentToolCall SubAgentActivity ImageView ImageGeneration Sleep Extension
        EnteredReviewMode ExitedReviewMode ContextCompaction"""),
}


def kind_of(line: str, payload: str, item: str) -> Kind | None:
    """`None` for a type that we have no use for, and a KeyError for one that we do not know."""
    if line == "response_item":
        return _SENT[payload]
    if line == "event_msg":
        return _ITEMS[item] if payload == "item_completed" else _EVENTS[payload]
    return _LINES[line]
