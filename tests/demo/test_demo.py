import json
import subprocess
from datetime import datetime

import pytest
from support import PROGRAM, Project

from strata_tui.demo.sample import build_sample
from strata_tui.demo.sessions import BACKFILL


@pytest.fixture
def shop(home, monkeypatch):
    """The sample, on which several commands can be run in turn."""
    environ = build_sample(home, datetime.now().astimezone()).places.environ
    for name, value in environ.items():
        monkeypatch.setenv(name, value)
    return Project(home / "code/webshop", git=False)


def beside(shop, name):
    return Project(shop.root.with_name(name), git=False)


def test_the_demo_is_full_and_touches_no_real_memory(project, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    before = set(project.home.rglob("*"))

    done = subprocess.run([*PROGRAM, "--demo", "status", "--json"], capture_output=True, check=True)

    status = json.loads(done.stdout)
    assert len(status["unclosed"]) == 2 and status["next_steps"]
    assert all(status["counts"][kind] for kind in ("note", "dead-end", "session", "rule"))
    assert set(project.home.rglob("*")) == before and not list(scratch.iterdir())


def test_the_demo_has_sample_answers_and_starts_no_client(project, tmp_path, monkeypatch):
    client = project.write(tmp_path / "real/claude", f"#!/bin/sh\n: > {tmp_path}/started\n")
    client.chmod(0o755)
    monkeypatch.setenv("PATH", str(client.parent), prepend=":")

    harvest = project.run("--demo", "harvest", "--yes", "--json")
    audit = project.run("--demo", "audit", "--deep", "--yes", "--json")
    removal = project.run("--demo", "setup", "--remove", "--yes", "--json")

    assert "no model is called" in harvest.err and harvest.json["failed"] == []
    assert len(harvest.json["doubts"]) == 1 and len(harvest.json["draft"]["dead_ends"]) == 2
    assert {"contradiction", "secret", "stale-name", "duplicate"} < {f["check"] for f in audit.json}
    assert removal.json["commands"] and not (tmp_path / "started").exists()


def test_every_memory_system_is_in_some_project(shop):
    others = {
        "recipe-blog": {"memento"},
        "freelance": {"memory-kit"},
        "depot-plan": {"arckit"},
        "label-printer": {"katra", "handmade"},
        "webshop": {"stratavarious", "graveyard", "claude"},
    }
    for name, systems in others.items():
        assert systems <= {item["system"] for item in beside(shop, name).json("list")}

    hits = shop.json("search", "--all", "photo bakery depot barcodes")
    assert {hit["project"] for hit in hits} == others.keys() - {"webshop"}
    assert "preference" in {finding["check"] for finding in shop.json("audit", "--all")}
    assert [each["check"] for each in beside(shop, "freelance").json("audit")] == ["over-limit"]


def test_a_close_can_write_arckits_log_and_a_review_katras_ledger(shop):
    depot, labels = beside(shop, "depot-plan"), beside(shop, "label-printer")

    closed = depot.json("close", "--distill", "--yes")
    labels.run("inbox", "resolve", "printer.md", "--yes")

    assert closed["distilled"]["doubts"] == []
    assert "Decide on one stock database" in (depot.root / ".arckit/memory/sessions.md").read_text()
    assert "imported" in (labels.root / "katra/.state/memory-ledger.json").read_text()


def test_the_inbox_has_each_kind_of_change_and_restores_them(shop):
    changes = {entry["change"]: entry for entry in shop.json("inbox")}
    assert changes.keys() == {"new", "appended", "rewritten", "deleted"}
    assert changes["appended"]["state"] == "quarantined"

    assert shop.run("inbox", "restore", "mail.md", "staging.md", "--yes").code == 0

    assert "Mailpit" in (shop.auto_memory / "mail.md").read_text()
    assert "(mail.md)" in (shop.auto_memory / "MEMORY.md").read_text()
    assert "sandbox" not in (shop.auto_memory / "staging.md").read_text()


def test_the_sessions_are_conversations_of_every_kind(shop):
    sessions = shop.json("sessions")
    assert {each["agent"] for each in sessions} == {"claude", "codex"}
    assert {each["status"] for each in shop.json("status")["live"]} == {"waiting", "busy"}
    (copy,) = (each["id"] for each in sessions if not each["has_transcript"])
    assert f"sessions show {copy}" in shop.run("sessions", "resume", copy, "--print").out
    assert "claude --resume" in shop.run("sessions", "resume", "7c1e04b2", "--print").out

    for each in sessions:
        events = shop.json("sessions", "show", each["id"])["events"]
        assert max(event["turn"] for event in events) >= 2, each["title"]
        assert any(event["call"] for event in events), each["title"]
    importer = shop.run("sessions", "show", "7c1e04b2").out
    assert all(text in importer for text in ("```python", "| 2 GB |", "KeyError", "importer.py"))


def test_memory_has_something_for_each_feature(shop):
    items, status = shop.json("list"), shop.json("status")
    assert [item["title"] for item in items if item["retired"]] == ["heroku"]
    assert any(item["origin_turn"] for item in items)
    assert status["proposals"] and len(status["threads"]) > 1
    assert shop.json("patterns")
    told = shop.run("statusline", "--json", stdin=json.dumps({"session_id": BACKFILL})).json
    assert told["recalled"] == 4
    assert shop.run("close", "--yes", "--no-distill").code == 3

    call = {"tool_name": "Bash", "tool_input": {"command": "npm install left-pad"}}
    event = {"hook_event_name": "PreToolUse", "cwd": str(shop.root), "session_id": "s", **call}
    hook = subprocess.run([*PROGRAM, "hook"], input=json.dumps(event).encode(), capture_output=True)
    assert json.loads(hook.stdout)["hookSpecificOutput"]["permissionDecision"] == "ask"


def test_the_latest_close_can_be_undone(shop):
    change = next(each for each in shop.json("history") if each["title"].startswith("Close"))

    assert shop.run("undo", change["id"], "--yes").code == 0

    assert "stock-sync" in shop.handoff.read_text().splitlines()[0]
