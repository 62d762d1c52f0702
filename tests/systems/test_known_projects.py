import shutil

from stores import claude_note
from support import Project

from strata_tui.transcripts.claude.projects import list_projects


def known(project, *also):
    found = list_projects(project.loader().workspace, also)
    return {each.path: (each.exists, each.sessions, each.notes) for each in found}


def test_projects_are_listed_by_their_real_paths(project):
    code = project.root.parent
    notes_only, gone = Project(code / "my.app v2_café"), Project(code / "gone", git=False)
    long = Project(code / ("a" * 120) / ("b" * 120), git=False)
    for each in (notes_only, long):
        each.write(each.auto_memory / "a.md", claude_note("a"))
    gone.transcript("g").prompt("Hello")
    shutil.rmtree(gone.root)
    (project.claude / "projects/-empty/memory").mkdir(parents=True)

    assert known(project) == {
        project.root: (True, 0, 0),
        notes_only.root: (True, 0, 1),
        long.root: (True, 0, 1),
        gone.root: (False, 1, 0),
    }


def test_worktrees_and_subfolders_count_with_their_repository(project):
    for each in (project, project.worktree("fix"), Project(project.root / "api", git=False)):
        each.transcript("s").prompt("Hello")

    assert known(project) == {project.root: (True, 3, 0)}


def test_a_transcript_tells_two_folders_of_one_name_apart(project):
    _, meant = (Project(project.root.with_name(name), git=False) for name in ("my-app", "my_app"))
    meant.transcript("s").prompt("Hello")

    assert set(known(project)) == {project.root, meant.root}


def test_projects_that_only_the_vault_names_are_added(project):
    blog = Project(project.root.with_name("blog"))

    assert set(known(project, "~/code/blog", "~/nowhere", "")) == {project.root, blog.root}


def test_a_memory_folder_that_another_project_chose_counts_with_it(project):
    blog = Project(project.root.with_name("blog"))
    chosen = '{"autoMemoryDirectory": "~/.claude/projects/blog/memory"}'
    blog.write(".claude/settings.local.json", chosen)
    blog.write(blog.auto_memory / "a.md", claude_note("a"))
    blog.transcript("s").prompt("Hello")

    assert known(project) == known(blog, str(project.root))
    assert known(project) == {project.root: (True, 0, 0), blog.root: (True, 1, 1)}


def test_a_gone_folder_comes_after_every_live_one(project):
    gone = Project(project.root.with_name("a-gone"), git=False)
    gone.transcript("g").prompt("Hello")
    shutil.rmtree(gone.root)

    assert list(known(project)) == [project.root, gone.root]
