"""The expected lists are those that Claude Code 2.1.358 sent for the same files."""

import json

import pytest
from support import Project

from strata_tui.brief.context import estimate_tokens, read_context


def entries(project):
    loader = project.loader()
    return read_context(loader, loader.load())


def loaded(project):
    return [
        str(e.path.relative_to(project.home)).removeprefix("code/webshop/")
        for e in entries(project)
    ]


def test_files_come_in_the_order_that_the_client_sends(project):
    files = {
        "../../.claude/CLAUDE.md": "@u.md",
        "../../.claude/u.md": "",
        "../../.claude/rules/z.md": "",
        "../CLAUDE.md": "@outside.md",
        "../outside.md": "",
        "../.claude/rules/a.md": "",
        "CLAUDE.md": "@p.md. @h.md#sec (@no.md) **@bold.md** `@no.md` @pic.png\n\n    @no.md",
        ".claude/CLAUDE.md": "",
        ".claude/rules/all.md": "---\npaths:\n  - '**'\n---",
        ".claude/rules/globs.md": "---\nglobs: '*.py'\n---\n@../../r.md",
        ".claude/rules/scoped.md": "---\npaths: src/*.py\n---",
        "CLAUDE.local.md": "",
        **dict.fromkeys(
            ["AGENTS.md", "p.md", "h.md", "no.md", "bold.md", "r.md", "pic.png", "sub/CLAUDE.md"],
            "",
        ),
    }
    for name, text in files.items():
        project.write(name, f"{text}\n\nText.\n")
    project.write(".claude/rules/empty.md", "\n")
    project.write(project.auto_memory / "MEMORY.md", "- One\n")

    assert loaded(project) == [
        *(".claude/CLAUDE.md", ".claude/u.md", ".claude/rules/z.md"),
        *("code/CLAUDE.md", "code/.claude/rules/a.md"),
        *("CLAUDE.md", "p.md", "h.md", "bold.md", ".claude/CLAUDE.md"),
        *(".claude/rules/all.md", ".claude/rules/globs.md", "r.md", "CLAUDE.local.md"),
        str(project.auto_memory.relative_to(project.home) / "MEMORY.md"),
    ]
    assert "p.md" not in loaded(Project(project.root / "sub", git=False))


def test_agents_md_stands_in_and_settings_can_exclude(project):
    project.write("AGENTS.md", "Text.\n")
    project.write(".claude/rules/r.md", "Text.\n")
    assert loaded(project) == [".claude/rules/r.md", "AGENTS.md"]

    project.write("CLAUDE.local.md", "Text.\n")
    project.write(project.auto_memory / "MEMORY.md", "- One\n")
    project.write(
        ".claude/settings.json", '{"claudeMdExcludes": ["**/r.md"], "autoMemoryEnabled": false}'
    )
    assert loaded(project) == ["CLAUDE.local.md"]


def test_a_worktree_inside_the_checkout_loads_tracked_files_once(project):
    project.commit("Add", {"CLAUDE.md": "Text.\n"})
    project.write("CLAUDE.local.md", "Text.\n")
    project.git("worktree", "add", "-q", "trees/w")

    assert loaded(Project(project.root / "trees/w", git=False)) == [
        "CLAUDE.local.md",
        "trees/w/CLAUDE.md",
    ]


def test_only_frontmatter_and_comment_blocks_are_stripped(project):
    kept = "a <!-- inline --> b\n AFTER\n```\n<!-- fenced -->\n```\n- item\n  <!-- nested -->"
    text = kept.replace(" AFTER", "<!-- c --> AFTER")
    project.write("CLAUDE.md", f"---\ntitle: x\n---\n\nTop\n<!-- hidden\nmore -->\n\n{text}\n\n")

    assert entries(project)[0].text == f"Top\n{kept}"


def test_the_cut_line_counts_in_the_file_and_the_size_only_what_is_sent(project):
    rows = [f"- LN{n:03} {'日' * 241}" for n in range(1, 251)]
    index = project.write(project.auto_memory / "MEMORY.md", "\n".join(["<!-- note -->", *rows]))

    (entry,) = project.json("context")

    assert (entry["path"], entry["loaded_by"]) == (str(index), "Claude Code")
    assert (entry["first_cut_line"], entry["chars"]) == (102, 100 * 250 - 1)
    assert entry["tokens"] > estimate_tokens("x" * entry["chars"])
    assert "cut at line 102, 150 lines lost" in project.run("context").out


@pytest.mark.parametrize(
    ("text", "ending", "first_cut_line"),
    [
        ("x", "\n", 201),
        ("😀" * 100, "\n", 120),
        ("y" * 150, "\n", 158),
        ("y" * 150, "\r\n", 157),
        ("x" * 30_000, "\n", 1),
    ],
    ids=["lines", "emoji", "LF", "CRLF", "one long line"],
)
def test_the_index_is_cut_where_the_client_cuts_it(project, text, ending, first_cut_line):
    rows = "".join(f"- LN{n:03} {text}{ending}" for n in range(1, 211))
    project.write(project.auto_memory / "MEMORY.md", rows)

    (entry,) = entries(project)

    assert entry.first_cut_line == first_cut_line
    assert 0 < entry.chars <= 25_000


def test_text_that_loads_twice_points_to_its_first_place(project):
    first = project.write("CLAUDE.md", "# Rules\n\n- Always run the linter before a commit.\n")
    project.write(".claude/rules/lint.md", "# Rules\n**Always** run the linter before a commit\n")

    one, two = entries(project)

    assert one.repeats == ()
    assert [(r.line, r.first_path, r.first_line) for r in two.repeats] == [(2, first, 3)]


def test_plugin_files_follow_and_the_brief_comes_last_once_it_is_hooked(project):
    project.write("CLAUDE.md", "Text.\n")
    project.close(goal="Totals", next_steps=["Backfill old orders"], dead_ends=["Rounding once"])
    assert [entry.loaded_by for entry in entries(project)] == ["Claude Code"]
    assert "Backfill old orders" in project.run("context", "--brief").out

    hook = {"hooks": [{"type": "command", "command": "strata-tui hook"}]}
    # What StrataVarious's hook prints never reaches the model.
    plugins = {"stratavarious@market": True, "memory-kit@market": True}
    settings = {"hooks": {"SessionStart": [hook]}, "enabledPlugins": plugins}
    project.write(".claude/memory/MEMORY.md", "# Memory — Hot cache\n")
    project.write(project.claude / "settings.json", json.dumps(settings))

    assert [entry.loaded_by for entry in entries(project)] == [
        "Claude Code",
        "Memory Kit",
        "strata-tui",
    ]
    assert entries(project)[-1].text == project.json("context", "--brief")["text"].rstrip("\n")
