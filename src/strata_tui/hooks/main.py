"""One run of `strata-tui hook`: read the event, answer it, and exit 0 whatever happens."""

import json
import os
import sys

from strata_tui.claude.tool_names import PROBE, SHELL_TOOL
from strata_tui.store.fast import for_agent, forget_oldest_files, path_in, session_file, write_small
from strata_tui.store.table import HOOK_RUNS, HOOKED_SESSIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LARGEST_EVENT = 64 << 20
# The modules that answer each event. Only those that are needed are imported.
_ANSWERED_BY = {
    "SessionStart": ("start",),
    "UserPromptSubmit": ("refusals", "recall"),
    "PreToolUse": ("guard", "recall"),
    "PostToolUseFailure": ("recall",),
    "SubagentStart": ("recall",),
    "PreCompact": ("end",),
    "SessionEnd": ("end",),
}


def run_hook(read_only: bool = False, agent: str = "claude", is_plugins: bool = False) -> int:
    """Always 0: any other code shows the person an error, and 2 blocks their work."""
    name, has_answered = "", False
    try:
        event = _read_event()
        name = event["hook_event_name"]
        read_only = read_only or PROBE in event
        if agent == "codex":
            output = _answer_to_codex(event, read_only)
        else:
            output = _answer_to_claude(event, read_only, is_plugins)
        has_answered = True
        if PROBE in event:
            # Silence would not tell `doctor` whether we ran at all.
            _print({PROBE: event[PROBE], "answer": output})
        elif output:
            _print(output)
        if output is None or read_only:
            return 0
        _note_run(for_agent(name, agent))
        if (name, agent) == ("SessionStart", "claude"):
            _note_start(str(event.get("session_id")))
    except BaseException as error:
        try:
            _report(name, error, read_only, has_answered)
        except BaseException:
            return 0
    return 0


def _answer_to_claude(
    event: "dict[str, Any]", read_only: bool, is_plugins: bool
) -> "dict[str, Any] | None":
    """`None` for an event that is not this run's to answer."""
    if (name := event["hook_event_name"]) not in _ANSWERED_BY:
        return None
    folder, output = _launch_folder(event), dict[str, "Any"]()
    if is_plugins:
        from strata_tui.hooks import plugin

        if plugin.is_left_to_setup(event, folder, read_only):
            return None
    for module in _modules_for(event):
        output = _joined(output, _ask(module, event, folder, read_only))
    if is_plugins and name == "SessionStart" and not read_only:
        return plugin.with_word_of_keeping(output, folder)
    return output


def _answer_to_codex(event: "dict[str, Any]", read_only: bool) -> "dict[str, Any] | None":
    from strata_tui.hooks import codex

    folder = codex.launch_folder(event)
    return codex.answer(event, lambda module, taken: _ask(module, taken, folder, read_only))


def _ask(module: str, event: "dict[str, Any]", folder: str, read_only: bool) -> "dict[str, Any]":
    answer = __import__(f"strata_tui.hooks.{module}", fromlist=["answer"]).answer
    return answer(event, folder, read_only) or {}


def _modules_for(event: "dict[str, Any]") -> "tuple[str, ...]":
    """A command that is about to run names no file, so only the guard looks at it."""
    is_command = event["hook_event_name"] == "PreToolUse" and event.get("tool_name") == SHELL_TOOL
    return ("guard",) if is_command else _ANSWERED_BY[event["hook_event_name"]]


def _joined(first: "dict[str, Any]", second: "dict[str, Any]") -> "dict[str, Any]":
    """Two answers to one event, of which the second only adds context."""
    if "hookSpecificOutput" not in first or not second:
        return first | second
    own, more = first["hookSpecificOutput"], second["hookSpecificOutput"]["additionalContext"]
    return first | {
        "hookSpecificOutput": own | {"additionalContext": f"{own['additionalContext']}\n\n{more}"}
    }


def _read_event() -> "dict[str, Any]":
    try:
        event = None if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read(_LARGEST_EVENT))
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict) or not isinstance(event.get("hook_event_name"), str):
        from strata_tui.errors import BadInputError

        raise BadInputError("stdin held no event of Claude Code's")
    return event


def _launch_folder(event: "dict[str, Any]") -> str:
    """An event's `cwd` follows the model's `cd`, which can leave the project."""
    for folder in (os.environ.get("CLAUDE_PROJECT_DIR"), event.get("cwd")):
        if folder and isinstance(folder, str):
            return os.path.realpath(folder)
    return os.getcwd()


def _print(output: "dict[str, Any]") -> None:
    try:
        print(json.dumps(output), flush=True)
    except OSError:
        # Python would flush again at exit, and exit with 120.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _note_run(name: str) -> None:
    """The time of an event's file is that of its last run."""
    path = path_in(HOOK_RUNS, os.environ, f"{name}.json")
    try:
        os.utime(path)
    except FileNotFoundError:
        write_small(HOOK_RUNS, path, {})


def _note_start(session: str) -> None:
    """So that a session for which no hook ran can be told."""
    write_small(HOOKED_SESSIONS, session_file(HOOKED_SESSIONS, os.environ, session), {})
    forget_oldest_files(HOOKED_SESSIONS, os.environ)


def _report(name: str, error: BaseException, read_only: bool, has_answered: bool) -> None:
    from strata_tui.errors import BadInputError
    from strata_tui.host.places import Places
    from strata_tui.setup.failures import cause_in, log_failure

    print(f"strata-tui: {cause_in(error)}", file=sys.stderr, flush=True)
    # The client shows nothing else of a hook that exits with 0.
    is_for_a_project = type(error) is not BadInputError
    if name in ("SessionStart", "PreToolUse") and is_for_a_project and not has_answered:
        _print({"systemMessage": f"strata-tui's {name} hook failed: {cause_in(error)}"})
    if not read_only:
        log_failure(Places(os.environ), name, error)
