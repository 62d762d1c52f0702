import json

import pytest
from audit_support import claude_note, findings, settles_and_undoes

BEFORE = {
    "package.json": json.dumps({"scripts": {"art:pack": "node a", "lint": "node b"}}, indent=1),
    "Makefile": "seed-db:\n\techo\nlint:\n\techo\n",
    "pyproject.toml": '[project.scripts]\nshop-sync = "shop.sync:main"\n',
    ".claude/commands/ship.md": "Ship it.\n",
    "cart.py": "def add_line(cart):\n    json.dump_all(cart)\n\n\nMAX_ROWS = 3\n",
    "tax.ts": "export class TaxTable {}\nexport function roundCents() {}\n",
    "Hud.h": "    float FadeTime = 1.0f;\n",
}
AFTER = {
    "package.json": json.dumps({"scripts": {}}, indent=1),
    "web/package.json": json.dumps({"scripts": {"lint": "node b"}}),
    "Makefile": "lint:\n\techo\n",
    "pyproject.toml": "[project]\n",
    "cart.py": "def append_line(cart):\n    json.dump(cart)\n",
    "tax.ts": 'import { roundCents } from "money";\n',
    "Hud.h": "\n",
}


@pytest.fixture
def history(project):
    project.commit("Add", BEFORE)
    project.git("rm", "-q", ".claude/commands/ship.md")
    project.commit("Change", AFTER)
    return project


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Pack with `pnpm art:pack` first.", "the script art:pack was removed from package.json"),
        ("```sh\nmake seed-db\n```", "the target seed-db was removed from Makefile"),
        ("Run `shop-sync --all` nightly.", "the command shop-sync was removed from pyproject.toml"),
        ("Finish with `/ship`.", "the command /ship is gone"),
        ("Rates live in `TaxTable`.", "the symbol TaxTable was removed from tax.ts"),
        ("Tune MAX_ROWS with care.", "the symbol MAX_ROWS was removed from cart.py"),
        ("Tunables: FadeTime (float).", "the symbol FadeTime was removed from Hud.h"),
    ],
)
def test_a_removed_definition_is_told_with_its_commit(history, text, said):
    claude_note(history, "how", text)

    (found,) = findings(history, "stale-name")

    assert found.severity == "warning" and found.message.startswith(said)
    assert history.git("log", "-1", "--format=%h").strip() in found.message


@pytest.mark.parametrize(
    "text",
    [
        "Run `npm run lint` and `make lint`, and make seed-db changes by hand.",
        "`roundCents` comes from a library.",
        "`NeverHere` and `npm run never` belong to another project.",
        "We removed `TaxTable` in May.",
        "`add_line` → `append_line`",
    ],
)
def test_what_is_still_there_never_was_or_is_known_to_be_gone_passes(history, text):
    claude_note(history, "how", text)

    assert findings(history, "stale-name") == []


def test_a_renamed_symbol_is_updated_but_not_as_a_safe_fix(history):
    note = claude_note(history, "how", "Call `cart.add_line()`, not `add_lines`.")

    assert not findings(history, "stale-name")[0].fix.safe
    assert (
        "`cart.append_line()`, not `add_lines`" in settles_and_undoes(history, "stale-name")[note]
    )


def test_a_symbol_in_another_worktree_or_an_uncommitted_file_is_there(history):
    claude_note(history, "how", "Rates live in `TaxTable`, and MAX_ROWS bounds them.")
    history.worktree("rates").write("rates.ts", "class TaxTable {}\n")
    history.write("new.py", "MAX_ROWS = 4\n")

    assert findings(history, "stale-name") == []


@pytest.mark.parametrize(
    ("path", "before", "after", "cited"),
    [
        ("job.hrl", "    retry_count :: integer()", "", "retry_count"),
        ("job.erl", "run_all(Jobs) ->", "", "run_all"),
        ("form.tsx", "  const [draft, setDraft] = useState();", "", "setDraft"),
        ("app.json", '  "left-pad": "^1.0.0",', "", "left-pad"),
        ("api.ts", "sdk.beta.files.list();", "sdk.files.list(beta);", "sdk.beta.files.list"),
        ("cart.rb", "    coupon = find(id)", "", "coupon"),
        ("view.ts", "  const isWide = n > 9;", "", "isWide"),
        ("find.py", "def scan_rows():", "# This replaces scan_rows.", "scan_rows"),
    ],
)
def test_any_other_name_that_the_code_bound_is_a_hint(project, path, before, after, cited):
    project.commit("Add", {path: f"{before}\n", "guide.rst": f"{cited}\n"})
    claude_note(project, "how", f"It depends on `{cited}`.")
    assert findings(project, "stale-name") == []

    project.commit("Change", {path: f"{after}\n"})

    (found,) = findings(project, "stale-name")
    assert found.severity == "info" and f"{cited} was removed from {path}" in found.message


@pytest.mark.parametrize(
    ("line", "cited"),
    [
        ("const shape = new three.BoxShape(1);", "BoxShape"),
        ("    drawFrame(scene);", "drawFrame"),
        ('url = "https://example.com/?pageSize=9"', "pageSize"),
        ("    GameFlags::ServerOnly | x,", "GameFlags"),
        ("    rowCount == 3", "rowCount"),
    ],
)
def test_a_name_that_the_code_only_used_is_someone_elses(project, line, cited):
    project.commit("Add", {"app.js": f"{line}\n"})
    project.commit("Change", {"app.js": "\n"})
    claude_note(project, "how", f"It depends on `{cited}`.")

    assert findings(project, "stale-name") == []


def test_one_plain_word_is_a_symbol_only_in_backticks(project):
    project.commit("Add", {"app.ts": "export class Basket {}\n"})
    project.commit("Change", {"app.ts": "\n"})
    claude_note(project, "prose", "Basket totals include tax.")
    note = claude_note(project, "code", "Totals go through `Basket`.")

    assert [(f.path, f.severity) for f in findings(project, "stale-name")] == [(note, "warning")]


def test_a_files_name_is_no_chain_of_members(project):
    project.commit("Add", {"ci.yml": "run: cart.test.ts\n", "cart.test.ts": "x\n"})
    project.commit("Change", {"ci.yml": "\n"})
    claude_note(project, "how", "Follow `cart.test.ts`.")

    assert findings(project, "stale-name") == []


def test_a_name_that_only_a_comment_had_or_that_a_file_bears_passes(project):
    project.commit(
        "Add", {"app.js": "// oldShop: gone\nconst PriceTag = load();\n", "PriceTag.vue": "x\n"}
    )
    project.commit("Change", {"app.js": "show();\n"})
    claude_note(project, "how", "Use `PriceTag`, as `oldShop` does.")

    assert findings(project, "stale-name") == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("`makeSlug` in `src/userStore.ts` hashes the name.", 1),
        ("**userStore**: `makeSlug()` hashes the name.", 1),
        ("`makeSlug` in `src/text.ts` hashes the name.", 0),
        ("`makeSlug` hashes the name.", 0),
        ("`makeSlug` was in `src/userStore.ts`.", 0),
    ],
)
def test_a_symbol_is_stale_beside_the_file_that_it_left(project, text, count):
    project.commit("Add", {"src/userStore.ts": "function makeSlug() {}\n"})
    project.commit("Move", {"src/userStore.ts": "\n", "src/text.ts": "function makeSlug() {}\n"})
    claude_note(project, "how", text)

    assert [f.severity for f in findings(project, "stale-name")] == ["info"] * count


def test_skills_and_subagents_are_known_by_their_bare_names(project):
    folder = project.root / ".claude"
    files = {
        ".claude/skills/plan-work/SKILL.md": "Plan it.\n",
        ".claude/agents/bug-hunter.md": "Hunt.\n",
        ".claude/agents/tax-clerk.md": "---\nname: tax-clerk\n---\nCount.\n",
    }
    project.commit("Add", files)
    project.git("mv", str(folder / "skills/plan-work"), str(folder / "skills/plan"))
    project.git("mv", str(folder / "agents/tax-clerk.md"), str(folder / "agents/clerk.md"))
    project.git("rm", "-q", ".claude/agents/bug-hunter.md")
    project.git("commit", "-qm", "Tidy")
    claude_note(project, "how", "Use `plan-work`, then `bug-hunter` and `tax-clerk`.")

    assert {
        f.message.partition(" is ")[0]: f.severity for f in findings(project, "stale-name")
    } == {
        "the skill plan-work": "warning",
        "the subagent bug-hunter": "info",
    }


def test_sources_are_read_and_the_gap_is_told_each_time_when_a_clone_lacks_data(project):
    project.commit("Add", {"tax.ts": "class TaxTable {}\n", "rows.dat": "1\n"})
    project.commit("Change", {"tax.ts": "\n", "rows.dat": "2\n"})
    blob = project.git("rev-parse", "HEAD~:rows.dat").strip()
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    claude_note(project, "how", "Rates live in `TaxTable`.")

    for _ in range(2):
        assert {"stale-name", "unchecked"} <= {f.check for f in findings(project)}


def test_history_that_git_cannot_read_is_told(history):
    claude_note(history, "how", "Rates live in `TaxTable`.")
    blob = history.git("rev-parse", "HEAD~:tax.ts").strip()
    (history.root / ".git/objects" / blob[:2] / blob[2:]).unlink()

    assert any("stale-name saw only part" in f.message for f in findings(history, "unchecked"))
