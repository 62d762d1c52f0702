"""What is special to a run by the plugin: it yields to `setup`, and nobody has said yes to it."""

import os

from strata_tui.claude.matchers import admits
from strata_tui.store.fast import path_in, stored_answer, write_small
from strata_tui.store.table import KEEPING_TOLD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What an event's matcher is held against.
_SUBJECTS = ("tool_name", "source", "trigger", "reason", "agent_type")


def is_left_to_setup(event: "dict[str, Any]", folder: str, read_only: bool) -> bool:
    """Whether a hook in the settings answers this event. An older setup lacks some."""
    if held := stored_answer(os.environ, folder, "hooked"):
        matchers = held["value"]
    else:
        from strata_tui.hook_answers.answers import HookAnswers

        matchers = HookAnswers(folder, os.environ, read_only).hooked()
    subject = next((str(event[key]) for key in _SUBJECTS if key in event), "")
    return any(admits(each, subject) for each in matchers.get(event["hook_event_name"], ()))


def with_word_of_keeping(output: "dict[str, Any]", folder: str) -> "dict[str, Any]":
    """Say what `setup` says before its yes, until a person was there to see it."""
    if os.path.exists(told := os.path.normpath(path_in(KEEPING_TOLD, os.environ, ""))):
        return output
    from strata_tui.hook_answers.answers import HookAnswers
    from strata_tui.sessions.capturing import what_keeping_means

    said = what_keeping_means(HookAnswers(folder, os.environ).loader.workspace)
    if not os.environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk"):
        try:
            write_small(KEEPING_TOLD, told, {})
        except OSError:
            # A full disk must not cost the session its brief.
            return output
    return output | {"systemMessage": f"{output.get('systemMessage', '')}\n{said}".lstrip()}
