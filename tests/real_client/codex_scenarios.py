"""What the real Codex must show."""

import json
import re
import sys

from client_scenarios import GOAL, bury_touch, set_up, strata, strata_json
from remembered import ERROR, FILE, PROMPT, recalled_in, remember
from scratch_codex import ScratchCodex, call, custom, patch, run, say

CODEX = ("--agent", "codex")
BRIEF = "Recollection from earlier sessions"


def scenario_codex_gets_the_brief_whole_once_it_trusts_the_hooks(p):
    set_up(p, *CODEX)
    dead_ends = [{"text": f"缓存层{n}" + "价格过期" * 8} for n in range(150)]
    draft = {
        "goal": "Stop the drift",
        "next_steps": ["Backfill old orders"],
        "dead_ends": dead_ends,
    }
    strata(p, "close", "--draft", "-", "--yes", stdin=json.dumps(draft))
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(p.project)})
    output = json.loads(strata(p, "hook", *CODEX, stdin=event).stdout)

    sent = p.ask().sent()

    assert sent.count(output["hookSpecificOutput"]["additionalContext"]) == 1
    assert "Backfill old orders" in sent
    assert BRIEF not in p.ask(trusted=False).sent()


def scenario_codex_recalls_at_a_prompt_a_failure_and_a_patch(p):
    set_up(p, *CODEX)
    remember(p)
    edit = patch(f"*** Add File: a.py\n+a\n*** Update File: {FILE}\n@@\n-old = 1\n+new = 1")

    turn = p.ask(PROMPT, script=[[run(f"echo {ERROR}; exit 3")], [edit]])

    titles = ["Round invoice totals per line", "Rebuild the ledger", "Refunds are idempotent"]
    for number in range(3):
        told = recalled_in(turn.sent(number))
        assert [told.count(title) for title in titles] == [n <= number for n in range(3)], told
    assert (p.project / FILE).read_text() == "new = 1\n"
    assert strata_json(p, "status")["hooks"]["failures"] == []


def scenario_codex_tells_a_subagent(p):
    set_up(p, *CODEX)
    remember(p)
    spawn = call("spawn_agent", "multi_agent_v1", message="SUBTASK")

    def wait_or_work(request):
        started = re.findall(r"agent_id\W+([\da-f-]{36})", str(request["input"]))
        return [call("wait_agent", "multi_agent_v1", targets=started) if started else say("done")]

    turn = p.ask(script=[[spawn], wait_or_work, wait_or_work])

    sent = map(turn.sent, range(len(turn.requests)))
    assert any("standing corrections:\n- Never squash" in s and BRIEF not in s for s in sent)


def scenario_codex_is_denied_a_dead_end(p):
    set_up(p, *CODEX)
    bury_touch(p)
    strata(
        p, "bury", "Editing locks", "--trigger", "*.lock", "--why", "They are generated", "--yes"
    )
    adding = "*** Add File: a.py\n+a\n*** Add File: uv.lock\n+a"
    elsewhere = call("exec_command", cmd="touch marker", workdir=str(p.home))
    script = [[run("touch marker")], [patch(adding)], [elsewhere], [run("touch other")]]

    turn = p.ask(script=script)
    in_script = custom("exec", 'await tools.exec_command({cmd: "touch marker"})')
    p.write(p.codex / "config.toml", (p.codex / "config.toml").read_text().partition("\n")[2])
    scripted = p.ask(script=[[in_script]])

    assert {path.name for path in p.project.iterdir()} & {"marker", "a.py", "other"} == {"other"}
    assert not (p.home / "marker").exists()
    assert "Trigger: touch marker" in turn.sent(1) and "lift the block" in turn.sent(1)
    assert "Trigger: *.lock" in turn.sent(2)
    assert "Trigger: touch marker" in scripted.sent(1)


def scenario_codex_searches_through_mcp(p):
    p.variables["STRATAVARIOUS_HOME"] = str(p.root / "vault")
    set_up(p, *CODEX)
    remember(p)
    search = call("search", "mcp__strata_tui", query="ledger checksum")

    # Otherwise Codex does not wait for a server, and the scripted model answers at once.
    turn = p.ask("hello", "-c", "mcp_servers.strata-tui.required=true", script=[[search]])

    (result,) = (i for i in turn.requests[-1]["input"] if i.get("type") == "function_call_output")
    assert "Rebuild the ledger" in str(result), result


def scenario_codex_hands_a_session_over_but_not_to_itself(p):
    set_up(p, *CODEX)
    p.ask(GOAL, script=[[patch("*** Add File: importer.py\n+a")], [say("It streams now.")]])
    assert strata_json(p, "status")["hooks"]["codex"]["last_ran"]["SessionEnd"]

    assert "Not closed yet" not in p.ask("go on", "resume", "--last").sent()

    p.transcripts()[0].unlink()
    assert GOAL in p.ask().sent()


def scenario_codex_removal_is_clean(p):
    theirs = {"hooks": [{"type": "command", "command": "echo THEIRMARK"}]}
    p.write(p.codex / "hooks.json", {"hooks": {"SessionStart": [theirs]}})
    p.git_repo()
    p.ask()
    files = [p.codex / "hooks.json", p.codex / "config.toml"]
    before = [path.read_bytes() for path in files]
    strata(p, "setup", "--yes", *CODEX)
    bury_touch(p)
    assert all(mark in p.ask().sent() for mark in ("THEIRMARK", BRIEF))

    strata(p, "setup", "--remove", "--yes", *CODEX)

    assert [path.read_bytes() for path in files] == before
    sent = p.ask(script=[[run("touch marker")]]).sent()
    assert "THEIRMARK" in sent and "strata-tui" not in sent
    assert (p.project / "marker").exists()


if __name__ == "__main__":
    with ScratchCodex() as scratch:
        globals()[f"scenario_{sys.argv[1]}"](scratch)
