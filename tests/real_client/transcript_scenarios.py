"""Sessions that are easy to misread. Each `scenario_` function is a test, in its own namespace."""

import json
import subprocess
import sys
from pathlib import Path

from client_terminal import Terminal
from scratch_project import ScratchProject, strings
from scripted_model import text, tool

from strata_tui.model.session import ToolCall
from strata_tui.transcripts.claude.conversation import read_transcript

PROGRAM = str(Path(sys.executable).with_name("strata-tui"))
APPROVED = ("--permission-mode", "acceptEdits")
GOAL = "Make the invoice importer stream large files"
PATIENCE = 30


def strata(p, *arguments, cwd=None):
    command = [PROGRAM, *arguments, "--json"]
    done = subprocess.run(command, cwd=cwd or p.project, env=p.env(), capture_output=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def draft(p):
    return strata(p, "close", "--dry-run")["draft"]


def unclosed(p, key, cwd=None):
    return [each[key] for each in strata(p, "status", cwd=cwd)["unclosed"]]


def write(folder, name):
    return [tool("Write", file_path=str(folder / name), content="x")]


def say(p, terminal, words, *script):
    p.model.script = [*script, [text("Finished.")]]
    terminal.line(words)
    terminal.wait("Finished.", PATIENCE)


def opened(p, *arguments):
    terminal = Terminal(p, *APPROVED, *arguments)
    terminal.wait("project", PATIENCE)
    return terminal


def scenario_pasted_text_is_not_the_request(p):
    lines = ["Traceback (most recent call last):", *(f"  line {n}" for n in range(12)), "KeyError"]
    with opened(p) as terminal:
        terminal.key("\x1b[200~" + "\n".join(lines) + "\x1b[201~")
        say(p, terminal, " fix this crash in the importer")

    assert "<pasted_content" in p.transcripts()[0].read_text()
    assert draft(p)["goal"] == "Fix this crash in the importer"


def rerun_in_the_background(p, fix):
    p.write("test.sh", "test -e fixed || { echo 'AssertionError: 1 != 2'; exit 1; }")
    rerun = [tool("Bash", command="sh test.sh", run_in_background=True)]
    first, wait = [tool("Bash", command="sh test.sh")], [tool("Bash", command="sleep 1.5")]
    p.ask(GOAL, script=[first, write(p.project, fix), rerun, wait, [text("That is all.")]])
    calls = read_transcript(p.transcripts()[0]).of(ToolCall)
    return [call.outcome for call in calls if call.command == "sh test.sh"]


def scenario_a_background_run_is_no_pass(p):
    assert rerun_in_the_background(p, "cart.py") == ["failed", "failed"]


def scenario_a_background_run_passes_when_its_end_says_so(p):
    assert rerun_in_the_background(p, "fixed") == ["failed", "ok"]


def scenario_a_workflows_edits_count(p):
    def agent(request):
        said = "\n".join(strings(request["messages"]))
        is_due = GOAL not in said and "created successfully" not in said
        return write(p.project, "made.py") if is_due else [text("ok")]

    p.model.default = agent
    script = "export const meta = {name:'w',description:'d',phases:[]}\nreturn await agent('Write')"
    p.ask(GOAL, "--allowedTools", "Workflow", script=[[tool("Workflow", script=script)]])

    assert draft(p)["files"] == ["made.py"]


def scenario_exit_ends_the_session(p):
    with opened(p) as terminal:
        say(p, terminal, GOAL)
        assert unclosed(p, "may_be_running") == [True]
        terminal.line("/exit")
        terminal.process.wait(PATIENCE)

    assert unclosed(p, "may_be_running") == [False]


def scenario_a_killed_client_is_not_running(p):
    with opened(p) as terminal:
        say(p, terminal, GOAL)
        terminal.process.kill()
        terminal.process.wait(PATIENCE)

    assert list(p.config.glob("sessions/*.json"))
    assert unclosed(p, "may_be_running") == [False]


def scenario_a_removed_worktrees_session_stays(p):
    tree, other = p.project.with_name("tree"), p.project.with_name("other")
    p.git_repo()
    p.git("clone", ".", other)
    for owner, goal in ((p.project, GOAL), (other, "Work on another project entirely")):
        p.git("-C", owner, "worktree", "add", tree)
        p.ask(goal, cwd=tree, script=[write(tree, "importer.py")])
        p.git("-C", owner, "worktree", "remove", "--force", tree)

    assert unclosed(p, "goal") == [GOAL]
    assert draft(p)["files"] == ["importer.py"]


def scenario_a_decomposed_folder_name_matches(p):
    """Imitates APFS, where both forms name one folder."""
    composed, decomposed = p.project / "caf\u00e9", p.project / "cafe\u0301"
    composed.mkdir()
    p.ask(GOAL, cwd=composed)
    composed.rename(decomposed)
    composed.symlink_to(decomposed)

    assert unclosed(p, "goal", cwd=decomposed) == [GOAL]


def scenario_two_terminals_both_count(p):
    p.ask(GOAL)
    resumed = ("--resume", p.transcripts()[0].stem)
    with opened(p, *resumed) as one, opened(p, *resumed) as other:
        say(p, one, "Write the reader", write(p.project, "reader.py"))
        say(p, other, "Write the writer", write(p.project, "writer.py"))

        assert draft(p)["files"] == ["reader.py", "writer.py"]


def rewind_a_turn(p, *before):
    with opened(p) as terminal:
        for words in before:
            say(p, terminal, words)
        say(p, terminal, "Try it with Redis", write(p.project, "redis.py"))
        terminal.line("/rewind")
        terminal.wait("Redis", PATIENCE)
        terminal.key("\x1b[A")
        terminal.key("\r")
        terminal.wait("Restore conversation", PATIENCE)
        # The first choice restores both the code and the conversation. Then the input is emptied.
        terminal.key("\r", pause=2)
        terminal.key("\x15")
        say(p, terminal, "Try it with SQLite", write(p.project, "sqlite.py"))
    return draft(p)["files"]


def scenario_a_rewound_turn_is_left_out(p):
    assert rewind_a_turn(p, GOAL) == ["sqlite.py"]


def scenario_a_rewound_first_turn_is_left_out(p):
    assert rewind_a_turn(p) == ["sqlite.py"]


def scenario_a_headless_rewind_counts_too(p):
    resumed = ("--resume", p.ask(GOAL).json["session_id"])
    records = map(json.loads, p.transcripts()[0].read_text().splitlines())
    reply = next(record["uuid"] for record in records if record["type"] == "assistant")
    p.ask("Try it with Redis", *resumed, script=[write(p.project, "redis.py")])
    p.ask("Use SQLite", *resumed, "--resume-session-at", reply, script=[write(p.project, "db.py")])

    assert draft(p)["files"] == ["db.py"]


def scenario_clear_only_carries_the_name_over(p):
    with opened(p) as terminal:
        say(p, terminal, "Stop coupons from stacking")
        terminal.line("/rename Coupon rules")
        terminal.line("/clear")
        say(p, terminal, GOAL)

    assert all("Coupon rules" in path.read_text() for path in p.transcripts())
    assert unclosed(p, "goal") == [GOAL, "Coupon rules"]


def scenario_a_copy_is_the_same_session_until_the_original_goes_on(p):
    first = p.ask(GOAL, script=[write(p.project, "a.py")]).json["session_id"]
    p.ask("/compact", "--resume", first)
    forked = p.ask("Go on", "--resume", first, "--fork-session", script=[write(p.project, "b.py")])

    assert unclosed(p, "id") == [forked.json["session_id"]]
    assert (draft(p)["goal"], draft(p)["files"]) == (GOAL, ["a.py", "b.py"])

    p.ask("Take another way", "--resume", first)
    assert unclosed(p, "id") == [first, forked.json["session_id"]]


def scenario_an_expired_session_is_resumed_from_our_copy(p):
    p.git_repo()
    strata(p, "setup", "--yes")
    # Longer than the client would show of one command's output.
    session = p.ask(GOAL, script=[[text("row " * 9_000)]]).json["session_id"]
    p.ask("Now the exporter", "--resume", session, script=[[text("LASTREPORT")]])
    p.transcripts()[0].unlink()
    program, *arguments = strata(p, "sessions", "resume", session[:8])["command"]
    showing = arguments[0].split("`")[1]
    p.model.script = [[tool("Bash", command=showing)], [text("CAUGHTUP")]]

    with Terminal(p, *arguments, *APPROVED) as terminal:
        terminal.wait("Do you want to proceed?", PATIENCE)
        terminal.key("\r")
        terminal.wait("CAUGHTUP", PATIENCE)

    sent = "\n".join(strings(p.model.requests[-1]["messages"][-1]))
    assert program == "claude"
    assert "Now the exporter" in sent and "LASTREPORT" in sent


if __name__ == "__main__":
    with ScratchProject() as scratch:
        globals()[f"scenario_{sys.argv[1]}"](scratch)
