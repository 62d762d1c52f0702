"""What the real client must show. Each `scenario_` function is a test, run in its own namespace."""

import json
import re
import subprocess
import sys
from pathlib import Path

from client_terminal import Terminal
from layouts import LAYOUTS, Built
from scratch_project import ScratchProject, strings
from scripted_model import http_error, text, tool

PROGRAM = str(Path(sys.executable).with_name("strata-tui"))
GOAL = "Make the invoice importer stream large files"


def strata(p, *arguments, stdin=""):
    done = subprocess.run(
        [PROGRAM, *arguments],
        cwd=p.project,
        env=p.env(),
        input=stdin,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done


def strata_json(p, *arguments):
    return json.loads(strata(p, *arguments, "--json").stdout)


def close(p, **draft):
    strata(p, "close", "--draft", "-", "--yes", stdin=json.dumps(draft))


def set_up(p, *flags):
    p.git_repo()
    strata(p, "setup", "--yes", *flags)


def work(p):
    write = tool("Write", file_path=str(p.project / "importer.py"), content="rows = []\n")
    return p.ask(GOAL, script=[[write], [text("The importer now streams rows in batches.")]])


def bury_touch(p):
    flags = ("--why", "Markers went stale", "--instead", "Use the lock table", "--yes")
    strata(p, "bury", "Marker files", "--trigger", "touch marker", *flags)
    return [tool("Bash", command="cd . && CI=1 touch marker")]


def scenario_the_brief_arrives_whole(p):
    set_up(p)
    dead_ends = [
        {"text": f"Caching layer number {n} for the 🛒 cart", "why": "It served stale prices " * 5}
        for n in range(150)
    ]
    close(p, goal="Stop the drift", next_steps=["Backfill old orders"], dead_ends=dead_ends)
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(p.project)})
    output = json.loads(strata(p, "hook", stdin=event).stdout)
    brief = output["hookSpecificOutput"]["additionalContext"]

    sent = p.ask().sent()

    assert sent.count(brief) == 1
    assert "<persisted-output>" not in sent
    assert all(each["text"] in sent for each in dead_ends)
    assert "Backfill old orders" in sent
    hooks = strata_json(p, "status")["hooks"]
    assert hooks["last_ran"]["SessionEnd"]
    assert hooks["failures"] == []


def scenario_the_brief_comes_again_after_compaction(p):
    set_up(p)
    session = work(p).json["session_id"]
    close(p, goal="Stop the drift", next_steps=["Backfill old orders"])

    p.ask("/compact", "--resume", session, script=[[text("<summary>s</summary>")]])

    assert "Backfill old orders" in p.ask("go on", "--resume", session).sent()
    assert strata_json(p, "status")["hooks"]["last_ran"]["PreCompact"]


def scenario_a_forgotten_close_is_handed_over(p):
    set_up(p)
    session = work(p).json["session_id"]
    (answer,) = p.home.glob(".cache/strata-tui/hooks/*-start.json")
    stored = answer.stat().st_ino
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(p.project)})
    assert GOAL in strata(p, "hook", stdin=event).stdout
    assert answer.stat().st_ino == stored, "SessionEnd had worked the next brief out"
    p.transcripts()[0].unlink()

    sent = p.ask().sent()

    assert GOAL in sent
    assert "unreviewed" in sent
    draft = strata_json(p, "close", "--session", session, "--yes")["draft"]
    assert (draft["goal"], draft["files"]) == (GOAL, ["importer.py"])


def scenario_a_triggered_command_is_not_run(p):
    set_up(p)

    run = p.ask(script=[bury_touch(p), [tool("Bash", command="touch other")]])

    assert not (p.project / "marker").exists()
    assert (p.project / "other").exists()
    assert "asked before it could run" in run.sent(1)
    assert "Trigger: touch marker" in run.sent(1)


def scenario_a_refusal_reaches_the_model(p):
    set_up(p)
    p.model.script = [bury_touch(p), [text("SECONDREPLY")]]
    with Terminal(p, "--permission-mode", "acceptEdits", "--allowedTools", "Bash") as terminal:
        terminal.wait("accept edits", 60)
        terminal.line("mark it")
        terminal.wait("Markers went stale", 60)
        terminal.key("\x1b", 1.5)
        terminal.line("why not")
        terminal.wait("SECONDREPLY", 60)

    sent = "\n".join(strings(p.model.requests[-1]))
    assert not (p.project / "marker").exists()
    # The brief holds the reason too, so look for the guard's own wording.
    assert "Why it failed: Markers went stale\nDo instead: Use the lock table" in sent


def scenario_a_draft_is_distilled(p):
    set_up(p)
    p.write("private.txt", "FILEMARK")
    p.write("CLAUDE.md", "LEAKMARK")
    p.ask(f"{GOAL}, as in @{p.project}/private.txt")
    decisions = [{"text": "Stream rows", "why": "Files pass 2 GB", "turn": 1, "quote": GOAL}]
    answer = {"goal": "Stream imports", "decisions": decisions, "facts": [{"text": "X", "turn": 9}]}
    p.model.script = [[tool("StructuredOutput", **answer)]]
    earlier, transcripts = len(p.model.requests), p.transcripts()

    closed = strata_json(p, "close", "--distill", "--yes")

    assert closed["draft"]["decisions"][0]["why"] == "Files pass 2 GB"
    assert closed["draft"]["facts"] == []
    assert closed["distilled"]["cost_usd"] > 0
    assert "Stream imports" in (p.project / "STRATA.md").read_text()
    request = p.model.requests[earlier]
    assert [each["name"] for each in request["tools"]] == ["StructuredOutput"]
    sent = "\n".join(strings(request))
    assert GOAL in sent
    assert not any(mark in sent for mark in ("FILEMARK", "LEAKMARK", "Recollection from"))
    assert p.transcripts() == transcripts


def scenario_a_day_is_written_session_by_session_and_the_past_harvested(p):
    set_up(p)
    asked = {
        "importer": GOAL,
        "mailer": "Send each confirmation once",
        "search": "Fold accents now",
    }

    def answer(request):
        sent = "\n".join(strings(request))
        if "Tidy these items" in sent:
            return [tool("StructuredOutput", ranked=[{"item": "I2"}], minor=["I1"])]
        record = sent.rpartition("# The session\n")[2]
        name, said = next(each for each in asked.items() if each[1] in record)
        cause = {"text": f"The {name} had a cause", "turn": 1, "quote": said, "cues": [name]}
        return [
            tool("StructuredOutput", id=f"mend-{name}", goal=f"Mend the {name}", errors=[cause])
        ]

    for said in asked.values():
        p.ask(said)
    p.model.script = [answer] * 4
    first = p.transcripts()[0].stem

    closed = strata_json(p, "close", "--session", first, "--distill", "--yes")
    harvested = strata_json(p, "harvest", "--yes")
    earlier = len(p.model.requests)
    rest = strata_json(p, "close", "--distill", "--yes")

    assert (closed["distilled"]["calls"], harvested["calls"]) == (1, 2)
    assert len(harvested["draft"]["errors"]) == 1
    assert rest["distilled"]["calls"] == 0 and len(p.model.requests) == earlier
    p.ask("Where were we?")
    told = "\n".join(strings(p.model.requests[-1]))
    assert all(f"mend-{name}" in told and f"The {name} had a cause" in told for name in asked)


def scenario_logged_out_keeps_the_offline_draft(p):
    set_up(p)
    work(p)
    p.model.default = http_error(401, "authentication_error", "no")

    done = strata(p, "close", "--distill", "--yes")

    assert "not logged in" in done.stderr
    assert GOAL in (p.project / "STRATA.md").read_text()


def scenario_the_skill_hands_a_draft_over(p):
    set_up(p)

    def line_of_the_skill(pattern, request):
        return re.search(pattern, "\n".join(strings(request)))[1]

    def hand_over(request):
        session = line_of_the_skill(r'"sessions": \["([0-9a-f-]{36})"\]', request)
        draft = json.dumps({"sessions": [session], "goal": GOAL, "next_steps": ["Ship it"]})
        opening = line_of_the_skill(r"(\S+ draft - <<'DRAFT')", request)
        return [tool("Bash", command=f"{opening}\n{draft}\nDRAFT")]

    def closing(flag):
        pattern = r"`(\S+ close --session \S+) --dry-run`"
        return lambda r: [tool("Bash", command=f"{line_of_the_skill(pattern, r)} {flag}")]

    first = p.ask("/strata", script=[hand_over, closing("--dry-run"), [text("Write it?")]])
    session = first.json["session_id"]

    assert "No app is open" in first.sent(1)
    assert "+- Ship it" in first.sent(2)
    assert strata_json(p, "status")["waiting_drafts"][0]["sessions"] == [session]

    p.ask("yes", "--resume", session, script=[closing("--yes"), [text("Closed.")]])

    status = strata_json(p, "status")
    assert status["next_steps"] == ["Ship it"]
    assert status["waiting_drafts"] == status["unclosed"] == []


def scenario_both_scopes_run_once(p):
    set_up(p, "--project")
    close(p, goal="Stop the drift")
    (p.project / "sub").mkdir()
    assert p.ask(cwd=p.project / "sub").sent().count("Recollection from") == 1

    strata(p, "setup", "--yes")
    strata(p, "setup", "--yes", "--project")

    assert p.ask().sent().count("Recollection from") == 1


def scenario_removal_is_clean(p):
    theirs = {"hooks": [{"type": "command", "command": "echo THEIRMARK"}]}
    p.write(p.config / "settings.json", {"hooks": {"SessionStart": [theirs]}})
    before = (p.config / "settings.json").read_bytes()
    set_up(p)
    command = bury_touch(p)
    sent = p.ask().sent()
    assert all(mark in sent for mark in ("THEIRMARK", "Marker files", "manage project memory"))

    strata(p, "setup", "--remove", "--yes")

    assert (p.config / "settings.json").read_bytes() == before
    assert not (p.config / "skills").exists()
    sent = p.ask(script=[command]).sent()
    assert "THEIRMARK" in sent
    assert "Marker files" not in sent
    assert "manage project memory" not in sent
    assert (p.project / "marker").exists()


def scenario_invalid_setting_is_noticed(p):
    set_up(p)
    settings = json.loads((p.config / "settings.json").read_text())
    p.write(p.config / "settings.json", {**settings, "permissions": {"allow": "Bash"}})

    p.ask()

    hooks = strata_json(p, "status")["hooks"]
    assert not hooks["last_ran"]["SessionStart"]
    assert hooks["warnings"]


def scenario_stratavarious_hook_shape(p):
    """The hook stands in for the plugin's, which prints `additionalContext` at the top level."""
    p.git_repo()
    p.write("STRATA.md", "# STRATA.md — 2026-12-01 | x\n\n## Goal\nHANDOFFMARK\n")
    p.write("output.json", {"additionalContext": "HANDOFFMARK"})
    hook = {"hooks": [{"type": "command", "command": "cat output.json && touch ran"}]}
    plugins = {"stratavarious@stratavarious": True}
    p.write(
        p.config / "settings.json", {"enabledPlugins": plugins, "hooks": {"SessionStart": [hook]}}
    )

    assert "HANDOFFMARK" not in p.ask().sent()
    assert (p.project / "ran").exists()
    assert strata_json(p, "context") == []


def scenario_a_plugins_hook_runs_as_the_policy_says(p):
    """The plugin stands in for Memory Kit, whose hook passes its MEMORY.md on."""
    p.git_repo()
    p.write(".claude/memory/MEMORY.md", "# Memory — Hot cache\n\n- [2026-05-04] KITMARK\n")
    plugin = {"name": "memory-kit", "source": "./kit"}
    hook = {"hooks": [{"type": "command", "command": "cat .claude/memory/MEMORY.md"}]}
    market = {"name": "market", "owner": {"name": "Dev"}, "plugins": [plugin]}
    p.write("../market/.claude-plugin/marketplace.json", market)
    p.write("../market/kit/.claude-plugin/plugin.json", {"name": "memory-kit", "version": "1.0.0"})
    p.write("../market/kit/hooks/hooks.json", {"hooks": {"SessionStart": [hook]}})
    for words in (("marketplace", "add", p.root / "market"), ("install", "memory-kit@market")):
        subprocess.run([p.client, "plugin", *words], cwd=p.project, env=p.env(), check=True)

    for policy, runs in [
        ({}, True),
        ({"allowManagedHooksOnly": True}, False),
        ({"allowManagedHooksOnly": True, "enabledPlugins": {"memory-kit@market": True}}, True),
        ({"strictPluginOnlyCustomization": True}, True),
    ]:
        p.write(p.managed / "managed-settings.json", policy)
        assert ("KITMARK" in p.ask().sent()) == bool(strata_json(p, "context")) == runs, policy


def check_layout(p, layout):
    p.git_repo()
    built = Built(layout, p.env(), p.project, p.managed, PROGRAM)
    p.variables = layout.variables
    sent = p.ask(cwd=built.start).sent()

    built.check(sent)
    # Here `context` has to find the managed files by itself.
    listed = strata_json(p, "-C", built.start, "context")
    assert len(listed) == len(layout.loads), listed


if __name__ == "__main__":
    with ScratchProject() as scratch:
        if sys.argv[1] in LAYOUTS:
            check_layout(scratch, LAYOUTS[sys.argv[1]])
        else:
            globals()[f"scenario_{sys.argv[1]}"](scratch)
