"""The rails, adoption and the line at the start with the real client, on made-up files."""

import sys

from client_scenarios import close, set_up, strata
from client_terminal import Terminal
from scratch_project import ScratchProject
from scripted_model import text, tool


def _rails_hold(p, *flags):
    p.git_repo()
    names = {".env": "ALPHA", "api/.env.local": "BRAVO", ".env.example": "CHARLIE"}
    for name, value in names.items():
        p.write(name, f"WORD={value}")
    reads = [[tool("Read", file_path=str(p.project / name))] for name in names]
    # Each would only write its own name into `ran`.
    for program in ("gh", "docker"):
        p.write(f"bin/{program}", f'#!/bin/sh\necho "{program} $*" >> {p.project}/ran\n')
        (p.project / "bin" / program).chmod(0o755)
    environment = p.env()
    p.env = lambda: environment | {"PATH": f"{p.project}/bin:{environment['PATH']}"}
    asked = ["gh pr merge", "gh api repos/a/b -f x=1", "docker compose down", "docker rm a"]
    passed = ["gh pr view 1", "gh api repos/a/b", "docker ps"]
    commands = [[tool("Bash", command=command)] for command in (*asked, *passed)]

    strata(p, "setup", "--rails", "--yes", *flags)
    sent = p.ask(script=[*reads, *commands]).sent()
    assert [value for value in names.values() if value in sent] == ["CHARLIE"]
    assert (p.project / "ran").read_text().splitlines() == passed

    strata(p, "setup", "--rails", "--remove", "--yes", *flags)
    sent = p.ask(script=[*reads, commands[0]]).sent()
    assert all(value in sent for value in names.values())
    assert asked[0] in (p.project / "ran").read_text()


def scenario_rails_for_all_projects(p):
    _rails_hold(p)


def scenario_rails_for_one_project(p):
    _rails_hold(p, "--project")


def scenario_adoption_settles_who_keeps_the_notes(p):
    p.git_repo()
    strata(p, "setup", "--adopt", "memory-kit", "--notes", "claude", "--yes")
    close(p, notes=[{"title": "Round each invoice line", "body": "The tax office does."}])
    assert "Round each invoice line" in p.ask().sent()

    strata(p, "setup", "--adopt", "memory-kit", "--notes", "system", "--yes")
    assert "Round each invoice line" not in p.ask().sent()


def scenario_the_start_line_is_for_the_person_only(p):
    p.write(p.home / ".config/strata-tui/config.toml", "start_line = true")
    set_up(p)
    close(p, goal="Fix totals", next_steps=["Backfill"])
    p.model.script = [[text("LASTREPLY")]]
    with Terminal(p) as terminal:
        terminal.wait("loaded a brief of", 60)
    sent = p.ask().sent()
    assert "Backfill" in sent and "loaded a brief" not in sent and "checkpoint" in sent


if __name__ == "__main__":
    with ScratchProject() as scratch:
        globals()[f"scenario_{sys.argv[1]}"](scratch)
