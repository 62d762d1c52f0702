import os

import pytest
from curating import claude_notes, curated


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (("rename", "release.md", "Train"), "train.md"),
        (("merge", "release.md", "tax.md"), "tax.md"),
        (("supersede", "release.md", "tax.md"), "tax.md"),
        (("move", "release.md", "--to", "rule"), "release-day.md"),
    ],
)
def test_imports_follow_in_the_spelling_that_they_had(project, words, name):
    old = claude_notes(project) / "release.md"
    instructions, rule = project.root / "CLAUDE.md", project.root / ".claude/rules/ship.md"

    def texts(path):
        from_home, near = path.relative_to(project.home), os.path.relpath(path, rule.parent)
        return {
            instructions: f"@{path}\nSee @~/{from_home}#top, and not `@{old}`.\n",
            rule: f"Read **@{near}**.\n",
        }

    for path, text in texts(old).items():
        project.write(path, text)

    files = curated(project, *words)

    (new,) = (path for path in files if path.name == name)
    assert {path: files[path] for path in (instructions, rule)} == texts(new)


def test_a_forgotten_note_is_no_longer_imported(project):
    folder = claude_notes(project)
    instructions = project.write("CLAUDE.md", f"Dates: @{folder}/release.md\n")

    files = curated(project, "forget", "release.md")

    assert files[instructions] == f"Dates: `{folder}/_archive/release.md`\n"
