import json
import subprocess

import pytest
from codex_support import Rollout
from hook_support import bury, event_for, fire, told
from recall_support import context, long_ago
from support import PROGRAM

ERROR = "ledger checksum mismatch while replaying journal segment"


def brief(project, **more):
    return context(project, "SessionStart", "codex", **more)


def before(project, command, tool="Bash", **more):
    output = fire(
        project, "PreToolUse", "codex", tool_name=tool, tool_input={"command": command}, **more
    )
    return output.get("hookSpecificOutput", {})


def patch(project, body):
    return before(project, f"*** Begin Patch\n{body}\n*** End Patch\n", "apply_patch")


def test_the_hook_line_denies_and_says_how_to_lift_it(project):
    bury(project, "npm install")
    event = event_for(
        project, "PreToolUse", tool_name="Bash", tool_input={"command": "npm install"}
    )

    done = subprocess.run(
        [*PROGRAM, "hook", "--agent", "codex"], input=event.encode(), capture_output=True
    )

    output = json.loads(done.stdout)
    reason = output["hookSpecificOutput"].pop("permissionDecisionReason")
    assert output == {
        "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
    }
    assert "Use pnpm" in reason and "lift the block" in reason
    assert before(project, "pnpm install") == {}
    hooks = project.json("status")["hooks"]
    assert not any(hooks["last_ran"].values())


def test_a_call_outside_the_project_is_still_guarded(project, monkeypatch):
    bury(project, "npm install")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.home))
    rollout = Rollout(project, "now").prompt("Install it")

    assert before(project, "npm install", cwd=str(project.home), transcript_path=str(rollout.path))


@pytest.mark.parametrize(
    ("body", "is_denied"),
    [
        ("*** Add File: a.js\n+a\n*** Delete File: src/legacy/old one.js", True),
        ("*** Update File: a.js\n*** Move to: src/legacy/a.js\n@@\n-a\n+b", True),
        ("*** Add File: a.md\n+a\n*** Update File: b.js\n@@\n+import m from 'moment'", True),
        ("*** Update File: b.js\n@@\n-import a from 'moment'\n+import b from 'moment'", False),
        ("*** Update File: b.js\n@@\n import m from 'moment'\n+m()", False),
        ("*** Add File: a.js\n+*** Delete File: src/legacy/a.js", False),
    ],
)
def test_a_patch_is_an_edit_of_each_of_its_files(project, body, is_denied):
    bury(project, "src/legacy/**", "from 'moment'")

    assert (patch(project, body).get("permissionDecision") == "deny") == is_denied


def test_a_patch_recalls_what_is_known_of_its_files_once_it_may_run(project):
    bury(project, "*.lock")
    long_ago(project, "Round per line", "See billing/totals.py.")
    brief(project)
    body = "*** Add File: a.py\n+a\n*** Update File: billing/totals.py\n@@\n-a\n+b"
    assert "additionalContext" not in patch(project, f"{body}\n*** Delete File: uv.lock")

    assert "Round per line" in patch(project, body)["additionalContext"]
    assert patch(project, body) == {}


@pytest.mark.parametrize(
    ("printed", "code", "is_told"),
    [(f"Error: {ERROR}", None, True), (ERROR, 3, True), (ERROR, 0, False)],
)
def test_a_command_counts_as_failed_by_its_output_or_the_rollout(project, printed, code, is_told):
    long_ago(project, "Rebuild the ledger", f"It said: {ERROR}.", category="error", cues=[ERROR])
    brief(project)
    rollout = Rollout(project, "now").ran("other", exit_code=1, key="c0")
    if code is not None:
        rollout.ran("replay", printed, code, key="c1")
    call = {"tool_name": "Bash", "tool_use_id": "c1", "transcript_path": str(rollout.path)}

    output = fire(project, "PostToolUse", "codex", tool_response=printed, **call)

    assert ("Rebuild the ledger" in str(output)) == is_told
    assert not output or output["hookSpecificOutput"]["hookEventName"] == "PostToolUse"


def test_a_brief_of_wide_characters_fits_with_its_ending(project):
    project.close(dead_ends=[{"text": f"缓存层{n}" + "价格过期" * 8} for n in range(150)])

    said = brief(project)

    assert 6_000 < len(said.encode()) <= 9_000 < len(told(project).encode())
    assert "Left out for lack of room" in said


def test_it_is_told_what_only_claude_loads_by_itself(project):
    project.close(goal="Round totals", next_steps=["Stop the drift"])
    project.write("CLAUDE.md", f"@{project.handoff.name}\n")
    header = "---\nname: {0}\ndescription: {0}\ntype: feedback\n---\n{0}\n"
    project.write(project.auto_memory / "a.md", header.format("Never squash commits"))

    for _ in ("worked out", "stored"):
        assert all(words in brief(project) for words in ("Stop the drift", "Never squash commits"))
        assert not any(words in told(project) for words in ("Stop the drift", "Never squash"))


@pytest.mark.parametrize("source", ["resume", "compact"])
def test_a_session_is_not_told_about_itself(project, source):
    rollout = Rollout(project, "one").prompt("Fix the importer for large files").edit("a.py")
    for _ in range(3):
        assert "Not closed yet" in brief(project)

    own = {"session_id": "one", "transcript_path": str(rollout.path)}
    assert "Not closed yet" not in brief(project, source=source, **own)


def test_its_end_keeps_the_session(project):
    rollout = Rollout(project, "one").prompt("Fix the importer for large files").edit("a.py")

    assert (
        fire(project, "SessionEnd", "codex", session_id="one", transcript_path=str(rollout.path))
        == {}
    )

    rollout.path.unlink()
    assert [(s["id"], s["agent"]) for s in project.json("sessions")] == [("one", "codex")]


@pytest.mark.parametrize("name", ["PreToolUse", "PostToolUse", "Stop"])
@pytest.mark.parametrize("odd", [None, 3, ["x"], "\0"])
def test_odd_values_get_no_answer(project, name, odd):
    keys = ("tool_input", "tool_response", "transcript_path", "workspace_cwd", "tool_use_id")
    for tool in ("Bash", "apply_patch"):
        assert fire(project, name, "codex", tool_name=tool, **dict.fromkeys(keys, odd)) == {}
