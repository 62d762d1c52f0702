import pytest

HEADERS = {
    "status: deprecated": True,
    "status: Superseded by 0007": True,
    "status: rejected": True,
    "status: archived": True,
    "archived: true": True,
    "deprecated: yes": True,
    "superseded_by: new.md": True,
    "superseded-by:\n  - new": True,
    "status: accepted": False,
    "status: not deprecated": False,
    "archived: false": False,
    "superseded_by: null": False,
    "superseded-by: []": False,
}


def titles(project):
    return {each["title"]: each["retired"] for each in project.json("list", "--kind", "note")}


@pytest.fixture
def folders(project):
    project.write("katra/config.yml", "title: Log\n")
    project.write(".claude/memory/MEMORY.md", "# Memory\n")
    project.write("context/handoffs/.gitkeep", "")
    project.write("projects/acme/BACKLOG.md", "# Backlog\n")
    own = ("katra/decisions", "knowledge/concepts", "projects/acme")
    return [project.auto_memory, project.vault / "decisions", *(project.root / f for f in own)]


def test_a_header_retires_a_note_in_every_system(project, folders):
    wanted = {}
    for folder in folders:
        for header, is_retired in HEADERS.items():
            title = f"Note {len(wanted)}"
            project.write(folder / f"n{len(wanted)}.md", f"---\n{header}\n---\n\n# {title}\n")
            wanted[title] = is_retired

    assert titles(project).items() >= wanted.items()


@pytest.mark.parametrize("typed", ["Use Redis", "Use Valkey", "Proposed: Use Valkey"])
def test_a_proposed_decision_says_so_in_its_title_and_not_in_its_file(project, folders, typed):
    text = "---\ntitle: Use Redis\ntype: decision\nstatus: proposed\n---\n\nIt is fast.\n"
    note = project.write("katra/decisions/redis.md", text)
    assert titles(project)["Proposed: Use Redis"] is False

    assert project.run("note", "rename", "redis.md", typed, "--yes").code == 0

    assert f"Proposed: {typed.removeprefix('Proposed: ')}" in titles(project)
    assert "Proposed" not in note.read_text()
