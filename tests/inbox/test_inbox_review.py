import random

import pytest
from support import files_under, made_up_token

from strata_tui.close.choices import Close
from strata_tui.close.planning import propose_close
from strata_tui.errors import BadInputError
from strata_tui.inbox import versions
from strata_tui.inbox.actions import draft_entry, offered, propose_resolve
from strata_tui.inbox.entries import read_inbox
from strata_tui.model.draft import Draft
from strata_tui.store.table import NOTE_COPIES, NOTE_VERSIONS
from strata_tui.writing.writer import commit


def note(project, name, body="The body.", kind="project"):
    text = f"---\nname: {name}\ndescription: About {name}\ntype: {kind}\n---\n\n{body}\n"
    return project.write(project.auto_memory / f"{name}.md", text)


def listed(project):
    return {
        row["path"].rpartition("/")[2]: (row["change"], row["state"])
        for row in project.json("inbox")
    }


def act(project, *arguments):
    result = project.run("inbox", *arguments, "--yes")
    assert result.code == 0, result.err


def test_each_kind_of_change_since_the_review(project):
    for name in ("grown", "redone", "lost", "same"):
        note(project, name)
    project.write(project.auto_memory / "MEMORY.md", "# Index\n")
    act(project, "resolve", "grown", "redone.md", "lost.md", project.auto_memory / "same.md")
    assert listed(project) == {}

    note(project, "grown", "The body.\nMore.")
    note(project, "redone", "Otherwise.")
    note(project, "fresh")
    (project.auto_memory / "lost.md").unlink()
    project.write(".claude/agent-memory/reviewer/style.md", "# Style\n")
    assert {name: change for name, (change, _) in listed(project).items()} == {
        "grown.md": "appended",
        "redone.md": "rewritten",
        "lost.md": "deleted",
        "fresh.md": "new",
        "style.md": "new",
    }
    assert "-The body.\n+Otherwise." in project.run("inbox", "--diff").out


def test_ignoring_is_for_good_and_can_be_undone(project):
    note(project, "noisy")
    assert project.run("inbox", "ignore", "noisy.md", "--yes").code == 2
    act(project, "ignore", "noisy.md", "--reason", "scratch")
    note(project, "noisy", "Changed.")
    assert listed(project) == {}
    assert project.json("inbox", "--reviewed")[0]["reason"] == "scratch"

    project.run("undo", "--yes")
    assert listed(project) == {"noisy.md": ("rewritten", "pending")}


def test_a_change_after_the_preview_stays_in_the_inbox(project):
    note(project, "busy")
    loader = project.loader()
    proposal = propose_resolve(loader, read_inbox(loader).entries)
    note(project, "busy", "The body.\nUnseen.")
    commit(loader.workspace, proposal)

    assert listed(project) == {"busy.md": ("appended", "pending")}


@pytest.mark.parametrize("index_fate", ["rows removed", "deleted", "untouched"])
@pytest.mark.parametrize("at_once", [True, False])
def test_23_of_30_deleted_notes_come_back_byte_for_byte(project, index_fate, at_once):
    names = [f"note-{number:02}.md" for number in range(30)]
    for number, name in enumerate(names):
        text = f"---\r\nname: n{number}\r\n---\r\ncafé {number}"
        project.write(
            project.auto_memory / name, text.encode(["utf-8", "latin-1", "utf-16"][number % 3])
        )
    rows = [f"- [{name}]({name}) — a hint\r\n" for name in names]
    index = project.write(project.auto_memory / "MEMORY.md", "".join(["# Index\r\n\r\n", *rows]))
    before = files_under(project.auto_memory)
    versions.snapshot(project.loader())

    lost = random.Random(3).sample(names, 23)
    for name in lost:
        (project.auto_memory / name).unlink()
    kept = [row for name, row in zip(names, rows, strict=True) if name not in lost]
    if index_fate == "rows removed":
        project.write(index, "".join(["# Index\r\n\r\n", *kept]))
    elif index_fate == "deleted":
        index.unlink()
    assert {name for name, (change, _) in listed(project).items() if change == "deleted"} == set(
        lost
    )
    for batch in [lost] if at_once else [[name] for name in lost]:
        act(project, "restore", *batch)

    assert files_under(project.auto_memory) == before
    assert set(listed(project)) == set(names) - set(lost)


def test_a_restore_brings_back_its_row_and_spares_the_others(project):
    first = note(project, "a").read_bytes()
    note(project, "b"), note(project, "c")
    index = project.write(
        project.auto_memory / "MEMORY.md", "- [A](a.md) — old hint\n- [B](b.md), [C](c.md)\n"
    )
    listed(project)
    note(project, "a", "Wrong.")
    (project.auto_memory / "b.md").unlink()
    index.write_text("- [A](a.md) — wrong hint\n- [C](c.md)\n- [D](d.md)\n")
    act(project, "restore", "a.md", "b.md")

    assert (project.auto_memory / "a.md").read_bytes() == first
    assert index.read_text() == "- [A](a.md) — old hint\n- [b](b.md)\n- [C](c.md)\n- [D](d.md)\n"


def test_a_note_with_a_secret_is_quarantined_until_resolved(project):
    note(project, "keys", f"Use {made_up_token()}")
    note(project, "deal", "Signed with ACME.")
    project.write(project.home / ".config/strata-tui/config.toml", 'sensitive_terms = ["acme"]')
    inbox = read_inbox(project.loader())

    assert [entry.state for entry in inbox.entries] == ["quarantined"] * 2
    assert offered(inbox) == []
    with pytest.raises(BadInputError, match="quarantined"):
        draft_entry(inbox.entries[0])
    assert made_up_token() not in project.run("inbox", "--diff", "--json").out
    act(project, "resolve", "keys.md")
    assert list(listed(project)) == ["deal.md"]


def test_a_close_resolves_the_notes_that_it_folds(project):
    (
        note(project, "taken", "A private body."),
        note(project, "left"),
        note(project, "me", kind="user"),
    )
    loader = project.loader()
    left, taken = offered(read_inbox(loader))
    taken.ticked, taken.text = True, "My own words"
    close = Close.begin(loader)
    close.supply(Draft(entries=[left, taken]))
    commit(loader.workspace, propose_close(close))

    assert set(listed(project)) == {"left.md", "me.md"}
    assert project.titles("fact") == ["My own words"]
    assert "private body" not in project.working_memory.read_text()


def test_looking_writes_only_our_books(project):
    note(project, "a")
    everything, memory = files_under(project.home), project.memory_files()
    assert len(project.json("--read-only", "inbox")) == 1
    assert files_under(project.home) == everything

    listed(project)
    assert project.memory_files() == memory


def test_copies_are_bounded_and_the_reviewed_version_stays(project, monkeypatch):
    reviewed = note(project, "busy", "Reviewed.").read_bytes()
    act(project, "resolve", "busy.md")
    loader = project.loader()
    for number in range(20):
        note(project, "busy", f"Version {number}.")
        copies = versions.snapshot(loader).copies
    assert len(files_under(copies)) == 1 + NOTE_VERSIONS.most
    assert read_inbox(loader).entries[0].earlier == reviewed

    monkeypatch.setattr(NOTE_COPIES, "most_bytes", 200)
    note(project, "huge", "x" * 500)
    versions.snapshot(loader)
    assert 0 < sum(map(len, files_under(copies).values())) <= 200


def test_an_archived_note_is_not_a_loss(project):
    path = note(project, "old")
    listed(project)
    project.write(path.parent / "_archive" / path.name, path.read_bytes())
    path.unlink()

    assert listed(project) == {}


def test_another_worktrees_subagent_notes_are_not_deleted_here(project):
    project.write(".claude/agent-memory-local/reviewer/style.md", "# Style\n")
    listed(project)

    assert listed(project.worktree("fix")) == {}


def test_a_damaged_record_is_reported_and_begun_again(project):
    note(project, "a")
    versions.snapshot(project.loader()).record.path.write_text('{"version": 1, "notes": [1]}')

    assert "seen.json: it is damaged" in project.run("inbox").err
    assert project.run("inbox").err == "" and list(listed(project)) == ["a.md"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["restore", "only.md"], "no earlier version"),
        (["resolve", "only.md", "nope.md"], "nope.md: no such note"),
        (["resolve", "twice.md"], "several notes"),
        (["resolve"], "needs a NOTE"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(project, arguments, cause):
    note(project, "only"), note(project, "twice")
    project.write(".claude/agent-memory/reviewer/twice.md", "# Twice\n")
    result = project.run("inbox", *arguments, "--yes")

    assert (result.code, cause in result.err, len(project.json("inbox"))) == (2, True, 3)


def test_a_note_deleted_after_a_headless_close_can_be_restored(project):
    path = note(project, "lost")
    held = path.read_bytes()
    project.close(goal="Tidy the importer")
    path.unlink()
    assert listed(project) == {"lost.md": ("deleted", "pending")}
    act(project, "restore", "lost.md")
    assert path.read_bytes() == held
