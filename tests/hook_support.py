"""Calling the hook as Claude Code does."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

from strata_tui.hooks.main import run_hook
from strata_tui.store.answers import AnswerStore


def event_for(project, name, **more):
    return json.dumps(
        {"hook_event_name": name, "session_id": "now", "cwd": str(project.root), **more}
    )


def fire(project, name, *flags, **more):
    """The hook's JSON answer, or an empty one. `flags` are the agent, and if it is the plugin."""
    if name == "SessionStart":
        # A process takes longer than this to start. Files that are newer keep an answer unstored.
        AnswerStore("").settle()
    out, err = io.StringIO(), io.StringIO()
    given = io.TextIOWrapper(io.BytesIO(event_for(project, name, **more).encode()))
    with redirect_stdout(out), redirect_stderr(err), patch("sys.stdin", given):
        assert run_hook(False, *flags) == 0
    assert err.getvalue() == ""
    return json.loads(out.getvalue() or "{}")


def told(project, **more):
    output = fire(project, "SessionStart", **more).get("hookSpecificOutput", {})
    return output.get("additionalContext", "")


def end(project, transcript, name="SessionEnd"):
    assert fire(project, name, session_id=transcript.id, transcript_path=str(transcript.path)) == {}


def bury(project, *triggers, text="Using npm", why="It rewrites the lock file"):
    flags = [word for trigger in triggers for word in ("--trigger", trigger)]
    result = project.run("bury", text, "--why", why, "--instead", "Use pnpm", *flags, "--yes")
    assert result.code == 0, result.err
