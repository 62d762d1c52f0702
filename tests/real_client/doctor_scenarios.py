"""`doctor` on what the real Claude Code installs and records."""

import sys

from client_scenarios import set_up, strata, strata_json
from joining_scenarios import install_plugin
from scratch_project import ScratchProject
from scripted_model import tool


def verdicts(p):
    asked = len(p.model.requests)
    found = strata_json(p, "doctor")
    assert [each for each in found if not each["ok"]] == []
    assert len(p.model.requests) == asked
    return {each["check"]: each for each in found}


def scenario_doctor_proves_setup_and_reads_what_was_used(p):
    set_up(p)
    for name in ("used", "idle"):
        p.write(f".claude/rules/{name}.md", f"---\npaths:\n  - {name}/**\n---\nBe brief.\n")
    for name in ("called", "typed", "idle"):
        p.write(f".claude/skills/{name}/SKILL.md", "---\ndescription: Greets\n---\nSay hello.\n")
    p.write("used/a.py", "pass\n")
    reading = tool("Read", file_path=str(p.project / "used/a.py"))
    p.ask(script=[[reading], [tool("Skill", skill="called")]])
    p.ask("/typed")

    found = verdicts(p)

    assert {found[check]["state"] for check in ("client", "server", "hook PreToolUse")} == {
        "passed"
    }
    assert found["rules"]["used"] == [".claude/rules/used.md"]
    assert found["rules"]["unused"] == [".claude/rules/idle.md"]
    assert (found["skills"]["used"], found["skills"]["unused"]) == (
        ["called", "typed"],
        ["strata", "idle"],
    )


def scenario_doctor_proves_the_plugin_alone_and_beside_setup(p):
    p.git_repo()
    p.write(p.home / ".config/strata-tui/config.toml", 'guards = ["secrets"]')
    install_plugin(p)

    found = verdicts(p)

    assert "once, from the plugin" in found["hook SessionStart"]["message"]
    assert found["guard secrets"]["state"] == found["server"]["state"] == "passed"
    strata(p, "setup", "--yes")
    assert "settings.json" in verdicts(p)["hook SessionStart"]["message"]


if __name__ == "__main__":
    with ScratchProject() as scratch:
        globals()[f"scenario_{sys.argv[1]}"](scratch)
