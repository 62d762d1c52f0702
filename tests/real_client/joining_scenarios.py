"""Recall, the MCP server and the plugin in the real Claude Code."""

import json
import subprocess
import sys
from pathlib import Path

from client_scenarios import GOAL, PROGRAM, bury_touch, set_up, strata, strata_json, work
from client_terminal import Terminal
from remembered import ERROR, FILE, PROMPT, RECALLED, recalled_in, remember
from scratch_project import ScratchProject, strings
from scripted_model import text, tool

REPOSITORY = Path(__file__).parents[2]
BRIEF = "Recollection from earlier sessions"
PLUGIN_SEARCH = "mcp__plugin_strata-tui_strata-tui__search"


def claude(p, *arguments):
    done = subprocess.run(
        [p.client, *arguments], cwd=p.project, env=p.env(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_plugin(p, with_program=True):
    if with_program:
        (p.root / "bin/strata-tui").symlink_to(PROGRAM)
    claude(p, "plugin", "marketplace", "add", REPOSITORY)
    claude(p, "plugin", "install", "strata-tui@strata-tui")


def search(p, name, *arguments):
    """What the tool gave the model."""
    finding = tool("ToolSearch", query=f"select:{name}", max_results=1)
    calling = tool(name, query="ledger checksum")
    turn = p.ask("hello", *arguments, script=[[finding], [calling]])
    blocks = (b for m in turn.requests[-1]["messages"] for b in m["content"] if isinstance(b, dict))
    return "\n".join(strings([b for b in blocks if b.get("tool_use_id") == calling["id"]]))


def check_three_moments(p):
    failing = tool("Bash", command=f"echo {ERROR}; exit 3")
    turn = p.ask(PROMPT, script=[[failing], [tool("Read", file_path=str(p.project / FILE))]])

    titles = ["Round invoice totals per line", "Rebuild the ledger", "Refunds are idempotent"]
    for number in range(3):
        told = recalled_in(turn.sent(number))
        assert [told.count(title) for title in titles] == [n <= number for n in range(3)], told
    assert turn.sent().count(BRIEF) == 1


def scenario_recall_at_a_prompt_a_failure_and_a_file(p):
    set_up(p)
    remember(p)

    check_three_moments(p)

    assert RECALLED not in p.ask("yes, commit this").sent()
    assert strata_json(p, "status")["hooks"]["failures"] == []


def scenario_recall_for_a_subagent(p):
    set_up(p)
    remember(p)
    task = tool("Agent", description="Look", prompt="SUBTASK", run_in_background=False)

    turn = p.ask(script=[[task]])

    (own,) = (s for s in map(turn.sent, range(len(turn.requests))) if BRIEF not in s)
    assert "SUBTASK" in own
    assert "standing corrections:\n- Never squash commits" in own


def scenario_recall_after_a_compaction(p):
    set_up(p)
    remember(p)
    session = work(p).json["session_id"]
    p.ask("No, never load a whole catalogue into memory", "--resume", session)
    assert "Round invoice" in recalled_in(p.ask(PROMPT, "--resume", session).sent())

    p.ask("/compact", "--resume", session, script=[[text("<summary>s</summary>")]])

    sent = p.ask(PROMPT, "--resume", session).sent()
    assert "never load a whole catalogue" in sent.partition(BRIEF)[2]
    assert recalled_in(sent).count("Round invoice") == 1


def scenario_an_mcp_search_needs_no_approval(p):
    set_up(p)
    remember(p)

    assert "Rebuild the ledger" in search(p, "mcp__strata-tui__search")
    assert strata_json(p, "status")["hooks"]["would_add"] == []


def scenario_the_server_goes_with_a_removal_and_an_undo(p):
    p.git_repo()
    for flags, back in [
        ((), "setup --remove"),
        (["--project"], "setup --project --remove"),
        ((), "undo"),
    ]:
        strata(p, "setup", "--yes", *flags)
        assert "mcp__strata-tui__search" in p.ask().sent()

        assert "Not done" not in strata(p, *back.split(), "--yes").stderr

        assert "mcp__strata-tui" not in p.ask().sent()
        assert "strata-tui" not in (p.config / ".claude.json").read_text()
        assert not (p.config / "settings.json").exists() and not (p.project / ".claude").exists()


def scenario_the_plugin_alone(p):
    p.git_repo()
    for folder in (REPOSITORY, REPOSITORY / "plugin"):
        claude(p, "plugin", "validate", "--strict", folder)
    install_plugin(p)
    remember(p)

    check_three_moments(p)
    assert "Rebuild the ledger" in search(p, PLUGIN_SEARCH, "--allowedTools", PLUGIN_SEARCH)
    assert "strata-tui draft - <<" in p.ask("/strata-tui:strata", script=[bury_touch(p)]).sent()
    assert not (p.project / "marker").exists()
    session = work(p).json["session_id"]
    p.transcripts()[-1].unlink()
    assert GOAL in strata(p, "sessions", "show", session).stdout
    hooks = strata_json(p, "status")["hooks"]
    assert (hooks["installed"], hooks["warnings"], hooks["failures"]) == (True, [], [])

    claude(p, "plugin", "uninstall", "strata-tui")

    assert BRIEF not in p.ask().sent()
    assert not strata_json(p, "status")["hooks"]["installed"]


def scenario_the_plugin_says_that_sessions_are_kept(p):
    p.git_repo()
    install_plugin(p)
    p.ask()

    with Terminal(p) as terminal:
        terminal.wait("keeps a compact copy of each session", 60)

    assert not any("compact copy" in message for message in shown(p))


def shown(p, *arguments, script=()):
    """What the hooks of one turn said to the person. None may have failed."""
    stream = ("--output-format", "stream-json", "--verbose", "--include-hook-events")
    events = map(json.loads, p.ask("hello", *stream, *arguments, script=script).stdout.splitlines())
    answers = [event for event in events if event.get("subtype") == "hook_response"]
    assert {answer["exit_code"] for answer in answers} == {0}
    return [json.loads(a["stdout"]).get("systemMessage", "") for a in answers if a["stdout"]]


def scenario_the_plugin_beside_setup(p):
    set_up(p)
    install_plugin(p)
    remember(p)

    check_three_moments(p)
    assert len(shown(p, script=[bury_touch(p)])) == 2, "one brief and one question"

    strata(p, "setup", "--yes")
    assert "mcp__strata-tui__search" not in p.ask().sent()
    assert "Rebuild the ledger" in search(p, PLUGIN_SEARCH)

    strata(p, "setup", "--remove", "--yes")
    assert p.ask().sent().count(BRIEF) == 1


def scenario_the_plugin_without_the_program(p):
    p.git_repo()
    install_plugin(p, with_program=False)

    (said,) = shown(p, script=[[tool("Bash", command="touch ran")]])

    assert "uv tool install ." in said
    assert (p.project / "ran").exists()
    assert shown(p, "--continue") == []


if __name__ == "__main__":
    with ScratchProject() as scratch:
        globals()[f"scenario_{sys.argv[1]}"](scratch)
