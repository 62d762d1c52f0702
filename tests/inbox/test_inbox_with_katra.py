import fcntl
import hashlib
import json

import pytest
from support import files_under, made_up_token


@pytest.fixture
def ledger(project):
    project.write("katra/config.yml", "title: Shop\nmemory:\n    sensitiveTerms:\n        - Acme\n")
    return project.root / "katra/.state/memory-ledger.json"


def write_note(project, name, body="Text.", kind="project"):
    return project.write(
        project.auto_memory / name, f"---\nmetadata:\n  type: {kind}\n---\n{body}\n"
    )


def rows(ledger, *keys):
    return [
        tuple(row.get(key) for key in keys) for row in json.loads(ledger.read_text())["generations"]
    ]


def katra_row(path, state):
    data = path.read_bytes()
    return {
        "id": "1",
        "path": path.name,
        "size": len(data),
        "sha256": hashlib.sha256(data).hexdigest(),
        "state": state,
    }


def waiting(project):
    return [(row["path"].rpartition("/")[2], row["change"]) for row in project.json("inbox")]


def test_listing_writes_no_ledger_and_a_close_records_every_note(project, ledger):
    data = write_note(project, "a.md", "x" * 600).read_bytes()
    write_note(project, "acme-deal.md", "Signed with ACME.")
    write_note(project, "keys.md", made_up_token())
    write_note(project, "me.md", kind="user")
    assert len(waiting(project)) == 3 and not ledger.parent.exists()

    project.close(goal="Tidy")
    assert rows(ledger, "path", "state", "reason") == [
        ("a.md", "pending", None),
        ("acme-deal.md", "quarantined", "sensitive term: Acme"),
        ("keys.md", "quarantined", "possible secret: GitHub token"),
    ]
    row = json.loads(ledger.read_text())["generations"][0]
    assert list(row) == [
        "id",
        "path",
        "size",
        "sha256",
        "prefixSha256",
        "change",
        "state",
        "type",
        "detectedAt",
    ]
    assert row["id"] == hashlib.sha256(b"a.md\0" + data).hexdigest()
    assert row["prefixSha256"] == hashlib.sha256(data[:512]).hexdigest()
    store = {path.name for path in files_under(ledger.parents[1])}
    assert store == {"config.yml", ".gitignore", ".lock", ledger.name}
    assert ".state" not in project.git("status", "--porcelain", "-uall")


def test_our_decisions_reach_the_ledger(project, ledger):
    write_note(project, "a.md"), write_note(project, "b.md")
    project.run("inbox", "ignore", "b.md", "--reason", "<noise> & café", "--yes")
    write_note(project, "a.md", "Text.\nMore."), write_note(project, "b.md", "Other.")
    project.run("inbox", "resolve", "a.md", "--yes")

    assert rows(ledger, "path", "change", "state") == [
        ("a.md", "new", "ignored"),
        ("b.md", "new", "ignored"),
        ("a.md", "appended", "imported"),
        ("b.md", "rewritten", "ignored"),
    ]
    assert '"reason": "\\u003cnoise\\u003e \\u0026 café"' in ledger.read_text()


def test_katras_decisions_reach_the_inbox(project, ledger):
    states = {"a.md": "imported", "b.md": "ignored", "c.md": "offered", "d.md": "imported"}
    generations = [katra_row(write_note(project, name), state) for name, state in states.items()]
    project.write(ledger, json.dumps({"version": 1, "generations": generations}))
    first = (project.auto_memory / "d.md").read_bytes()
    grown = write_note(project, "d.md", "Text.\nMore.")
    assert waiting(project) == [("c.md", "new"), ("d.md", "appended")]

    project.run("inbox", "restore", "d.md", "--yes")
    assert grown.read_bytes() == first and waiting(project) == [("c.md", "new")]


@pytest.mark.parametrize(
    ("memory", "names"),
    [("{types: [User, feedback]}", ["me.md"]), ("{types: []}", ["a.md"]), ("{enabled: false}", [])],
)
def test_its_config_decides_what_is_listed(project, ledger, memory, names):
    project.write("katra/config.yml", f"memory: {memory}\n")
    write_note(project, "a.md"), write_note(project, "me.md", kind="user")
    assert [name for name, _ in waiting(project)] == names

    project.close(goal="Tidy")
    assert ledger.exists() is bool(names)


def test_its_terms_hold_even_if_the_config_is_broken(project, ledger):
    project.write("katra/config.yml", "title: a: b\nmemory:\n\tsensitiveTerms:\n\t\t- Acme\n")

    assert project.run("remember", "Acme pays late", "--yes").code == 3
    assert "not valid YAML (line 1)" in project.run("list").err


def test_a_damaged_ledger_is_kept_and_reported(project, ledger):
    write_note(project, "a.md")
    project.write(ledger, '{"version": 1, "generations": [{"pa')
    assert "damaged" in project.run("inbox").err

    assert "kept as" in project.run("inbox", "resolve", "a.md", "--yes").err
    assert [path.read_text()[-4:] for path in ledger.parent.glob("*damaged*")] == ['{"pa']
    assert rows(ledger, "state") == [("imported",)]


def test_a_newer_ledger_is_left(project, ledger):
    write_note(project, "a.md")
    project.write(ledger, '{"version": 2}')

    assert "format 2" in project.close(goal="Tidy").err
    assert ledger.read_text() == '{"version": 2}'


def test_while_katra_holds_its_lock_the_rest_is_written(project, ledger):
    write_note(project, "a.md")
    with project.write(ledger.with_name(".lock"), "").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "holds this lock" in project.close(goal="Tidy").err

    assert project.handoff.exists() and not ledger.exists()


def test_a_store_named_by_its_variable_is_read(project, monkeypatch):
    monkeypatch.setenv("DEVLOG_DIR", "~/log")
    project.write(project.home / "log/config.yml", "title: Log\n")
    project.write(
        project.home / "log/entries/2025-03-13-till.md",
        '---\ntitle: Till\ndate: "2025-03-13"\n---\n',
    )
    project.write(
        project.home / "log/tasks/print.md", "---\ntitle: Print\ntype: task\nstatus: done\n---\n"
    )

    assert [(i["kind"], i["title"], i["retired"]) for i in project.json("list")] == [
        ("journal", "Till", False),
        ("task", "Print", True),
    ]
