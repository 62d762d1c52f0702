import shutil
import sqlite3

import pytest
from msgspec.structs import astuple
from support import files_under, made_up_token

from strata_tui.memory import loader
from strata_tui.search.searcher import Searcher
from strata_tui.store import cache


@pytest.fixture
def folder(project):
    notes = [{"title": "Float drift", "category": "error", "body": "Use Decimal for [[money]]."}]
    project.close(goal="Totals", facts=["Prices are in cents"], notes=notes, dead_ends=["Floats"])
    project.write(
        project.auto_memory / "deploy.md", "---\nname: deploy\n---\nUse the blue cluster.\n"
    )
    return project.home / ".cache/strata-tui"


def answers(project, *flags):
    commands = (["list"], ["audit"], ["search", "decimal"])
    results = [project.run(*flags, *command, "--json") for command in commands]
    assert not any(result.err for result in results)
    return [result.json for result in results]


def test_a_later_run_reads_no_unchanged_file_and_gets_the_same_items(project, folder, monkeypatch):
    shutil.rmtree(folder, ignore_errors=True)
    parsed = [astuple(item) for item in project.loader().load().items]
    read, opened = loader.read_document, []
    monkeypatch.setattr(loader, "read_document", lambda path: opened.append(path) or read(path))

    assert [astuple(item) for item in project.loader().load().items] == parsed
    assert opened == []

    edited = project.write(project.auto_memory / "deploy.md", "---\nname: edited\n---\nText.\n")
    assert "edited" in [item.title for item in project.loader().load().items]
    assert opened == [edited]


def test_one_library_sees_every_kind_of_change(project, folder):
    loader = project.loader()
    known = {item.path for item in loader.load().items}
    added = [
        project.write(name, "Text.\n")
        for name in ("CLAUDE.md", "../CLAUDE.md", ".claude/rules/a/b.md")
    ]
    (project.auto_memory / "deploy.md").unlink()

    changed = known ^ {item.path for item in loader.load().items}

    assert changed == {project.auto_memory / "deploy.md", *(path.resolve() for path in added)}


def spoil_rows(path):
    with sqlite3.connect(path) as db:
        spoiling = {"search": "texts SET item", "turns": "passages SET time"}
        db.execute(f"UPDATE {spoiling.get(path.stem.split('-')[0], 'blobs SET value')} = x'c1'")
    db.close()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b"not a database" * 500),
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: (path.unlink(), path.mkdir()),
        spoil_rows,
    ],
    ids=["deleted", "garbage", "cut", "a folder", "rows"],
)
@pytest.mark.parametrize("flags", [(), ("--read-only",)])
def test_a_broken_cache_changes_no_answer(project, folder, damage, flags):
    sound = answers(project)
    assert all(sound)
    for path in list(folder.rglob("*.sqlite")):
        damage(path)

    assert answers(project, *flags) == sound


def test_a_cache_deleted_under_a_running_searcher_is_rebuilt(project, folder):
    searcher = Searcher(project.loader())
    assert searcher.search("decimal")
    shutil.rmtree(folder)
    project.write(project.auto_memory / "more.md", "Decimal again.\n")

    searcher.refresh()

    assert {"Float drift", "more"} <= {hit.title for hit in searcher.search("decimal")}


def test_a_cache_that_another_process_holds_is_left_alone(project, folder, monkeypatch):
    sound = answers(project)
    monkeypatch.setattr(cache, "_PATIENCE_SECONDS", 0)
    before = files_under(folder)
    holders = [sqlite3.connect(path) for path in folder.rglob("*.sqlite")]
    for holder in holders:
        holder.execute("BEGIN EXCLUSIVE")

    assert answers(project) == answers(project, "--read-only") == sound

    for holder in holders:
        holder.close()
    assert files_under(folder) == before


def test_read_only_sees_changes_and_writes_no_cache(project, folder):
    answers(project)
    project.write(project.auto_memory / "more.md", "Decimal again.\n")
    before = files_under(folder)

    assert "more" in [hit["title"] for hit in answers(project, "--read-only")[2]]
    assert files_under(folder) == before


def test_no_secret_reaches_a_cache_or_a_hit(project, folder):
    token, password = made_up_token(), "Tr0ub4dor" + "&horse9"
    project.write(
        project.vault / "titled.md", f"# Decimal {token}\n\nSee [{token}](src/{token}.md).\n"
    )
    project.write(project.vault / "deep.md", f"# Deep\n\nDecimal login, password: {password}\n")
    project.write(
        project.auto_memory / "key.md", f"---\ndescription: Decimal {token}\n---\nText.\n"
    )
    project.write(
        project.graveyard,
        f"{project.graveyard.read_text()}\n## Decimal\n**Why it failed:** {token}\n",
    )

    shown = repr(answers(project)) + repr(Searcher(project.loader()).search("decimal"))

    assert {"titled.md", "deep.md", "key.md", "graveyard.md"} <= {
        hit["path"].rpartition("/")[2] for hit in project.json("search", "decimal")
    }
    held = b"".join(files_under(folder).values()).decode("latin-1") + shown
    assert not any(part.lower() in held.lower() for part in (token[6:24], password[:9]))
    assert all(path.stat().st_mode & 0o077 == 0 for path in folder.rglob("*"))
