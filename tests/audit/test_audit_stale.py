import pytest
from audit_support import claude_note, findings, settles_and_undoes, vault_note
from support import Project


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
def test_a_deleted_file_has_no_fix(history, cited):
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
        "See https://example.com/src/cart.py and `other-repo/src/cart.py` and `tax.py`.",
        "We removed `src/pay/tax.py` in May.",
        "## Deleted files\n- `src/pay/tax.py`",
        "`src/cart.py` → `src/basket.py`",
    ],
)
def test_look_alikes_are_not_stale(history, text):
    claude_note(history, "cart", text)

    assert findings(history, "stale-path") == []


def test_records_and_other_owners_are_not_stale(history):
    history.close(goal="Tax", files=["src/pay/tax.py"], facts=["VAT is in src/pay/tax.py"])
    vault_note(history, "any", "Look in `src/pay/tax.py`.", owner="global")
    vault_note(history, "theirs", "Look in `src/cart.py`.", owner="blog")

    assert findings(history, "stale-path", all_projects=True) == []


def test_without_git_nothing_is_stale(home):
    project = Project(home / "plain", git=False)
    claude_note(project, "cart", "Totals are in `src/cart.py`.")

    assert findings(project, "stale-path") == []
