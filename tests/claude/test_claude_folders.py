"""Memory and transcripts are found where Claude Code puts them."""

import json
import os
import shutil

import pytest
from support import Project, days_ago, files_under, made_up_token

from strata_tui.claude.paths import folder_name, memory_folder
from strata_tui.demo.transcript import Transcript
from strata_tui.host.workspace import open_workspace
from strata_tui.transcripts.claude.sessions import read_session
from strata_tui.transcripts.readers import list_sessions


def memory_of(folder):
    return memory_folder(open_workspace(folder))


def filed_under(project, folder):
    return project.claude / "projects" / folder_name(folder) / "memory"


def launched_in(project, folder, name, claude=None):
    folder.mkdir(parents=True, exist_ok=True)
    return (
        Transcript(claude or project.claude, folder, name, days_ago(1))
        .prompt("Fix the cart")
        .reply("Done")
    )


def listed(project, **options):
    return list_sessions(open_workspace(project.root, **options))[0]


def ids(project):
    return sorted(session.id for session in listed(project))


def settled(transcript):
    os.utime(transcript.path, (1e9, 1e9))
    return transcript


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/home/u/my.app v2_café", "-home-u-my-app-v2-caf-"),
        ("/a/🙂", "-a---"),
        ("/cafe\u0301", "-cafe-"),
        ("E:\\a_b", "E--a-b"),
    ],
)
def test_folder_names(path, name):
    assert folder_name(path) == name


@pytest.mark.parametrize("tail", ["a", "🙂", "zz"])
def test_a_long_name_is_cut_and_hashed_as_in_javascript(tail):
    path = "/" + "x" * 210 + tail
    data = path.encode("utf-16-le")
    units = [int.from_bytes(data[at : at + 2], "little") for at in range(0, len(data), 2)]
    total = sum(unit * 31**power for power, unit in enumerate(reversed(units)))
    signed = (total + 2**31) % 2**32 - 2**31

    stem, _, digest = folder_name(path).rpartition("-")
    assert (stem, int(digest, 36)) == ("-" + "x" * 199, abs(signed))


def test_subfolders_worktrees_and_links_share_the_main_checkouts_memory(project, home):
    tree = project.worktree("feature")
    (home / "link").symlink_to(project.root)
    starts = [
        project.write("src/a", "").parent,
        tree.root,
        tree.write("src/a", "").parent,
        home / "link",
    ]
    assert {memory_of(start) for start in starts} == {filed_under(project, project.root)}


def test_a_nested_repository_and_a_plain_folder_have_their_own(project, home):
    for other in (Project(project.root / "vendor"), Project(home / "plain", git=False)):
        assert memory_of(other.root) == filed_under(project, other.root)


def test_a_bare_repositorys_worktree_uses_the_bare_folder(project, home):
    project.git("clone", "-q", "--bare", ".", home / "x.git")
    project.git("-C", home / "x.git", "worktree", "add", "-q", home / "tree", "main")
    assert memory_of(home / "tree") == filed_under(project, home / "x.git")


def test_the_composed_spelling_is_tried_on_a_miss(home):
    project = Project(home / "cafe\u0301", git=False)
    composed = filed_under(project, home / "caf\xe9")
    composed.mkdir(parents=True)
    assert memory_of(project.root) == composed


def test_the_narrowest_valid_memory_setting_wins(project, home):
    for path, folder in [
        (project.claude / "settings.json", "user"),
        (".claude/settings.json", "team"),
        (".claude/settings.local.json", "local"),
    ]:
        project.write(path, json.dumps({"autoMemoryDirectory": f"~/{folder}"}))
        assert memory_of(project.root) == home / folder
    project.write(".claude/settings.local.json", '{"autoMemoryDirectory": "/x",}')
    assert memory_of(project.root) == home / "team"


def test_a_relative_memory_setting_is_ignored(project):
    project.write(".claude/settings.json", '{"autoMemoryDirectory": "notes"}')
    assert memory_of(project.root) == filed_under(project, project.root)


def test_the_config_folder_and_the_forced_name(project, home, monkeypatch):
    launched_in(project, project.root, "default")
    moved = launched_in(project, project.root, "moved", home / "elsewhere")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "~/elsewhere")
    assert ids(project) == ["moved"]

    moved.path.parent.rename(home / "elsewhere/projects/shop")
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "shop")
    assert (ids(project), memory_of(project.root)) == (
        ["moved"],
        home / "elsewhere/projects/shop/memory",
    )

    monkeypatch.delenv("CLAUDE_CONFIG_DIR")
    assert ids(project) == ["default"]


def test_sessions_come_from_subfolders_and_worktrees_but_not_from_lookalikes(project):
    launched_in(project, project.root / "src", "subfolder")
    launched_in(project, project.worktree("feature").root / "docs", "worktree")
    launched_in(project, project.root.with_name("webshop-src"), "lookalike")
    launched_in(project, Project(project.root / "vendor").root, "nested")
    launched_in(project, project.root, "agent-1")
    root = launched_in(project, project.root, "root")
    project.write(root.path.with_suffix("") / "subagents/a.jsonl", root.path.read_bytes())
    assert ids(project) == ["root", "subfolder", "worktree"]


def test_long_names_are_matched_by_prefix_and_told_apart_by_cwd(home):
    deep = home / ("d" * 200)
    project = Project(deep / "shop")
    launched_in(project, deep / "other", "other")
    folder = launched_in(project, project.root, "older-build").path.parent
    folder.rename(folder.with_name(f"{folder.name[:200]}-0ldhash"))
    launched_in(project, project.root / "src", "subfolder")
    assert ids(project) == ["older-build", "subfolder"]


def test_a_relocated_session_belongs_where_it_went(project, home):
    launched_in(project, project.root, "left").raw(type="relocated", relocatedCwd=str(home))
    assert ids(project) == []


def test_the_sessions_of_a_moved_project_are_still_its_own(project, home):
    old = launched_in(project, home / "old", "moved")
    old.path.parent.rename(filed_under(project, project.root).parent)
    (home / "old").rmdir()
    assert ids(project) == ["moved"]


def test_the_outline_comes_from_the_two_ends(project):
    transcript = launched_in(project, project.root, "s").run("make", "x" * 300_000)
    assert read_session(transcript.path).last_active == transcript.now

    session = read_session(transcript.raw(aiTitle="Old").raw(aiTitle="New").leave().path)
    assert (session.title, session.ended, session.first_uuid) == ("New", True, "s-1")


def test_an_unreadable_transcript_hides_no_other(project):
    os.mkfifo(launched_in(project, project.root, "good").path.with_name("pipe.jsonl"))
    sessions, errors = list_sessions(open_workspace(project.root))
    assert ([s.id for s in sessions], [e.cause for e in errors]) == (["good"], ["it is not a file"])


def test_a_settled_transcript_is_not_read_again_until_it_changes(project):
    transcript = settled(launched_in(project, project.root, "s").raw(customTitle="Old"))
    first = listed(project)
    (cache,) = files_under(project.home / ".cache")
    assert listed(project) == first

    cache.write_bytes(cache.read_bytes().replace(b"Old", b"Cached"))
    assert listed(project)[0].title == "Cached"
    transcript.raw(customTitle="New")
    assert listed(project)[0].title == "New"


@pytest.mark.parametrize("junk", [b"\xff", b"[]", b'{"a": [1]}'])
def test_a_damaged_cache_is_made_again(project, junk):
    settled(launched_in(project, project.root, "s"))
    first = listed(project)
    ((cache, good),) = files_under(project.home / ".cache").items()
    cache.write_bytes(junk)
    assert (listed(project), cache.read_bytes()) == (first, good)


def test_the_cache_holds_no_secret_and_is_optional(project):
    settled(launched_in(project, project.root, "plain"))
    settled(launched_in(project, project.root, "leaky").raw(customTitle=made_up_token()))
    assert len(listed(project, read_only=True)) == 2
    assert files_under(project.home / ".cache") == {}

    listed(project)
    (data,) = files_under(project.home / ".cache").values()
    assert made_up_token().encode() not in data

    shutil.rmtree(project.home / ".cache")
    project.write(project.home / ".cache", "a file in the way")
    assert ids(project) == ["leaky", "plain"]
