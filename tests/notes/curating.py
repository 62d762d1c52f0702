"""Small stores of linked notes, and a command that is checked against its undo."""

INDEX = """\
# Memory

- [Deploy from main](feedback_deploys.md) — never from a branch
- ★ [**Release day**](release.md) — Tuesdays
- [Tax rates](tax.md) — in a file
"""
DEPLOYS = """\
---
name: deploy-rule
description: Deploys go from main
metadata:
  type: feedback
  node_type: memory # Claude's own
---

Deploy from main only. See [[release]] and [the rates](tax.md#vat).
"""
RELEASE = """\
---
name: Release day
type: project
---

We release on Tuesdays, as [[deploy-rule]] and `feedback_deploys.md` say.
"""
TAX = "---\nname: tax\ntype: reference\n---\n\nRates live in a file. [[feedback_deploys|Deploy]].\n"


def claude_notes(project):
    """Three notes that link to each other, all reviewed."""
    files = {"MEMORY": INDEX, "feedback_deploys": DEPLOYS, "release": RELEASE, "tax": TAX}
    for stem, text in files.items():
        project.write(project.auto_memory / f"{stem}.md", text)
    project.run("inbox", "resolve", *list(files)[1:], "--yes")
    return project.auto_memory


def vault_note(project, path, title, tags='"#tax"', category="decision", body="They change."):
    header = f"date: 2025-03-13\ncategorie: {category}\ntags: {tags}\nprojet: webshop"
    return project.write(project.vault / path, f"---\n{header}\n---\n\n# {title}\n\n{body}\n")


def link_findings(project):
    found = project.json("audit")
    return [each for each in found if each["check"] in ("broken-link", "orphan")]


def curated(project, *arguments, check=lambda: None):
    """The files after a command that breaks no link, is no news, and is undone byte for byte."""
    before, broken, waiting = project.memory_files(), link_findings(project), project.json("inbox")
    result = project.run("note", *arguments, "--yes")
    assert result.code == 0, result.err
    after = project.memory_files()
    assert after != before
    assert len(link_findings(project)) <= len(broken), link_findings(project)
    assert project.json("inbox") == waiting
    check()
    assert project.run("undo", "--yes").code == 0
    assert project.memory_files() == before
    assert project.json("inbox") == waiting
    return {path: data.decode() for path, data in after.items()}


def retired(project):
    return {each["title"] for each in project.json("list", "--kind", "note") if each["retired"]}
