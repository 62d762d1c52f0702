import os

import pytest
from audit_support import claude_note, findings, settles_and_undoes, vault_note
from support import Project, days_ago


@pytest.fixture
def history(project):
    names = ["src/cart.py", "src/pay/tax.py", "src/old.py", "app/[id].tsx", "conf/.env.json"]
    project.commit("Add", {name: f"# {name}\n" * 9 for name in (*names, "lib/util/io.py")})
    project.git("mv", "src/cart.py", "src/basket.py")
    project.git("commit", "-qm", "Rename")
    project.git("rm", "-q", *names[1:])
    project.commit("Remove", {".gitignore": ".env.json\n", "web/src/old.py": "other\n"})
    return project


def test_a_rename_names_its_commit_and_offers_the_new_path(history):
    note = claude_note(history, "cart", "Totals are in `src/cart.py:40`, not in `v1/src/cart.py`.")

    (found,) = findings(history, "stale-path")

    assert (found.path, found.line, found.severity) == (note, 7, "warning")
    assert history.git("log", "-1", "--format=%h", "HEAD~").strip() in found.message
    fixed = settles_and_undoes(history, "stale-path")[note]
    assert "in `src/basket.py:40`, not in `v1/src/cart.py`." in fixed


def test_renames_are_followed_to_the_end(history):
    claude_note(history, "cart", "Totals are in src/cart.py.")
    history.git("mv", "src/basket.py", "src/order.py")
    history.git("commit", "-qm", "Again")
    assert findings(history, "stale-path")[0].fix.label == "update to src/order.py"

    history.git("rm", "-q", "src/order.py")
    history.git("commit", "-qm", "Drop")
    assert findings(history, "stale-path")[0].fix is None


@pytest.mark.parametrize(
    "cited", ["src/pay/tax.py", "./src/pay/tax.py", "pay/tax.py", "app/[id].tsx"]
)
def test_a_deleted_file_in_a_sentence_has_no_fix(history, cited):
    history.write("CLAUDE.md", f"Always look at `{cited}` first.\n")

    (found,) = findings(history, "stale-path")

    assert "was deleted on" in found.message
    assert found.fix is None


@pytest.mark.parametrize(
    "text",
    [
        "See `util/io.py` and `src/basket.py`.",
        "`src/old.py` is also the end of a file that exists.",
        "Keys are in `conf/.env.json`.",
        "See `src/.../tax.py`, `src/*/tax.py`, `<app>/src/cart.py` and `src/never.py`.",
        "See https://example.com/src/cart.py and `other-repo/src/cart.py`.",
        "We removed `src/pay/tax.py` in May.",
        "## Deleted files\n- `src/pay/tax.py`",
        "`src/cart.py` → `src/basket.py`",
        "The path `src/pay/tax.py` is stale.",
        "See `/srv/shop/src/cart.py`, `/src/pay` and `~/elsewhere/src/cart.py`.",
    ],
)
def test_look_alikes_are_not_stale(history, text):
    claude_note(history, "cart", text)

    assert findings(history, "stale-path") == []


@pytest.mark.parametrize("name", ["bin/deploy", "Dockerfile", ".nvmrc"])
def test_a_file_without_an_extension_counts_in_backticks(project, name):
    project.commit("Add", {name: "x\n"})
    project.git("rm", "-q", name)
    project.git("commit", "-qm", "Drop")
    note = claude_note(project, "ship", f"Ship from `origin/main` with `{name}`.")

    assert [found.path for found in findings(project, "stale-path")] == [note]


def test_an_absolute_path_stays_absolute(history):
    note = claude_note(history, "cart", f"Totals are in {history.root}/src/cart.py.")

    assert f"in {history.root}/src/basket.py." in settles_and_undoes(history, "stale-path")[note]


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("`lib/util/io.py` is tested by `test_io.py`.", True),
        ("Keep `lib/util/io.py` small, like each io.py.", True),
        ("## Stale caches\nThey are cleared in `lib/util/io.py`.", True),
        ("`lib/util/io.py` → `lib/io.py`", False),
    ],
)
def test_a_moved_file_keeps_its_name(history, text, is_stale):
    history.git("mv", "lib/util/io.py", "lib/io.py")
    history.git("commit", "-qm", "Move")
    claude_note(history, "io", text)

    assert len(findings(history, "stale-path")) == is_stale


def test_a_link_follows_a_rename(project):
    project.commit("Add", {"docs/old.md": "A guide.\n"})
    project.git("mv", "docs/old.md", "docs/new.md")
    project.git("commit", "-qm", "Rename")
    project.write("CLAUDE.md", "Read [the guide](docs/old.md#start) first.\n")

    (found,) = findings(project, "broken-link")
    assert "renamed to docs/new.md" in found.message and found.fix.safe
    fixed = settles_and_undoes(project, "broken-link")[project.root / "CLAUDE.md"]
    assert fixed == "Read [the guide](docs/new.md#start) first.\n"


def test_records_and_other_owners_are_not_stale(history):
    history.close(goal="Tax", files=["src/pay/tax.py"], facts=["VAT is in src/pay/tax.py"])
    vault_note(history, "any", "Look in `src/pay/tax.py`.", owner="global")
    vault_note(history, "theirs", "Look in `src/cart.py`.", owner="blog")

    assert findings(history, "stale-path", all_projects=True) == []


def test_without_git_nothing_is_stale(home):
    project = Project(home / "plain", git=False)
    claude_note(project, "cart", "Totals are in `src/cart.py`.")

    assert findings(project, "stale-path") == []


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("Rates are under `src/pay/`.", "warning"),
        ("Rates are in src/pay/*.py only.", "warning"),
        ("**src/pay/tax.py** has the rates.", "warning"),
        ("Rates are in `src\\pay\\tax.py`.", "warning"),
        ("Rates are in `/src/pay/tax.py`.", "warning"),
        ("Rates are in /Users/ana/webshop/src/pay/tax.py today.", "warning"),
        ("税率见src/pay/tax.py文件。", "warning"),
        ("Rates are in `src/pay/tax.py`. Cards replace cheques.", "warning"),
        ("Rates are in `tax.py`.", "info"),
        ("The bug was in `src/pay/tax.py`.", None),
        ("Rates are in `src/pay/tax.py`, which was new in May.", "info"),
        ("## Rates (2026-03-02)\nThey are in `src/pay/tax.py`.", "info"),
        ("We agreed on the deletion of\n`src/pay/tax.py` in March.", None),
        ("These are gone for good, and no longer built:\n\n- `src/pay/tax.py`", None),
        ("## Review of 2026-03-02\n`src/pay/tax.py` is fine.", None),
        ("- Added rates to `src/pay/tax.py`", None),
        ("- `src/pay/tax.py` — added the rates", None),
        ("- `src/pay/tax.py` — built-in rates", "warning"),
        ("As of 2026-03-02 rates are in `src/pay/tax.py`.", "info"),
        ("**First seen:** a review of `src/pay/tax.py`", None),
        ("Rates are in `src/pay/{tax,never}.py`.", "warning"),
        ("## Completed as of 2026-03-02\n- `src/pay/tax.py` — the rates", "info"),
        ("## Completed\n- `src/pay/tax.py` — the rates were wrong", None),
        ("## Completed\n- Rates in `src/pay/tax.py`", None),
        ("## Files changed\n- `src/pay/tax.py` — the rates", None),
    ],
)
def test_how_a_path_is_cited_decides_how_sure_the_finding_is(history, text, severity):
    claude_note(history, "tax", text)

    assert [f.severity for f in findings(history, "stale-path")] == [severity] * bool(severity)


def test_a_rename_inside_braces_has_no_fix(history):
    claude_note(history, "cart", "Totals are in `src/{cart,never}.py`.")

    (found,) = findings(history, "stale-path")

    assert "src/cart.py was renamed to src/basket.py" in found.message and found.fix is None


def test_a_note_older_than_a_removal_cannot_be_telling_of_it(history):
    note = claude_note(history, "tax", "`src/pay/tax.py` knows which rates are deprecated.")
    os.utime(note, (days_ago(9).timestamp(),) * 2)

    assert [f.severity for f in findings(history, "stale-path")] == ["info"]


def test_a_folder_and_a_tail_follow_two_moves_and_a_log_keeps_its_words(project):
    project.commit("Add", {"src/cart/price.ts": "p\n" * 9, "src/main.ts": "m\n"})
    for old, new in (("src/cart", "cart"), ("cart", "basket")):
        project.git("mv", old, new)
        project.git("commit", "-qm", "Move")
    log = "## 2026-03-02\nRead `src/cart/`."
    note = claude_note(project, "cart", f"See `src/cart/` and `cart/price.ts`.\n{log}")

    fixed = settles_and_undoes(project, "stale-path")[note]

    assert fixed.endswith(f"See `basket/` and `basket/price.ts`.\n{log}\n")


def test_a_folder_that_git_now_ignores_is_not_stale(project):
    project.commit("Add", {"web/dist/a.js": "a\n"})
    project.git("rm", "-rq", "web/dist")
    project.commit("Ignore", {".gitignore": "dist/\n"})
    claude_note(project, "build", "The bundle goes to `web/dist/`.")

    assert findings(project, "stale-path") == []


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ("Before the rewrite, `src/cart.py` held the parser.", None),
        ("The 2025 outage came from `src/cart.py`.", None),
        ("`src/cart.py` broke prod last year.", None),
        ("`src/cart.py` crashed under load.", "info"),
        ("Alice wrote `src/cart.py`, which is slow.", "info"),
        ("There is no `src/cart.py` any more.", None),
        ("The leak came from:\n- `src/cart.py`", "info"),
        ("Deleted users are purged by `src/cart.py`.", "info"),
        ("Never remove rows by hand; use `src/cart.py` instead.", "info"),
        ("`src/cart.py` purges deleted users.", "info"),
        ("Old invoices are handled in `src/cart.py`.", "warning"),
        ("Run `src/cart.py` before a release.", "warning"),
        ("`src/cart.py` holds the cached totals.", "warning"),
        ("- `src/cart.py` — cached totals", "warning"),
        ("Totals: `src/cart.py`", "warning"),
        ("Use the basket instead of `src/cart.py`.", None),
        ("Totals are no longer in `src/cart.py`.", None),
        ("Do not recreate `src/cart.py`.", None),
        ("`src/cart.py` is gone.", None),
        ("Don't look for `src/cart.py`, it's gone.", None),
    ],
)
def test_a_warning_needs_the_present_and_no_rewording_is_safe(history, text, severity):
    claude_note(history, "cart", text)

    found = [(f.severity, f.fix.safe) for f in findings(history, "stale-path")]

    assert found == [(severity, False)] * bool(severity)


@pytest.mark.parametrize(
    ("text", "severity"),
    [("Totals cached in `src/cart.py`.", "warning"), ("`src/cart.py` broke prod.", None)],
)
def test_instructions_are_in_the_present_unless_they_tell_a_story(history, text, severity):
    history.write("CLAUDE.md", f"{text}\n")

    assert [f.severity for f in findings(history, "stale-path")] == [severity] * bool(severity)


@pytest.mark.parametrize(
    ("before", "row", "after"),
    [
        ("- `src/basket.py` holds totals\n", "- `src/pay/tax.py` holds rates\n", "- Use uv\n"),
        ("| File | Holds |\n|---|---|\n", "| `src/pay/tax.py` | rates |\n", ""),
    ],
)
def test_the_row_of_a_deleted_file_can_be_removed(history, before, row, after):
    rules = history.write("CLAUDE.md", before + row + after)
    assert not findings(history, "stale-path")[0].fix.safe
    assert settles_and_undoes(history, "stale-path")[rules] == before + after


@pytest.mark.parametrize(
    "rest", ["\n  and is cached", "\nand is cached", "\n  - by country", " ([why](why.md))"]
)
def test_a_row_that_holds_more_is_left_to_the_person(history, rest):
    history.write("why.md", "")
    history.write("CLAUDE.md", f"- `src/pay/tax.py` holds rates{rest}\n")
    assert findings(history, "stale-path")[0].fix is None
