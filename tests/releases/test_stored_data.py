"""What people stored with a release opens whole in every later one.

The values come from the story in `scripts/record_release.py`.
"""

import json
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from recordings import hook, stand_in_for_claude
from support import files_under

READING = ("list", "search totals", "status", "audit", "context", "patterns", "inbox", "history")
ITEM_KEYS = ("kind", "system", "title", "date", "category", "tags", "retired")
# One text from each store that a purge must empty.
KEPT_TEXTS = {
    "history": b"The moon is cheese",
    "interrupted": b"Carrier pigeons",
    "quarantine": b"Ask about Project Falcon",
    "copies": b"The first text of deleted",
    "captures": b"Keep the receipts in French",
    "drafts": b"Half a thought",
    "waiting": b"Tell support",
    "corrections": b"never use tabs in templates",
    "answers": b"Weigh the parcels",
}


def like(then, now):
    """`now` without the keys that were added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: like(then[key], value) for key, value in now.items() if key in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(like, then, now))
    return now


def texts_kept(home):
    held = b"".join((files_under(home / ".local") | files_under(home / ".cache")).values())
    return {store for store, text in KEPT_TEXTS.items() if text in held}


def unclosed(project):
    return [each["id"] for each in project.json("status")["unclosed"]]


def test_an_interrupted_change_is_taken_back(crashed):
    shop = crashed.webshop
    assert "Polling" in shop.graveyard.read_text()
    assert "Bury: Polling" in shop.run("history").err
    assert shop.graveyard.read_text() == crashed.answers["graveyard"]
    assert shop.run("history").err == ""


@pytest.mark.parametrize("name", ["webshop", "cafe", "till"])
def test_reading_finds_everything_and_changes_nothing(old, name):
    project, then = old.project(name), old.answers[name]
    before = project.memory_files()
    for line in READING:
        result = project.run(*line.split())
        assert (result.err, result.code) in [("", 0), ("", line == "audit")], line
    assert project.run("close", "--dry-run").code == 0
    assert hook(project, "SessionStart").err == ""

    items = [[item[key] for key in ITEM_KEYS] for item in project.json("list")]
    assert [item for item in then["items"] if item not in items] == []
    assert like(then["history"], project.json("history")) == then["history"]
    assert project.json("status")["next_steps"] == then["next_steps"]
    assert project.json("audit", "--check", "unreadable") == []
    assert project.memory_files() == before
    assert texts_kept(old.home) == set(KEPT_TEXTS)


def test_every_change_is_undone_to_its_original_bytes_and_time(old):
    for change in reversed(old.recorded["changes"]):
        project, others = old.project(change["in"]), old.webshop.memory_files()
        result = project.run("undo", change["id"], "--yes")
        assert result.code == 0, result.err
        for name, before in change["before"].items():
            path = Path(name)
            others.pop(path, None)
            now = (path.read_bytes(), path.stat().st_mtime_ns) if path.exists() else None
            assert now == (before and (old.bytes_of(before[0]), before[1])), (change["id"], name)
        assert others.items() <= project.memory_files().items()

    shop = old.webshop
    assert shop.json("undo", "--yes")["id"] is None
    assert {"rounding", "skipped", "shipping", "coupons"} <= set(unclosed(shop))
    assert "ignored.md" in [Path(each["path"]).name for each in shop.json("inbox")]
    assert len(shop.json("patterns")) == 8


def test_an_undone_close_reopens_its_session_and_its_draft(old):
    assert (unclosed(old.till), old.till.json("status")["saved_draft"]) == ([], False)
    for _ in old.answers["till"]["history"]:
        assert old.till.run("undo", "--yes").code == 0
    assert (unclosed(old.till), old.till.json("status")["saved_draft"]) == (["scanner"], True)


def test_closed_skipped_and_older_sessions_are_not_due(old):
    status = old.webshop.json("status")
    assert [(each["id"], each["date"], each["goal"]) for each in status["unclosed"]] == [
        ("open", "2025-04-14", "Speed up the search page"),
        ("captured", "2025-04-12", "Add refunds to the cart"),
    ]
    # One from before the first run, and one of the other worktree.
    assert status["older_unclosed"] == 2
    assert status["last_close"]["id"] == "expire-old-coupons"
    # Only the record of the late close holds this one.
    assert status["next_steps"][-1] == "Tell the accountant"


def test_a_closed_session_that_goes_on_is_closed_from_where_it_was_left(old):
    went_on = old.webshop.transcript("coupons")
    went_on.raw(type="user", uuid="later", message={"content": "Print gift cards as well"})
    draft = old.webshop.json("close", "--session", "coupons", "--dry-run")["draft"]
    assert draft["goal"] == "Print gift cards as well"


def test_a_captured_session_gives_what_its_record_proved(old):
    then = old.answers["captured"]
    now = old.webshop.json("close", "--session", "captured", "--dry-run")["draft"]
    assert now.keys() >= then.keys()
    for key in ("id", "sessions", "goal", "files"):
        assert now[key] == then[key]
    # The third came from a compaction summary.
    assert now["next_steps"] == then["next_steps"][:2] + then["next_steps"][3:]
    assert (now["actions"], now["decisions"]) == (then["actions"][:1], then["decisions"][-1:])


def test_a_captured_session_keeps_what_its_draft_leaves_out(old):
    sent = stand_in_for_claude()
    assert old.webshop.run("close", "--session", "captured", "--distill", "--dry-run").code == 0
    said = ("/review the voucher code", "receipts in French", "Never rewrite the shared branch")
    assert [words for words in said if words not in sent.read_text()] == []


def test_a_waiting_draft_is_closed_whole_in_its_own_worktree(old):
    assert old.webshop.json("status")["waiting_drafts"] == []
    (waiting,) = old.side.json("status")["waiting_drafts"]
    assert (waiting["goal"], waiting["sessions"]) == ("Tell support", ["support"])
    then = old.answers["waiting"]
    assert like(then, old.side.json("close", "--yes")["draft"]) == then
    assert old.side.json("status")["waiting_drafts"] == []


async def test_the_wizard_takes_up_an_unfinished_close_and_an_undone_one(old):
    # No command opens a saved draft, so this one test needs the app.
    from scripts.driving import press, settle
    from strata_tui.ui.app import StrataApp

    async def finish(project):
        assert project.json("status")["saved_draft"]
        async with StrataApp(project.loader()).run_test(size=(100, 30)) as pilot:
            await settle(pilot, lambda: pilot.app.home.view.findings is not None)
            await press(pilot, "c", *["ctrl+n"] * 4, "y")
        return project.json("status")["next_steps"]

    assert await finish(old.webshop) == [
        "Half a thought",
        "Backfill old orders",
        "Tell the accountant",
    ]
    handoff = old.webshop.handoff.read_text()
    assert "search page for phones" in handoff and "Done: Weigh the parcels" in handoff
    assert "search.py" not in handoff and unclosed(old.webshop) == ["captured"]

    for _ in old.answers["till"]["history"]:
        assert old.till.run("undo", "--yes").code == 0
    assert await finish(old.till) == ["Label it all"]


def test_corrections_outlast_their_transcripts_and_settled_patterns_stay_settled(old):
    for _ in ("as the release left them", "as they are kept now"):
        (pattern,) = old.webshop.json("patterns")
        assert pattern["text"] == "No, never use tabs in templates"
        assert pattern["dates"] == ["2025-04-02", "2025-04-03", "2025-04-04"]
    # All projects see the same seven in the journal, and each has settled its own.
    assert [len(project.json("patterns")) for project in (old.cafe, old.till)] == [6, 5]


def test_a_pause_holds_and_what_a_past_one_covered_is_never_captured(old):
    shop = old.webshop
    # A record comes each minute, so the second edit falls in the pause.
    start = datetime.fromisoformat(old.answers["in_a_past_pause"]) - timedelta(minutes=4)

    def ended_and_deleted():
        said = shop.transcript("quiet", start).prompt("Tidy up").edit("a.py").edit("b.py")
        hook(shop, "SessionEnd", session_id=said.id, transcript_path=str(said.path))
        said.path.unlink()
        return shop.run("close", "--session", said.id, "--dry-run", "--json")

    assert shop.json("status")["hooks"]["capture_off"] and ended_and_deleted().code == 2
    shop.run("resume")
    assert ended_and_deleted().json["draft"]["files"] == ["a.py"]


def test_the_inbox_keeps_its_reviews_and_restores_earlier_versions(old):
    shop = old.webshop
    listed = {Path(e["path"]).stem: e for e in shop.json("inbox", "--reviewed")}
    assert {name: e["state"] for name, e in listed.items()} == {
        "changed": "pending",
        "deleted": "pending",
        "ignored": "ignored",
        "resolved": "resolved",
    }
    assert listed["ignored"]["reason"] == "Trivia"

    assert shop.run("inbox", "restore", "deleted.md", "changed.md", "--yes").code == 0
    resolved = (shop.auto_memory / "resolved.md").read_text()
    for name in ("deleted", "changed"):
        assert (shop.auto_memory / f"{name}.md").read_text() == resolved.replace("resolved", name)
    assert (shop.auto_memory / "MEMORY.md").read_text().startswith("- [deleted](deleted.md)")


def test_katras_ledger_is_added_to_and_keeps_its_rows(old):
    ledger = old.till.root / "katra/.state/memory-ledger.json"
    before = json.loads(ledger.read_text())["generations"]
    old.till.write(old.till.auto_memory / "new.md", "---\nmetadata:\n  type: project\n---\nNew.\n")
    assert [Path(each["path"]).name for each in old.till.json("inbox")] == ["new.md"]
    assert old.till.run("inbox", "resolve", "new.md", "--yes").code == 0
    *rows, added = json.loads(ledger.read_text())["generations"]
    assert (rows, added["path"]) == (before, "new.md")


def test_a_dismissed_finding_stays_dismissed(old):
    shown = [Path(each["path"]).name for each in old.webshop.json("audit", "--check", "not-loaded")]
    assert "CLAUDE.local.md" in shown and "CLAUDE.md" not in shown
    (dismissed,) = old.webshop.json("audit", "--dismissed")
    assert dismissed["path"] == str(old.webshop.root / "CLAUDE.md")


def test_arckit_logs_no_commit_twice(old):
    old.cafe.close(goal="Paint the terrace")
    assert (old.cafe.root / ".arckit/memory/sessions.md").read_text().count("the suppliers") == 1


def test_removing_the_setup_puts_back_what_was_there(old):
    claude, cafe = old.webshop.claude, old.cafe
    assert old.webshop.run("setup", "--remove", "--yes").code == 0
    assert (claude / "settings.json").read_bytes() == old.answers["settings"].encode()
    assert not (claude / "skills").exists()

    assert cafe.run("setup", "--project", "--remove", "--yes").code == 0
    assert [path.name for path in (cafe.root / ".claude").iterdir()] == ["chronicles"]
    assert (cafe.root / ".git/info/exclude").read_text() == "# Mine\n"


def test_the_hooks_health_is_remembered(old):
    then, now = old.answers["hooks"], old.webshop.json("status")["hooks"]
    for key in ("installed", "files", "last_ran", "failures"):
        assert like(then[key], now[key]) == then[key]


def test_the_hooks_answer_from_old_memory_and_not_from_their_old_answers(old):
    shop = old.webshop
    shop.write(shop.graveyard, shop.graveyard.read_text().replace("pnpm", "yarn"))
    brief = hook(shop, "SessionStart").json["hookSpecificOutput"]["additionalContext"]
    assert "Tell the accountant" in brief and "Use yarn" in brief
    asked = hook(shop, "PreToolUse", tool_name="Bash", tool_input={"command": "npm install"})
    assert asked.json["hookSpecificOutput"]["permissionDecision"] == "ask"
    assert "Use yarn" in asked.json["hookSpecificOutput"]["permissionDecisionReason"]


def test_the_reason_for_a_refusal_reaches_the_next_prompt_once(old):
    about = {"session_id": "open", "transcript_path": str(old.webshop.transcript("open").path)}
    assert "It rewrites the lock file" in hook(old.webshop, "UserPromptSubmit", **about).out
    assert "It rewrites the lock file" not in hook(old.webshop, "UserPromptSubmit", **about).out


@pytest.mark.parametrize("first", [(), ("status", "patterns")], ids=["at once", "after use"])
def test_a_purge_leaves_no_text_and_keeps_the_decisions(crashed, first):
    shop = crashed.webshop
    for command in first:
        shop.run(command)
    assert texts_kept(crashed.home) == set(KEPT_TEXTS)
    assert shop.run("history", "--purge", "--yes").code == 0
    assert texts_kept(crashed.home) == set()
    assert (shop.json("history"), shop.json("patterns"), unclosed(shop)) == ([], [], ["open"])
    assert len(shop.json("audit", "--dismissed")) == 1
