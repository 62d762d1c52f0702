"""What the person and other agents said, without what the client wraps around it."""

from __future__ import annotations

from strata_tui.documents.json_objects import object_in
from strata_tui.model.session import Prompt
from strata_tui.transcripts.codex.kinds import RecordKind
from strata_tui.transcripts.codex.records import NOTIFICATION, RolloutRecord, text_in
from strata_tui.transcripts.values import TEXT_KEPT, as_text, two_ends

# What the client sends, as if typed, when the person accepts a plan.
ACCEPTANCE = "Implement the plan."
# An editor puts its open files and selection before this.
_REQUEST = "## My request for Codex:"
_INJECTED = (
    "# AGENTS.md instructions",
    "<environment_context>",
    "<user_instructions>",
    "<user_shell_command>",
    "<hook_prompt",
    "<turn_aborted>",
    "<skill>",
    NOTIFICATION,
)
_SUMMARY_PREAMBLE = "Another language model started to solve this problem"


def prompt_of(said: str) -> Prompt | None:
    """One without words, such as an image, still opens a turn."""
    if said.lstrip().startswith(_INJECTED):
        return None
    text = said.split(_REQUEST, 1)[-1].strip()
    return Prompt(two_ends(text, TEXT_KEPT), is_housekeeping=text in ("", ACCEPTANCE))


def summary_of(said: str) -> str:
    """Empty where the server made it, which keeps it encrypted."""
    text = said.partition("\n")[2] if said.startswith(_SUMMARY_PREAMBLE) else said
    return text.strip()[:TEXT_KEPT]


def reports_in(record: RolloutRecord) -> list[str]:
    """What subagents said: in a letter, in a notification, or as the result of waiting for them."""
    body, states = record.body, list[object]()
    if record.kind is RecordKind.LETTER:
        states = [{"completed": body.said.split("\nPayload:\n", 1)[-1]}]
    elif (
        record.kind is RecordKind.MESSAGE
        and body.role == "user"
        and body.said.startswith(NOTIFICATION)
    ):
        notices = (part.rpartition("</")[0] for part in body.said.split(NOTIFICATION))
        states = [object_in(notice).get("status") for notice in notices]
    elif record.kind is RecordKind.OUTPUT and (output := text_in(body.output)).startswith(
        '{"status":{'
    ):
        states = list(object_in(output).get("status", {}).values())
    texts = (as_text(state.get("completed")).strip() for state in states if isinstance(state, dict))
    return [two_ends(text, TEXT_KEPT) for text in texts if text]
